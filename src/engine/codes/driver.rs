//! Runs the spine and its audit, a batch at a time, for tables and streams alike.
//!
//! ```text
//! for each batch:
//!     the spine makes the batch's ranks
//!     the other threads audit its pieces, while a second spine makes the next batch
//!     the caller keeps what the audit has passed, and the two spines change places
//! ```

use std::mem::swap;
use std::ops::Range;
use std::sync::Mutex;

use super::audit::{Audit, Buffers, Findings, Witnesses};
use super::places::Places;
use super::spine::Spine;
use crate::engine::kernels::STRIP;
use crate::run::workers::{Workers, lock};

/// The steps of work in a piece, at most, so that a batch of slow heaps still ends in a fraction of a second.
const STEPS_PER_PIECE: usize = 1 << 25;

/// The pieces of a batch for each thread, since at its end a thread may wait for half of one.
const PIECES_PER_THREAD: usize = 4;

/// Each batch copies the ranks that it starts from. It has at least one heap for this many of those.
const KEPT_PER_HEAP: usize = 8;

/// Smaller pieces would spend most of their time on the ranks before them.
const SMALLEST_PIECE: usize = 1 << 10;

/// How a batch is divided.
#[derive(Clone, Copy)]
pub(crate) struct Shares {
    threads: usize,
    pieces: usize,
    piece: usize,
}

impl Shares {
    /// For a batch of up to about `heaps`, in pieces of at most `piece`. A heap takes so many `steps`, and the spine keeps
    /// so many ranks before the batch.
    pub(crate) fn new(threads: usize, heaps: usize, piece: usize, steps: usize, kept: usize) -> Self {
        let pieces = if threads == 1 { 1 } else { PIECES_PER_THREAD * threads };
        let piece = (heaps / pieces).min(STEPS_PER_PIECE / steps).max(1).next_multiple_of(STRIP).min(piece);
        Self { threads, pieces: pieces.max(kept / KEPT_PER_HEAP / piece), piece }
    }

    /// With at least so many pieces.
    pub(crate) fn with_pieces(self, least: usize) -> Self {
        Self { pieces: self.pieces.max(least), ..self }
    }

    /// Shares that take less memory, and more time.
    pub(crate) fn smaller(self, kept: usize) -> Option<Self> {
        let (threads, piece) = (self.threads.div_ceil(2).max(self.threads.min(2)), self.piece / 2);
        (self.piece > SMALLEST_PIECE).then(|| Self {
            threads,
            pieces: self.pieces.max(kept / KEPT_PER_HEAP / piece),
            piece,
        })
    }

    pub(crate) fn batch(self) -> usize {
        self.pieces * self.piece
    }

    /// The memory that a driver takes, if no rank is above `largest`.
    pub(crate) fn bytes(self, places: &Places, horizon: usize, kept: usize, largest: u16) -> usize {
        let audit = self.threads * Audit::bytes(places, self.piece, self.batch(), horizon, largest);
        audit + 2 * size_of::<u16>() * (kept + self.batch())
    }
}

pub(crate) struct Driver {
    spine: Spine,
    /// It starts from the last `kept` ranks of each batch.
    successor: Spine,
    kept: usize,
    /// At most one for each thread.
    spare: Mutex<Vec<Buffers>>,
    /// No heap from here on is wanted.
    pub(crate) goal: usize,
}

impl Driver {
    /// The spine holds the `kept` ranks before the first batch.
    pub(crate) fn new(spine: Spine, kept: usize, goal: usize) -> Self {
        Self { successor: spine.clone(), spine, kept, spare: Mutex::default(), goal }
    }

    /// The spine that has the present batch.
    pub(crate) fn spine(&mut self) -> &mut Spine {
        &mut self.spine
    }

    /// Makes the ranks of a batch and audits them. `visit` is shown each piece: its first heap, and its ranks.
    ///
    /// The same batch, or the start of it, may be audited again.
    pub(crate) fn audit(
        &mut self,
        audit: &mut Audit,
        witnesses: Witnesses<'_>,
        heaps: Range<usize>,
        (shares, workers): (Shares, &Workers),
        visit: impl Fn(usize, &[u16]) + Sync,
    ) -> Findings {
        let Self { spine, successor, kept, spare, goal } = self;
        let take_buffers = || lock(spare).pop().unwrap_or_else(|| Buffers::new(witnesses.level));
        // A spine with very many anchors is most of the work, so the threads help with it and no batch is made ahead.
        let is_helped = spine.takes_help(shares.threads, workers);
        spine.extend_with(heaps.end, is_helped.then_some((shares.threads, workers)));
        let mut buffers = take_buffers();
        audit.elect(witnesses, spine, heaps.clone(), (shares.threads, workers), &mut buffers);
        lock(spare).push(buffers);

        let all = Mutex::new(Findings::default());
        let audit_piece = |first: usize| {
            if lock(&all).stop.is_some_and(|stop| stop < first) {
                return;
            }
            let piece = first..heaps.end.min(first + shares.piece);
            visit(first, spine.ranks(piece.clone()));
            let mut buffers = take_buffers();
            let (findings, mut all) = (audit.check(witnesses, spine, piece, &mut buffers), lock(&all));
            lock(spare).push(buffers);
            all.open.extend(findings.open);
            all.stop = all.stop.into_iter().chain(findings.stop).min();
        };
        let go_ahead = || {
            successor.take_over(spine, heaps.end.saturating_sub(*kept)..heaps.end);
            if shares.threads > 1 && !is_helped {
                successor.extend_to((heaps.end + shares.batch()).min(*goal));
            }
        };
        workers.share_while(shares.threads, heaps.clone().step_by(shares.piece), audit_piece, go_ahead);
        let mut all = std::mem::take(&mut *lock(&all));
        all.open.sort_unstable();
        all
    }

    /// Goes on to the batch after the one that was audited last.
    pub(crate) fn advance(&mut self) {
        swap(&mut self.spine, &mut self.successor);
    }
}

//! The audit of a spine: a witness for each rare value below each value that it proposes.
//!
//! A witness is a move that leaves two common heaps, or one that is rare where it is seen from. Given the ranks, each
//! piece of a batch is audited by itself, on any thread.
//!
//! ```text
//! now and then, for each plane of ranks: elect the small parts that witness most, as anchors    (election)
//! for each piece and each plane:                                                               (piece)
//!     cover the piece with the anchors
//!     scan for a witness of each rank that a heap still wants
//! ```

mod election;
mod piece;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Mutex;

use fearless_simd::Level;

use super::kernels::find_pair;
use super::moves::{Moves, Ranking};
use super::spine::Spine;
use crate::run::workers::{Workers, lock};
use piece::Piece;

/// Marks a heap that is rare or empty. No rank has this bit, so with a common heap it completes none.
pub(super) const NO_PART: u16 = 1 << 15;

/// Anchors serve until the heaps have grown by a factor in this range. Sooner follows the game, and costs more.
const TERM: (usize, usize) = (2, 8);

/// The heaps on which anchors are elected, at most. With fewer, too few voters are left for the last ones.
const SAMPLE: usize = 1 << 15;

/// No anchor is larger.
const DEEPEST: usize = u16::MAX as usize;

/// What all the threads audit against.
#[derive(Clone, Copy)]
pub(super) struct Witnesses<'a> {
    pub(super) moves: &'a Moves,
    pub(super) ranking: Ranking,
    /// The ranks of the small parts that may be tried, from heap 0. The last of them is the *window*.
    pub(super) small: &'a [u16],
    pub(super) level: Level,
}

impl Witnesses<'_> {
    /// The least small part, from `least` to `most`, with which taking `taken` from the heap that follows `before` reaches
    /// `wanted`.
    pub(super) fn next_part(
        &self,
        before: &[u16],
        taken: usize,
        least: usize,
        most: usize,
        wanted: u16,
    ) -> Option<usize> {
        let pairs = (most + 1).checked_sub(least).filter(|&pairs| pairs > 0)?;
        let large = &before[..=before.len() - taken - least];
        find_pair(self.level, &self.small[least..], large, pairs, wanted).map(|index| least + index)
    }
}

/// What the audit of some heaps found.
#[derive(Default)]
pub(super) struct Findings {
    /// The heaps that lack a witness, ascending, each with the rank that it wants.
    pub(super) open: Vec<(usize, u16)>,
    /// Where the audit stopped short, if it did. Nothing from there on is known.
    pub(super) stop: Option<usize>,
}

/// How a batch is divided.
#[derive(Clone, Copy)]
pub(super) struct Shares {
    pub(super) threads: usize,
    pub(super) pieces: usize,
    pub(super) piece: usize,
}

impl Shares {
    pub(super) fn batch(self) -> usize {
        self.pieces * self.piece
    }

    /// The memory that the audit takes beside the spines, with this window and no rank above `largest`.
    pub(super) fn bytes(self, moves: &Moves, window: usize, largest: u16) -> usize {
        let piece = self.piece.max(SAMPLE.min(self.batch()));
        if moves.splits.is_empty() {
            0
        } else {
            self.threads * Piece::bytes(piece, window.min(DEEPEST), moves, largest)
        }
    }
}

/// The anchors, which affect only the speed. Between batches, the window may grow and the mask may gain a top bit.
#[derive(Default)]
pub(super) struct Audit {
    /// The small parts for each plane.
    anchors: Vec<Vec<usize>>,
    next_election: usize,
}

impl Audit {
    pub(super) fn is_election_due(&self, heap: usize) -> bool {
        heap >= self.next_election
    }

    /// Makes these heaps of the first spine, audits them, and shows each piece to `visit`. The second spine takes over so
    /// many `kept` ranks, and may make the next batch towards `goal` while the helpers audit.
    pub(super) fn run(
        &mut self,
        witnesses: Witnesses<'_>,
        ([spine, successor], kept): (&mut [Spine; 2], usize),
        (heaps, goal): (Range<usize>, usize),
        (shares, workers): (Shares, &Workers),
        visit: impl Fn(usize, &[u16]) + Sync,
    ) -> Findings {
        let is_helped = shares.threads > 1 && spine.takes_help(workers);
        spine.extend_with(heaps.end, is_helped.then_some((shares.threads, workers)));
        let own = || {
            successor.take_over(spine, heaps.end.saturating_sub(kept)..heaps.end);
            if shares.threads > 1 && !is_helped {
                successor.extend_to(goal.min(heaps.end + shares.batch()));
            }
        };
        let window = witnesses.small.len() - 1;
        let first_heaps = |first: usize, len: usize| first..heaps.end.min(first + len);
        let piece = |heaps: Range<usize>, depth: usize| {
            Piece::new(
                witnesses,
                spine.ranks(heaps.start - witnesses.moves.history(window)..heaps.end),
                heaps,
                depth,
            )
        };
        let has_splits = !witnesses.moves.splits.is_empty();
        if has_splits && self.is_election_due(heaps.start) {
            self.next_election =
                goal.clamp(heaps.start.saturating_mul(TERM.0), heaps.start.saturating_mul(TERM.1));
            let (depth, term) = (window.min(DEEPEST), self.next_election - heaps.start);
            let sample = piece(first_heaps(heaps.start, SAMPLE), depth);
            self.anchors = sample.planes().map(|_| Vec::new()).collect();
            let planes = sample.planes().zip(&mut self.anchors);
            workers.share(shares.threads, planes, |(first, anchors)| {
                *anchors = election::hold(&sample, first, depth, term)
            });
        }

        let depth = self.anchors.iter().flatten().copied().max().unwrap_or(0);
        let all = Mutex::new(Findings::default());
        let all = || lock(&all);
        let audit_piece = |first: usize| {
            if all().stop.is_some_and(|stop| stop < first) {
                return;
            }
            visit(first, spine.ranks(first_heaps(first, shares.piece)));
            if has_splits {
                let findings = piece(first_heaps(first, shares.piece), depth).audit(&self.anchors);
                let mut all = all();
                all.open.extend(findings.open);
                all.stop = all.stop.into_iter().chain(findings.stop).min();
            }
        };
        workers.share_while(shares.threads, heaps.clone().step_by(shares.piece), audit_piece, own);
        let mut all = std::mem::take(&mut *all());
        all.open.sort_unstable();
        all
    }
}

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
mod witnesses;

use std::ops::Range;

use super::places::Places;
use super::spine::Spine;
use crate::run::workers::Workers;
pub(super) use piece::Buffers;
use piece::Piece;
pub(crate) use witnesses::{Findings, NO_PART, Witnesses};

/// Anchors serve until the heaps have grown by a factor in this range. Sooner follows the game, and costs more.
const TERM: (usize, usize) = (2, 8);

/// The heaps on which anchors are elected, at most. With fewer, too few voters are left for the last ones.
const SAMPLE: usize = 1 << 15;

/// No anchor is larger.
const FARTHEST: usize = u16::MAX as usize;

/// The anchors, which affect only the speed. Between batches, the horizon may grow and the mask may gain a top bit.
#[derive(Default)]
pub(crate) struct Audit {
    /// The small parts for each plane.
    anchors: Vec<Vec<usize>>,
    next_election: usize,
    /// They need not serve beyond this heap.
    pub(crate) goal: usize,
}

impl Audit {
    pub(crate) fn is_election_due(&self, heap: usize) -> bool {
        heap >= self.next_election
    }

    /// The memory that one thread takes for a piece of so many heaps in a batch, if no rank is above `largest`.
    pub(super) fn bytes(places: &Places, piece: usize, batch: usize, horizon: usize, largest: u16) -> usize {
        let piece = piece.max(SAMPLE.min(batch));
        if places.splits.is_empty() { 0 } else { Piece::bytes(piece, horizon.min(FARTHEST), places, largest) }
    }

    /// Elects new anchors on the first of these heaps, if that is due.
    pub(super) fn elect(
        &mut self,
        witnesses: Witnesses<'_>,
        spine: &Spine,
        heaps: Range<usize>,
        (threads, workers): (usize, &Workers),
        buffers: &mut Buffers,
    ) {
        if witnesses.places.splits.is_empty() || !self.is_election_due(heaps.start) {
            return;
        }
        self.next_election =
            self.goal.clamp(heaps.start.saturating_mul(TERM.0), heaps.start.saturating_mul(TERM.1));
        let (farthest, term) = ((witnesses.small.len() - 1).min(FARTHEST), self.next_election - heaps.start);
        let sample =
            piece(witnesses, spine, heaps.start..heaps.end.min(heaps.start + SAMPLE), farthest, buffers);
        self.anchors = sample.planes().map(|_| Vec::new()).collect();
        let planes = sample.planes().zip(&mut self.anchors);
        workers.share(threads, planes, |(first, anchors)| {
            *anchors = election::hold(&sample, first, farthest, term)
        });
    }

    /// Audits one piece of a batch.
    pub(super) fn check(
        &self,
        witnesses: Witnesses<'_>,
        spine: &Spine,
        heaps: Range<usize>,
        buffers: &mut Buffers,
    ) -> Findings {
        if witnesses.places.splits.is_empty() {
            return Findings::default();
        }
        let farthest = self.anchors.iter().flatten().copied().max().unwrap_or(0);
        piece(witnesses, spine, heaps, farthest, buffers).audit(&self.anchors)
    }
}

fn piece<'a>(
    witnesses: Witnesses<'a>,
    spine: &'a Spine,
    heaps: Range<usize>,
    farthest: usize,
    buffers: &'a mut Buffers,
) -> Piece<'a> {
    let history = witnesses.places.history(witnesses.small.len() - 1);
    Piece::new(witnesses, spine.ranks(heaps.start - history..heaps.end), heaps, farthest, buffers)
}

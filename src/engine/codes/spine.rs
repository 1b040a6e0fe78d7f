//! The spine: each heap's least common value that no rare heap and no single heap reaches, in a sliding window.

use std::ops::Range;

use crate::engine::kernels::{Chain, Help, LANES};
use crate::run::workers::Workers;

/// Heaps that are made at once. Each call to the chain starts by catching up with the near anchors.
pub(crate) const STRIDE: usize = 1 << 14;

/// The latest ranks, to which the rows are fitted at the start.
const SAMPLE: usize = 1 << 11;

#[derive(Clone)]
pub(crate) struct Spine {
    chain: Chain,
    /// How many of the latest ranks decide all later ones.
    reach: usize,
    held: Range<usize>,
    /// It never shrinks, so that its room is cleared only once.
    ranks: Vec<u16>,
}

impl Spine {
    /// A rank is at most the number of anchors, and the kernels take ranks below 2^15.
    pub(crate) const MOST_ANCHORS: usize = (1 << 15) - 2;

    pub(crate) fn new(mut chain: Chain, reach: usize, first: usize, ranks: Vec<u16>) -> Self {
        assert!(ranks.len() >= reach, "the ranks must decide the next one");
        chain.fit(&ranks[ranks.len().saturating_sub(SAMPLE)..]);
        Self { chain, reach, held: first..first + ranks.len(), ranks }
    }

    /// The ranks that are held at most, if `kept` of them are wanted at a time and the others are released.
    pub(crate) fn capacity(kept: usize) -> usize {
        kept + Self::slack(kept) + STRIDE
    }

    /// Old ranks go only when they are this many, so that moving the others costs little for each.
    fn slack(kept: usize) -> usize {
        (kept / 4).max(2 * STRIDE)
    }

    pub(crate) fn held(&self) -> Range<usize> {
        self.held.clone()
    }

    pub(crate) fn ranks(&self, heaps: Range<usize>) -> &[u16] {
        &self.ranks[..self.held.len()][heaps.start - self.held.start..heaps.end - self.held.start]
    }

    /// Makes the ranks up to `end`, and perhaps a few more.
    pub(crate) fn extend_to(&mut self, end: usize) {
        self.extend_with(end, None);
    }

    pub(crate) fn takes_help(&self, threads: usize, workers: &Workers) -> bool {
        self.chain.takes_help(threads, workers)
    }

    pub(crate) fn extend_with(&mut self, end: usize, help: Help<'_>) {
        // Growing by doubling would take twice the memory that was counted.
        self.ranks
            .reserve_exact((end.saturating_sub(self.held.start) + LANES).saturating_sub(self.ranks.len()));
        while self.held.end < end {
            let made = self.held.len();
            self.held.end += (end - self.held.end).min(STRIDE).next_multiple_of(LANES);
            self.ranks.resize(self.ranks.len().max(self.held.len()), 0);
            self.chain.advance(&mut self.ranks[..self.held.len()], made, help);
        }
    }

    /// Lets go of the ranks before `heap`, as far as it can go on without them.
    pub(crate) fn release_before(&mut self, heap: usize) {
        let spare = heap.saturating_sub(self.held.start).min(self.held.len() - self.reach);
        if spare >= Self::slack(self.held.len() - spare) {
            self.ranks.copy_within(spare..self.held.len(), 0);
            self.held.start += spare;
        }
    }

    /// Holds just these heaps of another spine, to go on from them.
    pub(crate) fn take_over(&mut self, other: &Self, heaps: Range<usize>) {
        assert!(heaps.len() >= self.reach, "the ranks must decide the next one");
        self.ranks.reserve_exact(heaps.len().saturating_sub(self.ranks.len()));
        self.ranks.resize(self.ranks.len().max(heaps.len()), 0);
        self.ranks[..heaps.len()].copy_from_slice(other.ranks(heaps.clone()));
        self.held = heaps;
    }
}

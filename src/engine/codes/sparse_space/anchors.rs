//! The heaps that are paired with every sum.

use std::cmp::Reverse;
use std::ops::Range;

use fearless_simd::Level;

use crate::engine::kernels::{Anchor, cover_cycles};

/// The heaps that a learned anchor stays for, on average. Longer is steadier; shorter follows the game sooner.
const LIFETIME: usize = 1 << 14;

/// The time that the witness search should take, as a share of the time that the learned anchors take. Each anchor
/// removes a fixed share of the searches, so the sum of the two is least, and flat, about here.
const SEARCH_SHARE: f64 = 0.4;

/// Which anchors of a list are meant.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    /// Those that are paired with the whole round at its start.
    Far,
    /// The others.
    Near,
}

/// The anchors for some ranks of one class of options: either every rare heap, or heaps learned from witnesses.
#[derive(Default)]
pub(super) struct Anchors {
    pub(super) list: Vec<Anchor>,
    pub(super) class: usize,
    pub(super) ranks: Range<usize>,
    /// What one anchor takes for one heap.
    cycles_each: f64,
    /// How many, at the front of the list, are far.
    far: usize,
    /// The cycles of searching that have not yet bought an anchor.
    spent: usize,
    /// Anchors times heaps, since the last eviction.
    age: usize,
}

impl Anchors {
    pub(super) fn aim(&mut self, class: usize, ranks: Range<usize>, level: Level) {
        (self.class, self.cycles_each, self.ranks) = (class, cover_cycles(level, ranks.len()), ranks);
    }

    pub(super) fn get(&self, reach: Reach) -> &[Anchor] {
        match reach {
            Reach::Far => &self.list[..self.far],
            Reach::Near => &self.list[self.far..],
        }
    }

    /// The cycles that these take for one heap.
    pub(super) fn cycles(&self) -> usize {
        (self.list.len() as f64 * self.cycles_each) as usize
    }

    /// The anchors from heap `distance` up become the far ones.
    pub(super) fn divide(&mut self, distance: usize) {
        // In this order the partners are read from left to right, too.
        self.list.sort_by_key(|anchor| Reverse(anchor.heap));
        self.far = self.list.partition_point(|anchor| anchor.heap >= distance);
    }

    /// Notes a search that an anchor could have spared, and says whether its witness should become one.
    /// The price is such that learning and ageing balance at `SEARCH_SHARE`.
    pub(super) fn is_due(&mut self, cycles: usize, heaps: usize) -> bool {
        let price = (SEARCH_SHARE * self.cycles_each * lifetime(heaps) as f64) as usize;
        self.spent += cycles;
        let due = self.spent >= price;
        if due {
            self.spent = (self.spent - price).min(4 * price);
        }
        due
    }

    /// Drops learned anchors at a steady rate, scattered over the list. One that is needed is soon learned again.
    pub(super) fn age(&mut self, settled: usize, heaps: usize) {
        self.list.retain(|_| {
            let is_old = self.age >= lifetime(heaps);
            self.age = self.age + settled - if is_old { lifetime(heaps) } else { 0 };
            !is_old
        });
    }
}

/// A short table changes its character faster.
fn lifetime(heaps: usize) -> usize {
    LIFETIME.min(heaps / 4 + 1)
}

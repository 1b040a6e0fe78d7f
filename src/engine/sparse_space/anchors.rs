//! The heaps that are paired with every sum, for one class of options.

use super::super::kernels::Anchor;

/// The heaps that a learned anchor stays for, on average. Longer is steadier; shorter follows the game sooner.
const LIFETIME: usize = 1 << 14;

/// The time that the witness search should take, as a share of the time that the learned anchors take. Each anchor
/// removes a fixed share of the searches, so the sum of the two is least, and flat, about here.
const SEARCH_SHARE: f64 = 0.4;

#[derive(Default)]
pub(super) struct Anchors {
    pub(super) list: Vec<Anchor>,
    /// Whether the list holds every rare heap, so that a common value it does not give is no option.
    pub(super) complete: bool,
    /// The cycles of searching that pay for one more anchor, and those spent since the last.
    price: usize,
    spent: usize,
    lifetime: usize,
    /// Anchors times heaps, since the last eviction.
    age: usize,
    evictions: usize,
}

impl Anchors {
    /// `cycles` is the cost of one anchor for one heap.
    pub(super) fn set_price(&mut self, cycles: f64, heaps: usize) {
        self.lifetime = LIFETIME.min(heaps / 4 + 1);
        self.price = (SEARCH_SHARE * cycles * self.lifetime as f64) as usize;
    }

    /// Notes a search that an anchor could have spared, and says whether its witness should become one.
    #[inline]
    pub(super) fn is_due(&mut self, cycles: usize) -> bool {
        self.spent += cycles;
        let due = self.spent >= self.price;
        if due {
            self.spent = (self.spent - self.price).min(4 * self.price);
        }
        due
    }

    /// Drops learned anchors at a steady rate, spread over the list. One that is still needed is soon learned again.
    pub(super) fn age(&mut self, heaps: usize) {
        self.age += if self.complete { 0 } else { heaps * self.list.len() };
        while self.age >= self.lifetime && !self.list.is_empty() {
            self.age -= self.lifetime;
            self.evictions = self.evictions.wrapping_add(0x9E37_79B9);
            self.list.remove((self.evictions >> 8) % self.list.len());
        }
    }

    /// Puts the anchors from heap `distance` up first, and counts them.
    pub(super) fn far_first(&mut self, distance: usize) -> usize {
        self.list.sort_by_key(|anchor| std::cmp::Reverse(anchor.heap));
        self.list.partition_point(|anchor| anchor.heap >= distance)
    }
}

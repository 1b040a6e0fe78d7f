//! The search for a split that leaves a given value, and what is learned from it.

use fearless_simd::Level;

use super::tags::{self, RARE, RARE_CLASS};
use super::{PADDING, SparseSpace, Witness};
use crate::engine::kernels::{PAGE, find_pair};

/// What a scan gets through in about a nanosecond.
pub(super) const PAIRS_PER_STEP: usize = 8;

impl SparseSpace {
    /// A split of `heap` that leaves an option with this tag.
    pub(super) fn find_witness(&self, level: Level, heap: usize, tag: u16) -> Option<Witness> {
        let mut scanned = 0;
        self.places.splits.iter().map(|split| split.taken).find_map(|place| {
            let sum = heap - place;
            let pairs = (sum - usize::from(self.unequal)) / 2;
            let parts = &self.tags[PADDING + 1..PADDING + sum];
            let found = find_pair(level, parts, parts, pairs, tag ^ RARE);
            scanned += found.unwrap_or(pairs);
            found.map(|index| Witness { tag, place, small: index + 1, scanned })
        })
    }

    /// Makes one of the witness's parts an anchor, if searches like this one have cost enough.
    pub(super) fn learn(&mut self, heap: usize, block_start: usize, witness: Witness) {
        let Witness { tag, place, small, scanned } = witness;
        let large = heap - place - small;
        let could_be_covered = tags::rank(tag) < self.width && large < block_start;
        let anchors = self.learned.get_mut(tags::rank(tag) / PAGE).filter(|_| could_be_covered);
        // A scan takes about 80 cycles to start and end, and a quarter of one for each pair.
        if let Some(anchors) = anchors
            && anchors.is_due(80 + scanned / 4, heap)
        {
            // An unusual value paired with a frequent one recurs most often.
            let count = |part: usize| {
                let tag = self.tags[PADDING + part];
                self.tally.count(self.tagging.value(part, tags::class(tag), tags::rank(tag)) as u32)
            };
            let part = if 2 * count(large) < count(small) { large } else { small };
            anchors.list.push(tags::anchor(part, self.tags[PADDING + part], RARE_CLASS));
        }
    }
}

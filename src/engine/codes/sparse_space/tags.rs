//! Each heap's value as a *tag*: its class, and its rank among the values of that class.

use crate::cells::rarity::Rarity;
use crate::engine::codes::ranking::Ranking;
use crate::engine::kernels::Anchor;

/// The class bit. The option left by a split has the tag `first ^ second ^ RARE`.
pub(super) const RARE: u16 = 1 << 15;
/// Stands for a heap that is empty or not yet known. Its nim-sum with a tag is no tag.
pub(super) const UNKNOWN: u16 = 1 << 14;
/// The largest value that can be tagged with room for the mex above it.
pub(super) const LARGEST_VALUE: u32 = (1 << 13) - 1;

// No nim-sum of ranks reaches the bit of `UNKNOWN`, and a pair with an unknown part stays out of every row.
const _: () = assert!(LARGEST_VALUE + 1 < UNKNOWN as u32 && UNKNOWN < RARE);

/// A class, as an index.
pub(super) const COMMON_CLASS: usize = 0;
pub(super) const RARE_CLASS: usize = 1;

#[inline]
pub(super) fn class(tag: u16) -> usize {
    usize::from(tag >> 15)
}

#[inline]
pub(super) fn rank(tag: u16) -> usize {
    usize::from(tag & !RARE)
}

#[inline]
pub(super) fn join(class: usize, rank: usize) -> u16 {
    (class << 15 | rank) as u16
}

/// The anchor whose key turns a partner's tag into the option's rank, if the option is in `class`.
pub(super) fn anchor(heap: usize, tag: u16, class: usize) -> Anchor {
    Anchor::new(heap, tag ^ RARE ^ join(class, 0))
}

#[derive(Default)]
pub(super) struct Tagging {
    pub(super) rarity: Rarity,
    /// A power of two above every rank so far.
    pub(super) span: usize,
    /// For each rank up to `span`, its value in each class at an even heap.
    values: Vec<[u16; 2]>,
    /// 1 if the classes change places at odd heaps.
    pub(super) alternates: usize,
}

impl Tagging {
    pub(super) fn new(rarity: Rarity, largest: u32) -> Self {
        assert!(
            rarity.mask > 0 && (largest | rarity.mask) <= LARGEST_VALUE,
            "the values must fit their tags"
        );
        let ranking = Ranking(Some(rarity));
        let dropped = ranking.dropped_bit();
        let span = ((largest | dropped) as usize + 1).next_power_of_two().max(128) / 2;
        let common = (0..=span as u16).map(|rank| ranking.value(0, rank));
        let values = common.map(|common| [common as u16, (common ^ dropped) as u16]);
        Self { rarity, span, values: values.collect(), alternates: rarity.parity.is_some().into() }
    }

    #[inline]
    pub(super) fn tag(&self, heap: usize, value: u32) -> u16 {
        join(self.rarity.is_rare(heap, value).into(), Ranking(Some(self.rarity)).rank(value).into())
    }

    #[inline]
    pub(super) fn value(&self, heap: usize, class: usize, rank: usize) -> usize {
        self.values[rank][(class ^ heap & self.alternates) & 1].into()
    }
}

//! What an audit is given, and what it finds.

use fearless_simd::Level;

use crate::engine::codes::places::Places;
use crate::engine::codes::ranking::Ranking;
use crate::engine::kernels::find_pair;

/// Marks a heap that is rare or empty. No rank has this bit, so with a common heap it completes none.
pub(crate) const NO_PART: u16 = 1 << 15;

/// What all the threads audit against.
#[derive(Clone, Copy)]
pub(crate) struct Witnesses<'a> {
    pub(crate) places: &'a Places,
    pub(crate) ranking: Ranking,
    /// The ranks of the small parts that may be tried, from heap 0. The last of them is the *horizon*.
    pub(crate) small: &'a [u16],
    pub(crate) level: Level,
}

impl Witnesses<'_> {
    /// The least small part, from `least` to `most`, with which taking `taken` from the heap that follows `before` reaches
    /// `wanted`.
    pub(crate) fn next_part(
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
pub(crate) struct Findings {
    /// The heaps that lack a witness, ascending, each with the rank that it wants.
    pub(crate) open: Vec<(usize, u16)>,
    /// Where the audit stopped short, if it did. Nothing from there on is known.
    pub(crate) stop: Option<usize>,
}

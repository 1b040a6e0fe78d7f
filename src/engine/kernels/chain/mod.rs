//! The recurrence R(n) = mex { R(n − distance) ⊕ key }, over a list of anchors. The spine runs on it.
//!
//! Each heap has a *row* of bits, with a bit for each rank that the heap reaches. Its rank is the first gap in its row.
//!
//! ```text
//! for each block of 32 heaps:
//!     the far anchors fill all 32 rows at once, since they look back past the block
//!     for each heap, in order: take the first gap, and let the near anchors carry that rank to the next rows
//! ```
//!
//! | File | Rows | Far anchors |
//! |---|---|---|
//! | `packed` | Up to 32 bits, several to a word | Covered for each block |
//! | `wide` | Whole words | Covered for each block |
//! | `rounds` | Whole words | Hundreds; most are covered for 256 heaps at once |
//!
//! The rows need only be wide enough for most heaps. A heap whose row is full gets its rank from the definition.

mod carries;
mod packed;
mod rounds;
#[cfg(test)]
mod tests;
mod wide;

use std::cmp::Reverse;

use fearless_simd::Level;

use super::cover::{Anchor, LANES};
use crate::run::workers::Workers;
use carries::{CARRIED_RANKS, Carries, mark};

/// The threads that may work on the chain, the caller's included.
pub(crate) type Help<'a> = Option<(usize, &'a Workers)>;

/// The rows get wider once more than one heap in this many finds its row full. The definition is slow, but wider rows
/// slow every heap.
const HEAPS_PER_FULL_ROW: usize = 64;

#[derive(Clone)]
pub(crate) struct Chain {
    level: Level,
    /// Every anchor, for the definition. Here an anchor's `heap` is its distance.
    anchors: Vec<Anchor>,
    /// The anchors at a distance below 32.
    near: Vec<Anchor>,
    /// A rare heap is an anchor once for each split, at distances that differ by the `shifts`. It is listed here once,
    /// and the rows that it gives are used again for each shift.
    shared: Vec<Anchor>,
    shifts: Vec<usize>,
    /// The far anchors that are not shared.
    far: Vec<Anchor>,
    /// The bits in a row that count, a multiple of 16.
    width: usize,
    carries: Carries,
}

impl Chain {
    /// Each of the `singles` is an anchor with the key 0. Each of the `parts` is an anchor for each of the `splits`, which
    /// ascend, and its distance is its heap plus that split. Ranks and keys must stay below 2^15.
    pub(crate) fn new(level: Level, singles: &[usize], parts: &[Anchor], splits: &[usize]) -> Self {
        let least = splits.first().copied().unwrap_or(0);
        let shifts: Vec<usize> =
            splits.iter().map(|taken| taken - least).filter(|&shift| shift < LANES).collect();
        let mut anchors: Vec<Anchor> = singles.iter().map(|&taken| Anchor::new(taken, 0)).collect();
        let (mut unshared, mut shared) = (anchors.clone(), Vec::new());
        for (part, &taken) in parts.iter().flat_map(|part| splits.iter().map(move |taken| (part, taken))) {
            let anchor = Anchor::new(part.heap + taken, part.key());
            anchors.push(anchor);
            let shift = taken - least;
            let is_shared = shift < LANES && shifts.len() > 1 && part.heap + least >= LANES;
            if !is_shared {
                unshared.push(anchor);
            } else if shift == 0 {
                shared.push(anchor);
            }
        }
        // The nearest come last, so that their loads come well after the stores that they depend on.
        shared.reverse();
        unshared.sort_by_key(|anchor| Reverse(anchor.heap));
        let (near, far): (Vec<Anchor>, _) = unshared.into_iter().partition(|anchor| anchor.heap < LANES);
        assert!(near.iter().all(|anchor| usize::from(anchor.key()) < CARRIED_RANKS));
        let carries = Carries::new(&near, 16);
        Self { level, anchors, near, shared, shifts, far, width: 16, carries }
    }

    /// Roughly the nanoseconds that a heap takes, with its audit.
    pub(crate) fn steps_per_heap(&self) -> usize {
        let anchors = self.shared.len() + self.far.len();
        4 + anchors / 4 + anchors.pow(2) / 4096
    }

    /// Fills `ranks[first..]`, a whole number of blocks, from the ranks before it.
    pub(crate) fn advance(&mut self, ranks: &mut [u16], first: usize, help: Help<'_>) {
        let full_rows = match &self.carries {
            Carries::Packed(carries) => self.advance_packed(carries, ranks, first),
            Carries::Wide(carries) => self
                .advance_in_rounds(carries, ranks, first, help)
                .unwrap_or_else(|| self.advance_wide(carries, ranks, first)),
        };
        if full_rows > (ranks.len() - first) / self.heaps_per_full_row() {
            self.fit(&ranks[first..]);
        }
    }

    fn heaps_per_full_row(&self) -> usize {
        HEAPS_PER_FULL_ROW * self.shifts.len().max(1)
    }

    /// Widens the rows until nearly all of these ranks fit. An entry with the top bit set is no rank, and is passed over.
    pub(crate) fn fit(&mut self, ranks: &[u16]) {
        let mut wide: Vec<u16> =
            ranks.iter().copied().filter(|&rank| (self.width..1 << 15).contains(&rank.into())).collect();
        let allowed = ranks.len() / self.heaps_per_full_row();
        if wide.len() > allowed {
            let usual = *wide.select_nth_unstable_by_key(allowed, |&rank| Reverse(rank)).1;
            self.widen((usize::from(usual) + 1).next_multiple_of(16));
        }
    }

    fn widen(&mut self, width: usize) {
        self.width = width;
        self.carries = Carries::new(&self.near, width);
    }

    /// Adds what the shared anchors give to the rows of a block, once for each shift. A row has so many `bits`. `sums` has
    /// the shared anchors' rows for the block before, and then for this block.
    #[inline(always)]
    fn add_sums(&self, rows: &mut [u64], sums: &[u64], bits: usize) {
        for shift in &self.shifts {
            let (words, rest) = (shift * bits / 64, shift * bits % 64);
            let (lower, upper) =
                (&sums[rows.len() - words - 1..][..rows.len()], &sums[rows.len() - words..][..rows.len()]);
            for ((row, lower), upper) in rows.iter_mut().zip(lower).zip(upper) {
                *row |= upper << rest | lower >> 1 >> (63 - rest);
            }
        }
    }

    /// The rows of the first block, with the bits that earlier heaps set through the near anchors, and through the shared
    /// anchors at these shifts.
    fn carried(&self, ranks: &[u16], first: usize, bits: usize, shifts: &[usize]) -> Vec<u64> {
        let mut rows = vec![0; LANES * bits / 64];
        let near = self.near.iter().map(|anchor| (anchor.heap, anchor.heap, anchor.key()));
        let shared = shifts.iter().flat_map(|&shift| {
            self.shared.iter().map(move |anchor| (anchor.heap + shift, shift, anchor.key()))
        });
        for (distance, lanes, key) in near.chain(shared) {
            for (lane, rank) in ranks[first - distance..][..lanes].iter().enumerate() {
                mark(&mut rows, lane * bits, (rank ^ key).into(), bits);
            }
        }
        rows
    }

    #[cold]
    fn by_definition(&self, ranks: &[u16], heap: usize) -> u16 {
        let most = self.anchors.len();
        let mut is_reached = vec![false; most + 2];
        for anchor in &self.anchors {
            is_reached[usize::from(ranks[heap - anchor.heap] ^ anchor.key()).min(most + 1)] = true;
        }
        is_reached.iter().take_while(|&&is_reached| is_reached).count() as u16
    }
}

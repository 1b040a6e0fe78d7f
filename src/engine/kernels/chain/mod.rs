//! The recurrence R(n) = mex { R(n − distance) ⊕ key }, over a list of anchors, a block of heaps at a time.
//!
//! Each heap has a row of bits, one for each rank that it reaches.
//!
//! ```text
//! for each block of 32 heaps:
//!     the far anchors, which look past the block, fill all its rows at once
//!     for each heap: its rank is the first gap in its row; the near anchors carry it to the rows ahead
//! ```
//!
//! A row need only be wide enough for most heaps. One that is full gets its rank from the definition.

mod rounds;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32, u64x4};

use super::cover::{Anchor, LANES, PAGE, cover, cover_packed};
pub(crate) use rounds::Help;

/// Rows widen once more than one heap in this many finds its row full. Such a heap costs as much as 16 more bits
/// in the rows of some 30 others.
const HEAPS_PER_FULL_ROW: usize = 64;

/// Near anchors are heaps below 32, or no heap at all, so their keys are below 32. From this rank on, they carry
/// nothing to a packed row.
const CARRIED_RANKS: usize = 32;

/// Rows up to this wide are several to a word.
const WIDEST_PACKED: usize = 32;

/// The bytes of a vector, and of a rank's carry: a block of rows, with room on both sides.
const VECTOR: usize = 32;
const PACKED_CARRY: usize = 256;
const WIDE_CARRY: usize = 8 * LANES + 2 * VECTOR;

#[derive(Clone)]
pub(crate) struct Chain {
    level: Level,
    /// All of them. An anchor's `heap` is its distance.
    anchors: Vec<Anchor>,
    /// Those within a block.
    near: Vec<Anchor>,
    /// Far ones that recur at each of the `shifts`, as a rare heap does for each split. They are covered only once.
    shared: Vec<Anchor>,
    shifts: Vec<usize>,
    /// The other far ones.
    far: Vec<Anchor>,
    /// The bits in a row that count, a multiple of 16.
    width: usize,
    /// What each rank adds to the rows from its own on. A vector of zeros comes first, so that a load from further
    /// back shifts it to any lane.
    carries: Vec<u8>,
}

impl Chain {
    /// The anchors are each of the `singles` with key 0, and each of the `parts` moved back by each of the `splits`, which
    /// ascend. Ranks and keys must stay below 2^15.
    pub(crate) fn new(level: Level, singles: &[usize], parts: &[Anchor], splits: &[usize]) -> Self {
        let least = splits.first().copied().unwrap_or(0);
        let shifts: Vec<usize> =
            splits.iter().map(|taken| taken - least).filter(|&shift| shift < LANES).collect();
        let mut anchors: Vec<Anchor> = singles.iter().map(|&taken| Anchor::new(taken, 0)).collect();
        let (mut unshared, mut shared) = (anchors.clone(), Vec::new());
        for (part, &taken) in parts.iter().flat_map(|part| splits.iter().map(move |taken| (part, taken))) {
            let anchor = Anchor::new(part.heap + taken, part.key());
            anchors.push(anchor);
            match taken - least {
                shift if shift >= LANES || shifts.len() == 1 || part.heap + least < LANES => {
                    unshared.push(anchor)
                }
                0 => shared.push(anchor),
                _ => {}
            }
        }
        // The nearest come last, so that their loads come well after the stores that they depend on.
        shared.reverse();
        unshared.sort_by_key(|anchor| Reverse(anchor.heap));
        let (near, far): (Vec<Anchor>, _) = unshared.into_iter().partition(|anchor| anchor.heap < LANES);
        assert!(near.iter().all(|anchor| usize::from(anchor.key()) < CARRIED_RANKS));
        let mut chain = Self { level, anchors, near, shared, shifts, far, width: 0, carries: Vec::new() };
        chain.widen(16);
        chain
    }

    /// Roughly the nanoseconds that a heap takes, with its audit.
    pub(crate) fn steps_per_heap(&self) -> usize {
        let anchors = self.shared.len() + self.far.len();
        4 + anchors / 4 + anchors.pow(2) / 4096
    }

    /// Fills `ranks[first..]`, a whole number of blocks, from the ranks before it.
    pub(crate) fn advance(&mut self, ranks: &mut [u16], first: usize, help: Help<'_>) {
        let full_rows = self.in_rounds(ranks, first, help).unwrap_or_else(|| self.in_blocks(ranks, first));
        if full_rows > (ranks.len() - first) / self.heaps_per_full_row() {
            self.fit(&ranks[first..]);
        }
    }

    /// Returns how many rows were full.
    fn in_blocks(&self, ranks: &mut [u16], first: usize) -> usize {
        // Heaps closer together than the nearest anchor do not wait for each other.
        match (self.width, self.near.last().map_or(LANES, |anchor| anchor.heap)) {
            (16, 1) => dispatch!(self.level, simd => self.packed::<_, 1, 1>(simd, ranks, first)),
            (16, 2..4) => dispatch!(self.level, simd => self.packed::<_, 1, 2>(simd, ranks, first)),
            (16, _) => dispatch!(self.level, simd => self.packed::<_, 1, 4>(simd, ranks, first)),
            (32, 1) => dispatch!(self.level, simd => self.packed::<_, 2, 1>(simd, ranks, first)),
            (32, _) => dispatch!(self.level, simd => self.packed::<_, 2, 2>(simd, ranks, first)),
            _ => {
                dispatch!(self.level, simd => self.wide(simd, ranks, first, [&self.far, &self.shared], [&[], &[]], &mut Vec::new()))
            }
        }
    }

    fn heaps_per_full_row(&self) -> usize {
        HEAPS_PER_FULL_ROW * self.shifts.len().max(1)
    }

    /// Widens the rows for heaps like these. One with the top bit has no rank.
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
        // A near anchor's key leaves a rank in its word, so one word's carries serve for all of a wide row.
        let (ranks, bits, bytes) = if width <= WIDEST_PACKED {
            (CARRIED_RANKS + 1, width, PACKED_CARRY)
        } else {
            (PAGE, PAGE, WIDE_CARRY)
        };
        let mut words = vec![0; ranks * bytes / 8];
        for (rank, carry) in words.chunks_exact_mut(bytes / 8).enumerate() {
            for anchor in &self.near {
                mark(carry, 8 * VECTOR + anchor.heap * bits, rank ^ usize::from(anchor.key()), bits);
            }
        }
        self.carries = words.into_iter().flat_map(u64::to_le_bytes).collect();
    }

    /// Rows of `16 * GROUPS` bits, several to a word, of which `TOGETHER` are settled at once. Returns how many were
    /// full.
    ///
    /// The rows ahead are in vectors. A lane is slow to get out of one, so each word is taken out a turn early, and the
    /// heaps of its own word and of the one before add to it in a plain register.
    #[inline(always)]
    fn packed<S: Simd, const GROUPS: usize, const TOGETHER: usize>(
        &self,
        simd: S,
        ranks: &mut [u16],
        first: usize,
    ) -> usize {
        let (width, per_word, per_vector) = (16 * GROUPS, 4 / GROUPS, 16 / GROUPS);
        let carries = &self.carries.as_chunks::<PACKED_CARRY>().0[..=CARRIED_RANKS];
        let mut sums = [0; 32];
        let mut ahead = [u64x4::splat(simd, 0); 5];
        for (vector, words) in
            ahead.iter_mut().zip(self.carried(ranks, first, width, &self.shifts).chunks_exact(4))
        {
            *vector = u64x4::from_slice(simd, words);
        }
        let (mut next, mut full_rows) = (ahead[0][0], 0);
        for block in (first..ranks.len()).step_by(LANES) {
            let mut covered = [0; 16];
            if !self.far.is_empty() {
                cover_packed::<GROUPS>(self.level, ranks, block, &self.far, &mut covered);
            }
            if !self.shared.is_empty() {
                sums.copy_within(8 * GROUPS..16 * GROUPS, 0);
                sums[8 * GROUPS..16 * GROUPS].fill(0);
                cover_packed::<GROUPS>(self.level, ranks, block, &self.shared, &mut sums[8 * GROUPS..]);
                self.add_sums(&mut covered[..8 * GROUPS], &sums, width);
            }
            for (start, covered) in
                (block..).step_by(per_vector).zip(&covered.as_chunks::<4>().0[..2 * GROUPS])
            {
                // This spares each heap a check of its own.
                assert!(start < ranks.len() && start + per_vector <= ranks.len());
                // A loop would index the vectors, and so move them to memory.
                macro_rules! settle_words {
                    ($($word:literal)*) => {$(
                        let word: usize = $word;
                        let mut current = next | covered[word];
                        next = ahead[(word + 1) / 4][(word + 1) % 4];
                        let mut settled = [0; 4];
                        let mut rows = current;
                        for lane in 0..per_word {
                            if lane % TOGETHER == 0 {
                                rows = current;
                            }
                            let heap = start + word * per_word + lane;
                            let mut rank = (rows >> (lane * width)).trailing_ones() as usize;
                            ranks[heap] = rank as u16;
                            if rank >= width {
                                full_rows += 1;
                                ranks[heap] = self.by_definition(ranks, heap);
                                rank = CARRIED_RANKS.min(ranks[heap].into());
                            }
                            let words = carries[rank][VECTOR - lane * width / 8..].as_chunks::<8>().0;
                            current |= u64::from_le_bytes(words[0]);
                            next |= u64::from_le_bytes(words[1]);
                            settled[lane] = rank;
                        }
                        for lane in 0..per_word {
                            let carry = &carries[settled[lane]][VECTOR - 8 * word - lane * width / 8..];
                            for vector in (word + 2) / 4..2 * GROUPS + 1 {
                                let bytes = u8x32::from_slice(simd, &carry[VECTOR * vector..][..VECTOR]);
                                ahead[vector] |= bytes.bitcast::<u64x4<S>>();
                            }
                        }
                    )*};
                }
                settle_words!(0 1 2 3);
                ahead = [ahead[1], ahead[2], ahead[3], ahead[4], u64x4::splat(simd, 0)];
            }
        }
        full_rows
    }

    /// Rows of whole words. What the near anchors carry is kept apart, in a column for each word. The rows that some of the far
    /// and of the shared anchors give may be `given`, and then the lists have the others. `sums` is empty, or as the
    /// call for the heaps just before left it.
    #[inline(always)]
    fn wide<S: Simd>(
        &self,
        simd: S,
        ranks: &mut [u16],
        first: usize,
        [far, shared]: [&[Anchor]; 2],
        given: [&[u64]; 2],
        sums: &mut Vec<u64>,
    ) -> usize {
        let stride = self.width.div_ceil(PAGE);
        let carries = &self.carries.as_chunks::<WIDE_CARRY>().0[..PAGE];
        let shifts = if sums.is_empty() { self.shifts.as_slice() } else { &[] };
        let (mut rows, mut full_rows) = (self.carried(ranks, first, stride * PAGE, shifts), 0);
        let mut columns = vec![[0; 2 * LANES + 4]; stride];
        sums.resize(2 * LANES * stride, 0);
        let add = |rows: &mut [u64], ranks: &[u16], block: usize, anchors: &[Anchor], given: &[u64]| {
            let given = given.get((block - first) * stride..).unwrap_or(&[]);
            rows.iter_mut().zip(given).for_each(|(word, given)| *word |= given);
            cover(self.level, ranks, block, anchors, 0..self.width, rows, stride);
        };
        for block in (first..ranks.len()).step_by(LANES) {
            add(&mut rows, ranks, block, far, given[0]);
            if !self.shared.is_empty() {
                sums.copy_within(LANES * stride.., 0);
                sums[LANES * stride..].fill(0);
                add(&mut sums[LANES * stride..], ranks, block, shared, given[1]);
                self.add_sums(&mut rows[..LANES * stride], sums, stride * PAGE);
            }
            for (lane, row) in rows.chunks_exact(stride).take(LANES).enumerate() {
                // Which word holds the gap is hard to predict, so every word is looked at.
                let mut rank = row.iter().zip(&columns).rfold(0, |later, (far, column)| {
                    let ones = (far | column[lane]).trailing_ones() as usize;
                    ones + later * (ones / PAGE)
                });
                if rank >= self.width {
                    full_rows += 1;
                    rank = self.by_definition(ranks, block + lane).into();
                }
                ranks[block + lane] = rank as u16;
                let Some(column) = columns.get_mut(rank / PAGE) else { continue };
                let carry = carries[rank % PAGE][VECTOR - lane % 4 * 8..][..8 * LANES + VECTOR]
                    .as_chunks::<VECTOR>()
                    .0;
                for (words, carry) in
                    column[lane / 4 * 4..][..LANES + 4].as_chunks_mut::<4>().0.iter_mut().zip(carry)
                {
                    (u64x4::from_slice(simd, words) | u8x32::from_slice(simd, carry).bitcast::<u64x4<S>>())
                        .store_slice(words);
                }
            }
            rows.fill(0);
            for column in &mut columns {
                column.copy_within(LANES..2 * LANES, 0);
                column[LANES..].fill(0);
            }
        }
        full_rows
    }

    /// Adds to a block's rows, of `bits` each, the rows of the shared anchors at each shift. `sums` has those of the
    /// block before, and then of this one.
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

    /// The first block's rows, with what the heaps before it carry, and the sums before it at these shifts.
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

/// Sets a rank's bit in the row that starts at bit `row`, if the row is wide enough.
#[inline]
fn mark(words: &mut [u64], row: usize, rank: usize, width: usize) {
    if rank < width {
        words[(row + rank) / 64] |= 1 << ((row + rank) % 64);
    }
}

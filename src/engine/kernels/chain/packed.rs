//! A chain whose rows have 16 or 32 bits, so that a word holds several.
//!
//! The rows of the next heaps are kept in vectors. Reading a word out of a vector is slow, so each word is read one turn
//! early. The heaps of that word, and of the word before it, then add their bits to it in a plain register.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x32, u64x4};

use super::{CARRIED_RANKS, Chain, PACKED_CARRY, VECTOR};
use crate::engine::kernels::cover::{LANES, cover_packed};

impl Chain {
    /// Fills `ranks[first..]`, and returns how many rows were full.
    pub(super) fn advance_packed(&self, ranks: &mut [u16], first: usize) -> usize {
        // Heaps that are closer together than the nearest anchor do not depend on each other.
        match (self.width, self.near.last().map_or(LANES, |anchor| anchor.heap)) {
            (16, 1) => dispatch!(self.level, simd => self.packed::<_, 1, 1>(simd, ranks, first)),
            (16, 2..4) => dispatch!(self.level, simd => self.packed::<_, 1, 2>(simd, ranks, first)),
            (16, _) => dispatch!(self.level, simd => self.packed::<_, 1, 4>(simd, ranks, first)),
            (_, 1) => dispatch!(self.level, simd => self.packed::<_, 2, 1>(simd, ranks, first)),
            _ => dispatch!(self.level, simd => self.packed::<_, 2, 2>(simd, ranks, first)),
        }
    }

    /// A row has `16 * GROUPS` bits, and `TOGETHER` heaps in a row are settled without waiting for each other.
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
            let covered = self.cover_block::<GROUPS>(ranks, block, &mut sums);
            for (start, covered) in
                (block..).step_by(per_vector).zip(&covered.as_chunks::<4>().0[..2 * GROUPS])
            {
                // With this, the compiler drops the bounds check of each heap.
                assert!(start < ranks.len() && start + per_vector <= ranks.len());
                // A loop over the four words would index `ahead`, which would then leave the registers.
                macro_rules! settle_words {
                    ($($word:literal)*) => {$(
                        let word: usize = $word;
                        let mut current = next | covered[word];
                        next = ahead[(word + 1) / 4][(word + 1) % 4];
                        let mut settled = [0; 4];
                        let mut rows = current;
                        // Settle each heap of the word, and carry its rank to this word and the next.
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
                        // Carry the ranks to the words after those.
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

    /// The rows that the far and the shared anchors give to a block. `sums` keeps the shared rows for the next block.
    #[inline(always)]
    fn cover_block<const GROUPS: usize>(
        &self,
        ranks: &[u16],
        block: usize,
        sums: &mut [u64; 32],
    ) -> [u64; 16] {
        let mut covered = [0; 16];
        if !self.far.is_empty() {
            cover_packed::<GROUPS>(self.level, ranks, block, &self.far, &mut covered);
        }
        if !self.shared.is_empty() {
            sums.copy_within(8 * GROUPS..16 * GROUPS, 0);
            sums[8 * GROUPS..16 * GROUPS].fill(0);
            cover_packed::<GROUPS>(self.level, ranks, block, &self.shared, &mut sums[8 * GROUPS..]);
            self.add_sums(&mut covered[..8 * GROUPS], sums, 16 * GROUPS);
        }
        covered
    }
}

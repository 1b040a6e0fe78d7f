//! A chain whose rows have 16 or 32 bits, so that a word holds several.
//!
//! The rows are kept inverted, so that a heap's rank is the lowest bit that is set. The present word and the next are in plain
//! registers. The later words are in vectors, since reading a word out of a vector is slow.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};

use super::Chain;
use super::carries::{CARRIED_RANKS, Packed};
use crate::engine::kernels::cover::{LANES, cover_packed};

impl Chain {
    /// Fills `ranks[first..]`, and returns how many rows were full.
    pub(super) fn advance_packed(&self, carries: &Packed, ranks: &mut [u16], first: usize) -> usize {
        // Heaps that are closer together than the nearest anchor do not depend on each other.
        match (self.width, self.near.last().map_or(LANES, |anchor| anchor.heap)) {
            (16, 1) => dispatch!(self.level, simd => self.packed::<_, 1, 1>(simd, carries, ranks, first)),
            (16, 2..4) => dispatch!(self.level, simd => self.packed::<_, 1, 2>(simd, carries, ranks, first)),
            (16, _) => dispatch!(self.level, simd => self.packed::<_, 1, 4>(simd, carries, ranks, first)),
            (_, 1) => dispatch!(self.level, simd => self.packed::<_, 2, 1>(simd, carries, ranks, first)),
            _ => dispatch!(self.level, simd => self.packed::<_, 2, 2>(simd, carries, ranks, first)),
        }
    }

    /// A row has `16 * GROUPS` bits, and `TOGETHER` heaps in a row are settled without waiting for each other.
    #[inline(always)]
    fn packed<S: Simd, const GROUPS: usize, const TOGETHER: usize>(
        &self,
        simd: S,
        carries: &Packed,
        ranks: &mut [u16],
        first: usize,
    ) -> usize {
        let (width, places) = (16 * GROUPS, 4 / GROUPS);
        let mut start = [u64::MAX; 17];
        start
            .iter_mut()
            .zip(self.carried(ranks, first, width, &self.shifts))
            .for_each(|(word, row)| *word = !row);
        let mut next = start[0];
        let mut later = [u64x8::from_slice(simd, &start[1..9]), u64x8::from_slice(simd, &start[9..])];
        let (mut sums, mut full_rows, untouched) = ([0; 32], 0, u64x8::splat(simd, u64::MAX));
        for block in (first..ranks.len()).step_by(LANES) {
            let ranks = &mut ranks[..block + LANES];
            let covered = self.cover_block::<GROUPS>(simd.level(), ranks, block, &mut sums);
            for (word, covered) in covered[..8 * GROUPS].iter().enumerate() {
                let mut present = next & !covered;
                next = later[0][0];
                later = [
                    later[0].slide::<1>(if GROUPS == 1 { untouched } else { later[1] }),
                    later[1].slide::<1>(untouched),
                ];
                for start in (0..places).step_by(TOGETHER) {
                    let mut settled = [0; TOGETHER];
                    for (place, rank) in (start..).zip(&mut settled) {
                        let lane = word * places + place;
                        *rank = (present >> (place * width)).trailing_zeros() as usize;
                        last_block(ranks)[lane] = *rank as u16;
                        if *rank >= width {
                            full_rows += 1;
                            last_block(ranks)[lane] = self.by_definition(ranks, block + lane);
                            *rank = CARRIED_RANKS.min(last_block(ranks)[lane].into());
                        }
                    }
                    for (place, rank) in (start..).zip(settled) {
                        present &= carries.present[place][rank];
                        next &= carries.next[place][rank];
                        for (later, carries) in
                            later.iter_mut().zip(&carries.later[GROUPS * place..][..GROUPS])
                        {
                            *later &= u64x8::from_slice(simd, &carries[rank]);
                        }
                    }
                }
            }
        }
        full_rows
    }

    /// The rows that the far and the shared anchors give to a block. `sums` keeps the shared rows for the next block.
    #[inline(always)]
    fn cover_block<const GROUPS: usize>(
        &self,
        level: Level,
        ranks: &[u16],
        block: usize,
        sums: &mut [u64; 32],
    ) -> [u64; 16] {
        let mut covered = [0; 16];
        if !self.far.is_empty() {
            cover_packed::<GROUPS>(level, ranks, block, &self.far, &mut covered);
        }
        if !self.shared.is_empty() {
            sums.copy_within(8 * GROUPS..16 * GROUPS, 0);
            sums[8 * GROUPS..16 * GROUPS].fill(0);
            cover_packed::<GROUPS>(level, ranks, block, &self.shared, &mut sums[8 * GROUPS..]);
            self.add_sums(&mut covered[..8 * GROUPS], sums, 16 * GROUPS);
        }
        covered
    }
}

/// Indexing this needs no bounds check for each heap.
#[inline(always)]
fn last_block(ranks: &mut [u16]) -> &mut [u16; LANES] {
    ranks.last_chunk_mut().expect("the ranks end with a block")
}

//! The values that the splits of a sum leave out: its *holes*.
//!
//! ```text
//! for each tile of pairs:
//!     at first, mark the value of every pair
//!     later, look up a vector of pairs at once in the set of holes, and mark only the hits
//!     take the marks out of the holes
//! ```
//!
//! The look-up is a byte shuffle, so the set is read a *page* at a time: as many values as a vector has bits.

mod block;
mod hits;
#[cfg(test)]
mod tests;

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use zerocopy::transmute;

use super::marks::{Marks, scatter};
use super::vector_bytes;
use crate::error::Result;
use crate::run::budget::Budget;
use block::{BLOCK, Block, Pairs, TILE, spread};
use hits::Hits;

/// The small parts up to this are left to the caller. So the sieve needs no heap within this distance of a sum.
pub(crate) const NEAR: usize = 128;

/// The last block of a sum goes past its middle, which only repeats some splits. A smaller sum would run out of parts.
const LEAST_SUM: usize = 2 * (NEAR + BLOCK);

/// A set of holes is whole lines of the cache, which makes it whole pages at every level.
pub(crate) const LINE: usize = 64;

/// The values of the heaps so far. Each is also split into two bytes, which add as the values do.
pub(crate) struct Sieve {
    level: Level,
    pub(crate) values: Vec<u16>,
    /// Which byte of its page has the value.
    places: Vec<u8>,
    /// Which bit of that byte, plus 8 times the page. Pages from 32 on wrap around, which can only cause false hits.
    bits: Vec<u8>,
    blocks: Vec<Block>,
}

/// What one thread writes to.
pub(crate) struct Scratch {
    marks: Marks,
    hits: Hits,
}

impl Scratch {
    pub(crate) fn new() -> Box<Self> {
        Box::new(Self { marks: [0; _], hits: Hits::new() })
    }
}

impl Sieve {
    pub(crate) fn new(level: Level) -> Self {
        Self { level, values: Vec::new(), places: Vec::new(), bits: Vec::new(), blocks: Vec::new() }
    }

    /// Roughly the cycles that the sieve takes for a sum, with holes below `width`.
    pub(crate) fn cycles(level: Level, sum: usize, width: usize) -> usize {
        let vector = vector_bytes(level);
        1_000 + 5 * width + sum / 2 * (8 + 2 * width.div_ceil(8 * vector)).min(vector) / vector
    }

    /// The small parts of this sum that are left to the caller.
    pub(crate) fn near_parts(sum: usize) -> usize {
        if sum < LEAST_SUM { sum / 2 } else { NEAR }
    }

    /// Makes room for so many heaps in all.
    pub(crate) fn reserve(&mut self, len: usize, budget: &mut Budget) -> Result<()> {
        budget.reserve(&mut self.values, len)?;
        budget.reserve(&mut self.places, len)?;
        budget.reserve(&mut self.bits, len)?;
        budget.reserve(&mut self.blocks, blocks_of(len + NEAR))
    }

    /// Brings the bytes and the blocks up to date with the values.
    pub(crate) fn catch_up(&mut self) {
        let vector = vector_bytes(self.level);
        for &value in &self.values[self.places.len()..] {
            let byte = usize::from(value / 8);
            self.places.push((byte & (vector - 1)) as u8);
            self.bits.push(((byte >> vector.ilog2()) * 8) as u8 | (value as u8 % 8));
        }
        for block in self.blocks.len()..blocks_of(self.values.len() + NEAR - 1) {
            let last = NEAR + (block + 1) * BLOCK;
            self.blocks.push(Block {
                places: from_fn(|index| self.places[last - index]),
                bits: from_fn(|index| self.bits[last - index]),
                values: from_fn(|index| self.values[last - index]),
            });
        }
    }

    /// For each of the `sums`, takes out of its holes the value of each split whose small part is not near. `rows` has the
    /// sets of holes, one after another, as bitmaps. The sums are less than `NEAR` past the heaps that are known.
    pub(crate) fn sift(&self, sums: Range<usize>, rows: &mut [u8], scratch: &mut Scratch) {
        let bytes = rows.len() / sums.len();
        assert!(bytes.is_multiple_of(LINE), "a page would be left out");
        // A hit costs as much as a mark with AVX-512, and as much as eight without. Neighbouring blocks leave much the same
        // values, so taking the blocks from all over the table fills the holes with far fewer hits.
        let (blocks, marked) = match (vector_bytes(self.level), blocks_of(sums.end - 1)) {
            (64, count) => (Vec::from_iter(0..count), 8 * bytes / BLOCK),
            (_, count) => (spread(count), 3 * 8 * bytes / BLOCK),
        };
        let mut first = 0;
        while first < blocks.len() {
            // The holes change fast at first, so the tiles start small.
            let tile = &blocks[first..blocks.len().min(first + first.max(marked).min(TILE))];
            for (sum, holes) in sums.clone().zip(rows.chunks_exact_mut(bytes)) {
                if sum >= LEAST_SUM {
                    dispatch!(self.level, simd => self.sift_tile(simd, sum, tile, first == 0, holes, scratch));
                }
            }
            first += tile.len();
        }
    }

    #[inline(always)]
    fn sift_tile<S: Simd>(
        &self,
        simd: S,
        sum: usize,
        tile: &[usize],
        is_first: bool,
        holes: &mut [u8],
        Scratch { marks, hits }: &mut Scratch,
    ) {
        let vector = S::u8s::LEN;
        // Each block, and its first large part. A sum that lacks a block takes its own last one again, which is harmless.
        let blocks = tile.iter().rev().map(|&block| block.min(blocks_of(sum) - 1));
        let blocks = blocks.map(|block| (&self.blocks[block], sum - NEAR - (block + 1) * BLOCK));
        let has_holes = |page: &[u8]| S::u8s::from_slice(simd, page).simd_eq(0).any_false();
        let Some(first) = holes.chunks_exact(vector).position(has_holes) else { return };
        let last = holes.chunks_exact(vector).rposition(has_holes).unwrap_or(first);
        let width = 8 * holes.len();
        // With more pages, looking up a pair costs as much as marking it.
        if !is_first && last < 32 && last - first < vector / 4 {
            let (pages, mut pairs) = (&holes[first * vector..(last + 1) * vector], [[&[0; BLOCK]; 2]; TILE]);
            for (((small, start), words), pairs) in blocks.zip(hits.words_for(tile.len())).zip(&mut pairs) {
                let large = (block_from(&self.places, start), block_from(&self.bits, start));
                look_up(simd, small, large, (first, pages), words);
                *pairs = [&small.values, block_from(&self.values, start)];
            }
            let values = hits.values(simd, &pairs[..tile.len()]);
            if values.len() < 8 {
                return values.iter().for_each(|&value| fill_hole(holes, value));
            }
            marks[..width].fill(0);
            scatter(marks, values, 0);
        } else {
            marks[..width].fill(0);
            for (small, start) in blocks {
                mark_all([&small.values, block_from(&self.values, start)], marks);
            }
        }
        for (word, marks) in holes.as_chunks_mut::<8>().0.iter_mut().zip(marks.as_chunks::<64>().0) {
            let unmarked = u8x64::from_slice(simd, marks).simd_eq(0).to_bitmask();
            *word = (u64::from_le_bytes(*word) & unmarked).to_le_bytes();
        }
    }
}

/// Few values are still holes, so looking first spares most of the stores.
#[inline]
pub(crate) fn fill_hole(holes: &mut [u8], value: u16) {
    let bit = 1 << (value % 8);
    if let Some(byte) = holes.get_mut(usize::from(value / 8)).filter(|byte| **byte & bit != 0) {
        *byte ^= bit;
    }
}

/// The blocks that have the small parts of a sum.
fn blocks_of(sum: usize) -> usize {
    if sum < LEAST_SUM { 0 } else { (sum / 2 - NEAR).div_ceil(BLOCK) }
}

#[inline(always)]
fn block_from<T>(items: &[T], start: usize) -> &[T; BLOCK] {
    items[start..].first_chunk().expect("the large parts are known")
}

/// Four pairs are loaded as one word. Eight words are loaded before any is marked, since a load that follows a store may
/// have to wait for the store's address.
#[inline(always)]
fn mark_all([small, large]: Pairs<'_>, marks: &mut Marks) {
    for (&small, &large) in small.as_chunks::<32>().0.iter().zip(large.as_chunks::<32>().0) {
        let (small, large): ([u64; 8], [u64; 8]) = (transmute!(small), transmute!(large));
        for values in from_fn::<_, 8, _>(|index| small[index] ^ large[index]) {
            for shift in [0, 16, 32, 48] {
                marks[usize::from((values >> shift) as u16)] = 1;
            }
        }
    }
}

/// Sets a bit in `words` for each pair of the block whose value is a hole. `pages` has the holes from page `first` on.
#[inline(always)]
fn look_up<S: Simd>(
    simd: S,
    small: &Block,
    (places, bits): (&[u8; BLOCK], &[u8; BLOCK]),
    (first, pages): (usize, &[u8]),
    words: &mut [u64; BLOCK / 64],
) {
    let (vector, zero) = (S::u8s::LEN, S::u8s::splat(simd, 0));
    let one_hot = S::u8s::from_fn(simd, |lane| (1_u32 << (lane % 16)) as u8);
    *words = [0; _];
    // So many vectors share each load of a page. More would not fit the registers.
    let together = if vector == 64 { 4 } else { 2 };
    for start in (0..BLOCK).step_by(together * vector) {
        let [mut place, mut bit, mut bytes] = [[zero; 4]; 3];
        for index in 0..together {
            let lanes = start + index * vector..start + (index + 1) * vector;
            place[index] = S::u8s::from_slice(simd, &small.places[lanes.clone()])
                ^ S::u8s::from_slice(simd, &places[lanes.clone()]);
            bit[index] =
                S::u8s::from_slice(simd, &small.bits[lanes.clone()]) ^ S::u8s::from_slice(simd, &bits[lanes]);
        }
        let mut number = S::u8s::splat(simd, (8 * first) as u8);
        for page in pages.chunks_exact(vector) {
            let page = S::u8s::from_slice(simd, page);
            for index in 0..together {
                let is_in_page = (bit[index] & !7).simd_eq(number);
                bytes[index] = is_in_page.select(page.swizzle_dyn(place[index]), bytes[index]);
            }
            number += 8;
        }
        for index in 0..together {
            let misses = (bytes[index] & one_hot.swizzle_dyn_within_blocks(bit[index] & 7)).simd_eq(0);
            let pair = start + index * vector;
            words[pair / 64] |= (!misses).to_bitmask() << (pair % 64);
        }
    }
}

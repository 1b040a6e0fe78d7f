//! The pairs of a tile whose values are holes, from a bitmap to a list of those values.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::block::{BLOCK, Pairs, TILE};

/// The words of a tile's bitmap. One more word says which of them have a hit.
const WORDS: usize = TILE * BLOCK / 64;
const _: () = assert!(WORDS == 64);

pub(super) struct Hits {
    words: [u64; WORDS],
    values: [u16; TILE * BLOCK],
}

impl Hits {
    pub(super) fn new() -> Self {
        Self { words: [0; _], values: [0; _] }
    }

    /// The bitmaps of so many blocks, for the caller to set.
    #[inline(always)]
    pub(super) fn words_for(&mut self, blocks: usize) -> &mut [[u64; BLOCK / 64]] {
        &mut self.words.as_chunks_mut().0[..blocks]
    }

    /// The values of the hits, in any order. The bitmap has been set for these blocks.
    #[inline(always)]
    pub(super) fn values<S: Simd>(&mut self, simd: S, blocks: &[Pairs<'_>]) -> &[u16] {
        let mut left = 0;
        for (index, words) in self.words.as_chunks::<8>().0.iter().enumerate() {
            left |= (!u64x8::from_slice(simd, words).simd_eq(0)).to_bitmask() << (8 * index);
        }
        left &= !u64::MAX.unbounded_shl((blocks.len() * BLOCK / 64) as u32);
        let parts = |word: usize| {
            let (block, word) = (word / (BLOCK / 64), word % (BLOCK / 64));
            blocks[block].map(|values| &values.as_chunks().0[word])
        };
        let mut count = 0;
        // Each turn takes hits from every word that has some left. A loop within each word would be mispredicted.
        while left != 0 {
            let mut turn = std::mem::take(&mut left);
            while turn != 0 {
                let word = turn.trailing_zeros() as usize;
                turn &= turn - 1;
                count += take(simd, &mut self.words[word], parts(word), &mut self.values[count..]);
                left |= u64::from(self.words[word] != 0) << word;
            }
        }
        &self.values[..count]
    }
}

/// Moves one or more `hits` among 64 pairs to the front of `values`, and returns how many.
#[inline(always)]
fn take<S: Simd>(simd: S, hits: &mut u64, [small, large]: [&[u16; 64]; 2], values: &mut [u16]) -> usize {
    #[cfg(target_arch = "x86_64")]
    if let Some(token) = simd.level().as_avx512() {
        return compress(token, std::mem::take(hits), small, large, values);
    }
    let pair = hits.trailing_zeros() as usize % 64;
    *hits &= *hits - 1;
    values[0] = small[pair] ^ large[pair];
    let _ = simd;
    1
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline]
    fn compress(token: Avx512, hits: u64, small: &[u16; 64], large: &[u16; 64], values: &mut [u16]) -> usize {
        use fearless_simd::u16x32;
        let mut count = 0;
        for half in [0, 32] {
            let all = u16x32::from_slice(token, &small[half..][..32])
                ^ u16x32::from_slice(token, &large[half..][..32]);
            let kept = std::arch::x86_64::_mm512_maskz_compress_epi16((hits >> half) as u32, all.into());
            u16x32::simd_from(token, kept).store_slice(&mut values[count..][..32]);
            count += ((hits >> half) as u32).count_ones() as usize;
        }
        count
    }
);

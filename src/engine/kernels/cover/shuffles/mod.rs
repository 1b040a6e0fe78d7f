//! The cover of one block of sums, straight from the ranks.
//!
//! Each lane is one sum. For each anchor, the lanes' partners are consecutive heaps, so one load fetches them all.
//! A byte shuffle then turns each lane's value into one bit, eight values to an accumulator.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(test)]
mod tests;

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x8, u8x16};

use super::anchor::{Anchor, LANES, ONE_HOT, PAGE};
use crate::engine::kernels::vector_bytes;

/// Roughly the cycles that one anchor takes for one sum, to cover this many ranks.
pub(crate) fn cover_cycles(level: Level, ranks: usize) -> f64 {
    let block = match vector_bytes(level) {
        64 => 3 * ranks.div_ceil(3 * PAGE) + 3 * ranks.div_ceil(32) / 2,
        _ => 3 * ranks.div_ceil(PAGE) + 3 * ranks / 16,
    };
    block as f64 / LANES as f64
}

/// For each lane and anchor, sets bit `tags[first + lane - anchor.heap] ^ anchor.key` in the lane's row, if it is
/// in `values`, which starts a page and ends at a multiple of 16. The rows start `stride` words apart. The first `LANES` tags are padding.
pub(crate) fn cover(
    level: Level,
    tags: &[u16],
    first: usize,
    anchors: &[Anchor],
    values: Range<usize>,
    rows: &mut [u64],
    stride: usize,
) {
    if anchors.is_empty() {
        return;
    }
    assert!(values.start.is_multiple_of(PAGE) && values.end.is_multiple_of(16), "a value would be left out");
    #[cfg(target_arch = "x86_64")]
    if let Some(token) = level.as_avx512() {
        return avx512::cover(token, (tags, first), anchors, values, rows, stride);
    }
    for base in values.clone().step_by(PAGE) {
        let (page, groups, base) = (base / PAGE, (values.end - base) / 16, base as u16);
        let words = match groups {
            1 => cover_page::<1>(level, tags, first, anchors, base),
            2 => cover_page::<2>(level, tags, first, anchors, base),
            3 => cover_page::<3>(level, tags, first, anchors, base),
            _ => cover_page::<4>(level, tags, first, anchors, base),
        };
        for (lane, word) in words.into_iter().enumerate() {
            rows[lane * stride + page] |= word;
        }
    }
}

/// The same for the first `16 * GROUPS` values, in rows that are just that wide, packed into `words`, which must be 0. `GROUPS` is 1 or 2.
#[inline(always)]
pub(crate) fn cover_packed<const GROUPS: usize>(
    level: Level,
    tags: &[u16],
    first: usize,
    anchors: &[Anchor],
    words: &mut [u64],
) {
    #[cfg(target_arch = "x86_64")]
    if let Some(token) = level.as_avx512() {
        return avx512::cover_packed::<GROUPS>(token, tags, first, anchors, words);
    } else if let Some(token) = level.as_avx2() {
        return avx2::cover_packed::<GROUPS>(token, tags, first, anchors, words);
    }
    for (lane, row) in cover_page::<GROUPS>(level, tags, first, anchors, 0).into_iter().enumerate() {
        words[lane * GROUPS / 4] |= row << (lane * GROUPS % 4 * 16);
    }
}

/// Each lane's word for the `16 * GROUPS` values from `base` on.
#[inline]
fn cover_page<const GROUPS: usize>(
    level: Level,
    tags: &[u16],
    first: usize,
    anchors: &[Anchor],
    base: u16,
) -> [u64; LANES] {
    #[cfg(target_arch = "x86_64")]
    if let Some(token) = level.as_avx2() {
        return avx2::cover_page::<GROUPS>(token, tags, first, anchors, base);
    }
    dispatch!(level, simd => portable_page::<_, GROUPS>(simd, tags, first, anchors, base))
}

#[inline(always)]
fn portable_page<S: Simd, const GROUPS: usize>(
    simd: S,
    tags: &[u16],
    first: usize,
    anchors: &[Anchor],
    base: u16,
) -> [u64; LANES] {
    let one_hot = [u8x16::from_slice(simd, &ONE_HOT[0]), u8x16::from_slice(simd, &ONE_HOT[1])];
    let mut words = [0; LANES];
    for (half, words) in words.chunks_exact_mut(16).enumerate() {
        let mut columns = [[u8x16::splat(simd, 0); 2]; GROUPS];
        for anchor in anchors {
            let partners = anchor.partners(tags, first);
            let key = i16x8::splat(simd, (anchor.key() ^ base) as i16);
            let low: i16x8<S> = fearless_simd::u16x8::from_slice(simd, &partners[16 * half..][..8]).bitcast();
            let high: i16x8<S> =
                fearless_simd::u16x8::from_slice(simd, &partners[16 * half + 8..][..8]).bitcast();
            let values: u8x16<S> = (low ^ key).saturating_narrow(high ^ key).bitcast();
            for (group, pair) in columns.iter_mut().enumerate() {
                let indices = values ^ (16 * group as u8);
                pair[0] |= one_hot[0].swizzle_dyn_precise(indices);
                pair[1] |= one_hot[1].swizzle_dyn_precise(indices);
            }
        }
        for (column, bytes) in columns.as_flattened().iter().enumerate() {
            for (word, &byte) in words.iter_mut().zip(bytes.as_slice()) {
                *word |= u64::from(byte) << (8 * column);
            }
        }
    }
    words
}

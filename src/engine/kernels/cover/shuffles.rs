//! The cover of one block of sums, straight from the ranks.
//!
//! Each lane is one sum. For each anchor, the lanes' partners are consecutive heaps, so one load fetches them all.
//! A byte shuffle then turns each lane's value into one bit, eight values to an accumulator.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x8, u8x16};

use super::anchor::{Anchor, LANES, PAGE};

/// Bit i of the first eight entries, and of the last eight.
const ONE_HOT: [[u8; 16]; 2] = [
    [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0],
    [0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128],
];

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

/// The same for the first `16 * GROUPS` values, in rows that are just that wide, packed into words. `GROUPS` is 1 or 2.
#[inline(always)]
pub(crate) fn cover_packed<const GROUPS: usize>(
    level: Level,
    tags: &[u16],
    first: usize,
    anchors: &[Anchor],
    words: &mut [u64],
) {
    #[cfg(target_arch = "x86_64")]
    if let Some(token) = level.as_avx2() {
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

/// The portable vectors keep the lanes in order after each narrowing, which costs a slow shuffle across the halves
/// of a register. This version sorts them out once, at the end.
#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use fearless_simd::prelude::*;
    use fearless_simd::{u8x16, u16x16, u64x4};

    use super::{Anchor, LANES, ONE_HOT};

    fearless_simd::kernel!(
        /// A byte for each lane and each eight values. The lanes come as 0–7, 16–23, 8–15, 24–31.
        #[inline]
        fn columns<const GROUPS: usize>(
            token: Avx2,
            tags: &[u16],
            first: usize,
            anchors: &[Anchor],
            base: u16,
        ) -> [__m256i; 8] {
            let one_hot =
                ONE_HOT.map(|table| _mm256_broadcastsi128_si256(u8x16::from_slice(token, &table).into()));
            let mut columns = [_mm256_setzero_si256(); 8];
            for anchor in anchors {
                let partners = anchor.partners(tags, first);
                let key =
                    _mm256_xor_si256(_mm256_set1_epi32(anchor.keys as i32), _mm256_set1_epi16(base as i16));
                let low = _mm256_xor_si256(u16x16::from_slice(token, &partners[..16]).into(), key);
                let high = _mm256_xor_si256(u16x16::from_slice(token, &partners[16..]).into(), key);
                let values = _mm256_packs_epi16(low, high);
                for group in 0..GROUPS {
                    // Adding 0x70 sets the top bit of any index from 16 up, and the shuffle then gives 0.
                    let indices = _mm256_xor_si256(values, _mm256_set1_epi8(16 * group as i8));
                    let indices = _mm256_adds_epu8(indices, _mm256_set1_epi8(0x70));
                    for (column, table) in columns[2 * group..].iter_mut().zip(one_hot) {
                        *column = _mm256_or_si256(*column, _mm256_shuffle_epi8(table, indices));
                    }
                }
            }
            columns
        }
    );

    fearless_simd::kernel!(
        /// Rounds of interleaving transpose the first `COUNT` columns of bytes into rows, which are added to `words`.
        #[inline]
        fn transpose<const COUNT: usize>(token: Avx2, columns: [__m256i; 8], words: &mut [u64]) {
            let (mut columns, half) = (columns, COUNT / 2);
            for _ in 0..COUNT.ilog2() {
                let previous = columns;
                for index in 0..half {
                    columns[2 * index] = _mm256_unpacklo_epi8(previous[index], previous[index + half]);
                    columns[2 * index + 1] = _mm256_unpackhi_epi8(previous[index], previous[index + half]);
                }
            }
            let words = &mut words[..4 * COUNT];
            for (index, &vector) in columns[..COUNT].iter().enumerate() {
                let vector: u64x4<_> = vector.simd_into(token);
                let start = 2 * (index % half) + 2 * COUNT * (index / half);
                for (offset, word) in [0, 1, COUNT, COUNT + 1].into_iter().zip(vector.as_slice()) {
                    words[start + offset] |= word;
                }
            }
        }
    );

    fearless_simd::kernel!(
        #[inline]
        pub(super) fn cover_page<const GROUPS: usize>(
            token: Avx2,
            tags: &[u16],
            first: usize,
            anchors: &[Anchor],
            base: u16,
        ) -> [u64; LANES] {
            let mut words = [0; LANES];
            transpose::<8>(token, columns::<GROUPS>(token, tags, first, anchors, base), &mut words);
            words
        }
    );

    fearless_simd::kernel!(
        #[inline]
        pub(super) fn cover_packed<const GROUPS: usize>(
            token: Avx2,
            tags: &[u16],
            first: usize,
            anchors: &[Anchor],
            words: &mut [u64],
        ) {
            let columns = columns::<GROUPS>(token, tags, first, anchors, 0);
            if GROUPS == 1 {
                transpose::<2>(token, columns, words)
            } else {
                transpose::<4>(token, columns, words)
            }
        }
    );
}

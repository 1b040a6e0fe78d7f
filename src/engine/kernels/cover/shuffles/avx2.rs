//! The portable vectors keep the lanes in order after each narrowing, which costs a slow shuffle across the halves
//! of a register. This version sorts them out once, at the end.

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u16x16, u64x4};

use crate::engine::kernels::cover::anchor::{Anchor, LANES, ONE_HOT};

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
            let key = _mm256_xor_si256(_mm256_set1_epi32(anchor.keys as i32), _mm256_set1_epi16(base as i16));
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

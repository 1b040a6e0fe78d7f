//! The cover with AVX-512: two anchors to a vector, and three pages to a pass.
//!
//! A rank has a place within its *group* of 32 ranks. Four shuffles make the bits of the place, and one for each group
//! says which lanes are in it. Each column then takes a single three-way operation: column |= bits & is_in_group.

use std::arch::x86_64::*;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Avx512, u16x32, u64x8};

use crate::engine::kernels::cover::anchor::{Anchor, LANES, PAGE};

const GROUP: usize = 32;

/// The ranks in a pass. Their columns take 24 of the 32 registers.
const PASS: usize = 3 * PAGE;

/// The truth table of a | b & c.
const OR_AND: i32 = 0xf8;

pub(super) fn cover(
    token: Avx512,
    tags: (&[u16], usize),
    anchors: &[Anchor],
    values: Range<usize>,
    rows: &mut [u64],
    stride: usize,
) {
    for base in values.clone().step_by(PASS) {
        let (rows, ranks) = ((&mut rows[base / PAGE..], stride), base..values.end);
        match ranks.len().div_ceil(GROUP) {
            1 => pass::<1>(token, tags, anchors, ranks, rows),
            2 => pass::<2>(token, tags, anchors, ranks, rows),
            3 => pass::<3>(token, tags, anchors, ranks, rows),
            4 => pass::<4>(token, tags, anchors, ranks, rows),
            5 => pass::<5>(token, tags, anchors, ranks, rows),
            _ => pass::<6>(token, tags, anchors, ranks, rows),
        }
    }
}

fearless_simd::kernel!(
    /// Covers the first so many groups of the `ranks`, and adds them to the rows, which start so many words apart.
    fn pass<const GROUPS: usize>(
        token: Avx512,
        tags: (&[u16], usize),
        anchors: &[Anchor],
        ranks: Range<usize>,
        rows: (&mut [u64], usize),
    ) {
        // With this slice, the compiler drops the bounds check of each anchor.
        let (tags, first, (rows, stride)) = (&tags.0[..tags.1 + LANES], tags.1, rows);
        // Ranks are counted from the middle of the pass, as signed bytes. Those too far off fall in the two unused groups.
        let middle = _mm512_set1_epi16((ranks.start + PASS / 2) as i16);
        let ranks_of = |anchor: &Anchor| {
            let partners = u16x32::from_slice(token, anchor.partners(tags, first));
            _mm512_sub_epi16(_mm512_xor_si512(partners.into(), _mm512_set1_epi32(anchor.keys as i32)), middle)
        };
        let mut columns = [[_mm512_setzero_si512(); 4]; PASS / GROUP];
        // An odd anchor in the middle is taken twice.
        for (one, other) in anchors[..anchors.len().div_ceil(2)].iter().zip(&anchors[anchors.len() / 2..]) {
            let ranks = _mm512_packs_epi16(ranks_of(one), ranks_of(other));
            let mut bits = [ranks; 4];
            for (byte, bits) in bits.iter_mut().enumerate() {
                let one_hot = 0x8040_2010_0804_0201_u64 as i64;
                *bits = _mm512_permutexvar_epi8(ranks, _mm512_maskz_set1_epi64(0x11 << byte, one_hot));
            }
            for (group, columns) in columns[..GROUPS].iter_mut().enumerate() {
                let number = (group + 8 - PASS / GROUP / 2) % 8;
                let is_in_group = _mm512_permutexvar_epi8(
                    _mm512_srli_epi16::<5>(ranks),
                    _mm512_set1_epi64(0xff << (8 * number)),
                );
                for (column, bits) in columns.iter_mut().zip(bits) {
                    *column = _mm512_ternarylogic_epi64::<OR_AND>(*column, bits, is_in_group);
                }
            }
        }
        for (page, columns) in columns.as_flattened().as_chunks().0[..GROUPS.div_ceil(2)].iter().enumerate() {
            let wanted = !u64::MAX.unbounded_shl((ranks.len() - page * PAGE) as u32);
            for (lane, word) in transpose(token, columns).into_iter().enumerate() {
                rows[lane * stride + page] |= word & wanted;
            }
        }
    }
);

fearless_simd::kernel!(
    /// From a byte for each lane and each eight ranks, to a word for each lane. Each quarter of a column has eight lanes for
    /// one anchor, and then the same lanes for the other.
    #[inline]
    fn transpose(token: Avx512, columns: &[__m512i; 8]) -> [u64; LANES] {
        let joined = |index: usize| {
            let (low, high) = (columns[2 * index], columns[2 * index + 1]);
            _mm512_or_si512(_mm512_unpacklo_epi8(low, high), _mm512_unpackhi_epi8(low, high))
        };
        let [first, second, third, fourth] = [joined(0), joined(1), joined(2), joined(3)];
        let halves = [
            (_mm512_unpacklo_epi16(first, second), _mm512_unpacklo_epi16(third, fourth)),
            (_mm512_unpackhi_epi16(first, second), _mm512_unpackhi_epi16(third, fourth)),
        ];
        let mut words = [0; LANES];
        for (half, (low, high)) in halves.into_iter().enumerate() {
            for (pair, vector) in
                [_mm512_unpacklo_epi32(low, high), _mm512_unpackhi_epi32(low, high)].into_iter().enumerate()
            {
                for (index, &word) in u64x8::simd_from(token, vector).as_slice().iter().enumerate() {
                    words[index / 2 * 8 + 4 * half + 2 * pair + index % 2] = word;
                }
            }
        }
        words
    }
);

fearless_simd::kernel!(
    /// Rows of 16 or 32 bits need no columns: a shift turns each rank into its bit.
    #[inline]
    pub(super) fn cover_packed<const GROUPS: usize>(
        token: Avx512,
        tags: &[u16],
        first: usize,
        anchors: &[Anchor],
        words: &mut [u64],
    ) {
        let tags = &tags[..first + LANES];
        let mut halves = [u16x32::splat(token, 0); 2];
        for anchor in anchors {
            let partners = u16x32::from_slice(token, anchor.partners(tags, first));
            let ranks = _mm512_xor_si512(partners.into(), _mm512_set1_epi32(anchor.keys as i32));
            for (base, half) in [0, 16].into_iter().zip(&mut halves[..GROUPS]) {
                let bits =
                    _mm512_sllv_epi16(_mm512_set1_epi16(1), _mm512_xor_si512(ranks, _mm512_set1_epi16(base)));
                *half |= u16x32::simd_from(token, bits);
            }
        }
        let [low, high] = halves;
        let rows = if GROUPS == 1 { halves } else { [low.zip_low(high), low.zip_high(high)] };
        for (words, rows) in words[..8 * GROUPS].as_chunks_mut::<8>().0.iter_mut().zip(rows) {
            rows.bitcast::<u64x8<_>>().store_slice(words);
        }
    }
);

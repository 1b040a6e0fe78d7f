//! Marking heaps: one at a time in a byte array, since a byte store needs no load, or many at once from a bitmap.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

/// The bytes of a bitmap that `overlay` reads for a move, at most.
pub(crate) const OVERLAY_BYTES: usize = 3 << 10;

/// The moves that are joined before the result is stored.
const GROUP: usize = 8;

/// Any `u16` indexes it, so marking needs no bounds check.
pub(crate) type Marks = [u8; 1 << 16];

/// Marks `offset + index` for each index, wrapping.
#[inline]
pub(crate) fn scatter(marks: &mut Marks, indices: &[u16], offset: u16) {
    let Some(last) = indices.last_chunk::<8>() else {
        return indices.iter().for_each(|index| marks[usize::from(index.wrapping_add(offset))] = 1);
    };
    // Marking twice is harmless, so the last eight stand in for the remainder.
    for chunk in indices.as_chunks::<8>().0.iter().chain([last]) {
        // All the loads come first: a load that follows a store may have to wait for the store's address.
        let words = [&chunk[..4], &chunk[4..]]
            .map(|half| half.iter().rfold(0, |word, &index| word << 16 | u64::from(index)));
        for word in words {
            for shift in [0, 16, 32, 48] {
                marks[usize::from(((word >> shift) as u16).wrapping_add(offset))] = 1;
            }
        }
    }
}

/// The first marks, as a bitmap.
pub(crate) fn pack(level: Level, marks: &Marks, bits: &mut [u64]) {
    dispatch!(level, simd => for (word, marks) in bits.iter_mut().zip(marks.as_chunks::<64>().0) {
        *word = !u8x64::from_slice(simd, marks).simd_eq(0).to_bitmask();
    });
}

/// Adds to `bits`, for each move of a squad, the bitmap from bit `origin − move` on. The moves agree modulo 8.
pub(crate) fn overlay(level: Level, bitmap: &[u8], origin: usize, squad: &[usize], bits: &mut [u64]) {
    if !squad.is_empty() {
        dispatch!(level, simd => overlay_groups(simd, bitmap, origin, squad, bits));
    }
}

#[inline(always)]
fn overlay_groups<S: Simd>(simd: S, bitmap: &[u8], origin: usize, squad: &[usize], bits: &mut [u64]) {
    let mut union = [u8x64::splat(simd, 0); OVERLAY_BYTES / 64];
    let union = &mut union[..bits.len() / 8 + 1];
    for group in squad.chunks(GROUP) {
        // Marking twice is harmless, so the last move fills a short group.
        let mut sources = [&[[0; 64]; OVERLAY_BYTES / 64][..union.len()]; GROUP];
        for (index, source) in sources.iter_mut().enumerate() {
            *source =
                &bitmap[(origin - group[index.min(group.len() - 1)]) / 8..].as_chunks().0[..union.len()];
        }
        for (index, union) in union.iter_mut().enumerate() {
            for source in sources {
                *union |= u8x64::from_slice(simd, &source[index]);
            }
        }
    }
    let (mut bytes, shift) = ([0; OVERLAY_BYTES], (origin - squad[0]) % 8);
    union.iter().zip(bytes.as_chunks_mut::<64>().0).for_each(|(union, bytes)| union.store_slice(bytes));
    let words = bytes.as_chunks::<8>().0;
    for ((word, &low), &high) in bits.iter_mut().zip(words).zip(&words[1..]) {
        *word |= u64::from_le_bytes(low) >> shift | u64::from_le_bytes(high) << 1 << (63 - shift);
    }
}

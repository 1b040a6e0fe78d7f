//! Marking heaps one at a time in a byte array, since a byte store needs no load.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

/// Any `u16` indexes it, so marking needs no bounds check.
pub(crate) type Marks = [u8; 1 << 16];

/// Marks `offset + index` for each index, wrapping.
// Inlined, it would extract each index from a vector, which is slower.
#[inline(never)]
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

//! Marking heaps in a byte array. A byte store needs no load, which makes it cheaper than setting a bit.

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
pub(crate) fn pack(marks: &Marks, bits: &mut [u64]) {
    // The product gathers the low bit of each byte in the top byte.
    let gather = |bytes: [u8; 8]| (u64::from_le_bytes(bytes).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    for (word, marks) in bits.iter_mut().zip(marks.as_chunks::<8>().0.as_chunks::<8>().0) {
        *word = u64::from_le_bytes(marks.map(gather));
    }
}

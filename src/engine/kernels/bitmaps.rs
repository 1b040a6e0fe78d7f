//! A bitmap of heaps for each rank. Heap i is bit i % 8 of byte i / 8, so a shift by a multiple of 8 heaps is free.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i8x32, u8x32, u16x16, u64x4};

/// The bytes of a bitmap that are worked on at once. Longer strips share more of the cost of a shift, and wait
/// longer for their last heap.
pub(crate) const STRIP: usize = 128;

/// The largest rank, or 0.
pub(crate) fn largest(level: Level, ranks: &[u16]) -> u16 {
    dispatch!(level, _ => ranks.iter().copied().fold(0, u16::max))
}

/// Fills the bitmaps, each `stride` bytes long, for a multiple of 16 ranks that includes all of `ranks`. `stride` is a
/// multiple of 32.
pub(crate) fn sort_by_rank(level: Level, ranks: &[u16], bitmaps: &mut [u8], stride: usize) {
    dispatch!(level, simd => sort(simd, ranks, bitmaps, stride))
}

/// Splits 256 heaps into a plane for each bit of the rank. Each rank's bitmap is then an intersection of planes.
#[inline(always)]
fn sort<S: Simd>(simd: S, ranks: &[u16], bitmaps: &mut [u8], stride: usize) {
    let bits = (bitmaps.len() / stride - 1).ilog2() as usize + 1;
    let (whole, rest) = ranks.as_chunks::<256>();
    let (mut padded, mut present) = ([0; 256], [0; 32]);
    padded[..rest.len()].copy_from_slice(rest);
    (0..rest.len()).for_each(|heap| present[heap / 8] |= 1 << (heap % 8));
    let (mut planes, mut next) = ([[0; 32]; 16], [[0; 32]; 16]);
    // The planes are made one turn early, since a wide load must wait for the narrow stores that it spans.
    split(simd, whole.first().unwrap_or(&padded), &mut next[..bits]);
    let (mut planes, mut next) = (&mut planes, &mut next);
    for index in 0..stride / 32 {
        std::mem::swap(&mut planes, &mut next);
        split(simd, whole.get(index + 1).unwrap_or(&padded), &mut next[..bits]);
        let mut low = [u8x32::splat(simd, if index < whole.len() { u8::MAX } else { 0 }); 16];
        if index == whole.len() {
            low[0] = u8x32::from_slice(simd, &present);
        }
        for (bit, plane) in planes[..4].iter().enumerate() {
            let plane = u8x32::from_slice(simd, plane);
            for rank in 0..1 << bit {
                (low[rank], low[rank + (1 << bit)]) = (low[rank] & !plane, low[rank] & plane);
            }
        }
        for (high, bitmaps) in bitmaps.chunks_exact_mut(16 * stride).enumerate() {
            let mut heaps = u8x32::splat(simd, u8::MAX);
            for (bit, plane) in planes[4..bits].iter().enumerate() {
                let plane = u8x32::from_slice(simd, plane);
                heaps &= if high >> bit & 1 == 1 { plane } else { !plane };
            }
            for (rank, &low) in low.iter().enumerate() {
                (low & heaps).store_slice(&mut bitmaps[rank * stride + 32 * index..][..32]);
            }
        }
    }
}

#[inline(always)]
fn split<S: Simd>(simd: S, ranks: &[u16; 256], planes: &mut [[u8; 32]]) {
    for (byte, planes) in planes.chunks_mut(8).enumerate() {
        let mut bytes = [i8x32::splat(simd, 0); 8];
        for (bytes, ranks) in bytes.iter_mut().zip(ranks.as_chunks::<32>().0) {
            let (low, high) =
                (u16x16::from_slice(simd, &ranks[..16]), u16x16::from_slice(simd, &ranks[16..]));
            // The highest bit that matters goes to the top of its byte.
            let (down, up) = (8 * byte as u32, 8 - planes.len() as u32);
            *bytes = (low >> down << up).narrow(high >> down << up).bitcast();
        }
        for plane in planes.iter_mut().rev() {
            for (word, bytes) in plane.as_chunks_mut::<4>().0.iter_mut().zip(&mut bytes) {
                *word = (bytes.simd_lt(0).to_bitmask() as u32).to_le_bytes();
                *bytes += *bytes;
            }
        }
    }
}

/// Clears from `open` the heaps that are set in `bitmaps`, read from any of the `starts` on. Each strip stops as soon
/// as it is empty. Returns whether any heap is left.
pub(crate) fn strike(level: Level, bitmaps: &[u8], starts: &[usize], open: &mut [u8]) -> bool {
    dispatch!(level, simd => strike_strips(simd, bitmaps, starts, open))
}

#[inline(always)]
fn strike_strips<S: Simd>(simd: S, bitmaps: &[u8], starts: &[usize], open: &mut [u8]) -> bool {
    let mut is_any_left = false;
    for (index, strip) in open.as_chunks_mut::<STRIP>().0.iter_mut().enumerate() {
        let bitmaps = &bitmaps[index * STRIP..];
        let mut done = [u8x32::splat(simd, 0); STRIP / 32];
        for (done, open) in done.iter_mut().zip(strip.as_chunks::<32>().0) {
            *done = !u8x32::from_slice(simd, open);
        }
        let mut groups = starts.chunks(8);
        loop {
            let mut all = done[0];
            done.iter().for_each(|&done| all &= done);
            if all.bitcast::<u64x4<S>>().simd_eq(u64::MAX).all_true() {
                break;
            }
            let Some(starts) = groups.next() else {
                is_any_left = true;
                break;
            };
            for &start in starts {
                for (done, struck) in done.iter_mut().zip(bitmaps[start..start + STRIP].as_chunks::<32>().0) {
                    *done |= u8x32::from_slice(simd, struck);
                }
            }
        }
        for (&done, open) in done.iter().zip(strip.as_chunks_mut::<32>().0) {
            (!done).store_slice(open);
        }
    }
    is_any_left
}

/// How many heaps two bitmaps share.
pub(crate) fn count_shared(level: Level, left: &[u8], right: &[u8]) -> usize {
    dispatch!(level, _ => words(left).zip(words(right)).map(|(left, right)| (left & right).count_ones() as usize).sum())
}

/// How many of a bitmap's heaps have an even index, and how many an odd one.
pub(crate) fn count_by_parity(level: Level, bitmap: &[u8]) -> [usize; 2] {
    dispatch!(level, _ => words(bitmap).fold([0; 2], |[even, odd], word| {
        let count = |places: u64| (word & places).count_ones() as usize;
        [even + count(0x5555_5555_5555_5555), odd + count(0xaaaa_aaaa_aaaa_aaaa)]
    }))
}

#[inline(always)]
fn words(bitmap: &[u8]) -> impl Iterator<Item = u64> {
    bitmap.as_chunks::<8>().0.iter().map(|&bytes| u64::from_le_bytes(bytes))
}

//! Marking many heaps at once: the union of a bitmap's shifts.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

/// The bytes of a bitmap that `overlay` reads for a move, at most. It may read one vector more on each side.
pub(crate) const OVERLAY_BYTES: usize = 3 << 10;

/// The moves that are joined before the result is stored.
const GROUP: usize = 8;

/// Aligned loads need the moves in four parts. With fewer moves than this, the parts cost more than the loads gain.
#[cfg(target_arch = "x86_64")]
const MOVES_FOR_ALIGNED_LOADS: usize = 64;

#[repr(align(64))]
struct Union([[u8; 64]; OVERLAY_BYTES / 64]);

/// Adds to `bits`, for each move of a squad, the bitmap from bit `origin − move` on. The moves agree modulo 8, and those of
/// each part agree modulo 32.
pub(crate) fn overlay(level: Level, bitmap: &[u8], origin: usize, squad: [&[usize]; 4], bits: &mut [u64]) {
    dispatch!(level, simd => {
        #[cfg(target_arch = "x86_64")]
        if let Some(token) = simd.level().as_avx512()
            && squad.iter().map(|part| part.len()).sum::<usize>() >= MOVES_FOR_ALIGNED_LOADS
        {
            for part in squad {
                let starts = part.iter().map(|taken| origin - taken);
                in_groups(starts, 32, bits, #[inline(always)] |starts, union| join_aligned(token, bitmap, starts, union));
            }
            return;
        }
        let starts = squad.into_iter().flatten().map(|taken| origin - taken);
        in_groups(starts, 8, bits, #[inline(always)] |starts, union| join(simd, bitmap, starts, union));
    });
}

/// The `starts` are bits of the bitmap, and agree modulo `step`. `join` is given them as bytes, rounded down to a step.
#[inline(always)]
fn in_groups(
    starts: impl Iterator<Item = usize>,
    step: usize,
    bits: &mut [u64],
    join: impl Fn([usize; GROUP], &mut [[u8; 64]]),
) {
    let mut starts = starts.peekable();
    let Some(shift) = starts.peek().map(|start| start % step) else { return };
    let mut union = Union([[0; _]; _]);
    let union = &mut union.0[..bits.len() / 8 + 1];
    while let Some(first) = starts.next() {
        // Marking twice is harmless, so the first move fills a short group.
        let mut group = [first; GROUP];
        group[1..].iter_mut().zip(&mut starts).for_each(|(place, start)| *place = start);
        join(group.map(|start| (start - shift) / 8), union);
    }
    let words = union.as_flattened().as_chunks::<8>().0;
    for ((word, &low), &high) in bits.iter_mut().zip(words).zip(&words[1..]) {
        *word |= u64::from_le_bytes(low) >> shift | u64::from_le_bytes(high) << 1 << (63 - shift);
    }
}

#[inline(always)]
fn join<S: Simd>(simd: S, bitmap: &[u8], starts: [usize; GROUP], union: &mut [[u8; 64]]) {
    let mut sources = [&[[0; 64]; OVERLAY_BYTES / 64][..union.len()]; GROUP];
    for (source, start) in sources.iter_mut().zip(starts) {
        *source = &bitmap[start..].as_chunks().0[..union.len()];
    }
    for (index, union) in union.iter_mut().enumerate() {
        let mut all = u8x64::from_slice(simd, union);
        for source in sources {
            all |= u8x64::from_slice(simd, &source[index]);
        }
        all.store_slice(union);
    }
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    /// A load of 64 bytes across two lines of the cache is slow. So this loads whole lines, and picks from each two.
    #[inline]
    fn join_aligned(token: Avx512, bitmap: &[u8], starts: [usize; GROUP], union: &mut [[u8; 64]]) {
        let mut sources = [&[[0; 64]; OVERLAY_BYTES / 64][..union.len()]; GROUP];
        let (mut picks, mut lower) = ([_mm512_setzero_si512(); GROUP], [_mm512_setzero_si512(); GROUP]);
        for (index, start) in starts.into_iter().enumerate() {
            let skipped = (bitmap.as_ptr().addr() + start) % 64 / 4;
            let lines = &bitmap[start - 4 * skipped..].as_chunks().0[..=union.len()];
            (lower[index], sources[index]) = (u8x64::from_slice(token, &lines[0]).into(), &lines[1..]);
            picks[index] = fearless_simd::u32x16::from_fn(token, |lane| (skipped + lane) as u32).into();
        }
        for (place, union) in union.iter_mut().enumerate() {
            let mut all: __m512i = u8x64::from_slice(token, union).into();
            for index in 0..GROUP {
                let upper = u8x64::from_slice(token, &sources[index][place]).into();
                all = _mm512_or_si512(all, _mm512_permutex2var_epi32(lower[index], picks[index], upper));
                lower[index] = upper;
            }
            u8x64::simd_from(token, all).store_slice(union);
        }
    }
);

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::engine::tests::{check, levels};

    #[test]
    fn an_overlay_is_the_union_of_the_shifts() {
        const ORIGIN: usize = 1 << 13;
        let sizes = (prop_oneof![1..40_usize, Just(OVERLAY_BYTES / 8 - 1)], 0..64_usize, 0..8_usize);
        let cases = (vec(0..5 * ORIGIN, 50), vec(0..900_usize, 0..130), sizes, select(levels()));
        check(100, &[("few", 20), ("many", 20)], cases, |(ones, moves, (words, skipped, residue), level)| {
            let mut bytes = vec![0; 2 * OVERLAY_BYTES];
            let bitmap = &mut bytes[skipped..];
            ones.iter().for_each(|one| bitmap[one / 8] |= 1 << (one % 8));
            let (mut squad, mut expected) = (<[Vec<usize>; 4]>::default(), vec![0; words]);
            for taken in moves.iter().map(|bytes| 8 * bytes + residue) {
                squad[taken / 8 % 4].push(taken);
                for bit in ones.iter().filter_map(|one| (one + taken).checked_sub(ORIGIN)) {
                    expected.get_mut(bit / 64).into_iter().for_each(|word| *word |= 1 << (bit % 64));
                }
            }
            let mut bits = vec![0; words];
            overlay(level, bitmap, ORIGIN, squad.each_ref().map(Vec::as_slice), &mut bits);
            assert_eq!(bits, expected);
            vec![if moves.len() < 64 { "few" } else { "many" }]
        });
    }
}

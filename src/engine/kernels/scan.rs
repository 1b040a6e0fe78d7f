//! The search for a witness: one run of heaps against the reverse of another.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x16};

/// Pairs compared between two branches.
const STEP: usize = 64;

/// The least index below `pairs` where a tag of `small`, counted from its start, and one of `large`, counted from its
/// end, have the nim-sum `wanted`.
pub(crate) fn find_pair(
    level: Level,
    small: &[u16],
    large: &[u16],
    pairs: usize,
    wanted: u16,
) -> Option<usize> {
    dispatch!(level, simd => search(simd, small, large, pairs, wanted))
}

#[inline(always)]
fn search<S: Simd>(simd: S, small: &[u16], large: &[u16], pairs: usize, wanted: u16) -> Option<usize> {
    let target = u16x16::splat(simd, wanted);
    let mut start = 0;
    for (forward, backward) in
        small.as_chunks::<STEP>().0.iter().zip(large.as_rchunks::<STEP>().1.iter().rev())
    {
        let mut nearest = u16x16::splat(simd, u16::MAX);
        for (forward, backward) in forward.chunks_exact(16).zip(backward.rchunks_exact(16)) {
            let sums = u16x16::from_slice(simd, forward) ^ u16x16::from_slice(simd, backward).reverse();
            nearest = nearest.min(sums ^ target);
        }
        if start >= pairs || nearest.simd_eq(0).any_true() {
            break;
        }
        start += STEP;
    }
    (start..pairs).find(|&index| small[index] ^ large[large.len() - 1 - index] == wanted)
}

//! Searches along runs of heaps: for a witness, for the parts that witness most, and for a rank.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x32, u16x16, u16x32};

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
    dispatch!(level, simd => {
        let target = u16x32::splat(simd, wanted);
        let mut start = 0;
        for (forward, backward) in
            small.as_chunks::<STEP>().0.iter().zip(large.as_rchunks::<STEP>().1.iter().rev())
        {
            let mut differences = [target; STEP / 32];
            for ((difference, forward), backward) in
                differences.iter_mut().zip(forward.chunks_exact(32)).zip(backward.rchunks_exact(32))
            {
                *difference ^= u16x32::from_slice(simd, forward) ^ u16x32::from_slice(simd, backward).reverse();
            }
            let [first, second] = differences;
            if start >= pairs || first.min(second).simd_eq(0).any_true() {
                let found = first.simd_eq(0).to_bitmask() | second.simd_eq(0).to_bitmask() << 32;
                return Some(start + found.trailing_zeros() as usize).filter(|&index| index < pairs);
            }
            start += STEP;
        }
        (start..pairs).find(|&index| small[index] ^ large[large.len() - 1 - index] == wanted)
    })
}

/// The candidates that are voted on at once.
pub(crate) const SLATE: usize = 64;

/// A ballot is where the candidates' partners start in `ranks`, and the nim-sum that it wants. For each one that a
/// candidate meets, `weight` is added to its votes. The candidates are whole slates.
pub(crate) fn vote(
    level: Level,
    votes: &mut [i16],
    candidates: &[u16],
    ranks: &[u16],
    ballots: &[(usize, u16)],
    weight: i16,
) {
    if ballots.is_empty() {
        return;
    }
    dispatch!(level, simd => {
        let slates = votes.as_chunks_mut::<SLATE>().0.iter_mut().zip(candidates.as_chunks::<SLATE>().0);
        for (index, (votes, slate)) in slates.enumerate() {
            let (ranks, mut counts) = (&ranks[index * SLATE..], [i16x32::splat(simd, 0); SLATE / 32]);
            for &(start, wanted) in ballots {
                let pairs = slate.as_chunks::<32>().0.iter().zip(ranks[start..start + SLATE].as_chunks::<32>().0);
                for (count, (small, large)) in counts.iter_mut().zip(pairs) {
                    let is_met =
                        (u16x32::from_slice(simd, small) ^ u16x32::from_slice(simd, large)).simd_eq(wanted);
                    *count -= is_met.select(i16x32::splat(simd, -1), i16x32::splat(simd, 0));
                }
            }
            for (count, votes) in counts.into_iter().zip(votes.as_chunks_mut::<32>().0) {
                (i16x32::from_slice(simd, votes) + count * weight).store_slice(votes);
            }
        }
    });
}

/// The last candidate with the most votes.
pub(crate) fn winner(level: Level, votes: &[i16]) -> Option<usize> {
    dispatch!(level, _ => last_largest(votes))
}

#[inline(always)]
fn last_largest(votes: &[i16]) -> Option<usize> {
    let largest = |votes: &[i16]| votes.iter().copied().fold(0, i16::max);
    let (most, slates) = (largest(votes), votes.as_chunks::<SLATE>().0);
    let slate = slates.iter().rposition(|slate| largest(slate) == most)?;
    Some(slate * SLATE + slates[slate].iter().rposition(|&votes| votes == most)?)
}

/// The largest rank, or 0. One with the top bit is no rank.
pub(crate) fn largest(level: Level, ranks: &[u16]) -> u16 {
    dispatch!(level, _ => ranks.iter().fold(0, |most: i16, &rank| most.max(rank as i16))) as u16
}

/// Where the first and the last of the `ranks` are that equal `rank`, among those whose index has this parity.
pub(crate) fn first_and_last(
    level: Level,
    ranks: &[u16],
    rank: u16,
    parity: usize,
) -> Option<(usize, usize)> {
    dispatch!(level, simd => {
        let target = u16x16::from_fn(simd, |lane| if lane % 2 == parity { rank } else { u16::MAX });
        let mut vectors = ranks.as_chunks::<16>().0;
        while let [first, rest @ ..] = vectors
            && !u16x16::from_slice(simd, first).simd_eq(target).any_true()
        {
            vectors = rest;
        }
        let (start, rest) = (ranks.len() / 16 * 16 - 16 * vectors.len(), ranks.len() / 16 * 16);
        while let [rest @ .., last] = vectors
            && !u16x16::from_slice(simd, last).simd_eq(target).any_true()
        {
            vectors = rest;
        }
        let places = (start..start + 16 * vectors.len()).chain(rest..ranks.len());
        let mut found = places.filter(|&index| index % 2 == parity && ranks[index] == rank);
        let first = found.next()?;
        Some((first, found.next_back().unwrap_or(first)))
    })
}

//! Searches along runs of heaps: for a witness, for the parts that witness most, and for a rank.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64, u16x16, u16x32};

/// Pairs compared between two branches.
const STEP: usize = 64;

/// While the ranks are below this, counting each in turn with vectors is faster than one pass without.
const COMPARED_RANKS: usize = 64;

/// The ranks that are counted at once. No byte of a vector can overflow in so many.
const COUNTED_RUN: usize = 64 * 64;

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

/// The last index at which two equally long runs of bytes have the nim-sum `wanted`.
pub(crate) fn last_byte_pair(level: Level, one: &[u8], other: &[u8], wanted: u8) -> Option<usize> {
    dispatch!(level, simd => {
        let ((first, ones), (_, others)) = (one.as_rchunks::<64>(), other[..one.len()].as_rchunks::<64>());
        for (index, (one, other)) in ones.iter().zip(others).enumerate().rev() {
            let is_met = (u8x64::from_slice(simd, one) ^ u8x64::from_slice(simd, other)).simd_eq(wanted);
            if is_met.any_true() {
                return Some(first.len() + 64 * index + is_met.to_bitmask().ilog2() as usize);
            }
        }
        first.iter().zip(other).rposition(|(one, other)| one ^ other == wanted)
    })
}

/// The candidates that are voted on at once.
pub(crate) const SLATE: usize = 128;

/// A ballot is where the candidates' partners start in `ranks`, and the nim-sum that it wants. For each one that a
/// candidate meets, `weight` is added to its votes. The candidates are whole slates.
pub(crate) fn vote(
    level: Level,
    votes: &mut [i16],
    candidates: &[u8],
    ranks: &[u8],
    ballots: &[(usize, u16)],
    weight: i16,
) {
    dispatch!(level, simd => for ballots in ballots.chunks(u8::MAX.into()) {
        let slates = votes.as_chunks_mut::<SLATE>().0.iter_mut().zip(candidates.as_chunks::<SLATE>().0);
        for (index, (votes, slate)) in slates.enumerate() {
            let (ranks, mut counts) = (&ranks[index * SLATE..], [u8x64::splat(simd, 0); SLATE / 64]);
            for &(start, wanted) in ballots {
                let pairs = slate.as_chunks::<64>().0.iter().zip(ranks[start..start + SLATE].as_chunks::<64>().0);
                for (count, (small, large)) in counts.iter_mut().zip(pairs) {
                    let difference = u8x64::from_slice(simd, small) ^ u8x64::from_slice(simd, large) ^ wanted as u8;
                    *count += u8x64::splat(simd, 1).saturating_sub(difference);
                }
            }
            for (counts, votes) in counts.iter().zip(votes.as_chunks_mut::<64>().0) {
                for (votes, &count) in votes.iter_mut().zip(counts.as_slice()) {
                    // An overflow only elects a worse anchor.
                    *votes = votes.wrapping_add(weight * i16::from(count));
                }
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

/// For each rank up to the largest, how often it occurs at even indices and at odd ones.
pub(crate) fn count_ranks(level: Level, ranks: &[u16]) -> Vec<[u32; 2]> {
    let largest = usize::from(largest(level, ranks));
    let mut counts = vec![[0; 2]; largest + 1];
    let (runs, rest) =
        if largest < COMPARED_RANKS { ranks.as_chunks::<COUNTED_RUN>() } else { (&[][..], ranks) };
    dispatch!(level, simd => {
        let mut bytes = [u8x64::splat(simd, 0); COUNTED_RUN / 64];
        for run in runs {
            for (bytes, ranks) in bytes.iter_mut().zip(run.as_chunks::<64>().0) {
                *bytes = u16x32::from_slice(simd, &ranks[..32]).narrow(u16x32::from_slice(simd, &ranks[32..]));
            }
            for (rank, [even, odd]) in (0..).zip(&mut counts) {
                let (mut lanes, one) = (u8x64::splat(simd, 0), u8x64::splat(simd, 1));
                for bytes in &bytes {
                    lanes += one.saturating_sub(*bytes ^ rank);
                }
                let pairs: u16x32<_> = lanes.bitcast();
                *even += u32::from((pairs & 0xff).reduce_sum());
                *odd += u32::from((pairs >> 8).reduce_sum());
            }
        }
    });
    for (index, &rank) in rest.iter().enumerate() {
        counts[usize::from(rank)][index % 2] += 1;
    }
    counts
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::engine::tests::{check, levels};

    #[test]
    fn ranks_are_counted_by_the_parity_of_their_index() {
        let bounds = select(vec![1, 2, 16, COMPARED_RANKS as u16, COMPARED_RANKS as u16 + 1, 300]);
        let ranks = bounds.prop_flat_map(|bound| vec(0..bound, 1..3 * COUNTED_RUN));
        check(60, &[("vectors", 15), ("plain", 15)], (ranks, select(levels())), |(ranks, level)| {
            let mut expected = vec![[0; 2]; usize::from(*ranks.iter().max().unwrap()) + 1];
            ranks.iter().enumerate().for_each(|(index, &rank)| expected[usize::from(rank)][index % 2] += 1);
            assert_eq!(count_ranks(level, &ranks), expected);
            vec![if ranks.len() >= COUNTED_RUN && expected.len() <= COMPARED_RANKS {
                "vectors"
            } else {
                "plain"
            }]
        });
    }
}

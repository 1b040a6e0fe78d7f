//! The census of a run of ranks.

use fearless_simd::Level;

use crate::cells::census::Occurrences;
use crate::engine::codes::ranking::Ranking;
use crate::engine::kernels::{first_and_last, largest};

/// Heaps that are counted apart, by their place in a row of this many, so that no count waits for the one before.
const PLACES: usize = 8;

/// Where each value occurs, among the heaps from `first` on.
pub(super) fn occurrences(level: Level, ranking: Ranking, first: usize, ranks: &[u16]) -> Vec<Occurrences> {
    let mut counts = vec![[0_u32; PLACES]; usize::from(largest(level, ranks)) + 1];
    let (whole, rest) = ranks.as_chunks::<PLACES>();
    whole.iter().for_each(|row| count(&mut counts, row));
    count(&mut counts, rest);
    let of = |rank: u16, parity: usize| {
        let count: u32 = counts[usize::from(rank)].iter().skip(parity).step_by(2).sum();
        let (least, most) = (count > 0).then(|| first_and_last(level, ranks, rank, parity))??;
        let value = ranking.value(first + least, rank);
        Some(Occurrences {
            value,
            count: count.into(),
            first: (first + least) as u64,
            last: (first + most) as u64,
        })
    };
    (0..counts.len() as u16).flat_map(|rank| [of(rank, 0), of(rank, 1)]).flatten().collect()
}

#[inline(always)]
fn count(counts: &mut [[u32; PLACES]], row: &[u16]) {
    for (place, &rank) in row.iter().enumerate() {
        counts[usize::from(rank)][place] += 1;
    }
}

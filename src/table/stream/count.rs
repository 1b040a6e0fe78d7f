//! The census of a run of ranks.

use fearless_simd::Level;

use crate::cells::census::Occurrences;
use crate::engine::codes::ranking::Ranking;
use crate::engine::kernels::{count_ranks, first_and_last};

/// Where each value occurs, among the heaps from `first` on.
pub(super) fn occurrences(level: Level, ranking: Ranking, first: usize, ranks: &[u16]) -> Vec<Occurrences> {
    let counts = count_ranks(level, ranks);
    let of = |rank: u16, parity: usize| {
        let count = counts[usize::from(rank)][parity];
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

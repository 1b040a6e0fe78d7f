//! The two parts of a split, made again from waypoints, and the scan of all pairs in bounded memory.

use std::ops::Range;

use fearless_simd::Level;

use crate::engine::codes::audit::NO_PART;
use crate::engine::kernels::find_pair;
use crate::error::Result;
use crate::replay::trail::{Cursor, Trail, strides};
use crate::run::budget::Budget;
use crate::run::progress::Pause;

/// The ranks of these heaps. A rare or empty one gets `rare`: that is [`NO_PART`] among small parts, and is never read
/// among large ones.
pub(super) fn ranks(
    trail: &Trail,
    cursor: &mut Cursor,
    heaps: Range<usize>,
    rare: u16,
    pause: &mut Pause<'_>,
) -> Result<Vec<u16>> {
    let mut ranks = Vec::new();
    Budget::new(Some(u64::MAX), 0).reserve(&mut ranks, heaps.len())?;
    for heaps in strides(heaps) {
        ranks.extend(heaps.clone().zip(cursor.values(trail, heaps, pause)?).map(|(heap, value)| {
            let is_rare = heap == 0 || trail.ranking.is_rare(heap, value.into());
            if is_rare { rare } else { trail.ranking.rank(value.into()) }
        }));
    }
    Ok(ranks)
}

/// The least small part, from `least` on, of a split of `heap` into two common heaps of the `wanted` rank. It holds
/// so many `parts` at a time.
pub(super) fn least_part(
    trail: &Trail,
    level: Level,
    (heap, wanted): (usize, u16),
    least: usize,
    parts: usize,
    pause: &mut Pause<'_>,
) -> Result<Option<usize>> {
    let (mut low, mut high) = (Cursor::default(), Cursor::default());
    for first in (least..=heap / 2).step_by(parts) {
        let small = ranks(trail, &mut low, first..first + parts, NO_PART, pause)?;
        let partners = (heap - first).saturating_sub(parts + trail.places.most_taken)..heap - first + 1;
        let large = ranks(trail, &mut high, partners.clone(), 0, pause)?;
        let found = trail.places.splits.iter().filter_map(|split| {
            let most = (heap - split.taken - usize::from(split.unequal)) / 2;
            let pairs = most.checked_sub(first)?.min(parts - 1) + 1;
            find_pair(level, &small, &large[..=heap - split.taken - first - partners.start], pairs, wanted)
        });
        if let Some(index) = found.min() {
            return Ok(Some(first + index));
        }
    }
    Ok(None)
}

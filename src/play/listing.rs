//! The options of a heap, from the game's own list of moves.

use std::collections::BTreeSet;

use super::quota::Quota;
use crate::cells::{Cells, with_cells};
use crate::error::Result;
use crate::game::{Game, Heap, HeapConversion, Seal, each_move};

/// A heap's distinct options of value `target`.
pub(crate) fn heap_options<G: Game<Position: Heap>>(
    game: &G,
    heap: u64,
    target: u64,
    quota: &mut Quota,
    value_of: impl Fn(u64) -> u64,
) -> Result<BTreeSet<Vec<u64>>> {
    let (mut found, mut counted) = (BTreeSet::new(), Ok(()));
    each_move(game, &G::Position::narrow(heap, Seal), |parts, given| {
        let parts = parts.iter().map(|part| part.widen(Seal));
        let add = |value: u64, part: u64| (part < heap).then(|| value ^ value_of(part));
        if parts.clone().try_fold(given.unwrap_or_default().0, add) != Some(target) {
            return true;
        }
        // Heap 0 is nothing only if it has no move: in a coin-turning game it may be a coin like any other.
        counted = quota.keep(&mut found, parts.filter(|&part| part > 0 || value_of(0) > 0).collect());
        counted.is_ok() && !quota.is_met()
    });
    counted.map(|()| found)
}

/// The same from stored values.
pub(crate) fn stored_options<G: Game<Position: Heap>>(
    game: &G,
    cells: &Cells,
    heap: u64,
    target: u64,
    quota: &mut Quota,
) -> Result<BTreeSet<Vec<u64>>> {
    with_cells!(cells, value_of => heap_options(game, heap, target, quota, |part| value_of(part as usize).into()))
}

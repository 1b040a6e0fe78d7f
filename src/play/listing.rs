//! The options of a heap, from the game's own list of moves.

use std::collections::BTreeSet;

use super::quota::Quota;
use crate::cells::{Cells, with_cells};
use crate::error::Result;
use crate::game::{Game, Heap, HeapConversion, Seal, each_move};
use crate::period::Shape;

/// A heap game. Behind this trait, only its loop over moves is compiled for each game.
pub(crate) trait HeapOptions {
    /// A heap's distinct options of value `target`, from stored values.
    fn stored(&self, cells: &Cells, heap: u64, target: u64, quota: &mut Quota) -> Result<Found>;

    /// The same under a period without a saltus. The cells reach the end of its first cycle.
    fn periodic(&self, period: (&Cells, Shape), heap: u64, target: u64, quota: &mut Quota) -> Result<Found>;
}

pub(crate) type Found = BTreeSet<Vec<u64>>;

impl<G: Game<Position: Heap>> HeapOptions for G {
    fn stored(&self, cells: &Cells, heap: u64, target: u64, quota: &mut Quota) -> Result<Found> {
        with_cells!(cells, value_of => options(self, heap, target, quota, |part| value_of(part as usize).into()))
    }

    fn periodic(&self, period: (&Cells, Shape), heap: u64, target: u64, quota: &mut Quota) -> Result<Found> {
        let (cells, shape) = period;
        options(self, heap, target, quota, |part| shape.value(cells, part).expect("there is no saltus"))
    }
}

fn options<G: Game<Position: Heap>>(
    game: &G,
    heap: u64,
    target: u64,
    quota: &mut Quota,
    value_of: impl Fn(u64) -> u64,
) -> Result<Found> {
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

//! The options of a heap, from the game's own list of moves.

use std::collections::BTreeSet;

use super::quota::Quota;
use crate::cells::{Cells, with_cells};
use crate::error::{Error, Result};
use crate::game::{Game, Heap, HeapConversion, Moves, Seal};
use crate::number::nimber::Nimber;

/// A heap's distinct options of value `target`.
pub(crate) fn heap_options<G: Game<Position: Heap>>(
    game: &G,
    heap: u64,
    target: u64,
    quota: &mut Quota,
    value_of: impl Fn(u64) -> u64,
) -> Result<BTreeSet<Vec<u64>>> {
    let mut sink = Collector { heap, target, quota, value_of, found: BTreeSet::new(), failure: None };
    game.moves(&G::Position::narrow(heap, Seal), &mut sink);
    sink.failure.map_or(Ok(sink.found), Err)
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

struct Collector<'a, F> {
    heap: u64,
    target: u64,
    quota: &'a mut Quota,
    value_of: F,
    found: BTreeSet<Vec<u64>>,
    failure: Option<Error>,
}

impl<F> Collector<'_, F> {
    fn is_done(&self) -> bool {
        self.quota.is_met() || self.failure.is_some()
    }
}

impl<P: Heap, F: Fn(u64) -> u64> Moves<P> for Collector<'_, F> {
    #[inline]
    fn to_sum(&mut self, parts: &[P]) {
        let parts = parts.iter().map(|part| part.widen(Seal));
        let value = parts
            .clone()
            .try_fold(0, |value, part| (part < self.heap).then(|| value ^ (self.value_of)(part)));
        if value == Some(self.target) && !self.is_done() {
            // Heap 0 is nothing only if it has no move: in a coin-turning game it may be a coin like any other.
            let mut left: Vec<u64> = parts.filter(|&part| part > 0 || (self.value_of)(0) > 0).collect();
            left.sort_unstable();
            let count = left.len();
            if self.found.insert(left) {
                self.failure = self.quota.count(count, size_of::<u64>()).err();
            }
        }
    }

    fn to_value(&mut self, value: Nimber) {
        if value.0 == self.target && !self.is_done() && self.found.insert(Vec::new()) {
            self.failure = self.quota.count(0, 0).err();
        }
    }

    #[inline]
    fn has_enough(&self, _: Seal) -> bool {
        self.is_done()
    }
}

//! The options of a position that is no heap.

use std::collections::HashSet;
use std::hash::{BuildHasher, Hash};

use super::quota::Quota;
use crate::error::Result;
use crate::game::{Game, Moves};
use crate::number::nimber::Nimber;

/// The distinct options of value `target`, in the game's order.
pub(crate) fn position_options<G: Game<Position: Clone + Eq + Hash>>(
    game: &G,
    position: &G::Position,
    target: Nimber,
    quota: &mut Quota,
    value_of: impl FnMut(&G::Position) -> Result<Nimber>,
) -> Result<Vec<Vec<G::Position>>> {
    let mut sink =
        Collector { target, quota, value_of, options: Vec::new(), seen: HashSet::new(), counted: Ok(()) };
    game.moves(position, &mut sink);
    sink.counted.map(|()| sink.options)
}

struct Collector<'a, P, F> {
    target: Nimber,
    quota: &'a mut Quota,
    value_of: F,
    options: Vec<Vec<P>>,
    seen: HashSet<Vec<P>>,
    counted: Result<()>,
}

impl<P: Clone + Eq + Hash, F> Collector<'_, P, F> {
    fn is_done(&self) -> bool {
        self.counted.is_err() || self.quota.is_met()
    }

    fn add(&mut self, parts: &[P], value: Nimber) {
        if value == self.target && !self.is_done() {
            // Positions have no order of their own, so their hashes give one.
            let mut sorted = parts.to_vec();
            sorted.sort_by_key(|part| self.seen.hasher().hash_one(part));
            if self.seen.insert(sorted) {
                self.options.push(parts.to_vec());
                self.counted = self.quota.count(parts.len(), 2 * size_of::<P>());
            }
        }
    }
}

impl<P: Clone + Eq + Hash, F: FnMut(&P) -> Result<Nimber>> Moves<P> for Collector<'_, P, F> {
    fn to_sum(&mut self, parts: &[P]) {
        if !self.is_done() {
            match parts.iter().map(&mut self.value_of).sum() {
                Ok(value) => self.add(parts, value),
                Err(error) => self.counted = Err(error),
            }
        }
    }

    fn to_value(&mut self, value: Nimber) {
        self.add(&[], value);
    }
}

//! Moves in a sum, by the Sprague–Grundy theorem: to give the sum a value, one component must move to the nim-sum
//! of that value and all the others.

pub(crate) mod through_proof;

use std::collections::BTreeSet;
use std::ops::BitXor;

use crate::error::{Error, Result};
use crate::game::{Game, Heap, HeapConversion, Moves, Seal};
use crate::limits::LISTED_MOVES;

/// A move in one component of a sum.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Move<P> {
    /// Which component moves, counted from 0.
    pub index: usize,
    /// That component before the move.
    pub from: P,
    /// What stands in its place. From a table or a proof: the nonempty heaps, ascending.
    pub to: Vec<P>,
}

impl<P: Clone> Move<P> {
    /// The sum after this move, given the sum that it was found for.
    pub fn apply(&self, sum: &[P]) -> Vec<P> {
        let (before, after) = (sum.iter().take(self.index), sum.iter().skip(self.index + 1));
        before.chain(&self.to).chain(after).cloned().collect()
    }

    pub(crate) fn map<Q>(self, convert: impl Fn(P) -> Q) -> Move<Q> {
        Move { index: self.index, from: convert(self.from), to: self.to.into_iter().map(convert).collect() }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    One,
    All,
}

impl Wanted {
    /// The count at which a search can stop: it has its move, or more than may be listed.
    pub(crate) fn enough(self) -> usize {
        if self == Self::One { 1 } else { LISTED_MOVES + 1 }
    }
}

pub(crate) fn too_many_moves() -> Error {
    Error::LimitExceeded { what: "the number of moves to list", limit: LISTED_MOVES as u64 }
}

/// The moves that give the sum the value `goal`. `options` gives one component's distinct options of one value.
pub(crate) fn moves_to_value<P: Clone, V: Clone + Ord + BitXor<Output = V>>(
    sum: &[P],
    values: &[V],
    goal: V,
    wanted: Wanted,
    mut options: impl FnMut(&P, &V) -> Result<Vec<Vec<P>>>,
) -> Result<Vec<Move<P>>> {
    let change = values.iter().cloned().fold(goal, V::bitxor);
    let targets = values.iter().map(|value| value.clone() ^ change.clone()).enumerate();
    let mut targets: Vec<(usize, V)> = targets.filter(|(index, target)| *target != values[*index]).collect();
    if wanted == Wanted::One {
        // A smaller value can always be reached; the search for a larger one may be long and in vain.
        targets.sort_by_key(|(index, target)| *target > values[*index]);
    }
    let mut moves = Vec::new();
    for (index, target) in targets {
        let from = &sum[index];
        moves.extend(options(from, &target)?.into_iter().map(|to| Move { index, from: from.clone(), to }));
        if moves.len() >= wanted.enough() {
            return if wanted == Wanted::One { Ok(moves) } else { Err(too_many_moves()) };
        }
    }
    Ok(moves)
}

/// A heap's distinct options of value `target`.
pub(crate) fn heap_options<G: Game<Position: Heap>>(
    game: &G,
    heap: u64,
    target: u64,
    wanted: Wanted,
    value_of: impl Fn(u64) -> u64,
) -> Vec<Vec<u64>> {
    let mut sink = Collector { heap, target, enough: wanted.enough(), value_of, found: BTreeSet::new() };
    game.moves(&G::Position::narrow(heap, Seal), &mut sink);
    sink.found.into_iter().collect()
}

struct Collector<F> {
    heap: u64,
    target: u64,
    enough: usize,
    value_of: F,
    found: BTreeSet<Vec<u64>>,
}

impl<P: Heap, F: Fn(u64) -> u64> Moves<P> for Collector<F> {
    #[inline]
    fn to_sum(&mut self, parts: &[P]) {
        let parts = parts.iter().map(|part| part.widen(Seal));
        let value = parts
            .clone()
            .try_fold(0, |value, part| (part < self.heap).then(|| value ^ (self.value_of)(part)));
        if value == Some(self.target) && self.found.len() < self.enough {
            let mut left: Vec<u64> = parts.filter(|&part| part > 0).collect();
            left.sort_unstable();
            self.found.insert(left);
        }
    }

    #[inline]
    fn has_enough(&self, _: Seal) -> bool {
        self.found.len() >= self.enough
    }
}

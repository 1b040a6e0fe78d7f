//! Moves in a sum, by the Sprague–Grundy theorem: to give the sum a value, one component must move to the nim-sum
//! of that value and all the others.

use std::ops::BitXor;

use super::quota::Quota;
use crate::error::{Error, Result};
use crate::number::nimber::Nimber;

/// A move in one component of a sum.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Move<P> {
    /// Which component moves, counted from 0.
    pub index: usize,
    /// That component before the move.
    #[cfg_attr(feature = "serde", serde(rename = "heap"))]
    pub from: P,
    /// What stands in its place. From a table or a proof: the heaps, ascending, without heap 0 unless the game
    /// has a move from it.
    pub to: Vec<P>,
    /// For a move that is [known only by its value](crate::Moves::to_value), that value, and `to` is empty. Otherwise 0.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_zero"))]
    pub to_value: Nimber,
}

#[cfg(feature = "serde")]
fn is_zero(value: &Nimber) -> bool {
    *value == Nimber::ZERO
}

impl<P: Clone> Move<P> {
    /// The sum after this move, given the sum that it was found for.
    ///
    /// # Panics
    /// Where [`try_apply`](Self::try_apply) fails. Only a seed, or a rule that gives moves by their values, makes it fail
    /// for the right sum.
    pub fn apply(&self, sum: &[P]) -> Vec<P> {
        self.try_apply(sum).unwrap_or_else(|error| panic!("{error}"))
    }

    /// The same, for any game.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] if the move leaves a [value](Self::to_value) that no position stands for, or if the sum
    /// has no component at its index.
    pub fn try_apply(&self, sum: &[P]) -> Result<Vec<P>> {
        let Self { index, to_value, .. } = *self;
        if to_value != Nimber::ZERO {
            return Err(Error::argument(format!(
                "the move leaves the value {to_value}, which is no position of the game"
            )));
        }
        if index >= sum.len() {
            return Err(Error::argument("the move was found for another sum"));
        }
        Ok([&sum[..index], &self.to, &sum[index + 1..]].concat())
    }

    /// The same move in another type of position.
    pub fn map<Q>(self, convert: impl Fn(P) -> Q) -> Move<Q> {
        Move {
            index: self.index,
            from: convert(self.from),
            to: self.to.into_iter().map(convert).collect(),
            to_value: self.to_value,
        }
    }
}

/// Gives one component's distinct options of one value, and counts them against the quota.
type OptionsOf<'a, P, V> = dyn FnMut(&P, &V, &mut Quota) -> Result<Vec<Vec<P>>> + 'a;

/// The moves that give the sum the value `goal`.
pub(crate) fn moves_to_value<P: Clone, V: Clone + Ord + BitXor<Output = V> + TryInto<u64>>(
    sum: &[P],
    values: &[V],
    goal: V,
    mut quota: Quota,
    options: &mut OptionsOf<'_, P, V>,
) -> Result<Vec<Move<P>>> {
    let change = values.iter().cloned().fold(goal, V::bitxor);
    let targets = values.iter().map(|value| value.clone() ^ change.clone()).enumerate();
    let mut targets: Vec<(usize, V)> = targets.filter(|(index, target)| *target != values[*index]).collect();
    if !quota.wants_all() {
        // A smaller value can always be reached; the search for a larger one may be long and in vain.
        targets.sort_by_key(|(index, target)| *target > values[*index]);
    }
    let mut moves = Vec::new();
    for (index, target) in targets {
        let from = &sum[index];
        let found = options(from, &target, &mut quota)?;
        // An option without parts was given by its value, unless that is 0.
        let given = Nimber(target.try_into().unwrap_or(0));
        let to_value = |to: &[P]| if to.is_empty() { given } else { Nimber::ZERO };
        moves.extend(found.into_iter().map(|to| Move {
            index,
            from: from.clone(),
            to_value: to_value(&to),
            to,
        }));
        if quota.is_met() {
            break;
        }
    }
    Ok(moves)
}

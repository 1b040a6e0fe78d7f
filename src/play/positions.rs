//! The options of a position that is no heap.

use std::collections::HashSet;
use std::hash::{BuildHasher, Hash};

use super::quota::Quota;
use super::sum::{Move, moves_to_value};
use crate::error::Result;
use crate::game::{Game, each_move};
use crate::number::nimber::Nimber;

/// An option's parts, and the value that it is known by if it has none.
type Found<P> = (Vec<P>, Nimber);

/// The distinct options that are wanted, in the game's order.
pub(crate) fn position_options<G: Game<Position: Clone + Eq + Hash>>(
    game: &G,
    position: &G::Position,
    quota: &mut Quota,
    mut is_wanted: impl FnMut(&[G::Position], Nimber) -> Result<bool>,
) -> Result<Vec<Found<G::Position>>> {
    let (mut options, mut seen, mut outcome) = (Vec::new(), HashSet::new(), Ok(()));
    each_move(game, position, |parts, given| {
        let given = given.unwrap_or_default();
        outcome = is_wanted(parts, given).and_then(|is_wanted| {
            if is_wanted {
                // Positions have no order of their own, so their hashes give one.
                let mut sorted = parts.to_vec();
                sorted.sort_by_key(|part| seen.hasher().hash_one(part));
                if seen.insert(sorted) {
                    options.push((parts.to_vec(), given));
                    quota.count(parts.len(), 2 * size_of::<G::Position>())?;
                }
            }
            Ok(())
        });
        outcome.is_ok() && !quota.is_met()
    });
    outcome.map(|()| options)
}

/// The moves that give a sum the value `goal`, where the value of each position can be had.
pub(crate) fn position_moves<G: Game<Position: Clone + Eq + Hash>>(
    game: &G,
    sum: &[G::Position],
    goal: Nimber,
    quota: Quota,
    mut value_of: impl FnMut(&G::Position) -> Result<Nimber>,
) -> Result<Vec<Move<G::Position>>> {
    let values = sum.iter().map(&mut value_of).collect::<Result<Vec<Nimber>>>()?;
    moves_to_value(sum, &values, goal, quota, &mut |position, &target, quota| {
        let has_target = |parts: &[G::Position], given| {
            Ok(parts.iter().map(&mut value_of).sum::<Result<Nimber>>()? + given == target)
        };
        Ok(position_options(game, position, quota, has_target)?.into_iter().map(|(parts, _)| parts).collect())
    })
}

//! The options of a position that is no heap.

use std::collections::HashSet;
use std::hash::{BuildHasher, Hash};

use super::quota::Quota;
use crate::error::Result;
use crate::game::{Game, each_move};
use crate::number::nimber::Nimber;

/// The distinct options of value `target`, in the game's order.
pub(crate) fn position_options<G: Game<Position: Clone + Eq + Hash>>(
    game: &G,
    position: &G::Position,
    target: Nimber,
    quota: &mut Quota,
    mut value_of: impl FnMut(&G::Position) -> Result<Nimber>,
) -> Result<Vec<Vec<G::Position>>> {
    let (mut options, mut seen, mut outcome) = (Vec::new(), HashSet::new(), Ok(()));
    each_move(game, position, |parts, given| {
        outcome = given.map_or_else(|| parts.iter().map(&mut value_of).sum(), Ok).and_then(|value| {
            if value == target {
                // Positions have no order of their own, so their hashes give one.
                let mut sorted = parts.to_vec();
                sorted.sort_by_key(|part| seen.hasher().hash_one(part));
                if seen.insert(sorted) {
                    options.push(parts.to_vec());
                    quota.count(parts.len(), 2 * size_of::<G::Position>())?;
                }
            }
            Ok(())
        });
        outcome.is_ok() && !quota.is_met()
    });
    outcome.map(|()| options)
}

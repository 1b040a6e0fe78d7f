//! Values of arbitrary positions, memoised on demand.

pub(crate) mod remoteness;
mod search;

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::game::Game;
use crate::number::nimber::Nimber;
use crate::play::{Move, Quota, position_moves};
use crate::run::budget::Budget;
use crate::run::options::Options;
use remoteness::Sums;
use search::Value;

#[cfg(doc)]
use crate::error::Error;

/// The values of a game with any hashable positions, computed when asked for and then remembered.
///
/// It uses no recursion, so play may be millions of moves deep, and its memory grows with the positions, not with
/// their moves. The memory limit counts each position at its `size_of`; what a position owns on the heap is not seen.
/// Every value remembered is correct, whatever error or panic came after it.
///
/// ```
/// use grundy::{GrundyMap, Nimber, from_fn};
///
/// // A rook that moves towards the corner.
/// let rook = from_fn(|(x, y): (u8, u8)| (0..x).map(move |x| [(x, y)]).chain((0..y).map(move |y| [(x, y)])));
/// let mut map = GrundyMap::new(rook);
/// assert_eq!(map.value(&(5, 3))?, Nimber(6));
/// assert_eq!(map.winning_move(&[(5, 3)])?.unwrap().to, [(3, 3)]);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, derive_more::Debug)]
#[debug("GrundyMap({game:?}, {} positions)", values.len())]
pub struct GrundyMap<G: Game> {
    game: G,
    values: FxHashMap<G::Position, u32>,
    sums: Sums<G::Position>,
    options: Options,
}

impl<G: Game<Position: Clone + Eq + Hash>> GrundyMap<G> {
    /// A map with no values yet, and the default [`Options`].
    pub fn new(game: G) -> Self {
        Self::with_options(game, &Options::new())
    }

    /// A map whose every call keeps to this memory limit and reports its progress. It runs on one thread.
    pub fn with_options(game: G, options: &Options) -> Self {
        Self { game, values: FxHashMap::default(), sums: Sums::default(), options: options.clone() }
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The number of positions whose values are held.
    pub fn len(&self) -> u64 {
        self.values.len() as u64
    }

    /// Whether no value is held.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The value of a position, if it has been computed.
    pub fn get(&self, position: &G::Position) -> Option<Nimber> {
        self.values.get(position).map(|&value| Nimber(value.into()))
    }

    /// Each position whose value is held, with that value, in no particular order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&G::Position, Nimber)> {
        self.values.iter().map(|(position, &value)| (position, Nimber(value.into())))
    }

    /// The value of a position. It computes, and remembers, those of all the positions that can follow.
    ///
    /// # Errors
    /// [`Error::Cycle`] if play can return to a position, [`Error::OutOfMemory`] and [`Error::Cancelled`].
    pub fn value(&mut self, position: &G::Position) -> Result<Nimber> {
        search::solve(&self.game, position, (&mut self.values, &mut Value), &self.options)
    }

    /// The value of a sum of positions. The player to move wins unless it is 0.
    ///
    /// # Errors
    /// As for [`value`](Self::value).
    pub fn value_of_sum(&mut self, sum: &[G::Position]) -> Result<Nimber> {
        sum.iter().map(|position| self.value(position)).sum()
    }

    /// A move that leaves the sum at 0, if the player to move wins.
    ///
    /// # Errors
    /// As for [`value`](Self::value).
    pub fn winning_move(&mut self, sum: &[G::Position]) -> Result<Option<Move<G::Position>>> {
        self.move_to(sum, Nimber::ZERO)
    }

    /// Every move that leaves the sum at 0. Moves that leave the same parts in another order count as one.
    ///
    /// # Errors
    /// As for [`value`](Self::value), and [`Error::LimitExceeded`] if there are over a million.
    pub fn winning_moves(&mut self, sum: &[G::Position]) -> Result<Vec<Move<G::Position>>> {
        // The budget must count the map as it is once the sum is solved.
        self.value_of_sum(sum)?;
        self.moves(
            sum,
            Nimber::ZERO,
            Quota::all(Budget::new(self.options.memory_limit, Budget::bytes_of(&self.values))),
        )
    }

    /// A move that leaves the sum at `value`, if there is one. There always is for a smaller value.
    ///
    /// # Errors
    /// As for [`value`](Self::value).
    pub fn move_to(&mut self, sum: &[G::Position], value: Nimber) -> Result<Option<Move<G::Position>>> {
        Ok(self.moves(sum, value, Quota::one())?.pop())
    }

    /// How many moves a sum lasts if the winner hurries and the loser delays. It is even just if the player to move loses.
    ///
    /// It does not follow from the parts, so this visits every sum that can follow, which can be very many.
    ///
    /// # Errors
    /// As for [`value`](Self::value), and [`Error::InvalidArgument`] if a move is known only by its value.
    pub fn remoteness(&mut self, sum: &[G::Position]) -> Result<u64> {
        // This finds a cycle, even one that adds a part each time round.
        self.value_of_sum(sum)?;
        self.sums.solve(&self.game, sum, &self.options).map(u64::from)
    }

    /// The move that wins soonest, or else loses latest. `None` if there is no move.
    ///
    /// # Errors
    /// As for [`remoteness`](Self::remoteness).
    pub fn best_move(&mut self, sum: &[G::Position]) -> Result<Option<Move<G::Position>>> {
        self.value_of_sum(sum)?;
        self.sums.best_move(&self.game, sum, &self.options)
    }

    fn moves(&mut self, sum: &[G::Position], goal: Nimber, quota: Quota) -> Result<Vec<Move<G::Position>>> {
        // A part is new if positions are compared by identity.
        position_moves(&self.game, sum, goal, quota, |part| {
            search::solve(&self.game, part, (&mut self.values, &mut Value), &self.options)
        })
    }
}

impl<'a, G: Game<Position: Clone + Eq + Hash>> IntoIterator for &'a GrundyMap<G> {
    type Item = (&'a G::Position, Nimber);
    type IntoIter = Box<dyn ExactSizeIterator<Item = Self::Item> + 'a>;

    fn into_iter(self) -> Self::IntoIter {
        Box::new(self.iter())
    }
}

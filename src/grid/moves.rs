//! Moves in a grid.

use super::answers::{Grid, GrundyGrid, Remoteness};
use super::definition::misere_number;
use super::layout::cell_of;
use super::measure::{Kind, Measure, Single};
use super::tuple::Tuple;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::number::nimber::Nimber;
use crate::play::{Move, Quota, position_moves, position_options};
use crate::run::budget::Budget;

impl<G: Game<Position: Tuple>> GrundyGrid<G> {
    /// The value of a sum of tuples. The player to move wins unless it is 0.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] for a tuple beyond the grid.
    pub fn value_of_sum(&self, sum: &[G::Position]) -> Result<Nimber> {
        sum.iter().map(|tuple| Ok(Nimber(self.number(tuple)?.into()))).sum()
    }

    /// A move that leaves the sum at 0, if the player to move wins.
    ///
    /// # Errors
    /// As for [`value_of_sum`](Self::value_of_sum).
    pub fn winning_move(&self, sum: &[G::Position]) -> Result<Option<Move<G::Position>>> {
        self.move_to(sum, Nimber::ZERO)
    }

    /// Every move that leaves the sum at 0. Moves that leave the same parts in another order count as one.
    ///
    /// # Errors
    /// As for [`value_of_sum`](Self::value_of_sum), [`Error::LimitExceeded`] if there are over a million, and
    /// [`Error::OutOfMemory`].
    pub fn winning_moves(&self, sum: &[G::Position]) -> Result<Vec<Move<G::Position>>> {
        self.moves_to_value(sum, Nimber::ZERO, Quota::all(Budget::default()))
    }

    /// A move that leaves the sum at `value`, if there is one. There always is for a smaller value.
    ///
    /// # Errors
    /// As for [`value_of_sum`](Self::value_of_sum).
    pub fn move_to(&self, sum: &[G::Position], value: Nimber) -> Result<Option<Move<G::Position>>> {
        Ok(self.moves_to_value(sum, value, Quota::one())?.pop())
    }

    fn moves_to_value(
        &self,
        sum: &[G::Position],
        goal: Nimber,
        quota: Quota,
    ) -> Result<Vec<Move<G::Position>>> {
        self.value_of_sum(sum)?;
        position_moves(&self.game, sum, goal, quota, |part| Ok(Nimber(self.number_of_part(part)?.into())))
    }
}

impl<G: Game<Position: Tuple>, M: Single> Grid<G, M> {
    /// A move from one tuple that leaves the other player lost, if there is one.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] for a tuple beyond the grid.
    pub fn winning_move(&self, from: impl Into<G::Position>) -> Result<Option<Move<G::Position>>> {
        Ok(self.moves_that_win(from.into(), Quota::one())?.pop())
    }

    /// Every such move.
    ///
    /// # Errors
    /// As for [`winning_move`](Self::winning_move), [`Error::LimitExceeded`] if there are over a million, and
    /// [`Error::OutOfMemory`].
    pub fn winning_moves(&self, from: impl Into<G::Position>) -> Result<Vec<Move<G::Position>>> {
        self.moves_that_win(from.into(), Quota::all(Budget::default()))
    }

    fn moves_that_win(&self, from: G::Position, quota: Quota) -> Result<Vec<Move<G::Position>>> {
        if M::KIND.is_lost(self.number(&from)?) {
            return Ok(Vec::new());
        }
        self.moves_where(&from, quota, |number| M::KIND.is_lost(number))
    }

    /// The moves for whose number `is_wanted` is true.
    fn moves_where(
        &self,
        from: &G::Position,
        mut quota: Quota,
        is_wanted: impl Fn(u32) -> bool,
    ) -> Result<Vec<Move<G::Position>>> {
        let options = position_options(&self.game, from, &mut quota, |parts, given| {
            Ok(is_wanted(match (parts, M::KIND) {
                ([part], _) => self.number_of_part(part)?,
                (_, Kind::MisereOutcomes) => misere_number(parts)?,
                (_, Kind::Remoteness) => {
                    self.sums.get(parts).ok_or(Error::argument("the game's moves have changed"))?
                }
                _ => {
                    let values = parts.iter().map(|part| Ok(Nimber(self.number_of_part(part)?.into())));
                    (values.sum::<Result<Nimber>>()? != given).into()
                }
            }))
        })?;
        Ok(options
            .into_iter()
            .map(|(to, to_value)| Move { index: 0, from: from.clone(), to, to_value })
            .collect())
    }
}

impl<G: Game<Position: Tuple>> Remoteness<G> {
    /// The move that wins soonest, or else loses latest. `None` if there is no move.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] for a tuple beyond the grid.
    pub fn best_move(&self, from: impl Into<G::Position>) -> Result<Option<Move<G::Position>>> {
        let from = from.into();
        let remoteness = self.number(&from)?;
        Ok(self.moves_where(&from, Quota::one(), |left| left + 1 == remoteness)?.pop())
    }
}

impl<G: Game<Position: Tuple>, M: Measure> Grid<G, M> {
    fn number(&self, tuple: &G::Position) -> Result<u32> {
        Ok(self.store.number(self.cell(tuple).ok_or_else(|| self.beyond(tuple))?, &mut 0))
    }

    /// What a move from within the size leaves may lie beyond it, but within the extent.
    fn number_of_part(&self, part: &G::Position) -> Result<u32> {
        Ok(self.store.number(cell_of(part, self.extent.as_ref()).ok_or_else(|| self.beyond(part))?, &mut 0))
    }

    fn beyond(&self, tuple: &G::Position) -> Error {
        let size = Vec::from_iter(self.size.as_ref().iter().map(u64::to_string)).join(" by ");
        Error::argument(format!("{tuple:?} is beyond the grid of {size}"))
    }
}

//! Playing sums of heaps from a table.

use super::GrundyTable;
#[cfg(doc)]
use crate::error::Error;
use crate::error::Result;
use crate::game::{Game, Heap, Seal};
use crate::games::Nondivisor;
use crate::number::natural::Natural;
use crate::number::nimber::Nimber;
use crate::play::{AnyHeap, HeapOptions, Move, Player, Quota, moves_to_value, narrowed, widened};
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::spec::Spec;

/// The heaps of a sum have the game's own type, or are [`Natural`]s. They may lie beyond the table as for
/// [`value`](Self::value), and [`reach`](Self::reach) grows the table for them.
impl<G: Game<Position: Heap>> GrundyTable<G> {
    /// The value of a sum of heaps. The player to move wins unless it is 0.
    ///
    /// # Errors
    /// As for [`value`](Self::value).
    pub fn value_of_sum<H: AnyHeap<G::Position>>(&self, sum: &[H]) -> Result<H::Value> {
        match sum.iter().map(|heap| self.get(heap.small(Seal)?)).sum::<Option<Nimber>>() {
            Some(value) => Ok(value.into()),
            None => H::value(Natural(self.player(None).value_of_sum(&widened(sum))?), Seal),
        }
    }

    /// A move that leaves the sum at 0, if the player to move wins.
    ///
    /// # Errors
    /// [`Error::BeyondTable`] for a heap that the table does not answer for.
    pub fn winning_move<H: AnyHeap<G::Position>>(&self, sum: &[H]) -> Result<Option<Move<H::Part>>> {
        self.move_to(sum, Nimber::ZERO)
    }

    /// Every move that leaves the sum at 0, without repeats.
    ///
    /// # Errors
    /// [`Error::BeyondTable`] if a heap is beyond the table and no period is proved, [`Error::LimitExceeded`] if there are
    /// over a million, and [`Error::OutOfMemory`]. A table that streams may have to store its values for this.
    pub fn winning_moves<H: AnyHeap<G::Position>>(&self, sum: &[H]) -> Result<Vec<Move<H::Part>>> {
        self.winning_moves_within(sum, &Options::new())
    }

    /// The same, where the table and the moves together keep to the memory limit of `options`.
    ///
    /// # Errors
    /// As for [`winning_moves`](Self::winning_moves), and [`Error::Cancelled`].
    pub fn winning_moves_within<H: AnyHeap<G::Position>>(
        &self,
        sum: &[H],
        options: &Options,
    ) -> Result<Vec<Move<H::Part>>> {
        let quota = Quota::all(Budget::new(options.memory_limit, self.core.bytes()));
        self.moves(sum, Nimber::ZERO.into(), quota, options)
    }

    /// A move that leaves the sum at `value`, if there is one. There always is for a smaller value.
    ///
    /// To play a sum of different games, move one of them to the value of all the others:
    ///
    /// ```
    /// use grundy::{GrundyTable, Octal, Subtraction};
    ///
    /// let kayles = GrundyTable::new("Kayles".parse::<Octal>()?, 100)?;
    /// let squares = GrundyTable::new(Subtraction::squares(), 100)?;
    /// let found = kayles.move_to(&[11], squares.value_of_sum(&[25])?)?.unwrap();
    /// assert_eq!(kayles.value_of_sum(&found.to)?, squares.value_of_sum(&[25])?);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`winning_move`](Self::winning_move). For a larger value, also [`Error::OutOfMemory`] in a table that streams.
    pub fn move_to<H: AnyHeap<G::Position>>(
        &self,
        sum: &[H],
        value: impl Into<Natural>,
    ) -> Result<Option<Move<H::Part>>> {
        Ok(self.moves(sum, value.into(), Quota::one(), &Options::new())?.pop())
    }

    fn moves<H: AnyHeap<G::Position>>(
        &self,
        sum: &[H],
        goal: Natural,
        quota: Quota,
        options: &Options,
    ) -> Result<Vec<Move<H::Part>>> {
        let cells = self.core.store.cells();
        let stored: Option<Vec<u64>> =
            sum.iter().map(|heap| heap.small(Seal).filter(|&heap| heap < cells.len() as u64)).collect();
        // Stored heaps need no numbers of any size, which would take twice as long.
        if let Some((heaps, goal)) = stored.zip(goal.to_u64()) {
            let values: Vec<u64> = heaps.iter().map(|&heap| cells.get(heap as usize).into()).collect();
            let moves = moves_to_value(&heaps, &values, goal, quota, &mut |&heap, &target, quota| {
                self.game.stored(cells, heap, target, quota).map(Vec::from_iter)
            })?;
            return Ok(moves.into_iter().map(|found| found.map(|part| H::small_part(part, Seal))).collect());
        }
        let (player, heaps) = (self.player_for(sum), widened(sum));
        // A closed form gives one move. For all of them, the values below the heap are computed.
        if matches!(self.core.spec, Some(Spec::Nondivisor)) && quota.wants_all() {
            player.value_of_sum(&heaps)?;
            let largest = heaps.iter().max().map_or(0, |heap| heap.try_into().unwrap_or(u64::MAX));
            let mut table = GrundyTable::empty(Nondivisor);
            table.grow(largest.saturating_add(1), options)?;
            return table
                .player(None)
                .moves(&Nondivisor, &heaps, goal.0, quota, options)
                .map(narrowed::<_, H>);
        }
        player.moves(&self.game, &heaps, goal.0, quota, options).map(narrowed::<_, H>)
    }

    pub(crate) fn player_for<H: AnyHeap<G::Position>>(&self, sum: &[H]) -> Player<'_> {
        self.player(sum.iter().try_fold(0, |largest, heap| Some(heap.small(Seal)?.max(largest))))
    }
}

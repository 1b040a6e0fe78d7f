//! Playing sums of heaps from a table.

use super::GrundyTable;
use crate::cells::with_cells;
use crate::error::Result;
use crate::game::{Game, Heap, HeapConversion, Seal};
use crate::number::nimber::Nimber;
use crate::play::{Move, Wanted, heap_options, moves_to_value};

/// These reach beyond the table if it proves a period.
impl<G: Game<Position: Heap>> GrundyTable<G> {
    /// The value of a sum of heaps. The player to move wins unless it is 0.
    ///
    /// # Errors
    /// [`Error::BeyondTable`](crate::Error::BeyondTable) if a heap is beyond the table and no period is proved.
    pub fn value_of_sum(&self, sum: &[G::Position]) -> Result<Nimber> {
        let heaps = sum.iter().map(|heap| heap.widen(Seal));
        heaps.map(|heap| Ok(self.values_in(heap..=heap)?.sum::<Nimber>())).sum()
    }

    /// A move that leaves the sum at 0, if the player to move wins.
    ///
    /// # Errors
    /// As for [`value_of_sum`](Self::value_of_sum).
    pub fn winning_move(&self, sum: &[G::Position]) -> Result<Option<Move<G::Position>>> {
        self.move_to(sum, Nimber::ZERO)
    }

    /// Every move that leaves the sum at 0, without repeats.
    ///
    /// # Errors
    /// As for [`value_of_sum`](Self::value_of_sum), and [`Error::LimitExceeded`](crate::Error::LimitExceeded) if
    /// there are over a million.
    pub fn winning_moves(&self, sum: &[G::Position]) -> Result<Vec<Move<G::Position>>> {
        self.moves(sum, Nimber::ZERO, Wanted::All)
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
    /// As for [`value_of_sum`](Self::value_of_sum).
    pub fn move_to(&self, sum: &[G::Position], value: Nimber) -> Result<Option<Move<G::Position>>> {
        Ok(self.moves(sum, value, Wanted::One)?.pop())
    }

    fn moves(&self, sum: &[G::Position], goal: Nimber, wanted: Wanted) -> Result<Vec<Move<G::Position>>> {
        let sum: Vec<u64> = sum.iter().map(|heap| heap.widen(Seal)).collect();
        let beyond = sum.iter().max().map_or(Ok(None), |&largest| self.proof_to_reach(largest))?;
        let moves = match beyond.and_then(|_| self.proved()) {
            Some(proved) => proved.moves(&sum, goal, wanted)?,
            None => with_cells!(&*self.cells, value_of => {
                let value_of = |heap: u64| u64::from(value_of(heap as usize));
                let values: Vec<u64> = sum.iter().map(|&heap| value_of(heap)).collect();
                let options = |&heap: &u64, &target: &u64| Ok(heap_options(&self.game, heap, target, wanted, value_of));
                moves_to_value(&sum, &values, goal.0, wanted, options)?
            }),
        };
        Ok(moves.into_iter().map(|found| found.map(|heap| G::Position::narrow(heap, Seal))).collect())
    }
}

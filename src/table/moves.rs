//! Playing sums of heaps from a table.

use num_bigint::BigUint;

use super::GrundyTable;
use crate::cells::with_cells;
use crate::error::Result;
use crate::game::{Game, Heap, HeapConversion, Seal};
use crate::games::Nondivisor;
use crate::number::natural::Natural;
use crate::number::nimber::Nimber;
use crate::play::{Move, Quota, heap_options, moves_to_value};
use crate::run::budget::Budget;
use crate::run::options::Options;

/// These reach beyond the table as [`value`](Self::value) does.
impl<G: Game<Position: Heap>> GrundyTable<G> {
    /// The value of a sum of heaps. The player to move wins unless it is 0.
    ///
    /// # Errors
    /// As for [`value`](Self::value).
    pub fn value_of_sum(&self, sum: &[G::Position]) -> Result<Nimber> {
        sum.iter().map(|heap| self.value(heap.widen(Seal))).sum()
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
    /// [`Error::BeyondTable`](crate::Error::BeyondTable) if a heap is beyond the table and no period is proved,
    /// [`Error::LimitExceeded`](crate::Error::LimitExceeded) if there are over a million, and
    /// [`Error::OutOfMemory`](crate::Error::OutOfMemory).
    pub fn winning_moves(&self, sum: &[G::Position]) -> Result<Vec<Move<G::Position>>> {
        self.moves(sum, Nimber::ZERO, Quota::all(Budget::default()))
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
        Ok(self.moves(sum, value, Quota::one())?.pop())
    }

    /// [`value_of_sum`](Self::value_of_sum) for heaps of any size.
    ///
    /// # Errors
    /// [`Error::BeyondTable`](crate::Error::BeyondTable), which gives a heap beyond `u64` as `u64::MAX`.
    pub fn large_value(&self, sum: &[Natural]) -> Result<Natural> {
        sum.iter().try_fold(BigUint::ZERO, |total, heap| Ok(total ^ self.value_of_any(heap)?.0)).map(Natural)
    }

    /// [`winning_move`](Self::winning_move) for heaps of any size.
    ///
    /// # Errors
    /// As for [`large_value`](Self::large_value).
    pub fn large_winning_move(&self, sum: &[Natural]) -> Result<Option<Move<Natural>>> {
        Ok(self.large_moves(sum, BigUint::ZERO, Quota::one())?.pop())
    }

    /// [`winning_moves`](Self::winning_moves) for heaps of any size. The table and the moves together keep to the
    /// memory limit of `options`.
    ///
    /// # Errors
    /// As for [`winning_moves`](Self::winning_moves).
    pub fn large_winning_moves(&self, sum: &[Natural], options: &Options) -> Result<Vec<Move<Natural>>> {
        self.large_moves(sum, BigUint::ZERO, Quota::all(Budget::new(options.memory_limit, self.bytes())))
    }

    fn moves(&self, sum: &[G::Position], goal: Nimber, quota: Quota) -> Result<Vec<Move<G::Position>>> {
        let sum: Vec<u64> = sum.iter().map(|heap| heap.widen(Seal)).collect();
        let moves = if sum.iter().all(|&heap| heap < self.len()) {
            let values: Vec<u64> = sum.iter().map(|&heap| self.cells.get(heap as usize).into()).collect();
            moves_to_value(&sum, &values, goal.0, quota, |&heap, &target, quota| {
                self.options(heap, target, quota)
            })?
        } else if let Some(proved) = self.proved() {
            proved.moves(&sum, goal, quota)?
        } else {
            let sum: Vec<Natural> = sum.into_iter().map(Natural::from).collect();
            let moves = self.moves_without_period(&sum, goal.0.into(), quota)?.into_iter();
            moves
                .map(|found| found.map(|heap| heap.to_u64().expect("no move leaves a larger heap")))
                .collect()
        };
        Ok(moves.into_iter().map(|found| found.map(|heap| G::Position::narrow(heap, Seal))).collect())
    }

    pub(crate) fn large_moves(
        &self,
        sum: &[Natural],
        goal: BigUint,
        quota: Quota,
    ) -> Result<Vec<Move<Natural>>> {
        let is_beyond = sum.iter().any(|heap| self.held(heap).is_none());
        match is_beyond.then(|| self.proved()).flatten() {
            Some(proved) => proved.large_moves(sum, goal, quota),
            None => self.moves_without_period(sum, goal, quota),
        }
    }

    /// From the table, and beyond it from a closed form, which gives a move but not all of them.
    fn moves_without_period(
        &self,
        sum: &[Natural],
        goal: BigUint,
        quota: Quota,
    ) -> Result<Vec<Move<Natural>>> {
        let values: Vec<BigUint> =
            sum.iter().map(|heap| Ok(self.value_of_any(heap)?.0)).collect::<Result<_>>()?;
        moves_to_value(sum, &values, goal, quota, |heap, target, quota| match self.held(heap) {
            Some(heap) => {
                let options = u64::try_from(target)
                    .map_or(Ok(Vec::new()), |target| self.options(heap, target, quota))?;
                Ok(options.into_iter().map(|parts| parts.into_iter().map(Natural::from).collect()).collect())
            }
            None if quota.wants_all() => Err(self.beyond(heap)),
            None => match Nondivisor::closed_form_option(&heap.0, target) {
                Some(left) => quota.count(1, 0).map(|()| vec![vec![Natural(left)]]),
                None => Ok(Vec::new()),
            },
        })
    }

    /// The options of a heap in the table that have the value `target`.
    fn options(&self, heap: u64, target: u64, quota: &mut Quota) -> Result<Vec<Vec<u64>>> {
        let options = with_cells!(&*self.cells, value_of => {
            heap_options(&self.game, heap, target, quota, |part| value_of(part as usize).into())
        });
        Ok(options?.into_iter().collect())
    }
}

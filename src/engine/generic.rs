//! The definition, for any heap game: a heap's value is the mex of its options' values.
//!
//! This serves callers' games, and it is the oracle for every other engine.

use super::job::Job;
use crate::cells::{Cells, with_first_cells};
use crate::error::{Error, Result};
use crate::game::{Game, Heap, HeapConversion, Moves, Seal};
use crate::number::mex::mex_of_marks;
use crate::number::nimber::Nimber;

/// A caller's `moves` may take any time, so each position counts as at least this many steps.
pub(crate) const STEPS_PER_POSITION: usize = 1 << 8;

/// A heap game of any type. Only this is compiled again for each game of a caller's, and not all of the table.
pub(crate) trait Definition {
    fn largest_heap(&self) -> u64;

    /// `largest` is the largest value in the cells, and is kept so.
    fn grow(&self, cells: &mut Cells, len: usize, largest: &mut usize, job: &mut Job<'_>) -> Result<()>;
}

impl<G: Game<Position: Heap>> Definition for G {
    fn largest_heap(&self) -> u64 {
        G::Position::LARGEST
    }

    fn grow(&self, cells: &mut Cells, len: usize, largest: &mut usize, job: &mut Job<'_>) -> Result<()> {
        // A byte for each value: setting a bit must first load its word, which the benchmark `marks` shows to cost over a tenth.
        let mut reached: Vec<bool> = Vec::new();
        for heap in cells.len()..len {
            // A power of two holds every nim-sum of the values so far.
            reached.clear();
            job.budget.lengthen(&mut reached, (*largest + 1).next_power_of_two(), false)?;
            let (value, moves) = value(self, cells, heap, &mut reached)?;
            cells.push(value, job.budget)?;
            *largest = value.max(*largest);
            job.spend(STEPS_PER_POSITION + moves, cells)?;
        }
        job.budget.release(reached.capacity());
        Ok(())
    }
}

/// A heap's value by the values before it, and the number of its moves. `reached` is as for [`Marker::mex`].
#[inline]
pub(crate) fn value<G: Game<Position: Heap>>(
    game: &G,
    cells: &Cells,
    heap: usize,
    reached: &mut [bool],
) -> Result<(usize, usize)> {
    let from = G::Position::narrow(heap as u64, Seal);
    let outcome = with_first_cells!(cells, heap, value_of => {
        let value_of = move |part: &G::Position| {
            let part = part.widen(Seal);
            part.try_into().ok().and_then(value_of).ok_or(part)
        };
        Marker::mex(game, &from, value_of, reached)
    });
    outcome.map_err(|part| Error::MoveDoesNotShrink { heap: heap as u64, part })
}

pub(crate) struct Marker<'a, F, E> {
    /// It fails for a part that is not earlier.
    value_of: F,
    reached: &'a mut [bool],
    /// The values that were given as such, and do not fit.
    beyond: &'a mut Vec<u64>,
    /// Checked at the end, since a panic in the loop over the moves would keep its state out of registers.
    has_room: bool,
    moves: usize,
    failure: Option<E>,
}

impl<F, E> Marker<'_, F, E> {
    /// A position's value, and the number of its moves. `reached` is clear, and holds every nim-sum of the known values.
    #[inline]
    pub(crate) fn mex<G: Game>(
        game: &G,
        from: &G::Position,
        value_of: F,
        reached: &mut [bool],
    ) -> Result<(usize, usize), E>
    where
        F: Fn(&G::Position) -> Result<u32, E>,
    {
        let mut beyond = Vec::new();
        let mut marker =
            Marker { value_of, reached, beyond: &mut beyond, has_room: true, moves: 0, failure: None };
        game.moves(from, &mut marker);
        assert!(marker.has_room, "the marks hold every nim-sum");
        marker.failure.map_or_else(|| Ok((mex_of_marks(marker.reached, marker.beyond), marker.moves)), Err)
    }
}

impl<P, F: Fn(&P) -> Result<u32, E>, E> Moves<P> for Marker<'_, F, E> {
    #[inline]
    fn to_sum(&mut self, parts: &[P]) {
        self.moves += 1;
        let mut sum = 0;
        for part in parts {
            match (self.value_of)(part) {
                Ok(value) => sum ^= value,
                Err(failure) => return self.failure = rarely(Some(failure)),
            }
        }
        match self.reached.get_mut(sum as usize) {
            Some(is_reached) => *is_reached = true,
            None => self.has_room = rarely(false),
        }
    }

    #[inline]
    fn to_value(&mut self, Nimber(value): Nimber) {
        match usize::try_from(value).ok().and_then(|value| self.reached.get_mut(value)) {
            Some(is_reached) => *is_reached = true,
            None => self.beyond.push(value),
        }
        self.moves += 1;
    }
}

/// Moves its branch out of the way of the loop.
#[cold]
#[inline]
fn rarely<T>(value: T) -> T {
    value
}

//! The definition, for any heap game: a heap's value is the mex of its options' values.
//!
//! This serves callers' games, and it is the oracle for every other engine.

use super::Job;
use crate::cells::{Cells, with_cells};
use crate::error::{Error, Result};
use crate::game::{Game, Heap, HeapConversion, Moves, Seal};

/// A caller's `moves` may take any time, so each heap counts as at least this many steps.
const STEPS_PER_HEAP: usize = 1 << 8;

/// `largest` is the largest value in the cells, and is kept so.
pub(crate) fn grow<G: Game<Position: Heap>>(
    game: &G,
    cells: &mut Cells,
    len: usize,
    largest: &mut usize,
    job: &mut Job<'_>,
) -> Result<()> {
    // A byte for each value: setting a bit must first load its word, which the benchmark `marks` shows to cost over a tenth.
    let mut reached: Vec<bool> = Vec::new();
    for heap in cells.len()..len {
        // A power of two holds every nim-sum of the values so far.
        reached.clear();
        job.budget.lengthen(&mut reached, (*largest + 1).next_power_of_two(), false)?;
        let moves = with_cells!(&*cells, value_of => mark_options(game, heap, value_of, &mut reached))?;
        let value = reached.iter().take_while(|&&is_reached| is_reached).count();
        cells.push(value, job.budget)?;
        *largest = value.max(*largest);
        job.spend(STEPS_PER_HEAP + moves, cells)?;
    }
    job.budget.release(reached.capacity());
    Ok(())
}

/// Returns the number of moves.
#[inline]
fn mark_options<G: Game<Position: Heap>>(
    game: &G,
    heap: usize,
    value_of: impl Fn(usize) -> u32,
    reached: &mut [bool],
) -> Result<usize> {
    let heap = heap as u64;
    let mut marker = Marker { heap, value_of, reached, moves: 0, too_large: None };
    game.moves(&G::Position::narrow(heap, Seal), &mut marker);
    marker.too_large.map_or(Ok(marker.moves), |part| Err(Error::MoveDoesNotShrink { heap, part }))
}

struct Marker<'a, F> {
    heap: u64,
    value_of: F,
    reached: &'a mut [bool],
    moves: usize,
    too_large: Option<u64>,
}

impl<P: Heap, F: Fn(usize) -> u32> Moves<P> for Marker<'_, F> {
    #[inline]
    fn to_sum(&mut self, parts: &[P]) {
        let mut value = 0;
        for part in parts.iter().map(|part| part.widen(Seal)) {
            if part >= self.heap {
                self.too_large = Some(part);
                return;
            }
            value ^= (self.value_of)(part as usize);
        }
        self.reached[value as usize] = true;
        self.moves += 1;
    }
}

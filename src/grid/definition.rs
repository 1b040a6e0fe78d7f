//! The definition, for any game on pairs. It is the oracle for rays and steps.

use super::pair::{Pair, PairConversion};
use crate::cells::{Cells, with_cells};
use crate::engine::generic::{Marker, STEPS_PER_POSITION};
use crate::engine::job::Job;
use crate::error::{Error, Result};
use crate::game::{Game, Seal};

/// Appends the values of a grid of this size, row by row.
pub(super) fn fill<G: Game<Position: Pair>>(
    game: &G,
    [height, width]: [usize; 2],
    cells: &mut Cells,
    job: &mut Job<'_>,
) -> Result<()> {
    let (mut reached, mut largest) = (Vec::new(), 0_usize);
    for index in 0..height * width {
        let (from, width) = ([index / width, index % width].map(|number| number as u64), width as u64);
        reached.clear();
        job.budget.lengthen(&mut reached, (largest + 1).next_power_of_two(), false)?;
        let outcome = with_cells!(&*cells, value_of => {
            let value_of = |part: &G::Position| match part.widen(Seal) {
                to @ [row, column] if to < from && column < width => Ok(value_of((row * width + column) as usize)),
                to => Err(to),
            };
            Marker::mex(game, &G::Position::narrow(from, Seal), value_of, &mut reached)
        });
        let (value, moves) = outcome.map_err(|to| Error::MoveLeavesGrid { from, to })?;
        cells.push(value, job.budget)?;
        largest = largest.max(value);
        job.spend(STEPS_PER_POSITION + moves, cells)?;
    }
    Ok(())
}

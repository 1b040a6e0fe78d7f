//! The losing positions alone, with a bit for each cell.
//!
//! A *slab* is the part of a box with one place on its first axis. It is a box too, of one axis less. A move belongs to the
//! *level* of the first axis that it changes.
//!
//! ```text
//! to solve a box, given the cells that win by a move out of it:
//!     if it is a row or small, sieve it
//!     else for each slab that has another cell:
//!         mark the cells that can move to a losing position in an earlier slab
//!         solve the slab
//! ```
//!
//! Under misère play, a cell without a move counts as won from the start.

use std::collections::BTreeSet;
use std::ops::Range;

use super::Lattice;
use super::reach::Reach;
use super::sieve::Sieve;
use super::slab::{Shift, Slab};
use crate::cells::Cells;
use crate::cells::sparse::SparseBits;
use crate::engine::job::Job;
use crate::engine::kernels::with_bit_instructions;
use crate::error::Result;
use crate::run::budget::Budget;
use crate::spec::cone::{Cone, Vector};

/// The most cells in a box of several axes that is sieved. The sieve has marks for each, and saves the work on tiny slabs.
pub(crate) const SMALL_BOX: usize = 512;

struct Level {
    reach: Reach,
    cost: usize,
}

struct Solver<'a, 'b> {
    sieve: Sieve,
    job: &'a mut Job<'b>,
    /// The cells before the current slab of the first level.
    done: usize,
}

pub(crate) fn losing_positions(lattice: &Lattice, is_misere: bool, job: &mut Job<'_>) -> Result<SparseBits> {
    let extent = &lattice.extent;
    let cells_from = |axis: usize| extent[axis..].iter().product::<usize>();
    let last = extent.len() - 1;
    let depth = (1..last).find(|&axis| cells_from(axis) <= SMALL_BOX).unwrap_or(last);
    let mut levels = Vec::new();
    for axis in 0..depth {
        let reach = Reach::new(&cut(lattice, axis..axis + 1, axis), &extent[axis + 1..], job.budget)?;
        levels.push(Level { cost: reach.cost(), reach });
    }
    let sieve = Sieve::new(&cut(lattice, depth..last + 1, depth - 1), &extent[depth..], job.budget)?;

    let mut movable = is_misere.then(|| Movable::new(lattice, job.budget)).transpose()?;

    let (top, deeper) = levels.split_first_mut().expect("a lattice has two axes");
    let (mut solver, mut found) = (Solver { sieve, job, done: 0 }, SparseBits::default());
    for place in 0..extent[0] {
        top.reach.advance();
        match &mut movable {
            Some(movable) => top.reach.current().0.complement(movable.in_slab(place, solver.job.budget)?),
            None => top.reach.current().0.clear(),
        }
        with_bit_instructions(
            solver.job.level,
            #[inline(always)]
            || solver.solve_slab(top, deeper),
        )?;
        for (start, word) in top.reach.current().1.words() {
            found.push(solver.done + start, word, solver.job.budget)?;
        }
        solver.done += cells_from(1);
    }
    Ok(found)
}

impl Solver<'_, '_> {
    /// Finds the losing positions of a box of the first of these levels.
    fn solve_box(
        &mut self,
        level: &mut Level,
        deeper: &mut [Level],
        won: &Slab,
        lost: &mut Slab,
    ) -> Result<()> {
        with_bit_instructions(
            self.job.level,
            #[inline(always)]
            || {
                let Some(first) = won.next_hole(0) else { return Ok(()) };
                let cells = level.reach.current().0.cells();
                level.reach.restart();
                for start in (first - first % cells..=won.last_hole()).step_by(cells) {
                    level.reach.advance();
                    level.reach.current().0.cut_from(won, start);
                    self.solve_slab(level, deeper)?;
                    for (cell, word) in level.reach.current().1.words() {
                        lost.insert(start + cell, word);
                    }
                }
                Ok(())
            },
        )
    }

    /// Finds the losing positions of a level's current slab.
    #[inline(always)]
    fn solve_slab(&mut self, level: &mut Level, deeper: &mut [Level]) -> Result<()> {
        level.reach.mark();
        let (won, lost) = level.reach.current();
        // No values are stored, so the watcher is shown none.
        let mut spend = |steps: usize| self.job.spend_at(steps, self.done, const { &Cells::U8(Vec::new()) });
        spend(level.cost)?;
        match deeper.split_first_mut() {
            Some((next, deeper)) => self.solve_box(next, deeper, won, lost),
            None => self.sieve.solve(won, lost, spend),
        }
    }
}

/// The cells of a slab that have a move. They only become more from slab to slab.
struct Movable<'a> {
    cells: Slab,
    all: Slab,
    extent: &'a [usize],
    /// Those that take too much from the first heap so far.
    bases: BTreeSet<&'a Vector>,
}

impl<'a> Movable<'a> {
    fn new(Lattice { extent, cones }: &'a Lattice, budget: &mut Budget) -> Result<Self> {
        let (extent, bases) = (&extent[1..], cones.iter().map(|cone| &cone.base).collect());
        let (cells, mut all) =
            (Slab::new(extent.iter().product(), budget)?, Slab::new(extent.iter().product(), budget)?);
        all.complement(&cells);
        Ok(Self { cells, all, extent, bases })
    }

    /// The slabs are asked for in order.
    fn in_slab(&mut self, place: usize, budget: &Budget) -> Result<&Slab> {
        while let Some(&base) = self.bases.first().filter(|base| base[0] as usize == place) {
            self.cells.add_shifted(&self.all, &Shift::new(&base[1..], self.extent, &mut budget.clone())?);
            self.bases.remove(base);
        }
        Ok(&self.cells)
    }
}

/// The moves whose first change is on one of these axes, given from the axis `start` on.
fn cut(lattice: &Lattice, axes: Range<usize>, start: usize) -> Vec<Cone> {
    let kept = Vec::from_iter(start..lattice.extent.len());
    lattice.leading_with(axes).iter().map(|cone| cone.on_axes(&kept)).collect()
}

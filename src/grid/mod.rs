//! Dense tables for games on pairs of numbers, such as Wythoff's game.
//!
//! ```
//! use grundy::Nimber;
//! use grundy::grid::{GrundyGrid, Rules};
//!
//! let grid = GrundyGrid::new(Rules::new().ray(1, 0).ray(0, 1).ray(1, 1), [100, 100])?;
//! assert_eq!(grid.get([3, 5]), Some(Nimber::ZERO));
//! assert_eq!(grid.zeros().nth(1), Some([1, 2]));
//! assert_eq!(grid.winning_move(&[[4, 5]])?.unwrap().to, [[3, 5]]);
//! assert_eq!(grid.observed_row_period(3).unwrap().period(), 6);
//! # Ok::<(), grundy::Error>(())
//! ```

mod definition;
mod pair;
mod rules;

use std::io::{self, Write};

use crate::cells::Cells;
use crate::engine::job::Job;
use crate::engine::lattice;
use crate::error::{Error, Result};
use crate::formats::write::write_array;
use crate::game::{Game, Seal};
use crate::number::nimber::Nimber;
use crate::period::observed::ObservedPeriod;
use crate::play::{Move, Quota, position_moves};
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;
use crate::run::workers::Workers;
pub use pair::Pair;
use pair::PairConversion;
pub use rules::Rules;

/// The values of all pairs below a size, where the first number is the row.
///
/// Every move must stay in the grid, and lead to earlier rows or to the left in the same row. [`Rules`] run on bitsets, and
/// any other game on the definition. The values take one, two or four bytes each, as they need.
#[derive(Clone, derive_more::Debug)]
#[debug("GrundyGrid({game:?}, {size:?})")]
pub struct GrundyGrid<G> {
    game: G,
    size: [u64; 2],
    /// Row by row.
    cells: Cells,
}

impl<G: Game<Position: Pair>> GrundyGrid<G> {
    /// The grid of so many rows and columns, computed with the default [`Options`].
    ///
    /// # Errors
    /// As for [`with_options`](Self::with_options).
    pub fn new(game: G, size: [u64; 2]) -> Result<Self> {
        Self::with_options(game, size, &Options::new())
    }

    /// The same under a memory limit, and with progress counted in cells. It runs on one thread.
    ///
    /// # Errors
    /// - [`Error::OutOfMemory`], before the work starts if the grid cannot fit even in the narrowest cells.
    /// - [`Error::InvalidRule`] for a ray or a step that takes nothing.
    /// - [`Error::MoveLeavesGrid`] if a move leads to a pair that is not earlier in the grid.
    /// - [`Error::LimitExceeded`] if a number does not fit the position type.
    /// - [`Error::Cancelled`] if the progress callback asks for it.
    pub fn with_options(game: G, size: [u64; 2], options: &Options) -> Result<Self> {
        if game
            .lines(Seal)
            .is_some_and(|lines| lines.rays.iter().chain(&lines.steps).any(|&taken| taken == [0, 0]))
        {
            return Err(Error::rule(
                "(0, 0)",
                "a ray or a step must take something, or the game would not shrink",
            ));
        }
        if size.iter().any(|len| len.saturating_sub(1) > G::Position::LARGEST) {
            return Err(Error::limit("a number of this position type", G::Position::LARGEST));
        }
        let (mut cells, mut budget) = (Cells::default(), Budget::new(options.memory_limit, 0));
        let len = u128::from(size[0]) * u128::from(size[1]);
        budget.admit(len)?;
        cells.reserve(len.try_into().unwrap_or(usize::MAX), &mut budget)?;

        let (mut reporter, mut workers) = (Reporter::new(options, Some(len as u64)), Workers::new(1));
        let mut watcher = |done: usize, _: &Cells| reporter.report(done as u64);
        let (job, shape) =
            (&mut Job::new(&mut budget, &mut workers, &mut watcher), size.map(|len| len as usize));
        match game.lines(Seal) {
            _ if len == 0 => {}
            Some(rules) => lattice::fill(rules, shape, &mut cells, job)?,
            None => definition::fill(&game, shape, &mut cells, job)?,
        }
        Ok(Self { game, size, cells })
    }

    /// The value of a pair, or `None` beyond the grid.
    #[inline]
    pub fn get(&self, pair: G::Position) -> Option<Nimber> {
        let ([row, column], [height, width]) = (pair.widen(Seal), self.size);
        (row < height && column < width).then(|| self.at(row * width + column))
    }

    /// The pairs of value 0, which the player to move loses, row by row.
    pub fn zeros(&self) -> impl Iterator<Item = G::Position> {
        let indices = (0..).zip(self.values()).filter(|&(_, value)| value == Nimber::ZERO);
        indices.map(|(index, _): (u64, _)| {
            G::Position::narrow([index / self.size[1], index % self.size[1]], Seal)
        })
    }

    /// The value of a sum of pairs. The player to move wins unless it is 0.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] for a pair beyond the grid.
    pub fn value_of_sum(&self, sum: &[G::Position]) -> Result<Nimber> {
        let beyond = |pair| {
            Error::argument(format!("{pair:?} is beyond the grid of {} by {}", self.size[0], self.size[1]))
        };
        sum.iter().map(|&pair| self.get(pair).ok_or_else(|| beyond(pair))).sum()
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
        self.moves(sum, Nimber::ZERO, Quota::all(Budget::default()))
    }

    /// A move that leaves the sum at `value`, if there is one. There always is for a smaller value.
    ///
    /// # Errors
    /// As for [`value_of_sum`](Self::value_of_sum).
    pub fn move_to(&self, sum: &[G::Position], value: Nimber) -> Result<Option<Move<G::Position>>> {
        Ok(self.moves(sum, value, Quota::one())?.pop())
    }

    fn moves(&self, sum: &[G::Position], goal: Nimber, quota: Quota) -> Result<Vec<Move<G::Position>>> {
        position_moves(&self.game, sum, goal, quota, |&pair| self.value_of_sum(&[pair]))
    }
}

impl<G> GrundyGrid<G> {
    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The numbers of rows and of columns.
    pub fn size(&self) -> [u64; 2] {
        self.size
    }

    /// All the values, row by row.
    pub fn values(&self) -> impl ExactSizeIterator<Item = Nimber> + Clone {
        (0..self.cells.len()).map(|index| self.at(index as u64))
    }

    /// The values of a row, or `None` beyond the grid.
    pub fn row(&self, row: u64) -> Option<impl ExactSizeIterator<Item = Nimber> + Clone> {
        let [height, width] = self.size;
        (row < height).then(|| (0..width as usize).map(move |column| self.at(row * width + column as u64)))
    }

    /// The least arithmetic period that a row shows. It may fail beyond the grid. Where its saltus equals its period, as in
    /// Wythoff's game, it is called *additive*.
    pub fn observed_row_period(&self, row: u64) -> Option<ObservedPeriod> {
        ObservedPeriod::arithmetic(self.row(row)?.len(), |column| {
            self.at(row * self.size[1] + column as u64).0
        })
    }

    /// Writes the values as a two-dimensional NumPy array, of `int64`.
    ///
    /// # Errors
    /// Those of the writer.
    pub fn write_npy(&self, writer: impl Write) -> io::Result<()> {
        let shape = format!("{}, {}", self.size[0], self.size[1]);
        write_array(writer, &shape, self.cells.largest().into(), self.values())
    }

    #[inline]
    fn at(&self, index: u64) -> Nimber {
        Nimber(self.cells.get(index as usize).into())
    }
}

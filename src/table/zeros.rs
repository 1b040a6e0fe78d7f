//! The losing heaps alone, which can be far cheaper than the values.

use std::fmt;
use std::sync::Arc;

use super::GrundyTable;
use super::grow::Goal;
use crate::cells::Cells;
use crate::engine::Job;
use crate::engine::layers::{Layer, Layers};
use crate::error::Result;
use crate::game::{Game, Heap, Seal};
use crate::period::Shape;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;
use crate::run::workers::Workers;
use crate::spec::{Set, Spec};
use crate::values::Values;

/// The heaps of value 0 below a limit.
///
/// For a sparse infinite subtraction set no other value is computed: the squares take well under one bit a heap.
/// Any other game goes through a table, which stops growing once the outcomes are proved periodic.
///
/// ```
/// use grundy::{Options, Subtraction, Zeros};
///
/// let zeros = Zeros::new(Subtraction::squares(), 20, &Options::new())?;
/// assert_eq!(zeros.iter().collect::<Vec<_>>(), [0, 2, 5, 7, 10, 12, 15, 17]);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone)]
pub struct Zeros(Source);

#[derive(Clone)]
enum Source {
    Listed(Layer),
    /// The shape is that of the outcomes, so only the zeros among the values mean anything.
    Table {
        cells: Arc<Cells>,
        shape: Option<Shape>,
        len: u64,
    },
}

impl Zeros {
    /// The zeros among heaps `0..len`.
    ///
    /// # Errors
    /// As for [`GrundyTable::grow`].
    pub fn new<G: Game<Position: Heap>>(game: G, len: u64, options: &Options) -> Result<Self> {
        let members = match game.spec(Seal) {
            Some(Spec::Subtraction(set)) if !matches!(set, Set::Finite(_) | Set::Primes) => set.members(),
            Some(Spec::Sequence(sequence)) => sequence.0(),
            _ => {
                let mut table = GrundyTable::empty(game);
                let shape = table.grow_towards(Goal::OutcomePeriod, len, options)?.map(|proof| proof.shape);
                return Ok(Self(Source::Table { cells: table.cells, shape, len }));
            }
        };
        let mut workers = Workers::new(options.checked_threads()?);
        let mut budget = Budget::new(options.memory_limit, 0);
        let mut reporter = Reporter::new(options, Some(len));
        let mut watcher = |done: usize, _: &Cells| reporter.report(done as u64);
        let job = &mut Job::new(&mut budget, &mut workers, &mut watcher);
        Ok(Self(Source::Listed(Layers::new(members).zeros(len.try_into().unwrap_or(usize::MAX), job)?)))
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        match &self.0 {
            Source::Listed(layer) => layer.len() as u64,
            Source::Table { cells, shape, len } => values(cells, *shape, *len).summary().zeros as u64,
        }
    }

    /// The heaps, ascending.
    pub fn iter(&self) -> impl Iterator<Item = u64> {
        let heaps: Box<dyn Iterator<Item = u64> + Send + Sync> = match &self.0 {
            Source::Listed(layer) => Box::new(layer.iter()),
            Source::Table { cells, shape, len } => Box::new(values(cells, *shape, *len).zeros()),
        };
        heaps
    }
}

fn values(cells: &Cells, shape: Option<Shape>, len: u64) -> Values<'_> {
    Values::new(cells, shape, None, (0, len.into()))
}

impl fmt::Debug for Zeros {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Zeros").finish_non_exhaustive()
    }
}

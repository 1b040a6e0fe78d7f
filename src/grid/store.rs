//! The numbers of a grid's cells, and the choice of the engine that finds them.

use super::layout::count;
use super::measure::Kind;
use crate::cells::Cells;
use crate::cells::sparse::SparseBits;
use crate::engine::job::Job;
use crate::engine::lattice::sets::{BestOptions, ValueSets};
use crate::engine::lattice::{Lattice, numbers, outcomes};
use crate::error::{Error, Result};
use crate::limits::GRID_CELLS;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;
use crate::run::workers::Workers;
use crate::spec::cone::Cone;

/// How a game's cells are filled.
pub(super) enum Method<'a> {
    Cones(&'a [Cone]),
    Definition(&'a mut dyn FnMut(&mut Cells, &mut Job<'_>) -> Result<()>),
}

#[derive(Clone)]
pub(super) enum Store {
    Numbers(Cells),
    /// The cells whose number is 0. All others have 1.
    Zeros(SparseBits),
}

impl Store {
    pub(super) fn fill(method: Method<'_>, kind: Kind, extent: &[u64], options: &Options) -> Result<Self> {
        let (len, mut cells, mut budget) =
            (count(extent), Cells::default(), Budget::new(options.memory_limit, 0));
        if len == 0 {
            return Ok(Self::Numbers(cells));
        }
        let keeps_zeros =
            matches!((&method, kind), (Method::Cones(_), Kind::Outcomes | Kind::MisereOutcomes));
        if !keeps_zeros {
            budget.admit(len)?;
            cells.reserve(len.try_into().unwrap_or(usize::MAX), &mut budget)?;
        } else if len > GRID_CELLS.into() {
            // The nearer cause may be that not even one slab of bits fits.
            budget.admit(len / u128::from(extent.iter().copied().max().unwrap_or(1)) / 8)?;
            return Err(Error::limit("the number of cells in a grid", GRID_CELLS));
        }

        let (mut reporter, mut workers) = (Reporter::new(options, Some(len as u64)), Workers::new(1));
        let mut watcher = |done: usize, _: &Cells| reporter.report(done as u64);
        let job = &mut Job::new(&mut budget, &mut workers, &mut watcher);
        let lattice = |cones| Lattice::new(cones, &Vec::from_iter(extent.iter().map(|&len| len as usize)));
        match (method, kind) {
            (Method::Definition(fill), _) => fill(&mut cells, job)?,
            (Method::Cones(cones), Kind::GrundyGrid) => {
                numbers::fill::<ValueSets>(&lattice(cones), &mut cells, job)?
            }
            (Method::Cones(cones), Kind::Remoteness) => {
                numbers::fill::<BestOptions>(&lattice(cones), &mut cells, job)?
            }
            (Method::Cones(cones), Kind::Outcomes | Kind::MisereOutcomes) => {
                return outcomes::losing_positions(&lattice(cones), kind == Kind::MisereOutcomes, job)
                    .map(Self::Zeros);
            }
        }
        Ok(Self::Numbers(cells))
    }

    /// `place` is as for [`SparseBits::contains`].
    #[inline]
    pub(super) fn number(&self, cell: usize, place: &mut usize) -> u32 {
        match self {
            Self::Numbers(cells) => cells.get(cell),
            Self::Zeros(zeros) => (!zeros.contains(cell, place)).into(),
        }
    }

    pub(super) fn lost_cells(&self, kind: Kind) -> Box<dyn Iterator<Item = usize> + Send + Sync + '_> {
        match self {
            Self::Numbers(cells) => {
                Box::new((0..cells.len()).filter(move |&cell| kind.is_lost(cells.get(cell))))
            }
            Self::Zeros(zeros) => Box::new(zeros.iter()),
        }
    }
}

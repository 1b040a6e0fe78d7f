//! A grid of any measure, of rules as data or of a Python function.

use std::sync::Arc;

use grundy::grid::{GrundyGrid, MisereOutcomes, Outcomes, Remoteness, Rules};
use grundy::search::Outcome;
use grundy::{Nimber, ObservedPeriod, Options};
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::array::{Dtype, array};
use crate::convert::{MoveFields, exception, move_fields};
use crate::game::{Either, Function, Position, either, map_either};
use crate::rules::{Shown, Tuple, TupleRule};
use crate::run::{Run, catching, or_unwind};

enum Grids {
    Values(Either<GrundyGrid<Rules<Tuple>>, GrundyGrid<Function<Tuple>>>),
    Outcomes(Either<Outcomes<Rules<Tuple>>, Outcomes<Function<Tuple>>>),
    Misere(Either<MisereOutcomes<Rules<Tuple>>, MisereOutcomes<Function<Tuple>>>),
    Remoteness(Either<Remoteness<Rules<Tuple>>, Remoteness<Function<Tuple>>>),
}

/// The same expression for each measure.
macro_rules! any_measure {
    ($grids:expr, $inner:pat => $body:expr) => {
        match &*$grids {
            Grids::Values($inner) => $body,
            Grids::Outcomes($inner) => $body,
            Grids::Misere($inner) => $body,
            Grids::Remoteness($inner) => $body,
        }
    };
}

/// The same for each measure and each kind of rule.
macro_rules! any_grid {
    ($grids:expr, $inner:pat => $body:expr) => {
        any_measure!($grids, grid => either!(grid, $inner => $body))
    };
}

/// An answer as an array holds it. There an outcome is 1 if the player to move loses.
trait Entry {
    fn entry(self) -> u64;
}

impl Entry for u64 {
    fn entry(self) -> u64 {
        self
    }
}

impl Entry for Nimber {
    fn entry(self) -> u64 {
        self.0
    }
}

impl Entry for Outcome {
    fn entry(self) -> u64 {
        (self == Self::Previous).into()
    }
}

/// Places on an axis: the first, the step, and how many.
type Places = (i64, i64, u64);

#[pyclass(frozen, module = "grundy._native")]
pub struct Grid(Arc<Grids>);

impl Grid {
    fn function(&self) -> Option<&Py<PyAny>> {
        any_measure!(self.0, grid => grid.python().map(|grid| &grid.game().options))
    }
}

#[pymethods]
impl Grid {
    #[new]
    fn new(py: Python<'_>, measure: String, shape: Tuple, rule: TupleRule, run: Run) -> PyResult<Self> {
        run.work(py, rule.function.is_some(), move |options| {
            macro_rules! grid {
                ($type:ident) => {
                    map_either!(rule.game()?, game => $type::with_options(game, shape, options)?)
                };
            }
            Ok(Self(Arc::new(match &measure[..] {
                "values" => Grids::Values(grid!(GrundyGrid)),
                "outcomes" => Grids::Outcomes(grid!(Outcomes)),
                "misere" => Grids::Misere(grid!(MisereOutcomes)),
                _ => Grids::Remoteness(grid!(Remoteness)),
            })))
        })
    }

    /// Those of the whole grid, or else of these places, which are in it.
    fn entries<'py>(
        &self,
        places: Option<Vec<Places>>,
        dtype: &Dtype<'py>,
        run: Run,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (len, entries): (u64, Box<dyn Iterator<Item = u64> + Send>) = match &places {
            None => {
                any_grid!(self.0, grid => (grid.values().len() as u64, Box::new(grid.values().map(Entry::entry))))
            }
            Some(places) => {
                let entry =
                    |index| any_grid!(self.0, grid => grid.get(place(places, index)).map(Entry::entry));
                let len = places.iter().fold(1, |len: u64, &(_, _, count)| len.saturating_mul(count));
                (len, Box::new((0..len).map_while(entry)))
            }
        };
        array(entries.map(|entry| [entry]), len, dtype, run.limits())
    }

    fn zeros(&self, py: Python<'_>, distinct: bool, run: Run) -> PyResult<Vec<Shown>> {
        let grids = self.0.clone();
        run.work(py, self.function().is_some(), move |options| {
            any_measure!(grids, grid => match grid {
                Either::BuiltIn(grid) if distinct => listed(|| grid.distinct_zeros(), options),
                grid => either!(grid, grid => listed(|| Ok(grid.zeros()), options)),
            })
        })
    }

    fn counterexample(&self, formula: &Bound<'_, PyAny>, of_values: bool) -> PyResult<Option<Shown>> {
        let py = formula.py();
        let claim = |tuple: &Tuple| {
            py.check_signals().and_then(|()| formula.call1((tuple.object(py)?,))?.extract::<u64>())
        };
        let claim = |tuple: &Tuple| or_unwind(claim(tuple));
        let found = catching(|| {
            Ok(match &*self.0 {
                Grids::Values(grid) if of_values => either!(grid, grid => grid.value_counterexample(claim)),
                Grids::Remoteness(grid) if of_values => {
                    either!(grid, grid => grid.value_counterexample(claim))
                }
                _ => any_grid!(self.0, grid => grid.counterexample(|tuple| claim(tuple) == 1)),
            })
        });
        Ok(found?.map(Shown))
    }

    /// The preperiod, the period and the saltus.
    fn period(&self, py: Python<'_>, axis: usize, through: Tuple) -> Option<(u64, u64, u64)> {
        let found: ObservedPeriod =
            py.detach(|| any_grid!(self.0, grid => grid.observed_period(axis, through)))?;
        Some((found.preperiod(), found.period(), found.saltus()))
    }

    fn value(&self, sum: Vec<Tuple>) -> PyResult<u64> {
        let Grids::Values(grid) = &*self.0 else { unreachable!("only values have sums") };
        either!(grid, grid => grid.value_of_sum(&sum)).map(u64::from).map_err(exception)
    }

    /// One winning move, all of them, or the best move. Only values take more than one tuple.
    fn moves(
        &self,
        py: Python<'_>,
        sum: Vec<Tuple>,
        wanted: String,
        run: Run,
    ) -> PyResult<Vec<MoveFields<Shown>>> {
        let grids = self.0.clone();
        run.work(py, self.function().is_some(), move |_| {
            macro_rules! winning {
                ($grid:expr, $from:expr) => {
                    either!($grid, grid => if wanted == "all" { grid.winning_moves($from)? } else { Vec::from_iter(grid.winning_move($from)?) })
                };
            }
            let moves = match &*grids {
                Grids::Remoteness(grid) if wanted == "best" => Vec::from_iter(either!(grid, grid => grid.best_move(&sum[0][..])?)),
                Grids::Values(grid) => winning!(grid, &sum),
                Grids::Outcomes(grid) => winning!(grid, &sum[0][..]),
                Grids::Misere(grid) => winning!(grid, &sum[0][..]),
                Grids::Remoteness(grid) => winning!(grid, &sum[0][..]),
            };
            Ok(move_fields(moves, Shown))
        })
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(self.function())
    }
}

/// The tuple that has this index among the places.
fn place(places: &[Places], mut index: u64) -> Tuple {
    let mut tuple = vec![0; places.len()];
    for (heap, &(first, step, count)) in tuple.iter_mut().zip(places).rev() {
        (*heap, index) = ((first + step * (index % count) as i64) as u64, index / count);
    }
    tuple
}

/// Counts the tuples first, so that a list that cannot fit is refused.
fn listed<I: Iterator<Item = Tuple>>(
    tuples: impl Fn() -> grundy::Result<I>,
    options: &Options,
) -> grundy::Result<Vec<Shown>> {
    // What a tuple and each of its numbers take, here and in Python together.
    let bytes = tuples()?.map(|tuple| 100 + 48 * tuple.len() as u128).sum();
    options.clone().setting_aside(bytes)?;
    Ok(tuples()?.map(Shown).collect())
}

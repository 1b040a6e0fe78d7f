//! A grid, of rays and steps or of a Python function.

use std::sync::Arc;

use grundy::grid::{GrundyGrid, Rules};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::array::{Dtype, array};
use crate::convert::{MoveFields, exception, move_fields};
use crate::game::{Either, Function, Position, either, map_either};
use crate::run::Run;

type Pair = [u64; 2];

impl Position for Pair {
    const KIND: &str = "a pair: a tuple of two whole numbers from 0 to 2**64 - 1";

    fn read(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        let numbers: Vec<u64> = object.extract()?;
        numbers.try_into().map_err(|_| PyTypeError::new_err(()))
    }

    fn object<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(<(u64, u64)>::from(*self).into_pyobject(py)?.into_any())
    }
}

#[pyclass(frozen, module = "grundy._native")]
pub struct Grid(Arc<Either<GrundyGrid<Rules>, GrundyGrid<Function<Pair>>>>);

#[pymethods]
impl Grid {
    #[new]
    fn new(
        py: Python<'_>,
        shape: Pair,
        rule: Option<Py<PyAny>>,
        rays: Vec<Pair>,
        steps: Vec<Pair>,
        run: Run,
    ) -> PyResult<Self> {
        let rules = rays.into_iter().fold(Rules::new(), |rules, [first, second]| rules.ray(first, second));
        let rules = steps.into_iter().fold(rules, |rules, [first, second]| rules.step(first, second));
        let game = rule.map_or(Either::BuiltIn(rules), |rule| Either::Python(Function::new(rule)));
        run.work(py, game.is_python(), move |options| {
            Ok(Self(Arc::new(map_either!(game, game => GrundyGrid::with_options(game, shape, options)?))))
        })
    }

    /// Row by row.
    fn values<'py>(&self, dtype: &Dtype<'py>, run: Run) -> PyResult<Bound<'py, PyAny>> {
        either!(&*self.0, grid => array(grid.values().map(|value| [value.0]), grid.values().len() as u64, dtype, run.limits()))
    }

    fn zeros(&self, py: Python<'_>, run: Run) -> PyResult<Vec<(u64, u64)>> {
        let grid = self.0.clone();
        run.work(py, grid.is_python(), move |_| {
            Ok(either!(&*grid, grid => grid.zeros().map(Pair::into).collect()))
        })
    }

    /// The preperiod, the period and the saltus.
    fn row_period(&self, py: Python<'_>, row: u64) -> Option<(u64, u64, u64)> {
        let found = py.detach(|| either!(&*self.0, grid => grid.observed_row_period(row)))?;
        Some((found.preperiod(), found.period(), found.saltus()))
    }

    fn value(&self, sum: Vec<Pair>) -> PyResult<u64> {
        either!(&*self.0, grid => grid.value_of_sum(&sum)).map(u64::from).map_err(exception)
    }

    fn moves(
        &self,
        py: Python<'_>,
        sum: Vec<Pair>,
        all: bool,
        run: Run,
    ) -> PyResult<Vec<MoveFields<(u64, u64)>>> {
        let grid = self.0.clone();
        run.work(py, grid.is_python(), move |_| {
            let moves = either!(&*grid, grid => match all {
                true => grid.winning_moves(&sum)?,
                false => Vec::from_iter(grid.winning_move(&sum)?),
            });
            Ok(move_fields(moves, Pair::into))
        })
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(self.0.python().map(|grid| &grid.game().options))
    }
}

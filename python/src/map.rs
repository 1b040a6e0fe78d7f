//! A map over any hashable Python objects.

use grundy::GrundyMap;

use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::convert::{MoveFields, move_fields};
use crate::game::Function;
use crate::hashed::{Hashed, idle, positions};
use crate::run::{Run, catching};

#[pyclass(module = "grundy._native")]
pub struct Map(GrundyMap<Function<Hashed>>);

#[pymethods]
impl Map {
    #[new]
    fn new(rule: Py<PyAny>, run: Run) -> Self {
        Self(GrundyMap::with_options(Function::new(rule), &run.options_here()))
    }

    fn __len__(map: &Bound<'_, Self>) -> PyResult<usize> {
        Ok(idle(map)?.0.len() as usize)
    }

    fn items(map: &Bound<'_, Self>) -> PyResult<Vec<(Py<PyAny>, u64)>> {
        Ok(idle(map)?.0.iter().map(|(position, value)| (position.object.clone(), value.0)).collect())
    }

    fn value(map: &Bound<'_, Self>, sum: Vec<Bound<'_, PyAny>>) -> PyResult<u64> {
        let (sum, mut map) = (positions(&sum)?, idle(map)?);
        catching(|| map.0.value_of_sum(&sum).map(u64::from))
    }

    fn moves(
        map: &Bound<'_, Self>,
        sum: Vec<Bound<'_, PyAny>>,
        all: bool,
    ) -> PyResult<Vec<MoveFields<Py<PyAny>>>> {
        let (sum, mut map) = (positions(&sum)?, idle(map)?);
        let moves = catching(|| match all {
            true => map.0.winning_moves(&sum),
            false => map.0.winning_move(&sum).map(Vec::from_iter),
        })?;
        Ok(move_fields(moves, |position| position.object))
    }

    fn remoteness(map: &Bound<'_, Self>, sum: Vec<Bound<'_, PyAny>>) -> PyResult<u64> {
        let (sum, mut map) = (positions(&sum)?, idle(map)?);
        catching(|| map.0.remoteness(&sum))
    }

    fn best_move(map: &Bound<'_, Self>, sum: Vec<Bound<'_, PyAny>>) -> PyResult<Vec<MoveFields<Py<PyAny>>>> {
        let (sum, mut map) = (positions(&sum)?, idle(map)?);
        Ok(move_fields(Vec::from_iter(catching(|| map.0.best_move(&sum))?), |position| position.object))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.0.game().options)?;
        self.0.iter().try_for_each(|(position, _)| visit.call(&position.object))
    }
}

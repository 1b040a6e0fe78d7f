//! A map over any hashable Python objects.

use std::hash::{Hash, Hasher};

use grundy::GrundyMap;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::convert::{MoveFields, move_fields};
use crate::game::{Function, Position};
use crate::run::{Run, catching, or_unwind};

#[derive(Clone)]
struct Hashed {
    hash: isize,
    object: Py<PyAny>,
}

impl Hash for Hashed {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.hash.hash(hasher);
    }
}

/// As the keys of a `dict` compare.
impl PartialEq for Hashed {
    fn eq(&self, other: &Self) -> bool {
        let is_equal = || or_unwind(Python::attach(|py| self.object.bind(py).eq(&other.object)));
        self.hash == other.hash && (self.object.is(&other.object) || is_equal())
    }
}

impl Eq for Hashed {}

impl Position for Hashed {
    const KIND: &str = "hashable";

    fn read(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self { hash: object.hash()?, object: object.clone().unbind() })
    }

    fn object<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(self.object.bind(py).clone())
    }
}

fn positions(sum: &[Bound<'_, PyAny>]) -> PyResult<Vec<Hashed>> {
    sum.iter().map(Hashed::read).collect()
}

#[pyclass(module = "grundy._native")]
pub struct Map(GrundyMap<Function<Hashed>>);

fn idle<'py>(map: &Bound<'py, Map>) -> PyResult<PyRefMut<'py, Map>> {
    let cause = "a map takes one call at a time, and its own rule or another thread is in one";
    map.try_borrow_mut().map_err(|_| PyValueError::new_err(cause))
}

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

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.0.game().options)?;
        self.0.iter().try_for_each(|(position, _)| visit.call(&position.object))
    }
}

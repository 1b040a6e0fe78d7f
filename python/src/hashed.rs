//! Any hashable Python object, as a position.

use std::hash::{Hash, Hasher};

use pyo3::PyClass;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pyclass::boolean_struct::False;

use crate::game::Position;
use crate::run::or_unwind;

#[derive(Clone)]
pub struct Hashed {
    hash: isize,
    pub object: Py<PyAny>,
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

pub fn positions(sum: &[Bound<'_, PyAny>]) -> PyResult<Vec<Hashed>> {
    sum.iter().map(Hashed::read).collect()
}

/// A map or a search, unless it is at work.
pub fn idle<'py, T: PyClass<Frozen = False>>(solver: &Bound<'py, T>) -> PyResult<PyRefMut<'py, T>> {
    let cause = "a map or a search takes one call at a time, and its own rule or another thread is in one";
    solver.try_borrow_mut().map_err(|_| PyValueError::new_err(cause))
}

//! A table that never changes, so that any thread may read it. To grow is to make another.

use std::path::PathBuf;

use grundy::{GrundyTable, Options};
use num_bigint::BigUint;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::array::Dtype;
use crate::convert::{exception, integer, naturals};
use crate::game::{Rule, Tables, either, map_either};
use crate::run::Run;
use crate::values::Heaps;

#[pyclass(frozen, module = "grundy._native")]
pub struct Table(pub Tables);

impl Table {
    fn make(
        py: Python<'_>,
        is_python: bool,
        run: &Run,
        make: impl FnOnce(&Options) -> grundy::Result<Tables> + Send + 'static,
    ) -> PyResult<Self> {
        run.work(py, is_python, |options| {
            let table = make(options)?;
            // The search for a proof is made now, so that `value` never takes long.
            either!(&table, table => table.proof());
            Ok(Self(table))
        })
    }
}

#[pymethods]
impl Table {
    #[new]
    fn new(rule: Rule) -> Self {
        Self(map_either!(rule, game => GrundyTable::empty(game)))
    }

    #[staticmethod]
    fn load(py: Python<'_>, rule: Rule, path: PathBuf, run: Run) -> PyResult<Self> {
        Self::make(py, rule.is_python(), &run, |options| {
            Ok(map_either!(rule, game => GrundyTable::load(game, path, options)?))
        })
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| either!(&self.0, table => table.save(path))).map_err(exception)
    }

    fn grown(&self, py: Python<'_>, stop: u64, run: Run) -> PyResult<Self> {
        let mut table = self.0.clone();
        Self::make(py, table.is_python(), &run, move |options| {
            either!(&mut table, table => table.grow(stop, options)).map(|()| table)
        })
    }

    fn reaching(&self, py: Python<'_>, sum: Vec<BigUint>, run: Run) -> PyResult<Self> {
        let (mut table, sum) = (self.0.clone(), naturals(&sum)?);
        Self::make(py, table.is_python(), &run, move |options| {
            either!(&mut table, table => table.reach(&sum, options)).map(|()| table)
        })
    }

    fn __len__(&self) -> usize {
        either!(&self.0, table => table.len() as usize)
    }

    fn values<'py>(&self, heaps: Heaps, dtype: &Dtype<'py>, run: Run) -> PyResult<Bound<'py, PyAny>> {
        either!(&self.0, table => heaps.of_table(table, dtype, &run))
    }

    fn value(&self, sum: Vec<BigUint>) -> PyResult<BigUint> {
        either!(&self.0, table => table.value_of_sum(&naturals(&sum)?)).map(integer).map_err(exception)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(self.0.python().map(|table| &table.game().options))
    }
}

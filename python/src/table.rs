//! A table that never changes, so that any thread may read it. To grow is to make another.

use std::path::PathBuf;

use grundy::grid::Remoteness;
use grundy::{GrundyTable, Options};
use num_bigint::BigUint;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::array::{Dtype, array};
use crate::convert::{MoveFields, exception, integer, move_fields, naturals};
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

    fn remoteness<'py>(table: Py<Self>, dtype: &Dtype<'py>, run: Run) -> PyResult<Bound<'py, PyAny>> {
        let found: Vec<u64> = run.work(dtype.py(), table.get().0.is_python(), move |options| {
            either!(&table.get().0, table => {
                let options = options.clone().setting_aside(u128::from(table.len()) * size_of::<u64>() as u128)?;
                Ok(table.remoteness(&options)?.values().collect())
            })
        })?;
        array(found.iter().map(|&remoteness| [remoteness]), found.len() as u64, dtype, run.limits())
    }

    fn best_move(table: Py<Self>, py: Python<'_>, heap: u64, run: Run) -> PyResult<Vec<MoveFields<u64>>> {
        run.work(py, table.get().0.is_python(), move |options| {
            let size = [heap.saturating_add(1)];
            let best = either!(&table.get().0, table => Remoteness::with_options(table.game(), size, options)?.best_move(heap)?);
            Ok(move_fields(Vec::from_iter(best), |heap| heap))
        })
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(self.0.python().map(|table| &table.game().options))
    }
}

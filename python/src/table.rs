//! A table that never changes, so that any thread may read it. To grow is to make another.

use std::path::PathBuf;
use std::sync::Arc;

use grundy::{GrundyTable, Options, Ruleset};
use num_bigint::BigUint;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::array::Dtype;
use crate::convert::{MoveFields, exception, integer, move_fields, naturals};
use crate::game::{Either, Function, Rule, either, map_either};
use crate::run::Run;
use crate::values::Heaps;

type Inner = Either<GrundyTable<Ruleset>, GrundyTable<Function<u64>>>;

#[pyclass(frozen, module = "grundy._native")]
pub struct Table(Arc<Inner>);

impl Table {
    fn make(
        py: Python<'_>,
        is_python: bool,
        run: &Run,
        make: impl FnOnce(&Options) -> grundy::Result<Inner> + Send + 'static,
    ) -> PyResult<Self> {
        run.work(py, is_python, |options| {
            let table = make(options)?;
            // The search for a proof is made now, so that `value` never takes long.
            either!(&table, table => table.proved_period());
            Ok(Self(Arc::new(table)))
        })
    }
}

#[pymethods]
impl Table {
    #[new]
    fn new(rule: Rule) -> Self {
        Self(Arc::new(map_either!(rule, game => GrundyTable::empty(game))))
    }

    #[staticmethod]
    fn load(py: Python<'_>, rule: Rule, path: PathBuf, run: Run) -> PyResult<Self> {
        Self::make(py, rule.is_python(), &run, |options| {
            Ok(map_either!(rule, game => GrundyTable::load(game, path, options)?))
        })
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        py.detach(|| either!(&*self.0, table => table.save(path))).map_err(exception)
    }

    fn grown(&self, py: Python<'_>, stop: u64, run: Run) -> PyResult<Self> {
        let mut table = Inner::clone(&self.0);
        Self::make(py, table.is_python(), &run, move |options| {
            either!(&mut table, table => table.grow(stop, options)).map(|()| table)
        })
    }

    fn __len__(&self) -> usize {
        either!(&*self.0, table => table.len() as usize)
    }

    fn values<'py>(&self, heaps: Heaps, dtype: &Dtype<'py>, run: Run) -> PyResult<Bound<'py, PyAny>> {
        either!(&*self.0, table => heaps.of_table(table, dtype, &run))
    }

    fn value(&self, sum: Vec<BigUint>) -> PyResult<BigUint> {
        either!(&*self.0, table => table.large_value(&naturals(&sum)?)).map(integer).map_err(exception)
    }

    fn moves(
        &self,
        py: Python<'_>,
        sum: Vec<BigUint>,
        all: bool,
        run: Run,
    ) -> PyResult<Vec<MoveFields<BigUint>>> {
        let (table, sum) = (self.0.clone(), naturals(&sum)?);
        run.work(py, table.is_python(), move |options| {
            let moves = either!(&*table, table => match all {
                true => table.large_winning_moves(&sum, options)?,
                false => Vec::from_iter(table.large_winning_move(&sum)?),
            });
            Ok(move_fields(moves, integer))
        })
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(self.0.python().map(|table| &table.game().options))
    }
}

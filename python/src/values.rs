//! Values, statistics and zeros of a range of heaps.

use std::fs::File;
use std::num::NonZero;
use std::path::PathBuf;

use grundy::{GrundyTable, Options, Values, Zeros};
use pyo3::prelude::*;

use crate::array::{Dtype, array, bytes};
use crate::convert::{exception, file_exception, json};
use crate::game::{Rule, Tables, either, map_either};
use crate::run::Run;

/// A table's values that are copied at once: enough to hide the set-up, and far too few to delay Ctrl-C.
const RUN_LEN: u64 = 1 << 16;

/// A Python `range`.
#[derive(Clone, Copy, FromPyObject)]
pub struct Heaps {
    pub start: u64,
    pub stop: u64,
    pub step: NonZero<u64>,
}

impl Heaps {
    fn len(self) -> u64 {
        self.stop.saturating_sub(self.start).div_ceil(self.step.get())
    }

    /// The heaps up to the last of these.
    fn reach(self) -> u64 {
        self.len().checked_sub(1).map_or(0, |steps| self.start + steps * self.step.get() + 1)
    }

    fn values<G>(self, table: &GrundyTable<G>) -> grundy::Result<Values<'_>> {
        Ok(table.values_in(self.start..self.reach())?.every(self.step))
    }

    pub fn of_table<'py, G: Sync>(
        self,
        table: &GrundyTable<G>,
        dtype: &Dtype<'py>,
        run: &Run,
    ) -> PyResult<Bound<'py, PyAny>> {
        let values = self.values(table).map_err(exception)?;
        // Stored values are copied quickest in runs. But a table for a thin array may stream, and would replay for each run.
        if bytes(self.len(), dtype) < self.reach().into() {
            return array(values.map(|value| [value.0]), self.len(), dtype, run.limits());
        }
        let span = self.step.get().saturating_mul(RUN_LEN);
        let runs = (self.start..self.reach()).step_by(span as usize).map(|first| {
            let values = table.values_in(first..first.saturating_add(span).min(self.reach()));
            values.expect("the table has the whole range").every(self.step).map(u64::from)
        });
        array(runs, self.len(), dtype, run.limits())
    }
}

fn grown(rule: Rule, len: u64, options: &Options) -> grundy::Result<Tables> {
    let mut table = map_either!(rule, game => GrundyTable::empty(game));
    either!(&mut table, table => table.grow_until_periodic(len, options)).map(|_| table)
}

#[pyfunction]
pub fn values<'py>(rule: Rule, heaps: Heaps, dtype: &Dtype<'py>, run: Run) -> PyResult<Bound<'py, PyAny>> {
    let bytes = bytes(heaps.len(), dtype);
    let table = run.work(dtype.py(), rule.is_python(), move |options| {
        grown(rule, heaps.reach(), &options.clone().setting_aside(bytes)?)
    })?;
    either!(&table, table => heaps.of_table(table, dtype, &run))
}

/// The summary, the rare values and the histogram, as a JSON list.
#[pyfunction]
pub fn stats(py: Python<'_>, rule: Rule, heaps: Heaps, histogram: bool, run: Run) -> PyResult<String> {
    run.work(py, rule.is_python(), move |options| {
        let table = grown(rule, heaps.reach(), options)?;
        let values = either!(&table, table => heaps.values(table))?;
        let histogram = histogram.then(|| values.histogram(options)).transpose()?;
        Ok(json((values.summary(), values.rare_values(), histogram)))
    })
}

#[pyfunction]
pub fn zeros<'py>(rule: Rule, stop: u64, dtype: &Dtype<'py>, run: Run) -> PyResult<Bound<'py, PyAny>> {
    let is_python = rule.is_python();
    listed(is_python, dtype, &run, move |options| either!(rule, game => Zeros::new(game, stop, options)))
}

#[pyfunction]
pub fn first_zeros<'py>(rule: Rule, count: u64, dtype: &Dtype<'py>, run: Run) -> PyResult<Bound<'py, PyAny>> {
    let is_python = rule.is_python();
    listed(is_python, dtype, &run, move |options| either!(rule, game => Zeros::first(game, count, options)))
}

fn listed<'py>(
    is_python: bool,
    dtype: &Dtype<'py>,
    run: &Run,
    find: impl FnOnce(&Options) -> grundy::Result<Zeros> + Send + 'static,
) -> PyResult<Bound<'py, PyAny>> {
    let (count, zeros) =
        run.work(dtype.py(), is_python, |options| find(options).map(|zeros| (zeros.count(), zeros)))?;
    array(zeros.iter().map(|heap| [heap]), count, dtype, run.limits())
}

#[pyfunction]
pub fn write_bfile(py: Python<'_>, path: PathBuf, terms: Vec<u64>, offset: u64) -> PyResult<()> {
    let written = py.detach(|| grundy::write_bfile(File::create(&path)?, terms, offset));
    written.map_err(|cause| file_exception(path, &cause))
}

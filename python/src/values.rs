//! Values, statistics and zeros of a range of heaps.

use std::num::NonZero;

use grundy::stream::Stream;
use grundy::{GrundyTable, Options, Values, Zeros};
use pyo3::prelude::*;

use crate::array::{Dtype, array, bytes};
use crate::convert::{exception, json};
use crate::game::{Rule, either, map_either};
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

    fn of_stream<G>(self, stream: &Stream<G>) -> grundy::Result<Values<'_>> {
        Ok(stream.values_in(self.start..self.reach())?.every(self.step))
    }

    pub fn of_table<'py, G: Sync>(
        self,
        table: &GrundyTable<G>,
        dtype: &Dtype<'py>,
        run: &Run,
    ) -> PyResult<Bound<'py, PyAny>> {
        table.values_in(self.start..self.reach()).map_err(exception)?;
        let span = self.step.get().saturating_mul(RUN_LEN);
        let runs = (self.start..self.reach()).step_by(span as usize).map(|first| {
            let values = table.values_in(first..first.saturating_add(span).min(self.reach()));
            values.expect("the table has the whole range").every(self.step).map(u64::from)
        });
        array(runs, self.len(), dtype, run.limits())
    }
}

fn grown<G: grundy::Game<Position = u64>>(game: G, len: u64, options: &Options) -> grundy::Result<Stream<G>> {
    let mut stream = Stream::new(game);
    stream.grow_until_periodic(len, options).map(|_| stream)
}

#[pyfunction]
pub fn values<'py>(rule: Rule, heaps: Heaps, dtype: &Dtype<'py>, run: Run) -> PyResult<Bound<'py, PyAny>> {
    let (py, bytes) = (dtype.py(), bytes(heaps.len(), dtype));
    // A stream makes its values twice. That pays only where the array is far smaller than a table would be.
    if bytes >= heaps.reach().into() {
        let table = run.work(py, rule.is_python(), move |options| {
            let options = options.clone().setting_aside(bytes)?;
            Ok(map_either!(rule, game => {
                let mut table = GrundyTable::empty(game);
                table.grow(heaps.reach(), &options).map(|()| table)?
            }))
        })?;
        return either!(&table, table => heaps.of_table(table, dtype, &run));
    }
    let stream = run.work(py, rule.is_python(), move |options| {
        let options = options.clone().setting_aside(bytes)?;
        Ok(map_either!(rule, game => grown(game, heaps.reach(), &options)?))
    })?;
    let values = either!(&stream, stream => heaps.of_stream(stream)).map_err(exception)?;
    array(values.map(|value| [value.0]), heaps.len(), dtype, run.limits())
}

/// The summary, the rare values and the histogram, as a JSON list.
#[pyfunction]
pub fn stats(py: Python<'_>, rule: Rule, heaps: Heaps, histogram: bool, run: Run) -> PyResult<String> {
    run.work(py, rule.is_python(), move |options| {
        let stream = map_either!(rule, game => grown(game, heaps.reach(), options)?);
        let values = either!(&stream, stream => heaps.of_stream(stream))?;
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

//! The independent checker.

use std::num::NonZeroUsize;
use std::thread::available_parallelism;

use grundy_verify::{Certificate, Error, Selection};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rayon::ThreadPoolBuilder;

use crate::run::Run;

fn exception(error: Error) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// What a certificate's file claims, in words, and the number of its segments.
#[pyfunction]
pub fn claim(py: Python<'_>, contents: &[u8]) -> PyResult<(String, usize)> {
    let certificate = py.detach(|| Certificate::read(contents)).map_err(exception)?;
    Ok((certificate.claim(), certificate.segments()))
}

/// The number of segments in the shard, all of which hold.
#[pyfunction]
pub fn check(
    py: Python<'_>,
    contents: &[u8],
    shard: (NonZeroUsize, NonZeroUsize),
    run: Run,
) -> PyResult<usize> {
    let certificate = py.detach(|| Certificate::read(contents)).map_err(exception)?;
    // Unlike rayon's global pool, one that ends with the call is safe across a fork.
    let pool = ThreadPoolBuilder::new().num_threads(run.threads.min(available_parallelism()?.get())).build();
    let pool =
        pool.map_err(|cause| PyValueError::new_err(format!("the threads cannot be started: {cause}")))?;
    let coverage = run.watched(py, move |watch| {
        let (selection, total) =
            (Selection { shard: Some(shard), ..Selection::default() }, certificate.segments());
        pool.install(|| certificate.check_watched(selection, |held| watch.note(held as u64, total as u64)))
    });
    Ok(coverage?.map_err(exception)?.checked)
}

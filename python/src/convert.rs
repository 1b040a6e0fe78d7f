//! Errors, numbers, moves and records, as Python has them.

use std::io;
use std::path::PathBuf;

use grundy::{Error, Move, Natural};
use num_bigint::BigUint;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyValueError};
use pyo3::prelude::*;
use serde::Serialize;

/// The fields of a `grundy.Move`.
pub type MoveFields<P> = (usize, P, Vec<P>, u64);

pub fn exception(error: Error) -> PyErr {
    match error {
        Error::OutOfMemory { .. } => PyMemoryError::new_err(error.to_string()),
        Error::Io { path, cause, .. } => file_exception(path, &cause),
        _ => PyValueError::new_err(error.to_string()),
    }
}

pub fn file_exception(path: PathBuf, cause: &io::Error) -> PyErr {
    PyOSError::new_err((cause.raw_os_error(), cause.kind().to_string(), path.into_os_string()))
}

pub fn naturals(sum: &[BigUint]) -> PyResult<Vec<Natural>> {
    sum.iter().map(|heap| heap.to_string().parse().map_err(exception)).collect()
}

pub fn integer(natural: Natural) -> BigUint {
    natural.to_string().parse().expect("a natural prints its digits")
}

pub fn move_fields<P: Clone, Q>(moves: Vec<Move<P>>, convert: impl Fn(P) -> Q) -> Vec<MoveFields<Q>> {
    let fields = |Move { index, from, to, to_value, .. }| (index, from, to, to_value.0);
    moves.into_iter().map(|found| fields(found.map(&convert))).collect()
}

/// Records cross as JSON, so that they have the command's fields.
pub fn json(record: impl Serialize) -> String {
    serde_json::to_string(&record).expect("a record has only text for keys")
}

//! Guesses at a pattern, as JSON.

use grundy::GrundyTable;
use grundy::guess::Guess;
use pyo3::prelude::*;

use crate::convert::json;
use crate::game::{Rule, either};
use crate::run::Run;

#[pyfunction]
pub fn guess_of_rule(py: Python<'_>, rule: Rule, stop: Option<u64>, run: Run) -> PyResult<String> {
    run.work(py, rule.is_python(), move |options| {
        either!(rule, game => Guess::of_table(&mut GrundyTable::empty(game), stop, options)).map(json)
    })
}

#[pyfunction]
pub fn guess_of_terms(py: Python<'_>, terms: Vec<u64>, offset: u64, run: Run) -> PyResult<String> {
    run.beside(py, move |_| Guess::with_offset(terms, offset).map(json))
}

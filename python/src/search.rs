//! Searches of a Python function's game, under either play.

use std::path::PathBuf;

use crate::period::CHECKPOINT_INTERVAL;
use grundy::{misere, search};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::convert::{MoveFields, move_fields};
use crate::game::{Function, Position};
use crate::hashed::{Hashed, idle, positions};
use crate::run::{Run, catching, or_unwind};

enum Play {
    Normal(search::Search<Function<Hashed>>),
    Misere(misere::Search<Function<Hashed>>),
}

macro_rules! either_play {
    ($play:expr, $search:ident => $body:expr) => {
        match $play {
            Play::Normal($search) => $body,
            Play::Misere($search) => $body,
        }
    };
}

#[pyclass(module = "grundy._native")]
pub struct Search(Play);

/// A Python function of a position, as a hint.
fn hint<T>(
    function: Py<PyAny>,
    read: fn(&Bound<'_, PyAny>) -> PyResult<T>,
) -> impl Fn(&Hashed) -> T + Send + Sync {
    move |position| or_unwind(Python::attach(|py| read(&function.bind(py).call1((position.object(py)?,))?)))
}

#[pymethods]
impl Search {
    #[new]
    fn new(
        rule: Py<PyAny>,
        hints: [Option<Py<PyAny>>; 3],
        checkpoint: Option<(Bound<'_, PyAny>, PathBuf)>,
        run: Run,
    ) -> PyResult<Self> {
        let [canonical, difficulty, key] = hints;
        let search = search::Search::with_options(Function::new(rule), &run.options_here().threads(1));
        let search = canonical
            .into_iter()
            .fold(search, |search, function| search.canonical(hint(function, Hashed::read)));
        let search = difficulty
            .into_iter()
            .fold(search, |search, function| search.difficulty(hint(function, |number| number.extract())));
        let mut search = key
            .into_iter()
            .fold(search, |search, function| search.key(hint(function, |number| number.extract())));
        if let Some((start, path)) = checkpoint {
            let start = Hashed::read(&start)?;
            search = catching(|| search.resume(&start, path, CHECKPOINT_INTERVAL))?;
        }
        Ok(Self(Play::Normal(search)))
    }

    #[staticmethod]
    fn misere(rule: Py<PyAny>, run: Run) -> Self {
        Self(Play::Misere(misere::Search::with_options(Function::new(rule), &run.options_here())))
    }

    fn value(search: &Bound<'_, Self>, sum: Vec<Bound<'_, PyAny>>) -> PyResult<u64> {
        let (sum, mut search) = (positions(&sum)?, idle(search)?);
        let Play::Normal(search) = &mut search.0 else {
            return Err(PyValueError::new_err("misère play has no such value"));
        };
        catching(|| search.value_of_sum(&sum).map(u64::from))
    }

    fn outcome(search: &Bound<'_, Self>, sum: Vec<Bound<'_, PyAny>>) -> PyResult<String> {
        let (sum, mut search) = (positions(&sum)?, idle(search)?);
        catching(|| Ok(either_play!(&mut search.0, search => search.outcome(&sum))?.to_string()))
    }

    fn moves(
        search: &Bound<'_, Self>,
        sum: Vec<Bound<'_, PyAny>>,
        all: bool,
    ) -> PyResult<Vec<MoveFields<Py<PyAny>>>> {
        let (sum, mut search) = (positions(&sum)?, idle(search)?);
        let moves = catching(|| match all {
            true => either_play!(&mut search.0, search => search.winning_moves(&sum)),
            false => either_play!(&mut search.0, search => search.winning_move(&sum)).map(Vec::from_iter),
        })?;
        Ok(move_fields(moves, |position| position.object))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&either_play!(&self.0, search => search.game()).options)
    }
}

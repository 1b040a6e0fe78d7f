//! A rule from Python: a spelling, or a function from a position to its options.

use std::fmt;
use std::marker::PhantomData;

use grundy::{Game, GrundyTable, Moves, Nimber, Ruleset};
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};

use crate::convert::exception;
use crate::run::or_unwind;

/// Options between two looks at the signals, in case the function is native and its options never end.
const OPTIONS_PER_LOOK: usize = 1 << 12;

/// One thing, for either kind of rule. A game that wrapped both would lose the tuned engines and the proofs.
#[derive(Clone)]
pub enum Either<B, P> {
    BuiltIn(B),
    Python(P),
}

/// The same expression for either kind.
macro_rules! either {
    ($either:expr, $inner:pat => $body:expr) => {
        match $either {
            $crate::game::Either::BuiltIn($inner) => $body,
            $crate::game::Either::Python($inner) => $body,
        }
    };
}

/// The same, where the result has the kind too.
macro_rules! map_either {
    ($either:expr, $inner:pat => $body:expr) => {
        match $either {
            $crate::game::Either::BuiltIn($inner) => $crate::game::Either::BuiltIn($body),
            $crate::game::Either::Python($inner) => $crate::game::Either::Python($body),
        }
    };
}

pub(crate) use {either, map_either};

impl<B, P> Either<B, P> {
    pub fn python(&self) -> Option<&P> {
        if let Self::Python(inner) = self { Some(inner) } else { None }
    }

    pub fn is_python(&self) -> bool {
        self.python().is_some()
    }
}

pub type Rule = Either<Ruleset, Function<u64>>;
pub type Tables = Either<GrundyTable<Ruleset>, GrundyTable<Function<u64>>>;

impl FromPyObject<'_, '_> for Rule {
    type Error = PyErr;

    fn extract(rule: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match rule.cast::<PyString>() {
            Ok(spelling) => spelling.to_str()?.parse().map(Self::BuiltIn).map_err(exception),
            Err(_) => Ok(Self::Python(Function::new(rule.to_owned().unbind()))),
        }
    }
}

/// The canonical spelling.
#[pyfunction]
pub fn resolve(py: Python<'_>, rule: &str) -> PyResult<String> {
    py.detach(|| Ruleset::resolve(rule).map(|game| game.to_string())).map_err(exception)
}

pub trait Position: Sized {
    /// What it must be, for a message.
    const KIND: &str;

    fn read(object: &Bound<'_, PyAny>) -> PyResult<Self>;

    fn object<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>>;

    fn is_sum(option: &Bound<'_, PyAny>) -> bool {
        option.is_instance_of::<PyList>()
    }
}

impl Position for u64 {
    const KIND: &str = "a heap: a whole number from 0 to 2**64 - 1";

    fn read(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        object.extract()
    }

    fn object<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(self.into_pyobject(py)?.into_any())
    }

    fn is_sum(option: &Bound<'_, PyAny>) -> bool {
        option.is_instance_of::<PyTuple>() || option.is_instance_of::<PyList>()
    }
}

/// Several options, which are known only by their values.
#[pyclass(frozen, module = "grundy._native")]
pub struct OptionValues(Vec<u64>);

#[pymethods]
impl OptionValues {
    #[new]
    fn new(values: Vec<u64>) -> Self {
        Self(values)
    }
}

/// A Python function as a game. Its exceptions [unwind](or_unwind).
#[derive(Clone)]
pub struct Function<P> {
    pub options: Py<PyAny>,
    position: PhantomData<fn(P)>,
}

impl<P: Position> Function<P> {
    pub fn new(options: Py<PyAny>) -> Self {
        Self { options, position: PhantomData }
    }

    fn list(&self, py: Python<'_>, from: &P, moves: &mut impl Moves<P>) -> PyResult<()> {
        let from = from.object(py)?;
        let read = |part: &Bound<'_, PyAny>| {
            P::read(part).map_err(|cause| {
                let message = || format!("a move from {from:?} leaves {part:?}, which is not {}", P::KIND);
                match cause {
                    _ if cause.is_instance_of::<PyOverflowError>(py) => PyValueError::new_err(message()),
                    _ if cause.is_instance_of::<PyTypeError>(py) => PyTypeError::new_err(message()),
                    _ => cause,
                }
            })
        };
        let mut parts = Vec::new();
        py.check_signals()?;
        for (count, option) in (1..).zip(self.options.bind(py).call1((&from,))?.try_iter()?) {
            let option = option?;
            if P::is_sum(&option) {
                parts.clear();
                option.try_iter()?.try_for_each(|part| read(&part?).map(|part| parts.push(part)))?;
                moves.to_sum(&parts);
            } else if let Ok(values) = option.cast_exact::<OptionValues>() {
                values.get().0.iter().for_each(|&value| moves.to_value(Nimber(value)));
            } else {
                moves.to(read(&option)?);
            }
            if moves.has_enough() {
                break;
            }
            if count % OPTIONS_PER_LOOK == 0 {
                py.check_signals()?;
            }
        }
        Ok(())
    }
}

impl<P: Position> Game for Function<P> {
    type Position = P;

    fn moves(&self, from: &P, moves: &mut impl Moves<P>) {
        or_unwind(Python::attach(|py| self.list(py, from, moves)));
    }
}

/// Its name in a pickled table, which is beside the function itself.
impl<P> fmt::Display for Function<P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a Python function")
    }
}

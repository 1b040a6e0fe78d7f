//! The rules of a game on tuples: data, or a Python function.

use grundy::grid::Rules;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::game::{Either, Function, Position};

pub type Tuple = Vec<u64>;
type Amounts = Vec<i64>;

impl Position for Tuple {
    const KIND: &str = "a tuple of whole numbers from 0 to 2**64 - 1";

    fn read(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        object.extract()
    }

    fn object<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(PyTuple::new(py, self)?.into_any())
    }
}

/// A tuple on its way to Python, which would make a list of a `Vec`.
pub struct Shown(pub Tuple);

impl<'py> IntoPyObject<'py> for Shown {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        self.0.object(py)
    }
}

/// A `grundy._rules.Moves`.
#[derive(FromPyObject)]
pub struct TupleRule {
    pub function: Option<Py<PyAny>>,
    /// Its name, its heaps, and how many a move touches.
    family: Option<(String, usize, Vec<usize>)>,
    rays: Vec<Amounts>,
    steps: Vec<Amounts>,
    cones: Vec<(Amounts, Vec<Amounts>)>,
    symmetric: bool,
}

impl TupleRule {
    pub fn game(self) -> grundy::Result<Either<Rules<Tuple>, Function<Tuple>>> {
        if let Some(function) = self.function {
            return Ok(Either::Python(Function::new(function)));
        }
        let family =
            match self.family.as_ref().map(|(name, heaps, touched)| (&name[..], *heaps, &touched[..])) {
                None => Ok(Rules::new()),
                Some(("wythoff", heaps, [])) => Rules::wythoff(heaps),
                Some(("moore", heaps, &[touched])) => Rules::moore(heaps, touched),
                Some(("exact", heaps, &[touched])) => Rules::exact(heaps, touched),
                Some(("circular", heaps, &[touched])) => Rules::circular(heaps, touched),
                Some(("slow", heaps, touched)) => Rules::slow(heaps, touched.iter().copied()),
                Some(_) => unreachable!("the package makes no other family"),
            };
        let rules = family?.rays(self.rays)?.steps(self.steps)?;
        let rules = self
            .cones
            .into_iter()
            .try_fold(rules, |rules, (base, generators)| rules.cone(base, generators))?;
        if self.symmetric { rules.symmetric() } else { Ok(rules) }.map(Either::BuiltIn)
    }
}

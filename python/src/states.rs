//! The proved period of a heap with a state.

use grundy::grid::{HeapWithState, ProvedStates};
use num_bigint::BigUint;
use pyo3::prelude::*;

use crate::array::{Dtype, array};
use crate::convert::{exception, naturals};
use crate::run::Run;

#[pyclass(frozen, module = "grundy._native")]
pub struct States(ProvedStates);

#[pymethods]
impl States {
    #[staticmethod]
    fn prove(py: Python<'_>, moves: Vec<(u64, u64, u64)>, to: u64, run: Run) -> PyResult<Option<Self>> {
        run.beside(py, move |options| {
            Ok(HeapWithState::new(moves)?.prove_period(to.saturating_add(1), options)?.map(Self))
        })
    }

    /// The number of states, the preperiod and the period.
    fn describe(&self) -> (u64, u64, u64) {
        (self.0.game().states(), self.0.preperiod(), self.0.period())
    }

    fn period_of(&self, state: u64) -> PyResult<(u64, u64)> {
        self.0.period_of(state).map_err(exception)
    }

    fn value(&self, heap: BigUint, state: u64) -> PyResult<u64> {
        self.0.value(&naturals(&[heap])?[0], state).map(u64::from).map_err(exception)
    }

    /// Heap by heap.
    fn values<'py>(&self, stop: u64, dtype: &Dtype<'py>, run: Run) -> PyResult<Bound<'py, PyAny>> {
        let states = self.0.game().states();
        let rows = (0..stop).map(|heap| {
            (0..).map_while(move |state| Some(self.0.value(heap, state).ok()?.0)).take(states as usize)
        });
        array(rows, stop.saturating_mul(states), dtype, run.limits())
    }

    fn winning_moves(&self, heap: BigUint, state: u64) -> PyResult<Vec<(u64, u64)>> {
        self.0.winning_moves(&naturals(&[heap])?[0], state).map_err(exception)
    }
}

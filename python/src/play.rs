//! Values and moves of sums of heaps, from whatever holds the game.

use grundy::Natural;
use num_bigint::BigUint;
use pyo3::prelude::*;

use crate::convert::{MoveFields, integer, move_fields, naturals};
use crate::game::either;
use crate::misere::Quotient;
use crate::period::Proof;
use crate::run::Run;
use crate::table::Table;

#[derive(FromPyObject)]
pub enum Solver {
    Table(Py<Table>),
    Proof(Py<Proof>),
    Quotient(Py<Quotient>),
}

/// One winning move, or all.
#[pyfunction]
pub fn moves(
    py: Python<'_>,
    solver: Solver,
    sum: Vec<BigUint>,
    all: bool,
    run: Run,
) -> PyResult<Vec<MoveFields<BigUint>>> {
    let sum: Vec<Natural> = naturals(&sum)?;
    let calls_python = match &solver {
        Solver::Table(table) => table.get().0.is_python(),
        Solver::Proof(_) => false,
        Solver::Quotient(quotient) => quotient.get().0.is_python(),
    };
    let found = run.work(py, calls_python, move |options| match (&solver, all) {
        (Solver::Table(table), true) => {
            either!(&table.get().0, table => table.winning_moves_within(&sum, options))
        }
        (Solver::Table(table), false) => {
            either!(&table.get().0, table => table.winning_move(&sum).map(Vec::from_iter))
        }
        (Solver::Proof(proof), true) => proof.get().proof.winning_moves_within(&sum, options),
        (Solver::Proof(proof), false) => Ok(Vec::from_iter(proof.get().proof.winning_move(&sum))),
        (Solver::Quotient(quotient), true) => {
            either!(&quotient.get().0, quotient => quotient.winning_moves(&sum))
        }
        (Solver::Quotient(quotient), false) => {
            either!(&quotient.get().0, quotient => quotient.winning_move(&sum).map(Vec::from_iter))
        }
    })?;
    Ok(move_fields(found, integer))
}

//! Misère quotients and genera.

use std::sync::Arc;

use grundy::Ruleset;
use grundy::misere::{self, Genera, Limits};
use num_bigint::BigUint;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::convert::{MoveFields, exception, integer, json, move_fields, naturals};
use crate::game::{Either, Function, Rule, either, map_either};
use crate::run::Run;

#[pyclass(frozen, module = "grundy._native")]
pub struct Quotient(Arc<Either<misere::Quotient<Ruleset>, misere::Quotient<Function<u64>>>>);

#[pymethods]
impl Quotient {
    #[new]
    fn new(
        py: Python<'_>,
        rule: Rule,
        to: u64,
        max_row: Option<u64>,
        max_nodes: Option<u64>,
        run: Run,
    ) -> PyResult<Self> {
        let limits = max_row.into_iter().fold(Limits::new(), Limits::row);
        let (len, limits) = (to.saturating_add(1), max_nodes.into_iter().fold(limits, Limits::nodes));
        run.work(py, rule.is_python(), move |options| {
            let quotient =
                map_either!(rule, game => misere::Quotient::solve_within(game, len, limits, options)?);
            Ok(Self(Arc::new(quotient)))
        })
    }

    /// The overview, the presentation, the P-portion, the pretending function and the growth, as a JSON list.
    fn describe(&self, py: Python<'_>) -> String {
        let names = |elements: &mut dyn Iterator<Item = misere::Element<'_>>| {
            elements.map(|element| element.to_string()).collect::<Vec<_>>()
        };
        py.detach(|| {
            either!(&*self.0, quotient => json((
                quotient.overview(),
                quotient.presentation(),
                names(&mut quotient.p_portion()),
                names(&mut (0..quotient.heaps()).filter_map(|heap| quotient.pretend(heap))),
                quotient.growth(),
            )))
        })
    }

    fn outcome(&self, sum: Vec<BigUint>) -> PyResult<String> {
        let outcome = either!(&*self.0, quotient => quotient.large_outcome(&naturals(&sum)?));
        Ok(outcome.map_err(exception)?.to_string())
    }

    fn moves(
        &self,
        py: Python<'_>,
        sum: Vec<BigUint>,
        all: bool,
        run: Run,
    ) -> PyResult<Vec<MoveFields<BigUint>>> {
        let (quotient, sum) = (self.0.clone(), naturals(&sum)?);
        run.work(py, quotient.is_python(), move |options| {
            let moves = either!(&*quotient, quotient => match all {
                true => quotient.large_winning_moves(&sum, options)?,
                false => Vec::from_iter(quotient.large_winning_move(&sum)?),
            });
            Ok(move_fields(moves, integer))
        })
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(self.0.python().map(|quotient| &quotient.game().options))
    }
}

/// For each heap: its genus, its normal and misère values, and whether it is tame.
#[pyfunction]
pub fn genera(py: Python<'_>, rule: Rule, stop: u64, run: Run) -> PyResult<Vec<(String, u64, u64, bool)>> {
    run.work(py, rule.is_python(), move |options| {
        let genera = either!(rule, game => Genera::new(game, stop, options))?;
        let fields = |(genus, is_tame): (&misere::Genus, bool)| {
            (genus.to_string(), genus.normal_value().0, genus.misere_value(), is_tame)
        };
        Ok(genera.iter().map(fields).collect())
    })
}

//! Misère quotients and genera.

use grundy::Ruleset;
use grundy::misere::{self, Genera, Limits, Player};
use num_bigint::BigUint;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::convert::{MoveFields, exception, integer, json, move_fields, naturals};
use crate::game::{Either, Function, Rule, either, map_either};
use crate::run::Run;

#[pyclass(frozen, module = "grundy._native")]
pub struct Quotient(pub Either<misere::Quotient<Ruleset>, misere::Quotient<Function<u64>>>);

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
            Ok(Self(map_either!(rule, game => misere::Quotient::solve_within(game, len, limits, options)?)))
        })
    }

    /// The overview, the presentation, the P-portion, the pretending function and the growth, as a JSON list.
    fn describe(&self, py: Python<'_>) -> String {
        let names = |elements: &mut dyn Iterator<Item = misere::Element<'_>>| {
            elements.map(|element| element.to_string()).collect::<Vec<_>>()
        };
        py.detach(|| {
            either!(&self.0, quotient => json((
                quotient.overview(),
                quotient.presentation(),
                names(&mut quotient.p_portion()),
                names(&mut (0..quotient.heaps()).filter_map(|heap| quotient.pretend(heap))),
                quotient.growth(),
            )))
        })
    }

    fn outcome(&self, sum: Vec<BigUint>) -> PyResult<String> {
        let outcome = either!(&self.0, quotient => quotient.outcome(&naturals(&sum)?));
        Ok(outcome.map_err(exception)?.to_string())
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(self.0.python().map(|quotient| &quotient.game().options))
    }
}

/// Who wins the sum, and one winning move or all.
#[pyfunction]
pub fn misere_play(
    py: Python<'_>,
    rule: Rule,
    sum: Vec<BigUint>,
    all: bool,
    run: Run,
) -> PyResult<(String, Vec<MoveFields<BigUint>>)> {
    let sum = naturals(&sum)?;
    let (outcome, moves) = run.work(py, rule.is_python(), move |options| {
        either!(rule, game => if all { Player::new(game).all_moves() } else { Player::new(game) }.play(&sum, options))
    })?;
    Ok((outcome.to_string(), move_fields(moves, integer)))
}

/// A heap's genus, its normal and misère values, and whether it is tame.
type GenusFields = (String, u64, u64, bool);

/// The genera that were found, and the exception that ended them early.
#[pyfunction]
pub fn genera(
    py: Python<'_>,
    rule: Rule,
    stop: u64,
    run: Run,
) -> PyResult<(Vec<GenusFields>, Option<PyErr>)> {
    run.work(py, rule.is_python(), move |options| {
        let (genera, ending) = either!(rule, game => Genera::as_far_as_possible(game, stop, options));
        let fields = |(genus, is_tame): (&misere::Genus, bool)| {
            (genus.to_string(), genus.normal_value().0, genus.misere_value(), is_tame)
        };
        Ok((genera.iter().map(fields).collect(), ending.err().map(exception)))
    })
}

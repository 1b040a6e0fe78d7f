//! The search for a period, and certificates.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use grundy::stream::{self, Stream};
use grundy::{Game, Options, Ruleset, Theorem};
use num_bigint::BigUint;
use pyo3::prelude::*;

use crate::convert::{MoveFields, exception, integer, json, move_fields, naturals};
use crate::game::{Either, Rule, either};
use crate::run::Run;

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);

/// The report as JSON, and the certificate if the proof has one.
#[pyfunction]
pub fn period(
    py: Python<'_>,
    rule: Rule,
    to: Option<u64>,
    checkpoint: Option<PathBuf>,
    run: Run,
) -> PyResult<(String, Option<Certificate>)> {
    let (default, has_certificate) =
        (default_last(&rule), !matches!(rule, Either::BuiltIn(Ruleset::ByResidue(_))));
    run.work(py, rule.is_python(), move |options| {
        either!(rule, game => {
            let stream = searched(game, to, default, checkpoint, options)?;
            let certificate = if has_certificate { stream.certificate(options)? } else { None };
            Ok((json(stream.period_report(options)?), certificate.map(Certificate::new)))
        })
    })
}

/// As far as `grundy period` goes, and for a function as far as for the slowest codes.
fn default_last(rule: &Rule) -> u64 {
    let is_octal = |code: &Ruleset| matches!(code, Ruleset::Octal(_));
    match rule {
        Either::BuiltIn(Ruleset::ByResidue(game)) if game.codes().iter().all(is_octal) => 50_000,
        Either::BuiltIn(Ruleset::TakeAndBreak(_) | Ruleset::ByResidue(_)) | Either::Python(_) => 5_000,
        Either::BuiltIn(_) => 1_000_000,
    }
}

fn searched<G: Game<Position = u64> + Display>(
    game: G,
    to: Option<u64>,
    default: u64,
    checkpoint: Option<PathBuf>,
    options: &Options,
) -> grundy::Result<Stream<G>> {
    let mut stream = match checkpoint {
        Some(path) => Stream::resume(game, path, CHECKPOINT_INTERVAL, options)?,
        None => Stream::new(game),
    };
    // With `to`, a longer checkpoint must not change the answer.
    stream.truncate(to.map_or(u64::MAX, |last| last.saturating_add(1)))?;
    stream.grow_until_periodic(to.unwrap_or(default).saturating_add(1), options).map(|_| stream)
}

#[pyclass(frozen, module = "grundy._native")]
pub struct Certificate {
    inner: Arc<stream::Certificate>,
    #[pyo3(get)]
    text: String,
}

impl Certificate {
    fn new(certificate: stream::Certificate) -> Self {
        Self { text: json(&certificate) + "\n", inner: Arc::new(certificate) }
    }
}

#[pymethods]
impl Certificate {
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf, run: Run) -> PyResult<Self> {
        run.beside(py, |options| stream::Certificate::load(path, options).map(Self::new))
    }

    fn value(&self, py: Python<'_>, sum: Vec<BigUint>, run: Run) -> PyResult<BigUint> {
        let (certificate, sum) = (self.inner.clone(), naturals(&sum)?);
        // That theorem's values are in a table, and a look at one takes far less than a thread.
        if certificate.theorem() == Theorem::GuySmith {
            return certificate.large_value(&sum).map(integer).map_err(exception);
        }
        run.beside(py, move |_| certificate.large_value(&sum).map(integer))
    }

    fn moves(
        &self,
        py: Python<'_>,
        sum: Vec<BigUint>,
        all: bool,
        run: Run,
    ) -> PyResult<Vec<MoveFields<BigUint>>> {
        let (certificate, sum) = (self.inner.clone(), naturals(&sum)?);
        run.beside(py, move |options| {
            let moves = match all {
                true => certificate.large_winning_moves(&sum, options)?,
                false => Vec::from_iter(certificate.large_winning_move(&sum)?),
            };
            Ok(move_fields(moves, integer))
        })
    }
}

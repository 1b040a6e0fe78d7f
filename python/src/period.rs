//! The search for a period, and proofs with their certificates.

use std::path::PathBuf;
use std::time::Duration;

use grundy::{Error, GrundyTable, Options, ProvedPeriod, Theorem};
use num_bigint::BigUint;
use pyo3::prelude::*;

use crate::convert::{integer, json, naturals};
use crate::game::{Rule, either, map_either};
use crate::run::Run;

pub const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);

/// The report as JSON, and the proof. `warn` is called if the checkpoint cannot be locked.
#[pyfunction]
pub fn period(
    py: Python<'_>,
    rule: Rule,
    to: Option<u64>,
    checkpoint: Option<PathBuf>,
    warn: Py<PyAny>,
    run: Run,
) -> PyResult<(String, Option<Proof>)> {
    let (is_python, has_checkpoint) = (rule.is_python(), checkpoint.is_some());
    let table = run.work(py, is_python, move |options| {
        Ok(map_either!(rule, game => match checkpoint {
            Some(path) => GrundyTable::resume(game, path, CHECKPOINT_INTERVAL, options)?,
            None => GrundyTable::empty(game),
        }))
    })?;
    if has_checkpoint && !either!(&table, table => table.has_locked_checkpoint()) {
        warn.call0(py)?;
    }
    run.work(py, is_python, move |options| {
        either!(table, mut table => {
            let report = table.search_period(to.map(|last| last.saturating_add(1)), options)?;
            Ok((json(report), table.proof().map(|proof| Proof::new(proof, options)).transpose()?))
        })
    })
}

#[pyclass(frozen, module = "grundy._native")]
pub struct Proof {
    pub proof: ProvedPeriod,
    /// The text of its file, if it has one.
    #[pyo3(get)]
    certificate: Option<String>,
}

impl Proof {
    fn new(proof: ProvedPeriod, options: &Options) -> grundy::Result<Self> {
        let certificate = match proof.certificate(options) {
            Err(Error::InvalidArgument { .. }) => None,
            certificate => Some(json(certificate?) + "\n"),
        };
        Ok(Self { proof, certificate })
    }
}

#[pymethods]
impl Proof {
    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf, run: Run) -> PyResult<Self> {
        run.beside(py, |options| Self::new(ProvedPeriod::load(path, options)?, options))
    }

    fn value(&self, py: Python<'_>, sum: Vec<BigUint>, run: Run) -> PyResult<BigUint> {
        let (proof, sum) = (self.proof.clone(), naturals(&sum)?);
        // The other theorems' values are stored, and a look at one takes far less time than starting a thread.
        match proof.theorem() {
            Theorem::SparseSpace | Theorem::Window => {
                run.beside(py, move |_| Ok(integer(proof.value_of_sum(&sum))))
            }
            _ => Ok(integer(proof.value_of_sum(&sum))),
        }
    }
}

//! The rules of a family, and the records of a list of rules.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use grundy::misere::Limits;
use grundy::{Family, Natural, Options, Sweep};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::{exception, json};
use crate::run::{Run, Watch};

/// What a record takes at least, as a Python `dict` and on its way there.
const RECORD_BYTES: u128 = 1_000;

#[derive(FromPyObject)]
pub enum Source {
    Pattern(String),
    File(PathBuf),
    Listed(Vec<String>),
}

#[pyfunction]
pub fn rules(
    py: Python<'_>,
    family: Source,
    size: Option<u64>,
    max: Option<u64>,
    distinct: bool,
    run: Run,
) -> PyResult<Vec<String>> {
    let largest = |text: &str| text.trim().strip_prefix("subsets:")?.parse::<Natural>().ok()?.to_u64();
    let misplaced =
        || PyValueError::new_err("size goes only with subsets:M, and max with sub:a,b,a+b or the like");
    let family = match (family, size, max) {
        (Source::Pattern(text), None, None) => text.parse(),
        (Source::Pattern(text), Some(size), None) => {
            Family::subsets(largest(&text).ok_or_else(misplaced)?, size)
        }
        (Source::Pattern(text), None, Some(max)) => Family::linear(&text, max),
        (Source::File(path), None, None) => py.detach(|| Family::from_file(path)),
        (Source::Listed(rules), None, None) => Ok(Family::from_iter(rules)),
        _ => return Err(misplaced()),
    };
    let family = family.map_err(exception)?;
    // The limit of a run is for each game, so the records answer to what is free.
    Options::new().setting_aside(family.size_hint().0 as u128 * RECORD_BYTES).map_err(exception)?;
    let family = if distinct { family.distinct() } else { family };
    let list = |watch: Arc<Watch>| family.take_while(|_| watch.note(0, 0).is_continue()).collect();
    run.watched::<grundy::Result<_>>(py, list)?.map_err(exception)
}

/// Each record as JSON.
#[pyfunction]
pub fn sweep(
    py: Python<'_>,
    rules: Vec<String>,
    to: u64,
    outcomes: bool,
    misere: bool,
    run: Run,
) -> PyResult<Vec<String>> {
    run.beside(py, move |options| {
        let (sweep, mut records) = (Sweep::new(Family::from_iter(rules), to.saturating_add(1)), Vec::new());
        let mut keep = |record: String| {
            records.push(record);
            ControlFlow::Continue(())
        };
        if misere {
            sweep.run_misere(Limits::new(), options, |record| keep(json(&record)))?;
        } else {
            let sweep = if outcomes { sweep.outcomes() } else { sweep };
            sweep.run(options, |record| keep(json(&record)))?;
        }
        Ok(records)
    })
}

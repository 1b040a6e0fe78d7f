//! Many games, one to a thread: the periods of a family, or anything else from their tables.

mod combinations;
mod family;
mod in_order;
mod linear;
mod list;
#[cfg(feature = "serde")]
mod serialized;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

#[cfg(doc)]
use crate::error::Error;
use crate::error::Result;
use crate::game::{Game, Heap};
use crate::games::Ruleset;
use crate::misere::{Limits, Quotient, Record};
use crate::period::report::PeriodReport;
use crate::run::options::Options;
use crate::table::GrundyTable;
use crate::values::{RareValues, Summary};
pub use family::Family;
use in_order::Items;

/// One rule's result in a sweep.
#[derive(Debug)]
#[non_exhaustive]
pub struct SweepRecord {
    /// The canonical rule, or the text as it was given if it does not parse.
    pub rule: String,
    /// Its period, or why there is no report.
    pub report: Result<PeriodReport>,
    /// The file that the rule's set was read from, if it names one.
    pub file: Option<PathBuf>,
    /// The totals of the values of the report's `heaps`.
    pub summary: Option<Summary>,
    /// The rare heaps among those, as from [`Values::rare_values`](crate::Values::rare_values).
    pub rare: Option<RareValues>,
    /// As from [`Ruleset::standard_form`].
    pub standard: Option<(Ruleset, u64)>,
}

/// A search for the period of every game in a [`Family`].
///
/// ```
/// use std::ops::ControlFlow;
/// use grundy::{Finding, Options, Sweep};
///
/// let mut longest = 0;
/// Sweep::new("subsets:10".parse()?, 100_000).run(&Options::new(), |record| {
///     if let Ok(Finding::Proved(pattern, _)) = record.report.map(|report| report.finding) {
///         longest = longest.max(pattern.period());
///     }
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(longest, 58);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Debug)]
pub struct Sweep {
    family: Family,
    len: u64,
    outcomes: bool,
}

impl Sweep {
    /// Runs each game until it proves a period or has `len` heaps.
    pub fn new(family: Family, len: u64) -> Self {
        Self { family, len, outcomes: false }
    }

    /// Looks for the period of wins and losses, instead of that of the values.
    #[must_use]
    pub fn outcomes(self) -> Self {
        Self { outcomes: true, ..self }
    }

    /// Calls `receive` on the calling thread with each record, in the family's order, until it returns `Break`.
    ///
    /// Rules are read as by [`Ruleset::resolve`]. A rule that is invalid or too large gives a record with its error,
    /// and the sweep goes on. A memory limit applies to each game, so that the records do not depend on the threads.
    ///
    /// # Errors
    /// [`Error::Cancelled`], the errors of reading the family's file (after the records before them), and
    /// [`Error::InvalidArgument`] if the threads cannot be started.
    pub fn run(
        self,
        options: &Options,
        mut receive: impl FnMut(SweepRecord) -> ControlFlow<()>,
    ) -> Result<()> {
        let Self { mut family, len, outcomes } = self;
        let rules = Items { total: family.remaining(), source: &mut family, bytes: String::len };
        in_order::run(rules, options, &|rule, options| solve(rule, len, outcomes, options), &mut receive)
    }

    /// The same for each game's misère quotient, as from [`Quotient::solve_within`]. [`outcomes`](Self::outcomes) changes nothing.
    ///
    /// # Errors
    /// As for [`run`](Self::run).
    pub fn run_misere(
        self,
        limits: Limits,
        options: &Options,
        mut receive: impl FnMut(Record) -> ControlFlow<()>,
    ) -> Result<()> {
        let Self { mut family, len, .. } = self;
        let solve = |text: String, options: &Options| {
            let (rule, game, file) = resolve(text);
            let quotient = game.and_then(|game| Quotient::solve_within(game, len, limits, options));
            Record { rule, overview: quotient.map(|quotient| quotient.overview()), file }
        };
        let rules = Items { total: family.remaining(), source: &mut family, bytes: String::len };
        in_order::run(rules, options, &solve, &mut receive)
    }

    /// Hands each game's table of heaps `0..len` to `inspect`, one game to a thread, and returns the results in the
    /// games' order. The games may be your own. A memory limit applies to each.
    ///
    /// ```
    /// use grundy::{Octal, Options, Sweep};
    ///
    /// let games = (0..8).map(|last| Octal::from_digits(&[0, 1, last]).unwrap());
    /// let largest = Sweep::map(games, 100, &Options::new(), |table| table.values().summary().max.0)?;
    /// assert_eq!((largest.len(), largest[5]), (8, 2));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    /// That of the first game whose table fails to [`grow`](GrundyTable::grow), [`Error::Cancelled`], and
    /// [`Error::InvalidArgument`] if the threads cannot be started.
    pub fn map<G: Game<Position: Heap> + Send, T: Send>(
        games: impl IntoIterator<Item = G>,
        len: u64,
        options: &Options,
        inspect: impl Fn(GrundyTable<G>) -> T + Sync,
    ) -> Result<Vec<T>> {
        let games = games.into_iter();
        let (least, most) = games.size_hint();
        let games = Items {
            total: (Some(least) == most).then_some(least as u64),
            source: &mut games.map(Ok),
            bytes: |_| 0,
        };
        let work = |game: G, options: &Options| {
            let mut table = GrundyTable::empty(game);
            table.grow(len, options).map(|()| inspect(table))
        };
        let (mut results, mut outcome) = (Vec::new(), Ok(()));
        in_order::run(games, options, &work, &mut |result| {
            outcome = result.map(|result| results.push(result));
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        outcome.map(|()| results)
    }
}

/// The rule as a record gives it, its game, and the file of its set.
fn resolve(text: String) -> (String, Result<Ruleset>, Option<PathBuf>) {
    let file = Ruleset::file_in(&text).map(Path::to_owned);
    match Ruleset::resolve(&text) {
        Ok(game) => (game.to_string(), Ok(game), file),
        Err(error) => (text, Err(error), file),
    }
}

fn solve(text: String, len: u64, outcomes: bool, options: &Options) -> SweepRecord {
    let (rule, game, file) = resolve(text);
    let standard = game.as_ref().ok().and_then(Ruleset::standard_form);
    let findings = game.and_then(|game| search(game, len, outcomes, options));
    let (summary, rare) = findings.as_ref().map_or((None, None), |&(_, summary, rare)| (Some(summary), rare));
    SweepRecord { rule, report: findings.map(|(report, ..)| report), file, summary, rare, standard }
}

fn search(
    game: Ruleset,
    len: u64,
    outcomes: bool,
    options: &Options,
) -> Result<(PeriodReport, Summary, Option<RareValues>)> {
    let mut table = GrundyTable::empty(game);
    let report = if outcomes {
        table.search_outcome_period(len, options)?
    } else {
        table.search_period(len, options)?
    };
    // A stream has its totals at hand, and past its proof it met no new value and no rare heap.
    let values =
        table.values_in(..if table.core.store.course().is_some() { table.len() } else { report.heaps })?;
    Ok((report, values.summary(), values.rare_values()))
}

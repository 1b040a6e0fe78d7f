//! The periods of a whole family, one game to a thread.
//!
//! The calling thread hands out batches of rules and takes back their records in the same order. Only a bounded
//! number of batches is out at once, which bounds the memory.

mod family;

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use rayon::ThreadPoolBuilder;

use crate::error::{Error, Result};
use crate::games::Ruleset;
use crate::period::report::PeriodReport;
use crate::run::budget::free_memory;
use crate::run::options::{Options, usable_threads};
use crate::run::progress::Reporter;
use crate::table::GrundyTable;
pub use family::Family;

/// A batch is sized to take about this long: enough to hide the hand-over, and little enough to share evenly.
const BATCH_TIME: Duration = Duration::from_millis(4);
const LARGEST_BATCH: usize = 256;

/// Batches out at once, for each thread. The others work on through these while one is held up by a slow game.
const BATCHES_PER_THREAD: usize = 32;

/// One rule's result in a sweep.
#[derive(Debug)]
#[non_exhaustive]
pub struct SweepRecord {
    /// The canonical rule, or the text as it was given if it does not parse.
    pub rule: String,
    /// Its period, or why there is no report.
    pub report: Result<PeriodReport>,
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

type Batch = (Vec<SweepRecord>, Duration);

impl Sweep {
    /// Grows each game's table until it proves a period or has `len` heaps.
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
        mut self,
        options: &Options,
        mut receive: impl FnMut(SweepRecord) -> ControlFlow<()>,
    ) -> Result<()> {
        let threads = usable_threads(options.checked_threads()?);
        let pool = ThreadPoolBuilder::new().num_threads(threads).build();
        let pool =
            pool.map_err(|cause| Error::argument(format!("{threads} threads cannot be started: {cause}")))?;
        let stopped = Arc::new(AtomicBool::new(false));
        let limit = options.memory_limit.unwrap_or_else(|| free_memory() / threads as u64);
        let each_game = Options::new().threads(1).memory_limit(limit).on_progress({
            let stopped = stopped.clone();
            move |_| {
                if stopped.load(Ordering::Relaxed) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            }
        });
        let (len, outcomes) = (self.len, self.outcomes);
        let solve_batch = |rules: Vec<String>| -> Batch {
            let started = Instant::now();
            let rules = rules.into_iter().take_while(|_| !stopped.load(Ordering::Relaxed));
            (rules.map(|rule| solve(rule, len, outcomes, &each_game)).collect(), started.elapsed())
        };

        let mut reporter = Reporter::new(options, self.family.remaining());
        pool.in_place_scope_fifo(|scope| {
            let _stop = StopOnDrop(&stopped);
            let mut pending: VecDeque<Receiver<Batch>> = VecDeque::new();
            let (mut batch_len, mut done, mut ending) = (1, 0, Ok(()));
            loop {
                while pending.len() < BATCHES_PER_THREAD * threads && ending.is_ok() {
                    let rules = self.family.by_ref().take(batch_len);
                    let rules: Vec<String> =
                        rules.map_while(|rule| rule.map_err(|error| ending = Err(error)).ok()).collect();
                    if rules.is_empty() {
                        break;
                    }
                    let (sender, receiver) = channel();
                    pending.push_back(receiver);
                    scope.spawn_fifo(move |_| drop(sender.send(solve_batch(rules))));
                }
                let Some(oldest) = pending.front() else { return ending };
                reporter.report(done)?;
                let (records, took) = match oldest.recv_timeout(Reporter::INTERVAL) {
                    Ok(batch) => batch,
                    Err(RecvTimeoutError::Timeout) => continue,
                    // The thread panicked, and the scope passes that on.
                    Err(RecvTimeoutError::Disconnected) => return ending,
                };
                pending.pop_front();
                let fitting = (BATCH_TIME.div_duration_f64(took) * records.len() as f64) as usize;
                batch_len = fitting.clamp(1, LARGEST_BATCH.min(batch_len + 1));
                done += records.len() as u64;
                if records.into_iter().try_for_each(&mut receive).is_break() {
                    return Ok(());
                }
            }
        })
    }
}

/// Calls off the games still running, however the sweep ends.
struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

fn solve(rule: String, len: u64, outcomes: bool, options: &Options) -> SweepRecord {
    let mut table = match Ruleset::resolve(&rule) {
        Ok(game) => GrundyTable::empty(game),
        Err(error) => return SweepRecord { rule, report: Err(error) },
    };
    let report = if outcomes {
        table.grow_until_outcomes_periodic(len, options).map(|_| table.outcome_report())
    } else {
        table.grow_until_periodic(len, options).map(|_| table.period_report())
    };
    SweepRecord { rule: table.game().to_string(), report }
}

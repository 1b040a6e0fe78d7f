//! Runs lines of play until one has the answer: on several threads with a table, or on one with a map.
//!
//! The threads work in *shifts*. Between two shifts they stand still, so the table can grow and be saved.

use std::hash::Hash;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::checkpoint::Saver;
use super::known::{Known, Question};
use super::line::{Context, Line, Sum};
use super::listing::Rules;
use super::memory::Memory;
use super::table::Table;
use crate::error::{Error, Result};
use crate::formats::checkpoint::Identity;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;
use crate::run::workers::{Workers, lock};

/// Roughly the nanoseconds that a position takes. It decides when a question is worth more threads.
const STEPS_PER_POSITION: usize = 256;

/// The marks of busy positions. Each thread has only a line's worth, so they seldom collide.
const BUSY_MARKS: usize = 1 << 12;

/// The sum's value, or `None` if it was only found not to be the one that was asked about.
pub(crate) type Answer = Option<u32>;

/// The search for a game without keys.
pub(crate) struct MapSolver<P> {
    known: FxHashMap<P, Known>,
    pub(crate) budget: Budget,
    options: Options,
    pub(crate) searched: u64,
}

impl<P: Clone + Eq + Hash> MapSolver<P> {
    pub(crate) fn new(options: &Options) -> Self {
        let budget = Budget::new(options.memory_limit, 0);
        Self { known: FxHashMap::default(), budget, options: options.clone(), searched: 0 }
    }

    /// The answer, if it needs no search.
    pub(crate) fn recall(&mut self, rules: &dyn Rules<P>, sum: Sum<P>, question: Question) -> Option<Answer> {
        let context = Context { rules, memory: Memory::Map(&mut self.known), busy: &[] };
        Line::new(sum, question, rules, Budget::default()).answer(&context)
    }

    pub(crate) fn solve(&mut self, rules: &dyn Rules<P>, sum: Sum<P>, question: Question) -> Result<Answer> {
        let (mut line, before) = (Line::new(sum, question, rules, self.budget.clone()), self.searched);
        let mut context = Context { rules, memory: Memory::Map(&mut self.known), busy: &[] };
        let mut reporter = Reporter::new(&self.options, None);
        let outcome = loop {
            let turn = reporter.report(before + line.searched).and_then(|()| line.turn(&mut context));
            if let Some(outcome) = turn.transpose() {
                break outcome;
            }
        };
        (self.searched, self.budget) = (before + line.searched, line.into_budget());
        outcome
    }
}

/// The search for a game with keys.
pub(crate) struct TableSolver {
    /// It is made for the first question.
    table: Option<Table>,
    budget: Budget,
    options: Options,
    workers: Workers,
    busy: Vec<AtomicU64>,
    saver: Option<Saver>,
    pub(crate) searched: u64,
}

impl TableSolver {
    pub(crate) fn new(options: &Options) -> Self {
        let (budget, workers) =
            (Budget::new(options.memory_limit, 0), Workers::new(options.checked_threads().unwrap_or(1)));
        Self {
            table: None,
            budget,
            options: options.clone(),
            workers,
            busy: Vec::new(),
            saver: None,
            searched: 0,
        }
    }

    /// Reads a checkpoint, or starts one, and saves to it from now on.
    pub(crate) fn resume(&mut self, path: &Path, identity: &Identity, interval: Duration) -> Result<()> {
        let table = made(&mut self.table, &mut self.budget)?;
        let saver = Saver::open(path, identity, interval, table, &mut self.budget)?;
        self.searched += saver.searched;
        self.saver = Some(saver);
        Ok(())
    }

    /// Exactly so many threads from the start, and perhaps a table that stays at so many bytes.
    #[cfg(test)]
    pub(crate) fn rig(&mut self, threads: usize, bytes: Option<usize>) {
        self.workers = Workers::eager(threads);
        self.table = bytes.map(|bytes| Table::of_size(bytes.max(64), &mut self.budget).unwrap());
        self.table.iter_mut().for_each(|table| table.is_largest = true);
    }

    pub(crate) fn has_locked_checkpoint(&self) -> bool {
        self.saver.as_ref().is_some_and(Saver::is_locked)
    }

    /// The answer, if it needs no search.
    pub(crate) fn recall<P: Clone + Eq + Hash>(
        &mut self,
        rules: &dyn Rules<P>,
        sum: Sum<P>,
        question: Question,
    ) -> Option<Answer> {
        let context = Context { rules, memory: Memory::Table(self.table.as_mut()?.buckets(), 0), busy: &[] };
        Line::new(sum, question, rules, Budget::default()).answer(&context)
    }

    pub(crate) fn solve<P: Clone + Eq + Hash + Send>(
        &mut self,
        rules: &(dyn Rules<P> + Sync),
        sum: Sum<P>,
        question: Question,
    ) -> Result<Answer> {
        self.options.checked_threads()?;
        let outcome = self.run(rules, sum, question);
        let Some((saver, table)) = self.saver.as_mut().zip(self.table.as_mut()) else { return outcome };
        // A failure to save is reported, unless the work has failed for a reason of its own.
        match (saver.save_after_question(table, self.searched, outcome.is_ok()), outcome) {
            (Err(error), Ok(_) | Err(Error::Cancelled { .. })) => Err(error),
            (_, outcome) => outcome,
        }
    }

    fn run<P: Clone + Eq + Hash + Send>(
        &mut self,
        rules: &(dyn Rules<P> + Sync),
        sum: Sum<P>,
        question: Question,
    ) -> Result<Answer> {
        let table = made(&mut self.table, &mut self.budget)?;
        let (mut reporter, before, mut lines) =
            (Reporter::new(&self.options, None), self.searched, Vec::new());
        loop {
            reporter.report(self.searched)?;
            let threads = self.workers.worth((self.searched - before + 1) as usize * STEPS_PER_POSITION);
            // A line's own memory is small, unless play is very long. So each may take all that the table leaves.
            lines.resize_with(threads.max(lines.len()), || {
                Line::new(sum.clone(), question, rules, self.budget.clone())
            });
            self.busy.resize_with(if lines.len() > 1 { BUSY_MARKS } else { 0 }, AtomicU64::default);

            let shift = Shift {
                room: table.room(),
                // A line that is still alone soon asks again whether help would pay.
                most: if self.searched - before < 1 << 12 { 1 << 9 } else { u64::MAX },
                end: Instant::now() + Reporter::INTERVAL,
                added: AtomicUsize::new(0),
                is_over: AtomicBool::new(false),
                outcome: Mutex::new(None),
            };
            let (buckets, busy) = (table.buckets(), &self.busy[..]);
            self.workers.share(lines.len(), lines.iter_mut(), |line| {
                shift.work(line, Context { rules, memory: Memory::Table(buckets, 0), busy });
            });
            self.searched = before + lines.iter().map(|line| line.searched).sum::<u64>();
            table.len += shift.added.load(Relaxed);
            table.grow_if_due(&mut self.budget, (lines.len(), &self.workers));
            if let Some(outcome) = lock(&shift.outcome).take() {
                return outcome;
            }
            self.saver.iter_mut().try_for_each(|saver| saver.save_if_due(table, self.searched))?;
        }
    }
}

fn made<'a>(table: &'a mut Option<Table>, budget: &mut Budget) -> Result<&'a mut Table> {
    Ok(match table {
        Some(table) => table,
        none => none.insert(Table::new(budget)?),
    })
}

/// What the threads of a shift share. It ends with an answer, when the table should grow, or when a report is due.
struct Shift {
    room: usize,
    /// The positions that a line may search.
    most: u64,
    end: Instant,
    added: AtomicUsize,
    is_over: AtomicBool,
    outcome: Mutex<Option<Result<Answer>>>,
}

impl Shift {
    fn work<P: Clone + Eq + Hash>(&self, line: &mut Line<P>, mut context: Context<'_, P>) {
        let last = line.searched.saturating_add(self.most);
        loop {
            let outcome = line.turn(&mut context).transpose();
            let Memory::Table(_, added) = &mut context.memory else { unreachable!("threads share a table") };
            let is_full = self.added.fetch_add(*added, Relaxed) + std::mem::take(added) >= self.room;
            if outcome.is_some() || is_full || line.searched >= last || Instant::now() >= self.end {
                self.is_over.store(true, Relaxed);
            }
            if self.is_over.load(Relaxed) {
                return outcome.into_iter().for_each(|outcome| *lock(&self.outcome) = Some(outcome));
            }
        }
    }
}

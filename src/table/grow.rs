//! Growing a table: the memory check, the engine, and the pauses to look for a proof.

use std::sync::{Arc, OnceLock};

use super::GrundyTable;
use crate::cells::Cells;
use crate::engine::stream::course::Course;
use crate::engine::{self, Engine, Job, generic};
use crate::error::{Error, Result};
use crate::game::{Game, Heap, HeapConversion};
use crate::period::Shape;
use crate::period::proof::{self, Proof};
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;
use crate::run::workers::Workers;

/// The steps of work, a few seconds, for which a proof is sought if the table would not fit. They are counted and
/// not timed, so that every machine refuses the same calls.
const PATIENCE: u64 = 1 << 31;

/// Values copied from a proved period between two looks at the clock.
const COPIED_AT_ONCE: usize = 1 << 22;

/// What ends the growth, if the length does not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    Length,
    Period,
    OutcomePeriod,
}

pub(super) struct EngineState {
    /// `None` for a caller's game.
    tuned: Option<Box<dyn Engine>>,
    /// The largest value, which is all that the generic engine keeps.
    largest: usize,
    /// The memory that the engine holds.
    pub(super) bytes: u64,
}

impl<G: Game<Position: Heap>> GrundyTable<G> {
    /// Extends the table to heaps `0..len`. It never shrinks.
    ///
    /// # Errors
    /// - [`Error::OutOfMemory`], before the work starts if the table cannot fit even in the narrowest cells.
    /// - [`Error::MoveDoesNotShrink`] if a move leaves a heap that is no smaller.
    /// - [`Error::Cancelled`] if the progress callback asks for it.
    /// - [`Error::LimitExceeded`] if a heap does not fit the position type, or a value does not fit 32 bits.
    /// - [`Error::InvalidArgument`] for over 4,096 threads.
    /// - [`Error::Io`] if the checkpoint cannot be written.
    pub fn grow(&mut self, len: u64, options: &Options) -> Result<()> {
        self.grow_towards(Goal::Length, len, options).map(drop)
    }

    /// Extends the table until it proves a period, plain or arithmetic, or has `len` heaps. Returns whether it
    /// proves one. Either way, [`values_in`](Self::values_in) then answers for all of `0..len`.
    ///
    /// The table may end up somewhat longer than the proof needs. If `len` heaps would not fit in memory, a proof
    /// is sought for a fixed amount of work, a few seconds at most, before the call is refused; to search for longer,
    /// pass a `len` that fits.
    ///
    /// # Errors
    /// As for [`grow`](Self::grow).
    pub fn grow_until_periodic(&mut self, len: u64, options: &Options) -> Result<bool> {
        self.grow_towards(Goal::Period, len, options).map(|proof| proof.is_some())
    }

    /// The same for the period of wins and losses, which may be proved far sooner than that of the values.
    /// [`outcome_report`](Self::outcome_report) gives it.
    ///
    /// # Errors
    /// As for [`grow`](Self::grow).
    pub fn grow_until_outcomes_periodic(&mut self, len: u64, options: &Options) -> Result<bool> {
        self.grow_towards(Goal::OutcomePeriod, len, options).map(|proof| proof.is_some())
    }

    /// Forgets the heaps from `len` on, so that the table answers as one of that length would. Its checkpoint, if it
    /// has one, keeps them.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] if a proof or a clone shares the values, and they cannot be copied.
    pub fn truncate(&mut self, len: u64) -> Result<()> {
        if len < self.len() {
            unshared(&mut self.cells, &mut Budget::default())?.truncate(len as usize);
            (self.engine, self.proof) = (None, OnceLock::new());
        }
        Ok(())
    }

    /// Lets go of all values, which a stream has taken over.
    pub(crate) fn clear(&mut self) {
        (self.cells, self.engine, self.proof) = (Arc::default(), None, OnceLock::new());
    }

    /// Holds the first `len` values of a stream, which are audited or proved, in place of its own.
    pub(crate) fn fill_from(&mut self, course: &Course, len: usize, options: &Options) -> Result<()> {
        let mut budget =
            Budget::new(options.memory_limit, (course.trail.bytes() + course.trail.cursor_bytes()) as u64);
        let mut reporter = Reporter::new(options, None);
        let cells = course.trail.cells(len, &mut budget, &mut || reporter.report(course.len() as u64))?;
        self.clear();
        self.cells = Arc::new(cells);
        Ok(())
    }

    pub(crate) fn grow_towards(&mut self, goal: Goal, len: u64, options: &Options) -> Result<Option<Proof>> {
        let threads = options.checked_threads()?;
        let known = match goal {
            Goal::Length => None,
            Goal::Period => self.proof(),
            Goal::OutcomePeriod => self.outcome_proof(),
        };
        if known.is_some() || len <= self.len() {
            return Ok(known);
        }
        self.spec.iter().try_for_each(|spec| spec.admit(len - 1))?;
        if len - 1 > G::Position::LARGEST {
            return Err(Error::LimitExceeded {
                what: "a heap of this position type",
                limit: G::Position::LARGEST,
            });
        }
        let mut state = self.engine.take().unwrap_or_else(|| match &self.spec {
            Some(spec) => EngineState { tuned: Some(engine::select(spec)), largest: 0, bytes: 0 },
            None => EngineState { tuned: None, largest: self.cells.largest() as usize, bytes: 0 },
        });
        let mut budget = Budget::new(options.memory_limit, self.cells.bytes() as u64 + state.bytes);
        let outcome = self.run(goal, len, &mut state, &mut budget, threads, options);
        // An engine has nothing left to do once a period is proved, and it did not see the copied values.
        let is_periodic = self.proof.get().is_some_and(Option::is_some);
        if !is_periodic && matches!(outcome, Ok(_) | Err(Error::Cancelled { .. })) {
            state.bytes = budget.used().saturating_sub(self.cells.bytes() as u64);
            self.engine = Some(state);
        }
        // Failing to save is the worse news, unless the run failed for a reason of its own.
        match (outcome, self.autosave.as_mut().map_or(Ok(()), |autosave| autosave.save(&self.cells))) {
            (Ok(_) | Err(Error::Cancelled { .. }), Err(error)) => Err(error),
            (outcome, _) => outcome,
        }
    }

    fn run(
        &mut self,
        goal: Goal,
        len: u64,
        state: &mut EngineState,
        budget: &mut Budget,
        threads: usize,
        options: &Options,
    ) -> Result<Option<Proof>> {
        let provable = self.spec.as_ref().filter(|spec| proof::is_provable(spec));
        let bits = state.tuned.as_ref().map_or(0, |engine| engine.bits_per_heap(len));
        let mut refusal =
            budget.admit(u128::from(len) * u128::from(bits).max(self.cells.least_bits()) / 8).err();
        if let Some(error) = refusal.take_if(|_| goal == Goal::Length || provable.is_none()) {
            return Err(error);
        }

        // A proof stays good, but a search that failed must be made again at the new length.
        if self.proof.get().is_some_and(Option::is_none) {
            self.proof = OnceLock::new();
        }
        let cells = unshared(&mut self.cells, budget)?;
        let mut reporter = Reporter::new(options, Some(len));
        let mut watcher = |done: usize, cells: &Cells| {
            reporter.report(done as u64)?;
            self.autosave
                .as_mut()
                .filter(|autosave| autosave.is_due())
                .map_or(Ok(()), |autosave| autosave.save(cells))
        };
        // With helpers, the steps that an engine takes depend on the clock.
        let mut workers = Workers::new(if refusal.is_some() { 1 } else { threads });
        let job = &mut Job::new(budget, &mut workers, &mut watcher);
        job.deadline = refusal.map(|error| (PATIENCE, error));
        let len = usize::try_from(len).unwrap_or(usize::MAX);
        while cells.len() < len {
            let stop = if provable.is_some() { next_pause(goal, cells.len()).min(len) } else { len };
            cells.reserve(if goal == Goal::Length { len } else { stop }, job.budget)?;
            let proved = self.proof.get().copied().flatten();
            match (proved, &mut state.tuned) {
                (Some(proof), _) => {
                    repeat(cells, proof.shape, COPIED_AT_ONCE.min(stop - cells.len()), job.budget)?;
                    job.spend(COPIED_AT_ONCE, cells)?;
                }
                (None, Some(engine)) => engine.grow(cells, stop, job)?,
                (None, None) => generic::grow(&self.game, cells, stop, &mut state.largest, job)?,
            }
            let Some(spec) = provable else { continue };
            let mut of_values = || {
                proved.or_else(|| {
                    proof::of_values(spec, cells, &self.verdict)
                        .inspect(|&proof| self.proof = Some(proof).into())
                })
            };
            let reached = match goal {
                Goal::Length => (stop < len).then(of_values).and(None),
                Goal::Period => of_values(),
                Goal::OutcomePeriod => proof::of_outcomes(spec, cells, of_values),
            };
            if reached.is_some() {
                return Ok(reached);
            }
        }
        Ok(None)
    }
}

/// Appends so many values from a proved period.
fn repeat(
    cells: &mut Cells,
    Shape { period, saltus, .. }: Shape,
    count: usize,
    budget: &mut Budget,
) -> Result<()> {
    if saltus == 0 {
        cells.repeat(period, count);
        return Ok(());
    }
    (0..count)
        .try_for_each(|_| cells.push(cells.get(cells.len() - period) as usize + saltus as usize, budget))
}

/// The length at which to look for a proof next. A look takes linear time, so they thin out geometrically: slowly
/// if the proof is the goal, and fast if it would only let the rest be copied.
fn next_pause(goal: Goal, len: usize) -> usize {
    match goal {
        Goal::Length => len.saturating_mul(2).max(1 << 10),
        _ if len < 1 << 14 => (len + len / 2).max(1 << 7),
        _ => len.saturating_add(len / 8),
    }
}

/// The cells, copied first if a proof or a clone shares them.
fn unshared<'a>(cells: &'a mut Arc<Cells>, budget: &mut Budget) -> Result<&'a mut Cells> {
    if Arc::get_mut(cells).is_none() {
        budget.release(cells.bytes());
        *cells = Arc::new(cells.prefix(cells.len(), budget)?);
    }
    Ok(Arc::get_mut(cells).expect("a fresh Arc is not shared"))
}

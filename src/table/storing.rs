//! Storing values.
//!
//! ```text
//! refuse a length that cannot fit, unless a proof may make it needless
//! until the table has the length, or the proof that is its goal:
//!     add values up to the next pause: copy them if a period is proved, and else run the engine
//!     look for a proof
//! save to the checkpoint
//! ```

use std::sync::{Arc, OnceLock};

use super::core::Core;
use crate::cells::Cells;
use crate::engine::generic::Definition;
use crate::engine::job::Job;
use crate::engine::state::EngineState;
use crate::error::{Error, Result};
use crate::period::theorem::Proof;
use crate::period::{Shape, proof};
use crate::replay::store::Store;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;
use crate::run::workers::Workers;

/// The steps of work, a few seconds, for which a proof is sought if the table would not fit. They are counted and
/// not timed, so that every machine refuses the same calls.
pub(super) const PATIENCE: u64 = 1 << 31;

/// Values copied from a proved period between two looks at the clock.
const COPIED_AT_ONCE: usize = 1 << 22;

/// From this length on, the last stretch of a table is reserved at once. Moving it at each pause would leave large holes
/// that the allocator keeps.
const LARGE: usize = 1 << 20;

/// What ends the growth, if the length does not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Goal {
    Length,
    Period,
    OutcomePeriod,
}

impl Core {
    pub(super) fn truncate(&mut self, len: u64) -> Result<()> {
        if len < self.len() {
            match &mut self.store {
                Store::Stored(cells) => unshared(cells, &mut Budget::default())?.truncate(len as usize),
                streamed => *streamed = Store::Stored(Arc::default()),
            }
            (self.engine, self.proof) = (None, OnceLock::new());
        }
        Ok(())
    }

    /// Stores the first `len` values of a stream, in its place.
    pub(super) fn stop_streaming(&mut self, len: usize, options: &Options) -> Result<()> {
        if self.store.course().is_some() {
            self.replace_store(Store::Stored(self.store.stored(len, options)?));
        }
        Ok(())
    }

    /// Returns the proof that is the goal, if it was reached.
    pub(super) fn store_towards(
        &mut self,
        game: &dyn Definition,
        goal: Goal,
        len: u64,
        options: &Options,
    ) -> Result<Option<Proof>> {
        options.checked_threads()?;
        self.stop_streaming(self.store.len(), options)?;
        let known = match goal {
            Goal::Length => None,
            Goal::Period => self.argument(),
            Goal::OutcomePeriod => self.outcome_argument(),
        };
        if known.is_some() || len <= self.len() {
            return Ok(known);
        }
        self.spec.iter().try_for_each(|spec| spec.admit(len - 1))?;
        if len - 1 > game.largest_heap() {
            return Err(Error::limit("a heap of this position type", game.largest_heap()));
        }
        let mut budget = Budget::new(options.memory_limit, self.bytes());
        let mut state =
            self.engine.take().unwrap_or_else(|| EngineState::new(self.spec.as_ref(), self.store.cells()));
        let outcome = self.run(game, goal, len, &mut state, &mut budget, options);
        // An engine has nothing left to do once a period is proved, and it has not seen the copied values.
        let is_periodic = self.proof.get().is_some_and(Option::is_some);
        if !is_periodic && matches!(outcome, Ok(_) | Err(Error::Cancelled { .. })) {
            state.bytes = budget.used().saturating_sub(self.store.bytes() as u64);
            self.engine = Some(state);
        }
        self.saved_after(outcome)
    }

    /// Saves to the checkpoint. A failure to save is reported, unless the work has failed for a reason of its own.
    pub(super) fn saved_after<T>(&mut self, outcome: Result<T>) -> Result<T> {
        match (outcome, self.autosave.as_mut().map_or(Ok(()), |autosave| autosave.save(&self.store))) {
            (Ok(_) | Err(Error::Cancelled { .. }), Err(error)) => Err(error),
            (outcome, _) => outcome,
        }
    }

    /// Whether `len` stored values, with their engine, are within the budget.
    fn admit(&self, len: u64, state: &EngineState, budget: &mut Budget) -> Result<()> {
        let bits = state.tuned.as_ref().map_or(0, |engine| engine.bits_per_heap(len));
        budget.admit(u128::from(len) * u128::from(bits).max(self.store.cells().least_bits()) / 8)
    }

    fn run(
        &mut self,
        game: &dyn Definition,
        goal: Goal,
        len: u64,
        state: &mut EngineState,
        budget: &mut Budget,
        options: &Options,
    ) -> Result<Option<Proof>> {
        let provable = self.spec.as_ref().filter(|spec| proof::is_provable(spec));
        let refusal = match self.admit(len, state, budget) {
            Err(error) if goal == Goal::Length || provable.is_none() => return Err(error),
            admitted => admitted.err(),
        };
        // A proof stays good, but a search that failed must be made again at the new length.
        if self.proof.get().is_some_and(Option::is_none) {
            self.proof = OnceLock::new();
        }
        let mut proved = self.proof.get().copied().flatten();
        let Store::Stored(cells) = &mut self.store else { unreachable!("the table has stopped streaming") };
        let cells = unshared(cells, budget)?;

        let mut reporter = Reporter::new(options, Some(len));
        let mut watcher = |done: usize, cells: &Cells| {
            reporter.report(done as u64)?;
            self.autosave
                .as_mut()
                .filter(|autosave| autosave.is_due())
                .map_or(Ok(()), |autosave| autosave.save_cells(cells))
        };
        // With helpers, the steps that an engine takes depend on the clock, and so would the refusal.
        let mut workers = Workers::new(if refusal.is_some() { 1 } else { options.checked_threads()? });
        let job = &mut Job::new(budget, &mut workers, &mut watcher);
        job.deadline = refusal.map(|error| (PATIENCE, error));

        let len = usize::try_from(len).unwrap_or(usize::MAX);
        job.goal = len;
        while cells.len() < len {
            let stop = if provable.is_some() { next_pause(goal, cells.len()).min(len) } else { len };
            let is_near_end = stop >= LARGE && stop >= len / 8 && job.deadline.is_none();
            cells.reserve(if goal == Goal::Length || is_near_end { len } else { stop }, job.budget)?;
            match proved {
                Some(proof) => {
                    repeat(cells, proof.shape, COPIED_AT_ONCE.min(stop - cells.len()), job.budget)?;
                    job.spend(COPIED_AT_ONCE, cells)?;
                }
                None => state.grow(game, cells, stop, job)?,
            }
            let Some(spec) = provable.filter(|_| goal != Goal::Length || stop < len) else { continue };
            let mut of_values = || {
                proved = proved.or_else(|| proof::of_values(spec, cells, &self.verdict));
                proved.inspect(|_| self.proof = proved.into())
            };
            let found = if goal == Goal::OutcomePeriod {
                proof::of_outcomes(spec, cells, &mut of_values)
            } else {
                of_values()
            };
            if found.is_some() && goal != Goal::Length {
                return Ok(found);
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

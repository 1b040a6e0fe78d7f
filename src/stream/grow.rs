//! Growing a stream: when it leaves its table, and when it goes back to one.
//!
//! ```text
//! loop:
//!     grow the table, rung by rung, until its second half has no rare heap
//!     stream, until there is a proof, the length is reached, or a heap is shown to be rare
//!     in that last case make a table again, up to that heap
//! if the stream runs out of memory where a table would not, use a table
//! ```
//!
//! The rungs are fixed lengths, so that a run that is stopped and resumed chooses the same mask as one that is not.

use std::sync::Arc;

use super::Stream;
use crate::engine;
use crate::engine::moves::Moves;
use crate::engine::stream::course::{Course, Start};
use crate::engine::stream::run::{self, End};
use crate::engine::stream::{rung_above, rung_below};
use crate::error::{Error, Result};
use crate::game::{Game, Heap};
use crate::limits::STREAM_HEAPS;
use crate::period::{Shape, proof};
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;
use crate::table::grow::Goal;

/// What a table takes with its engine, for values below 2^16.
pub(super) const BYTES_PER_HEAP: u128 = 4;

/// The steps of work, a few seconds, for which a proof is sought if the heaps are over the limit.
const PATIENCE: usize = 1 << 31;

/// From this many members on, a set's table has an engine that does not try each member at each heap.
const MANY_MEMBERS: usize = 64;

/// From this many anchors on, a code's witnesses often lie deep. A table has those at hand, and a stream replays them.
const MANY_ANCHORS: usize = 1 << 10;

/// A stream audits its seed's heaps again and elects new anchors. For this many values, a short run does not repay that.
const VALUES_PER_SHORT_RUN: u32 = 24;

impl<G: Game<Position: Heap>> Stream<G> {
    /// Goes on until a period is proved or `len` heaps are computed, and returns whether one is proved. Either way,
    /// [`values_in`](Self::values_in) then answers for all of `0..len`.
    ///
    /// Past 10^14 heaps, a proof is sought for a fixed amount of work, a few seconds, before the call is refused. After
    /// any error, the stream holds correct values and can grow on.
    ///
    /// # Errors
    /// - [`Error::OutgrownAt`] if a late rare heap or a deep witness needs more memory than there is.
    /// - [`Error::LimitExceeded`] for over 10^14 heaps without a proof.
    /// - Those of [`GrundyTable::grow_until_periodic`](crate::GrundyTable::grow_until_periodic).
    pub fn grow_until_periodic(&mut self, len: u64, options: &Options) -> Result<bool> {
        let Some(moves) = self.table.spec.as_ref().and_then(Moves::of) else {
            return self.table.grow_until_periodic(len, options);
        };
        let options = &options.for_stages(len);
        match self.grow_in_stages(&moves, len, options) {
            Err(cause @ (Error::OutOfMemory { .. } | Error::OutgrownAt { .. }))
                if self.is_table_smaller(options) =>
            {
                let heaps = self.len();
                self.course = None;
                self.table.grow_until_periodic(len, options).map_err(|error| match error {
                    Error::OutOfMemory { .. } if self.len() >= heaps => cause,
                    other => other,
                })
            }
            outcome => outcome,
        }
    }

    /// Whether a table has room to pass a course that has run out of it. Early on, waypoints and batches take more.
    fn is_table_smaller(&self, options: &Options) -> bool {
        let heaps = self.len() + 1;
        let bits =
            self.table.spec.as_ref().map_or(0, |spec| engine::select(spec).bits_per_heap(heaps)).max(8);
        let bytes = u128::from(heaps) * u128::from(bits) / 8;
        self.course.is_some() && Budget::new(options.memory_limit, 0).admit(bytes).is_ok()
    }

    fn grow_in_stages(&mut self, moves: &Moves, len: u64, options: &Options) -> Result<bool> {
        let mut late_rare = None;
        loop {
            let explain = |error: Error| if let Some(heap) = late_rare { error.met_at(heap) } else { error };
            if self.course.is_none() && !self.leave_table(moves, len, late_rare, options).map_err(explain)? {
                return self.table.grow_until_periodic(len, options).map_err(explain);
            }
            if self.extend(len, options).map_err(explain)? == End::Reached {
                return self.conclude(len, options);
            }
            let heap = *late_rare.insert(self.len() as usize);
            self.return_to_table(heap, options).map_err(|error| error.met_at(heap))?;
        }
    }

    /// Whether the course, which has gone as far as it will, proves a period.
    fn conclude(&mut self, len: u64, options: &Options) -> Result<bool> {
        let (is_proved, repeat) =
            (self.proof().is_some(), self.course.as_ref().and_then(|course| course.repeat));
        // A short game gets the table's proof, however many heaps are asked for. So does one whose witnesses are so deep
        // that the table's comes first.
        let most = if is_proved { len.min(self.tuning.short as u64) } else { self.len() };
        let classical =
            self.table.spec.as_ref().zip(repeat).and_then(|(spec, shape)| proof::of_shape(spec, shape));
        match classical
            .filter(|proof| proof.heaps as u64 <= most)
            .map(|proof| self.return_to_table(proof.heaps, options))
        {
            Some(Ok(())) => Ok(true),
            None | Some(Err(Error::OutOfMemory { .. })) if is_proved || self.len() >= len => Ok(is_proved),
            Some(Err(error)) => Err(error),
            None => Err(Error::LimitExceeded { what: "the last heap of a stream", limit: STREAM_HEAPS - 1 }),
        }
    }

    /// The same for the period of wins and losses, which it returns. Without splits a table may prove that far sooner.
    pub(crate) fn grow_until_outcomes_periodic(
        &mut self,
        len: u64,
        options: &Options,
    ) -> Result<Option<Shape>> {
        let splits = self.table.spec.as_ref().and_then(Moves::of).map(|moves| !moves.splits.is_empty());
        if self.course.is_none() && splits != Some(true) {
            match self.table.grow_towards(Goal::OutcomePeriod, len, options) {
                Err(Error::OutOfMemory { .. }) if splits.is_some() => {}
                outcome => return Ok(outcome?.map(|proof| proof.shape)),
            }
        }
        self.grow_until_periodic(len, options)?;
        Ok(self.proof().map(|proof| proof.shape))
    }

    /// Forgets the heaps from `len` on, so that the stream answers as one of that length would. Its checkpoint, if it has
    /// one, keeps them. Totals cannot be taken apart, so earlier heaps may go too: [grow](Self::grow_until_periodic) it
    /// again.
    ///
    /// # Errors
    /// As for [`GrundyTable::truncate`](crate::GrundyTable::truncate).
    pub fn truncate(&mut self, len: u64) -> Result<()> {
        self.course.take_if(|course| len < course.len() as u64);
        self.table.truncate(len)
    }

    /// Grows the table until a course can start from it, and starts that. Returns false if the table had better go on.
    fn leave_table(
        &mut self,
        moves: &Moves,
        len: u64,
        late_rare: Option<usize>,
        options: &Options,
    ) -> Result<bool> {
        let least = late_rare.unwrap_or(0).max(2 * self.tuning.window);
        let mut rung = rung_below(self.table.len() as usize).max(rung_above(least));
        let fits = Budget::new(options.memory_limit, 0).admit(u128::from(len) * BYTES_PER_HEAP).is_ok();
        let is_slower = moves.splits.is_empty() && moves.singles.len() >= MANY_MEMBERS;
        // The stream goes over the table's heaps once more, so it pays only if it then has as many again before it.
        let pays = |rung: usize| !is_slower && len > self.tuning.short.max(2 * rung) as u64;
        while (pays(rung) || !fits) && len > self.table.len().max(rung as u64) {
            if self.table.grow_until_periodic(rung as u64, options)? {
                break;
            }
            match Start::of(moves, &self.table.cells, rung, self.tuning.window) {
                Start::Ready { anchors, .. } if fits && self.is_table_quicker(anchors, len) => break,
                Start::Ready { ranking, seed, .. } => {
                    let budget = &mut Budget::new(options.memory_limit, self.table.cells.bytes() as u64);
                    let Ok(seed) = self.table.cells.prefix(seed, budget) else { break };
                    // A checkpoint's state rests on the seed in its log.
                    self.table.autosave.as_mut().map_or(Ok(()), |autosave| autosave.save(&seed))?;
                    self.table.clear();
                    self.course = Some(Arc::new(Course::new(moves.clone(), ranking, seed, &self.tuning)));
                    return Ok(true);
                }
                Start::Early { anchors }
                    if len <= STREAM_HEAPS || rung.saturating_mul(anchors) <= PATIENCE =>
                {
                    rung = rung_above(rung)
                }
                Start::Early { .. } | Start::Never => break,
            }
        }
        Ok(false)
    }

    fn is_table_quicker(&self, anchors: usize, len: u64) -> bool {
        let learning =
            self.tuning.short as u64 * u64::from(self.table.cells.largest() / VALUES_PER_SHORT_RUN);
        anchors >= MANY_ANCHORS || len <= learning
    }

    fn return_to_table(&mut self, len: usize, options: &Options) -> Result<()> {
        if let Some(course) = &self.course {
            self.table.fill_from(course, len, options)?;
        }
        self.course = None;
        Ok(())
    }

    fn extend(&mut self, len: u64, options: &Options) -> Result<End> {
        let (course, autosave) = (
            Arc::make_mut(self.course.as_mut().expect("the stream has left its table")),
            &mut self.table.autosave,
        );
        let len = if len <= STREAM_HEAPS { len as usize } else { PATIENCE / course.trail.steps_per_heap() };
        let mut workers = (self.tuning.workers)(options.checked_threads()?);
        let (mut budget, mut reporter) = (Budget::new(options.memory_limit, 0), Reporter::new(options, None));
        let mut watcher = |course: &Course| {
            reporter.report(course.len() as u64)?;
            autosave
                .as_mut()
                .filter(|autosave| autosave.is_due())
                .map_or(Ok(()), |autosave| autosave.save_course(course))
        };
        let outcome = run::extend(course, len, &self.tuning, &mut budget, &mut workers, &mut watcher);
        // Failing to save is the worse news, unless the run failed for a reason of its own.
        match (outcome, autosave.as_mut().map_or(Ok(()), |autosave| autosave.save_course(course))) {
            (Ok(_) | Err(Error::Cancelled { .. }), Err(error)) => Err(error),
            (outcome, _) => outcome,
        }
    }
}

//! Growing towards a period, by the method that suits the game: stored values, or a stream.
//!
//! A stream starts from a table whose second half has no rare heap. If it meets a late rare heap, its values are stored
//! again, and it can start anew from twice that heap. [`Stage`] has the steps.

use std::sync::Arc;

use super::core::Core;
use super::storing::{Goal, PATIENCE};
use super::stream::{self, End};
use crate::engine;
use crate::engine::codes::places::Places;
use crate::engine::generic::Definition;
use crate::error::{Error, Result};
use crate::limits::STREAM_HEAPS;
use crate::period::{Shape, proof};
use crate::replay::course::{Course, Start};
use crate::replay::store::Store;
use crate::replay::tuning::{rung_above, rung_below};
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;

/// From this many members on, a set has an engine that does not try each member at each heap, as a stream would.
const MANY_MEMBERS: usize = 64;

/// From this many anchors on, a code's witnesses often lie deep. A table has those at hand, and a stream replays them.
const MANY_ANCHORS: usize = 1 << 10;

/// Starting a stream takes longer if the game has more values. A short run repays it for about this many.
const VALUES_PER_SHORT_RUN: u32 = 24;

enum Stage {
    /// Store values until a stream can start, or until it is clear that none should.
    Approach { late_rare: Option<usize> },
    /// Stream until there is a proof, the length is reached, or a heap is shown to be rare.
    Stream,
    /// Store all the rest.
    Store,
}

impl Core {
    pub(super) fn grow_until_periodic(
        &mut self,
        game: &dyn Definition,
        len: u64,
        options: &Options,
    ) -> Result<bool> {
        let Some(places) = self.spec.as_ref().and_then(Places::of) else {
            return self.store_until_periodic(game, len, options);
        };
        let options = &options.for_stages(len);
        let mut stage =
            if self.store.course().is_some() { Stage::Stream } else { Stage::Approach { late_rare: None } };
        loop {
            stage = match stage {
                Stage::Approach { late_rare } => self.approach(game, &places, len, late_rare, options)?,
                Stage::Stream => match self.stream(len, options) {
                    Ok(End::Reached) => return self.conclude(len, options),
                    Ok(End::LateRareHeap) => match self.stop_streaming(self.store.len(), options) {
                        Ok(()) => Stage::Approach { late_rare: Some(self.store.len()) },
                        Err(error) => self.start_again(error, options)?,
                    },
                    Err(error) => self.start_again(error, options)?,
                },
                Stage::Store => return self.store_until_periodic(game, len, options),
            };
        }
    }

    /// Grows until the zeros are known for all of `0..len`. Returns a period that they have, if one is proved.
    pub(super) fn grow_for_zeros(
        &mut self,
        game: &dyn Definition,
        len: u64,
        options: &Options,
    ) -> Result<Option<Shape>> {
        let places = self.spec.as_ref().and_then(Places::of);
        // Without splits, stored values may prove a period of the outcomes far sooner than one of the values.
        if self.store.course().is_none() && places.as_ref().is_none_or(|places| places.splits.is_empty()) {
            match self.store_towards(game, Goal::OutcomePeriod, len, options) {
                Err(Error::OutOfMemory { .. }) if places.is_some() => {}
                outcome => return Ok(outcome?.map(|proof| proof.shape)),
            }
        }
        self.grow_until_periodic(game, len, options)?;
        Ok(self.argument().map(|proof| proof.shape))
    }

    pub(crate) fn store_until_periodic(
        &mut self,
        game: &dyn Definition,
        len: u64,
        options: &Options,
    ) -> Result<bool> {
        self.store_towards(game, Goal::Period, len, options).map(|proof| proof.is_some())
    }

    /// Whether so many values can be stored, in cells as wide as they are now.
    fn can_store(&self, len: u64, options: &Options) -> bool {
        let bits = self.spec.as_ref().map_or(8, |spec| engine::select(spec).bits_per_heap(len));
        let bits = u128::from(bits) + self.store.cells().least_bits() - 8;
        Budget::new(options.memory_limit, 0).admit(u128::from(len) * bits / 8).is_ok()
    }

    /// The table grows by *rungs*. Those are fixed lengths, so that a run that is stopped and resumed chooses the same mask
    /// as one that is not.
    fn approach(
        &mut self,
        game: &dyn Definition,
        places: &Places,
        len: u64,
        late_rare: Option<usize>,
        options: &Options,
    ) -> Result<Stage> {
        let least = late_rare.unwrap_or(0).max(2 * self.tuning.horizon);
        let mut rung = rung_below(self.store.len()).max(rung_above(least));
        let short = self.tuning.short.max(self.tuning.past_late_rare.saturating_mul(late_rare.unwrap_or(0)));
        let never_pays = places.splits.is_empty() && places.singles.len() >= MANY_MEMBERS
            || options.set_aside >= len.into();
        while len > self.len().max(rung as u64) {
            // A stream audits the table's heaps once more, so it pays only if as many again are still to come.
            let pays = !never_pays && len > short.max(2 * rung) as u64;
            if !pays && self.can_store(len, options)
                || self.store_until_periodic(game, rung as u64, options)?
            {
                break;
            }
            match Start::of(places, self.store.cells(), rung, self.tuning.horizon) {
                Start::Ready { anchors, .. }
                    if self.is_storing_quicker(anchors, len) && self.can_store(len, options) =>
                {
                    break;
                }
                Start::Ready { ranking, opening, .. } => {
                    self.engine = None;
                    let budget = &mut Budget::new(options.memory_limit, self.bytes());
                    let Ok(opening) = self.store.cells().prefix(opening, budget) else { break };
                    self.replace_store(Store::streamed(Course::new(
                        places.clone(),
                        ranking,
                        opening,
                        &self.tuning,
                    )));
                    return Ok(Stage::Stream);
                }
                Start::Early { anchors }
                    if len <= STREAM_HEAPS || rung.saturating_mul(anchors) as u64 <= PATIENCE =>
                {
                    rung = rung_above(rung);
                }
                Start::Early { .. } | Start::Never => break,
            }
        }
        Ok(Stage::Store)
    }

    fn is_storing_quicker(&self, anchors: usize, len: u64) -> bool {
        let start_up =
            self.tuning.short as u64 * u64::from(self.store.cells().largest() / VALUES_PER_SHORT_RUN);
        anchors >= MANY_ANCHORS || len <= start_up
    }

    fn stream(&mut self, len: u64, options: &Options) -> Result<End> {
        let Store::Streamed(course, replay) = &mut self.store else { unreachable!("the stream has started") };
        // The values that were made last may lie past the audited heaps, where a new mask can change them.
        *replay = Arc::default();
        let course = Arc::make_mut(course);
        let len = if len <= STREAM_HEAPS {
            len as usize
        } else {
            PATIENCE as usize / course.trail.steps_per_heap()
        };
        let mut reporter = Reporter::new(options, None);
        let mut watcher = |course: &Course| {
            reporter.report(course.len() as u64)?;
            self.autosave
                .as_mut()
                .filter(|autosave| autosave.is_due())
                .map_or(Ok(()), |autosave| autosave.save_course(course))
        };
        let outcome = stream::extend(course, len, self.tuning, options, &mut watcher);
        self.saved_after(outcome)
    }

    /// Early in a run, waypoints and batches take more memory than stored values do. So a stream that has run out of memory
    /// makes way for a table, if that can get further.
    fn start_again(&mut self, error: Error, options: &Options) -> Result<Stage> {
        if !matches!(error, Error::OutOfMemory { .. }) || !self.can_store(self.len() + 1, options) {
            return Err(error);
        }
        self.truncate(0).map(|()| Stage::Store)
    }

    /// Whether the stream, which has gone as far as it will, proves a period.
    fn conclude(&mut self, len: u64, options: &Options) -> Result<bool> {
        let is_proved = self.argument().is_some();
        // A short game gets the Guy–Smith proof, however many heaps are asked for. So does one whose witnesses are so deep
        // that this proof comes first.
        let most = if is_proved { len.min(self.tuning.short as u64) } else { self.len() };
        let repeat = self.store.course().and_then(|course| course.repeat);
        let classical = self.spec.as_ref().zip(repeat).and_then(|(spec, shape)| proof::of_shape(spec, shape));
        let classical = classical.filter(|proof| proof.heaps as u64 <= most);
        match classical.map(|proof| self.stop_streaming(proof.heaps, options)) {
            Some(Ok(())) => Ok(true),
            None | Some(Err(Error::OutOfMemory { .. })) if is_proved || self.len() >= len => Ok(is_proved),
            Some(Err(error)) => Err(error),
            None => Err(Error::limit("the last heap of a stream", STREAM_HEAPS - 1)),
        }
    }
}

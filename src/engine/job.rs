//! What an engine is, and what it works with during one call: memory, threads, and someone watching.

use fearless_simd::Level;

use crate::cells::Cells;
use crate::error::{Error, Result};
use crate::run::budget::Budget;
use crate::run::workers::Workers;

/// Steps of work, each a nanosecond or so, between looks at the clock.
const STEPS_PER_LOOK: usize = 1 << 18;

pub(crate) trait Engine: Send + Sync {
    /// Appends values until there are `len`. The cells have room for them.
    fn grow(&mut self, cells: &mut Cells, len: usize, job: &mut Job<'_>) -> Result<()>;

    /// A lower bound on the bits that each heap of a table of `len` heaps takes, its cell included.
    fn bits_per_heap(&self, _len: u64) -> u32 {
        8
    }

    #[cfg(test)]
    fn name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }
}

/// Is told how many heaps are done. It reports progress and saves the cells, and its error ends the work.
pub(crate) type Watcher<'a> = dyn FnMut(usize, &Cells) -> Result<()> + 'a;

pub(crate) struct Job<'a> {
    pub(crate) budget: &'a mut Budget,
    pub(crate) workers: &'a mut Workers,
    pub(crate) level: Level,
    /// The length that the caller wants in the end, where it grows the table in stages. It affects only speed.
    pub(crate) goal: usize,
    /// The steps that are left, if they are limited, and the error that then ends the work.
    pub(crate) deadline: Option<(u64, Error)>,
    watcher: &'a mut Watcher<'a>,
    steps: usize,
}

impl<'a> Job<'a> {
    pub(crate) fn new(
        budget: &'a mut Budget,
        workers: &'a mut Workers,
        watcher: &'a mut Watcher<'a>,
    ) -> Self {
        Self { budget, workers, level: Level::new(), goal: 0, deadline: None, watcher, steps: 0 }
    }

    /// Notes roughly how much work was done. Call it only where the engine can stop and later go on.
    #[inline]
    pub(crate) fn spend(&mut self, steps: usize, cells: &Cells) -> Result<()> {
        self.spend_at(steps, cells.len(), cells)
    }

    /// Notes work at a place where the engine cannot stop.
    #[inline]
    pub(crate) fn owe(&mut self, steps: usize) {
        self.steps = self.steps.saturating_add(steps);
    }

    /// The same as `spend`, for work that is `done` heaps along but does not fill the cells.
    #[inline]
    pub(crate) fn spend_at(&mut self, steps: usize, done: usize, cells: &Cells) -> Result<()> {
        self.owe(steps);
        if self.steps < STEPS_PER_LOOK {
            return Ok(());
        }
        self.look(done, cells)
    }

    #[cold]
    fn look(&mut self, done: usize, cells: &Cells) -> Result<()> {
        let steps = std::mem::take(&mut self.steps) as u64;
        (self.watcher)(done, cells)?;
        let has_passed = |(left, _): &mut (u64, Error)| {
            *left = left.saturating_sub(steps);
            *left == 0
        };
        self.deadline.take_if(has_passed).map_or(Ok(()), |(_, error)| Err(error))
    }
}

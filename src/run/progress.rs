//! Reports of how far a call has got.

use std::time::{Duration, Instant};

use super::options::Options;
use crate::error::{Error, Result};

/// How far a call has got: in heaps for a table, positions for a map, rules for a sweep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// How many are finished, counting those that a table held before the call.
    pub done: u64,
    /// How many there will be at most, if that is known.
    pub total: Option<u64>,
    /// The time since the call began.
    pub elapsed: Duration,
}

/// Paces the progress callback through one call.
pub(crate) struct Reporter<'a> {
    options: &'a Options,
    total: Option<u64>,
    started: Instant,
    next_report: Duration,
}

impl<'a> Reporter<'a> {
    /// The unit tests cancel at every place that could report, whatever the clock says.
    pub(crate) const INTERVAL: Duration = Duration::from_millis(if cfg!(test) { 0 } else { 50 });

    pub(crate) fn new(options: &'a Options, total: Option<u64>) -> Self {
        Self { options, total, started: Instant::now(), next_report: Duration::ZERO }
    }

    /// Reports if a report is due.
    pub(crate) fn report(&mut self, done: u64) -> Result<()> {
        let elapsed = self.started.elapsed();
        if let Some(callback) = self.options.on_progress.as_ref().filter(|_| elapsed >= self.next_report) {
            if callback(Progress { done, total: self.total, elapsed }).is_break() {
                return Err(Error::Cancelled { done });
            }
            self.next_report = self.started.elapsed() + Self::INTERVAL;
        }
        Ok(())
    }
}

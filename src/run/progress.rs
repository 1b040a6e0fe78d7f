//! Reports of how far a call has got.

use std::time::{Duration, Instant};

use super::options::{Options, Progress};
use crate::error::{Error, Result};

/// Is called every few milliseconds of long work. Its error ends the work.
pub(crate) type Pause<'a> = dyn FnMut() -> Result<()> + 'a;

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

//! How a computation runs: threads, memory and progress.

use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::thread::available_parallelism;
use std::time::{Duration, Instant};

use super::budget::Budget;
use crate::error::{Error, Result};
use crate::limits::THREADS;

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

type Callback = dyn Fn(Progress) -> ControlFlow<()> + Send + Sync;

/// How a computation runs. No option changes a value.
///
/// ```
/// use std::ops::ControlFlow;
/// use grundy::{GrundyTable, Options, Subtraction};
///
/// let options = Options::new().threads(2).memory_limit(1 << 30).on_progress(|progress| {
///     if progress.elapsed.as_secs() < 60 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
/// });
/// let mut table = GrundyTable::empty(Subtraction::squares());
/// table.grow(10_000, &options)?;
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Default, derive_more::Debug)]
pub struct Options {
    threads: usize,
    pub(crate) memory_limit: Option<u64>,
    /// The bytes that the caller is about to allocate.
    pub(crate) set_aside: u128,
    #[debug(skip)]
    pub(super) on_progress: Option<Arc<Callback>>,
}

impl Options {
    /// All cores, the memory that the machine has free, and no progress reports.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses at most this many threads, and never more than there are cores. 0 means all cores.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Fails with [`Error::OutOfMemory`] rather than hold more than this many bytes of values and working state.
    #[must_use]
    pub fn memory_limit(mut self, bytes: u64) -> Self {
        self.memory_limit = Some(bytes);
        self
    }

    /// The same options, less so many bytes that you are about to allocate yourself, say for a copy of the values.
    /// A table of no more heaps than that then stores its values, since streaming would save little.
    ///
    /// ```
    /// use grundy::{GrundyTable, Nondivisor, Options};
    ///
    /// let options = Options::new().memory_limit(1_000_000).setting_aside(999_000)?;
    /// assert!(GrundyTable::empty(Nondivisor).grow(10_000, &options).is_err());
    /// assert!(options.setting_aside(1_001).is_err());
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] if they are over the limit or, without one, over what the machine has free.
    pub fn setting_aside(self, bytes: u128) -> Result<Self> {
        let mut budget = Budget::new(self.memory_limit, 0);
        budget.charge(bytes)?;
        Ok(Self { memory_limit: budget.left(), set_aside: self.set_aside + bytes, ..self })
    }

    /// Calls `callback` on the calling thread, soon after the work starts and then some twenty times a second.
    /// If it returns `Break`, the call ends with [`Error::Cancelled`] and keeps what it has computed.
    #[must_use]
    pub fn on_progress(
        mut self,
        callback: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.on_progress = Some(Arc::new(callback));
        self
    }

    /// The same for the stages of one call, whose reports all give its total and the time since it began.
    pub(crate) fn for_stages(&self, total: u64) -> Self {
        let (Some(callback), started) = (self.on_progress.clone(), Instant::now()) else {
            return self.clone();
        };
        self.clone().on_progress(move |progress| {
            callback(Progress { total: Some(total), elapsed: started.elapsed(), ..progress })
        })
    }

    /// The threads asked for, where 0 is all cores.
    pub(crate) fn checked_threads(&self) -> Result<usize> {
        match self.threads {
            threads @ ..=THREADS => Ok(threads),
            threads => Err(Error::argument(format!("{threads} threads is over the limit of {THREADS}"))),
        }
    }
}

/// The threads to run when `asked` are asked for. More than one a core would only take turns.
pub(crate) fn usable_threads(asked: usize) -> usize {
    let cores = || available_parallelism().map_or(1, NonZero::get);
    match asked {
        0 => cores(),
        1 => 1,
        _ => asked.min(cores()),
    }
}

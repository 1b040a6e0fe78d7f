//! Runs a call so that Python stays alive: other threads go on, a bar moves, and Ctrl-C ends it.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

use grundy::Options;
use pyo3::prelude::*;

use crate::convert::exception;

/// The time between two looks at the signals.
pub const INTERVAL: Duration = Duration::from_millis(50);

/// How long interrupted work is waited for. The few steps that cannot stop, such as the automaton, then end by themselves.
const GRACE: Duration = Duration::from_millis(500);

/// A `grundy._run.Run`.
#[derive(FromPyObject)]
pub struct Run {
    pub threads: usize,
    memory_limit: Option<u64>,
    report: Py<PyAny>,
}

/// What the work and the calling thread tell each other.
#[derive(Default)]
pub struct Watch {
    done: AtomicU64,
    /// 0 if it is not known.
    total: AtomicU64,
    is_stopped: AtomicBool,
}

impl Watch {
    pub fn note(&self, done: u64, total: u64) -> ControlFlow<()> {
        self.done.store(done, Relaxed);
        self.total.store(total, Relaxed);
        if self.is_stopped.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Run {
    /// The options without progress.
    pub fn limits(&self) -> Options {
        let options = Options::new().threads(self.threads);
        self.memory_limit.into_iter().fold(options, Options::memory_limit)
    }

    /// The options of work on the calling thread, within [`catching`].
    pub fn options_here(&self) -> Options {
        let report = self.report.clone();
        self.limits().on_progress(move |progress| {
            Python::attach(|py| {
                // A rule that is itself native, such as `range`, never lets other threads run.
                py.detach(|| ());
                or_unwind(report.call1(py, (progress.done, progress.total.unwrap_or(0))));
            });
            ControlFlow::Continue(())
        })
    }

    /// Work that `calls_python` stays on the calling thread, where a debugger, Sage and signals expect it.
    pub fn work<T: Send + 'static>(
        &self,
        py: Python<'_>,
        calls_python: bool,
        work: impl FnOnce(&Options) -> grundy::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        if calls_python { catching(|| work(&self.options_here())) } else { self.beside(py, work) }
    }

    pub fn beside<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Options) -> grundy::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let limits = self.limits();
        let outcome = self.watched(py, move |watch| {
            work(&limits.on_progress(move |progress| watch.note(progress.done, progress.total.unwrap_or(0))))
        });
        outcome?.map_err(exception)
    }

    /// Runs `work` on a thread of its own, while this one waits without the GIL.
    pub fn watched<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(Arc<Watch>) -> T + Send + 'static,
    ) -> PyResult<T> {
        let (watch, (running, ended)) = (Arc::<Watch>::default(), channel::<()>());
        let worker = thread::Builder::new().spawn({
            let watch = watch.clone();
            move || {
                let _running = running;
                work(watch)
            }
        })?;
        let look = |py: Python<'_>| {
            py.check_signals()?;
            self.report.call1(py, (watch.done.load(Relaxed), watch.total.load(Relaxed))).map(drop)
        };
        let watch = &watch;
        py.detach(move || {
            while ended.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                Python::attach(look).inspect_err(|_| {
                    watch.is_stopped.store(true, Relaxed);
                    let _ = ended.recv_timeout(GRACE);
                })?;
            }
            Ok(worker.join().unwrap_or_else(|panic| resume_unwind(panic)))
        })
    }
}

/// A game cannot return an error, so an exception unwinds through the library, which keeps only correct values then.
pub fn or_unwind<T>(outcome: PyResult<T>) -> T {
    outcome.unwrap_or_else(|error| resume_unwind(Box::new(error)))
}

/// Raises such an exception again.
pub fn catching<T>(work: impl FnOnce() -> grundy::Result<T>) -> PyResult<T> {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(outcome) => outcome.map_err(exception),
        Err(payload) => Err(*payload.downcast().unwrap_or_else(|panic| resume_unwind(panic))),
    }
}

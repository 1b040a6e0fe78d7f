//! Threads that help inside one game. They start when first needed, and the calling thread works too.

use std::iter::repeat_n;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, yield_now};
use std::time::{Duration, Instant};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use super::options::usable_threads;
use super::pace::Pace;

/// Steps of work that pay for waking one more thread.
const STEPS_PER_THREAD: usize = 60_000;

/// How long an idle helper stays awake. Waking one can take as long as its share of the work.
const LINGER: Duration = Duration::from_millis(1);

pub(crate) struct Workers {
    asked: usize,
    steps_per_thread: usize,
    /// `Some(None)` if there is one core, or if the system gives no threads.
    helpers: Option<Option<ThreadPool>>,
    /// How often work has been shared.
    calls: Arc<AtomicUsize>,
    /// `None` if work is always to be shared.
    pace: Option<Pace>,
}

/// A panic on another thread reaches the caller anyway, so a poisoned lock is taken as it is.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Workers {
    pub(crate) fn new(asked: usize) -> Self {
        Self {
            asked,
            steps_per_thread: STEPS_PER_THREAD,
            helpers: None,
            calls: Arc::default(),
            pace: Some(Pace::new(Instant::now())),
        }
    }

    /// Exactly this many threads, for however little work.
    #[cfg(test)]
    pub(crate) fn eager(threads: usize) -> Self {
        Self {
            asked: threads,
            steps_per_thread: 1,
            helpers: Some(pool(threads)),
            calls: Arc::default(),
            pace: None,
        }
    }

    /// Whether work is to be shared however little it is.
    pub(crate) fn is_eager(&self) -> bool {
        self.pace.is_none()
    }

    /// The threads, the caller's included, that `steps` of work are worth.
    pub(crate) fn worth(&mut self, steps: usize) -> usize {
        let wanted = steps / self.steps_per_thread;
        if wanted < 2 {
            return 1;
        }
        let helpers = self.helpers.get_or_insert_with(|| pool(usable_threads(self.asked)));
        helpers.as_ref().map_or(1, |helpers| wanted.min(helpers.current_num_threads() + 1))
    }

    /// The same, but 1 while sharing has been slower. The caller must [`note`](Self::note) its work.
    pub(crate) fn worth_by_trial(&mut self, steps: usize) -> usize {
        if self.pace.as_ref().is_none_or(|pace| pace.shares) { self.worth(steps) } else { 1 }
    }

    pub(crate) fn note(&mut self, steps: usize) {
        self.pace.iter_mut().for_each(|pace| pace.note(steps, Instant::now()));
    }

    /// Runs `task` on every item, on up to `threads` threads.
    pub(crate) fn share<I: Iterator + Send>(&self, threads: usize, items: I, task: impl Fn(I::Item) + Sync) {
        self.share_while(threads, items, task, || ());
    }

    /// The same, but the caller runs `own` before it joins in.
    pub(crate) fn share_while<I: Iterator + Send, T>(
        &self,
        threads: usize,
        items: I,
        task: impl Fn(I::Item) + Sync,
        own: impl FnOnce() -> T,
    ) -> T {
        let Some(Some(helpers)) = self.helpers.as_ref().filter(|_| threads > 1) else {
            let outcome = own();
            items.for_each(task);
            return outcome;
        };
        let (items, mut own, mut outcome) = (Mutex::new(items), Some(own), None);
        let drain = || std::iter::from_fn(|| lock(&items).next()).for_each(&task);
        self.run(helpers, threads, &drain, &mut || outcome = own.take().map(|own| own()));
        outcome.expect("the caller's own work has run")
    }

    /// Runs `drain` on every thread, on the caller's after `own`. It is not generic, so it is compiled only once.
    fn run(&self, helpers: &ThreadPool, threads: usize, drain: &(dyn Fn() + Sync), own: &mut dyn FnMut()) {
        if rayon_core::current_thread_index().is_some() {
            // A thread of the caller's rayon pool would run the caller's other tasks while it waited for ours.
            return thread::scope(|scope| {
                // A helper that cannot be started leaves its share to the others.
                (1..threads).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, drain)));
                own();
                drain();
            });
        }
        let running = AtomicUsize::new(threads - 1);
        self.calls.fetch_add(1, Ordering::Relaxed);
        helpers.in_place_scope(|scope| {
            for _ in 1..threads {
                let guard = Running(&running);
                scope.spawn(|_| {
                    drain();
                    drop(guard);
                });
            }
            own();
            drain();
            // The scope would sleep here, and waking takes longer than the last item does.
            while running.load(Ordering::Acquire) > 0 {
                yield_now();
            }
        });
        self.linger(helpers, threads - 1);
    }

    /// Keeps helpers awake until the next call, if it comes soon.
    fn linger(&self, helpers: &ThreadPool, count: usize) {
        let (call, since) = (self.calls.load(Ordering::Relaxed), Instant::now());
        for calls in repeat_n(self.calls.clone(), count) {
            helpers.spawn(move || {
                while calls.load(Ordering::Relaxed) == call && since.elapsed() < LINGER {
                    yield_now();
                }
            });
        }
    }
}

/// Counts a helper out even if it unwinds.
struct Running<'a>(&'a AtomicUsize);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Release);
    }
}

fn pool(threads: usize) -> Option<ThreadPool> {
    (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads - 1).build().ok()).flatten()
}

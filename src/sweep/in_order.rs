//! Work on a list of items, one to a thread, with the results in the list's order.
//!
//! The calling thread hands out batches and takes back their results. Only a bounded number of batches is out at
//! once, which bounds the memory. The threads are plain ones: one that waited in a rayon scope would meanwhile run
//! other tasks of the caller's pool, perhaps under a lock that they need.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::run::memory::free_memory;
use crate::run::options::{Options, usable_threads};
use crate::run::progress::Reporter;
use crate::run::workers::lock;

/// A batch is sized to take about this long: enough to hide the hand-over, and little enough to share evenly.
const BATCH_TIME: Duration = Duration::from_millis(4);
const LARGEST_BATCH: usize = 256;

/// Batches out at once, for each thread. The others work on through these while one is held up by a slow game.
const BATCHES_PER_THREAD: usize = 32;

/// The bytes that the items handed out may own before no more are read.
const BYTES_OUT: usize = 4 << 20;

/// A batch's results and the time that they took, or the panic that ended it.
type Finished<T> = thread::Result<(Vec<T>, Duration)>;

/// Items, and where their results go.
type Batch<I, T> = (Vec<I>, Sender<Finished<T>>);

/// The items to work on. The first error ends them, and is returned after the results before it.
pub(super) struct Items<'a, I> {
    pub(super) source: &'a mut dyn Iterator<Item = Result<I>>,
    pub(super) total: Option<u64>,
    /// The memory that an item owns.
    pub(super) bytes: fn(&I) -> usize,
}

/// Calls `work` with each item and the options for it, and `receive` on this thread until it returns `Break`.
pub(super) fn run<I: Send, T: Send>(
    items: Items<'_, I>,
    options: &Options,
    work: &(dyn Fn(I, &Options) -> T + Sync),
    receive: &mut dyn FnMut(T) -> ControlFlow<()>,
) -> Result<()> {
    let threads = usable_threads(options.checked_threads()?);
    let stopped = Arc::new(AtomicBool::new(false));
    let limit = options.memory_limit.unwrap_or_else(|| free_memory() / threads as u64);
    let each_item = Options::new().threads(1).memory_limit(limit).on_progress({
        let stopped = stopped.clone();
        move |_| {
            if stopped.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        }
    });
    let (queue, batches) = channel::<Batch<I, T>>();
    let batches = Mutex::new(batches);
    let next_batch = || lock(&batches).recv().ok();
    let serve = || {
        while let Some((batch, results)) = next_batch() {
            let started = Instant::now();
            let wanted = batch.into_iter().take_while(|_| !stopped.load(Ordering::Relaxed));
            let solve = || (wanted.map(|item| work(item, &each_item)).collect(), started.elapsed());
            // Nobody listens once the run has stopped.
            let _ = results.send(catch_unwind(AssertUnwindSafe(solve)));
        }
    };
    thread::scope(|scope| {
        let (_stop, queue) = (StopOnDrop(&stopped), queue);
        let cannot_start = |cause| Error::argument(format!("{threads} threads cannot be started: {cause}"));
        for _ in 0..threads {
            thread::Builder::new().spawn_scoped(scope, serve).map_err(cannot_start)?;
        }
        hand_out(items, &queue, BATCHES_PER_THREAD * threads, options, receive)
    })
}

fn hand_out<I, T>(
    items: Items<'_, I>,
    queue: &Sender<Batch<I, T>>,
    most_out: usize,
    options: &Options,
    receive: &mut dyn FnMut(T) -> ControlFlow<()>,
) -> Result<()> {
    let mut reporter = Reporter::new(options, items.total);
    // Each batch that is out, and the bytes that were out up to and including it.
    let mut pending: VecDeque<(Receiver<Finished<T>>, usize)> = VecDeque::new();
    let (mut batch_len, mut done, mut ending) = (1, 0, None);
    let (mut bytes_sent, mut bytes_back) = (0, 0);
    loop {
        while pending.len() < most_out && bytes_sent - bytes_back < BYTES_OUT && ending.is_none() {
            let mut batch = Vec::new();
            while batch.len() < batch_len && bytes_sent - bytes_back < BYTES_OUT && ending.is_none() {
                match items.source.next() {
                    Some(Ok(item)) => {
                        bytes_sent += (items.bytes)(&item);
                        batch.push(item);
                    }
                    last => ending = Some(last.transpose().map(drop)),
                }
            }
            let (sender, receiver) = channel();
            queue.send((batch, sender)).expect("the threads outlive the queue");
            pending.push_back((receiver, bytes_sent));
        }
        let Some((oldest, bytes)) = pending.front() else { return ending.unwrap_or(Ok(())) };
        reporter.report(done)?;
        let Ok(finished) = oldest.recv_timeout(Reporter::INTERVAL) else { continue };
        let (results, took) = finished.unwrap_or_else(|panic| resume_unwind(panic));
        bytes_back = *bytes;
        pending.pop_front();
        let fitting = (BATCH_TIME.div_duration_f64(took) * results.len() as f64) as usize;
        batch_len = fitting.clamp(1, LARGEST_BATCH.min(batch_len + 1));
        done += results.len() as u64;
        if results.into_iter().try_for_each(&mut *receive).is_break() {
            return Ok(());
        }
    }
}

/// Calls off the items still running, however the run ends.
struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

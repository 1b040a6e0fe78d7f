//! Ctrl-C, and the signals that a scheduler or a closed terminal sends. The work is asked to stop. Whatever does not
//! listen, such as a blocked write, is ended shortly after, unless a checkpoint has yet to be saved.

use std::ffi::c_int;
use std::fs::{read_to_string, remove_file};
use std::path::PathBuf;
use std::process;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::thread::{Builder, sleep};
use std::time::Duration;

use signal_hook::consts::signal::*;
use signal_hook::{flag, low_level};

use crate::failure::say;

const POLL: Duration = Duration::from_millis(50);
const GRACE: Duration = Duration::from_millis(500);

#[cfg(unix)]
const ENDING: [c_int; 8] = [SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU, SIGXFSZ];
#[cfg(not(unix))]
const ENDING: [c_int; 2] = [SIGINT, SIGTERM];

/// The last signal caught, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static UNSAVED: AtomicBool = AtomicBool::new(false);
static DONE: AtomicU64 = AtomicU64::new(0);
static LEFTOVER: Mutex<Option<Leftover>> = Mutex::new(None);

/// What to do about an unfinished output if the process is ended.
pub enum Leftover {
    Remove(PathBuf),
    Mention(String),
}

pub fn install() {
    // Without a handler a signal still ends the process, and a checkpoint survives that.
    if Builder::new().stack_size(1 << 17).spawn(watch).is_ok() {
        for signal in not_ignored() {
            let _ = flag::register_usize(signal, CAUGHT.clone(), signal as usize);
        }
    }
}

/// A signal that `nohup` or a script's `&` has turned off must stay off. Only Linux tells which without `unsafe`, so
/// elsewhere SIGHUP and the rarer ones are left as they are.
fn not_ignored() -> impl Iterator<Item = c_int> {
    let status = read_to_string("/proc/self/status").unwrap_or_default();
    let ignored =
        status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    let is_on = move |&signal: &c_int| {
        ignored.map_or(signal == SIGINT || signal == SIGTERM, |mask| mask >> (signal - 1) & 1 == 0)
    };
    ENDING.into_iter().filter(is_on)
}

fn watch() {
    while !is_asked() {
        sleep(POLL);
    }
    sleep(GRACE);
    while UNSAVED.load(SeqCst) {
        sleep(GRACE);
    }
    say(format_args!("interrupted, with {} done", DONE.load(SeqCst)));
    match LEFTOVER.lock().unwrap_or_else(PoisonError::into_inner).take() {
        Some(Leftover::Remove(path)) => drop(remove_file(path)),
        Some(Leftover::Mention(message)) => say(message),
        None => {}
    }
    pass_on();
}

/// Ends the process by the signal that was caught. A shell stops its loop or its script only if it sees that.
pub fn pass_on() {
    let signal = CAUGHT.load(SeqCst) as c_int;
    if signal != 0 {
        // Process 1, as in a container, cannot die by its own signal.
        if process::id() != 1 {
            let _ = low_level::emulate_default_handler(signal);
        }
        process::exit(128 + signal);
    }
}

pub fn is_asked() -> bool {
    CAUGHT.load(SeqCst) != 0
}

pub fn note_done(done: u64) {
    DONE.store(done, SeqCst);
}

pub fn note_leftover(leftover: Leftover) {
    *LEFTOVER.lock().unwrap_or_else(PoisonError::into_inner) = Some(leftover);
}

/// Runs `work`, and does not end the process meanwhile if it `saves`.
pub fn shielded<T>(saves: bool, work: impl FnOnce() -> T) -> T {
    UNSAVED.store(saves, SeqCst);
    let outcome = work();
    UNSAVED.store(false, SeqCst);
    outcome
}

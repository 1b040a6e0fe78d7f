//! Ctrl-C. The work is asked to stop. Whatever does not listen, such as a blocked write, is ended shortly after,
//! unless a checkpoint has yet to be saved.

use std::fs::remove_file;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};
use std::thread::sleep;
use std::time::Duration;

use crate::failure::{INTERRUPTED, say};

const GRACE: Duration = Duration::from_millis(500);

static ASKED: AtomicBool = AtomicBool::new(false);
static UNSAVED: AtomicBool = AtomicBool::new(false);
static DONE: AtomicU64 = AtomicU64::new(0);
static SCRATCH_FILE: Mutex<Option<PathBuf>> = Mutex::new(None);

pub fn install() {
    // Without a handler, Ctrl-C still ends the process, and a checkpoint survives that.
    let _ = ctrlc::set_handler(|| {
        ASKED.store(true, SeqCst);
        sleep(GRACE);
        while UNSAVED.load(SeqCst) {
            sleep(GRACE);
        }
        let _ = SCRATCH_FILE.lock().unwrap_or_else(PoisonError::into_inner).take().map(remove_file);
        say(format_args!("interrupted, with {} done", DONE.load(SeqCst)));
        std::process::exit(INTERRUPTED.into());
    });
}

pub fn is_asked() -> bool {
    ASKED.load(SeqCst)
}

pub fn note_done(done: u64) {
    DONE.store(done, SeqCst);
}

/// Names the file to remove if the process is ended.
pub fn note_scratch_file(path: PathBuf) {
    *SCRATCH_FILE.lock().unwrap_or_else(PoisonError::into_inner) = Some(path);
}

/// Runs `work`, and does not end the process meanwhile if it `saves`.
pub fn shielded<T>(saves: bool, work: impl FnOnce() -> T) -> T {
    UNSAVED.store(saves, SeqCst);
    let outcome = work();
    UNSAVED.store(false, SeqCst);
    outcome
}

//! The progress bar, which appears on a terminal once a run has taken a second.

use std::io::{IsTerminal, stderr};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use grundy::Progress;
use indicatif::{ProgressBar, ProgressState, ProgressStyle};

const DELAY: Duration = Duration::from_secs(1);

pub struct Bar {
    is_wanted: bool,
    unit: &'static str,
    shown: Mutex<Option<ProgressBar>>,
}

impl Bar {
    pub fn new(is_wanted: bool, unit: &'static str) -> Self {
        Self { is_wanted: is_wanted && stderr().is_terminal(), unit, shown: Mutex::new(None) }
    }

    pub fn update(&self, progress: Progress) {
        if self.is_wanted && progress.elapsed >= DELAY {
            let mut shown = self.shown.lock().unwrap_or_else(PoisonError::into_inner);
            shown.get_or_insert_with(|| self.start(progress)).set_position(progress.done);
        }
    }

    fn start(&self, progress: Progress) -> ProgressBar {
        let (bar, template) = match progress.total {
            Some(total) => {
                (ProgressBar::new(total), "{bar:16} {human_pos}/{human_len} {msg}, {rate}/s, {eta} left")
            }
            None => (ProgressBar::no_length(), "{human_pos} {msg}, {rate}/s"),
        };
        let rate = |state: &ProgressState, text: &mut dyn std::fmt::Write| {
            let _ = write!(text, "{}", indicatif::HumanCount(state.per_sec() as u64));
        };
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar =
            bar.with_style(style.with_key("rate", rate)).with_message(self.unit).with_position(progress.done);
        bar.reset_eta();
        bar
    }

    /// The next update that is late enough shows it again.
    pub fn clear(&self) {
        self.shown
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take()
            .inspect(|bar| bar.finish_and_clear());
    }
}

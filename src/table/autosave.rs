//! The checkpoint that a table saves to as it grows.

use std::time::{Duration, Instant};

use crate::cells::Cells;
use crate::error::Result;
use crate::formats::checkpoint::Checkpoint;
use crate::formats::course;
use crate::replay::course::Course;
use crate::replay::store::Store;

pub(super) struct Autosave {
    pub(super) file: Checkpoint,
    interval: Duration,
    saved: Instant,
}

impl Autosave {
    pub(super) fn new(file: Checkpoint, interval: Duration) -> Self {
        Self { file, interval, saved: Instant::now() }
    }

    pub(super) fn save(&mut self, store: &Store) -> Result<()> {
        match store.course() {
            Some(course) => self.save_course(course),
            None => self.save_cells(store.cells()),
        }
    }

    pub(super) fn save_cells(&mut self, cells: &Cells) -> Result<()> {
        let outcome = self.file.append(cells);
        self.saved = Instant::now();
        outcome
    }

    pub(super) fn save_course(&mut self, course: &Course) -> Result<()> {
        self.save_cells(&course.trail.opening)?;
        let outcome = self.file.write_state(course.len() as u64, || course::to_bytes(course));
        self.saved = Instant::now();
        outcome
    }

    pub(super) fn is_due(&self) -> bool {
        self.saved.elapsed() >= self.interval
    }
}

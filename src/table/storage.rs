//! Keeping a table in a checkpoint file.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::GrundyTable;
use crate::cells::Cells;
use crate::error::{CheckpointFault, Result};
use crate::formats::checkpoint::{Access, Checkpoint, Identity};
use crate::game::{Game, Heap};
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;

/// The checkpoint that a table saves to as it grows.
pub(super) struct Autosave {
    file: Checkpoint,
    interval: Duration,
    saved: Instant,
}

impl Autosave {
    pub(super) fn save(&mut self, cells: &Cells) -> Result<()> {
        let outcome = self.file.append(cells);
        self.saved = Instant::now();
        outcome
    }

    pub(super) fn save_if_due(&mut self, cells: &Cells) -> Result<()> {
        if self.saved.elapsed() < self.interval { Ok(()) } else { self.save(cells) }
    }
}

/// A checkpoint names its game by what `Display` prints, so give your own game a text that changes when its rules do.
/// A file that is refused is left untouched.
impl<G: Game<Position: Heap> + Display> GrundyTable<G> {
    /// Writes the values to a checkpoint. If the file is one of this game already, only the values that it lacks are
    /// added. If the process dies meanwhile, the file keeps its earlier state.
    ///
    /// ```
    /// use grundy::{GrundyTable, Options, Subtraction};
    ///
    /// # let folder = tempfile::tempdir().unwrap();
    /// # let path = folder.path().join("squares.grundy");
    /// GrundyTable::new(Subtraction::squares(), 1_000)?.save(&path)?;
    /// let mut table = GrundyTable::load(Subtraction::squares(), &path, &Options::new())?;
    /// table.grow(2_000, &Options::new())?;
    /// table.save(&path)?;
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Checkpoint`](crate::Error::Checkpoint) if the file exists and is anything else, is damaged or is in
    /// use, and [`Error::Io`](crate::Error::Io).
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        if self.autosave.as_ref().is_some_and(|autosave| autosave.file.holds(path.as_ref(), &self.cells)) {
            return Ok(());
        }
        let mut file = Checkpoint::open(path.as_ref(), &self.identity(), Access::Write)?;
        file.read(|first, values| {
            let mut shared = (first..self.cells.len()).zip(values);
            let agree = shared.all(|(heap, &value)| self.cells.get(heap) == value);
            Ok(agree
                .then_some(())
                .ok_or_else(|| CheckpointFault::OtherGame(format!("also called {}", self.game))))
        })?;
        file.append(&self.cells)
    }

    /// Reads a checkpoint of this game.
    ///
    /// # Errors
    /// [`Error::Checkpoint`](crate::Error::Checkpoint) if the file is damaged, another game's, a newer version's or
    /// in use; [`Error::Io`](crate::Error::Io); and the errors of `options`.
    pub fn load(game: G, path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Self::open(game, path.as_ref(), Access::Read, options).map(|(table, _)| table)
    }

    /// Reads a checkpoint, or starts one if the file is missing or empty, and keeps it
    /// [locked](Self::has_locked_checkpoint) until the table is dropped. From then on the table saves its new values every `interval` while it grows, and whenever growth
    /// ends, fails or is cancelled.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn resume(game: G, path: impl AsRef<Path>, interval: Duration, options: &Options) -> Result<Self> {
        let (table, file) = Self::open(game, path.as_ref(), Access::Write, options)?;
        Ok(Self { autosave: Some(Autosave { file, interval, saved: Instant::now() }), ..table })
    }

    /// Whether the table saves to a checkpoint that it holds a lock on. On a file system without locks, such as Lustre,
    /// it saves all the same, and nothing keeps a second run from damaging the file.
    pub fn has_locked_checkpoint(&self) -> bool {
        self.autosave.as_ref().is_some_and(|autosave| autosave.file.is_locked)
    }

    fn identity(&self) -> Identity {
        Identity { rule: self.game.to_string(), is_built_in: self.spec.is_some() }
    }

    fn open(game: G, path: &Path, access: Access, options: &Options) -> Result<(Self, Checkpoint)> {
        let table = Self::empty(game);
        let mut file = Checkpoint::open(path, &table.identity(), access)?;
        let mut cells = table.cells.empty_like();
        let mut budget = Budget::new(options.memory_limit, 0);
        let mut reporter = Reporter::new(options, Some(file.heaps()));
        // In a caller's game even heap 0 may have a move, which leaves nothing.
        let mut ceiling = u64::from(table.spec.is_none());
        file.read(|first, values| {
            reporter.report(first as u64)?;
            cells.reserve(first + values.len(), &mut budget)?;
            for (heap, &value) in (first..).zip(values) {
                // A mex of nim-sums is at most the next power of two, in any game.
                let is_possible = u64::from(value) <= ceiling;
                if is_possible {
                    cells.push(value as usize, &mut budget)?;
                }
                if !is_possible || cells.get(heap) != value {
                    return Ok(Err(CheckpointFault::Damaged("it holds a value that the game cannot have")));
                }
                ceiling = ceiling.max((u64::from(value) + 1).next_power_of_two());
            }
            Ok(Ok(()))
        })?;
        Ok((Self { cells: Arc::new(cells), ..table }, file))
    }
}

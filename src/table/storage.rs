//! Keeping a table in a checkpoint file.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::GrundyTable;
use crate::cells::Cells;
use crate::engine::generic;
use crate::engine::stream::course::Course;
use crate::error::{CheckpointFault, Result};
use crate::formats::checkpoint::{Access, Checkpoint, Identity};
use crate::formats::course;
use crate::game::{Game, Heap};
use crate::games::spelling::set;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;
use crate::spec::{Set, Spec};

/// The heaps of a caller's game that are computed again on loading. The first are cheap, and the last have all the moves.
const FIRST_CHECKED: usize = 1 << 10;
const SPREAD_CHECKED: usize = 1 << 8;
const LAST_CHECKED: usize = 1 << 6;

/// The checkpoint that a table saves to as it grows.
pub(crate) struct Autosave {
    file: Checkpoint,
    interval: Duration,
    saved: Instant,
}

impl Autosave {
    pub(crate) fn save(&mut self, cells: &Cells) -> Result<()> {
        let outcome = self.file.append(cells);
        self.saved = Instant::now();
        outcome
    }

    /// The seed of the course is in the file already, since it was a table first.
    pub(crate) fn save_course(&mut self, course: &Course) -> Result<()> {
        let outcome = self.file.write_state(course.len() as u64, || course::to_bytes(course));
        self.saved = Instant::now();
        outcome
    }

    pub(crate) fn is_due(&self) -> bool {
        self.saved.elapsed() >= self.interval
    }
}

/// A checkpoint names its game by what `Display` prints. For a game of your own, over a thousand of its values are also
/// computed again on loading, and the file is refused if one differs. A file that is refused is left untouched.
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

    /// Reads a checkpoint of this game. The values in a [stream](crate::stream::Stream)'s are made again, and stored.
    ///
    /// # Errors
    /// [`Error::Checkpoint`](crate::Error::Checkpoint) if the file is damaged, another game's, a newer version's or
    /// in use; [`Error::Io`](crate::Error::Io); and the errors of `options`.
    pub fn load(game: G, path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let (table, course, _) = Self::open(game, path.as_ref(), Access::Read, None, options)?;
        table.with_values_of(course, options)
    }

    /// Reads a checkpoint, or starts one if the file is missing or empty, and keeps it
    /// [locked](Self::has_locked_checkpoint) until the table is dropped. From then on the table saves its new values every `interval` while it grows, and whenever growth
    /// ends, fails or is cancelled.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn resume(game: G, path: impl AsRef<Path>, interval: Duration, options: &Options) -> Result<Self> {
        let (table, course) = Self::resume_with_course(game, path.as_ref(), interval, None, options)?;
        table.with_values_of(course, options)
    }

    /// The same, but a stream's values stay in its course. Of a table's, no more than `most` are read.
    pub(crate) fn resume_with_course(
        game: G,
        path: &Path,
        interval: Duration,
        most: Option<u64>,
        options: &Options,
    ) -> Result<(Self, Option<Course>)> {
        let (table, course, file) = Self::open(game, path, Access::Write, most, options)?;
        Ok((Self { autosave: Some(Autosave { file, interval, saved: Instant::now() }), ..table }, course))
    }

    fn with_values_of(mut self, course: Option<Course>, options: &Options) -> Result<Self> {
        if let Some(course) = course {
            self.fill_from(&course, course.len(), options)?;
        }
        Ok(self)
    }

    /// Whether the table saves to a checkpoint that it holds a lock on. On a file system without locks, such as Lustre,
    /// it saves all the same, and nothing keeps a second run from damaging the file.
    pub fn has_locked_checkpoint(&self) -> bool {
        self.autosave.as_ref().is_some_and(|autosave| autosave.file.is_locked)
    }

    fn identity(&self) -> Identity {
        let rule = match &self.spec {
            // As far as it has values, they are those of the finite set.
            Some(Spec::Subtraction(Set::Start(members, _))) => set::print("sub", members),
            _ => self.game.to_string(),
        };
        Identity { rule, is_built_in: self.spec.is_some() }
    }

    /// The table that a file holds or, with an empty table, the course of its stream.
    fn open(
        game: G,
        path: &Path,
        access: Access,
        most: Option<u64>,
        options: &Options,
    ) -> Result<(Self, Option<Course>, Checkpoint)> {
        let table = Self::empty(game);
        let mut file = Checkpoint::open(path, &table.identity(), access)?;
        let known = table.spec.as_ref().map_or(u64::MAX, Spec::last_heap).saturating_add(1);
        let is_start = matches!(table.spec, Some(Spec::Subtraction(Set::Start(..))));
        let state = file.read_state(&mut Budget::new(options.memory_limit, 0))?.filter(|_| !is_start);
        let most = state.as_deref().map(course::seed_len).or(most).unwrap_or(known);
        let cells = table.read_cells(&mut file, most.try_into().unwrap_or(usize::MAX), options)?;
        let Some(state) = state else {
            if !table.gives(&cells, options)? {
                return Err(file.refuse(CheckpointFault::OtherGame(format!("also called {}", table.game))));
            }
            return Ok((Self { cells: Arc::new(cells), ..table }, None, file));
        };
        let course = table.spec.as_ref().and_then(|spec| course::from_bytes(&state, spec, cells));
        let fault = CheckpointFault::Damaged("its stream is not one that the game can have");
        Ok((table, Some(course.ok_or_else(|| file.refuse(fault))?), file))
    }

    /// Whether the rules give these values. Only its name ties a caller's game to a file, and its rules may have changed.
    ///
    /// Each heap is computed from the stored values before it. That is done for the first and the last heaps, and for
    /// some that are spread between them.
    fn gives(&self, cells: &Cells, options: &Options) -> Result<bool> {
        if self.spec.is_some() {
            return Ok(true);
        }
        let (len, mut reporter) = (cells.len(), Reporter::new(options, None));
        let (first, last) = (0..len.min(FIRST_CHECKED), len.saturating_sub(LAST_CHECKED)..len);
        // A prime step meets every residue.
        let step = primal::Primes::all().find(|&prime| prime > len / SPREAD_CHECKED).unwrap_or(1);
        let mut reached = vec![false; (cells.largest() as usize + 1).next_power_of_two()];
        for heap in first.chain((FIRST_CHECKED..len).step_by(step)).chain(last) {
            reporter.report(len as u64)?;
            reached.fill(false);
            if generic::value(&self.game, cells, heap, &mut reached)?.0 != cells.get(heap) as usize {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The file's first `most` values. All its blocks are checked.
    fn read_cells(&self, file: &mut Checkpoint, most: usize, options: &Options) -> Result<Cells> {
        let mut cells = self.cells.empty_like();
        let mut budget = Budget::new(options.memory_limit, 0);
        let mut reporter = Reporter::new(options, Some(file.heaps()));
        // Moves that are given by their values can make a mex of any size.
        let mut ceiling = if matches!(self.spec, None | Some(Spec::Seeded(_))) { u64::MAX } else { 0 };
        file.read(|first, values| {
            reporter.report(first as u64)?;
            cells.reserve(most.min(first + values.len()), &mut budget)?;
            for (heap, &value) in (first..most).zip(values) {
                // A mex of nim-sums is at most the next power of two.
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
        Ok(cells)
    }
}

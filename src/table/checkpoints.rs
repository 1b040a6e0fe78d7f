//! Keeping a table in a checkpoint file.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::GrundyTable;
use super::autosave::Autosave;
use crate::cells::Cells;
use crate::engine::codes::places::Places;
use crate::engine::generic;
use crate::error::{CheckpointFault, Error, Result};
use crate::formats::checkpoint::{Access, Checkpoint, Identity};
use crate::formats::course;
use crate::game::{Game, Heap};
use crate::games::spelling::set;
use crate::replay::store::Store;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;
use crate::spec::{Set, Spec};

/// The heaps of a caller's game that are computed again on loading. The first are cheap, and the last have all the moves.
const FIRST_CHECKED: usize = 1 << 10;
const SPREAD_CHECKED: usize = 1 << 8;
const LAST_CHECKED: usize = 1 << 6;

/// What a stored value takes with its engine, if the values are below 2^16.
const BYTES_PER_HEAP: u64 = 4;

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
    /// [`Error::Checkpoint`] if the file exists and is anything else, is damaged or is in
    /// use, and [`Error::Io`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        if self.core.autosave.as_ref().is_some_and(|autosave| autosave.file.holds(path.as_ref(), self.len()))
        {
            return Ok(());
        }
        let mut file = Checkpoint::open(path.as_ref(), &self.identity(), Access::Write)?;
        let cells = self.core.store.cells();
        file.read(|first, values| {
            let mut shared = (first..cells.len()).zip(values);
            let agree = shared.all(|(heap, &value)| cells.get(heap) == value);
            Ok(agree
                .then_some(())
                .ok_or_else(|| CheckpointFault::OtherGame(format!("also called {}", self.game))))
        })?;
        Autosave::new(file, Duration::MAX).save(&self.core.store)
    }

    /// Reads a checkpoint of this game. If the table that wrote it streamed, so does this one.
    ///
    /// # Errors
    /// [`Error::Checkpoint`] if the file is damaged, another game's, a newer version's or
    /// in use; [`Error::Io`]; and the errors of `options`.
    pub fn load(game: G, path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        Ok(Self::empty(game).open(path.as_ref(), Access::Read, u64::MAX, options)?.0)
    }

    /// Reads a checkpoint, or starts one if the file is missing or empty, and keeps it
    /// [locked](Self::has_locked_checkpoint) until the table is dropped. From then on the table saves its new values every `interval` while it grows, and whenever growth
    /// ends, fails or is cancelled.
    ///
    /// If the stored values of a game that can stream would not fit in memory, only the first are read.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn resume(game: G, path: impl AsRef<Path>, interval: Duration, options: &Options) -> Result<Self> {
        let (table, path) = (Self::empty(game), path.as_ref());
        let bytes = u128::from(path.metadata().map_or(0, |metadata| metadata.len()) * BYTES_PER_HEAP);
        let most = match Budget::new(options.memory_limit, 0).admit(bytes) {
            Err(Error::OutOfMemory { limit: Some(limit), .. })
                if table.core.spec.as_ref().and_then(Places::of).is_some() =>
            {
                limit / BYTES_PER_HEAP
            }
            _ => u64::MAX,
        };
        let (mut table, file) = table.open(path, Access::Write, most, options)?;
        table.core.autosave = Some(Autosave::new(file, interval));
        Ok(table)
    }

    /// Whether the table saves to a checkpoint that it holds a lock on. On a file system without locks, such as Lustre,
    /// it saves all the same, and nothing keeps a second run from damaging the file.
    pub fn has_locked_checkpoint(&self) -> bool {
        self.core.autosave.as_ref().is_some_and(|autosave| autosave.file.is_locked)
    }

    fn identity(&self) -> Identity {
        let rule = match &self.core.spec {
            // As far as it has values, they are those of the finite set.
            Some(Spec::Subtraction(Set::Start(members, _))) => set::print("sub", members),
            _ => self.game.to_string(),
        };
        Identity { rule, is_built_in: self.core.spec.is_some() }
    }

    /// Fills an empty table from a file, with at most `most` stored values.
    fn open(
        mut self,
        path: &Path,
        access: Access,
        most: u64,
        options: &Options,
    ) -> Result<(Self, Checkpoint)> {
        let mut file = Checkpoint::open(path, &self.identity(), access)?;
        // The start of a set shares its file with the finite set, which may have gone further.
        let known = self.core.spec.as_ref().map_or(u64::MAX, Spec::last_heap).saturating_add(1);
        let is_start = matches!(self.core.spec, Some(Spec::Subtraction(Set::Start(..))));
        let state = file.read_state(&mut Budget::new(options.memory_limit, 0))?.filter(|_| !is_start);
        let most = state.as_deref().map_or(most.min(known), course::opening_len);
        let cells = self.read_cells(&mut file, most.try_into().unwrap_or(usize::MAX), options)?;
        self.core.store = match state {
            Some(state) => {
                let course = self.core.spec.as_ref().and_then(|spec| course::from_bytes(&state, spec, cells));
                let fault = CheckpointFault::Damaged("its stream is not one that the game can have");
                Store::streamed(course.ok_or_else(|| file.refuse(fault))?)
            }
            None if self.gives(&cells, options)? => Store::Stored(Arc::new(cells)),
            None => return Err(file.refuse(CheckpointFault::OtherGame(format!("also called {}", self.game)))),
        };
        Ok((self, file))
    }

    /// Whether the rules give these values. Only its name ties a caller's game to a file, and its rules may have changed.
    ///
    /// Each heap is computed from the stored values before it. That is done for the first and the last heaps, and for
    /// some that are spread between them.
    fn gives(&self, cells: &Cells, options: &Options) -> Result<bool> {
        if self.core.spec.is_some() {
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
        let mut cells = self.core.store.cells().empty_like();
        let mut budget = Budget::new(options.memory_limit, 0);
        let mut reporter = Reporter::new(options, Some(file.heaps()));
        // Moves that are given by their values can make a mex of any size.
        let mut ceiling = if matches!(self.core.spec, None | Some(Spec::Seeded(_))) { u64::MAX } else { 0 };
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

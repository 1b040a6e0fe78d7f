//! Keeping a search's table in a checkpoint file. `docs/formats.md` has the layout.

use std::path::Path;
use std::time::{Duration, Instant};

use crate::run::workers::Workers;

use super::table::{Entry, Table};
use crate::error::{CheckpointFault, Result};
use crate::formats::checkpoint::{Access, Checkpoint, Identity, little_endian};
use crate::run::budget::Budget;

/// The entries that are saved, at most: those that took the most work. The others are soon found again.
const MOST_SAVED: usize = 1 << 20;

const ENTRY_BYTES: usize = 20;

/// Saving an entry takes about as long as searching one position in this many.
const ENTRIES_PER_POSITION: u64 = 4;

pub(super) struct Saver {
    file: Checkpoint,
    interval: Duration,
    saved: Instant,
    /// The positions that had been searched at the last save, and the entries in it.
    pub(super) searched: u64,
    entries: u64,
}

impl Saver {
    /// Adds the file's entries to the table.
    pub(super) fn open(
        path: &Path,
        identity: &Identity,
        interval: Duration,
        table: &mut Table,
        budget: &mut Budget,
    ) -> Result<Self> {
        let mut file = Checkpoint::open(path, identity, Access::Write)?;
        let state = file.read_state(&mut Budget::default())?.unwrap_or_default();
        let (entries, rest) = state.as_chunks::<ENTRY_BYTES>();
        if !rest.is_empty() || file.heaps() > 0 {
            return Err(file.refuse(CheckpointFault::Damaged("it holds no table of a search")));
        }
        let workers = Workers::new(1);
        // The dearest come last, so that they stay if the table is too small for all.
        for bytes in entries.iter().rev() {
            let key = u128::from(little_endian(&bytes[8..16])) << 64 | u128::from(little_endian(&bytes[..8]));
            let entry = Entry::of(key, little_endian(&bytes[16..]) as u32);
            table.len += usize::from(table.buckets().record(entry));
            table.grow_if_due(budget, (1, &workers));
        }
        Ok(Self {
            searched: file.covered(),
            entries: entries.len() as u64,
            file,
            interval,
            saved: Instant::now(),
        })
    }

    pub(super) fn is_locked(&self) -> bool {
        self.file.is_locked
    }

    pub(super) fn save_if_due(&mut self, table: &mut Table, searched: u64) -> Result<()> {
        if self.saved.elapsed() >= self.interval { self.save(table, searched) } else { Ok(()) }
    }

    /// An answer is not saved at once if finding it again would be quicker than that. So a long list of small questions
    /// saves only now and then.
    pub(super) fn save_after_question(
        &mut self,
        table: &mut Table,
        searched: u64,
        is_answered: bool,
    ) -> Result<()> {
        match is_answered && (searched - self.searched) * ENTRIES_PER_POSITION < self.entries {
            true => self.save_if_due(table, searched),
            false => self.save(table, searched),
        }
    }

    fn save(&mut self, table: &mut Table, searched: u64) -> Result<()> {
        self.file.write_state(searched, || {
            let entries = table.dearest(MOST_SAVED);
            self.entries = entries.len() as u64;
            let bytes = |entry: &Entry| entry.key.to_le_bytes().into_iter().chain(entry.fact().to_le_bytes());
            entries.iter().flat_map(bytes).collect()
        })?;
        (self.saved, self.searched) = (Instant::now(), searched);
        Ok(())
    }
}

//! The checkpoint format: a header, the rule, a log of blocks of values and, in version 2, a stream's state.
//!
//! A save writes where nothing counts yet, waits for the disk, and only then rewrites the header, which is one small
//! write within the first sector. Whatever the header does not lead to is an unfinished or an old save, and is ignored.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crc32fast::Hasher;

use super::write::narrowest_width;
use crate::cells::{Cells, with_cells};
use crate::error::{CheckpointFault, Error, Result, excerpt};
use crate::limits::LINE_BYTES;
use crate::run::budget::Budget;

const MAGIC: [u8; 8] = *b"GRUNDYCK";
const HEADER_LEN: usize = 48;

/// A stream's state ends with its heaps, its length and its checksum.
const TRAILER_LEN: u64 = 20;

/// The most values in a block, which bounds what a reader holds before it has checked them.
const BLOCK_VALUES: usize = 1 << 18;

const CUT_SHORT: CheckpointFault = CheckpointFault::Damaged("it is shorter than its header says");
const BAD_STATE: CheckpointFault = CheckpointFault::Damaged("the state of its stream fails its check");
const BAD_BLOCK: CheckpointFault = CheckpointFault::Damaged("a block of values fails its check");

/// Whose values a file holds. A caller's game that prints like a built-in one must not pass for it.
pub(crate) struct Identity {
    pub(crate) rule: String,
    pub(crate) is_built_in: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    /// Starts the file if it is missing or empty.
    Write,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Header {
    /// Version 2, where the file ends with a stream's state. A table's file stays at version 1.
    has_state: bool,
    is_built_in: bool,
    rule_len: u32,
    rule_checksum: u32,
    heaps: u64,
    /// The length of the file, as far as it counts.
    end: u64,
    /// The checksum of the last block, or of the rule. Each block's continues the one before.
    checksum: u32,
}

impl Header {
    fn to_bytes(self) -> Vec<u8> {
        let words =
            [1 + u32::from(self.has_state), self.is_built_in.into(), self.rule_len, self.rule_checksum];
        let mut bytes = MAGIC.to_vec();
        bytes.extend(words.into_iter().flat_map(u32::to_le_bytes));
        bytes.extend([self.heaps, self.end].into_iter().flat_map(u64::to_le_bytes));
        bytes.extend(self.checksum.to_le_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, CheckpointFault> {
        if !bytes.starts_with(&MAGIC) {
            return Err(CheckpointFault::NotACheckpoint);
        }
        let word = |start: usize| little_endian(&bytes[start..start + 4]) as u32;
        if bytes.len() < HEADER_LEN || word(44) != crc32fast::hash(&bytes[..44]) {
            return Err(CheckpointFault::Damaged("its header fails its check"));
        }
        let (heaps, end) = (little_endian(&bytes[24..32]), little_endian(&bytes[32..40]));
        match (word(8), word(12)) {
            (version @ 1..=2, origin @ 0..=1) if word(16) as usize <= LINE_BYTES => Ok(Self {
                has_state: version == 2,
                is_built_in: origin == 1,
                rule_len: word(16),
                rule_checksum: word(20),
                heaps,
                end,
                checksum: word(40),
            }),
            (0..=2, _) => Err(CheckpointFault::Damaged("its header is not one that grundy writes")),
            (version, _) => Err(CheckpointFault::NewerVersion(version)),
        }
    }

    fn first_block(self) -> u64 {
        HEADER_LEN as u64 + u64::from(self.rule_len)
    }
}

/// An open checkpoint of a known game.
pub(crate) struct Checkpoint {
    path: PathBuf,
    file: File,
    header: Header,
    /// Where the next block goes. It is known once the blocks are read.
    log_end: u64,
    /// Where a stream's state starts, and the heaps that it covers.
    state: Option<(u64, u64)>,
    pub(crate) is_locked: bool,
}

impl Checkpoint {
    pub(crate) fn open(path: &Path, identity: &Identity, access: Access) -> Result<Self> {
        let rule = identity.rule.as_bytes();
        if rule.len() > LINE_BYTES {
            return Err(Error::limit("the length of the game's name", LINE_BYTES as u64));
        }
        let (rule_len, checksum, end) =
            (rule.len() as u32, crc32fast::hash(rule), (HEADER_LEN + rule.len()) as u64);
        let fresh = Header {
            has_state: false,
            is_built_in: identity.is_built_in,
            rule_len,
            rule_checksum: checksum,
            heaps: 0,
            end,
            checksum,
        };
        let (file, is_locked) = lock(path, access)?;
        let mut checkpoint =
            Self { path: path.to_owned(), file, header: fresh, log_end: end, state: None, is_locked };

        let len = checkpoint.file.metadata().map_err(|cause| Error::io(path, cause))?.len();
        let opening = checkpoint.next_bytes(HEADER_LEN as u64)?;
        // A run that died while starting the file left no values in it.
        if access == Access::Write && (len == 0 || len < end && opening == fresh.to_bytes()) {
            checkpoint.start(rule).map_err(|cause| Error::io(path, cause))?;
            return Ok(checkpoint);
        }
        let header = Header::from_bytes(&opening).map_err(|fault| refuse(path, fault))?;
        if len < header.end || header.end < header.first_block() {
            return Err(refuse(path, CUT_SHORT));
        }
        let stored = checkpoint.next_bytes(header.rule_len.into())?;
        if crc32fast::hash(&stored) != header.rule_checksum {
            return Err(refuse(path, CheckpointFault::Damaged("its rule fails its check")));
        }
        if stored != rule || header.is_built_in != identity.is_built_in {
            let origin = if header.is_built_in { "" } else { " (not a built-in game)" };
            return Err(refuse(
                path,
                CheckpointFault::OtherGame(excerpt(&String::from_utf8_lossy(&stored)) + origin),
            ));
        }
        checkpoint.header = header;
        checkpoint.state = header.has_state.then(|| checkpoint.find_state()).transpose()?;
        Ok(checkpoint)
    }

    fn find_state(&mut self) -> Result<(u64, u64)> {
        let room = (self.header.end - self.header.first_block()).checked_sub(TRAILER_LEN);
        let room = room.ok_or_else(|| self.refuse(BAD_STATE))?;
        let trailer = self.bytes_at(self.header.end - TRAILER_LEN, 16)?;
        let (heaps, len) = trailer.split_at_checked(8).ok_or_else(|| self.refuse(CUT_SHORT))?;
        let gap = room.checked_sub(little_endian(len)).ok_or_else(|| self.refuse(BAD_STATE))?;
        Ok((self.header.first_block() + gap, little_endian(heaps)))
    }

    /// A stream's state, once it has passed its check.
    pub(crate) fn read_state(&mut self, budget: &mut Budget) -> Result<Option<Vec<u8>>> {
        let Some((start, _)) = self.state else { return Ok(None) };
        // Its bytes are held beside the ranks that are made from them.
        budget.admit(3 * u128::from(self.header.end - start))?;
        let mut state = self.bytes_at(start, self.header.end - start)?;
        match state.split_last_chunk() {
            Some((body, &checksum))
                if checksum == continued(self.header.rule_checksum, body).to_le_bytes() =>
            {
                state.truncate(state.len().saturating_sub(TRAILER_LEN as usize));
                Ok(Some(state))
            }
            _ => Err(self.refuse(BAD_STATE)),
        }
    }

    /// Replaces the stream's state by one that covers `heaps`, if that is more.
    pub(crate) fn write_state(&mut self, heaps: u64, state: impl FnOnce() -> Vec<u8>) -> Result<()> {
        if self.state.is_some_and(|(_, saved)| saved >= heaps) {
            return Ok(());
        }
        let mut state = state();
        state.extend([heaps, state.len() as u64].into_iter().flat_map(u64::to_le_bytes));
        state.extend(continued(self.header.rule_checksum, &state).to_le_bytes());
        self.place_state(&state, heaps, self.log_end).map_err(|cause| Error::io(&self.path, cause))
    }

    /// Writes a state at `earliest`, or after the present one if it would reach into that.
    fn place_state(&mut self, state: &[u8], heaps: u64, earliest: u64) -> io::Result<()> {
        let fits = self.state.is_none_or(|(start, _)| earliest + state.len() as u64 <= start);
        let start = if fits { earliest } else { earliest.max(self.header.end) };
        self.file.seek(SeekFrom::Start(start))?;
        self.file.write_all(state).and_then(|()| self.file.sync_data()).inspect_err(|_| self.trim())?;
        self.commit(
            Header { has_state: true, end: start + state.len() as u64, ..self.header },
            Some((start, heaps)),
        )
    }

    /// Gives the disk back what does not count. If that fails, the header still ignores it.
    fn trim(&self) {
        let _ = self.file.set_len(self.header.end);
    }

    pub(crate) fn refuse(&self, fault: CheckpointFault) -> Error {
        refuse(&self.path, fault)
    }

    /// The number of values that the header claims.
    pub(crate) fn heaps(&self) -> u64 {
        self.header.heaps
    }

    /// How far the file goes: in heaps, by its values or its stream, or in the positions of a search.
    pub(crate) fn covered(&self) -> u64 {
        self.state.map_or(0, |(_, heaps)| heaps).max(self.header.heaps)
    }

    /// Whether this is the file at `path`, and has so many values.
    pub(crate) fn holds(&self, path: &Path, len: u64) -> bool {
        self.path == path && self.covered() >= len
    }

    /// Hands each block, once it has passed its check, to `visit` with its first heap. Call it once, after `open`.
    pub(crate) fn read(
        &mut self,
        mut visit: impl FnMut(usize, &[u32]) -> Result<Result<(), CheckpointFault>>,
    ) -> Result<()> {
        let (mut position, mut heaps, mut checksum) =
            (self.header.first_block(), 0, self.header.rule_checksum);
        let end = self.state.map_or(self.header.end, |(start, _)| start);
        self.file.seek(SeekFrom::Start(position)).map_err(|cause| Error::io(&self.path, cause))?;
        // An old state may lie between the last block and the present one.
        while position < end && (self.state.is_none() || (heaps as u64) < self.header.heaps) {
            let head = self.next_bytes(8)?;
            let (count, width) = head.split_at_checked(4).ok_or_else(|| refuse(&self.path, CUT_SHORT))?;
            let (count, width) = (little_endian(count) as usize, little_endian(width) as usize);
            if !(1..=BLOCK_VALUES).contains(&count) || ![1, 2, 4].contains(&width) {
                return Err(refuse(&self.path, BAD_BLOCK));
            }
            let body = self.next_bytes((count * width) as u64)?;
            checksum = continued(continued(checksum, &head), &body);
            position += (head.len() + body.len() + 4) as u64;
            if self.next_bytes(4)? != checksum.to_le_bytes() || position > end {
                return Err(refuse(&self.path, BAD_BLOCK));
            }
            let values: Vec<u32> =
                body.chunks_exact(width).map(|bytes| little_endian(bytes) as u32).collect();
            visit(heaps, &values)?.map_err(|fault| refuse(&self.path, fault))?;
            heaps += count;
        }
        if (heaps as u64, checksum) != (self.header.heaps, self.header.checksum) {
            return Err(refuse(&self.path, CheckpointFault::Damaged("its blocks do not match its header")));
        }
        self.log_end = position;
        Ok(())
    }

    /// Adds the values that the file lacks. A stream's state stays only if it covers more.
    pub(crate) fn append(&mut self, cells: &Cells) -> Result<()> {
        if cells.len() as u64 <= self.header.heaps {
            return Ok(());
        }
        let more = cells.len() as u64 - self.header.heaps;
        if let Some((start, heaps)) = self.state {
            let (state, clear) =
                (self.bytes_at(start, self.header.end - start)?, self.log_end + 5 * more + 12);
            self.place_state(&state, heaps, clear).map_err(|cause| Error::io(&self.path, cause))?;
        }
        let log = self.write_blocks(cells).inspect_err(|_| self.trim());
        let log = log.map_err(|cause| Error::io(&self.path, cause))?;
        let state = self.state.filter(|&(_, heaps)| heaps > log.heaps);
        let header =
            if state.is_some() { Header { has_state: true, end: self.header.end, ..log } } else { log };
        let outcome = self.commit(header, state);
        if self.header == header {
            self.log_end = log.end;
        }
        outcome.map_err(|cause| Error::io(&self.path, cause))
    }

    fn write_blocks(&mut self, cells: &Cells) -> io::Result<Header> {
        self.file.set_len(self.header.end)?;
        let mut header = Header { has_state: false, end: self.log_end, ..self.header };
        self.file.seek(SeekFrom::Start(header.end))?;
        let mut block: Vec<u8> = Vec::new();
        while header.heaps < cells.len() as u64 {
            let heaps = header.heaps as usize..cells.len().min(header.heaps as usize + BLOCK_VALUES);
            let values: Vec<u32> = with_cells!(cells, value_of => heaps.map(value_of).collect());
            let width = narrowest_width(values.iter().copied().max().unwrap_or(0).into());
            block.clear();
            block.extend([values.len() as u32, width as u32].into_iter().flat_map(u32::to_le_bytes));
            match width {
                1 => block.extend(values.iter().map(|&value| value as u8)),
                2 => block.extend(values.iter().flat_map(|&value| (value as u16).to_le_bytes())),
                _ => block.extend(values.iter().flat_map(|value| value.to_le_bytes())),
            }
            header.checksum = continued(header.checksum, &block);
            block.extend(header.checksum.to_le_bytes());
            self.file.write_all(&block)?;
            header.heaps += values.len() as u64;
            header.end += block.len() as u64;
        }
        self.file.sync_data()?;
        Ok(header)
    }

    fn commit(&mut self, header: Header, state: Option<(u64, u64)>) -> io::Result<()> {
        self.file.rewind()?;
        self.file.write_all(&header.to_bytes())?;
        (self.header, self.state) = (header, state);
        self.file.sync_data().inspect(|()| self.trim())
    }

    fn start(&mut self, rule: &[u8]) -> io::Result<()> {
        self.file.rewind()?;
        self.file.write_all(&[&self.header.to_bytes(), rule].concat()).inspect_err(|_| {
            let _ = self.file.set_len(0);
        })?;
        self.file.sync_all()?;
        // The new name must reach the disk too. Not every system lets a folder be opened for that.
        let folder =
            self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let _ = File::open(folder).and_then(|folder| folder.sync_all());
        Ok(())
    }

    fn bytes_at(&mut self, start: u64, len: u64) -> Result<Vec<u8>> {
        self.file.seek(SeekFrom::Start(start)).map_err(|cause| Error::io(&self.path, cause))?;
        self.next_bytes(len)
    }

    /// Up to `len` bytes. The buffer grows with what is really there.
    fn next_bytes(&mut self, len: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        (&self.file).take(len).read_to_end(&mut bytes).map_err(|cause| Error::io(&self.path, cause))?;
        Ok(bytes)
    }
}

/// The file, and whether it could be locked.
fn lock(path: &Path, access: Access) -> Result<(File, bool)> {
    // Opening a pipe would wait for ever, and a device would not keep the values.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(refuse(path, CheckpointFault::NotACheckpoint));
    }
    let writes = access == Access::Write;
    let file = OpenOptions::new().read(true).write(writes).create(writes).truncate(false).open(path);
    let file = file.map_err(|cause| Error::io(path, cause))?;
    match if writes { file.try_lock() } else { file.try_lock_shared() } {
        Ok(()) => Ok((file, true)),
        Err(TryLockError::WouldBlock) => Err(refuse(path, CheckpointFault::InUse)),
        // File systems without locks, such as Lustre and some NFS mounts, each fail in their own way.
        Err(TryLockError::Error(_)) => Ok((file, false)),
    }
}

fn refuse(path: &Path, fault: CheckpointFault) -> Error {
    Error::Checkpoint { path: path.to_owned(), fault }
}

pub(crate) fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn continued(checksum: u32, bytes: &[u8]) -> u32 {
    let mut hasher = Hasher::new_with_initial(checksum);
    hasher.update(bytes);
    hasher.finalize()
}

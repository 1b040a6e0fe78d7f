//! The one error type.

use std::io;
use std::path::{Path, PathBuf};

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. After any of these, a table still holds a correct prefix of its values.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not a rule, or not one of the family asked for.
    #[error("{rule:?} is not a valid rule: {reason}")]
    #[non_exhaustive]
    InvalidRule {
        /// The rule, shortened if it is long.
        rule: String,
        /// What is wrong with it.
        reason: String,
    },
    /// The text could stand for more than one game.
    #[error("{rule:?} could mean more than one game; write one of\n  {}", readings.join("\n  "))]
    #[non_exhaustive]
    AmbiguousRule {
        /// The rule, shortened if it is long.
        rule: String,
        /// A spelling of each game that it could mean.
        readings: Vec<String>,
    },
    /// The text is not a whole number.
    #[error("{text:?} is not a valid number: {reason}")]
    #[non_exhaustive]
    InvalidNumber {
        /// The text, shortened if it is long.
        text: String,
        /// What is wrong with it.
        reason: String,
    },
    /// An argument is outside what the call accepts.
    #[error("{reason}")]
    #[non_exhaustive]
    InvalidArgument {
        /// Which argument, and what it must be.
        reason: String,
    },
    /// A file's contents cannot be read in exactly one way.
    #[error("{}{}: {reason}", path.display(), line.map(|line| format!(", line {line}")).unwrap_or_default())]
    #[non_exhaustive]
    InvalidFile {
        /// The file.
        path: PathBuf,
        /// The line at fault, counted from 1, if there is one.
        line: Option<u64>,
        /// What is wrong.
        reason: String,
    },
    /// A table's game has a move that leaves a heap at least as large as the one it started from.
    #[error("a move from heap {heap} leaves heap {part}, but every move must shrink the heap")]
    #[non_exhaustive]
    MoveDoesNotShrink {
        /// The heap that the move starts from.
        heap: u64,
        /// The heap that it leaves.
        part: u64,
    },
    /// A grid's game has a move to a tuple that is outside the grid, or not before the one that it started from.
    #[error(
        "a move from {from:?} leaves {to:?}, but every move must stay in the grid, and the first heap that it changes must shrink"
    )]
    #[non_exhaustive]
    MoveLeavesGrid {
        /// The tuple that the move starts from.
        from: Vec<u64>,
        /// The tuple that it leaves.
        to: Vec<u64>,
    },
    /// A map's game can return to a position, so that play need not end.
    #[error("the game has a cycle of {moves} move(s), so its positions have no Sprague–Grundy value")]
    #[non_exhaustive]
    Cycle {
        /// The number of moves around the cycle.
        moves: u64,
    },
    /// The heap is beyond the table, and no proved period reaches it.
    #[error("heap {heap} is beyond the table of {len} heaps, and no period is proved")]
    #[non_exhaustive]
    BeyondTable {
        /// The heap asked for.
        heap: u64,
        /// The number of heaps in the table.
        len: u64,
    },
    /// The game is the start of an infinite subtraction set, and a later member could be a move from this heap.
    #[error(
        "heap {heap} is beyond the set, whose members are known only up to {last}, as in a b-file or an OEIS entry; \
         for the finite set, give its members as a plain list"
    )]
    #[non_exhaustive]
    BeyondSet {
        /// The heap asked for.
        heap: u64,
        /// The last heap whose moves are known.
        last: u64,
    },
    /// A misère quotient does not reach a heap, and the sum is too large for a search.
    #[error("the quotient is known only up to heap {last}, and {cause}")]
    #[non_exhaustive]
    BeyondQuotient {
        /// The last heap of the quotient.
        last: u64,
        /// Why the search failed.
        cause: Box<Error>,
    },
    /// A search for a number of zeros gave up.
    #[error(
        "there are only {found} zeros among the first {heaps} heaps, and it is not known whether more follow"
    )]
    #[non_exhaustive]
    TooFewZeros {
        /// The zeros that were found.
        found: u64,
        /// The heaps that were searched.
        heaps: u64,
    },
    /// The work needs more memory than the limit or the machine allows.
    #[error("this needs {}", shortage(*needed, *limit))]
    #[non_exhaustive]
    OutOfMemory {
        /// The bytes needed.
        needed: u128,
        /// The bytes allowed, or `None` if the allocator refused.
        limit: Option<u64>,
    },
    /// The answer is larger than this crate can hold or list.
    #[error("{what} is over the limit of {limit}")]
    #[non_exhaustive]
    LimitExceeded {
        /// What grew too large.
        what: &'static str,
        /// Its limit.
        limit: u64,
    },
    /// The progress callback asked to stop.
    #[error("cancelled at {done}")]
    #[non_exhaustive]
    Cancelled {
        /// The heaps, positions or rules that were finished.
        done: u64,
    },
    /// A checkpoint was refused, and left as it was.
    #[error("checkpoint {} {fault}", path.display())]
    #[non_exhaustive]
    Checkpoint {
        /// The file.
        path: PathBuf,
        /// Why it was refused.
        fault: CheckpointFault,
    },
    /// A file could not be opened, read or written.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

/// Why a checkpoint was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointFault {
    /// The file is something else.
    #[error("is not a grundy checkpoint")]
    NotACheckpoint,
    /// A checksum or a length does not hold; the text says which.
    #[error("is damaged: {0}")]
    Damaged(&'static str),
    /// The file holds the values of the game with this rule.
    #[error("belongs to another game, {0}")]
    OtherGame(String),
    /// The file has this format version, which a later release wrote.
    #[error("has format version {0}, and needs a newer version of grundy")]
    NewerVersion(u32),
    /// Another table or process holds the file.
    #[error("is in use by another run")]
    InUse,
}

impl Error {
    pub(crate) fn rule(rule: &str, reason: impl Into<String>) -> Self {
        Self::InvalidRule { rule: excerpt(rule), reason: reason.into() }
    }

    pub(crate) fn argument(reason: impl Into<String>) -> Self {
        Self::InvalidArgument { reason: reason.into() }
    }

    pub(crate) const fn limit(what: &'static str, limit: u64) -> Self {
        Self::LimitExceeded { what, limit }
    }

    pub(crate) fn file(path: &Path, line: Option<u64>, reason: impl Into<String>) -> Self {
        Self::InvalidFile { path: path.to_owned(), line, reason: reason.into() }
    }

    pub(crate) fn io(path: &Path, cause: io::Error) -> Self {
        Self::Io { path: path.to_owned(), cause }
    }
}

/// A value that does not fit a `Nimber`.
pub(crate) const VALUE_TOO_LARGE: Error = Error::limit("the value of a heap", u64::MAX);

/// The start of a user's text, short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

fn shortage(needed: u128, limit: Option<u64>) -> String {
    match (size(needed), limit.map(|limit| size(limit.into()))) {
        (needed, Some(limit)) if needed == limit => {
            format!("more than the {limit} of memory that is available")
        }
        (needed, Some(limit)) => format!("at least {needed} of memory, but only {limit} is available"),
        (needed, None) => format!("at least {needed} of memory, but the system refused it"),
    }
}

fn size(bytes: u128) -> String {
    const UNITS: [&str; 6] = ["kB", "MB", "GB", "TB", "PB", "EB"];
    match (bytes.max(1).ilog10() as usize / 3).min(UNITS.len()) {
        0 => format!("{bytes} bytes"),
        power => format!("{:.1} {}", bytes as f64 / 1000_f64.powi(power as i32), UNITS[power - 1]),
    }
}

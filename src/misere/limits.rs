//! The limits on a quotient's work. They are counts, so every machine stops at the same heap.

use crate::error::Error;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;

/// The steps that one heap may take, for each node that is allowed.
const STEPS_PER_NODE: u64 = 16;

const STEPS_PER_LOOK: u64 = 1 << 14;

/// What an entry of a hash table of numbers takes at most, which is while the table doubles.
pub(super) const ENTRY_BYTES: usize = 48;

/// How much work a [`Quotient`](super::Quotient) may take. An infinite one would take any amount.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Limits {
    pub(super) row: u64,
    pub(super) nodes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { row: 64, nodes: 1 << 22 }
    }
}

impl Limits {
    /// Rows of 64 and 2^22 nodes, which take a second or two and some 200 MB.
    pub fn new() -> Self {
        Self::default()
    }

    /// The copies of one heap within which the outcomes must begin to repeat.
    #[must_use]
    pub fn row(self, row: u64) -> Self {
        Self { row, ..self }
    }

    /// The sets of positions, and the results about them, that may be held. Each heap may take 16 steps for each.
    #[must_use]
    pub fn nodes(self, nodes: u64) -> Self {
        Self { nodes, ..self }
    }
}

/// The limit that ended a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Limit {
    /// [`Limits::row`].
    #[display("{}", "the length of a row")]
    Row,
    /// [`Limits::nodes`].
    #[display("{}", "the number of nodes")]
    Nodes,
    /// The fixed limit on the heaps that are solved one within another, which keeps the stack small.
    #[display("{}", "the number of levels")]
    Levels,
    /// [`Options::memory_limit`], or the memory that is free.
    #[display("{}", "memory")]
    Memory,
}

pub(super) enum Stop {
    Limit(Limit),
    Failed(Box<Error>),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        match error {
            Error::OutOfMemory { .. } => Self::Limit(Limit::Memory),
            other => Self::Failed(Box::new(other)),
        }
    }
}

pub(super) type Step<T> = Result<T, Stop>;

/// Counts the work against the limits, and reports progress.
pub(super) struct Meter<'a> {
    pub(super) limits: Limits,
    pub(super) budget: Budget,
    reporter: Reporter<'a>,
    heap: u64,
    /// Since the heap was begun.
    steps: u64,
    next_look: u64,
    /// What is held until the next `forget`.
    nodes: u64,
    bytes: usize,
}

impl<'a> Meter<'a> {
    pub(super) fn new(limits: Limits, options: &'a Options, len: u64) -> Self {
        let (budget, reporter) = (Budget::new(options.memory_limit, 0), Reporter::new(options, Some(len)));
        Self { limits, budget, reporter, heap: 0, steps: 0, next_look: 0, nodes: 0, bytes: 0 }
    }

    pub(super) fn begin(&mut self, heap: usize) -> Step<()> {
        (self.heap, self.steps) = (heap as u64, 0);
        self.look()
    }

    #[inline]
    pub(super) fn spend(&mut self, steps: usize) -> Step<()> {
        self.steps += steps as u64;
        if self.steps < self.next_look { Ok(()) } else { self.look() }
    }

    #[cold]
    fn look(&mut self) -> Step<()> {
        self.next_look = self.steps + STEPS_PER_LOOK;
        self.reporter.report(self.heap)?;
        if self.steps / STEPS_PER_NODE > self.limits.nodes { Err(Stop::Limit(Limit::Nodes)) } else { Ok(()) }
    }

    /// Counts a node, which takes an entry and so many more bytes. Nodes are numbered in 32 bits.
    #[inline]
    pub(super) fn keep(&mut self, bytes: usize) -> Step<()> {
        self.nodes += 1;
        if self.nodes > self.limits.nodes.min(u32::MAX as u64 / 2) {
            return Err(Stop::Limit(Limit::Nodes));
        }
        self.budget.charge((ENTRY_BYTES + bytes) as u128)?;
        self.bytes += ENTRY_BYTES + bytes;
        self.spend(1)
    }

    pub(super) fn forget(&mut self) {
        self.budget.release(self.bytes);
        (self.nodes, self.bytes) = (0, 0);
    }
}

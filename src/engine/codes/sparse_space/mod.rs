//! Codes that split a heap in at most two, by the sparse-space method.
//!
//! The heaps are divided into two *classes*, rare and common, so that a split into two common heaps always has a
//! rare value. A common option therefore has a rare heap in it, and in most games those are few.
//!
//! ```text
//! while the table is too short:
//!     once the rare heaps seem to have ended, let the spine and the audit go on         (quiet)
//!     now and then, choose the classes and the anchors                                  (plan)
//!     if the rare heaps are too many, leave the heaps until the next plan to `dense`
//!     for each block of 32 sums:                                                        (round)
//!         pair every anchor with each sum, and set the option's bit in the sum's row
//!         for each heap of the block, in order:                                         (settle)
//!             join the rows of the sums that its splits leave, and add its other moves
//!             while the least hole could still be an option:                            (witness)
//!                 scan all pairs for a split with that value; without one, stop
//!                 fill the hole, and perhaps learn an anchor from the split
//!             the least hole is the heap's value
//! ```
//!
//! | Word | Meaning |
//! |---|---|
//! | Sum | The tokens that a split leaves, in both parts together |
//! | Rank, tag | A value's place within its class; a heap's class and rank in 16 bits (`tags`) |
//! | Anchor | A heap that is tried as one part of every sum: each rare heap, and a few learned ones (`anchors`) |
//! | Row | The ranks, for each class, that a sum is known to be split into |
//! | Hole | A value that is not known to be an option |
//! | Witness | A split that fills a hole |
//!
//! Two things make it exact. A bit is set only for a real split. And a hole is final only if all pairs were scanned,
//! or if it is common and every rare heap was paired.

mod anchors;
mod plan;
mod quiet;
mod round;
mod settle;
mod tags;
#[cfg(test)]
mod tests;
mod witness;

use super::audit::Audit;
use super::dense::Dense;
use super::partitions::Partitions;
use super::places::Places;
use crate::cells::Cells;
use crate::cells::rarity::{Rarity, Tally};
use crate::engine::job::{Engine, Job};
use crate::engine::kernels::LANES;
use crate::error::Result;
use crate::spec::Code;
use anchors::Anchors;
use tags::Tagging;

/// Tags before heap 1, so that a block of partners may start below it.
const PADDING: usize = LANES;

/// At first, one recent heap in so many may have a rank beyond the width of the rows.
const BEYOND_WIDTH: usize = 256;

/// Heaps, beyond the code's length, that the plain engine computes. From here on a split has at most one part in the
/// current block, and no move empties a heap.
pub(crate) const PLAIN_HEAPS: usize = 4 * LANES;

// A block's partners start up to a block below heap 1, and no sum of the first block has two parts within it.
const _: () = assert!(PADDING >= LANES && PLAIN_HEAPS >= 2 * LANES);

pub(crate) fn suits(code: &Code) -> bool {
    let mut splits = code.places_leaving(2).map(|place| code.digits[place].unequal);
    code.repeating.is_empty()
        && code.most_parts() == 2
        && splits.next().is_some_and(|first| splits.all(|next| next == first))
}

/// A move from some heap: take `place` tokens, and split the rest with `small` as the smaller part.
#[derive(Clone, Copy)]
struct Witness {
    tag: u16,
    place: usize,
    small: usize,
    /// The pairs that were scanned to find it.
    scanned: usize,
}

/// How the heaps are settled until the next plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Method {
    Anchors,
    #[default]
    Dense,
}

/// The sizes of the stage with the spine, which the tests make tiny, and what its audit has learned.
struct Quiet {
    audit: Audit,
    /// The common heaps in a row, for each rank of the width, before the spine starts. Sooner risks more batches in vain.
    least: usize,
    horizon: usize,
    /// The heaps that a thread audits at once, at most.
    piece: usize,
    /// The heaps that came from the spine, and how often the audit has stopped it.
    #[cfg(test)]
    counts: (usize, usize),
}

impl Default for Quiet {
    fn default() -> Self {
        Self {
            audit: Audit::default(),
            least: 1 << 8,
            horizon: 1 << 16,
            piece: 1 << 15,
            #[cfg(test)]
            counts: (0, 0),
        }
    }
}

#[derive(Default)]
pub(crate) struct SparseSpace {
    places: Places,
    /// Whether the parts of every split must differ.
    unequal: bool,
    /// The heaps that `plain` computes.
    plain_heaps: usize,
    plain: Partitions,
    tally: Tally,
    largest: u32,
    tagging: Tagging,
    /// The tag of heap n, at n + `PADDING`.
    tags: Vec<u16>,
    /// The heaps that are in `tally`, and those that were in `tags` when the round began.
    tallied: usize,
    tagged: usize,
    next_plan: usize,
    method: Method,
    /// The tests choose the method themselves.
    chosen_method: Option<Method>,
    /// The ranks that the anchors cover. The few heaps that get beyond are settled one pair at a time.
    width: usize,
    /// One heap in this many may get beyond. The tests let all do so.
    beyond_width: usize,
    /// Every rare heap among those that are tagged. A common value that they do not give is no option.
    rare_heaps: Anchors,
    /// The anchors for the rare options, by page.
    learned: Vec<Anchors>,
    /// By class: the heaps below `LANES`, which pair with heaps of the current block.
    small: [Vec<(usize, u16)>; 2],
    /// For each sum from the last split before the round to its end, a set of ranks for each class.
    rows: Vec<u64>,
    dense: Option<Dense>,
    quiet: Quiet,
}

impl SparseSpace {
    pub(crate) fn new(code: &Code) -> Self {
        assert!(suits(code), "all splits must be in two, and of one kind");
        let places = Places::of_code(code);
        Self {
            unequal: places.splits[0].unequal,
            places,
            plain_heaps: code.digits.len() + PLAIN_HEAPS,
            plain: Partitions::new(code),
            tagging: Tagging::new(Rarity::default(), 0),
            beyond_width: BEYOND_WIDTH,
            ..Self::default()
        }
    }

    /// The words in one sum's row: both classes.
    fn stride(&self) -> usize {
        2 * self.tagging.span / 64
    }
}

impl Engine for SparseSpace {
    fn grow(&mut self, cells: &mut Cells, len: usize, job: &mut Job<'_>) -> Result<()> {
        if cells.len() < self.plain_heaps {
            self.plain.grow(cells, len.min(self.plain_heaps), job)?;
        }
        if cells.len() < len {
            job.budget.reserve(&mut self.tags, PADDING + len + LANES)?;
        }
        while cells.len() < len {
            self.run_spine(len, cells, job)?;
            if cells.len() == len {
                break;
            }
            if cells.len() >= self.next_plan {
                self.plan(cells, job)?;
            }
            match self.method {
                Method::Anchors => self.stretch(len, cells, job)?,
                Method::Dense => {
                    let dense = self.dense.get_or_insert_with(|| Dense::new(job.level));
                    if !dense.grow(&self.places, cells, len.min(self.next_plan), job)? {
                        return self.plain.grow(cells, len, job);
                    }
                }
            }
        }
        Ok(())
    }

    fn bits_per_heap(&self, _: u64) -> u32 {
        24
    }
}

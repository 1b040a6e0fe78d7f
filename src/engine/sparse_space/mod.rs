//! Codes that split a heap in at most two, by the sparse-space method.
//!
//! The values are divided into *rare* and *common* so that two common heaps always leave a rare option. A common
//! option then has a rare heap in it, and those are few: pairing each with a sum gives all of that sum's common
//! options. A rare value needs only one witness. A short list of *anchors* supplies nearly all of them, and a
//! vector scan looks for the rest; a value without a witness is the mex. Where rare heaps are too many to pair,
//! the common values are witnessed in the same way.
//!
//! - `plan` picks the division and the width of the sets, again as the table grows.
//! - A *round* pairs the anchors with a stretch of sums, the far ones on several threads.
//! - `settle` takes the mex, heap by heap.

mod anchors;
mod coding;
mod plan;
mod settle;

use std::ops::Range;

use super::kernels::{LANES, cover};
use super::partitions::Partitions;
use super::{Engine, Job};
use crate::cells::Cells;
use crate::error::Result;
use crate::rarity::{Rarity, Tally};
use crate::spec::Code;
use anchors::Anchors;
use coding::{Coding, UNKNOWN};

/// Heaps in a round. Threads share only the anchors at least this far away; a shorter round wakes them too often.
const ROUND: usize = 1024;

/// Codes before heap 1, so that a block of partners may start below it.
const PADDING: usize = LANES;

/// Heaps, beyond the code's length, that the plain engine computes. From here on a split has at most one part in the
/// current block, and no move empties a heap.
const PLAIN_HEAPS: usize = 4 * LANES;

pub(super) fn suits(code: &Code) -> bool {
    let mut splits = code.places_leaving(2).map(|place| code.digits[place].unequal);
    code.repeating.is_empty()
        && code.most_parts() == 2
        && splits.next().is_some_and(|first| splits.all(|next| next == first))
}

/// What the engine needs to know of the code.
struct Rules {
    /// The places of the digits that may leave two heaps, and one.
    splits: Vec<usize>,
    singles: Vec<usize>,
    /// The last place in `splits`: how many earlier sums a heap looks back on.
    depth: usize,
    unequal: bool,
    parity: Option<usize>,
    plain_heaps: usize,
}

pub(super) struct SparseSpace {
    rules: Rules,
    plain: Partitions,
    tally: Tally,
    largest: u32,
    coding: Coding,
    /// The code of heap n, at n + `PADDING`.
    codes: Vec<u16>,
    /// The heaps that are in `tally`, and those that are in `codes`.
    tallied: usize,
    coded: usize,
    next_plan: usize,
    /// The ranks that the anchors cover. The few heaps that get beyond are settled one pair at a time.
    width: usize,
    /// By the class of the options that they give.
    anchors: [Anchors; 2],
    /// By class: the heaps below `LANES`, which pair with heaps of the current block.
    small: [Vec<(usize, u16)>; 2],
    /// For each sum from `depth` before the round to its end, a set of ranks for each class.
    rows: Vec<u64>,
}

impl SparseSpace {
    pub(super) fn new(code: &Code) -> Self {
        let splits: Vec<usize> = code.places_leaving(2).collect();
        let depth = splits.last().copied().unwrap_or(0);
        let rules = Rules {
            splits,
            singles: code.places_leaving(1).collect(),
            depth,
            unequal: code.digits[depth].unequal,
            parity: code.split_parity(),
            plain_heaps: code.digits.len() + PLAIN_HEAPS,
        };
        Self {
            rules,
            plain: Partitions::new(code),
            tally: Tally::default(),
            largest: 0,
            coding: Coding::new(Rarity { mask: 1, parity: None }, 0),
            codes: Vec::new(),
            tallied: 0,
            coded: 0,
            next_plan: 0,
            width: 0,
            anchors: Default::default(),
            small: Default::default(),
            rows: Vec::new(),
        }
    }

    /// The words in one sum's row: both classes.
    fn stride(&self) -> usize {
        2 * self.coding.span / 64
    }

    /// Pairs the anchors in `which` with the blocks of sums from `first` on, one block for each `LANES` rows.
    fn cover(&self, level: fearless_simd::Level, first: usize, which: &[Range<usize>; 2], rows: &mut [u64]) {
        let stride = self.stride();
        for (block, rows) in rows.chunks_mut(LANES * stride).enumerate() {
            for (class, anchors) in self.anchors.iter().enumerate() {
                let list = &anchors.list[which[class].start..which[class].end.min(anchors.list.len())];
                let first = PADDING + first + block * LANES;
                cover(level, &self.codes, first, list, self.width, &mut rows[class * stride / 2..], stride);
            }
        }
    }

    /// Settles the heaps up to `end`, or fewer if a value calls for a new plan. Returns the steps taken.
    fn round(&mut self, end: usize, cells: &mut Cells, job: &mut Job<'_>) -> Result<usize> {
        let (start, stride, level) = (cells.len(), self.stride(), job.level);
        let (history, block_words) = (self.rules.depth * stride, LANES * stride);
        let mut rows = std::mem::take(&mut self.rows);
        let fresh = &mut rows[history..][..(end - start).div_ceil(LANES) * block_words];
        fresh.fill(0);

        let mut far = self.anchors.each_mut().map(|anchors| anchors.far_first(ROUND));
        let steps_per_anchor = (self.cycles_per_anchor() * (end - start) as f64 / 2.0) as usize;
        let threads = job.workers.worth((far[0] + far[1]) * steps_per_anchor);
        if threads > 1 {
            let blocks = (start..).step_by(LANES).zip(fresh.chunks_mut(block_words));
            job.workers.share(threads, blocks, |(first, rows)| {
                self.cover(level, first, &far.map(|far| 0..far), rows)
            });
        } else {
            far = [0; 2];
        }

        while cells.len() < end.min(self.next_plan) {
            let first = cells.len();
            let rows = &mut rows[(first - start) * stride..][..history + block_words];
            self.cover(level, first, &far.map(|far| far..usize::MAX), &mut rows[history..]);
            self.settle_block(first..end.min(first + LANES), rows, cells, job)?;
        }

        let settled = cells.len() - start;
        rows.copy_within(settled * stride..settled * stride + history, 0);
        self.rows = rows;
        self.coded = cells.len();
        self.anchors.iter_mut().for_each(|anchors| anchors.age(settled));
        Ok(64 * settled
            + self.anchors.iter().map(|anchors| anchors.list.len() * steps_per_anchor).sum::<usize>())
    }
}

impl Engine for SparseSpace {
    fn grow(&mut self, cells: &mut Cells, len: usize, job: &mut Job<'_>) -> Result<()> {
        if cells.len() < self.rules.plain_heaps {
            self.plain.grow(cells, len.min(self.rules.plain_heaps), job)?;
        }
        if cells.len() < len {
            job.budget.reserve(&mut self.codes, PADDING + len + LANES)?;
        }
        while cells.len() < len {
            if cells.len() >= self.next_plan && !self.plan(cells, job)? {
                return self.plain.grow(cells, len, job);
            }
            let end = len.min(self.next_plan).min(cells.len() + ROUND);
            self.codes.resize(self.codes.len().max(PADDING + end + LANES), UNKNOWN);
            let steps = self.round(end, cells, job)?;
            job.spend(steps, cells)?;
        }
        Ok(())
    }

    fn bits_per_heap(&self, _: u64) -> u32 {
        24
    }
}

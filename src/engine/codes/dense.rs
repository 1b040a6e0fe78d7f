//! Codes that split a heap in at most two, where rare heaps are too many to be of use.
//!
//! Every split of every sum is tried, but only once, however many digits leave that sum. A sum's *row* has its *holes*: the
//! values below some width that none of its splits leaves.
//!
//! ```text
//! for each round of heaps:
//!     on any thread, sift each sum's splits, but for those with a part in this round
//!     for each heap, in order:
//!         try the other splits of its own sum
//!         its value is the least hole of all the sums that it can leave, which no other move fills
//! ```

use std::ops::Range;
use std::sync::Mutex;

use fearless_simd::Level;

use super::places::Places;
use crate::cells::Cells;
use crate::engine::job::Job;
use crate::engine::kernels::{LINE, NEAR, Scratch, Sieve, fill_hole, find_pair};
use crate::error::Result;
use crate::run::workers::lock;

/// The recent heaps that the width is fitted to.
const SAMPLE: usize = 1 << 10;

/// The sums that a thread sifts at once, at least and at most. More share each tile of the table; fewer share a round more evenly.
const SUMS_AT_ONCE: (usize, usize) = (4, 16);
const SHARES_PER_THREAD: usize = 4;

pub(super) struct Dense {
    level: Level,
    sieve: Sieve,
    width: usize,
    /// The values fit in 16 bits. A test makes this less.
    pub(super) widest: usize,
    /// The heap that the rows are ready for, or 0.
    next: usize,
    /// From the sum that the last split leaves of the round's first heap, to the round's end.
    rows: Vec<u8>,
    /// The holes of one heap.
    holes: Vec<u8>,
    /// What no thread is using.
    spare: Mutex<Vec<Box<Scratch>>>,
}

impl Dense {
    pub(super) fn new(level: Level) -> Self {
        let (rows, holes, spare) = Default::default();
        Self { level, sieve: Sieve::new(level), width: 0, widest: 1 << 16, next: 0, rows, holes, spare }
    }

    /// Appends values until there are `len`, and returns false if one outgrows 16 bits. All splits are of one kind, and no
    /// move empties any of these heaps.
    pub(super) fn grow(
        &mut self,
        places: &Places,
        cells: &mut Cells,
        len: usize,
        job: &mut Job<'_>,
    ) -> Result<bool> {
        self.sieve.reserve(len, job.budget)?;
        for heap in self.sieve.values.len()..cells.len() {
            let Ok(value) = cells.get(heap).try_into() else { return Ok(false) };
            self.sieve.values.push(value);
        }
        let recent = self.sieve.values.iter().rev().take(SAMPLE).max();
        let width = recent.map_or(0, |&largest| usize::from(largest) + 1).next_multiple_of(64);
        // Rows that were just widened must stay so, or a run that is often stopped would never pass that heap.
        if width > self.width || self.next != 0 && 2 * width < self.width {
            (self.width, self.next) = (width.min(self.widest), 0);
        }
        while cells.len() < len {
            let heaps = cells.len()..len.min(cells.len() + NEAR);
            self.round(places, heaps.clone(), cells, job)?;
            if cells.len() < heaps.end {
                if self.width == self.widest {
                    return Ok(false);
                }
                (self.width, self.next) =
                    ((self.width + self.width / 8).next_multiple_of(64).min(self.widest), 0);
            }
            job.spend(heaps.len() * places.splits.len() * self.width / 512, cells)?;
        }
        Ok(true)
    }

    /// Settles these heaps, up to the first that has no hole within the width.
    fn round(
        &mut self,
        places: &Places,
        heaps: Range<usize>,
        cells: &mut Cells,
        job: &mut Job<'_>,
    ) -> Result<()> {
        let (behind, bytes) = (places.last_split(), (self.width / 8).next_multiple_of(LINE));
        let first =
            if std::mem::take(&mut self.next) == heaps.start { heaps.start } else { heaps.start - behind };
        job.budget.lengthen(&mut self.rows, (behind + NEAR) * bytes, 0)?;
        // Where the row of a sum starts.
        let row = |sum: usize| (sum + behind - heaps.start) * bytes;
        self.sift(first..heaps.end, row(first)..row(heaps.end), job);
        for sum in first..heaps.end {
            self.finish(sum, places.splits[0].unequal, row(sum)..row(sum + 1));
            if sum >= heaps.start {
                let Some(value) = self.mex(places, sum, row(sum)..row(sum + 1)) else { return Ok(()) };
                cells.push(value.into(), job.budget)?;
                self.sieve.values.push(value);
            }
        }
        self.rows.copy_within(row(heaps.end - behind)..row(heaps.end), 0);
        self.next = heaps.end;
        Ok(())
    }

    /// Starts the rows of these sums, with all the splits that need no heap of the round.
    fn sift(&mut self, sums: Range<usize>, rows: Range<usize>, job: &mut Job<'_>) {
        self.sieve.catch_up();
        let steps = sums.len() * Sieve::cycles(self.level, sums.end, self.width) / 2;
        let (threads, bytes) = (job.workers.worth_by_trial(steps), rows.len() / sums.len());
        let at_once = (sums.len() / threads / SHARES_PER_THREAD).clamp(SUMS_AT_ONCE.0, SUMS_AT_ONCE.1);
        let shares = sums.step_by(at_once).zip(self.rows[rows].chunks_mut(at_once * bytes));
        job.workers.share(threads, shares, |(first, rows)| {
            for row in rows.chunks_exact_mut(bytes) {
                row[..self.width / 8].fill(u8::MAX);
                row[self.width / 8..].fill(0);
            }
            let mut scratch = lock(&self.spare).pop().unwrap_or_else(Scratch::new);
            self.sieve.sift(first..first + rows.len() / bytes, rows, &mut scratch);
            lock(&self.spare).push(scratch);
        });
        job.workers.note(steps);
        job.owe(steps);
    }

    /// Completes the row of a sum, once all the heaps below it are known.
    fn finish(&mut self, sum: usize, unequal: bool, row: Range<usize>) {
        let (holes, parts) = (&mut self.rows[row], &self.sieve.values[1..sum]);
        for (small, large) in parts[..Sieve::near_parts(sum)].iter().zip(parts.iter().rev()) {
            fill_hole(holes, small ^ large);
        }
        // Two equal parts were tried too, and gave the value 0.
        if unequal && find_pair(self.level, parts, parts, (sum - 1) / 2, 0).is_none() {
            holes[0] |= 1;
        }
    }

    /// The value of the heap whose own sum has this row, if it is within the width.
    fn mex(&mut self, places: &Places, heap: usize, row: Range<usize>) -> Option<u16> {
        self.holes.clear();
        self.holes.resize(row.len(), u8::MAX);
        for split in &places.splits {
            let holes = &self.rows[row.start - split.taken * row.len()..];
            self.holes.iter_mut().zip(holes).for_each(|(byte, holes)| *byte &= holes);
        }
        places.singles.iter().for_each(|taken| fill_hole(&mut self.holes, self.sieve.values[heap - taken]));
        let words = self.holes.as_chunks().0.iter().map(|&bytes| u64::from_le_bytes(bytes));
        let (first, word) = (0..).step_by(64).zip(words).find(|&(_, word)| word != 0)?;
        Some((first + word.trailing_zeros()) as u16)
    }
}

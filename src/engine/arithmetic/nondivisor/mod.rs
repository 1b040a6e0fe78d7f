//! Exact values of the nondivisor game in O(n log n).
//!
//! Odd heap 2v + 1 has value v, and it is the first that does. An even heap n can move to it unless
//! d = n − (2v + 1) divides n. So n's value is (n − d − 1)/2 for the largest odd divisor d whose value is *hidden*:
//! each *holder*, an even heap below n that has it, also lies a divisor of n away.
//!
//! ```text
//! for each segment of even heaps:
//!     list each heap's odd divisors, but for those that an earlier holder already rules out    (Candidates)
//!     for each heap, in order: take the largest whose value is hidden, and become its holder     (Holders)
//! ```
//!
//! Below, `half` is n/2, and the `cofactor` of d is n/(2d).

mod holders;

use std::hint::{black_box, select_unpredictable};
use std::iter::from_fn;
use std::ops::Range;

use crate::cells::Cells;
use crate::engine::job::{Engine, Job};
use crate::error::{Error, Result};
use crate::limits::STORED_VALUE;
use crate::run::budget::Budget;
pub(crate) use holders::SEGMENT_LEN;
use holders::{Holders, value_of};

/// Heaps whose holders are fetched together. More keep the memory busier, until they leave the L1 cache.
const AHEAD: usize = 128;

#[derive(Default)]
pub(crate) struct Nondivisor {
    holders: Holders,
    /// The halves that `holders` knows of.
    known: usize,
}

impl Nondivisor {
    /// Catches up with values that this engine did not compute.
    fn recall(&mut self, cells: &Cells, end: usize, job: &mut Job<'_>) -> Result<()> {
        while self.known.max(1) < cells.len().div_ceil(2) {
            let halves = self.known.max(1)..cells.len().div_ceil(2).min(self.known + SEGMENT_LEN);
            self.holders.advance(&halves, end, job.budget)?;
            for half in halves.clone() {
                // A forged checkpoint may have a value that no divisor gives.
                let divisor = (2 * half).saturating_sub(2 * cells.get(2 * half) as usize + 1);
                if half.is_multiple_of(divisor) {
                    self.holders.add(half, divisor, half / divisor);
                }
            }
            self.known = halves.end;
            job.spend(16 * halves.len(), cells)?;
        }
        Ok(())
    }

    fn settle(
        &self,
        candidates: &Candidates,
        cells: &mut Cells,
        len: usize,
        budget: &mut Budget,
    ) -> Result<()> {
        let cofactor = |half: usize, divisor: usize| (half as u32 / divisor as u32) as usize;
        for half in candidates.halves.clone() {
            if half % AHEAD == 0 {
                let firsts =
                    (half..candidates.halves.end).zip(&candidates.heads[half - candidates.halves.start..]);
                let touched = firsts.take(AHEAD).map(|(half, &(divisor, _))| {
                    self.holders.touch(half, divisor as usize, cofactor(half, divisor as usize))
                });
                black_box(touched.fold(0, |all, each| all ^ each));
            }
            let mut divisors = candidates.of(half).map(|divisor| (divisor, cofactor(half, divisor)));
            let (divisor, cofactor) = divisors
                .find(|&(divisor, cofactor)| self.holders.hides(half, divisor, cofactor))
                .expect("no smaller even heap can have the value that the divisor 1 gives");
            self.holders.add(half, divisor, cofactor);
            cells.push(value_of(half, divisor), budget)?;
            if cells.len() < len {
                cells.push(half, budget)?;
            }
        }
        Ok(())
    }
}

impl Engine for Nondivisor {
    fn grow(&mut self, cells: &mut Cells, len: usize, job: &mut Job<'_>) -> Result<()> {
        let end = len.div_ceil(2);
        if end as u64 > STORED_VALUE {
            return Err(Error::limit("a value in the table", STORED_VALUE));
        }
        while cells.len() < len && (cells.len() == 0 || cells.len() % 2 == 1) {
            cells.push(cells.len() / 2, job.budget)?;
        }
        if cells.len() >= len {
            return Ok(());
        }
        self.recall(cells, end, job)?;
        let (mut current, mut next) = (Candidates::default(), Candidates::default());
        current.halves = self.known.max(1)..self.known.max(1);
        while cells.len() < len {
            // The values must come in order, but the next segment's divisors need not wait for them.
            let halves = current.halves.end..end.min(current.halves.end + SEGMENT_LEN);
            self.holders.advance(&(current.halves.start..halves.end), end, job.budget)?;
            let steps = 64 * current.halves.len();
            let threads = job.workers.worth(steps).min(2);
            let sieve = |next: &mut Candidates| next.sieve(halves.clone(), &self.holders);
            job.workers.share_while(threads, [&mut next].into_iter(), sieve, || {
                self.settle(&current, cells, len, job.budget)
            })?;
            self.known = current.halves.end;
            std::mem::swap(&mut current, &mut next);
            job.spend(steps, cells)?;
        }
        Ok(())
    }

    fn bits_per_heap(&self, _: u64) -> u32 {
        19
    }
}

/// For each half of a segment, the odd divisors that may give its value, descending.
#[derive(Default)]
struct Candidates {
    halves: Range<usize>,
    /// For each half, the first link of its list: a divisor, and where the list goes on. Each ends with the divisor 1.
    heads: Vec<(u32, u32)>,
    links: Vec<(u32, u32)>,
}

impl Candidates {
    /// A holder never leaves, so what it rules out now stays so. Going by cofactor, no load waits for another.
    fn sieve(&mut self, halves: Range<usize>, holders: &Holders) {
        self.halves = halves.clone();
        if halves.is_empty() {
            return;
        }
        self.heads.clear();
        self.heads.resize(halves.len(), (1, 0));
        let (root, mut used) = (halves.end.isqrt(), 0);
        let mut link = |half: usize, divisor: usize, is_kept: bool| {
            if used >= self.links.len() {
                self.links.resize(2 * used + 1, (1, 0));
            }
            let head = &mut self.heads[half - halves.start];
            self.links[used] = *head;
            *head = select_unpredictable(is_kept, (divisor as u32, used as u32), *head);
            used += usize::from(is_kept);
        };
        let first_multiplier = |factor: usize| (halves.start as u32).div_ceil(factor as u32) as usize;
        for divisor in (3..=root).step_by(2) {
            let mut half = first_multiplier(divisor) * divisor;
            while half < halves.end {
                link(half, divisor, true);
                half += divisor;
            }
        }
        for cofactor in (1..=root).rev() {
            let mut divisor = first_multiplier(cofactor).max(root + 1) | 1;
            while divisor * cofactor < halves.end {
                link(divisor * cofactor, divisor, holders.may_hide(divisor * cofactor, divisor, cofactor));
                divisor += 2;
            }
        }
    }

    #[inline]
    fn of(&self, half: usize) -> impl Iterator<Item = usize> {
        let first = self.heads[half - self.halves.start];
        let mut taken: Option<(u32, u32)> = None;
        // A link is read only when it is wanted, since most heaps take the first.
        from_fn(move || {
            taken =
                taken.map_or(Some(first), |(divisor, next)| (divisor > 1).then(|| self.links[next as usize]));
            taken.map(|(divisor, _)| divisor as usize)
        })
    }
}

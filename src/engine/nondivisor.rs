//! Exact values of the nondivisor game in O(n log n).
//!
//! Odd heap 2v + 1 has value v, and it is the first that does. An even heap n can move to it unless
//! d = n − (2v + 1) divides n. So n's value is (n − d − 1)/2 for the largest odd divisor d whose value is hidden:
//! every even heap below n that has it also lies a divisor of n away.

use std::ops::Range;

use num_integer::Roots;

use super::{Engine, Job};
use crate::cells::{Cells, with_cells};
use crate::error::{Error, Result};
use crate::limits::STORED_VALUE;
use crate::run::budget::Budget;

/// Even heaps sieved at once. Larger segments leave the L2 cache; smaller ones repeat the set-up for each divisor.
/// Any length from 1 to 2^16 will do.
pub(super) const SEGMENT_LEN: usize = 1 << 14;

// The sieve keeps an index into the segment in 16 bits, and likewise a divisor up to the root of a stored value.
const _: () = assert!(SEGMENT_LEN >= 1 && SEGMENT_LEN <= 1 << 16 && STORED_VALUE < 1 << 32);

#[derive(Default)]
pub(super) struct Nondivisor {
    /// For each value, the number of even heaps that have it.
    counts: Vec<u8>,
    /// The even heaps that are counted.
    counted: usize,
    /// The values of the even heaps that the current heap cannot move to.
    out_of_reach: Vec<u32>,
}

impl Nondivisor {
    /// `half` is half the heap, here and below.
    fn count(&mut self, half: usize, value: usize) -> Result<()> {
        if let Some(count) = self.counts.get_mut(value) {
            if *count == u8::MAX {
                return Err(Error::LimitExceeded {
                    what: "the number of even heaps of one value",
                    limit: u8::MAX.into(),
                });
            }
            *count += 1;
        }
        self.counted = half + 1;
        Ok(())
    }

    /// The value of heap 2·`half`, given its odd divisors in descending order.
    fn value(&mut self, half: usize, divisors: &[u32], cells: &Cells) -> usize {
        let value_from = |divisor: u32| half - divisor.div_ceil(2) as usize;
        if self.counts[value_from(divisors[0])] == 0 {
            return value_from(divisors[0]);
        }
        // The even heaps out of reach lie an even divisor away.
        self.out_of_reach.clear();
        with_cells!(cells, value_of => for doublings in 0..=half.trailing_zeros() {
            let others = divisors.iter().map(|&odd| half - ((odd as usize) << doublings));
            self.out_of_reach.extend(others.map(|other| value_of(2 * other)));
        });
        let is_hidden = |&value: &usize| {
            let out_of_reach = self.out_of_reach.iter().map(|&other| u32::from(other == value as u32));
            out_of_reach.sum::<u32>() >= self.counts[value].into()
        };
        // The divisor 1 gives a value that no smaller even heap can have.
        divisors.iter().map(|&divisor| value_from(divisor)).find(is_hidden).unwrap_or(half - 1)
    }

    fn settle(
        &mut self,
        segment: &OddDivisors,
        cells: &mut Cells,
        len: usize,
        budget: &mut Budget,
    ) -> Result<()> {
        for (half, divisors) in segment.iter() {
            let value = self.value(half, divisors, cells);
            self.count(half, value)?;
            cells.push(value, budget)?;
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
            return Err(Error::LimitExceeded { what: "a value in the table", limit: STORED_VALUE });
        }
        job.budget.lengthen(&mut self.counts, end, 0)?;
        while cells.len() < len && (cells.len() == 0 || cells.len() % 2 == 1) {
            cells.push(cells.len() / 2, job.budget)?;
        }
        for half in self.counted.max(1)..cells.len().div_ceil(2) {
            self.count(half, cells.get(2 * half) as usize)?;
            job.spend(4, cells)?;
        }
        let segment = |start: usize| start.min(end)..end.min(start + SEGMENT_LEN);
        let (mut current, mut next) = (OddDivisors::default(), OddDivisors::default());
        current.sieve(segment(cells.len().div_ceil(2)));
        while !current.halves.is_empty() {
            // The values must come in order, but the next segment's divisors need not wait for them.
            let steps = 64 * current.halves.len();
            let threads = job.workers.worth(steps).min(2);
            let sieve = |next: &mut OddDivisors| next.sieve(segment(current.halves.end));
            job.workers.share_while(threads, [&mut next].into_iter(), sieve, || {
                self.settle(&current, cells, len, job.budget)
            })?;
            std::mem::swap(&mut current, &mut next);
            job.spend(steps, cells)?;
        }
        Ok(())
    }

    fn bits_per_heap(&self, _: u64) -> u32 {
        20
    }
}

/// The odd divisors of each number in a segment, descending.
#[derive(Default)]
struct OddDivisors {
    halves: Range<usize>,
    /// For each number, where its list starts and ends.
    lists: Vec<[u32; 2]>,
    divisors: Vec<u32>,
    /// The pairs of divisors as the sieve finds them: the number's index, the smaller and the larger.
    pairs: Vec<(u16, u16, u32)>,
}

impl OddDivisors {
    fn sieve(&mut self, halves: Range<usize>) {
        self.find_pairs(&halves);
        // A counting sort. The pairs come from the outside in, so they are placed last first, from the middle out.
        self.lists.clear();
        self.lists.resize(halves.len(), [0, 0]);
        for &(index, small, large) in &self.pairs {
            let [larger, smaller] = &mut self.lists[usize::from(index)];
            *larger += 1;
            *smaller += u32::from(u32::from(small) < large);
        }
        let mut total = 0;
        for list in &mut self.lists {
            let middle = total + list[0];
            total = middle + list[1];
            *list = [middle; 2];
        }
        self.divisors.resize(total as usize, 0);
        for &(index, small, large) in self.pairs.iter().rev() {
            let [start, end] = &mut self.lists[usize::from(index)];
            *start -= 1;
            self.divisors[*start as usize] = large;
            if u32::from(small) < large {
                self.divisors[*end as usize] = small.into();
                *end += 1;
            }
        }
        self.halves = halves;
    }

    /// Each odd divisor up to the root of a number's odd part, with its partner, by ascending divisor.
    fn find_pairs(&mut self, halves: &Range<usize>) {
        self.pairs.clear();
        if halves.is_empty() {
            return;
        }
        for small in (1..=Roots::sqrt(&(halves.end - 1))).step_by(2) {
            let mut cofactor = (halves.start as u32).div_ceil(small as u32) as usize;
            while cofactor * small < halves.end {
                let large = cofactor >> cofactor.trailing_zeros();
                if small <= large {
                    self.pairs.push(((cofactor * small - halves.start) as u16, small as u16, large as u32));
                }
                cofactor += 1;
            }
        }
    }

    fn iter(&self) -> impl Iterator<Item = (usize, &[u32])> {
        self.halves
            .clone()
            .zip(self.lists.iter().map(|&[start, end]| &self.divisors[start as usize..end as usize]))
    }
}

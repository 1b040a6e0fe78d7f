//! The nontotient game, from a segmented sieve of φ. A heap has one move, so its value is 0 or 1.

use num_integer::Roots;

use crate::cells::Cells;
use crate::engine::job::{Engine, Job};
use crate::error::Result;

/// Heaps sieved at once. Larger segments leave the L2 cache; smaller ones repeat the set-up for each prime.
pub(crate) const SEGMENT_LEN: usize = 1 << 14;

pub(crate) struct Nontotient;

impl Engine for Nontotient {
    fn grow(&mut self, cells: &mut Cells, len: usize, job: &mut Job<'_>) -> Result<()> {
        let root = Roots::sqrt(&len).max(2);
        let primes: Vec<usize> =
            primal::Sieve::new(root).primes_from(2).take_while(|&prime| prime <= root).collect();
        while cells.len() < len.min(2) {
            cells.push(0, job.budget)?;
        }
        while cells.len() < len {
            let (start, end) = (cells.len(), len.min(cells.len() + SEGMENT_LEN));
            for (heap, totient) in (start..).zip(totients(start, end, &primes)) {
                cells.push(usize::from(cells.get(heap - totient) == 0), job.budget)?;
            }
            job.spend(32 * (end - start), cells)?;
        }
        Ok(())
    }
}

/// φ of `start..end`, given the primes up to the square root of `end`.
fn totients(start: usize, end: usize, primes: &[usize]) -> impl Iterator<Item = usize> + use<> {
    // For each number: the part of it that these primes make up, and φ of that part.
    let mut smooth = vec![(1, 1); end - start];
    for &prime in primes {
        let powers = std::iter::successors(Some(prime), |power| power.checked_mul(prime));
        for power in powers.take_while(|&power| power < end) {
            let factor = if power == prime { prime - 1 } else { prime };
            for (part, totient) in
                smooth.iter_mut().skip(start.next_multiple_of(power) - start).step_by(power)
            {
                *part *= prime;
                *totient *= factor;
            }
        }
    }
    (start..end).zip(smooth).map(|(number, (part, totient))| totient * (number / part - 1).max(1))
}

//! Subtract-a-prime in near-linear time.
//!
//! A prime above 3 is 1 or 5 modulo 6. So the heaps are listed by value and by residue, and a block of 64 heaps is
//! tested against one list at a time. A long list soon reaches all the heaps that it can; a short one soon ends.

use super::{Engine, Job};
use crate::cells::Cells;
use crate::error::Result;

const BLOCK: usize = 64;
const EVERY_SIXTH_LANE: u64 = 0x1041_0410_4104_1041;

pub(super) struct Primes {
    source: primal::Primes,
    /// Bit n: whether n is prime. Exact below `sieved`.
    is_prime: Vec<u64>,
    sieved: usize,
    /// Indexed by value, then by residue modulo 6.
    lists: Vec<[List; 6]>,
}

/// The first heaps of one value and residue. It is read from the cells only as far as it is needed.
#[derive(Clone)]
struct List {
    heaps: Vec<usize>,
    next_heap: usize,
}

impl Primes {
    pub(super) fn new() -> Self {
        Self { source: primal::Primes::all(), is_prime: Vec::new(), sieved: 0, lists: Vec::new() }
    }

    fn sieve_to(&mut self, end: usize, job: &mut Job<'_>) -> Result<()> {
        while self.sieved < end {
            let Some(prime) = self.source.next() else { break };
            job.budget.lengthen(&mut self.is_prime, prime / 64 + 2, 0)?;
            self.is_prime[prime / 64] |= 1 << (prime % 64);
            self.sieved = prime;
        }
        Ok(())
    }

    /// Lanes of the block that starts at `cells.len()` that can move to an earlier heap of this value.
    /// Only the `wanted` lanes are sure to be among them if they can.
    fn reach(&mut self, value: usize, wanted: u64, cells: &Cells, job: &mut Job<'_>) -> Result<u64> {
        let start = cells.len();
        let window = |first: usize| {
            let words = &self.is_prime[first / 64..][..2];
            ((u128::from(words[1]) << 64 | u128::from(words[0])) >> (first % 64)) as u64
        };
        // The primes 2 and 3 lead into the block only from the last three heaps.
        let recent = (start.saturating_sub(3)..start).filter(|&heap| cells.get(heap) as usize == value);
        let mut reached = recent.fold(0, |reached, heap| reached | window(start - heap));
        let lanes = |residue: usize| EVERY_SIXTH_LANE << ((residue + 6 - start % 6) % 6);
        for (residue, list) in self.lists[value].iter_mut().enumerate() {
            let others = !(wanted & (lanes(residue + 1) | lanes(residue + 5)));
            let mut heaps = list.heaps.chunks(4);
            while reached | others != u64::MAX {
                let Some(chunk) = heaps.next() else { break };
                reached |= chunk.iter().fold(0, |lanes, &heap| lanes | window(start - heap));
            }
            while reached | others != u64::MAX && list.next_heap < start {
                if cells.get(list.next_heap) as usize == value {
                    job.budget.reserve_more(&mut list.heaps, 1)?;
                    list.heaps.push(list.next_heap);
                    reached |= window(start - list.next_heap);
                }
                list.next_heap += 6;
            }
        }
        Ok(reached)
    }
}

impl Engine for Primes {
    fn grow(&mut self, cells: &mut Cells, len: usize, job: &mut Job<'_>) -> Result<()> {
        // For each value: the lanes known to reach it, and the lanes that were looked up.
        let mut known: Vec<(u64, u64)> = Vec::new();
        let mut values = Vec::with_capacity(BLOCK);
        while cells.len() < len {
            self.sieve_to(cells.len() + BLOCK, job)?;
            known.clear();
            for lane in 0..BLOCK.min(len - cells.len()) {
                // The lanes from here on that reach every value so far. Only they need the next looked up.
                let (mut value, mut climbing) = (0, u64::MAX << lane);
                loop {
                    if value == known.len() {
                        known.push((0, 0));
                        self.lists.resize(
                            self.lists.len().max(known.len()),
                            std::array::from_fn(|next_heap| List { heaps: Vec::new(), next_heap }),
                        );
                    }
                    let (reached, looked_up) = &mut known[value];
                    if (*reached | *looked_up) >> lane & 1 == 0 {
                        *reached |= self.reach(value, climbing & !(*reached | *looked_up), cells, job)?;
                        *looked_up |= climbing;
                    }
                    climbing &= *reached;
                    if climbing >> lane & 1 == 0 {
                        *reached |= self.is_prime[0] << lane;
                        break;
                    }
                    value += 1;
                }
                values.push(value);
            }
            values.drain(..).try_for_each(|value| cells.push(value, job.budget))?;
            job.spend(32 * BLOCK, cells)?;
        }
        Ok(())
    }

    fn bits_per_heap(&self, _: u64) -> u32 {
        9
    }
}

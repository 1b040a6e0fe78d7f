//! Subtract-a-prime in near-linear time.
//!
//! Heap n has an option of value v if n − m is prime for an earlier heap m of that value. One word of the bitmap of
//! primes answers that for one m and 64 consecutive heaps n: the *lanes* of a block.
//!
//! ```text
//! for each block of 64 heaps:
//!     for each lane, in order:                                                         (settle_lane)
//!         for value = 0, 1, 2, …:
//!             unless that was done for this lane,                                      (look_back)
//!                 try earlier heaps of the value until every lane that needs it is reached, or none is left
//!             if the lane is not reached, this is its value: stop
//!         the lanes a prime above this one now reach that value
//! ```
//!
//! A prime above 3 is 1 or 5 modulo 6, so the earlier heaps are listed by value and by residue, and each list serves
//! two residues of lanes. A long list soon reaches all of them, and a short one soon ends. It is exact because a lane
//! is left unreached only after both lists that could serve it were read to their ends.

use std::array::from_fn;

use super::{Engine, Job};
use crate::cells::Cells;
use crate::error::Result;

const BLOCK: usize = 64;
const EVERY_SIXTH_LANE: u64 = 0x1041_0410_4104_1041;

// A set of lanes is one word, and the six residues cover it.
const _: () = assert!(BLOCK == u64::BITS as usize && EVERY_SIXTH_LANE.wrapping_mul(0b11_1111) == u64::MAX);

pub(super) struct Primes {
    source: primal::Primes,
    /// Bit n: whether n is prime. Exact below `sieved`.
    is_prime: Vec<u64>,
    sieved: usize,
    /// Indexed by value, then by residue modulo 6.
    lists: Vec<[List; 6]>,
}

/// The first heaps of one value and residue. It is read from the cells only as far as it is needed.
struct List {
    heaps: Vec<usize>,
    next_heap: usize,
}

/// What is known of one value within the current block, as sets of lanes.
#[derive(Clone, Copy, Default)]
struct Lanes {
    /// Those that have an option of the value.
    reached: u64,
    /// Those that are in `reached` if any heap before the block gives them one.
    looked_up: u64,
}

impl Primes {
    pub(super) fn new() -> Self {
        Self { source: primal::Primes::all(), is_prime: Vec::new(), sieved: 0, lists: Vec::new() }
    }

    fn sieve_to(&mut self, end: usize, job: &mut Job<'_>) -> Result<()> {
        while self.sieved < end {
            let prime = self.source.next().expect("the primes outlast any table");
            job.budget.lengthen(&mut self.is_prime, prime / 64 + 2, 0)?;
            self.is_prime[prime / 64] |= 1 << (prime % 64);
            self.sieved = prime;
        }
        Ok(())
    }

    /// The value of a lane of the block that starts at `cells.len()`, once the lanes before it are settled.
    #[inline]
    fn settle_lane(
        &mut self,
        lane: usize,
        known: &mut Vec<Lanes>,
        cells: &Cells,
        job: &mut Job<'_>,
    ) -> Result<usize> {
        // The lanes from here on that reach every value so far. Only they need the next looked up.
        let (mut value, mut climbing) = (0, u64::MAX << lane);
        loop {
            if value == known.len() {
                known.push(Lanes::default());
                let empty_lists = || from_fn(|next_heap| List { heaps: Vec::new(), next_heap });
                self.lists.resize_with(self.lists.len().max(known.len()), empty_lists);
            }
            let Lanes { reached, looked_up } = &mut known[value];
            let open = climbing & !(*reached | *looked_up);
            if open >> lane & 1 == 1 {
                *reached |= self.look_back(value, open, cells, job)?;
                *looked_up |= climbing;
            }
            climbing &= *reached;
            if climbing >> lane & 1 == 0 {
                *reached |= self.is_prime[0] << lane;
                return Ok(value);
            }
            value += 1;
        }
    }

    /// Lanes of the block that starts at `cells.len()` that can move to an earlier heap of this value.
    /// Only the `wanted` lanes are sure to be among them if they can.
    fn look_back(&mut self, value: usize, wanted: u64, cells: &Cells, job: &mut Job<'_>) -> Result<u64> {
        let start = cells.len();
        assert!(start + BLOCK <= self.sieved, "every distance within the block must be sieved");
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
        let (mut known, mut values) = (Vec::new(), Vec::with_capacity(BLOCK));
        while cells.len() < len {
            self.sieve_to(cells.len() + BLOCK, job)?;
            known.clear();
            for lane in 0..BLOCK.min(len - cells.len()) {
                values.push(self.settle_lane(lane, &mut known, cells, job)?);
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

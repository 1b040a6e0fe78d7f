//! What is kept of a set of options: their values as bits, or the best remoteness among them.

use std::ops::Range;

use crate::error::Result;
use crate::number::remoteness::{after_best, rank};
use crate::run::budget::Budget;

/// Sets of cells' numbers, each in a slot.
pub(crate) trait Sets: Sized {
    fn new(slots: usize, budget: &mut Budget) -> Result<Self>;

    /// Makes room for a number that is at most one more than all before it.
    fn admit(&mut self, number: u32, budget: &mut Budget) -> Result<()>;

    /// The steps of work in one union.
    fn cost(&self) -> usize;

    fn clear(&mut self, slots: Range<usize>);

    fn insert(&mut self, slot: usize, number: u32);

    /// Removes a number, and perhaps others. Where there are many planes, this is quicker than to clear the set.
    fn remove(&mut self, slot: usize, number: u32);

    fn join(&mut self, slot: usize, other: usize);

    /// The same for `len` slots from each on, which do not overlap.
    fn join_each(&mut self, first: usize, other: usize, len: usize);

    /// The number of a cell whose options are the union of these sets.
    fn number(&self, slots: Slots<'_>) -> u32;
}

/// The first slots of some runs, a place in each of those, and some other slots.
type Slots<'a> = (&'a [usize], usize, &'a [usize]);

/// The words that are joined at once. More would bring in memory that the mex does not need.
const WORDS: usize = 4;
const BLOCK: usize = 64 * WORDS;

/// Aligned, so that none lies across two cache lines.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Block([u64; WORDS]);

const EMPTY: Block = Block([0; WORDS]);

/// The block that holds each value alone. To set a bit in one word would stall the next load of the whole block.
static SINGLES: [Block; BLOCK] = {
    let (mut singles, mut value) = ([EMPTY; BLOCK], 0);
    while value < BLOCK {
        singles[value].0[value / 64] = 1 << (value % 64);
        value += 1;
    }
    singles
};

#[inline(always)]
fn union(left: Block, right: Block) -> Block {
    Block(std::array::from_fn(|word| left.0[word] | right.0[word]))
}

#[inline(always)]
fn is_full(block: Block) -> bool {
    block.0.iter().fold(u64::MAX, |all, word| all & word) == u64::MAX
}

/// Combines the items in these slots. The `fold` of a chain would not be inlined.
#[inline(always)]
fn gather<T: Copy>(items: &[T], (runs, place, slots): Slots<'_>, mut all: T, with: impl Fn(T, T) -> T) -> T {
    for first in runs {
        all = with(all, items[first + place]);
    }
    for &slot in slots {
        all = with(all, items[slot]);
    }
    all
}

/// Sets each of `len` items from `first` on to its combination with the item as far from `other`.
#[inline(always)]
fn combine<T: Copy>(items: &mut [T], first: usize, other: usize, len: usize, with: impl Fn(T, T) -> T) {
    let [own, others] =
        items.get_disjoint_mut([first..first + len, other..other + len]).expect("two rings share no slot");
    own.iter_mut().zip(others).for_each(|(own, other)| *own = with(*own, *other));
}

pub(crate) struct ValueSets {
    /// For each block of values, that block of every slot.
    planes: Vec<Vec<Block>>,
    /// For each slot, a number of its first blocks that are full.
    full: Vec<u32>,
    /// Until a block has been full, all those numbers are 0.
    has_full: bool,
}

impl Sets for ValueSets {
    fn new(slots: usize, budget: &mut Budget) -> Result<Self> {
        let mut full = Vec::new();
        budget.lengthen(&mut full, slots, 0)?;
        Ok(Self { planes: Vec::new(), full, has_full: false })
    }

    #[inline(always)]
    fn admit(&mut self, value: u32, budget: &mut Budget) -> Result<()> {
        if value as usize / BLOCK == self.planes.len() {
            let mut plane = Vec::new();
            budget.lengthen(&mut plane, self.full.len(), EMPTY)?;
            self.planes.push(plane);
        }
        Ok(())
    }

    fn cost(&self) -> usize {
        1 + self.planes.len()
    }

    #[inline(always)]
    fn clear(&mut self, slots: Range<usize>) {
        if !slots.is_empty() {
            for plane in &mut self.planes {
                plane[slots.clone()].fill(EMPTY);
            }
            if self.has_full {
                self.full[slots].fill(0);
            }
        }
    }

    #[inline(always)]
    fn insert(&mut self, slot: usize, value: u32) {
        let block = &mut self.planes[value as usize / BLOCK][slot];
        *block = union(*block, SINGLES[value as usize % BLOCK]);
        if is_full(*block) {
            let later = self.planes[self.full[slot] as usize..].iter();
            self.full[slot] += later.take_while(|plane| is_full(plane[slot])).count() as u32;
            self.has_full = true;
        }
    }

    #[inline(always)]
    fn remove(&mut self, slot: usize, value: u32) {
        self.planes[value as usize / BLOCK][slot] = EMPTY;
        self.full[slot] = 0;
    }

    #[inline(always)]
    fn join(&mut self, slot: usize, other: usize) {
        for plane in &mut self.planes[self.full[slot] as usize..] {
            plane[slot] = union(plane[slot], plane[other]);
        }
        self.full[slot] = self.full[slot].max(self.full[other]);
    }

    #[inline(always)]
    fn join_each(&mut self, first: usize, other: usize, len: usize) {
        for plane in &mut self.planes {
            combine(plane, first, other, len, union);
        }
        if self.has_full {
            combine(&mut self.full, first, other, len, u32::max);
        }
    }

    #[inline(always)]
    fn number(&self, slots: Slots<'_>) -> u32 {
        let first = if self.has_full { gather(&self.full, slots, 0, u32::max) as usize } else { 0 };
        for (index, plane) in (first..).zip(&self.planes[first..]) {
            let block = gather(plane, slots, EMPTY, union);
            if !is_full(block) {
                let ones =
                    |ones: u32, word: &u64| word.trailing_ones() + if *word == u64::MAX { ones } else { 0 };
                return (index * BLOCK) as u32 + block.0.iter().rfold(0, ones);
            }
        }
        (self.planes.len() * BLOCK) as u32
    }
}

/// The [`rank`] of each slot's best option.
pub(crate) struct BestOptions(Vec<u32>);

impl Sets for BestOptions {
    fn new(slots: usize, budget: &mut Budget) -> Result<Self> {
        let mut ranks = Vec::new();
        budget.lengthen(&mut ranks, slots, 0)?;
        Ok(Self(ranks))
    }

    fn admit(&mut self, _: u32, _: &mut Budget) -> Result<()> {
        Ok(())
    }

    fn cost(&self) -> usize {
        1
    }

    #[inline(always)]
    fn clear(&mut self, slots: Range<usize>) {
        if !slots.is_empty() {
            self.0[slots].fill(0);
        }
    }

    #[inline(always)]
    fn insert(&mut self, slot: usize, remoteness: u32) {
        self.0[slot] = self.0[slot].max(rank(remoteness));
    }

    #[inline(always)]
    fn remove(&mut self, slot: usize, _: u32) {
        self.0[slot] = 0;
    }

    #[inline(always)]
    fn join(&mut self, slot: usize, other: usize) {
        self.0[slot] = self.0[slot].max(self.0[other]);
    }

    #[inline(always)]
    fn join_each(&mut self, first: usize, other: usize, len: usize) {
        combine(&mut self.0, first, other, len, u32::max);
    }

    #[inline(always)]
    fn number(&self, slots: Slots<'_>) -> u32 {
        after_best(gather(&self.0, slots, 0, u32::max))
    }
}

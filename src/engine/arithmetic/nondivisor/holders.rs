//! The even heaps of each value, as far as a later heap can depend on them.

use std::collections::VecDeque;
use std::hint::select_unpredictable;
use std::ops::{Index, Range};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32};

use crate::error::Result;
use crate::limits::STORED_VALUE;
use crate::run::budget::Budget;

/// Even heaps sieved at once. Larger segments leave the L2 cache; smaller ones repeat the set-up for each divisor.
pub(crate) const SEGMENT_LEN: usize = 1 << 14;

/// The cofactors that have a bit in a byte. The others lead only to recent values, so little need be kept for them.
const SMALL: usize = 8;

/// From this cofactor on, a holder bars every small one.
const BARS_ALL: usize = 2 * SMALL * SMALL + 1;

/// For a holder's cofactor h, bit g − 1 says that a later heap of cofactor g can move to it. Their distance divides that
/// heap just if h − g divides g(2g − 1).
const BARRED: [u8; BARS_ALL + 1] = {
    let (mut barred, mut index) = ([0; BARS_ALL + 1], 0);
    while index < barred.len() * SMALL {
        let (holder, later) = (index / SMALL, index % SMALL + 1);
        if holder > later && !(later * (2 * later - 1)).is_multiple_of(holder - later) {
            barred[holder] |= 1 << (later - 1);
        }
        index += 1;
    }
    barred
};

// A divisor of a half is kept in 32 bits.
const _: () = assert!(STORED_VALUE < 1 << 32 && BARRED[BARS_ALL] == u8::MAX);

pub(super) fn value_of(half: usize, divisor: usize) -> usize {
    half - divisor.div_ceil(2)
}

/// Twice a holder's divisor, or 0 for none, plus 1 if another came before it.
#[derive(Clone, Copy)]
struct Holder(u32);

impl Holder {
    fn divisor(self) -> usize {
        self.0 as usize / 2
    }

    /// Whether heap 2 · `half` cannot move to this holder, since their distance divides that heap. `divisor` gives that heap
    /// the holder's value. Where there is no holder, the answer is true.
    #[inline]
    fn is_out_of_reach(self, half: usize, divisor: usize) -> bool {
        (2 * half).is_multiple_of(divisor - self.divisor())
    }
}

/// One thread adds to it while another asks `may_hide`, for which an old answer is as sound as a new one.
#[derive(Default)]
pub(super) struct Holders {
    /// By value, the small cofactors that its holders bar.
    barred: Recent<AtomicU8>,
    /// By value, the last of its holders whose cofactor is not small. By half, the holder before that heap.
    last: Recent<AtomicU32>,
    previous: Recent<AtomicU32>,
}

impl Holders {
    /// Makes room for these halves, and lets go of the values that are below all that they can have.
    pub(super) fn advance(&mut self, halves: &Range<usize>, end: usize, budget: &mut Budget) -> Result<()> {
        let least = |half: usize, cofactor: usize| half.saturating_sub(half / (2 * cofactor) + 1);
        let most = |cofactor: usize| end - least(end, cofactor) + end.min(2 * SEGMENT_LEN) + 1;
        self.barred.slide(least(halves.start, 1)..halves.end, most(1), budget)?;
        self.last.slide(least(halves.start, SMALL + 1)..halves.end, most(SMALL + 1), budget)?;
        self.previous.slide(least(halves.start, SMALL + 1)..halves.end, most(SMALL + 1), budget)
    }

    /// False only if the value is not hidden. Its one branch depends on the cofactor alone.
    #[inline]
    pub(super) fn may_hide(&self, half: usize, divisor: usize, cofactor: usize) -> bool {
        let value = value_of(half, divisor);
        if cofactor <= SMALL {
            self.barred[value].load(Relaxed) >> (cofactor - 1) & 1 == 0
        } else {
            Holder(self.last[value].load(Relaxed)).is_out_of_reach(half, divisor)
        }
    }

    #[inline]
    pub(super) fn hides(&self, half: usize, divisor: usize, cofactor: usize) -> bool {
        let value = value_of(half, divisor);
        let mut holder = Holder(self.last[Self::place(half, divisor, cofactor)].load(Relaxed));
        while holder.0 & 1 == 1 && holder.is_out_of_reach(half, divisor) {
            holder = Holder(self.previous[value + holder.divisor().div_ceil(2)].load(Relaxed));
        }
        holder.is_out_of_reach(half, divisor)
            && self.barred[value].load(Relaxed) & 1_u8.unbounded_shl(cofactor as u32 - 1) == 0
    }

    #[inline]
    pub(super) fn add(&self, half: usize, divisor: usize, cofactor: usize) {
        let (barred, last) =
            (&self.barred[value_of(half, divisor)], &self.last[Self::place(half, divisor, cofactor)]);
        barred.store(barred.load(Relaxed) | BARRED[cofactor.min(BARS_ALL)], Relaxed);
        let previous = last.load(Relaxed);
        self.previous[half].store(previous, Relaxed);
        last.store(
            select_unpredictable(cofactor > SMALL, (divisor as u32) << 1 | u32::from(previous > 0), 0),
            Relaxed,
        );
    }

    /// Reads what `hides` and `add` will. Many such reads overlap, where those two would wait for each.
    #[inline]
    pub(super) fn touch(&self, half: usize, divisor: usize, cofactor: usize) -> u32 {
        self.last[Self::place(half, divisor, cofactor)].load(Relaxed)
            ^ u32::from(self.barred[value_of(half, divisor)].load(Relaxed))
    }

    /// Where `last` has the value. A small cofactor is sent to one that has no holder yet, which spares a branch that
    /// goes either way as often.
    #[inline]
    fn place(half: usize, divisor: usize, cofactor: usize) -> usize {
        select_unpredictable(cofactor > SMALL, value_of(half, divisor), half)
    }
}

/// An array of which only a rising range is held.
#[derive(Default)]
struct Recent<T> {
    first: usize,
    items: VecDeque<T>,
}

impl<T: Default> Recent<T> {
    /// `most` is the longest that it is expected to get.
    fn slide(&mut self, range: Range<usize>, most: usize, budget: &mut Budget) -> Result<()> {
        self.items.drain(..range.start - self.first);
        self.first = range.start;
        if range.len() > self.items.capacity() {
            let mut items = Vec::from(std::mem::take(&mut self.items));
            let capacity = most.max(items.capacity() / 8 * 9);
            let outcome = budget.reserve(&mut items, capacity);
            self.items = items.into();
            outcome?;
        }
        self.items.resize_with(range.len(), T::default);
        Ok(())
    }
}

impl<T> Index<usize> for Recent<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        &self.items[index - self.first]
    }
}

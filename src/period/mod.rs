//! Periods: the search for one, the theorems that prove it, and the reports of what was found.

mod all_but;
pub(crate) mod automaton;
pub(crate) mod growth;
mod guy_smith;
pub(crate) mod observed;
pub(crate) mod proof;
pub(crate) mod report;
pub(crate) mod search;
pub(crate) mod theorem;

use std::num::NonZero;

use num_bigint::BigUint;

use crate::cells::Cells;

/// G(n + period) = G(n) + saltus for n ≥ preperiod. It makes no claim about how that is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub(crate) preperiod: usize,
    pub(crate) period: usize,
    pub(crate) saltus: u64,
}

impl Shape {
    /// The value of any heap, from the cells of the preperiod and one period. With a saltus, it may be beyond `u64`.
    #[inline]
    pub(crate) fn value(self, cells: &Cells, heap: u64) -> Option<u64> {
        let Some(past) = heap.checked_sub(self.preperiod as u64) else {
            return Some(cells.get(heap as usize).into());
        };
        let (cycles, phase) = (past / self.period as u64, past % self.period as u64);
        cycles.checked_mul(self.saltus)?.checked_add(cells.get(self.preperiod + phase as usize).into())
    }

    /// The first heap whose value is beyond `u64`, or 2^64 if that is less.
    pub(crate) fn first_overflow(self, cells: &Cells) -> u128 {
        let overflow = |heap: usize| {
            let saltus = NonZero::new(self.saltus)?;
            let cycles = (u64::MAX - u64::from(cells.get(heap))) / saltus;
            Some(heap as u128 + (u128::from(cycles) + 1) * self.period as u128)
        };
        (self.preperiod..self.preperiod + self.period).map_while(overflow).fold(1 << 64, u128::min)
    }

    /// The heap before the end of the first period that has the same value, if the period is plain.
    #[inline]
    pub(crate) fn counterpart(self, heap: u64) -> usize {
        match heap.checked_sub((self.preperiod + self.period) as u64) {
            Some(past) => self.preperiod + (past % self.period as u64) as usize,
            None => heap as usize,
        }
    }

    pub(crate) fn large_counterpart(self, heap: &BigUint) -> usize {
        let reduced = || {
            self.preperiod
                + usize::try_from((heap - self.preperiod) % self.period).expect("it is below the period")
        };
        u64::try_from(heap).map_or_else(|_| reduced(), |heap| self.counterpart(heap))
    }

    /// The indices before the preperiod where the period, continued backwards, does not hold.
    /// `agrees` is given an index, its counterpart in the first period, and the rise between them.
    pub(crate) fn exceptions(self, agrees: impl Fn(usize, usize, u128) -> bool) -> impl Iterator<Item = u64> {
        let mut cycles = self.preperiod.div_ceil(self.period);
        let differs = move |&index: &usize| {
            cycles -= usize::from(index + cycles * self.period == self.preperiod + self.period);
            !agrees(index, index + cycles * self.period, cycles as u128 * u128::from(self.saltus))
        };
        (0..self.preperiod).filter(differs).map(|index| index as u64)
    }

    /// The exceptions of a sequence of numbers.
    pub(crate) fn exceptions_among(self, term: impl Fn(usize) -> u64) -> impl Iterator<Item = u64> {
        self.exceptions(move |index, later, rise| u128::from(term(index)) + rise == u128::from(term(later)))
    }
}

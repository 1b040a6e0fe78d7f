//! A set of numbers that are mostly far apart, in two bits for each number where they are not.

use crate::error::Result;
use crate::run::budget::Budget;

/// Words that are not 0, each after the number of its first bit. A word has no bit from the next one's start on.
#[derive(Clone, Debug, Default)]
pub(crate) struct SparseBits(Vec<(usize, u64)>);

impl SparseBits {
    /// `start` is above all the numbers so far.
    pub(crate) fn push(&mut self, start: usize, word: u64, budget: &mut Budget) -> Result<()> {
        match self.0.last_mut() {
            // The words of short slabs are packed together.
            Some((first, last)) if start - *first <= word.leading_zeros() as usize => {
                *last |= word << (start - *first)
            }
            _ => budget.reserve_more(&mut self.0, 1).map(|()| self.0.push((start, word)))?,
        }
        Ok(())
    }

    /// `place` is where the last search ended. Searches in ascending order then take constant time.
    #[inline]
    pub(crate) fn contains(&self, number: usize, place: &mut usize) -> bool {
        let starts_later = |place: usize| self.0.get(place).is_none_or(|&(start, _)| start > number);
        if starts_later(*place) || !starts_later(*place + 1) {
            *place = self.0.partition_point(|&(start, _)| start <= number).saturating_sub(1);
        }
        let has = |&(start, word): &(usize, u64)| {
            (start..start + 64).contains(&number) && word >> (number - start) & 1 == 1
        };
        self.0.get(*place).is_some_and(has)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|&(start, word)| {
            let rests =
                std::iter::successors(Some(word), |rest| Some(rest & (rest - 1)).filter(|&rest| rest != 0));
            rests.map(move |rest| start + rest.trailing_zeros() as usize)
        })
    }
}

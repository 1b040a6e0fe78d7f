//! Where each value occurs, in a few numbers: all that the statistics of a run need.

use super::rarity::Tally;
use super::{Cells, with_cells};

/// The heaps of one parity that have one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Occurrences {
    pub(crate) value: u32,
    pub(crate) count: u64,
    pub(crate) first: u64,
    pub(crate) last: u64,
}

/// Indexed by twice the value, plus the parity.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Census(Vec<Option<Occurrences>>);

impl Census {
    /// Of the first `len` heaps.
    pub(crate) fn of(cells: &Cells, len: usize) -> Self {
        let once =
            |heap: usize, value: u32| Occurrences { value, count: 1, first: heap as u64, last: heap as u64 };
        with_cells!(cells, value_of => (0..len).map(|heap| once(heap, value_of(heap))).collect())
    }

    /// Adds heaps that are not counted yet, in any order.
    #[inline]
    pub(crate) fn add(&mut self, more: Occurrences) {
        let index = 2 * more.value as usize + more.first as usize % 2;
        if index >= self.0.len() {
            self.0.resize(index + 1, None);
        }
        self.0[index] = Some(self.0[index].map_or(more, |known| Occurrences {
            count: known.count + more.count,
            first: known.first.min(more.first),
            last: known.last.max(more.last),
            ..known
        }));
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Occurrences> {
        self.0.iter().flatten().copied()
    }

    pub(crate) fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        self.iter().for_each(|each| tally.add(each.first as usize, each.value, each.count.into()));
        tally
    }
}

impl FromIterator<Occurrences> for Census {
    fn from_iter<I: IntoIterator<Item = Occurrences>>(all: I) -> Self {
        let mut census = Self::default();
        all.into_iter().for_each(|each| census.add(each));
        census
    }
}

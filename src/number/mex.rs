//! The minimum excluded value, on a bitset.

use bitvec::vec::BitVec;

use crate::number::nimber::Nimber;

/// The least value that is not among `values`.
///
/// Its memory grows with the number of values, not with their size.
///
/// ```
/// use grundy::{Nimber, mex};
///
/// assert_eq!(mex([0, 1, 3, u64::MAX]), Nimber(2));
/// assert_eq!(mex([Nimber(1)]), Nimber(0));
/// ```
pub fn mex(values: impl IntoIterator<Item: Into<Nimber>>) -> Nimber {
    let values = values.into_iter();
    let mut set = MexSet::with_room(values.size_hint().0.clamp(1, 1 << 24));
    // The mex is at most the count, so a value beyond the set matters only if the count overtakes it.
    let mut beyond: Vec<u64> = Vec::new();
    let mut count = 0;
    for value in values {
        count += 1;
        match value.into().0 {
            value if value < set.room() as u64 => set.insert(value as usize),
            value => beyond.push(value),
        }
    }
    if set.mex() == set.room() {
        set.make_room(count);
        beyond.into_iter().filter(|&value| value < count as u64).for_each(|value| set.insert(value as usize));
    }
    Nimber(set.mex() as u64)
}

/// The mex of the values that are marked, and of those that lie `beyond` the marks.
#[inline]
pub(crate) fn mex_of_marks(marks: &[bool], beyond: &mut [u64]) -> usize {
    let whole = 16 * marks.as_chunks().0.iter().take_while(|&&chunk| chunk == [true; 16]).count();
    let hole = whole + marks[whole..].iter().take_while(|&&is_marked| is_marked).count();
    if hole < marks.len() {
        return hole;
    }
    beyond.sort_unstable();
    beyond.iter().fold(hole, |hole, &value| hole + usize::from(value == hole as u64))
}

const WORD: usize = usize::BITS as usize;

/// A set of the values below its room. It goes through bitvec's words, which keeps the hot calls inlined.
#[derive(Debug, Default)]
pub(crate) struct MexSet(BitVec);

impl MexSet {
    pub(crate) fn with_room(room: usize) -> Self {
        let mut set = Self::default();
        set.make_room(room);
        set
    }

    #[inline]
    pub(crate) fn room(&self) -> usize {
        self.0.len()
    }

    /// The room is a power of two, so it is seldom made again.
    pub(crate) fn make_room(&mut self, room: usize) {
        if room > self.room() {
            self.0.resize(room.next_power_of_two().max(WORD), false);
        }
    }

    #[inline]
    pub(crate) fn insert(&mut self, value: usize) {
        self.0.as_raw_mut_slice()[value / WORD] |= 1 << (value % WORD);
    }

    #[inline]
    pub(crate) fn remove(&mut self, value: usize) {
        self.0.as_raw_mut_slice()[value / WORD] &= !(1 << (value % WORD));
    }

    #[inline]
    pub(crate) fn mex(&self) -> usize {
        self.mex_above(0)
    }

    /// The mex, given that every value below `floor` is in the set.
    #[inline]
    pub(crate) fn mex_above(&self, floor: usize) -> usize {
        let mut words = self.0.as_raw_slice().iter().enumerate().skip(floor / WORD);
        let open = words.find(|(_, word)| **word != usize::MAX);
        open.map_or(self.room(), |(index, word)| index * WORD + word.trailing_ones() as usize)
    }
}

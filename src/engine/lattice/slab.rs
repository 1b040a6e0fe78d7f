//! A set of the cells of a box, as bits in their order, and its shift by a vector.

use std::ops::Range;

use bitvec::prelude::{BitVec, Lsb0};

use super::{offset, sources};
use crate::error::Result;
use crate::run::budget::Budget;

/// The fewest words in a mask, unless the box has fewer. A shorter mask would make the loops too short.
pub(crate) const MASK_WORDS: usize = 256;

#[derive(Clone, Default)]
pub(super) struct Slab {
    /// The first and the last word are 0, and so are the bits past the last cell. A shift may read them.
    words: Vec<u64>,
    cells: usize,
    /// All other words are 0.
    used: Range<usize>,
}

/// The word that starts `bits` bits into `low`.
#[inline(always)]
fn window(low: u64, high: u64, bits: u32) -> u64 {
    low >> bits | high << 1 << (63 - bits)
}

impl Slab {
    pub(super) fn new(cells: usize, budget: &mut Budget) -> Result<Self> {
        let mut words = Vec::new();
        budget.reserve(&mut words, cells.div_ceil(64) + 2)?;
        words.resize(cells.div_ceil(64) + 2, 0);
        Ok(Self { words, cells, used: 0..0 })
    }

    pub(super) fn cells(&self) -> usize {
        self.cells
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.used.is_empty()
    }

    /// The words that hold cells, each with its first cell.
    #[inline(always)]
    pub(super) fn words(&self) -> impl Iterator<Item = (usize, u64)> {
        let words = self.used.clone().zip(&self.words[self.used.clone()]);
        words.filter(|(_, word)| **word != 0).map(|(index, &word)| (64 * (index - 1), word))
    }

    /// The first cell from `start` on that is not in the set.
    #[inline(always)]
    pub(super) fn next_hole(&self, start: usize) -> Option<usize> {
        let (mut index, mut word) = (start / 64, self.words[start / 64 + 1] | !(u64::MAX << (start % 64)));
        while word == u64::MAX {
            index += 1;
            word = self.words[index + 1];
        }
        Some(64 * index + word.trailing_ones() as usize).filter(|&hole| hole < self.cells)
    }

    /// The last cell that is not in the set, or 0.
    #[inline(always)]
    pub(super) fn last_hole(&self) -> usize {
        let mut index = self.cells.div_ceil(64);
        let mut word = self.words[index] | !self.last_word();
        while word == u64::MAX {
            index -= 1;
            word = self.words[index];
        }
        (64 * index).saturating_sub(word.leading_ones() as usize + 1)
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        if !self.is_empty() {
            self.words[std::mem::take(&mut self.used)].fill(0);
        }
    }

    /// Adds the cells from `start` on that `word` has. Those past the last cell are left out.
    #[inline(always)]
    pub(super) fn insert(&mut self, start: usize, word: u64) {
        let index = start / 64 + 1;
        self.words[index] |= word << (start % 64);
        self.words[index + 1] |= word >> 1 >> (63 - start % 64);
        self.note(index..index + 2);
    }

    /// Becomes the cells that `other` lacks.
    pub(super) fn complement(&mut self, other: &Self) {
        self.words.iter_mut().zip(&other.words).skip(1).for_each(|(word, other)| *word = !other);
        self.note(1..self.words.len());
    }

    /// Becomes the part of a larger slab that starts at this cell.
    #[inline(always)]
    pub(super) fn cut_from(&mut self, whole: &Self, start: usize) {
        let (len, source) = (self.cells.div_ceil(64), &whole.words[start / 64 + 1..]);
        for ((word, &low), &high) in self.words[1..=len].iter_mut().zip(source).zip(&source[1..]) {
            *word = window(low, high, start as u32 % 64);
        }
        self.note(1..len + 1);
    }

    #[inline(always)]
    pub(super) fn add(&mut self, other: &Self) {
        let used = other.used.clone();
        for (word, other) in self.words[used.clone()].iter_mut().zip(&other.words[used.clone()]) {
            *word |= other;
        }
        self.note(used);
    }

    /// Adds each cell from which the shift's vector leads to a cell of `other`.
    #[inline(always)]
    pub(super) fn add_shifted(&mut self, other: &Self, shift: &Shift) {
        let written = self.shifted(other, shift);
        self.write_shifted(written, other, shift, |word, shifted| word | shifted);
    }

    /// Becomes those cells.
    #[inline(always)]
    pub(super) fn set_shifted(&mut self, other: &Self, shift: &Shift) {
        let (written, used) = (self.shifted(other, shift), std::mem::take(&mut self.used));
        for stale in [used.start..used.end.min(written.start), used.start.max(written.end)..used.end] {
            if !stale.is_empty() {
                self.words[stale].fill(0);
            }
        }
        self.write_shifted(written, other, shift, |_, shifted| shifted);
    }

    /// The same for its own cells. `scratch` is left with any.
    #[inline(always)]
    pub(super) fn shift(&mut self, shift: &Shift, scratch: &mut Self) {
        if !shift.is_zero {
            scratch.set_shifted(self, shift);
            std::mem::swap(self, scratch);
        }
    }

    /// The words that a shift of `other` can reach. Word i takes from the words i + shift.words and the next.
    #[inline(always)]
    fn shifted(&self, other: &Self, shift: &Shift) -> Range<usize> {
        let bound =
            |index: usize| (index as isize - shift.words).max(1).min(self.words.len() as isize - 1) as usize;
        if other.is_empty() { 1..1 } else { bound(other.used.start - 1)..bound(other.used.end) }
    }

    #[inline(always)]
    fn write_shifted(
        &mut self,
        written: Range<usize>,
        other: &Self,
        shift: &Shift,
        with: impl Fn(u64, u64) -> u64,
    ) {
        let (mut index, mut phase) = (written.start, written.start - 1);
        if phase >= shift.mask.len() {
            phase %= shift.mask.len();
        }
        while index < written.end {
            let len = (shift.mask.len() - phase).min(written.end - index);
            let source = &other.words[index.wrapping_add_signed(shift.words)..][..=len];
            let (words, mask) = (&mut self.words[index..][..len], &shift.mask[phase..][..len]);
            for place in 0..len {
                words[place] =
                    with(words[place], window(source[place], source[place + 1], shift.bits) & mask[place]);
            }
            (index, phase) = (index + len, 0);
        }
        self.note(written);
    }

    /// Notes that these words were written, and removes what fell past the last cell.
    #[inline(always)]
    fn note(&mut self, written: Range<usize>) {
        let last = self.words.len() - 2;
        if written.end > last {
            self.words[last] &= self.last_word();
            self.words[last + 1] = 0;
        }
        let end = written.end.min(last + 1);
        if self.is_empty() {
            self.used = written.start..end;
        } else if written.start < end {
            self.used = self.used.start.min(written.start)..self.used.end.max(end);
        }
    }

    /// The cells that the last word has.
    #[inline(always)]
    fn last_word(&self) -> u64 {
        u64::MAX >> (self.cells.wrapping_neg() % 64)
    }
}

/// A vector, as a shift of bits. The mask has the cells from which it stays in the box, and does not wrap round to another row.
pub(super) struct Shift {
    words: isize,
    bits: u32,
    is_zero: bool,
    /// It repeats. The first axis needs no mask, since there a shift just runs off the end.
    mask: Vec<u64>,
}

impl Shift {
    pub(super) fn new(vector: &[i128], extent: &[usize], budget: &mut Budget) -> Result<Self> {
        let masked = (1..extent.len()).find(|&axis| vector[axis] != 0).unwrap_or(extent.len());
        let period: usize = extent[masked..].iter().product();
        let whole_words = 64 >> period.trailing_zeros().min(6);
        let repeats = (64 * MASK_WORDS).div_ceil(period).next_multiple_of(whole_words);
        let repeats = repeats.min(extent[..masked].iter().product());
        budget.charge((period * repeats / 8 + size_of::<Self>()) as u128)?;

        let mut mask = BitVec::<usize, Lsb0>::repeat(true, 1);
        let axes = (masked..extent.len())
            .rev()
            .map(|axis| (sources(vector[axis] as isize, extent[axis]), extent[axis]));
        for (places, len) in axes.chain([(0..repeats, repeats)]) {
            mask = spread(&mask, places, len);
        }
        let (mask, back) =
            (mask.chunks(64).map(bitvec::field::BitField::load_le).collect(), -offset(vector, extent));
        Ok(Self {
            words: back.div_euclid(64),
            bits: back.rem_euclid(64) as u32,
            is_zero: vector.iter().all(|&amount| amount == 0),
            mask,
        })
    }
}

/// A pattern at each of these places, out of `len`.
fn spread(pattern: &BitVec, places: Range<usize>, len: usize) -> BitVec {
    let mut bits = BitVec::repeat(false, len * pattern.len());
    let part = &mut bits[places.start * pattern.len()..places.end * pattern.len()];
    if pattern.all() {
        part.fill(true);
    } else {
        part.chunks_mut(pattern.len()).for_each(|chunk| chunk.clone_from_bitslice(pattern));
    }
    bits
}

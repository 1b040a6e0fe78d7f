//! The near marks: the heaps of a tile that reach one of a layer within it.

use super::layer::Layer;
use super::tile::{Class, Tile};
use crate::engine::kernels::{Marks, OVERLAY_BYTES, scatter};
use crate::error::Result;
use crate::run::budget::Budget;

/// Between the marks of two columns. A mark may fall a row past the tile.
const STRIDE: usize = 8 * OVERLAY_BYTES;

/// A column gets marks if it has one in so many of an even share of the candidates. In the others, each looks back.
const FEW: usize = 2;

/// Fills the layers for a tile, from value 0 up.
pub(super) struct Near<'a> {
    tile: &'a Tile,
    classes: &'a [Class],
    moves: &'a [usize],
    marks: &'a mut [u8],
    /// The heaps that have no value yet, a bitmap for each column.
    open: Vec<u64>,
    /// The current layer's candidates, and its members, in the order of the heaps.
    order: Vec<u64>,
    has_joined: Vec<u64>,
    value: usize,
}

impl<'a> Near<'a> {
    pub(super) fn new(
        tile: &'a Tile,
        classes: &'a [Class],
        moves: &'a [usize],
        marks: &'a mut Vec<u8>,
        budget: &mut Budget,
    ) -> Result<Self> {
        budget.lengthen(marks, (tile.modulus - 1) * STRIDE + size_of::<Marks>(), 0)?;
        let open = tile.bitmaps();
        let (order, has_joined) = (vec![0; open.len()], vec![0; open.len()]);
        Ok(Self { tile, classes, moves, marks, open, order, has_joined, value: 0 })
    }

    pub(super) fn has_open_heaps(&self) -> bool {
        self.open.iter().any(|&word| word != 0)
    }

    /// Moves to the next layer, in order, each open heap that has no mark. `far` has its far marks, and is used up.
    pub(super) fn fill(
        &mut self,
        layer: &mut Layer,
        far: &mut [u64],
        budget: &mut Budget,
        assign: &mut impl FnMut(usize, usize),
    ) -> Result<()> {
        far.iter_mut().zip(&self.open).for_each(|(word, open)| *word = open & !*word);
        let is_marked = self.prepare(far);
        // The modulus 1 gets code of its own, without divisions.
        if self.tile.modulus == 1 {
            self.settle(1, &[true], layer, budget, assign)
        } else {
            self.settle(self.tile.modulus, &is_marked, layer, budget, assign)
        }
    }

    /// Merges the columns' candidates, and returns for each column whether it gets marks.
    fn prepare(&mut self, candidates: &[u64]) -> Vec<bool> {
        let (modulus, columns) = (self.tile.modulus, candidates.chunks(self.tile.words()));
        self.has_joined.fill(0);
        if modulus == 1 {
            self.order.copy_from_slice(candidates);
        } else {
            self.order.fill(0);
            for (residue, column) in columns.clone().enumerate() {
                let indices = ones(column).map(|row| row * modulus + residue);
                indices.for_each(|index| self.order[index / 64] |= 1 << (index % 64));
            }
        }
        let count = |words: &[u64]| words.iter().filter(|&&word| word != 0).count();
        let total = count(candidates);
        let is_marked: Vec<bool> = columns.map(|column| FEW * modulus * count(column) >= total).collect();
        for (marks, _) in self.marks.chunks_mut(STRIDE).zip(&is_marked).filter(|(_, is_marked)| **is_marked) {
            marks[..self.tile.rows.len()].fill(0);
        }
        is_marked
    }

    #[inline(always)]
    fn settle(
        &mut self,
        modulus: usize,
        is_marked: &[bool],
        layer: &mut Layer,
        budget: &mut Budget,
        assign: &mut impl FnMut(usize, usize),
    ) -> Result<()> {
        let (rows, words, value) = (self.tile.rows.clone(), self.tile.words(), self.value);
        let (marks, open, has_joined) = (&mut *self.marks, &mut self.open[..], &mut self.has_joined[..]);
        let mut classes: Vec<(usize, &[u16])> =
            self.classes.iter().map(|class| (class.residue, class.moves.around(0..rows.len()))).collect();
        for (first, mut word) in (0_u32..).step_by(64).zip(self.order.iter().copied()) {
            while word != 0 {
                let index = first + word.trailing_zeros();
                word &= word - 1;
                let (row, residue) = ((index / modulus as u32) as usize, (index % modulus as u32) as usize);
                let index = index as usize;
                let has_joined_at = |rest: usize| has_joined[rest / 64] >> (rest % 64) & 1 != 0;
                let looks_back =
                    || self.moves.iter().map_while(|&taken| index.checked_sub(taken)).any(has_joined_at);
                let is_reached =
                    if is_marked[residue] { marks[residue * STRIDE + row] != 0 } else { looks_back() };
                if is_reached {
                    continue;
                }
                open[residue * words + row / 64] &= !(1 << (row % 64));
                has_joined[index / 64] |= 1 << (index % 64);
                assign(rows.start * modulus + index, value);
                for (class, moves) in &mut classes {
                    let carry = usize::from(residue + *class >= modulus);
                    let target = residue + *class - carry * modulus;
                    if is_marked[target] {
                        while moves.last().is_some_and(|&taken| row + usize::from(taken) >= rows.len()) {
                            moves.split_off_last();
                        }
                        let marks = marks[target * STRIDE..].first_chunk_mut();
                        scatter(marks.expect("there is room for any mark"), moves, (row + carry) as u16);
                    }
                }
                layer.columns[residue].push(rows.start + row, budget)?;
            }
        }
        self.value += 1;
        Ok(())
    }
}

#[inline]
fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    (0..).step_by(64).zip(words).flat_map(|(first, &word)| {
        let rests = std::iter::successors(Some(word), |&word| Some(word & word.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| first + rest.trailing_zeros() as usize)
    })
}

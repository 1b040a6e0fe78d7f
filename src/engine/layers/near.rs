//! The near marks: the heaps of a tile that reach one of a layer within it.

use super::{Layers, Tile};
use crate::engine::kernels::{Marks, OVERLAY_BYTES, scatter};
use crate::error::Result;
use crate::run::budget::Budget;

/// Between the marks of two columns. A mark may fall a row past the tile.
const STRIDE: usize = 8 * OVERLAY_BYTES;

/// A column gets marks if it has one in so many of an even share of the candidates. In the others, each looks back.
const FEW: usize = 2;

impl Layers {
    /// Moves to the layer, in order, each open heap that has no mark.
    pub(super) fn fill_layer(
        &mut self,
        tile: &Tile,
        value: usize,
        open: &mut [u64],
        budget: &mut Budget,
        assign: &mut impl FnMut(usize, usize),
    ) -> Result<()> {
        let (modulus, words, mut candidates) = (self.modulus, tile.words(), open.to_vec());
        candidates
            .iter_mut()
            .zip(self.far.iter().skip(value * open.len()))
            .for_each(|(word, far)| *word &= !far);
        let count = |words: &[u64]| words.iter().filter(|&&word| word != 0).count();
        let counts: Vec<usize> = candidates.chunks(words).map(count).collect();
        let total: usize = counts.iter().sum();
        let is_marked: Vec<bool> = counts.iter().map(|count| FEW * modulus * count >= total).collect();
        budget.lengthen(&mut self.near, (modulus - 1) * STRIDE + size_of::<Marks>(), 0)?;
        for (marks, _) in self.near.chunks_mut(STRIDE).zip(&is_marked).filter(|(_, is_marked)| **is_marked) {
            marks[..tile.rows.len()].fill(0);
        }

        let mut classes: Vec<(usize, &[u16])> = self
            .classes
            .iter()
            .map(|class| (class.residue, class.moves.around(0..tile.rows.len())))
            .collect();
        let (mut has_joined, near) = (vec![0_u64; modulus * words], &mut self.near[..]);
        let (columns, moves) = (&mut self.layers[value].columns[..], &self.moves[..]);
        let mut join = |row: usize, residue: usize| {
            let index = row * modulus + residue;
            let has_joined_at = |rest: usize| has_joined[rest / 64] >> (rest % 64) & 1 != 0;
            let looks_back = || moves.iter().map_while(|&taken| index.checked_sub(taken)).any(has_joined_at);
            let is_reached =
                if is_marked[residue] { near[residue * STRIDE + row] != 0 } else { looks_back() };
            if is_reached {
                return Ok(());
            }
            open[residue * words + row / 64] &= !(1 << (row % 64));
            has_joined[index / 64] |= 1 << (index % 64);
            assign(tile.rows.start * modulus + index, value);
            for (class, moves) in &mut classes {
                let carry = usize::from(residue + *class >= modulus);
                let target = residue + *class - carry * modulus;
                if is_marked[target] {
                    while moves.last().is_some_and(|&taken| row + usize::from(taken) >= tile.rows.len()) {
                        moves.split_off_last();
                    }
                    let marks = near[target * STRIDE..].first_chunk_mut();
                    scatter(marks.expect("there is room for any mark"), moves, (row + carry) as u16);
                }
            }
            columns[residue].push(tile.rows.start + row, budget)
        };
        // The columns' candidates are merged through a bitmap in the order of the heaps.
        let mut order = vec![0_u64; modulus * words];
        for (residue, column) in candidates.chunks(words).enumerate().filter(|_| modulus > 1) {
            ones(column)
                .map(|row| row * modulus + residue)
                .for_each(|index| order[index / 64] |= 1 << (index % 64));
        }
        match modulus as u32 {
            1 => ones(&candidates).try_for_each(|row| join(row, 0)),
            modulus => ones(&order).try_for_each(|index| {
                join((index as u32 / modulus) as usize, (index as u32 % modulus) as usize)
            }),
        }
    }
}

#[inline]
fn ones(words: &[u64]) -> impl Iterator<Item = usize> {
    (0..).step_by(64).zip(words).flat_map(|(first, &word)| {
        let rests = std::iter::successors(Some(word), |&word| Some(word & word.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(move |rest| first + rest.trailing_zeros() as usize)
    })
}

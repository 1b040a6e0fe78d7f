//! A run of heaps that is settled at once, and the moves, both laid out by residue.

use std::ops::Range;

use super::layer::Column;

pub(super) struct Tile {
    pub(super) heaps: Range<usize>,
    pub(super) modulus: usize,
    pub(super) rows: Range<usize>,
}

impl Tile {
    pub(super) fn new(heaps: Range<usize>, modulus: usize) -> Self {
        Self { rows: heaps.start / modulus..heaps.end.div_ceil(modulus), heaps, modulus }
    }

    /// In a bitmap of one column.
    pub(super) fn words(&self) -> usize {
        self.rows.len().div_ceil(64)
    }

    /// A bitmap of each column in turn. The first row and the last may be only partly in the tile.
    pub(super) fn bitmaps(&self) -> Vec<u64> {
        let column = |residue: usize| {
            let below = move |heap: usize, word: usize| {
                let rows = (heap + self.modulus - 1 - residue) / self.modulus - self.rows.start;
                !u64::MAX.unbounded_shl(rows.saturating_sub(64 * word) as u32)
            };
            (0..self.words()).map(move |word| below(self.heaps.end, word) & !below(self.heaps.start, word))
        };
        (0..self.modulus).flat_map(column).collect()
    }
}

/// The moves of one residue, by the rows that they take, ascending.
#[derive(Default)]
pub(super) struct Class {
    pub(super) residue: usize,
    pub(super) moves: Column,
    /// The same again. Those of a *squad* agree modulo 8, so they move a bitmap by whole bytes. Each squad is in
    /// four parts, by the moves modulo 32.
    pub(super) squads: [[Vec<usize>; 4]; 8],
}

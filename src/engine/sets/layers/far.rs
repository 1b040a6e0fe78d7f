//! The far marks: the heaps of a tile that reach an earlier heap of a layer.
//!
//! A move takes each column to one other, so many rows further on. From a sparse column, that is a byte store for each
//! heap. A dense column is laid out as a bitmap, and then it is a load for each few hundred rows.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::Mutex;

use fearless_simd::Level;

use super::layer::{Column, GRANULE, Layer, PAGE};
use super::tile::{Class, Tile};
use crate::engine::kernels::{Marks, OVERLAY_BYTES, overlay, pack, scatter};
use crate::run::workers::{Workers, lock};

/// The rows of a bitmap that are moved in the time of one byte store.
pub(super) const ROWS_PER_MARK: usize = 280;

/// Finding the part of a column that a move needs costs as much as this many.
pub(super) const MARKS_PER_SLICE: usize = 32;

/// The rows of a bitmap that are cleared, or shifted for a squad, in that time.
const ROWS_PER_PASS: usize = 128;

/// The bytes on each side of a bitmap, so that a move can take the tile partly out of it.
const MARGIN: usize = OVERLAY_BYTES + 128;

pub(super) struct Far<'a> {
    level: Level,
    tile: &'a Tile,
    classes: &'a [Class],
    /// How many moves there are, the rows that they span, and the earlier rows that they can reach, from the start of a granule.
    moves: usize,
    longest: usize,
    pub(super) sources: Range<usize>,
    /// The rows that are laid out at once.
    block: usize,
    /// Arrays that no thread is using. Only the tile's part of one is ever cleared.
    spare: &'a Mutex<Vec<Box<Marks>>>,
}

impl<'a> Far<'a> {
    pub(super) fn new(
        tile: &'a Tile,
        classes: &'a [Class],
        block: usize,
        spare: &'a Mutex<Vec<Box<Marks>>>,
        level: Level,
    ) -> Self {
        let parts = || classes.iter().flat_map(|class| class.squads.as_flattened());
        let longest = parts().filter_map(|part| part.last()).max().map_or(0, |rows| rows + 1);
        let sources = tile.rows.start.saturating_sub(longest) / GRANULE * GRANULE..tile.rows.start + 1;
        Self { level, tile, classes, moves: parts().map(Vec::len).sum(), longest, sources, block, spare }
    }

    /// Puts a bitmap of the tile into `bits` for each column of these layers. The caller runs `own` before it joins in.
    pub(super) fn mark_while<T>(
        &self,
        layers: &[Layer],
        bits: &mut [u64],
        (threads, workers): (usize, &Workers),
        own: impl FnOnce() -> T,
    ) -> T {
        let (modulus, words) = (self.tile.modulus, self.tile.words());
        let columns = layers.len() * modulus;
        // With few columns, the work of each is shared out as well.
        let shares = if threads == 1 { 1 } else { (4 * threads).div_ceil(columns.max(1)) };
        bits[..columns * words].fill(0);
        let reached: Vec<_> = bits.chunks_mut(words).take(columns).map(Mutex::new).collect();
        let mark = |item: usize| {
            let (value, residue) = num_integer::div_rem(item / shares, modulus);
            self.mark(&layers[value], residue, (item % shares, shares), &reached[value * modulus..]);
        };
        workers.share_while(threads.min(columns * shares), 0..columns * shares, mark, own)
    }

    pub(super) fn is_dense(&self, column: &Column) -> bool {
        let (heaps, rows) = (column.around(self.sources.clone()).len(), self.tile.rows.len());
        let slices = self.moves.min(heaps * self.classes.len());
        let marks = self.moves * rows * heaps / self.sources.len().max(1) + MARKS_PER_SLICE * slices;
        let passes = self.sources.len() + rows * self.moves.min(8 * self.classes.len());
        marks > self.moves * rows.div_ceil(ROWS_PER_MARK) + 2 * heaps + passes / ROWS_PER_PASS
    }

    /// Does one of so many shares of a column's work: what the sparse columns give to it, and what it gives if it is dense.
    fn mark(&self, layer: &Layer, residue: usize, share: (usize, usize), reached: &[Mutex<&mut [u64]>]) {
        let add = |target: usize, bits: &[u64]| {
            lock(&reached[target]).iter_mut().zip(bits).for_each(|(word, bits)| *word |= bits);
        };
        self.receive(layer, residue, share, &add);
        if self.is_dense(&layer.columns[residue]) {
            for first in self.sources.clone().step_by(self.block).skip(share.0).step_by(share.1) {
                self.give(layer, residue, first..self.sources.end.min(first + self.block), &add);
            }
        }
    }

    fn receive(
        &self,
        layer: &Layer,
        target: usize,
        (share, shares): (usize, usize),
        add: &impl Fn(usize, &[u64]),
    ) {
        let (Tile { rows, modulus, .. }, mut marks) = (self.tile, None::<Box<Marks>>);
        for class in self.classes {
            let (column, carry) =
                (&layer.columns[(target + modulus - class.residue) % modulus], target < class.residue);
            if column.around(self.sources.clone()).is_empty() || self.is_dense(column) {
                continue;
            }
            // Marks that fall outside the tile land in the rest of this array, where nothing reads them.
            let marks = marks.get_or_insert_with(|| {
                let mut marks = lock(self.spare).pop().unwrap_or_else(|| Box::new([0; _]));
                marks[..64 * self.tile.words()].fill(0);
                marks
            });
            // A heap and a move only add their rows, so the shorter list can drive the longer.
            let mut lists = [(column, self.sources.clone()), (&class.moves, 0..self.longest)];
            lists.sort_by_key(|(list, rows)| list.around(rows.clone()).len());
            let [(outer, range), (inner, _)] = lists;
            let bound = |share: usize| range.start + range.len().div_ceil(GRANULE) * share / shares * GRANULE;
            let rows = rows.start as isize - isize::from(carry)..rows.end as isize - isize::from(carry);
            for row in outer.rows(bound(share)..bound(share + 1)) {
                let (first, end) = (rows.start - row as isize, rows.end - row as isize);
                scatter(
                    marks,
                    inner.around(first.max(0) as usize..end.max(0) as usize),
                    first.wrapping_neg() as u16,
                );
            }
        }
        if let Some(marks) = marks {
            let mut bits = vec![0; self.tile.words()];
            pack(self.level, &marks, &mut bits);
            add(target, &bits);
            lock(self.spare).push(marks);
        }
    }

    fn give(&self, layer: &Layer, source: usize, block: Range<usize>, add: &impl Fn(usize, &[u64])) {
        let Tile { rows, modulus, .. } = self.tile;
        let mut bitmap = vec![0_u8; block.len().next_multiple_of(PAGE) / 8 + 2 * MARGIN];
        let (pages, _) = bitmap[MARGIN..].as_chunks_mut::<{ PAGE / 8 }>();
        for (first, page) in block.clone().step_by(PAGE).zip(pages) {
            // The byte is kept in a register, since a load that may follow its store is slow.
            let (mut place, mut byte) = (0, 0);
            for low in layer.columns[source].around(first..block.end.min(first + PAGE)) {
                let row = usize::from(low.wrapping_sub(first as u16));
                (place, byte) = (row / 8, select_unpredictable(place == row / 8, byte, 0) | 1 << (row % 8));
                page[place] = byte;
            }
        }
        for class in self.classes {
            let (mut bits, carry) = (vec![0; self.tile.words()], (source + class.residue) / modulus);
            let origin = 8 * MARGIN + rows.start - block.start - carry;
            for squad in &class.squads {
                let within_reach = squad.each_ref().map(|part| {
                    let first = part.partition_point(|taken| block.end + taken + carry <= rows.start);
                    &part[first..part.partition_point(|taken| block.start + taken + carry < rows.end)]
                });
                overlay(self.level, &bitmap, origin, within_reach, &mut bits);
            }
            add((source + class.residue) % modulus, &bits);
        }
    }
}

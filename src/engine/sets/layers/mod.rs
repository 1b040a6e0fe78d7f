//! Sparse subtraction sets such as the squares, one value at a time.
//!
//! A *layer* lists the heaps of one value, in a *column* for each residue. The zeros are the first layer alone.
//!
//! ```text
//! for each tile of heaps:
//!     now and then, choose the modulus                                                     (modulus)
//!     for each layer, from value 0 up:
//!         mark the tile's heaps that reach an earlier one of it, on any thread             (far)
//!         each heap with no value and no mark joins it, and marks the heaps near it        (near)
//! ```
//!
//! Where the values are nearly as many as a tile's heaps, each heap looks back along its moves instead.

mod far;
mod layer;
mod modulus;
mod near;
#[cfg(test)]
mod tests;
mod tile;

use std::mem::swap;
use std::ops::Range;
use std::sync::Mutex;

use crate::cells::{Cells, with_cells};
use crate::engine::job::{Engine, Job};
use crate::engine::kernels::{Marks, OVERLAY_BYTES};
use crate::error::{Error, Result};
use crate::run::budget::Budget;
use crate::spec::Members;
use far::Far;
use layer::GRANULE;
pub(crate) use layer::Layer;
use near::Near;
use tile::{Class, Tile};

/// The rows of a tile. With more, a column's marks leave the L1 cache; with fewer, the time goes into finding the part of
/// a column that each move needs. The last word is kept free for a shift.
const ROWS: usize = 8 * OVERLAY_BYTES - 64;

/// The rows of a dense column that are laid out at once, so that they stay in the L2 cache.
const BLOCK: usize = 1 << 20;

// Rows are kept and marked modulo 2^16, so a mark up to a granule outside the tile must not wrap into it.
const _: () =
    assert!(ROWS + GRANULE <= 1 << 16 && GRANULE.is_power_of_two() && BLOCK.is_multiple_of(GRANULE));

/// With very many moves a tile is shortened to about this many marks, so that the work can be cancelled in time.
const MARKS_PER_TILE: usize = 1 << 30;

/// A tile is no longer than the table before it, whose values tell whether layers pay. The first has this many heaps.
const FIRST_TILE: usize = 1 << 8;

/// What a layer costs in a tile, in looks back: so many, and so many more for each move.
const LOOKS_PER_LAYER: (usize, usize) = (1 << 11, 8);

/// The largest modulus. It is also held to a tile of a quarter of the table.
const LARGEST_MODULUS: usize = 128;

/// Helpers mark a group of layers while the group before it is filled. Larger groups are handed over less often, but
/// take more memory, and the last is filled without help.
const GROUPS: usize = 16;
const LARGEST_GROUP: usize = 8;

pub(crate) struct Layers {
    source: Members,
    /// The members read so far. All but the last are moves within the table.
    moves: Vec<usize>,
    modulus: usize,
    next_choice: usize,
    /// Of the first `classified` moves.
    classes: Vec<Class>,
    classified: usize,
    layers: Vec<Layer>,
    /// The heaps that the layers know of, and those whose values are all below `values`.
    listed: usize,
    counted: usize,
    values: usize,
    /// A bitmap of the tile for each column of two groups, and the near marks for each column.
    far: [Vec<u64>; 2],
    near: Vec<u8>,
    spare: Mutex<Vec<Box<Marks>>>,
    /// `ROWS` and `BLOCK`, which the tests make small.
    rows: usize,
    block: usize,
}

impl Layers {
    pub(crate) fn new(source: Members) -> Self {
        Self {
            source,
            moves: Vec::new(),
            modulus: 1,
            next_choice: 8 * ROWS,
            classes: Vec::new(),
            classified: 0,
            layers: Vec::new(),
            listed: 0,
            counted: 0,
            values: 0,
            far: Default::default(),
            near: Vec::new(),
            spare: Mutex::default(),
            rows: ROWS,
            block: BLOCK,
        }
    }

    /// The heaps of value 0. `len` says how far to go, given those found so far.
    pub(crate) fn zeros(mut self, len: impl Fn(&Layer) -> usize, job: &mut Job<'_>) -> Result<Layer> {
        self.layers.push(Layer::new(self.modulus));
        job.budget.admit((len(&self.layers[0]) / GRANULE) as u128 * 4)?;
        while self.listed < len(&self.layers[0]) {
            self.choose_modulus(job.budget)?;
            let tile = self.tile(self.listed..len(&self.layers[0]), job.budget)?;
            let steps = self.settle(&tile, 1, job, |_, _| ())?;
            job.spend_at(steps, self.listed, &Cells::default())?;
        }
        Ok(self.layers.swap_remove(0))
    }

    fn choose_modulus(&mut self, budget: &mut Budget) -> Result<()> {
        if self.listed < self.next_choice {
            return Ok(());
        }
        self.next_choice = self.listed + self.listed / 2;
        let most = LARGEST_MODULUS.min(self.listed / 4 / self.rows);
        let moves = &self.moves[..self.classified];
        self.relist(modulus::choose(&self.layers, moves, self.rows, (self.modulus, most)), budget)
    }

    fn relist(&mut self, modulus: usize, budget: &mut Budget) -> Result<()> {
        if modulus != self.modulus {
            for Class { moves, squads, .. } in self.classes.drain(..) {
                budget.release(
                    moves.bytes() + squads.iter().flatten().map(|part| 8 * part.capacity()).sum::<usize>(),
                );
            }
            (self.modulus, self.classified) = (modulus, 0);
            self.layers.iter_mut().try_for_each(|layer| layer.relist(modulus, budget))?;
        }
        Ok(())
    }

    /// The first tile of these heaps. Its moves are read.
    fn tile(&mut self, heaps: Range<usize>, budget: &mut Budget) -> Result<Tile> {
        let most = heaps.start.max(FIRST_TILE);
        let end =
            heaps.end.min(heaps.start + most).min((heaps.start / self.modulus + self.rows) * self.modulus);
        while self.moves.last().is_none_or(|&last| last < end) {
            let taken = self.source.next().map_or(usize::MAX, |taken| taken.try_into().unwrap_or(usize::MAX));
            let previous = self.moves.last().copied().unwrap_or(0);
            if taken <= previous {
                let place = self.moves.len() + 1;
                let reason =
                    format!("term {place} is {taken}, but the terms must be positive and increasing");
                return Err(Error::rule("a subtraction sequence", reason));
            }
            budget.reserve_more(&mut self.moves, 1)?;
            self.moves.push(taken);
        }
        Ok(Tile::new(heaps.start..end, self.modulus))
    }

    fn classify_moves(&mut self, budget: &mut Budget) -> Result<()> {
        for taken in &self.moves[self.classified..self.moves.len() - 1] {
            let (rows, residue) = (taken / self.modulus, taken % self.modulus);
            let place = self.classes.partition_point(|class| class.residue < residue);
            if self.classes.get(place).is_none_or(|class| class.residue != residue) {
                self.classes.insert(place, Class { residue, ..Class::default() });
            }
            let class = &mut self.classes[place];
            let part = &mut class.squads[rows % 8][rows / 8 % 4];
            budget.reserve_more(part, 1)?;
            part.push(rows);
            class.moves.push(rows, budget)?;
            self.classified += 1;
        }
        Ok(())
    }

    /// Fills the first `most_layers` layers for the tile, and tells `assign` each of its heaps with its value. Returns the
    /// steps taken.
    fn settle(
        &mut self,
        tile: &Tile,
        most_layers: usize,
        job: &mut Job<'_>,
        mut assign: impl FnMut(usize, usize),
    ) -> Result<usize> {
        self.classify_moves(job.budget)?;
        let steps = self.far_steps(tile);
        let threads = job.workers.worth(steps);
        let far = Far::new(tile, &self.classes, self.block, &self.spare, job.level);
        let mut near = Near::new(tile, &self.classes, &self.moves, &mut self.near, job.budget)?;
        let size = if threads == 1 { 1 } else { self.layers.len().div_ceil(GROUPS).clamp(1, LARGEST_GROUP) };
        let words = tile.modulus * tile.words();
        self.far.iter_mut().try_for_each(|bits| job.budget.lengthen(bits, size * words, 0))?;

        let ([marked, next], mut previous) = (&mut self.far, <&mut [Layer]>::default());
        for group in self.layers.chunks_mut(size).chain([Default::default()]) {
            let fill = || {
                let mut layers = previous.iter_mut().zip(marked.chunks_mut(words));
                layers.try_for_each(|(layer, far)| near.fill(layer, far, job.budget, &mut assign))
            };
            far.mark_while(group, next, (threads, job.workers), fill)?;
            swap(marked, next);
            previous = group;
        }
        while self.layers.len() < most_layers && near.has_open_heaps() {
            let mut layer = Layer::new(self.modulus);
            marked.fill(0);
            near.fill(&mut layer, &mut marked[..words], job.budget, &mut assign)?;
            self.layers.push(layer);
        }
        self.listed = tile.heaps.end;
        Ok(steps + 16 * tile.heaps.len())
    }

    fn far_steps(&self, tile: &Tile) -> usize {
        let listed: usize = self.layers.iter().map(Layer::len).sum();
        let columns = self.layers.len() * self.modulus;
        self.classified * (tile.heaps.len() * listed / tile.heaps.start.max(1) + 4 * columns) / 2
    }

    /// The definition.
    fn look_back(&mut self, end: usize, cells: &mut Cells, job: &mut Job<'_>) -> Result<()> {
        let mut is_reached = Vec::new();
        for heap in cells.len()..end {
            let moves = &self.moves[..self.moves.partition_point(|&taken| taken <= heap)];
            is_reached.clear();
            is_reached.resize(self.values + 1, false);
            with_cells!(&*cells, value_of => moves.iter().for_each(|taken| is_reached[value_of(heap - taken) as usize] = true));
            let value = is_reached.iter().take_while(|&&is_reached| is_reached).count();
            cells.push(value, job.budget)?;
            (self.values, self.counted) = (self.values.max(value + 1), heap + 1);
            job.spend(16 + moves.len(), cells)?;
        }
        Ok(())
    }
}

impl Engine for Layers {
    fn grow(&mut self, cells: &mut Cells, len: usize, job: &mut Job<'_>) -> Result<()> {
        let mut values = Vec::new();
        while cells.len() < len {
            self.values = (self.counted..cells.len())
                .map(|heap| cells.get(heap) as usize + 1)
                .fold(self.values, usize::max);
            self.counted = cells.len();
            self.choose_modulus(job.budget)?;
            let end = len.min(cells.len() + (MARKS_PER_TILE / self.moves.len().max(1)).max(FIRST_TILE));
            let (tile, moves) = (self.tile(cells.len()..end, job.budget)?, self.moves.len());
            if self.values * (LOOKS_PER_LAYER.0 + LOOKS_PER_LAYER.1 * moves) * self.modulus
                > tile.heaps.len() * moves
            {
                self.look_back(tile.heaps.end, cells, job)?;
                continue;
            }
            job.budget.lengthen(&mut self.layers, self.values, Layer::new(self.modulus))?;
            while self.listed < cells.len() {
                self.layers[cells.get(self.listed) as usize].push(self.listed, job.budget)?;
                self.listed += 1;
                job.spend(8, cells)?;
            }
            values.resize(tile.heaps.len(), 0_u32);
            let steps = self.settle(&tile, usize::MAX, job, |heap, value| {
                values[heap - tile.heaps.start] = value as u32
            })?;
            values.iter().try_for_each(|&value| cells.push(value as usize, job.budget))?;
            (self.values, self.counted) = (self.layers.len(), cells.len());
            job.spend(steps, cells)?;
        }
        Ok(())
    }

    fn bits_per_heap(&self, _: u64) -> u32 {
        24
    }
}

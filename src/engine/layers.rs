//! Sparse subtraction sets such as the squares, one value at a time.
//!
//! A *layer* lists the heaps of one value. Heaps are taken a tile at a time. For each layer, every move is added
//! to the earlier heaps of the list, which marks the heaps of the tile that can reach that value; these *far*
//! marks are nearly all the work, stay in the L1 cache, and are shared among threads. Then the layers are filled
//! from value 0 up: a heap with no value yet and no mark joins the layer, and marks the heaps *near* it.
//! The zeros are the first layer alone.

use std::ops::Range;

use super::kernels::{Marks, pack, scatter};
use super::{Engine, Job};
use crate::cells::Cells;
use crate::error::{Error, Result};
use crate::run::budget::Budget;
use crate::spec::Members;

/// Heaps settled at once. A larger tile's marks leave the L1 cache; a smaller one spends its time finding the
/// part of a list that each move needs. Any multiple of 64 up to 2^16 − `GRANULE` will do.
const TILE: usize = 1 << 14;
const TILE_WORDS: usize = TILE / 64;

/// With very many moves a tile is shortened to about this many marks, so that the work can be cancelled in time.
const MARKS_PER_TILE: usize = 1 << 28;

/// Heaps for each entry in a layer's index. A move marks whole granules, so larger ones waste marks on the margins
/// of the tile; smaller ones take more memory. Any power of two up to the tile will do.
const GRANULE: usize = 1 << 9;

// Heaps are kept and marked modulo 2^16, so a mark up to a granule outside the tile must not wrap into it.
const _: () = assert!(TILE + GRANULE <= 1 << 16 && TILE.is_multiple_of(64));
const _: () = assert!(GRANULE.is_power_of_two() && GRANULE <= TILE);

/// The heaps of one value.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layer {
    /// The low 16 bits of each heap. The index supplies the rest.
    heaps: Vec<u16>,
    /// How many heaps lie below each granule.
    starts: Vec<u32>,
}

impl Layer {
    pub(crate) fn len(&self) -> usize {
        self.heaps.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = u64> {
        (0..self.starts.len()).flat_map(move |granule| {
            let heaps = self.granules(granule..granule + 1).iter();
            heaps.map(move |&low| (granule * GRANULE + usize::from(low) % GRANULE) as u64)
        })
    }

    pub(crate) fn last(&self) -> Option<u64> {
        let granule = self.starts.len().checked_sub(1)?;
        Some((granule * GRANULE + usize::from(*self.heaps.last()?) % GRANULE) as u64)
    }

    /// Keeps the first `len` heaps.
    pub(crate) fn truncate(&mut self, len: usize) {
        self.heaps.truncate(len);
        self.starts.retain(|&start| (start as usize) < len);
    }

    fn push(&mut self, heap: usize, budget: &mut Budget) -> Result<()> {
        let too_many =
            |_| Error::LimitExceeded { what: "the number of heaps of one value", limit: u32::MAX.into() };
        budget.lengthen(
            &mut self.starts,
            heap / GRANULE + 1,
            self.heaps.len().try_into().map_err(too_many)?,
        )?;
        budget.reserve_more(&mut self.heaps, 1)?;
        self.heaps.push(heap as u16);
        Ok(())
    }

    #[inline]
    fn granules(&self, granules: Range<usize>) -> &[u16] {
        let start =
            |granule: usize| self.starts.get(granule).map_or(self.heaps.len(), |&start| start as usize);
        &self.heaps[start(granules.start)..start(granules.end)]
    }

    /// Sets the bit of each heap of the tile that one of `moves` takes to a heap of this layer.
    fn mark_far(&self, tile: &Range<usize>, moves: &[usize], bits: &mut [u64]) {
        // Marks that fall outside the tile land in the rest of this array, where nothing reads them.
        let mut marks: Marks = [0; _];
        for &taken in moves {
            let sources = tile.start.saturating_sub(taken) / GRANULE..(tile.end - taken).div_ceil(GRANULE);
            scatter(&mut marks, self.granules(sources), taken.wrapping_sub(tile.start) as u16);
        }
        pack(&marks, bits);
    }
}

pub(crate) struct Layers {
    source: Members,
    /// The members read so far. All but the last are moves within the table.
    moves: Vec<usize>,
    /// The members that are moves within a tile.
    near_moves: Vec<u16>,
    layers: Vec<Layer>,
    /// The heaps that the layers know of.
    listed: usize,
    /// A bitmap of the tile for each layer and each share of the moves.
    far: Vec<u64>,
}

impl Layers {
    pub(crate) fn new(source: Members) -> Self {
        Self {
            source,
            moves: Vec::new(),
            near_moves: Vec::new(),
            layers: Vec::new(),
            listed: 0,
            far: Vec::new(),
        }
    }

    /// The heaps of value 0. `len` says how far to go, given those found so far.
    pub(crate) fn zeros(mut self, len: impl Fn(&Layer) -> usize, job: &mut Job<'_>) -> Result<Layer> {
        self.layers.push(Layer::default());
        job.budget.admit((len(&self.layers[0]) / GRANULE) as u128 * 4)?;
        while self.listed < len(&self.layers[0]) {
            let steps = self.settle_tile(len(&self.layers[0]), 1, job, |_, _| ())?;
            job.spend_at(steps, self.listed, &Cells::default())?;
        }
        Ok(self.layers.swap_remove(0))
    }

    fn read_moves_below(&mut self, end: usize, budget: &mut Budget) -> Result<()> {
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
            self.near_moves.extend((taken < TILE).then_some(taken as u16));
        }
        Ok(())
    }

    /// Fills the first `most_layers` layers for the next tile, and tells `assign` each index in the tile with its
    /// value. Returns the steps taken.
    fn settle_tile(
        &mut self,
        len: usize,
        most_layers: usize,
        job: &mut Job<'_>,
        mut assign: impl FnMut(usize, usize),
    ) -> Result<usize> {
        let tile = self.listed..len.min(self.listed + TILE);
        self.read_moves_below(tile.end, job.budget)?;
        let (shares, steps) = self.mark_far(&tile, job)?;

        let mut open: [u64; TILE_WORDS] =
            std::array::from_fn(|word| !u64::MAX.unbounded_shl(tile.len().saturating_sub(64 * word) as u32));
        let mut near: Marks = [0; _];
        let mut value = 0;
        while value < most_layers && open.iter().any(|&word| word != 0) {
            if value == self.layers.len() {
                self.layers.push(Layer::default());
            }
            let mut near_moves = self.near_moves.as_slice();
            near[..tile.len()].fill(0);
            for (word, open) in open.iter_mut().enumerate().filter(|(_, open)| **open != 0) {
                let far = (0..shares)
                    .filter_map(|share| self.far.get((value * shares + share) * TILE_WORDS + word));
                let mut candidates = far.fold(*open, |candidates, far| candidates & !far);
                while candidates != 0 {
                    let index = word * 64 + candidates.trailing_zeros() as usize;
                    candidates &= candidates - 1;
                    if near[index] == 0 {
                        *open &= !(1 << (index % 64));
                        self.layers[value].push(tile.start + index, job.budget)?;
                        assign(index, value);
                        while near_moves.last().is_some_and(|&taken| index + usize::from(taken) >= tile.len())
                        {
                            near_moves.split_off_last();
                        }
                        scatter(&mut near, near_moves, index as u16);
                    }
                }
            }
            value += 1;
        }
        self.listed = tile.end;
        Ok(steps + 16 * tile.len())
    }

    /// Fills `self.far`. Returns the number of shares that the moves were cut into, and the steps taken.
    fn mark_far(&mut self, tile: &Range<usize>, job: &mut Job<'_>) -> Result<(usize, usize)> {
        let moves = &self.moves[..self.moves.partition_point(|&taken| taken < tile.end)];
        let listed: usize = self.layers.iter().map(Layer::len).sum();
        let steps = moves.len() * (tile.len() * listed / tile.start.max(1) + 4 * self.layers.len());
        let threads = job.workers.worth(steps);
        // With few layers, the moves are shared out as well.
        let shares = if threads == 1 { 1 } else { (4 * threads).div_ceil(self.layers.len().max(1)) };
        self.far.clear();
        job.budget.lengthen(&mut self.far, self.layers.len() * shares * TILE_WORDS, 0)?;
        job.workers.share(threads, self.far.chunks_mut(TILE_WORDS).enumerate(), |(item, bits)| {
            let bound = |share: usize| moves.len() * share / shares;
            let moves = &moves[bound(item % shares)..bound(item % shares + 1)];
            self.layers[item / shares].mark_far(tile, moves, &mut bits[..tile.len().div_ceil(64)]);
        });
        Ok((shares, steps))
    }
}

impl Engine for Layers {
    fn grow(&mut self, cells: &mut Cells, len: usize, job: &mut Job<'_>) -> Result<()> {
        while self.listed < cells.len() {
            let value = cells.get(self.listed) as usize;
            job.budget.lengthen(&mut self.layers, value + 1, Layer::default())?;
            self.layers[value].push(self.listed, job.budget)?;
            self.listed += 1;
            job.spend(8, cells)?;
        }
        let mut values = vec![0; TILE.min(len)];
        while cells.len() < len {
            let end = len.min(self.listed + (MARKS_PER_TILE / self.moves.len().max(1)).max(GRANULE));
            let steps = self.settle_tile(end, usize::MAX, job, |index, value| values[index] = value)?;
            values[..self.listed - cells.len()]
                .iter()
                .try_for_each(|&value| cells.push(value, job.budget))?;
            job.spend(steps, cells)?;
        }
        Ok(())
    }

    fn bits_per_heap(&self, _: u64) -> u32 {
        24
    }
}

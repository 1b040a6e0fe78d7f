//! A chain whose rows are whole words.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x32, u64x4};

use super::Chain;
use super::carries::{VECTOR, WIDE_CARRY, Wide};
use crate::engine::kernels::cover::{Anchor, LANES, PAGE, cover};

/// Anchors that are still to be covered, and the rows that other anchors have given already.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) anchors: &'a [Anchor],
    /// A row for each heap, or none at all.
    pub(super) rows: &'a [u64],
}

impl<'a> Source<'a> {
    pub(super) fn of(anchors: &'a [Anchor]) -> Self {
        Self { anchors, rows: &[] }
    }
}

/// One word of what the near anchors have carried to each heap of this block and of the next.
type Column = [u64; 2 * LANES + 4];

impl Chain {
    /// Fills `ranks[first..]`, and returns how many rows were full.
    pub(super) fn advance_wide(&self, carries: &Wide, ranks: &mut [u16], first: usize) -> usize {
        self.advance_from(
            carries,
            ranks,
            first,
            Source::of(&self.far),
            Source::of(&self.shared),
            &mut Vec::new(),
        )
    }

    /// The same from these sources. `sums` holds rows of the shared anchors. It is empty, or as the call for the heaps
    /// just before these left it.
    pub(super) fn advance_from(
        &self,
        carries: &Wide,
        ranks: &mut [u16],
        first: usize,
        far: Source<'_>,
        shared: Source<'_>,
        sums: &mut Vec<u64>,
    ) -> usize {
        dispatch!(self.level, simd => {
            let stride = self.width.div_ceil(PAGE);
            let carries = &carries.0.as_chunks::<WIDE_CARRY>().0[..PAGE];
            let shifts = if sums.is_empty() { self.shifts.as_slice() } else { &[] };
            let (mut rows, mut full_rows) = (self.carried(ranks, first, stride * PAGE, shifts), 0);
            let mut columns: Vec<Column> = vec![[0; _]; stride];
            sums.resize(2 * LANES * stride, 0);
            let add = |rows: &mut [u64], ranks: &[u16], block: usize, source: Source<'_>| {
                let given = source.rows.get((block - first) * stride..).unwrap_or(&[]);
                rows.iter_mut().zip(given).for_each(|(word, given)| *word |= given);
                cover(self.level, ranks, block, source.anchors, 0..self.width, rows, stride);
            };
            for block in (first..ranks.len()).step_by(LANES) {
                add(&mut rows, ranks, block, far);
                if !self.shared.is_empty() {
                    sums.copy_within(LANES * stride.., 0);
                    sums[LANES * stride..].fill(0);
                    add(&mut sums[LANES * stride..], ranks, block, shared);
                    self.add_sums(&mut rows[..LANES * stride], sums, stride * PAGE);
                }
                for (lane, row) in rows.chunks_exact(stride).take(LANES).enumerate() {
                    let mut rank = first_gap(row, &columns, lane);
                    if rank >= self.width {
                        full_rows += 1;
                        rank = self.by_definition(ranks, block + lane).into();
                    }
                    ranks[block + lane] = rank as u16;
                    if let Some(column) = columns.get_mut(rank / PAGE) {
                        carry(simd, &carries[rank % PAGE], lane, column);
                    }
                }
                rows.fill(0);
                for column in &mut columns {
                    column.copy_within(LANES..2 * LANES, 0);
                    column[LANES..].fill(0);
                }
            }
            full_rows
        })
    }
}

/// Which word holds the gap is hard to predict, so every word is looked at, without a branch.
#[inline(always)]
fn first_gap(row: &[u64], columns: &[Column], lane: usize) -> usize {
    row.iter().zip(columns).rfold(0, |later, (far, column)| {
        let ones = (far | column[lane]).trailing_ones() as usize;
        ones + later * (ones / PAGE)
    })
}

/// Adds the `bits` of a heap's rank to the rows of the heaps after it. The heap is at `lane` in its block.
#[inline(always)]
fn carry<S: Simd>(simd: S, bits: &[u8; WIDE_CARRY], lane: usize, column: &mut Column) {
    let vectors = bits[VECTOR - lane % 4 * 8..][..8 * LANES + VECTOR].as_chunks::<VECTOR>().0;
    for (words, bits) in column[lane / 4 * 4..][..LANES + 4].as_chunks_mut::<4>().0.iter_mut().zip(vectors) {
        (u64x4::from_slice(simd, words) | u8x32::from_slice(simd, bits).bitcast::<u64x4<S>>())
            .store_slice(words);
    }
}

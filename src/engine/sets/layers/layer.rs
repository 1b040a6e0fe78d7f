//! The heaps of one value, in little memory, by their residue.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::run::budget::Budget;

/// Rows for each entry in a column's index. A move marks whole granules, so larger ones waste marks on the margins
/// of the tile; smaller ones take more memory.
pub(super) const GRANULE: usize = 1 << 10;

/// The rows that their low bits tell apart.
pub(super) const PAGE: usize = 1 << 16;

/// The heaps of one value and one residue, or the moves of one residue. A number's *row* is its quotient by the modulus.
#[derive(Clone, Debug, Default)]
pub(super) struct Column {
    /// The low 16 bits of each row. The index supplies the rest.
    rows: Vec<u16>,
    /// How many rows lie below each granule.
    starts: Vec<u32>,
}

impl Column {
    pub(super) fn bytes(&self) -> usize {
        2 * self.rows.capacity() + 4 * self.starts.capacity()
    }

    #[inline]
    pub(super) fn push(&mut self, row: usize, budget: &mut Budget) -> Result<()> {
        let too_many = |_| Error::limit("the number of heaps of one value", u32::MAX.into());
        budget.lengthen(
            &mut self.starts,
            row / GRANULE + 1,
            self.rows.len().try_into().map_err(too_many)?,
        )?;
        budget.reserve_more(&mut self.rows, 1)?;
        self.rows.push(row as u16);
        Ok(())
    }

    /// The low bits of the rows in every granule that meets this range.
    #[inline]
    pub(super) fn around(&self, rows: Range<usize>) -> &[u16] {
        let start =
            |granule: usize| self.starts.get(granule).map_or(self.rows.len(), |&start| start as usize);
        &self.rows[start(rows.start / GRANULE)..start(rows.end.div_ceil(GRANULE))]
    }

    /// Those rows in full. The range starts with a granule.
    #[inline]
    pub(super) fn rows(&self, rows: Range<usize>) -> impl Iterator<Item = usize> {
        rows.clone().step_by(PAGE).flat_map(move |first| {
            let lows = self.around(first..rows.end.min(first + PAGE));
            lows.iter().map(move |low| first + usize::from(low.wrapping_sub(first as u16)))
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Layer {
    /// As many as the modulus.
    pub(super) columns: Vec<Column>,
}

impl Layer {
    pub(super) fn new(modulus: usize) -> Self {
        Self { columns: vec![Column::default(); modulus] }
    }

    pub(crate) fn len(&self) -> usize {
        self.columns.iter().map(|column| column.rows.len()).sum()
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = u64> {
        let granules = self.columns.iter().map(|column| column.starts.len()).max().unwrap_or(0);
        (0..granules).flat_map(move |granule| {
            let mut heaps = Vec::new();
            for (residue, column) in self.columns.iter().enumerate() {
                heaps.extend(
                    column
                        .rows(granule * GRANULE..(granule + 1) * GRANULE)
                        .map(|row| (row * self.columns.len() + residue) as u64),
                );
            }
            heaps.sort_unstable();
            heaps
        })
    }

    pub(crate) fn last(&self) -> Option<u64> {
        self.iter().next_back()
    }

    pub(super) fn push(&mut self, heap: usize, budget: &mut Budget) -> Result<()> {
        let modulus = self.columns.len();
        self.columns[heap % modulus].push(heap / modulus, budget)
    }

    pub(super) fn relist(&mut self, modulus: usize, budget: &mut Budget) -> Result<()> {
        let old = std::mem::replace(self, Self::new(modulus));
        old.iter().try_for_each(|heap| self.push(heap as usize, budget))?;
        budget.release(old.columns.iter().map(Column::bytes).sum());
        Ok(())
    }
}

//! Values in cells as narrow as they allow.

pub(crate) mod census;
pub(crate) mod rarity;
pub(crate) mod sparse;

use crate::error::{Error, Result};
use crate::limits::STORED_VALUE;
use crate::run::budget::Budget;

/// The values of heaps 0, 1, 2, …
#[derive(Clone, Debug)]
pub(crate) enum Cells {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
    /// For the nondivisor game, where odd heap n has value (n − 1)/2: only even heaps are stored.
    Even {
        values: Vec<u32>,
        len: usize,
    },
}

impl Default for Cells {
    fn default() -> Self {
        Self::U8(Vec::new())
    }
}

/// Evaluates `$body` with `$value_of: Fn(usize) -> u32`. The width is matched once, outside the body's loops.
macro_rules! with_cells {
    ($cells:expr, $value_of:ident => $body:expr) => {
        match $cells {
            $crate::cells::Cells::U8(values) => with_cells!(@plain values, $value_of => $body),
            $crate::cells::Cells::U16(values) => with_cells!(@plain values, $value_of => $body),
            $crate::cells::Cells::U32(values) => with_cells!(@plain values, $value_of => $body),
            $crate::cells::Cells::Even { values, .. } => {
                let values = values.as_slice();
                let $value_of = move |heap: usize| if heap % 2 == 0 { values[heap / 2] } else { (heap / 2) as u32 };
                $body
            }
        }
    };
    (@plain $values:ident, $value_of:ident => $body:expr) => {{
        let values = $values.as_slice();
        let $value_of = move |heap: usize| -> u32 { values[heap] as _ };
        $body
    }};
}
pub(crate) use with_cells;

/// The same with `$value_of: Fn(usize) -> Option<u32>`, for the first `$len` heaps. It cannot panic, so a loop that calls it can keep
/// its state in registers.
macro_rules! with_first_cells {
    ($cells:expr, $len:expr, $value_of:ident => $body:expr) => {
        match $cells {
            $crate::cells::Cells::U8(values) => with_first_cells!(@plain values, $len, $value_of => $body),
            $crate::cells::Cells::U16(values) => with_first_cells!(@plain values, $len, $value_of => $body),
            $crate::cells::Cells::U32(values) => with_first_cells!(@plain values, $len, $value_of => $body),
            even => {
                let $value_of = |heap: usize| (heap < $len).then(|| even.get(heap));
                $body
            }
        }
    };
    (@plain $values:ident, $len:expr, $value_of:ident => $body:expr) => {{
        let values = &$values[..$len];
        let $value_of = move |heap: usize| values.get(heap).map(|&value| u32::from(value));
        $body
    }};
}
pub(crate) use with_first_cells;

/// Evaluates `$body` with the stored `Vec`, whatever its width.
macro_rules! with_storage {
    ($cells:expr, $values:ident => $body:expr) => {
        match $cells {
            Cells::U8($values) => $body,
            Cells::U16($values) => $body,
            Cells::U32($values) | Cells::Even { values: $values, .. } => $body,
        }
    };
}

impl Cells {
    pub(crate) fn even() -> Self {
        Self::Even { values: Vec::new(), len: 0 }
    }

    /// No values, in the narrowest cells of the same layout.
    pub(crate) fn empty_like(&self) -> Self {
        if matches!(self, Self::Even { .. }) { Self::even() } else { Self::default() }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Even { len, .. } => *len,
            plain => with_storage!(plain, values => values.len()),
        }
    }

    #[inline]
    pub(crate) fn get(&self, heap: usize) -> u32 {
        with_cells!(self, value_of => value_of(heap))
    }

    /// The largest value, or 0.
    pub(crate) fn largest(&self) -> u32 {
        with_cells!(self, value_of => (0..self.len()).map(value_of).max().unwrap_or(0))
    }

    /// The bytes in one stored cell.
    fn width(&self) -> usize {
        match self {
            Self::U8(_) => 1,
            Self::U16(_) => 2,
            Self::U32(_) | Self::Even { .. } => 4,
        }
    }

    /// The bits that each heap takes at the present width.
    pub(crate) fn least_bits(&self) -> u128 {
        (self.slots(8) * self.width()) as u128
    }

    /// The bytes held.
    pub(crate) fn bytes(&self) -> usize {
        with_storage!(self, values => values.capacity()) * self.width()
    }

    fn slots(&self, heaps: usize) -> usize {
        if matches!(self, Self::Even { .. }) { heaps.div_ceil(2) } else { heaps }
    }

    pub(crate) fn reserve(&mut self, heaps: usize, budget: &mut Budget) -> Result<()> {
        let slots = self.slots(heaps);
        with_storage!(self, values => budget.reserve(values, slots))
    }

    /// Appends a value, in room that was reserved, and widens the cells if it does not fit.
    #[inline]
    pub(crate) fn push(&mut self, value: usize, budget: &mut Budget) -> Result<()> {
        match self {
            Self::U8(values) if value <= u8::MAX.into() => values.push(value as u8),
            Self::U16(values) if value <= u16::MAX.into() => values.push(value as u16),
            Self::U32(values) if value as u64 <= STORED_VALUE => values.push(value as u32),
            Self::Even { values, len } if value as u64 <= STORED_VALUE => {
                if len.is_multiple_of(2) {
                    values.push(value as u32);
                }
                *len += 1;
            }
            _ => return self.widen_and_push(value, budget),
        }
        Ok(())
    }

    /// The same for many values.
    pub(crate) fn extend(&mut self, more: &[u16], budget: &mut Budget) -> Result<()> {
        match self {
            Self::U8(values) if more.iter().fold(0, |bits, value| bits | value) <= u8::MAX.into() => {
                values.extend(more.iter().map(|&value| value as u8));
            }
            Self::U16(values) => values.extend(more),
            _ => more.iter().try_for_each(|&value| self.push(value.into(), budget))?,
        }
        Ok(())
    }

    #[cold]
    fn widen_and_push(&mut self, value: usize, budget: &mut Budget) -> Result<()> {
        fn widened<Narrow: Copy, Wide: From<Narrow>>(
            narrow: &mut Vec<Narrow>,
            budget: &mut Budget,
        ) -> Result<Vec<Wide>> {
            // The spare room goes first, so that the two widths are never both held in full.
            let capacity = narrow.capacity();
            narrow.shrink_to_fit();
            budget.release((capacity - narrow.capacity()) * size_of::<Narrow>());
            let mut wide = Vec::new();
            budget.reserve(&mut wide, capacity)?;
            wide.extend(narrow.iter().map(|&value| Wide::from(value)));
            budget.release(narrow.capacity() * size_of::<Narrow>());
            Ok(wide)
        }
        *self = match self {
            Self::U8(values) => Self::U16(widened(values, budget)?),
            Self::U16(values) => Self::U32(widened(values, budget)?),
            _ => return Err(Error::limit("a value in the table", STORED_VALUE)),
        };
        self.push(value, budget)
    }

    /// Appends `count` values that repeat those a `period` earlier. Only a proof may ask for this.
    pub(crate) fn repeat(&mut self, period: usize, mut count: usize) {
        assert!(!matches!(self, Self::Even { .. }), "a period counts heaps, so each must have a cell");
        let start = self.len() - period;
        with_storage!(self, values => while count > 0 {
            let copied = count.min(values.len() - start);
            values.extend_from_within(start..start + copied);
            count -= copied;
        })
    }

    /// Keeps the first `heaps`, which must be there.
    pub(crate) fn truncate(&mut self, heaps: usize) {
        let slots = self.slots(heaps);
        with_storage!(self, values => values.truncate(slots));
        if let Self::Even { len, .. } = self {
            *len = heaps;
        }
    }

    /// A copy of the first `heaps`, which must be there.
    pub(crate) fn prefix(&self, heaps: usize, budget: &mut Budget) -> Result<Self> {
        let mut copy = self.empty_like();
        copy.reserve(heaps, budget)?;
        (0..heaps).try_for_each(|heap| copy.push(self.get(heap) as usize, budget))?;
        Ok(copy)
    }
}

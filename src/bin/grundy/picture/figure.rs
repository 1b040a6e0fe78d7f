//! A picture as plain data.

use std::ops::Range;

/// The plotting area, in pixels.
pub const AREA: (usize, usize) = (1080, 540);

pub struct Figure {
    pub title: String,
    pub horizontal: Axis,
    pub vertical: Axis,
    /// The proved preperiod, and its label.
    pub marker: Option<(u64, String)>,
    pub blocks: Vec<Block>,
}

pub struct Axis {
    pub label: String,
    /// The number that the range counts from.
    pub origin: u64,
    /// In powers of ten, on a logarithmic axis.
    pub range: Range<f64>,
    pub is_logarithmic: bool,
}

impl Axis {
    /// Where a number lies along an axis of this many pixels.
    pub fn pixel(&self, number: f64, pixels: usize) -> usize {
        let place = if self.is_logarithmic { number.log10() } else { number };
        (((place - self.range.start) / (self.range.end - self.range.start) * pixels as f64) as usize)
            .min(pixels - 1)
    }
}

/// A filled rectangle of the plotting area, in pixels from its lower left corner.
pub struct Block {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
    /// From 0, the lightest, to `SHADES - 1`.
    pub shade: usize,
}

pub const SHADES: usize = 4;

//! Pictures. `figures` bins a table into a [`Figure`] of bounded size, and `render` draws that.

mod figures;
mod render;

use std::ops::Range;

pub use figures::{histogram, records, values};
pub use render::{png, svg};

/// The plotting area, in pixels.
const AREA: (usize, usize) = (1080, 540);

pub struct Figure {
    title: String,
    horizontal: Axis,
    vertical: Axis,
    /// The proved preperiod, and its label.
    marker: Option<(u64, String)>,
    blocks: Vec<Block>,
}

struct Axis {
    label: String,
    /// The number that the range counts from.
    origin: u64,
    /// In powers of ten, on a logarithmic axis.
    range: Range<f64>,
    is_logarithmic: bool,
}

impl Axis {
    /// Where a number lies along an axis of this many pixels.
    fn pixel(&self, number: f64, pixels: usize) -> usize {
        let place = if self.is_logarithmic { number.log10() } else { number };
        (((place - self.range.start) / (self.range.end - self.range.start) * pixels as f64) as usize)
            .min(pixels - 1)
    }
}

/// A filled rectangle of the plotting area, in pixels from its lower left corner.
struct Block {
    columns: Range<usize>,
    rows: Range<usize>,
    /// From 0, the lightest, to `SHADES - 1`.
    shade: usize,
}

const SHADES: usize = 4;

//! The inner loops, and the only place for SIMD. Each kernel gives the same answer at every level.

mod bitmaps;
mod chain;
mod cover;
mod marks;
mod scan;
mod translate;

pub(super) use bitmaps::{STRIP, count_by_parity, count_shared, largest, sort_by_rank, strike};
pub(super) use chain::Chain;
pub(super) use cover::{Anchor, LANES, PAGE, cover};
pub(super) use marks::{Marks, pack, scatter};
pub(super) use scan::find_pair;
pub(super) use translate::Translation;

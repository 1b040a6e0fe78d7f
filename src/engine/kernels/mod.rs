//! The inner loops, and the only place for SIMD. Each kernel gives the same answer at every level.

mod cover;
mod marks;
mod scan;
mod translate;

pub(super) use cover::{Anchor, LANES, PAGE, cover};
pub(super) use marks::{Marks, pack, scatter};
pub(super) use scan::find_pair;
pub(super) use translate::Translation;

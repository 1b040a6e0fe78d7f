//! Pictures. `binning` bins a table into a `figure` of bounded size, and `render` draws that.

mod binning;
mod figure;
mod render;

pub use binning::{histogram, records, values};
pub use render::{png, svg};

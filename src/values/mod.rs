//! A range of values, and its statistics.

mod range;
mod stats;

pub use range::Values;
pub(crate) use range::{bounds, exceptions_of};
pub use stats::{Histogram, RareValues, Summary};

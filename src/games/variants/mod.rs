//! Games that a caller builds from a built-in one, or from a closure.

mod by_residue;
mod by_value;
mod seeded;
mod splits;

pub use by_residue::ByResidue;
pub use by_value::ByValue;
pub use seeded::Seeded;
pub use splits::Splits;

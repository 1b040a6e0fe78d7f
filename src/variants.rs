//! Games that are nearly built-in ones, with the engines and proofs that they can share.
//!
//! | Your game | Use | Periods are |
//! |---|---|---|
//! | A finite set, with given values below heap 0 | [`Seeded`] | proved |
//! | A code that depends on the heap's residue | [`ByResidue`] | proved |
//! | A code whose splits must meet your condition | [`Splits`] | observed |
//! | Moves whose values follow from earlier values, as in coin turning | [`ByValue`] | observed |

pub use crate::games::variants::{ByResidue, ByValue, Seeded, Splits};
pub use crate::proof::expansion::Expansion;
pub use crate::spec::earlier::Earlier;

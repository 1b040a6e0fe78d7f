//! The outcome, the value or the winning moves of one position of any game, by a search that visits few of the others.
//!
//! ```
//! use grundy::search::{Outcome, Search};
//! use grundy::{Nimber, from_fn};
//!
//! // Kayles on a row of pins that is given as bits: knock down one pin, or two that stand side by side.
//! let kayles = from_fn(|pins: u32| {
//!     let throws = (0..31).flat_map(|place| [1 << place, 3 << place]);
//!     throws.filter(move |throw| pins & throw == *throw).map(move |throw| [pins ^ throw])
//! });
//! let mut search = Search::new(kayles).difficulty(|pins| pins.count_ones()).key(|&pins| pins.into());
//! assert_eq!(search.value(&0b111_1111_1111)?, Nimber(6));
//! assert_eq!(search.outcome(&[0b1111, 0b1])?, Outcome::Previous);
//! assert_eq!(search.winning_move(&[0b111])?.unwrap().to, [0b101]);
//! # Ok::<(), grundy::Error>(())
//! ```
//!
//! For games on graphs see [`graph`](crate::graph), and for misère play [`misere::Search`](crate::misere::Search).

mod checkpoint;
mod hints;
pub(crate) mod known;
pub(crate) mod line;
pub(crate) mod listing;
mod memory;
pub(crate) mod outcome;
mod questions;
pub(crate) mod solver;
mod table;
#[cfg(test)]
mod tests;

pub use outcome::Outcome;
pub use questions::Search;

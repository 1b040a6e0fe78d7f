//! Misère play, where the player who makes the last move loses.
//!
//! ```
//! use grundy::misere::{Outcome, Quotient};
//! use grundy::{Octal, Options};
//!
//! let kayles = Quotient::solve("Kayles".parse::<Octal>()?, 1_000, &Options::new())?;
//! assert_eq!((kayles.order(), kayles.p_portion().count()), (40, 9));
//! assert_eq!(kayles.outcome(&[4, 5])?, Outcome::Previous);
//!
//! let sum = [26, 1 << 60];
//! let after = kayles.winning_move(&sum)?.unwrap().apply(&sum);
//! assert_eq!(kayles.outcome(&after)?, Outcome::Previous);
//! # Ok::<(), grundy::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Play one sum of heaps, by whichever method reaches it | [`Player`] |
//! | Solve a heap game, or all its sums up to some heap | [`Quotient`] |
//! | Find each heap's genus | [`Genera`] |
//! | Play one small sum of any game | [`Search`] |
//! | Survey a family | [`Sweep::run_misere`](crate::Sweep::run_misere) |

mod diagram;
mod forms;
mod genus;
mod limits;
mod listing;
mod monoid;
mod play;
mod player;
mod pretending;
mod quotient;
mod record;
mod search;
mod solver;
mod tame;

use std::fmt;

pub use forms::Genera;
pub use genus::Genus;
pub use limits::{Limit, Limits};
pub use monoid::Element;
pub use player::Player;
pub use quotient::{Quotient, Status};
pub use record::{Overview, Record};
pub use search::Search;

/// Who wins a position under misère play. It prints as `P` or `N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Outcome {
    /// The player to move loses.
    #[cfg_attr(feature = "serde", serde(rename = "P"))]
    Previous,
    /// The player to move wins, perhaps by having no move.
    #[cfg_attr(feature = "serde", serde(rename = "N"))]
    Next,
}

impl Outcome {
    fn of(is_lost: bool) -> Self {
        if is_lost { Self::Previous } else { Self::Next }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(if *self == Self::Previous { "P" } else { "N" })
    }
}

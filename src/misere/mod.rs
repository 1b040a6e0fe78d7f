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
//! | Play one sum of heaps, by whichever method reaches it | [`winning_move`], [`Player`] |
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

pub use crate::search::outcome::Outcome;
pub use forms::Genera;
pub use genus::Genus;
pub use limits::{Limit, Limits};
pub use monoid::Element;
pub use player::{Player, winning_move};
pub use quotient::Quotient;
pub use record::{Overview, Record, Status};
pub use search::Search;

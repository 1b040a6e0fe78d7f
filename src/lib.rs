//! Exact Sprague–Grundy values, proved periods and winning moves for impartial games, and their misère quotients.
//!
//! ```
//! use grundy::{GrundyTable, Nimber, Octal};
//!
//! let table = GrundyTable::new("0.137".parse::<Octal>()?, 1_000)?; // Dawson's Chess, heaps 0..1000
//! assert_eq!(table.get(13), Some(Nimber(4)));
//!
//! let period = table.proved_period().unwrap();
//! assert_eq!((period.preperiod(), period.period()), (52, 34));
//! println!("{}", period.value(1_000_000_000_000_000_000));
//! # Ok::<(), grundy::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Name a game | [`Ruleset`], or [`Octal`], [`TakeAndBreak`], [`Subtraction`], [`AllBut`], [`Nondivisor`], [`Nontotient`] |
//! | Define your own | [`Game`], [`from_fn`], [`SubtractionSequence`], [`variants`] |
//! | Compute values | [`GrundyTable`] for heaps, [`grid`] for several heaps, [`GrundyMap`] for any positions, [`Zeros`] for the losing heaps alone |
//! | Solve one board or graph | [`graph`] for Node-Kayles, Arc-Kayles, Cram and poset games, [`search`] for any game |
//! | Find a period | [`ProvedPeriod::find`], [`GrundyTable::search_period`], [`ObservedPeriod::find`] |
//! | Guess a pattern where there is no period | [`guess`] |
//! | Answer for a huge heap | [`ProvedPeriod`], [`GrundyTable::reach`] |
//! | Hand a proof on | `ProvedPeriod::certificate` and `ProvedPeriod::load`, with the feature `serde` |
//! | Win a sum | `winning_move`, `winning_moves` and `move_to` on a table, a map or a proof |
//! | Play so that the last move loses | [`misere`] |
//! | Take statistics | [`Values`] |
//! | Read and write files | [`Terms`], [`write_bfile`], [`write_csv`], [`write_npy`] |
//! | Search a family | [`Sweep`] for periods, [`Sweep::map`] for anything else and for your own games |
//! | Control a long run | [`Options`], [`GrundyTable::resume`] |
//!
//! The feature `serde` implements `Serialize` for rules and results, and `Deserialize` for all that claim no proof. The
//! feature `cli` builds the command `grundy`, and turns on `serde`. The feature `petgraph` converts that crate's graphs.

mod cells;
mod engine;
mod error;
mod formats;
mod game;
mod games;
pub mod graph;
pub mod grid;
pub mod guess;
mod limits;
mod map;
pub mod misere;
mod number;
mod period;
mod play;
mod proof;
mod replay;
mod run;
pub mod search;
mod spec;
mod sweep;
mod table;
mod terms;
mod text;
mod values;
pub mod variants;

pub use error::{CheckpointFault, Error, Result};
pub use formats::write::{write_bfile, write_csv, write_npy};
pub use game::{FromFn, Game, Heap, Moves, from_fn};
pub use games::{
    AllBut, NamedGame, Nondivisor, Nontotient, Octal, Ruleset, Subtraction, SubtractionSequence, TakeAndBreak,
};
pub use map::GrundyMap;
pub use number::mex::mex;
pub use number::natural::Natural;
pub use number::nimber::Nimber;
pub use period::observed::ObservedPeriod;
pub use period::report::{Finding, Pattern, PeriodReport};
pub use period::theorem::Theorem;
pub use play::{AnyHeap, Move};
#[cfg(feature = "serde")]
pub use proof::Certificate;
pub use proof::ProvedPeriod;
pub use run::options::{Options, Progress};
pub use sweep::{Family, Sweep, SweepRecord};
pub use table::GrundyTable;
pub use table::zeros::Zeros;
pub use terms::{Alignment, Difference, Terms};
pub use values::{Histogram, RareValues, Summary, Values};

/// Runs the manual's Rust samples as doctests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[cfg(feature = "serde")]
    #[doc = include_str!("../docs/tutorial.md")]
    struct Tutorial;
    #[doc = include_str!("../docs/own-games.md")]
    struct OwnGames;
    #[doc = include_str!("../docs/heaps.md")]
    struct Heaps;
    #[doc = include_str!("../docs/graphs.md")]
    struct Graphs;
    #[doc = include_str!("../docs/periods.md")]
    struct Periods;
    #[doc = include_str!("../docs/guessing.md")]
    struct Guessing;
    #[doc = include_str!("../docs/misere.md")]
    struct Misere;
}

//! The built-in games: one file a family, each of which validates, parses, prints and lists moves.

mod all_but;
mod cousin;
mod nondivisor;
mod nontotient;
mod octal;
mod ruleset;
mod set_file;
pub(crate) mod spelling;
mod subtraction;
mod take_and_break;
pub(crate) mod variants;
mod words;

pub use all_but::AllBut;
pub use nondivisor::Nondivisor;
pub use nontotient::Nontotient;
pub use octal::Octal;
pub use ruleset::Ruleset;
pub use spelling::names::NamedGame;
pub use subtraction::{Subtraction, SubtractionSequence};
pub use take_and_break::TakeAndBreak;

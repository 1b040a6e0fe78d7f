//! Octal games.

use std::fmt;
use std::str::FromStr;

use super::spelling;
use super::take_and_break::TakeAndBreak;
use crate::error::{Error, Result};
use crate::game::{Game, Moves, Seal};
use crate::spec::Spec;

/// An octal game, such as 0.137 (Dawson's Chess) or 0.77 (Kayles).
///
/// The digit at place j is about taking j tokens. It is the sum of 1 if that may empty the heap, 2 if it may
/// leave one heap, and 4 if it may leave two. Before the point stands 0 or 4.
///
/// ```
/// use grundy::Octal;
///
/// assert_eq!("Dawson's Chess".parse::<Octal>()?, ".1370".parse()?);
/// assert!("0.3F".parse::<Octal>().is_err());
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Octal(pub(super) TakeAndBreak);

impl Game for Octal {
    type Position = u64;

    fn moves(&self, heap: &u64, moves: &mut impl Moves<u64>) {
        self.0.moves(heap, moves);
    }

    fn spec(&self, seal: Seal) -> Option<Spec> {
        self.0.spec(seal)
    }
}

impl From<Octal> for TakeAndBreak {
    fn from(game: Octal) -> Self {
        game.0
    }
}

impl FromStr for Octal {
    type Err = Error;

    fn from_str(rule: &str) -> Result<Self> {
        match spelling::parse(rule)? {
            Spec::Code(code) if code.is_octal() => Ok(Self(TakeAndBreak(code))),
            _ => Err(spelling::wrong_family(rule, "a finite code of the digits 0 to 7")),
        }
    }
}

impl fmt::Display for Octal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

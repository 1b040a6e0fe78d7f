//! Octal games.

use super::spelling::{code, parse_family};
use super::take_and_break::TakeAndBreak;
use crate::error::{Error, Result};
use crate::game::{Game, Moves, Seal};
use crate::spec::{Digit, Spec};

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
#[derive(Clone, Debug, PartialEq, Eq, Hash, derive_more::Display, derive_more::Into)]
pub struct Octal(pub(super) TakeAndBreak);

impl Octal {
    /// The game with these digits, starting with the one before the point.
    ///
    /// ```
    /// use grundy::Octal;
    ///
    /// assert_eq!(Octal::from_digits(&[0, 1, 3, 7])?, "0.137".parse()?);
    /// assert_eq!("4.0700".parse::<Octal>()?.digits(), [4, 0, 7]);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidRule`] unless the first digit is 0 or 4, and at most 10,000 digits from 0 to 7 follow.
    pub fn from_digits(digits: &[u8]) -> Result<Self> {
        let refuse = |reason: String| Error::rule(&format!("{:?}", &digits[..digits.len().min(32)]), reason);
        match digits {
            [0 | 4, rest @ ..] if rest.iter().all(|&digit| digit < 8) => {
                let digits = digits.iter().map(|&bits| Digit { bits, unequal: false }).collect();
                code::shortest(digits, Vec::new()).map(|code| Self(TakeAndBreak(code))).map_err(refuse)
            }
            [0 | 4, ..] => Err(refuse("the digits of an octal code are 0 to 7".to_owned())),
            _ => Err(refuse("the first digit stands before the point, and must be 0 or 4".to_owned())),
        }
    }

    /// The digits, from the one before the point to the last that is not 0. The one at index j is about taking j tokens.
    pub fn digits(&self) -> Vec<u8> {
        self.0.0.digits.iter().map(|digit| digit.bits).collect()
    }

    /// The cousin whose first digit after the point is odd, and the *shift*: this game's values are that many zeros and
    /// then the cousin's. The game without a move is its own standard form.
    ///
    /// ```
    /// use grundy::Octal;
    ///
    /// assert_eq!("Dawson's Kayles".parse::<Octal>()?.standard_form(), ("Dawson's Chess".parse()?, 1));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn standard_form(&self) -> (Self, u64) {
        let (game, shift) = self.0.standard_form();
        (Self(game), shift)
    }
}

impl Game for Octal {
    type Position = u64;

    fn moves(&self, heap: &u64, moves: &mut impl Moves<u64>) {
        self.0.moves(heap, moves);
    }

    fn built_in(&self, seal: Seal) -> Option<Spec> {
        self.0.built_in(seal)
    }
}

parse_family!(Octal, "a finite code of the digits 0 to 7", Spec::Code(code) if code.is_octal() => Self(TakeAndBreak(code)));

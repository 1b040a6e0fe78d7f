//! Any built-in game, chosen at run time.

use std::path::Path;
use std::str::FromStr;

use super::all_but::AllBut;
use super::nondivisor::Nondivisor;
use super::nontotient::Nontotient;
use super::octal::Octal;
use super::set_file;
use super::spelling::names::NamedGame;
use super::spelling::{self, names};
use super::subtraction::Subtraction;
use super::take_and_break::TakeAndBreak;
use super::variants::{ByResidue, Seeded};
use crate::error::{Error, Result};
use crate::game::{Game, Moves, Seal};
use crate::spec::Spec;

/// Any built-in game, chosen at run time. It parses from every spelling and prints the canonical one.
///
/// ```
/// use grundy::Ruleset;
///
/// for (typed, canonical) in [("kayles", "0.77"), ("S = {7, 2, 5}", "sub:2,5,7"), ("0.(3)", "0.[3]")] {
///     assert_eq!(typed.parse::<Ruleset>()?.to_string(), canonical);
/// }
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, derive_more::Display, derive_more::From)]
#[non_exhaustive]
pub enum Ruleset {
    /// A finite code of the digits 0 to 7.
    Octal(Octal),
    /// Any other code.
    #[from(skip)]
    TakeAndBreak(TakeAndBreak),
    /// A finite or named subtraction set.
    Subtraction(Subtraction),
    /// An all-but game.
    AllBut(AllBut),
    /// SALIQUANT.
    Nondivisor(Nondivisor),
    /// NONTOTIENT.
    Nontotient(Nontotient),
    /// A finite subtraction set with a seed.
    Seeded(Seeded),
    /// A code for each residue of the heap.
    ByResidue(ByResidue),
}

macro_rules! with_game {
    ($ruleset:expr, $game:ident => $body:expr) => {
        match $ruleset {
            Ruleset::Octal($game) => $body,
            Ruleset::TakeAndBreak($game) => $body,
            Ruleset::Subtraction($game) => $body,
            Ruleset::AllBut($game) => $body,
            Ruleset::Nondivisor($game) => $body,
            Ruleset::Nontotient($game) => $body,
            Ruleset::Seeded($game) => $body,
            Ruleset::ByResidue($game) => $body,
        }
    };
}

impl Ruleset {
    /// The games that can be asked for by name.
    pub fn named() -> &'static [NamedGame] {
        &names::GAMES
    }

    /// Parses a rule as the command does: like `parse`, but `sub:@FILE` reads its set from that file, and
    /// `sub:@FILE/column:NAME` from one column of it. Use `parse` for text that should not be able to name a file.
    ///
    /// # Errors
    /// Those of `parse` and of [`Subtraction::from_file`].
    pub fn resolve(rule: &str) -> Result<Self> {
        match spelling::set_file(rule) {
            Some((path, column)) => Ok(Subtraction(set_file::read(Path::new(path), column)?).into()),
            None => rule.parse(),
        }
    }

    /// The file that [`resolve`](Self::resolve) would read for this rule.
    pub fn file_in(rule: &str) -> Option<&Path> {
        spelling::set_file(rule).map(|(path, _)| Path::new(path))
    }

    /// [`TakeAndBreak::standard_form`], if the game is a code.
    pub fn standard_form(&self) -> Option<(Self, u64)> {
        let (Self::Octal(Octal(game)) | Self::TakeAndBreak(game)) = self else { return None };
        let (standard, shift) = game.standard_form();
        Some((standard.into(), shift))
    }

    /// `None` for a caller's closure, which has no spelling.
    pub(crate) fn from_spec(spec: Spec) -> Option<Self> {
        Some(match spec {
            Spec::Code(code) => TakeAndBreak(code).into(),
            Spec::Subtraction(set) => Subtraction(set).into(),
            Spec::AllBut(excluded) => AllBut(excluded).into(),
            Spec::Nondivisor => Nondivisor.into(),
            Spec::Nontotient => Nontotient.into(),
            Spec::Seeded(set) => Seeded(set).into(),
            Spec::Residues(codes) => ByResidue(codes).into(),
            Spec::Sequence(_) | Spec::Splits(..) | Spec::ByValue(_) => return None,
        })
    }
}

impl ByResidue {
    /// The code of each residue, for the least modulus.
    pub fn codes(&self) -> Vec<Ruleset> {
        self.0.iter().map(|code| TakeAndBreak(code.clone()).into()).collect()
    }
}

impl Game for Ruleset {
    type Position = u64;

    fn moves(&self, heap: &u64, moves: &mut impl Moves<u64>) {
        with_game!(self, game => game.moves(heap, moves));
    }

    fn built_in(&self, seal: Seal) -> Option<Spec> {
        with_game!(self, game => game.built_in(seal))
    }
}

impl FromStr for Ruleset {
    type Err = Error;

    fn from_str(rule: &str) -> Result<Self> {
        Self::from_spec(spelling::parse(rule)?).ok_or_else(|| Error::rule(rule, "it is not a built-in game"))
    }
}

impl From<TakeAndBreak> for Ruleset {
    fn from(game: TakeAndBreak) -> Self {
        if game.0.is_octal() { Self::Octal(Octal(game)) } else { Self::TakeAndBreak(game) }
    }
}

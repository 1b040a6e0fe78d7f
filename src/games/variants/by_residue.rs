//! Codes that depend on the heap's residue.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::game::{Game, Moves, Seal};
use crate::games::spelling::{code, parse_family};
use crate::games::take_and_break::{TakeAndBreak, moves_of};
use crate::spec::{Code, Spec};

/// A game with m finite codes, of which heap n moves by the one at index n mod m. It is spelt `residue:0.777,0.77`.
///
/// ```
/// use grundy::variants::ByResidue;
/// use grundy::{Octal, ProvedPeriod};
///
/// // Kayles, in which three may be taken only from an even heap.
/// let game = ByResidue::new(["0.777".parse::<Octal>()?, "0.77".parse()?])?;
/// assert_eq!(game.to_string(), "residue:0.777,0.77");
/// assert_eq!(ProvedPeriod::find(game, 20_000)?.unwrap().period(), 252);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash, derive_more::Debug, derive_more::Display)]
#[debug("Codes({self})")]
#[display("{}", format!("residue:{}", Vec::from_iter(_0.iter().map(code::print)).join(",")))]
pub struct ByResidue(pub(crate) Arc<[Code]>);

impl ByResidue {
    /// The game with a code for each residue, from 0 up.
    ///
    /// # Errors
    /// [`Error::InvalidRule`] if there is no code, if one has repeating digits, or if they have over 10,000 digits in all.
    pub fn new(codes: impl IntoIterator<Item: Into<TakeAndBreak>>) -> Result<Self> {
        code::residues(codes.into_iter().map(|game| Ok(game.into().0)))
            .map(Self)
            .map_err(|reason| Error::rule("residue:…", reason))
    }
}

impl Game for ByResidue {
    type Position = u64;

    fn moves(&self, &heap: &u64, moves: &mut impl Moves<u64>) {
        moves_of(&self.0[(heap % self.0.len() as u64) as usize], heap, moves);
    }

    fn built_in(&self, _: Seal) -> Option<Spec> {
        Some(Spec::Residues(self.0.clone()))
    }
}

parse_family!(ByResidue, "a code for each residue", Spec::Residues(codes) => Self(codes));

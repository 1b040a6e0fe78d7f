//! All-but subtraction games.

use std::sync::Arc;

use super::spelling::{parse_family, set};
use crate::error::{Error, Result};
use crate::game::{Game, Moves, Seal};
use crate::spec::Spec;

/// A game in which a move takes any number of tokens but those in a finite set.
///
/// ```
/// use grundy::{AllBut, GrundyTable};
///
/// let table = GrundyTable::new(AllBut::new([2, 3, 7])?, 100)?;
/// let period = table.proof().unwrap();
/// assert_eq!((period.period(), period.saltus()), (4, 2));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{}", set::print("allbut", _0))]
pub struct AllBut(pub(super) Arc<[u64]>);

impl AllBut {
    /// The game that bars these amounts, given in any order.
    ///
    /// # Errors
    /// [`Error::InvalidRule`] if the set is empty (that is Nim, `0.[3]`), holds 0, or has over a million members.
    pub fn new(excluded: impl IntoIterator<Item = u64>) -> Result<Self> {
        set::checked(excluded).map(Self).map_err(|reason| Error::rule("allbut:…", reason))
    }

    /// The amounts that may not be taken, ascending.
    pub fn excluded(&self) -> impl Iterator<Item = u64> {
        self.0.iter().copied()
    }
}

impl Game for AllBut {
    type Position = u64;

    fn moves(&self, &heap: &u64, moves: &mut impl Moves<u64>) {
        (1..=heap)
            .filter(|taken| self.0.binary_search(taken).is_err())
            .for_each(|taken| moves.to(heap - taken));
    }

    fn built_in(&self, _: Seal) -> Option<Spec> {
        Some(Spec::AllBut(self.0.clone()))
    }
}

parse_family!(AllBut, "an all-but game", Spec::AllBut(excluded) => Self(excluded));

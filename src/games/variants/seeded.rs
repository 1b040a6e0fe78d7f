//! Finite subtraction games with a seed, after Althöfer and Bülterman, and Miklós and Post.

use crate::error::{Error, Result};
use crate::game::{Game, Moves, Seal};
use crate::games::Subtraction;
use crate::games::spelling::{parse_family, seed, set};
use crate::number::nimber::Nimber;
use crate::spec::{SeededSet, Set, Spec};

/// A finite subtraction game in which the heaps just below 0 have given values, its *seed*.
///
/// A move may end in the seed, and is then [known by its value](Moves::to_value). A move past it is illegal. The game is
/// spelt `sub:2,5,7/seed:0,0,1`, with the value of heap −1 last.
///
/// ```
/// use grundy::{Nimber, ProvedPeriod, Subtraction};
///
/// let game = Subtraction::new([2, 5, 7])?.with_seed([0; 7])?;
/// let period = ProvedPeriod::find(game, 1_000)?.unwrap();
/// assert_eq!(period.value(0), Nimber(1));
/// assert_eq!((period.preperiod(), period.period()), (0, 22));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{}", set::print("sub", &_0.members) + &set::print("/seed", &_0.seed))]
pub struct Seeded(pub(crate) SeededSet);

impl Subtraction {
    /// This game with these values for the heaps just below 0, the last being that of heap −1.
    ///
    /// # Errors
    /// [`Error::InvalidRule`] if the set is infinite, or if the seed is empty, is longer than the largest member, or has over
    /// a million values.
    pub fn with_seed(&self, seed: impl IntoIterator<Item = u64>) -> Result<Seeded> {
        let members = if let Set::Finite(members) = &self.0 { Some(members.clone()) } else { None };
        seed::checked(members, seed).map(Seeded).map_err(|reason| Error::rule(&self.to_string(), reason))
    }
}

impl Game for Seeded {
    type Position = u64;

    fn moves(&self, &heap: &u64, moves: &mut impl Moves<u64>) {
        self.0.members.iter().map_while(|&taken| heap.checked_sub(taken)).for_each(|rest| moves.to(rest));
        self.0.seed_options(heap).for_each(|value| moves.to_value(Nimber(value)));
    }

    fn built_in(&self, _: Seal) -> Option<Spec> {
        Some(Spec::Seeded(self.0.clone()))
    }
}

parse_family!(Seeded, "a set with a seed", Spec::Seeded(set) => Self(set));

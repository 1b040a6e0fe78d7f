//! Subtraction games.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::set_file;
use super::spelling::{names::set_name, parse_family, set};
use crate::error::{Error, Result};
use crate::game::{Game, Moves, Seal};
use crate::spec::{Closure, Sequence, Set, Spec};

/// A game in which a move takes a number of tokens that is in a given set.
///
/// ```
/// use grundy::{GrundyTable, Nimber, Subtraction};
///
/// assert_eq!(Subtraction::new([7, 2, 5])?, "S(2, 5, 7)".parse()?);
/// assert_eq!(GrundyTable::new(Subtraction::squares(), 100)?.get(25), Some(Nimber(3)));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subtraction(pub(crate) Set);

impl Subtraction {
    /// The game of a finite set, given in any order.
    ///
    /// # Errors
    /// [`Error::InvalidRule`] if the set is empty, holds 0, or has over a million members.
    pub fn new(members: impl IntoIterator<Item = u64>) -> Result<Self> {
        set::checked(members)
            .map(|members| Self(Set::Finite(members)))
            .map_err(|reason| Error::rule("sub:…", reason))
    }

    /// The game of the set in a file, in any form that [`Terms`](crate::Terms) reads or that a rule takes. A 0 is no move,
    /// and is left out.
    ///
    /// A plain list is a finite set. A b-file, or an OEIS entry without the keyword `full`, is only the start of a set.
    /// Such a game has no proved period, and a heap past its last member is [`Error::BeyondSet`]. A list with a member
    /// beyond `u64` has no proved period either.
    ///
    /// # Errors
    /// [`Error::InvalidFile`], also for over a million members, [`Error::Io`] and [`Error::OutOfMemory`].
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        set_file::read(path.as_ref(), None).map(Self)
    }

    /// Take 1, 4, 9, 16, …: subtract-a-square, OEIS A014586.
    pub const fn squares() -> Self {
        Self(Set::Squares)
    }

    /// Take 1, 8, 27, 64, …
    pub const fn cubes() -> Self {
        Self(Set::Cubes)
    }

    /// Take 1, 3, 6, 10, …
    pub const fn triangular() -> Self {
        Self(Set::Triangular)
    }

    /// Take 1, 2, 3, 5, 8, …
    pub const fn fibonacci() -> Self {
        Self(Set::Fibonacci)
    }

    /// Take 1, 2, 6, 24, …
    pub const fn factorials() -> Self {
        Self(Set::Factorials)
    }

    /// Take 2, 3, 5, 7, …
    pub const fn primes() -> Self {
        Self(Set::Primes)
    }

    /// Take 1, 2, 4, 8, …
    pub const fn powers_of_two() -> Self {
        Self(Set::PowersOfTwo)
    }

    /// The members, ascending. An infinite set goes on as far as `u64` does.
    pub fn members(&self) -> impl Iterator<Item = u64> + use<> {
        self.0.members()
    }
}

impl Game for Subtraction {
    type Position = u64;

    fn moves(&self, &heap: &u64, moves: &mut impl Moves<u64>) {
        if matches!(self.0, Set::Start(_, last) if heap > last) {
            // These moves are not known. A move to the heap itself makes a map or a table refuse the game.
            return moves.to(heap);
        }
        self.members().map_while(|taken| heap.checked_sub(taken)).for_each(|rest| moves.to(rest));
    }

    fn built_in(&self, _: Seal) -> Option<Spec> {
        Some(Spec::Subtraction(self.0.clone()))
    }
}

parse_family!(Subtraction, "a subtraction set", Spec::Subtraction(set) => Self(set));

impl fmt::Display for Subtraction {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&match &self.0 {
            Set::Finite(members) => set::print("sub", members),
            Set::Start(members, last) => format!("{}/upto:{last}", set::print("sub", members)),
            named => format!("sub:{}", set_name(named)),
        })
    }
}

/// A subtraction game whose set is your own increasing sequence, which may be infinite.
///
/// It runs on the same engine as the squares. Nothing is known of the terms not yet read, so no period is proved.
///
/// ```
/// use grundy::{GrundyTable, Nimber, SubtractionSequence};
///
/// let pentagonal = SubtractionSequence::new((1..).map(|k| k * (3 * k - 1) / 2));
/// assert_eq!(GrundyTable::new(pentagonal, 1_000)?.get(12), Some(Nimber(2)));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SubtractionSequence(Sequence);

impl SubtractionSequence {
    /// The terms are read as far as they are needed, from a clone each time. They must be positive and strictly
    /// increasing: a table that reads one that is not fails with [`Error::InvalidRule`].
    pub fn new(terms: impl IntoIterator<Item = u64, IntoIter: Clone + Send + Sync + 'static>) -> Self {
        let terms = terms.into_iter();
        Self(Closure(Arc::new(move || Box::new(terms.clone()))))
    }
}

impl Game for SubtractionSequence {
    type Position = u64;

    fn moves(&self, &heap: &u64, moves: &mut impl Moves<u64>) {
        let mut previous = 0;
        for taken in (self.0.0)().take_while(|&taken| taken <= heap) {
            if taken <= previous {
                // A move to the heap itself makes a map or a table refuse the game too.
                return moves.to(heap);
            }
            previous = taken;
            moves.to(heap - taken);
        }
    }

    fn built_in(&self, _: Seal) -> Option<Spec> {
        Some(Spec::Sequence(self.0.clone()))
    }
}

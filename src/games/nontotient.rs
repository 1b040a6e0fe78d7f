//! The nontotient game.

use super::spelling::parse_family;
use crate::game::{Game, Moves, Seal};
use crate::number::natural::prime_factors;
use crate::spec::Spec;

/// NONTOTIENT: the only move from heap n is to n − φ(n), and heaps 0 and 1 have none.
///
/// ```
/// use grundy::{GrundyTable, Nimber, Nontotient};
///
/// // 9 → 3 → 1: the second player makes the last move.
/// assert_eq!(GrundyTable::new(Nontotient, 10)?.get(9), Some(Nimber(0)));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{}", "nontotient")]
pub struct Nontotient;

impl Game for Nontotient {
    type Position = u64;

    fn moves(&self, &heap: &u64, moves: &mut impl Moves<u64>) {
        if heap >= 2 {
            moves.to(heap - totient(heap));
        }
    }

    fn built_in(&self, _: Seal) -> Option<Spec> {
        Some(Spec::Nontotient)
    }
}

fn totient(number: u64) -> u64 {
    let mut primes = prime_factors(number);
    primes.dedup();
    primes.into_iter().fold(number, |totient, prime| totient - totient / prime)
}

parse_family!(Nontotient, "the nontotient game", Spec::Nontotient => Self);

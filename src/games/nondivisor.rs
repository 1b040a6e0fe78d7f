//! Nondivisor subtraction.

use num_bigint::BigUint;

use super::spelling::parse_family;
use crate::game::{Game, Moves, Seal};
use crate::spec::Spec;

/// SALIQUANT: from heap n, take any k ≤ n that does not divide n. Its even heaps are OEIS A365533.
///
/// ```
/// use grundy::{GrundyTable, Nimber, Nondivisor};
///
/// assert_eq!(GrundyTable::new(Nondivisor, 100)?.get(18), Some(Nimber(4)));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{}", "nondivisor")]
pub struct Nondivisor;

impl Nondivisor {
    /// The value of an odd heap or a power of two, which is as large as `docs/proofs.md` shows that any can be.
    pub(crate) fn closed_form(heap: &BigUint) -> Option<BigUint> {
        (heap.bit(0) || heap.count_ones() == 1).then(|| (heap - 1_u8) >> 1)
    }

    /// An option of such a heap that has this value, if there is one: the odd heap of that value.
    pub(crate) fn closed_form_option(heap: &BigUint, value: &BigUint) -> Option<BigUint> {
        (*value < Self::closed_form(heap)?).then(|| value * 2_u8 + 1_u8)
    }
}

impl Game for Nondivisor {
    type Position = u64;

    fn moves(&self, &heap: &u64, moves: &mut impl Moves<u64>) {
        (1..heap).filter(|&taken| !heap.is_multiple_of(taken)).for_each(|taken| moves.to(heap - taken));
    }

    fn built_in(&self, _: Seal) -> Option<Spec> {
        Some(Spec::Nondivisor)
    }
}

parse_family!(Nondivisor, "the nondivisor game", Spec::Nondivisor => Self);

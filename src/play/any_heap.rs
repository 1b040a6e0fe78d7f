//! Heaps as callers give them: in the game's own type, or of any size.

use num_bigint::BigUint;

use super::sum::Move;
use crate::error::{Result, VALUE_TOO_LARGE};
use crate::game::{Heap, Seal};
use crate::number::natural::Natural;
use crate::number::nimber::Nimber;

/// A heap in a question: one of the game's own type `P`, or a [`Natural`] of any size. It is sealed.
///
/// The answer has the same kind. A `u64` gets a [`Nimber`] and a `Move<u64>`, and a `Natural` gets a `Natural` and a
/// `Move<Natural>`.
pub trait AnyHeap<P = u64> {
    /// The value of such a heap.
    type Value: From<Nimber>;
    /// What a move from such a heap leaves.
    type Part;

    #[doc(hidden)]
    fn small(&self, _: Seal) -> Option<u64>;
    #[doc(hidden)]
    fn to_natural(&self, _: Seal) -> Natural;
    #[doc(hidden)]
    fn value(value: Natural, _: Seal) -> Result<Self::Value>;
    #[doc(hidden)]
    fn part(part: Natural, _: Seal) -> Self::Part;
    #[doc(hidden)]
    fn small_part(part: u64, _: Seal) -> Self::Part;
}

impl<P: Heap> AnyHeap<P> for P {
    type Value = Nimber;
    type Part = P;

    #[inline]
    fn small(&self, seal: Seal) -> Option<u64> {
        Some(self.widen(seal))
    }

    fn to_natural(&self, seal: Seal) -> Natural {
        self.widen(seal).into()
    }

    fn value(value: Natural, _: Seal) -> Result<Nimber> {
        value.to_u64().map(Nimber).ok_or(VALUE_TOO_LARGE)
    }

    fn part(part: Natural, seal: Seal) -> P {
        P::narrow(part.to_u64().expect("no move leaves a larger heap"), seal)
    }

    fn small_part(part: u64, seal: Seal) -> P {
        P::narrow(part, seal)
    }
}

macro_rules! natural {
    ($($kind:ty),*) => {$(
        impl<P: Heap> AnyHeap<P> for $kind {
            type Value = Natural;
            type Part = Natural;

            fn small(&self, _: Seal) -> Option<u64> {
                Natural::to_u64(self)
            }

            fn to_natural(&self, _: Seal) -> Natural {
                Natural::clone(self)
            }

            fn value(value: Natural, _: Seal) -> Result<Natural> {
                Ok(value)
            }

            fn part(part: Natural, _: Seal) -> Natural {
                part
            }

            fn small_part(part: u64, _: Seal) -> Natural {
                part.into()
            }
        }
    )*};
}

natural!(Natural, &Natural);

pub(crate) fn widened<P, H: AnyHeap<P>>(sum: &[H]) -> Vec<BigUint> {
    sum.iter().map(|heap| heap.to_natural(Seal).0).collect()
}

pub(crate) fn narrowed<P, H: AnyHeap<P>>(moves: Vec<Move<BigUint>>) -> Vec<Move<H::Part>> {
    moves.into_iter().map(|found| found.map(|part| H::part(Natural(part), Seal))).collect()
}

//! The positions of a grid.

use std::fmt::Debug;
use std::hash::Hash;

use crate::game::{Heap, Seal};

/// The position types that a [`GrundyGrid`](super::GrundyGrid) takes: `[H; 2]` and `(H, H)` for any [`Heap`]. It is sealed.
pub trait Pair: Copy + Eq + Hash + Debug + PairConversion {}

pub trait PairConversion {
    const LARGEST: u64;
    fn narrow(pair: [u64; 2], _: Seal) -> Self;
    fn widen(self, _: Seal) -> [u64; 2];
}

macro_rules! pair {
    ($($pair:ty),*) => {$(
        impl<H: Heap> Pair for $pair {}

        impl<H: Heap> PairConversion for $pair {
            const LARGEST: u64 = H::LARGEST;

            #[inline]
            fn narrow(pair: [u64; 2], seal: Seal) -> Self {
                pair.map(|number| H::narrow(number, seal)).into()
            }

            #[inline]
            fn widen(self, seal: Seal) -> [u64; 2] {
                <[H; 2]>::from(self).map(|number| number.widen(seal))
            }
        }
    )*};
}

pair!([H; 2], (H, H));

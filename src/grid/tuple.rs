//! The positions of a grid.

use std::array;
use std::fmt::Debug;
use std::hash::Hash;

use crate::game::{Game, Heap, Seal};

/// The position types that a [`Grid`](super::Grid) takes: for any [`Heap`] `H`, `[H; N]`, `Vec<H>`, tuples of up to six, and `H`
/// alone. It is sealed.
///
/// The size of a grid is a `[u64; N]`, or a `Vec<u64>` for a `Vec`.
pub trait Tuple: Clone + Eq + Hash + Debug + TupleConversion {}

/// The private side of [`Tuple`].
pub trait TupleConversion: Sized {
    type Size: AsRef<[u64]> + AsMut<[u64]> + Clone + Debug;
    const LARGEST: u64;

    fn build(axes: usize, heap: impl Fn(usize) -> u64, _: Seal) -> Self;
    fn axes(&self, _: Seal) -> usize;
    fn heap(&self, axis: usize, _: Seal) -> u64;

    #[inline]
    fn assign(&mut self, heaps: &[u64], seal: Seal) {
        *self = Self::build(heaps.len(), |axis| heaps[axis], seal);
    }
}

pub(super) type Size<G> = <<G as Game>::Position as TupleConversion>::Size;

pub(super) fn heaps_of(tuple: &impl Tuple) -> Vec<u64> {
    (0..tuple.axes(Seal)).map(|axis| tuple.heap(axis, Seal)).collect()
}

pub(super) fn tuple_of<T: Tuple>(heaps: &[u64]) -> T {
    T::build(heaps.len(), |axis| heaps[axis], Seal)
}

/// For a type that converts to an array of this length, and back.
macro_rules! fixed {
    ($type:ty, $len:expr, $from_array:expr, $to_array:expr $(, $parameter:ident)?) => {
        impl<H: Heap $(, const $parameter: usize)?> Tuple for $type {}

        impl<H: Heap $(, const $parameter: usize)?> TupleConversion for $type {
            type Size = [u64; $len];
            const LARGEST: u64 = H::LARGEST;

            #[inline]
            fn build(_: usize, heap: impl Fn(usize) -> u64, seal: Seal) -> Self {
                $from_array(array::from_fn::<H, { $len }, _>(|axis| H::narrow(heap(axis), seal)))
            }

            #[inline]
            fn axes(&self, _: Seal) -> usize {
                $len
            }

            #[inline]
            fn heap(&self, axis: usize, seal: Seal) -> u64 {
                let heaps: [H; $len] = $to_array(*self);
                heaps[axis].widen(seal)
            }
        }
    };
}

fixed!(H, 1, |[heap]: [H; 1]| heap, |heap| [heap]);
fixed!([H; N], N, From::from, From::from, N);
fixed!((H, H), 2, From::from, From::from);
fixed!((H, H, H), 3, From::from, From::from);
fixed!((H, H, H, H), 4, From::from, From::from);
fixed!((H, H, H, H, H), 5, From::from, From::from);
fixed!((H, H, H, H, H, H), 6, From::from, From::from);

impl<H: Heap> Tuple for Vec<H> {}

impl<H: Heap> TupleConversion for Vec<H> {
    type Size = Vec<u64>;
    const LARGEST: u64 = H::LARGEST;

    #[inline]
    fn build(axes: usize, heap: impl Fn(usize) -> u64, seal: Seal) -> Self {
        (0..axes).map(|axis| H::narrow(heap(axis), seal)).collect()
    }

    #[inline]
    fn axes(&self, _: Seal) -> usize {
        self.len()
    }

    #[inline]
    fn heap(&self, axis: usize, seal: Seal) -> u64 {
        self[axis].widen(seal)
    }

    #[inline]
    fn assign(&mut self, heaps: &[u64], seal: Seal) {
        self.clear();
        self.extend(heaps.iter().map(|&heap| H::narrow(heap, seal)));
    }
}

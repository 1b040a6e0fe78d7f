//! Sets of vertices, as bits. The narrowest that holds a graph is the fastest.

use std::hash::Hash;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use xxhash_rust::xxh3::xxh3_128;

pub(in crate::graph) trait Set:
    Copy
    + Ord
    + Hash
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    const BITS: u32;
    const EMPTY: Self;

    fn single(vertex: u32) -> Self;
    fn len(self) -> u32;
    /// The least member, or `BITS`.
    fn first(self) -> u32;
    /// The greatest member of a set that has one.
    fn last(self) -> u32;
    fn without_first(self) -> Self;
    /// With bit i at `BITS` − 1 − i.
    fn reversed(self) -> Self;
    /// The set itself if it fits, and else its fingerprint.
    fn key(self) -> u128;

    #[inline(always)]
    fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    #[inline(always)]
    fn has(self, vertex: u32) -> bool {
        !(self & Self::single(vertex)).is_empty()
    }

    #[inline(always)]
    fn members(self) -> Members<Self> {
        Members(self)
    }

    fn of(vertices: impl IntoIterator<Item = u32>) -> Self {
        vertices.into_iter().fold(Self::EMPTY, |set, vertex| set | Self::single(vertex))
    }
}

/// Ascending.
pub(in crate::graph) struct Members<S>(S);

impl<S: Set> Iterator for Members<S> {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        if self.0.is_empty() {
            return None;
        }
        let first = self.0.first();
        self.0 = self.0.without_first();
        Some(first)
    }
}

macro_rules! integer_set {
    ($($integer:ty),*) => {$(
        impl Set for $integer {
            const BITS: u32 = <$integer>::BITS;
            const EMPTY: Self = 0;

            #[inline(always)]
            fn single(vertex: u32) -> Self {
                1 << vertex
            }

            #[inline(always)]
            fn len(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn first(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn last(self) -> u32 {
                (self | 1).ilog2()
            }

            #[inline(always)]
            fn without_first(self) -> Self {
                self & self.wrapping_sub(1)
            }

            #[inline(always)]
            fn reversed(self) -> Self {
                self.reverse_bits()
            }

            #[inline(always)]
            fn key(self) -> u128 {
                self.into()
            }
        }
    )*};
}

integer_set!(u64, u128);

/// The lowest word comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::graph) struct Wide<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Wide<WORDS> {
    #[inline(always)]
    fn from_fn(word: impl Fn(usize) -> u64) -> Self {
        let mut words = [0; WORDS];
        for (index, own) in words.iter_mut().enumerate() {
            *own = word(index);
        }
        Self(words)
    }

    /// 0 outside the set.
    #[inline(always)]
    fn word(&self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }
}

impl<const WORDS: usize> Set for Wide<WORDS> {
    const BITS: u32 = 64 * WORDS as u32;
    const EMPTY: Self = Self([0; WORDS]);

    #[inline(always)]
    fn single(vertex: u32) -> Self {
        Self::from_fn(|index| u64::from(index == vertex as usize / 64) << (vertex % 64))
    }

    #[inline(always)]
    fn len(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    fn first(self) -> u32 {
        self.0.iter().rfold(0, |later, &word| if word == 0 { 64 + later } else { word.trailing_zeros() })
    }

    #[inline(always)]
    fn last(self) -> u32 {
        (0..)
            .zip(self.0)
            .fold(0, |last, (index, word)| if word == 0 { last } else { 64 * index + word.ilog2() })
    }

    #[inline(always)]
    fn without_first(mut self) -> Self {
        let mut borrow = 1;
        for word in &mut self.0 {
            (*word, borrow) = (*word & word.wrapping_sub(borrow), borrow & u64::from(*word == 0));
        }
        self
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        Self::from_fn(|index| self.0[WORDS - 1 - index].reverse_bits())
    }

    #[inline(always)]
    fn key(self) -> u128 {
        xxh3_128(self.0.map(u64::to_le_bytes).as_flattened())
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }
}

macro_rules! wide_operator {
    ($($operator:ident $method:ident),*) => {$(
        impl<const WORDS: usize> $operator for Wide<WORDS> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_fn(|index| self.0[index].$method(other.0[index]))
            }
        }
    )*};
}

wide_operator!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const WORDS: usize> Not for Wide<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_fn(|index| !self.0[index])
    }
}

impl<const WORDS: usize> Shl<u32> for Wide<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, bits: u32) -> Self {
        let (words, bits) = (bits as usize / 64, bits % 64);
        let word = |index: usize, more: usize| self.word(index.wrapping_sub(words + more));
        Self::from_fn(|index| word(index, 0) << bits | word(index, 1) >> 1 >> (63 - bits))
    }
}

impl<const WORDS: usize> Shr<u32> for Wide<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, bits: u32) -> Self {
        let (words, bits) = (bits as usize / 64, bits % 64);
        Self::from_fn(|index| {
            self.word(index + words) >> bits | self.word(index + words + 1) << 1 << (63 - bits)
        })
    }
}

//! The value of an impartial game.

use std::iter::Sum;
use std::ops::{Add, AddAssign, BitXor, BitXorAssign};

use derive_more::{BitXor, BitXorAssign, Display, From, Into};

/// A Sprague–Grundy value. `+` and `^` are both the nim-sum, and `*` is the nim-product.
///
/// ```
/// use grundy::Nimber;
///
/// assert_eq!(Nimber(5) + Nimber(3), Nimber(6));
/// assert_eq!([Nimber(1), Nimber(2), Nimber(3)].into_iter().sum::<Nimber>(), Nimber::ZERO);
/// assert_eq!(Nimber(6).to_string(), "6");
/// ```
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    BitXor,
    BitXorAssign,
    Display,
    From,
    Into,
)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(transparent))]
pub struct Nimber(pub u64);

impl Nimber {
    /// The value of a position that the player to move loses.
    pub const ZERO: Self = Self(0);
}

impl Add for Nimber {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.bitxor(other)
    }
}

impl AddAssign for Nimber {
    fn add_assign(&mut self, other: Self) {
        self.bitxor_assign(other);
    }
}

impl Sum for Nimber {
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        values.fold(Self::ZERO, Add::add)
    }
}

impl<'a> Sum<&'a Nimber> for Nimber {
    fn sum<I: Iterator<Item = &'a Self>>(values: I) -> Self {
        values.copied().sum()
    }
}

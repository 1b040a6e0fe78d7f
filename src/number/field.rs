//! The field of the nimbers below 2^64, after Conway. `docs/proofs.md` has the argument.
//!
//! For h a power of two, the nimbers below 2^2h are a₁X + a₀ with both halves below X = 2^h, and X² = X + 2^(h − 1).

use std::iter::Product;
use std::ops::{Div, DivAssign, Mul, MulAssign};
use std::sync::LazyLock;

use super::nimber::Nimber;

/// Nimbers of this many bits multiply through logarithms. The tables take 256 kB; with 8 bits, a product takes four times
/// the steps.
const TABLE_BITS: u32 = 16;
const ORDER: usize = (1 << TABLE_BITS) - 1;
const GENERATOR: u64 = 258;

struct Tables {
    powers: Vec<u16>,
    logarithms: Vec<u16>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let columns: Vec<u64> =
        (0..TABLE_BITS).map(|bit| product(GENERATOR, 1 << bit, TABLE_BITS, None)).collect();
    let times_generator = |power: u16| {
        (0..).zip(&columns).fold(0, |sum, (bit, &column)| sum ^ ((power >> bit & 1) * column as u16))
    };
    let powers: Vec<u16> =
        std::iter::successors(Some(1), |&power| Some(times_generator(power))).take(ORDER).collect();
    let mut logarithms = vec![0; ORDER + 1];
    powers.iter().zip(0..).for_each(|(&power, logarithm)| logarithms[usize::from(power)] = logarithm);
    assert!(logarithms[2..].iter().all(|&logarithm| logarithm > 0), "the generator must reach every nimber");
    Tables { powers, logarithms }
});

/// The high and the low half.
fn halves(value: u64, half: u32) -> (u64, u64) {
    (value >> half, value & ((1 << half) - 1))
}

/// Of nimbers with so many bits.
fn product(left: u64, right: u64, bits: u32, tables: Option<&Tables>) -> u64 {
    if left <= 1 || right <= 1 {
        return left * right;
    }
    if let Some(Tables { powers, logarithms }) = tables.filter(|_| bits <= TABLE_BITS) {
        let logarithm = |value: u64| usize::from(logarithms[value as usize]);
        return powers[(logarithm(left) + logarithm(right)) % ORDER].into();
    }
    let half = bits / 2;
    let times = |left: u64, right: u64| product(left, right, half, tables);
    let ((left_high, left_low), (right_high, right_low)) = (halves(left, half), halves(right, half));
    let lows = times(left_low, right_low);
    (times(left_low ^ left_high, right_low ^ right_high) ^ lows) << half
        | lows ^ times(times(left_high, right_high), 1 << (half - 1))
}

/// The conjugate a₁X + a₀ + a₁, over its product with the nimber, which has half the bits.
fn inverse(value: u64, bits: u32) -> u64 {
    if value == 1 {
        return 1;
    }
    let conjugate = value ^ value >> (bits / 2);
    let times = |left: u64, right: u64| product(left, right, bits, Some(&TABLES));
    times(conjugate, inverse(times(value, conjugate), bits / 2))
}

fn square_root(value: u64, bits: u32) -> u64 {
    if value <= 1 {
        return value;
    }
    let half = bits / 2;
    let (high, low) = halves(value, half);
    square_root(high, half) << half
        | square_root(low ^ product(high, 1 << (half - 1), half, Some(&TABLES)), half)
}

/// With `+` and `*`, the nimbers are a field.
///
/// ```
/// use grundy::Nimber;
///
/// assert_eq!(Nimber(8) * Nimber(8), Nimber(13));
/// assert_eq!((Nimber(13).sqrt(), Nimber(13) / Nimber(8)), (Nimber(8), Nimber(8)));
/// assert_eq!(Nimber(2).inverse(), Some(Nimber(2).pow(2)));
/// ```
impl Nimber {
    /// The unit of the nim-product.
    pub const ONE: Self = Self(1);

    /// The nimber whose product with this one is 1. Only 0 has none.
    pub fn inverse(self) -> Option<Self> {
        (self.0 > 0).then(|| Self(inverse(self.0, u64::BITS)))
    }

    /// The quotient, unless the divisor is 0.
    pub fn checked_div(self, divisor: Self) -> Option<Self> {
        Some(self * divisor.inverse()?)
    }

    /// The product of so many copies. That of none is 1.
    #[must_use]
    pub fn pow(self, exponent: u64) -> Self {
        let bits = (0..u64::BITS - exponent.leading_zeros()).rev();
        bits.fold(Self::ONE, |power, bit| {
            power * power * if exponent >> bit & 1 == 1 { self } else { Self::ONE }
        })
    }

    /// The one nimber whose square this is.
    #[must_use]
    pub fn sqrt(self) -> Self {
        Self(square_root(self.0, u64::BITS))
    }
}

/// The nim-product.
impl Mul for Nimber {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self(product(self.0, other.0, u64::BITS, Some(&TABLES)))
    }
}

/// It panics for the divisor 0, as integers do. [`Nimber::checked_div`] does not.
impl Div for Nimber {
    type Output = Self;

    fn div(self, divisor: Self) -> Self {
        self.checked_div(divisor).expect("attempt to divide by the nimber 0")
    }
}

impl MulAssign for Nimber {
    fn mul_assign(&mut self, other: Self) {
        *self = *self * other;
    }
}

impl DivAssign for Nimber {
    fn div_assign(&mut self, divisor: Self) {
        *self = *self / divisor;
    }
}

impl Product for Nimber {
    fn product<I: Iterator<Item = Self>>(values: I) -> Self {
        values.fold(Self::ONE, Mul::mul)
    }
}

impl<'a> Product<&'a Nimber> for Nimber {
    fn product<I: Iterator<Item = &'a Self>>(values: I) -> Self {
        values.copied().product()
    }
}

//! Whole numbers of any size, and the ways people type them.

use std::str::FromStr;

use num_bigint::BigUint;

use super::nimber::Nimber;
use crate::error::{Error, Result, excerpt};
use crate::limits::NUMBER_DIGITS;

/// A whole number of any size: a heap, or a value, beyond `u64`.
///
/// It parses from `1000000`, `1_000_000`, `1,000,000`, `1e6`, `2.5e6`, `10^6`, `2^20`, `2^20-1` and `1M`
/// (also `k`, `G` and `T`, all powers of 1,000).
///
/// ```
/// use grundy::Natural;
///
/// assert_eq!("10^100".parse::<Natural>()?.to_string().len(), 101);
/// assert_eq!("1.5M".parse::<Natural>()?.to_u64(), Some(1_500_000));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
pub struct Natural(pub(crate) BigUint);

impl Natural {
    /// The number, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        u64::try_from(&self.0).ok()
    }
}

impl From<u64> for Natural {
    fn from(number: u64) -> Self {
        Self(number.into())
    }
}

impl From<Nimber> for Natural {
    fn from(value: Nimber) -> Self {
        value.0.into()
    }
}

impl PartialEq<Nimber> for Natural {
    fn eq(&self, value: &Nimber) -> bool {
        self.to_u64() == Some(value.0)
    }
}

impl FromStr for Natural {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(text.trim()).map(Self).map_err(|reason| Error::InvalidNumber { text: excerpt(text), reason })
    }
}

/// Reads a number that must fit in `u64`.
pub(crate) fn parse_u64(text: &str) -> Result<u64, String> {
    let number = match text.parse() {
        Ok(number) => return Ok(number),
        Err(_) => parse(text)?,
    };
    u64::try_from(number).map_err(|_| format!("it is over the limit of {}", u64::MAX))
}

const FORMS: &str = "write a whole number such as 1000000, 1_000_000, 1,000,000, 1e6, 10^6, 2^20 or 1M";

fn parse(text: &str) -> Result<BigUint, String> {
    if text.len() > 2 * NUMBER_DIGITS {
        return Err(too_long());
    }
    if let Some((base, rest)) = text.split_once('^') {
        return power(base, rest);
    }
    if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
        return scaled(mantissa, small(exponent.strip_prefix('+').unwrap_or(exponent))?);
    }
    for (suffixes, exponent) in [(['k', 'K'], 3), (['m', 'M'], 6), (['g', 'G'], 9), (['t', 'T'], 12)] {
        if let Some(mantissa) = text.strip_suffix(suffixes) {
            return scaled(mantissa, exponent);
        }
    }
    whole(text)
}

fn power(base: &str, rest: &str) -> Result<BigUint, String> {
    let (exponent, offset) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
    let (base, exponent) = (whole(base)?, small(exponent)?);
    let base_digits =
        u64::try_from(&base).map_or(base.bits() as f64 * 2_f64.log10(), |base| (base as f64).log10());
    if base_digits * exponent as f64 >= NUMBER_DIGITS as f64 {
        return Err(too_long());
    }
    let power = base.pow(exponent as u32);
    match offset.split_at_checked(1) {
        None => Ok(power),
        Some(("+", offset)) => Ok(power + whole(offset)?),
        Some((_, offset)) => match whole(offset)? {
            offset if offset <= power => Ok(power - offset),
            _ => Err("it is negative".to_owned()),
        },
    }
}

/// `mantissa` × 10^`exponent`, where the mantissa may have a fraction.
fn scaled(mantissa: &str, exponent: usize) -> Result<BigUint, String> {
    let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let (integer, fraction) = (digits(integer)?, fraction.trim_end_matches('0'));
    if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(FORMS.to_owned());
    }
    let zeros = exponent.checked_sub(fraction.len()).ok_or("it is not a whole number")?;
    if integer.len() + exponent > NUMBER_DIGITS {
        return Err(too_long());
    }
    Ok(whole(&(integer + fraction))? * BigUint::from(10_u8).pow(zeros as u32))
}

fn small(text: &str) -> Result<usize, String> {
    digits(text)?.parse().ok().filter(|&exponent| exponent <= 4 * NUMBER_DIGITS).ok_or_else(too_long)
}

fn whole(text: &str) -> Result<BigUint, String> {
    digits(text)?.parse().map_err(|_| FORMS.to_owned())
}

/// The digits without their separators. Commas must group by three, since "1,5" may be a fraction.
fn digits(text: &str) -> Result<String, String> {
    let plain = |group: &str| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit());
    if !(text.split('_').all(plain) || is_grouped(text, ',')) {
        return Err(FORMS.to_owned());
    }
    Some(text.replace(['_', ','], "")).filter(|digits| digits.len() <= NUMBER_DIGITS).ok_or_else(too_long)
}

/// Whether the text is digits in groups of three, as in 1,000,000.
pub(crate) fn is_grouped(text: &str, separator: char) -> bool {
    !text.starts_with('0')
        && text.split(separator).enumerate().all(|(place, group)| {
            let shortest = if place == 0 { 1 } else { 3 };
            (shortest..=3).contains(&group.len()) && group.bytes().all(|byte| byte.is_ascii_digit())
        })
}

fn too_long() -> String {
    format!("it is over the limit of {NUMBER_DIGITS} digits")
}

/// Ascending, and each as often as it divides the number.
pub(crate) fn prime_factors(mut number: u64) -> Vec<u64> {
    let (mut factors, mut divisor) = (Vec::new(), 2);
    while number > 1 {
        if divisor > number / divisor {
            divisor = number;
        }
        while number.is_multiple_of(divisor) {
            factors.push(divisor);
            number /= divisor;
        }
        divisor += 1;
    }
    factors
}

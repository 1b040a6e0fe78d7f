//! The usual families of games on several heaps, as data.

use super::rules::Rules;
use crate::error::{Error, Result};
use crate::limits::AXES;
use crate::spec::cone::{Cone, Vector};

/// Each family fails with [`Error::InvalidArgument`] if a move would touch no heap or more than there are, and otherwise as
/// [`rays`](Self::rays) does.
#[allow(clippy::missing_errors_doc, reason = "they are listed once, above")]
impl Rules<Vec<u64>> {
    /// Wythoff's game: take the same amount from any of the heaps.
    pub fn wythoff(heaps: usize) -> Result<Self> {
        let mut rays = (1..=heaps.max(1)).map(|touched| ones(heaps, 0, touched));
        rays.try_fold(Self::new(), |rules, ray| rules.with(Cone::ray(ray?)))?.symmetric()
    }

    /// Moore's Nim: take any amounts from at most `touched` heaps.
    pub fn moore(heaps: usize, touched: usize) -> Result<Self> {
        Self::new().with_any_amounts(heaps, 0, touched)?.symmetric()
    }

    /// Exact Nim: take positive amounts from exactly `touched` heaps.
    pub fn exact(heaps: usize, touched: usize) -> Result<Self> {
        Self::new().with(Cone::new(ones(heaps, 0, touched)?, units(heaps, 0, touched)?))?.symmetric()
    }

    /// Slow Nim: take one token from each of some heaps, whose number is one of `touched`.
    pub fn slow(heaps: usize, touched: impl IntoIterator<Item = usize>) -> Result<Self> {
        let mut steps = touched.into_iter().map(|touched| ones(heaps, 0, touched));
        steps.try_fold(Self::new(), |rules, step| rules.with(Cone::step(step?)))?.symmetric()
    }

    /// Circular Nim: the heaps lie in a circle. Take any amounts from `touched` that are next to each other.
    pub fn circular(heaps: usize, touched: usize) -> Result<Self> {
        (0..heaps.max(1)).try_fold(Self::new(), |rules, first| rules.with_any_amounts(heaps, first, touched))
    }

    fn with_any_amounts(self, heaps: usize, first: usize, touched: usize) -> Result<Self> {
        let units = units(heaps, first, touched)?;
        units.iter().try_fold(self, |rules, base| rules.with(Cone::new(base.clone(), units.clone())))
    }
}

/// One token from each of `touched` heaps, from `first` on, round the circle.
fn ones(heaps: usize, first: usize, touched: usize) -> Result<Vector> {
    if heaps > AXES {
        return Err(Error::limit("the number of heaps in a tuple", AXES as u64));
    }
    if !(1..=heaps).contains(&touched) {
        return Err(Error::argument(format!("a move cannot take from {touched} of {heaps} heaps")));
    }
    Ok((0..heaps).map(|axis| ((axis + heaps - first) % heaps < touched).into()).collect())
}

/// One token from one of those heaps.
fn units(heaps: usize, first: usize, touched: usize) -> Result<Vec<Vector>> {
    ones(heaps, first, touched)?;
    (first..first + touched).map(|axis| ones(heaps, axis % heaps, 1)).collect()
}

//! Periods that a finite sequence shows, with no claim about what follows it.

use bitvec::vec::BitVec;

use super::Shape;
use super::search::repeating_end;
use crate::cells::{Cells, with_cells};

/// The least period whose preperiod and first cycle lie in the first half, so that the second half tests it.
pub(crate) fn plain<T: Ord>(len: usize, term: impl Fn(usize) -> T) -> Option<Shape> {
    repeating_end(len, len.div_ceil(2), term)
}

/// The same for the differences between terms, if they add up to a rise.
pub(crate) fn arithmetic(len: usize, term: impl Fn(usize) -> u64) -> Option<Shape> {
    let shape = plain(len.checked_sub(1)?, |index| i128::from(term(index + 1)) - i128::from(term(index)))?;
    let saltus = term(shape.preperiod + shape.period).checked_sub(term(shape.preperiod))?;
    (saltus > 0).then_some(Shape { saltus, ..shape })
}

pub(crate) fn arithmetic_in(cells: &Cells) -> Option<Shape> {
    with_cells!(cells, value_of => arithmetic(cells.len(), |heap| value_of(heap).into()))
}

/// An arithmetic period shows only once its first cycle lies in the first half of the differences.
pub(super) fn heaps_to_show(shape: Shape) -> usize {
    2 * (shape.preperiod + shape.period) + 1
}

/// A rule a(n + period) = a(n) + saltus that holds to the end of a finite sequence. It is a conjecture: the next term may
/// break it.
///
/// A period counts as observed if its preperiod and its first cycle lie within the first half of the sequence.
///
/// ```
/// use grundy::ObservedPeriod;
///
/// let period = ObservedPeriod::find(b"xbababab").unwrap();
/// assert_eq!((period.preperiod(), period.period()), (1, 2));
/// assert_eq!(ObservedPeriod::find(b"abcdab"), None);
///
/// let period = ObservedPeriod::find_arithmetic(&[1_u64, 0, 4, 3, 7, 6, 10]).unwrap();
/// assert_eq!((period.preperiod(), period.period(), period.saltus()), (0, 2, 3));
/// ```
#[derive(Clone, PartialEq, Eq, Hash, derive_more::Debug)]
#[debug("{shape:?}")]
pub struct ObservedPeriod {
    shape: Shape,
    is_exception: BitVec,
}

impl ObservedPeriod {
    /// The least period without a saltus of any slice, in linear time.
    pub fn find<T: Ord>(terms: &[T]) -> Option<Self> {
        Self::plain(terms.len(), |index| &terms[index])
    }

    /// The least period with a positive saltus of any slice of numbers or nimbers, in linear time.
    pub fn find_arithmetic<T: Copy + Into<u64>>(terms: &[T]) -> Option<Self> {
        Self::arithmetic(terms.len(), |index| terms[index].into())
    }

    pub(crate) fn plain<T: Ord>(len: usize, term: impl Fn(usize) -> T) -> Option<Self> {
        let shape = plain(len, &term)?;
        Some(Self::new(shape, shape.exceptions(|index, later, _| term(index) == term(later))))
    }

    pub(crate) fn arithmetic(len: usize, term: impl Fn(usize) -> u64) -> Option<Self> {
        arithmetic(len, &term).map(|shape| Self::new(shape, shape.exceptions_among(term)))
    }

    pub(crate) fn new(shape: Shape, exceptions: impl Iterator<Item = u64>) -> Self {
        let mut is_exception = BitVec::repeat(false, shape.preperiod);
        exceptions.for_each(|index| is_exception.set(index as usize, true));
        Self { shape, is_exception }
    }

    /// The first index from which the period holds.
    pub fn preperiod(&self) -> u64 {
        self.shape.preperiod as u64
    }

    /// The length of one cycle.
    pub fn period(&self) -> u64 {
        self.shape.period as u64
    }

    /// The rise over one period: 0 for a plain one.
    pub fn saltus(&self) -> u64 {
        self.shape.saltus
    }

    /// The indices, ascending, whose terms differ from the period continued backwards.
    pub fn exceptions(&self) -> impl Iterator<Item = u64> {
        self.is_exception.iter_ones().map(|index| index as u64)
    }
}

//! A range of values, from a table or through a proof.

use std::iter::FusedIterator;
use std::num::NonZero;
use std::ops::{Bound, RangeBounds};

use num_integer::Integer;

use crate::cells::{Cells, with_cells};
use crate::error::Result;
use crate::number::nimber::Nimber;
use crate::period::Shape;
use crate::replay::course::Course;
use crate::replay::store::{Replay, Store};
use crate::run::budget::Budget;
use crate::spec::Spec;

/// The values of a range of heaps: an iterator, and the questions that can be asked of it.
///
/// It comes from a table or a proof. Through a proof, the statistics take time for one period only, however
/// long the range is. They cover the values that the iterator has yet to yield.
///
/// ```
/// use grundy::{GrundyTable, Nimber, Octal};
///
/// let table = GrundyTable::new("0.07".parse::<Octal>()?, 1_000)?;
/// assert_eq!(table.values().nth(4), Some(Nimber(2)));
/// assert_eq!(table.values().zeros().take(4).collect::<Vec<_>>(), [0, 1, 5, 9]);
/// assert_eq!(table.values_in(..=1_000_000)?.summary().zeros, 147_063);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, derive_more::Debug)]
#[debug("Values({remaining} from heap {next}, in steps of {step})")]
pub struct Values<'a> {
    pub(super) cells: &'a Cells,
    /// Proved, and present whenever the range goes beyond the cells.
    pub(super) shape: Option<Shape>,
    pub(super) spec: Option<&'a Spec>,
    /// For a stream, whose cells hold only its first values.
    pub(super) replay: Option<(&'a Course, Replay)>,
    pub(super) next: u64,
    pub(super) step: u64,
    /// Up to 2^64.
    pub(super) remaining: u128,
}

/// The first heap of a range, and the one after its last.
pub(crate) fn bounds(heaps: impl RangeBounds<u64>, unbounded_end: u128) -> (u128, u128) {
    let start = match heaps.start_bound() {
        Bound::Included(&heap) => heap.into(),
        Bound::Excluded(&heap) => u128::from(heap) + 1,
        Bound::Unbounded => 0,
    };
    let end = match heaps.end_bound() {
        Bound::Included(&heap) => u128::from(heap) + 1,
        Bound::Excluded(&heap) => heap.into(),
        Bound::Unbounded => unbounded_end,
    };
    (start, end)
}

/// The heaps before the preperiod whose values differ from the period continued backwards.
pub(crate) fn exceptions_of(store: &Store, shape: Shape) -> impl Iterator<Item = u64> {
    let (len, cycles) = (shape.preperiod as u128, shape.preperiod.div_ceil(shape.period) as u128);
    let (distance, rise) = (cycles * shape.period as u128, cycles * u128::from(shape.saltus));
    let [own, later] = [0, distance].map(|first| Values::new(store, Some(shape), None, (first, first + len)));
    let differing = own
        .with_heaps()
        .zip(later)
        .filter(move |((_, own), later)| u128::from(own.0) + rise != later.0.into());
    differing.map(|((heap, _), _)| heap)
}

impl<'a> Values<'a> {
    /// Heaps beyond the store need a proved `shape`.
    pub(crate) fn new(
        store: &'a Store,
        shape: Option<Shape>,
        spec: Option<&'a Spec>,
        (start, end): (u128, u128),
    ) -> Self {
        let replay = store.course().map(|course| (course, Replay::default()));
        Self {
            cells: store.cells(),
            shape,
            spec,
            replay,
            next: start as u64,
            step: 1,
            remaining: end.saturating_sub(start),
        }
    }

    /// The first value and every `step`-th after it. Unlike [`Iterator::step_by`], the result is still a `Values`.
    #[must_use]
    pub fn every(self, step: NonZero<u64>) -> Self {
        // A step that overflows leaves at most one value, so it is never taken.
        let remaining = self.remaining.div_ceil(step.get().into());
        Self { step: self.step.saturating_mul(step.get()), remaining, ..self }
    }

    /// The values as plain numbers.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`](crate::Error::OutOfMemory) if they would not fit, as a range through a proof may not.
    pub fn to_vec(&self) -> Result<Vec<u64>> {
        let mut numbers = Vec::new();
        Budget::default().reserve(&mut numbers, self.remaining.try_into().unwrap_or(usize::MAX))?;
        numbers.extend(self.clone().map(u64::from));
        Ok(numbers)
    }

    /// Each heap with its value.
    pub fn with_heaps(mut self) -> impl Iterator<Item = (u64, Nimber)> + Clone + use<'a> {
        std::iter::from_fn(move || Some((self.next, self.next()?)))
    }

    /// The heaps of value 0, which the player to move loses.
    pub fn zeros(self) -> impl Iterator<Item = u64> + use<'a> {
        let outline = self.outline();
        // Stop after one cycle unless later ones bring more.
        let recurs = outline.rise == 0 && self.first_cycle().any(|value| value == Nimber::ZERO);
        let values = if recurs { self } else { self.truncated(outline.head + outline.cycle) };
        values.with_heaps().filter(|&(_, value)| value == Nimber::ZERO).map(|(heap, _)| heap)
    }

    /// Each heap whose value exceeds all those before it in the range, with that value.
    ///
    /// ```
    /// use grundy::{GrundyTable, Subtraction};
    ///
    /// let table = GrundyTable::new(Subtraction::squares(), 100)?;
    /// let heaps: Vec<u64> = table.values().records().map(|(heap, _)| heap).collect();
    /// assert_eq!(heaps, [0, 1, 4, 25, 28, 29, 75]);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn records(self) -> impl Iterator<Item = (u64, Nimber)> + use<'a> {
        let outline = self.outline();
        let values = if outline.rise == 0 { self.truncated(outline.head + outline.cycle) } else { self };
        let mut record = None;
        values.with_heaps().filter(move |&(_, value)| {
            let beats = Some(value) > record;
            record = record.max(Some(value));
            beats
        })
    }

    /// The first heap of this range whose value differs from the value at the same place in `other`, as far as
    /// both go.
    ///
    /// ```
    /// use grundy::{GrundyTable, Octal};
    ///
    /// let left = GrundyTable::new("0.161".parse::<Octal>()?, 1_000)?;
    /// let right = GrundyTable::new("0.36".parse::<Octal>()?, 1_000)?;
    /// assert_eq!(left.values().first_difference(right.values()), Some(519));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn first_difference(self, other: Values<'_>) -> Option<u64> {
        // Two periodic sequences that agree for the sum of their periods agree for ever (Fine and Wilf).
        let (ours, theirs) = (self.outline(), other.outline());
        let decisive = self.truncated(ours.head.max(theirs.head) + ours.cycle + theirs.cycle + 1);
        decisive.with_heaps().zip(other).find(|((_, ours), theirs)| ours != theirs).map(|((heap, _), _)| heap)
    }

    pub(crate) fn remaining(&self) -> u128 {
        self.remaining
    }

    pub(super) fn truncated(self, count: u128) -> Self {
        Self { remaining: self.remaining.min(count), ..self }
    }

    pub(super) fn skipping(mut self, count: u128) -> Self {
        self.pass(count);
        self
    }

    fn pass(&mut self, count: u128) {
        self.next = self.next.saturating_add(self.step.saturating_mul(count as u64));
        self.remaining = self.remaining.saturating_sub(count);
    }

    /// The stream, if the range starts with all its heaps or with all of one parity, so that its census describes them.
    pub(super) fn counted_course(&self) -> Option<&'a Course> {
        let course = self
            .replay
            .as_ref()
            .map(|&(course, _)| course)
            .filter(|course| course.census.iter().next().is_some())?;
        let heaps = u128::from((course.len() as u64).saturating_sub(self.next).div_ceil(self.step));
        (self.next < self.step && self.step <= 2 && self.remaining >= heaps).then_some(course)
    }

    pub(super) fn first_cycle(&self) -> Self {
        let outline = self.outline();
        self.clone().skipping(outline.head).truncated(outline.cycle)
    }

    pub(super) fn outline(&self) -> Outline {
        let Some(shape) = self.shape else { return Outline { head: self.remaining, cycle: 0, rise: 0 } };
        let start = self.counted_course().map_or(shape.preperiod, Course::len);
        let head =
            u128::from((start as u64).saturating_sub(self.next).div_ceil(self.step)).min(self.remaining);
        let shared = self.step.gcd(&(shape.period as u64));
        let cycle = u128::from(shape.period as u64 / shared).min(self.remaining - head);
        Outline { head, cycle, rise: u128::from(self.step / shared) * u128::from(shape.saltus) }
    }
}

/// A range starts with `head` values before the period, and then repeats the next `cycle`, each time `rise` higher.
#[derive(Clone, Copy)]
pub(super) struct Outline {
    pub(super) head: u128,
    pub(super) cycle: u128,
    pub(super) rise: u128,
}

impl Iterator for Values<'_> {
    type Item = Nimber;

    #[inline]
    fn next(&mut self) -> Option<Nimber> {
        self.remaining = self.remaining.checked_sub(1)?;
        let heap = self.next;
        self.next = heap.saturating_add(self.step);
        if heap < self.cells.len() as u64 {
            return Some(Nimber(self.cells.get(heap as usize).into()));
        }
        Some(Nimber(match &mut self.replay {
            Some((course, replay)) => replay.value(&course.trail, self.shape, heap, self.step).into(),
            None => self
                .shape
                .and_then(|shape| shape.value(self.cells, heap))
                .expect("a proof covers the range, and its values fit"),
        }))
    }

    fn nth(&mut self, skipped: usize) -> Option<Nimber> {
        self.pass(skipped as u128);
        self.next()
    }

    /// Stored values come from plain loops, several times as fast as from `next`.
    fn fold<T, F: FnMut(T, Nimber) -> T>(mut self, mut total: T, mut combine: F) -> T {
        let repeats = self.shape.filter(|shape| shape.saltus == 0 && self.replay.is_none() && self.step == 1);
        while self.remaining > 0 {
            // Past the cells, a plain period leads back into them.
            let len = self.cells.len() as u64;
            let first = repeats
                .filter(|_| self.next >= len)
                .map_or(self.next, |shape| shape.counterpart(self.next) as u64);
            let (count, step) =
                (self.remaining.min(len.saturating_sub(first).div_ceil(self.step).into()) as u64, self.step);
            if count == 0 {
                break;
            }
            total = with_cells!(self.cells, value_of => {
                let mut add = |total, heap: u64| combine(total, Nimber(value_of(heap as usize).into()));
                // Neighbouring heaps go through vector registers.
                if step == 1 {
                    (first..first + count).fold(total, add)
                } else {
                    (0..count).fold(total, |total, index| add(total, first + index * step))
                }
            });
            self.pass(count.into());
        }
        for value in self {
            total = combine(total, value);
        }
        total
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let exact = usize::try_from(self.remaining).ok();
        (exact.unwrap_or(usize::MAX), exact)
    }
}

impl FusedIterator for Values<'_> {}

//! The values so far, as a rule that reads them sees them.

use std::ops::Range;

use crate::number::mex::mex_of_marks;
use crate::number::nimber::Nimber;

/// A rule's view of the smaller heaps' values, and where it reports the values of a heap's options.
///
/// Reading a heap that is no smaller gives 0, and the table then fails with
/// [`Error::MoveDoesNotShrink`](crate::Error::MoveDoesNotShrink).
#[derive(Debug)]
pub struct Earlier {
    /// The nim-sum of the values below each heap, up to the current one.
    pub(crate) prefixes: Vec<u32>,
    /// The options' values: marked if they fit, and else listed.
    pub(crate) marks: Vec<bool>,
    pub(crate) beyond: Vec<u64>,
    /// A heap that was read too early.
    pub(crate) too_large: Option<u64>,
}

impl Earlier {
    /// The value of a smaller heap.
    #[inline]
    pub fn value(&mut self, heap: u64) -> Nimber {
        self.sum(heap.min(u64::MAX - 1)..heap.saturating_add(1))
    }

    /// The nim-sum of the values of a run of smaller heaps, in constant time. That of an empty run is 0.
    #[inline]
    pub fn sum(&mut self, heaps: Range<u64>) -> Nimber {
        let prefix = |heap: u64| self.prefixes.get(usize::try_from(heap).ok()?);
        match (prefix(heaps.start.min(heaps.end)), prefix(heaps.end)) {
            (Some(before), Some(all)) => Nimber((before ^ all).into()),
            _ => {
                self.too_large = self.too_large.or(heaps.last());
                Nimber::ZERO
            }
        }
    }

    /// Reports a move that leaves this value.
    #[inline]
    pub fn move_to(&mut self, value: Nimber) {
        match usize::try_from(value.0).ok().and_then(|value| self.marks.get_mut(value)) {
            Some(mark) => *mark = true,
            None => self.beyond.push(value.0),
        }
    }

    pub(crate) fn new() -> Self {
        Self { prefixes: vec![0], marks: Vec::new(), beyond: Vec::new(), too_large: None }
    }

    /// The heap whose options are being reported.
    pub(crate) fn heap(&self) -> usize {
        self.prefixes.len() - 1
    }

    pub(crate) fn mex(&mut self) -> usize {
        mex_of_marks(&self.marks, &mut self.beyond)
    }

    /// Goes on to the next heap.
    pub(crate) fn push(&mut self, value: u32) {
        self.prefixes.push(self.prefixes[self.heap()] ^ value);
        self.marks.clear();
        self.beyond.clear();
    }
}

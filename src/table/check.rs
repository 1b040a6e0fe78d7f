//! Comparing a published sequence with a game's values.

use std::io::Read;
use std::num::NonZero;
use std::path::Path;

use super::GrundyTable;
use crate::error::{Error, Result};
use crate::game::{Game, Heap};
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::text::lines::{Lines, open};
use crate::text::terms;

/// The steps and shifts that are tried when terms do not fit.
const STEPS_TRIED: u64 = 8;
const SHIFTS_TRIED: i64 = 32;

/// Terms that an alignment must fit before the table is grown for all of them.
const SCREENED: usize = 64;

/// The terms of a sequence, read from a b-file, a table of two columns, or a bare list.
///
/// Comments, blank lines, titles, header rows, quotes, any of the usual separators and line ends, and UTF-16 make no
/// difference. The first index of a bare list is 0.
///
/// ```
/// use grundy::{Alignment, GrundyTable, Nondivisor, Options, Terms};
///
/// let terms = Terms::from_reader("0, 1, 1, 3, 2, 4, 6, 7, 4, 7".as_bytes(), "A365533")?;
/// let (mut table, options) = (GrundyTable::empty(Nondivisor), Options::new());
/// assert!(terms.compare(&mut table, Alignment::default(), &options)?.is_some());
///
/// let alignment = terms.find_alignment(&mut table, &options)?.unwrap();
/// assert_eq!((alignment.step.get(), alignment.shift), (2, 2));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terms {
    offset: u64,
    terms: Vec<u64>,
}

/// How a sequence lies along the heaps: a(i) = G(step · i + shift). The default is a(i) = G(i).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Alignment {
    /// The heaps from one term to the next.
    pub step: NonZero<u64>,
    /// The heap of index 0.
    pub shift: i64,
}

impl Alignment {
    /// a(i) = G(step · i + shift).
    pub fn new(step: NonZero<u64>, shift: i64) -> Self {
        Self { step, shift }
    }

    /// `None` below heap 0 and beyond `u64`.
    pub fn heap(self, index: u64) -> Option<u64> {
        (u128::from(self.step.get()) * u128::from(index))
            .checked_add_signed(self.shift.into())?
            .try_into()
            .ok()
    }
}

impl Default for Alignment {
    fn default() -> Self {
        Self::new(NonZero::<u64>::MIN, 0)
    }
}

/// The first term that does not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// Its index in the sequence.
    pub index: u64,
    /// The term that the sequence has.
    pub term: u64,
    /// The term that it should have, or `None` if there is none: no such heap, or no further zero.
    pub expected: Option<u64>,
}

impl Terms {
    /// Reads a file.
    ///
    /// # Errors
    /// [`Error::InvalidFile`] names the line of a gap or repeat in the indices, of a cell that is not a number, or of a
    /// form with two readings; a file without terms is one too. Also [`Error::Io`] and [`Error::OutOfMemory`].
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_reader(open(path.as_ref())?, path)
    }

    /// Reads from anywhere. Errors call the source by `name`.
    ///
    /// # Errors
    /// As for [`from_file`](Self::from_file).
    pub fn from_reader(reader: impl Read, name: impl AsRef<Path>) -> Result<Self> {
        let lines = Lines::new(reader, name.as_ref())?;
        let (mut terms, mut budget) = (Vec::new(), Budget::default());
        let offset = terms::read(lines, |term| {
            budget.reserve_more(&mut terms, 1)?;
            terms.push(term);
            Ok(Ok(()))
        })?;
        Ok(Self { offset: offset.unwrap_or(0), terms })
    }

    /// The index of the first term.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// The terms. There is at least one.
    pub fn as_slice(&self) -> &[u64] {
        &self.terms
    }

    /// The first term that is not its heap's value. The table grows as far as it must.
    ///
    /// # Errors
    /// As for [`GrundyTable::grow`], and [`Error::InvalidArgument`] if a term's heap is beyond `u64`.
    pub fn compare<G: Game<Position: Heap>>(
        &self,
        table: &mut GrundyTable<G>,
        alignment: Alignment,
        options: &Options,
    ) -> Result<Option<Difference>> {
        let Some(first) = alignment.heap(self.offset) else { return Ok(self.compare_with(None::<u64>)) };
        // A file that is wrong from its first terms is told so without computing them all.
        for count in [SCREENED.min(self.terms.len()), self.terms.len()] {
            let beyond =
                || Error::argument(format!("the last term's heap is over the limit of {}", u64::MAX));
            let last = alignment.heap(self.offset + (count - 1) as u64).ok_or_else(beyond)?;
            table.grow_until_periodic(last.saturating_add(1), options)?;
            let difference = self.compare_with(table.values_in(first..=last)?.every(alignment.step));
            if difference.is_some_and(|difference| difference.expected.is_some()) {
                return Ok(difference);
            }
        }
        Ok(None)
    }

    /// The first term that differs from `expected`, taken in order: from [`Zeros`](crate::Zeros), say.
    pub fn compare_with(&self, expected: impl IntoIterator<Item: Into<u64>>) -> Option<Difference> {
        let mut expected = expected.into_iter().map(Into::into);
        let mut pairs = self.terms.iter().zip(self.offset..=u64::MAX).map(|(&term, index)| Difference {
            index,
            term,
            expected: expected.next(),
        });
        pairs.find(|pair| pair.expected != Some(pair.term))
    }

    /// An alignment under which every term fits: the least step up to 8, and the shift nearest to 0 within 32 of it.
    ///
    /// # Errors
    /// As for [`GrundyTable::grow`].
    pub fn find_alignment<G: Game<Position: Heap>>(
        &self,
        table: &mut GrundyTable<G>,
        options: &Options,
    ) -> Result<Option<Alignment>> {
        for step in (1..=STEPS_TRIED).filter_map(NonZero::new) {
            for shift in (0..=SHIFTS_TRIED).flat_map(|distance| [distance, -distance]).skip(1) {
                match self.compare(table, Alignment::new(step, shift), options) {
                    Ok(None) => return Ok(Some(Alignment::new(step, shift))),
                    Ok(Some(_)) | Err(Error::InvalidArgument { .. }) => {}
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(None)
    }
}

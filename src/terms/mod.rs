//! Comparing a published sequence with a game's values.

use std::io::Read;
use std::num::NonZero;
use std::path::Path;

use crate::error::{Error, Result};
use crate::formats::json;
use crate::game::{Game, Heap};
use crate::run::options::Options;
use crate::table::GrundyTable;
use crate::text::lines::open;
use crate::text::reader::Layout;
use crate::text::terms;

/// The steps and shifts that are tried when terms do not fit.
const STEPS_TRIED: u64 = 8;
const SHIFTS_TRIED: i64 = 32;

/// Terms that an alignment must fit before the table is grown for all of them.
const SCREENED: usize = 64;

/// The heaps by which a search for an alignment may always grow the table.
const LEAST_SEARCH: u64 = 1_024;

/// The most characters in the data line of an OEIS entry.
const DATA_LINE: usize = 260;

/// The terms of a sequence, read from a b-file, a table, a list or an OEIS entry.
///
/// Comments, blank lines, titles, header rows, quotes, any of the usual separators and line ends, and UTF-16 make no
/// difference. A line that could be data is never skipped. The first index of a bare list is 0. With the feature
/// `serde`, the JSON of `grundy table` is read too.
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
    layout: Layout,
    terms: Vec<u64>,
}

/// How a sequence lies along the heaps: a(i) = G(step · i + shift). The default is a(i) = G(i).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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

/// A term that does not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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
    pub fn from_reader(mut reader: impl Read, name: impl AsRef<Path>) -> Result<Self> {
        Self::read(&mut reader, name.as_ref(), None)
    }

    /// Reads one column of a table with a header, for where several could hold the terms.
    ///
    /// # Errors
    /// As for [`from_file`](Self::from_file).
    pub fn from_column(mut reader: impl Read, name: impl AsRef<Path>, column: &str) -> Result<Self> {
        Self::read(&mut reader, name.as_ref(), Some(column))
    }

    fn read(reader: &mut dyn Read, path: &Path, column: Option<&str>) -> Result<Self> {
        let text = terms::text(reader, path)?;
        let (layout, terms) = match text.is_json_object() && column.is_none() {
            true => json::read_table(text.whole, path)?,
            false => text.numbers(column)?,
        };
        Self { layout, terms }
            .with_offset(layout.first)
            .map_err(|error| Error::file(path, None, error.to_string()))
    }

    /// The same terms, to be compared with wins and losses: 0 is a loss for the player to move, and any other term a win.
    #[must_use]
    pub fn outcomes(self) -> Self {
        Self { layout: Layout { has_outcomes: true, ..self.layout }, ..self }
    }

    /// Whether the terms are wins and losses, by [`outcomes`](Self::outcomes) or because the file has L and W.
    pub fn are_outcomes(&self) -> bool {
        self.layout.has_outcomes
    }

    /// The same terms, numbered from `offset`.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] if the last index would be beyond `u64`.
    pub fn with_offset(self, offset: u64) -> Result<Self> {
        let span = (self.terms.len() as u64 - 1).checked_mul(self.step().get());
        match span.and_then(|span| span.checked_add(offset)) {
            Some(_) => Ok(Self { layout: Layout { first: offset, ..self.layout }, ..self }),
            None => Err(Error::argument(format!("the last term's index is over the limit of {}", u64::MAX))),
        }
    }

    /// Terms as the data line of an OEIS entry: parted by `, `, and as many as fit in 260 characters.
    ///
    /// ```
    /// assert_eq!(grundy::Terms::data_line([0_u64, 1, 1, 2]), "0, 1, 1, 2");
    /// assert!(grundy::Terms::data_line(0_u64..).ends_with(", 66, 67"));
    /// ```
    pub fn data_line(terms: impl IntoIterator<Item: Into<u64>>) -> String {
        let mut line = String::new();
        for term in terms {
            let next = format!("{}{}", if line.is_empty() { "" } else { ", " }, term.into());
            if line.len() + next.len() > DATA_LINE {
                break;
            }
            line += &next;
        }
        line
    }

    /// The index of the first term.
    pub fn offset(&self) -> u64 {
        self.layout.first
    }

    /// The distance from one index to the next: 1, unless the file is a table of every K-th heap that this crate wrote.
    pub fn step(&self) -> NonZero<u64> {
        self.layout.step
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
        // A file that is wrong from its first terms is told so without computing them all.
        if let Some(difference) = self.differences_among(SCREENED, table, alignment, options)?.next() {
            return Ok(Some(difference));
        }
        Ok(self.differences_among(usize::MAX, table, alignment, options)?.next())
    }

    /// The number of terms that are not their heaps' values.
    ///
    /// # Errors
    /// As for [`compare`](Self::compare).
    pub fn count_differences<G: Game<Position: Heap>>(
        &self,
        table: &mut GrundyTable<G>,
        alignment: Alignment,
        options: &Options,
    ) -> Result<u64> {
        Ok(self.differences_among(usize::MAX, table, alignment, options)?.count() as u64)
    }

    /// Every term that differs from `expected`, taken in order: from [`Zeros`](crate::Zeros), say.
    pub fn differences_from(
        &self,
        expected: impl IntoIterator<Item: Into<u64>>,
    ) -> impl Iterator<Item = Difference> {
        let mut expected = expected.into_iter().map(Into::into);
        self.differing(usize::MAX, move |_| expected.next())
    }

    /// An alignment under which every term fits: the least step up to 8, and the shift nearest to 0 within 32 of it.
    ///
    /// If most of the first terms fit as they are, a term is more likely to be mistyped. Then no step is tried for which the
    /// table would have to grow far.
    ///
    /// # Errors
    /// As for [`GrundyTable::grow`].
    pub fn find_alignment<G: Game<Position: Heap>>(
        &self,
        table: &mut GrundyTable<G>,
        options: &Options,
    ) -> Result<Option<Alignment>> {
        let misfits = self.differences_among(SCREENED, table, Alignment::default(), options)?.count();
        let is_mistyped = 2 * misfits < SCREENED.min(self.terms.len());
        let most = if is_mistyped { table.len().saturating_add(LEAST_SEARCH) } else { u64::MAX };
        for alignment in alignments().filter(|alignment| alignment.heap(self.offset()) < Some(most)) {
            match self.compare(table, alignment, options) {
                Ok(None) => return Ok(Some(alignment)),
                Ok(Some(_)) | Err(Error::InvalidArgument { .. } | Error::BeyondSet { .. }) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(None)
    }

    fn index(&self, place: usize) -> u64 {
        self.offset() + place as u64 * self.step().get()
    }

    /// Those of the first `count` terms that are not what `expected` gives for their index.
    fn differing(
        &self,
        count: usize,
        mut expected: impl FnMut(u64) -> Option<u64>,
    ) -> impl Iterator<Item = Difference> {
        let pairs = self.terms.iter().take(count).enumerate().map(move |(place, &term)| {
            let index = self.index(place);
            Difference { index, term, expected: expected(index) }
        });
        let seen = |term: u64| if self.are_outcomes() { term.min(1) } else { term };
        pairs.filter(move |pair| pair.expected.map(seen) != Some(seen(pair.term)))
    }

    fn differences_among<'a, G: Game<Position: Heap>>(
        &'a self,
        count: usize,
        table: &'a mut GrundyTable<G>,
        alignment: Alignment,
        options: &Options,
    ) -> Result<impl Iterator<Item = Difference> + use<'a, G>> {
        let last = self.index(count.min(self.terms.len()) - 1);
        match alignment.heap(last) {
            Some(heap) => drop(table.grow_until_periodic(heap.saturating_add(1), options)?),
            None if alignment.heap(self.offset()).is_none() => {}
            None => {
                return Err(Error::argument(format!(
                    "the last term's heap is over the limit of {}",
                    u64::MAX
                )));
            }
        }
        Ok(self.differing(count, move |index| table.value(alignment.heap(index)?).ok().map(u64::from)))
    }
}

/// From the plainest on.
fn alignments() -> impl Iterator<Item = Alignment> {
    let shifts = (0..=SHIFTS_TRIED).flat_map(|distance| [distance, -distance]).skip(1);
    let steps = (1..=STEPS_TRIED).filter_map(NonZero::new);
    steps.flat_map(move |step| shifts.clone().map(move |shift| Alignment::new(step, shift)))
}

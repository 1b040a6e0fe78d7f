//! Guesses at the pattern of a sequence: a period, a near period, or recurrences in base 2 or 3.
//!
//! ```
//! use grundy::guess::Guess;
//! use grundy::{GrundyTable, from_fn};
//!
//! // Take at most half of the heap.
//! let game = from_fn(|heap: u64| (1..=heap / 2).map(move |taken| [heap - taken]));
//! let guess = Guess::new(GrundyTable::new(game, 1_000)?.values())?;
//! assert!(guess.recurrences.iter().map(|found| found.to_string()).eq(["g(2n) = n", "g(2n+1) = g(n)"]));
//! # Ok::<(), grundy::Error>(())
//! ```
//!
//! A guess is only observed, and may fail at the next term. It is fitted on the first half of the terms, and must hold on the rest.
//! It is left out if random terms with the same frequencies could have done as well.

mod chance;
mod linear;
mod near;
mod recurrence;

use crate::error::{Error, Result};
use crate::game::{Game, Heap};
use crate::limits::GUESS_TERMS;
use crate::period::observed;
use crate::run::options::Options;
use crate::table::GrundyTable;
use chance::Chance;
pub use near::NearPeriod;
pub use recurrence::Recurrence;

/// The most heaps of a table that are looked at, unless more are asked for.
const DEFAULT_HEAPS: u64 = 100_001;

/// The patterns that a sequence shows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Guess {
    /// How many terms were looked at.
    pub terms: u64,
    /// The least period that holds to the last term.
    pub period: Option<Period>,
    /// The least period that holds for most terms, if it is shorter than that.
    pub near_period: Option<NearPeriod>,
    /// None are sought where there is a period. Those in base 2 come first.
    pub recurrences: Vec<Recurrence>,
    /// The base, if its recurrences give every later term from the first ones. The sequence then looks *regular* in that base.
    pub regular_base: Option<u64>,
}

/// g(n + period) = g(n) + saltus, from n = preperiod to the last term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Period {
    /// The first n for which it holds.
    pub preperiod: u64,
    /// The length of one cycle.
    pub period: u64,
    /// The rise over one period.
    pub saltus: u64,
    /// The terms of the second half, all of which it predicts.
    pub confirmed: u64,
}

/// The terms g(first), g(first + 1), …
struct Sequence {
    terms: Vec<u64>,
    first: u64,
}

impl Guess {
    /// The patterns of g(0), g(1), …: a table's values, a line of a grid, or any numbers.
    ///
    /// # Errors
    /// [`Error::LimitExceeded`] for over 2^24 terms.
    pub fn new(terms: impl IntoIterator<Item: Into<u64>>) -> Result<Self> {
        Self::with_offset(terms, 0)
    }

    /// The same where the first term is g(offset).
    ///
    /// # Errors
    /// As for [`new`](Self::new), and also if an index would be beyond `u64`.
    pub fn with_offset(terms: impl IntoIterator<Item: Into<u64>>, offset: u64) -> Result<Self> {
        let terms = terms.into_iter();
        admit(terms.size_hint().0 as u64)?;
        let terms = Vec::from_iter(terms.take(GUESS_TERMS + 1).map(Into::into));
        admit(terms.len() as u64)?;
        offset.checked_add(terms.len() as u64).ok_or(Error::limit("the last term's index", u64::MAX - 1))?;
        Ok(Sequence { terms, first: offset }.guess())
    }

    /// The patterns of a game's first `len` heaps, to which the table is grown.
    ///
    /// By default that is to heap 100,000, or less for the games where [`search_period`](GrundyTable::search_period) stops sooner.
    ///
    /// # Errors
    /// As for [`new`](Self::new) and [`GrundyTable::grow`].
    pub fn of_table<G: Game<Position: Heap>>(
        table: &mut GrundyTable<G>,
        len: impl Into<Option<u64>>,
        options: &Options,
    ) -> Result<Self> {
        let len = len.into().unwrap_or(table.default_search().min(DEFAULT_HEAPS));
        admit(len)?;
        table.grow_until_periodic(len, options)?;
        Self::new(table.values_in(..len)?)
    }

    /// Whether no pattern was found.
    pub fn is_empty(&self) -> bool {
        self.period.is_none() && self.near_period.is_none() && self.recurrences.is_empty()
    }
}

fn admit(terms: u64) -> Result<()> {
    let limit = GUESS_TERMS as u64;
    if terms > limit { Err(Error::limit("the number of terms for a guess", limit)) } else { Ok(()) }
}

impl Sequence {
    fn guess(&self) -> Guess {
        let chance = Chance::of(&self.terms);
        let period = self.period(&chance);
        let longest = period.map_or(usize::MAX, |found| found.period as usize - 1);
        let near_period = near::find(&self.terms, self.first, longest, &chance);
        let (recurrences, regular_base) =
            if period.is_none() { self.recurrences(&chance) } else { (Vec::new(), None) };
        Guess { terms: self.terms.len() as u64, period, near_period, recurrences, regular_base }
    }

    /// The fewest that decide the sequence, with their base. Or else all that there are.
    fn recurrences(&self, chance: &Chance) -> (Vec<Recurrence>, Option<u64>) {
        let by_base = [2, 3].map(|base| (base, recurrence::find(&self.terms, self.first, base, chance)));
        let complete = by_base.iter().filter(|(_, (_, are_complete))| *are_complete);
        match complete.min_by_key(|(_, (found, _))| found.len()) {
            Some((base, (found, _))) => (found.clone(), Some(*base)),
            None => (by_base.into_iter().flat_map(|(_, (found, _))| found).collect(), None),
        }
    }

    fn period(&self, chance: &Chance) -> Option<Period> {
        let (len, term) = (self.terms.len(), |index: usize| self.terms[index]);
        let shape = observed::plain(len, term).or_else(|| observed::arithmetic(len, term))?;
        let start = shape.preperiod + shape.period;
        chance.rules_out_period(start).then_some(Period {
            preperiod: self.first + shape.preperiod as u64,
            period: shape.period as u64,
            saltus: shape.saltus,
            confirmed: (len - start.max(len / 2)) as u64,
        })
    }
}

/// With `status`, which is always `observed`. A recurrence is its text, and `recurrences_confirmed` has their counts.
#[cfg(feature = "serde")]
impl serde::Serialize for Guess {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;

        let mut fields = serializer.serialize_struct("Guess", 7)?;
        fields.serialize_field("status", "observed")?;
        fields.serialize_field("terms", &self.terms)?;
        fields.serialize_field("period", &self.period)?;
        fields.serialize_field("near_period", &self.near_period)?;
        let (texts, counts): (Vec<_>, Vec<_>) =
            self.recurrences.iter().map(|found| (found.to_string(), found.confirmed)).unzip();
        fields.serialize_field("recurrences", &texts)?;
        fields.serialize_field("recurrences_confirmed", &counts)?;
        fields.serialize_field("regular_base", &self.regular_base)?;
        fields.end()
    }
}

//! The losing heaps alone, which can be far cheaper than the values.

use super::GrundyTable;
use crate::cells::Cells;
use crate::engine::job::Job;
use crate::engine::sets::layers::{Layer, Layers};
use crate::error::{Error, Result};
use crate::game::{Game, Heap, spec_of};
use crate::period::Shape;
use crate::replay::store::Store;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;
use crate::run::workers::Workers;
use crate::spec::{Members, Set, Spec};
use crate::values::Values;

/// A search for a number of zeros starts with this many heaps.
const FIRST_SEARCH: u64 = 256;

/// It goes to this many times the last zero found, and at least to a length that takes a second or two in a hard game.
const REACH: u64 = 64;
const LEAST_SEARCH: u64 = 100_000;
const LEAST_SLOW_SEARCH: u64 = 2_000;

/// The heaps of value 0 below a limit.
///
/// For a sparse infinite subtraction set no other value is computed: the squares take well under one bit a heap.
/// Any other game goes through a [`GrundyTable`], which stops growing once the outcomes are proved periodic.
///
/// ```
/// use grundy::{Options, Subtraction, Zeros};
///
/// let zeros = Zeros::new(Subtraction::squares(), 20, &Options::new())?;
/// assert_eq!(zeros.iter().collect::<Vec<_>>(), [0, 2, 5, 7, 10, 12, 15, 17]);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, derive_more::Debug)]
#[debug("Zeros(..)")]
pub struct Zeros(Source);

#[derive(Clone)]
enum Source {
    /// The first so many of these.
    Listed(Layer, usize),
    /// Those among this many heaps.
    Among(Outcomes, u64),
}

/// The shape may be that of the outcomes alone, so only the zeros among these values mean anything.
#[derive(Clone)]
struct Outcomes {
    store: Store,
    shape: Option<Shape>,
}

impl Outcomes {
    fn of<G: Game<Position: Heap>>(table: &mut GrundyTable<G>, len: u64, options: &Options) -> Result<Self> {
        let shape = table.core.grow_for_zeros(&table.game, len, options)?;
        Ok(Self { store: table.core.store.clone(), shape })
    }

    fn values(&self, len: u64) -> Values<'_> {
        Values::new(&self.store, self.shape, None, (0, len.into()))
    }

    /// The heap of the `count`-th zero, found by halving, since through a proof it may be huge.
    fn heap_of_zero(&self, len: u64, count: u64) -> Option<u64> {
        if self.shape.is_none() {
            return self.values(len).zeros().take(count as usize).last();
        }
        let (mut too_few, mut enough) = (0, len);
        while enough - too_few > 1 {
            let middle = too_few.midpoint(enough);
            let is_enough = self.values(middle).summary().zeros >= count.into();
            *if is_enough { &mut enough } else { &mut too_few } = middle;
        }
        (count > 0).then_some(too_few)
    }
}

impl Zeros {
    /// The zeros among heaps `0..len`.
    ///
    /// # Errors
    /// As for [`GrundyTable::grow_until_periodic`].
    pub fn new<G: Game<Position: Heap>>(game: G, len: u64, options: &Options) -> Result<Self> {
        match sparse_set(&game) {
            Some(members) => {
                Ok(Self(Source::Listed(Self::listed(members, Some(len), options, |_| len)?, usize::MAX)))
            }
            None => Ok(Self(Source::Among(Outcomes::of(&mut GrundyTable::empty(game), len, options)?, len))),
        }
    }

    /// The first `count` zeros, or all of them if there are proved to be fewer below `u64::MAX`.
    ///
    /// ```
    /// use grundy::{Options, Subtraction, Zeros};
    ///
    /// assert_eq!(Zeros::first(Subtraction::squares(), 6, &Options::new())?.iter().last(), Some(12));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    /// Many games seem to have a last zero, so the search gives up with [`Error::TooFewZeros`] at 64 times the last
    /// that it found, or if that is more, at 100,000 heaps (2,000 for a code that leaves over two heaps). Also those of
    /// [`GrundyTable::grow_until_periodic`].
    pub fn first<G: Game<Position: Heap>>(game: G, count: u64, options: &Options) -> Result<Self> {
        let Some(members) = sparse_set(&game) else {
            return GrundyTable::empty(game).first_zeros(count, options);
        };
        let give_up = |zeros: &Layer| give_up_at(zeros.last(), LEAST_SEARCH);
        let len = |zeros: &Layer| if zeros.len() as u64 >= count { 0 } else { give_up(zeros) };
        let zeros = Self::listed(members, None, options, len)?;
        if (zeros.len() as u64) < count {
            return Err(Error::TooFewZeros { found: zeros.len() as u64, heaps: give_up(&zeros) });
        }
        Ok(Self(Source::Listed(zeros, count as usize)))
    }

    /// Lists zeros until there are as many heaps as `len` asks for, given the zeros so far.
    fn listed(
        members: Members,
        total: Option<u64>,
        options: &Options,
        len: impl Fn(&Layer) -> u64,
    ) -> Result<Layer> {
        let mut workers = Workers::new(options.checked_threads()?);
        let mut budget = Budget::new(options.memory_limit, 0);
        let mut reporter = Reporter::new(options, total);
        let mut watcher = |done: usize, _: &Cells| reporter.report(done as u64);
        let job = &mut Job::new(&mut budget, &mut workers, &mut watcher);
        let len = |zeros: &Layer| len(zeros).try_into().unwrap_or(usize::MAX);
        Layers::new(members).zeros(len, job)
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        match &self.0 {
            Source::Listed(layer, most) => layer.len().min(*most) as u64,
            Source::Among(outcomes, len) => outcomes.values(*len).summary().zeros as u64,
        }
    }

    /// The heaps, ascending.
    pub fn iter(&self) -> impl Iterator<Item = u64> {
        let heaps: Box<dyn Iterator<Item = u64> + Send + Sync> = match &self.0 {
            Source::Listed(layer, most) => Box::new(layer.iter().take(*most)),
            Source::Among(outcomes, len) => Box::new(outcomes.values(*len).zeros()),
        };
        heaps
    }
}

impl<G: Game<Position: Heap>> GrundyTable<G> {
    /// [`Zeros::first`], from this table, which grows as far as it must.
    ///
    /// # Errors
    /// As for [`Zeros::first`].
    pub fn first_zeros(&mut self, count: u64, options: &Options) -> Result<Zeros> {
        let all = self.core.spec.as_ref().map_or(u64::MAX, Spec::last_heap).saturating_add(1);
        let is_slow = self.core.spec.as_ref().is_some_and(|spec| spec.most_parts() > 2);
        let least = if is_slow { LEAST_SLOW_SEARCH } else { LEAST_SEARCH };
        let mut len = FIRST_SEARCH.min(all);
        loop {
            let outcomes = Outcomes::of(self, len, options)?;
            let known = if outcomes.shape.is_some() { u64::MAX } else { len };
            let (found, last) = match outcomes.values(known).summary() {
                summary if summary.zeros < count.into() => (summary.zeros as u64, summary.last_zero),
                _ => (count, outcomes.heap_of_zero(known, count)),
            };
            if found == count || outcomes.shape.is_some() {
                return Ok(Zeros(Source::Among(outcomes, last.map_or(0, |last| last + 1))));
            }
            if len >= give_up_at(last, least).min(all) {
                return Err(Error::TooFewZeros { found, heaps: len });
            }
            len = give_up_at(last, least).min(len + len / 4).min(all);
        }
    }
}

/// The heaps at which a search for more zeros gives up.
fn give_up_at(last_zero: Option<u64>, least: u64) -> u64 {
    last_zero.unwrap_or(0).saturating_mul(REACH).max(least)
}

/// The members of a set whose zeros are best found alone.
fn sparse_set(game: &impl Game) -> Option<Members> {
    match spec_of(&game)? {
        Spec::Subtraction(set) if !matches!(set, Set::Finite(_) | Set::Start(..) | Set::Primes) => {
            Some(set.members())
        }
        Spec::Sequence(sequence) => Some(sequence.0()),
        _ => None,
    }
}

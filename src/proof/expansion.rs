//! The expansion of a subtraction set. `docs/proofs.md` has the argument.

use super::period::ProvedPeriod;
use crate::cells::with_cells;
use crate::error::{Error, Result};
use crate::period::Shape;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;
use crate::spec::Spec;

/// Values compared between two looks at the clock.
const COMPARED_PER_LOOK: usize = 1 << 18;

/// The moves that could be added to a subtraction set without changing a value, its own among them.
///
/// ```
/// use grundy::{Options, ProvedPeriod, Subtraction};
///
/// let period = ProvedPeriod::find(Subtraction::new([2, 5, 7])?, 100)?.unwrap();
/// let expansion = period.expansion(&Options::new())?;
/// assert!(expansion.iter().take(8).eq([2, 5, 7, 11, 15, 17, 20, 24]));
/// assert!(expansion.contains(11 + 22_000));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expansion {
    /// Those below the end of the first period, ascending.
    members: Vec<u64>,
    shape: Shape,
}

impl Expansion {
    /// Whether taking so many tokens would change no value.
    pub fn contains(&self, taken: u64) -> bool {
        self.members.binary_search(&(self.shape.counterpart(taken) as u64)).is_ok()
    }

    /// The members, ascending, as far as `u64` goes.
    pub fn iter(&self) -> impl Iterator<Item = u64> {
        let cycle = &self.members[self.members.partition_point(|&member| member < self.preperiod())..];
        let later = (1_u64..).take_while(|_| !cycle.is_empty()).flat_map(move |cycles| {
            cycle.iter().map(move |member| cycles.checked_mul(self.period())?.checked_add(*member))
        });
        self.members.iter().copied().chain(later.map_while(|member| member))
    }

    /// From this number on, one is a member just if the one a period later is. It need not be the least such.
    pub fn preperiod(&self) -> u64 {
        self.shape.preperiod as u64
    }

    /// The period of the game's values.
    pub fn period(&self) -> u64 {
        self.shape.period as u64
    }
}

impl ProvedPeriod {
    /// The expansion of a finite subtraction set, with or without a seed. For each of its members up to the end of the
    /// first period, that many values are compared.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] for any other game, [`Error::Cancelled`] and [`Error::OutOfMemory`].
    pub fn expansion(&self, options: &Options) -> Result<Expansion> {
        let seed: &[u64] = match &self.spec {
            Spec::Subtraction(_) => &[],
            Spec::Seeded(set) => &set.seed,
            _ => return Err(Error::argument("only a subtraction set has an expansion")),
        };
        let values = self.proof.shape;
        let cells = &*self.store.stored(values.preperiod + values.period, options)?;
        let (shape, end) =
            (Shape { preperiod: values.preperiod + seed.len(), ..values }, values.preperiod + values.period);
        let (mut members, mut budget) = (Vec::new(), Budget::new(options.memory_limit, cells.bytes() as u64));
        let (mut reporter, mut compared) = (Reporter::new(options, Some((end + seed.len()) as u64)), 0);
        with_cells!(cells, value_of => for taken in 1..end + seed.len() {
            let value = |heap: usize| u64::from(value_of(values.counterpart(heap as u64)));
            let mut from_seed = (1..=taken).zip(seed.iter().rev());
            let is_equal = from_seed.any(|(below, &seeded)| value(taken - below) == seeded)
                || (0..end).inspect(|_| compared += 1).any(|heap| u64::from(value_of(heap)) == value(heap + taken));
            if !is_equal {
                budget.reserve_more(&mut members, 1)?;
                members.push(taken as u64);
            }
            compared += seed.len().min(taken);
            if compared >= COMPARED_PER_LOOK {
                compared = 0;
                reporter.report(taken as u64)?;
            }
        });
        Ok(Expansion { members, shape })
    }
}

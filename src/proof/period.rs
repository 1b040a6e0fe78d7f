//! A proved period, and the answers that it gives for heaps of any size.

use std::ops::RangeBounds;
#[cfg(feature = "serde")]
use std::sync::Arc;

use num_bigint::BigUint;

#[cfg(doc)]
use crate::error::Error;
use crate::error::{Result, VALUE_TOO_LARGE};
#[cfg(feature = "serde")]
use crate::formats::certificate::Fields;
use crate::game::{Game, Heap, Seal, spec_of};
use crate::games::Ruleset;
use crate::number::natural::Natural;
use crate::number::nimber::Nimber;
use crate::period::theorem::{Proof, Theorem};
use crate::play::{AnyHeap, Move, Player, Quota, narrowed, widened};
use crate::replay::store::Store;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::spec::Spec;
use crate::table::GrundyTable;
use crate::values::{Values, bounds, exceptions_of};

/// A proof that G(n + period) = G(n) + saltus for every heap n from the preperiod on. Only computed values make one.
///
/// It answers for every heap, given as a `u64` or a [`Natural`]. It shares the values with its table. If that streamed, an
/// answer takes up to about a second.
///
/// ```
/// use grundy::{Natural, Nimber, Octal, ProvedPeriod, Ruleset};
///
/// let period = ProvedPeriod::find("0.137".parse::<Octal>()?, 1_000)?.unwrap();
/// assert_eq!((period.preperiod(), period.period()), (52, 34));
/// assert_eq!(period.exceptions().collect::<Vec<_>>(), [0, 14, 16, 17, 31, 34, 51]);
/// assert_eq!(period.value(14), Nimber(0));
///
/// let sum: [Natural; 2] = ["10^100".parse()?, "7".parse()?];
/// let after = period.winning_move(&sum).unwrap().apply(&sum);
/// assert_eq!(period.value_of_sum(&after), Nimber(0));
///
/// let nim = ProvedPeriod::find("Nim".parse::<Ruleset>()?, 10)?.unwrap();
/// assert_eq!((nim.period(), nim.saltus()), (1, 1));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, derive_more::Debug)]
#[debug("ProvedPeriod({rule}, {proof:?})")]
pub struct ProvedPeriod {
    pub(super) rule: Ruleset,
    pub(super) spec: Spec,
    pub(super) store: Store,
    pub(super) proof: Proof,
    /// The certificate that a stream's proof was read from, since making it again could take as long as the proof.
    #[cfg(feature = "serde")]
    pub(super) source: Option<Arc<Fields>>,
}

impl<G: Game> GrundyTable<G> {
    /// The least period, with any saltus, if the values so far prove it.
    ///
    /// A proof needs to know the rules, so a closure or a `Game` of yours has none: see
    /// [`observed_period`](Self::observed_period).
    pub fn proof(&self) -> Option<ProvedPeriod> {
        let (proof, rule) = (self.core.argument()?, Ruleset::from_spec(self.game().built_in(Seal)?)?);
        Some(ProvedPeriod {
            spec: spec_of(&rule)?,
            rule,
            store: self.core.store.clone(),
            proof,
            #[cfg(feature = "serde")]
            source: None,
        })
    }

    /// The same, but only if the values themselves repeat. With a saltus it is `None`.
    pub fn proved_period(&self) -> Option<ProvedPeriod> {
        self.proof().filter(|proof| proof.saltus() == 0)
    }
}

impl ProvedPeriod {
    /// The proof, if at most `len` values give one. It computes little more than the proof needs, and streams where that
    /// pays. For progress, limits or a checkpoint, [grow a table](GrundyTable::grow_until_periodic) and take its
    /// [`proof`](GrundyTable::proof).
    ///
    /// # Errors
    /// As for [`GrundyTable::grow_until_periodic`].
    pub fn find<G: Game<Position: Heap>>(game: G, len: u64) -> Result<Option<Self>> {
        let mut table = GrundyTable::empty(game);
        if table.can_prove_period() {
            table.grow_until_periodic(len, &Options::new())?;
        }
        Ok(table.proof())
    }

    /// The game.
    pub fn rule(&self) -> &Ruleset {
        &self.rule
    }

    /// The first heap from which the period holds.
    pub fn preperiod(&self) -> u64 {
        self.proof.shape.preperiod as u64
    }

    /// The least period.
    pub fn period(&self) -> u64 {
        self.proof.shape.period as u64
    }

    /// The rise over one period: 0 if the values themselves repeat.
    pub fn saltus(&self) -> u64 {
        self.proof.shape.saltus
    }

    /// The heaps, ascending, whose values differ from the period continued backwards.
    pub fn exceptions(&self) -> impl Iterator<Item = u64> {
        exceptions_of(&self.store, self.proof.shape)
    }

    /// The number of values that the proof rests on.
    pub fn heaps(&self) -> u64 {
        self.proof.heaps as u64
    }

    /// The argument that proves it.
    pub fn theorem(&self) -> Theorem {
        self.proof.theorem
    }

    /// The value of any heap. It is a [`Natural`], since a saltus can take it beyond `u64`: in Lasker's Nim, heap 2^64 − 1 has
    /// the value 2^64. It compares with a [`Nimber`].
    pub fn value(&self, heap: impl AnyHeap) -> Natural {
        self.value_of_sum(&[heap])
    }

    /// The values of any range of heaps. An open range goes on to `u64::MAX`, or as far as its values fit.
    ///
    /// # Errors
    /// [`Error::LimitExceeded`] if a saltus takes one beyond `u64`.
    pub fn values_in(&self, heaps: impl RangeBounds<u64>) -> Result<Values<'_>> {
        let overflow = self.proof.shape.first_overflow(self.store.cells());
        let (start, end) = bounds(heaps, overflow);
        let values = Values::new(&self.store, Some(self.proof.shape), Some(&self.spec), (start, end));
        if end <= overflow.max(start) { Ok(values) } else { Err(VALUE_TOO_LARGE) }
    }

    /// The value of a sum of heaps. The player to move wins unless it is 0.
    pub fn value_of_sum(&self, sum: &[impl AnyHeap]) -> Natural {
        Natural(self.player().value_of_sum(&widened(sum)).expect("a proof answers for every heap"))
    }

    /// A move that leaves the sum at 0, if the player to move wins.
    pub fn winning_move<H: AnyHeap>(&self, sum: &[H]) -> Option<Move<H::Part>> {
        let options = Options::new().memory_limit(u64::MAX);
        self.one_move(sum, Nimber::ZERO.into(), &options)
            .expect("a move to a smaller value needs little memory")
    }

    /// Every move that leaves the sum at 0, without repeats.
    ///
    /// # Errors
    /// [`Error::LimitExceeded`] if there are over a million, as there often are when a huge heap can be split. Also
    /// [`Error::OutOfMemory`]: a proof that streamed may have to store its preperiod and its first period for this.
    pub fn winning_moves<H: AnyHeap>(&self, sum: &[H]) -> Result<Vec<Move<H::Part>>> {
        self.winning_moves_within(sum, &Options::new())
    }

    /// The same, where the values and the moves together keep to the memory limit of `options`.
    ///
    /// # Errors
    /// As for [`winning_moves`](Self::winning_moves), and [`Error::Cancelled`].
    pub fn winning_moves_within<H: AnyHeap>(
        &self,
        sum: &[H],
        options: &Options,
    ) -> Result<Vec<Move<H::Part>>> {
        let quota = Quota::all(Budget::new(options.memory_limit, self.store.bytes() as u64));
        self.player().moves(&self.rule, &widened(sum), BigUint::ZERO, quota, options).map(narrowed::<_, H>)
    }

    /// A move that leaves the sum at `value`, if there is one. There always is for a smaller value.
    ///
    /// # Errors
    /// For a larger value, [`Error::OutOfMemory`] as from [`winning_moves`](Self::winning_moves).
    pub fn move_to<H: AnyHeap>(&self, sum: &[H], value: impl Into<Natural>) -> Result<Option<Move<H::Part>>> {
        self.one_move(sum, value.into(), &Options::new())
    }

    fn one_move<H: AnyHeap>(
        &self,
        sum: &[H],
        value: Natural,
        options: &Options,
    ) -> Result<Option<Move<H::Part>>> {
        Ok(narrowed::<_, H>(self.player().moves(
            &self.rule,
            &widened(sum),
            value.0,
            Quota::one(),
            options,
        )?)
        .pop())
    }

    fn player(&self) -> Player<'_> {
        Player { spec: Some(&self.spec), store: &self.store, proof: Some(self.proof) }
    }
}

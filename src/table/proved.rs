//! Proved periods, and the answers that they give for heaps of any size.

use std::fmt;
use std::ops::RangeBounds;
use std::sync::Arc;

use num_bigint::BigUint;

use super::GrundyTable;
use crate::cells::Cells;
use crate::error::Result;
use crate::game::{Game, Heap};
use crate::number::natural::Natural;
use crate::number::nimber::Nimber;
use crate::period::proof::{Proof, Theorem};
use crate::play::through_proof::Player;
use crate::play::{Move, Quota};
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::spec::Spec;
use crate::values::{Values, bounds};

/// A proof, with the rule and the values that it is about. It shares the values with its table.
#[derive(Clone)]
pub(super) struct Proved {
    pub(super) spec: Spec,
    pub(super) cells: Arc<Cells>,
    pub(super) proof: Proof,
}

impl Proved {
    fn player(&self) -> Player<'_> {
        Player { spec: &self.spec, cells: &self.cells, proof: self.proof }
    }

    pub(super) fn value(&self, heap: &Natural) -> Natural {
        Natural(self.player().value(&heap.0))
    }

    pub(super) fn moves(&self, sum: &[u64], goal: Nimber, quota: Quota) -> Result<Vec<Move<u64>>> {
        let sum: Vec<BigUint> = sum.iter().map(|&heap| heap.into()).collect();
        let narrow = |heap: BigUint| heap.try_into().expect("no move leaves a larger heap");
        Ok(self
            .player()
            .moves(&sum, goal.0.into(), quota)?
            .into_iter()
            .map(|found| found.map(narrow))
            .collect())
    }

    pub(super) fn large_moves(
        &self,
        sum: &[Natural],
        goal: BigUint,
        quota: Quota,
    ) -> Result<Vec<Move<Natural>>> {
        let sum: Vec<BigUint> = sum.iter().map(|heap| heap.0.clone()).collect();
        Ok(self.player().moves(&sum, goal, quota)?.into_iter().map(|found| found.map(Natural)).collect())
    }
}

const VALUE_FITS: &str = "a value is beyond u64; use `large_value`";
const ONE_FITS: &str = "a single move is never refused";

impl fmt::Debug for Proved {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.proof.fmt(formatter)
    }
}

/// A proof that G(n + period) = G(n) for every heap n from the preperiod on. Only computed values can make one.
///
/// ```
/// use grundy::{Natural, Nimber, Octal, ProvedPeriod};
///
/// let period = ProvedPeriod::find("0.137".parse::<Octal>()?, 1_000)?.unwrap();
/// assert_eq!((period.preperiod(), period.period()), (52, 34));
/// assert_eq!(period.exceptions().collect::<Vec<_>>(), [0, 14, 16, 17, 31, 34, 51]);
/// assert_eq!(period.value(14), Nimber(0));
///
/// let sum: [Natural; 2] = ["10^100".parse()?, "7".parse()?];
/// let after = period.large_winning_move(&sum).unwrap().apply(&sum);
/// assert_eq!(period.large_value(&after), Natural::from(0));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ProvedPeriod(pub(super) Proved);

/// A proof that G(n + period) = G(n) + saltus for every heap n from the preperiod on, with a positive saltus.
/// Only computed values can make one.
///
/// A code's value is less than twice its heap, so from heap 2^63 on it may not fit a [`Nimber`]: in Lasker's Nim, heap
/// 2^64 − 1 has the value 2^64. [`large_value`](Self::large_value) and the moves take any heap.
///
/// ```
/// use grundy::{Nimber, ProvedArithmeticPeriod, Ruleset};
///
/// let nim = ProvedArithmeticPeriod::find("Nim".parse::<Ruleset>()?, 10)?.unwrap();
/// assert_eq!(nim.value(u64::MAX), Nimber(u64::MAX));
/// assert_eq!(nim.winning_move(&[3, 4, 5]).unwrap().to, [1]);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ProvedArithmeticPeriod(pub(super) Proved);

impl ProvedPeriod {
    /// All winning moves. They and the values together keep to the memory limit of `options`.
    pub(crate) fn moves_within(&self, sum: &[Natural], options: &Options) -> Result<Vec<Move<Natural>>> {
        self.0.large_moves(
            sum,
            BigUint::ZERO,
            Quota::all(Budget::new(options.memory_limit, self.0.cells.bytes() as u64)),
        )
    }

    #[cfg(feature = "serde")]
    pub(crate) fn cells(&self) -> &Cells {
        &self.0.cells
    }
}

impl ProvedArithmeticPeriod {
    /// The rise over one period.
    pub fn saltus(&self) -> u64 {
        self.0.proof.shape.saltus
    }
}

macro_rules! proved {
    ($($kind:ty: $of_table:ident),*) => {$(
        impl $kind {
            /// The proof, if at most `len` values give one. It computes little more than the proof needs.
            ///
            /// # Errors
            /// As for [`GrundyTable::grow_until_periodic`], which also takes [`Options`].
            pub fn find<G: Game<Position: Heap>>(game: G, len: u64) -> Result<Option<Self>> {
                let mut table = GrundyTable::empty(game);
                if table.can_prove_period() {
                    table.grow_until_periodic(len, &Options::new())?;
                }
                Ok(table.$of_table())
            }

            /// The first heap from which the period holds.
            pub fn preperiod(&self) -> u64 {
                self.0.proof.shape.preperiod as u64
            }

            /// The least period.
            pub fn period(&self) -> u64 {
                self.0.proof.shape.period as u64
            }

            /// The heaps, ascending, whose values differ from the period continued backwards.
            pub fn exceptions(&self) -> impl Iterator<Item = u64> {
                self.0.proof.shape.exceptions_among(|heap| self.0.cells.get(heap).into())
            }

            /// The number of values that the proof rests on: a table of this length finds it.
            pub fn heaps(&self) -> u64 {
                self.0.proof.heaps as u64
            }

            /// The argument that proves it.
            pub fn theorem(&self) -> Theorem {
                self.0.proof.theorem
            }

            /// The value of any heap.
            ///
            /// # Panics
            /// If a saltus takes it beyond `u64`. [`GrundyTable::value`] gives an error instead.
            pub fn value(&self, heap: u64) -> Nimber {
                Nimber(self.0.proof.shape.value(&self.0.cells, heap).expect(VALUE_FITS))
            }

            /// The values of any range of heaps. An open range goes on to `u64::MAX`, or as far as its values fit.
            ///
            /// # Panics
            /// If a saltus takes one beyond `u64`. [`GrundyTable::values_in`] gives an error instead.
            pub fn values_in(&self, heaps: impl RangeBounds<u64>) -> Values<'_> {
                let overflow = self.0.proof.shape.first_overflow(&self.0.cells);
                let (start, end) = bounds(heaps, overflow);
                assert!(end <= overflow.max(start), "{VALUE_FITS}");
                Values::new(&self.0.cells, Some(self.0.proof.shape), Some(&self.0.spec), (start, end))
            }

            /// The value of a sum of heaps. The player to move wins unless it is 0.
            ///
            /// # Panics
            /// As for [`value`](Self::value).
            pub fn value_of_sum(&self, sum: &[u64]) -> Nimber {
                sum.iter().map(|&heap| self.value(heap)).sum()
            }

            /// A move that leaves the sum at 0, if the player to move wins.
            pub fn winning_move(&self, sum: &[u64]) -> Option<Move<u64>> {
                self.move_to(sum, Nimber::ZERO)
            }

            /// Every move that leaves the sum at 0, without repeats.
            ///
            /// # Errors
            /// [`Error::LimitExceeded`](crate::Error::LimitExceeded) if there are over a million, as there often
            /// are when a huge heap can be split, and [`Error::OutOfMemory`](crate::Error::OutOfMemory).
            pub fn winning_moves(&self, sum: &[u64]) -> Result<Vec<Move<u64>>> {
                self.0.moves(sum, Nimber::ZERO, Quota::all(Budget::default()))
            }

            /// A move that leaves the sum at `value`, if there is one. There always is for a smaller value.
            pub fn move_to(&self, sum: &[u64], value: Nimber) -> Option<Move<u64>> {
                self.0.moves(sum, value, Quota::one()).expect(ONE_FITS).pop()
            }

            /// [`value_of_sum`](Self::value_of_sum) for heaps of any size.
            pub fn large_value(&self, sum: &[Natural]) -> Natural {
                Natural(sum.iter().fold(BigUint::ZERO, |total, heap| total ^ self.0.player().value(&heap.0)))
            }

            /// [`winning_move`](Self::winning_move) for heaps of any size.
            pub fn large_winning_move(&self, sum: &[Natural]) -> Option<Move<Natural>> {
                self.0.large_moves(sum, BigUint::ZERO, Quota::one()).expect(ONE_FITS).pop()
            }

            /// [`winning_moves`](Self::winning_moves) for heaps of any size.
            ///
            /// # Errors
            /// As for [`winning_moves`](Self::winning_moves).
            pub fn large_winning_moves(&self, sum: &[Natural]) -> Result<Vec<Move<Natural>>> {
                self.0.large_moves(sum, BigUint::ZERO, Quota::all(Budget::default()))
            }
        }
    )*};
}

proved!(ProvedPeriod: proved_period, ProvedArithmeticPeriod: proved_arithmetic_period);

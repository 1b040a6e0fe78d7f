//! Proved periods, and the answers that they give for heaps of any size.

use std::fmt;
use std::ops::RangeBounds;
use std::sync::Arc;

use num_bigint::BigUint;

use crate::cells::Cells;
use crate::error::Result;
use crate::number::natural::Natural;
use crate::number::nimber::Nimber;
use crate::period::proof::{Proof, Theorem};
use crate::play::through_proof::Player;
use crate::play::{Move, Wanted};
use crate::spec::Spec;
use crate::values::{Values, bounds};

/// A proof, with the rule and the values that it is about. It shares the values with its table.
#[derive(Clone)]
pub(crate) struct Proved {
    pub(crate) spec: Spec,
    pub(crate) cells: Arc<Cells>,
    pub(crate) proof: Proof,
}

impl Proved {
    fn player(&self) -> Player<'_> {
        Player { spec: &self.spec, cells: &self.cells, proof: self.proof }
    }

    pub(crate) fn moves(&self, sum: &[u64], goal: Nimber, wanted: Wanted) -> Result<Vec<Move<u64>>> {
        let sum: Vec<BigUint> = sum.iter().map(|&heap| heap.into()).collect();
        let moves = self.player().moves(&sum, goal.0.into(), wanted)?;
        // No move leaves a larger heap than it started from.
        Ok(moves.into_iter().map(|found| found.map(|heap| heap.try_into().unwrap_or(u64::MAX))).collect())
    }

    fn large_moves(&self, sum: &[Natural], wanted: Wanted) -> Result<Vec<Move<Natural>>> {
        let sum: Vec<BigUint> = sum.iter().map(|heap| heap.0.clone()).collect();
        Ok(self
            .player()
            .moves(&sum, BigUint::ZERO, wanted)?
            .into_iter()
            .map(|found| found.map(Natural))
            .collect())
    }
}

impl fmt::Debug for Proved {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.proof.fmt(formatter)
    }
}

/// A proof that G(n + period) = G(n) for every heap n from the preperiod on. Only a table can make one.
///
/// ```
/// use grundy::{GrundyTable, Natural, Nimber, Octal};
///
/// let period = GrundyTable::new("0.137".parse::<Octal>()?, 1_000)?.proved_period().unwrap();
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
pub struct ProvedPeriod(pub(crate) Proved);

/// A proof that G(n + period) = G(n) + saltus for every heap n from the preperiod on, with a positive saltus.
/// Only a table can make one.
///
/// ```
/// use grundy::{GrundyTable, Nimber, Ruleset};
///
/// let nim = GrundyTable::new("Nim".parse::<Ruleset>()?, 10)?.proved_arithmetic_period().unwrap();
/// assert_eq!(nim.value(u64::MAX), Nimber(u64::MAX));
/// assert_eq!(nim.winning_move(&[3, 4, 5]).unwrap().to, [1]);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ProvedArithmeticPeriod(pub(crate) Proved);

impl ProvedArithmeticPeriod {
    /// The rise over one period.
    pub fn saltus(&self) -> u64 {
        self.0.proof.shape.saltus
    }
}

macro_rules! proved {
    ($($kind:ty),*) => {$(
        impl $kind {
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

            /// The number of values that the proof rests on: those of the heaps below this.
            pub fn heaps(&self) -> u64 {
                self.0.proof.heaps as u64
            }

            /// The argument that proves it.
            pub fn theorem(&self) -> Theorem {
                self.0.proof.theorem
            }

            /// The value of any heap.
            pub fn value(&self, heap: u64) -> Nimber {
                Nimber(self.0.proof.shape.value(&self.0.cells, heap))
            }

            /// The values of any range of heaps. An open range goes on to `u64::MAX`.
            pub fn values_in(&self, heaps: impl RangeBounds<u64>) -> Values<'_> {
                Values::new(&self.0.cells, Some(self.0.proof.shape), Some(&self.0.spec), bounds(heaps, 1 << 64))
            }

            /// The value of a sum of heaps. The player to move wins unless it is 0.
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
            /// are when a huge heap can be split.
            pub fn winning_moves(&self, sum: &[u64]) -> Result<Vec<Move<u64>>> {
                self.0.moves(sum, Nimber::ZERO, Wanted::All)
            }

            /// A move that leaves the sum at `value`, if there is one. There always is for a smaller value.
            pub fn move_to(&self, sum: &[u64], value: Nimber) -> Option<Move<u64>> {
                self.0.moves(sum, value, Wanted::One).ok()?.pop()
            }

            /// [`value_of_sum`](Self::value_of_sum) for heaps of any size.
            pub fn large_value(&self, sum: &[Natural]) -> Natural {
                Natural(sum.iter().fold(BigUint::ZERO, |total, heap| total ^ self.0.player().value(&heap.0)))
            }

            /// [`winning_move`](Self::winning_move) for heaps of any size.
            pub fn large_winning_move(&self, sum: &[Natural]) -> Option<Move<Natural>> {
                self.0.large_moves(sum, Wanted::One).ok()?.pop()
            }

            /// [`winning_moves`](Self::winning_moves) for heaps of any size.
            ///
            /// # Errors
            /// [`Error::LimitExceeded`](crate::Error::LimitExceeded) if there are over a million.
            pub fn large_winning_moves(&self, sum: &[Natural]) -> Result<Vec<Move<Natural>>> {
                self.0.large_moves(sum, Wanted::All)
            }
        }
    )*};
}

proved!(ProvedPeriod, ProvedArithmeticPeriod);

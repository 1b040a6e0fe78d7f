//! The periods of a table.

use super::GrundyTable;
use super::proved::{Proved, ProvedArithmeticPeriod, ProvedPeriod};
use crate::cells::with_cells;
use crate::period::Shape;
use crate::period::automaton::Verdict;
use crate::period::growth::{may_have_plain_period, may_have_saltus};
use crate::period::observed::{self, ObservedArithmeticPeriod, ObservedPeriod};
use crate::period::proof::{self, Proof, Theorem};
use crate::period::report::{Pattern, PeriodReport};

impl<G> GrundyTable<G> {
    /// Whether a theorem covers the game, so that enough values would prove its period if it has one.
    pub fn can_prove_period(&self) -> bool {
        self.spec.as_ref().is_some_and(proof::is_provable)
    }

    /// The theorems that cover the game. The sparse-space criterion takes a [`Stream`](crate::stream::Stream).
    pub fn theorems(&self) -> Vec<Theorem> {
        self.spec.iter().flat_map(proof::theorems).collect()
    }

    /// The least period and preperiod, if the values held prove them.
    ///
    /// Codes and finite subtraction sets can be proved periodic. Your own games cannot, since a proof needs
    /// to know the rules: see [`observed_period`](Self::observed_period).
    pub fn proved_period(&self) -> Option<ProvedPeriod> {
        self.proved().filter(|proved| proved.proof.shape.saltus == 0).map(ProvedPeriod)
    }

    /// The least arithmetic period, if the values held prove it.
    ///
    /// All-but games can have one, and so can codes without `!` that have repeating digits or leave over two heaps.
    pub fn proved_arithmetic_period(&self) -> Option<ProvedArithmeticPeriod> {
        self.proved().filter(|proved| proved.proof.shape.saltus > 0).map(ProvedArithmeticPeriod)
    }

    /// The least period that the values held show, for any game. It may fail beyond the table.
    /// `None` if the rules show that the values are unbounded.
    pub fn observed_period(&self) -> Option<ObservedPeriod> {
        let find = || with_cells!(&*self.cells, value_of => ObservedPeriod::of(self.cells.len(), value_of));
        may_have_plain_period(self.spec.as_ref()).then(find)?
    }

    /// The least arithmetic period that the values held show, for any game. It may fail beyond the table.
    /// `None` if the rules allow no saltus, as for any [`Octal`](crate::Octal) or [`Subtraction`](crate::Subtraction), or
    /// if the automaton refutes it.
    pub fn observed_arithmetic_period(&self) -> Option<ObservedArithmeticPeriod> {
        let find = || ObservedArithmeticPeriod::of(self.cells.len(), |heap| self.cells.get(heap).into());
        let is_refuted = || matches!(self.judged(), Some((_, Verdict::FailsBy(_))));
        (may_have_saltus(self.spec.as_ref()) && !is_refuted()).then(find)?
    }

    /// The proved period of the values, or else the observed one, plain or arithmetic.
    pub fn period_report(&self) -> PeriodReport {
        let (len, spec) = (self.cells.len(), self.spec.as_ref());
        let judged = self.proof().is_none().then(|| self.judged()).flatten();
        if let Some((shape, Verdict::FailsBy(heap))) = judged {
            return PeriodReport {
                refuted: Some((Pattern::of(shape), heap)),
                ..PeriodReport::nothing(len as u64)
            };
        }
        let report = with_cells!(&*self.cells, value_of => {
            let term = |heap: usize| u64::from(value_of(heap));
            let plain = || may_have_plain_period(spec).then(|| observed::plain(len, value_of))?;
            let arithmetic = || may_have_saltus(spec).then(|| observed::arithmetic(len, term))?;
            PeriodReport::new(self.proof(), || plain().or_else(arithmetic), len, term)
        });
        PeriodReport { gave_up: matches!(judged, Some((_, Verdict::GaveUp))), ..report }
    }

    /// The proved period of wins and losses, or else the observed one.
    ///
    /// ```
    /// use grundy::{Finding, GrundyTable, Subtraction};
    ///
    /// let table = GrundyTable::new(Subtraction::new([4, 6, 11, 14])?, 1_000)?;
    /// assert_eq!(table.proved_period().unwrap().period(), 34);
    /// assert!(matches!(table.outcome_report().finding, Finding::Proved(pattern, _) if pattern.period() == 17));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn outcome_report(&self) -> PeriodReport {
        let len = self.cells.len();
        with_cells!(&*self.cells, value_of => {
            let wins = |heap: usize| u64::from(value_of(heap) != 0);
            PeriodReport::new(self.outcome_proof(), || observed::plain(len, wins), len, wins)
        })
    }

    pub(crate) fn proof(&self) -> Option<Proof> {
        *self.proof.get_or_init(|| proof::of_values(self.spec.as_ref()?, &self.cells, &self.verdict))
    }

    fn judged(&self) -> Option<(Shape, Verdict)> {
        proof::judged(self.spec.as_ref()?, &self.cells, &self.verdict)
    }

    pub(super) fn outcome_proof(&self) -> Option<Proof> {
        proof::of_outcomes(self.spec.as_ref()?, &self.cells, || self.proof())
    }

    pub(super) fn proved(&self) -> Option<Proved> {
        Some(Proved { proof: self.proof()?, spec: self.spec.clone()?, cells: self.cells.clone() })
    }
}

//! The periods of a table.

use super::GrundyTable;
use super::grow::Goal;
use super::stream::exceptions;
use crate::cells::with_cells;

use crate::error::Result;
use crate::game::{Game, Heap, Seal};
use crate::period::automaton::Verdict;
use crate::period::growth::{may_have_plain_period, may_have_saltus};
use crate::period::observed::{self, ObservedPeriod};
use crate::period::report::{Pattern, PeriodReport};
use crate::period::theorem::{Proof, Theorem};
use crate::period::{Shape, proof};
use crate::replay::course::Course;
use crate::run::options::Options;
use crate::spec::{Code, Spec};
use crate::values::exceptions_of;

impl<G: Game<Position: Heap>> GrundyTable<G> {
    /// Grows the table until it proves a period or has `len` heaps, and reports what it found. A longer table is
    /// [cut](Self::truncate) first, so that a checkpoint does not change the answer.
    ///
    /// Without a `len` it uses the heaps that it has, and goes to heap 10^6 at least. For games that are slower that is
    /// less: 50,000 for octal codes by residue, and 5,000 for other codes that are not octal, and for your own games.
    ///
    /// ```
    /// use grundy::{GrundyTable, Octal, Options};
    ///
    /// let report = GrundyTable::empty("Kayles".parse::<Octal>()?).search_period(None, &Options::new())?;
    /// assert_eq!((report.finding.status(), report.pattern().unwrap().period()), ("proved", 12));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`grow_until_periodic`](Self::grow_until_periodic).
    pub fn search_period(&mut self, len: impl Into<Option<u64>>, options: &Options) -> Result<PeriodReport> {
        let len = self.cut_for_search(len.into())?;
        self.grow_until_periodic(len, options)?;
        self.report(options)
    }

    /// The same for the period of wins and losses, which may be proved far sooner. It stores the values.
    ///
    /// ```
    /// use grundy::{GrundyTable, Options, Subtraction};
    ///
    /// let mut table = GrundyTable::empty(Subtraction::new([4, 6, 11, 14])?);
    /// assert_eq!(table.search_outcome_period(1_000, &Options::new())?.pattern().unwrap().period(), 17);
    /// assert_eq!(table.search_period(1_000, &Options::new())?.pattern().unwrap().period(), 34);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`grow`](Self::grow).
    pub fn search_outcome_period(
        &mut self,
        len: impl Into<Option<u64>>,
        options: &Options,
    ) -> Result<PeriodReport> {
        let len = self.cut_for_search(len.into())?;
        let proof = self.store_towards(Goal::OutcomePeriod, len, options)?;
        Ok(with_cells!(self.store.cells(), value_of => {
            let (len, wins) = (self.store.len(), |heap: usize| u64::from(value_of(heap) != 0));
            let shape = proof.map(|proof| proof.shape).or_else(|| observed::plain(len, wins));
            let report = PeriodReport::new(proof, shape, len);
            shape.into_iter().fold(report, |report, shape| report.with_exceptions(shape.exceptions_among(wins)))
        }))
    }

    /// Returns the number of heaps to search.
    fn cut_for_search(&mut self, len: Option<u64>) -> Result<u64> {
        self.truncate(len.unwrap_or(u64::MAX))?;
        let last = match self.game.built_in(Seal) {
            Some(Spec::Code(code)) if !code.is_octal() => 5_000,
            Some(Spec::Residues(codes)) if codes.iter().all(Code::is_octal) => 50_000,
            None | Some(Spec::Residues(_) | Spec::Splits(..) | Spec::ByValue(_)) => 5_000,
            Some(spec) => spec.last_heap().min(1_000_000),
        };
        Ok(len.unwrap_or(last + 1))
    }
}

impl<G> GrundyTable<G> {
    /// Whether a theorem covers the game, so that enough values would prove its period if it has one.
    pub fn can_prove_period(&self) -> bool {
        self.spec.as_ref().is_some_and(proof::is_provable)
    }

    /// The theorems that cover the game.
    pub fn theorems(&self) -> Vec<Theorem> {
        self.spec.iter().flat_map(proof::theorems).collect()
    }

    /// The least period without a saltus that the values show, for any game. It may fail beyond the table.
    /// `None` if the rules show that the values are unbounded.
    pub fn observed_period(&self) -> Option<ObservedPeriod> {
        self.observed().map(|shape| ObservedPeriod::new(shape, exceptions_of(&self.store, shape)))
    }

    /// The least period with a saltus that the values show, for any game. It may fail beyond the table.
    /// `None` if the rules allow no saltus, as for any [`Octal`](crate::Octal) or [`Subtraction`](crate::Subtraction), or
    /// if the automaton refutes it.
    pub fn observed_arithmetic_period(&self) -> Option<ObservedPeriod> {
        let shape = self
            .observed_with_saltus()
            .filter(|_| !matches!(self.judged(), Some((_, Verdict::FailsBy(_)))))?;
        Some(ObservedPeriod::new(shape, exceptions_of(&self.store, shape)))
    }

    /// The proved period of the values so far, or else the observed one, with or without a saltus. A table that streams
    /// makes its preperiod again for this, to count the exceptions.
    pub fn period_report(&self) -> PeriodReport {
        self.report(&Options::new().memory_limit(u64::MAX))
            .expect("only a limit or a callback fails a report")
    }

    fn report(&self, options: &Options) -> Result<PeriodReport> {
        let proof = self.argument();
        let judged = proof.is_none().then(|| self.judged()).flatten();
        if let Some((shape, Verdict::FailsBy(heap))) = judged {
            return Ok(PeriodReport {
                refuted: Some((Pattern::of(shape), heap)),
                ..PeriodReport::new(None, None, self.store.len())
            });
        }
        let shape = proof
            .map(|proof| proof.shape)
            .or_else(|| self.observed())
            .or_else(|| self.observed_with_saltus());
        let gave_up = matches!(judged, Some((_, Verdict::GaveUp)));
        let report = PeriodReport { gave_up, ..PeriodReport::new(proof, shape, self.store.len()) };
        Ok(match (shape, self.store.course()) {
            (None, _) => report,
            (Some(shape), None) => with_cells!(self.store.cells(), value_of => {
                report.with_exceptions(shape.exceptions_among(|heap| value_of(heap).into()))
            }),
            (Some(shape), Some(course)) => {
                let (exceptions, exception_count) =
                    exceptions::find(&course.trail, shape, &self.tuning, options)?;
                PeriodReport { exceptions, exception_count, ..report }
            }
        })
    }

    fn observed(&self) -> Option<Shape> {
        let len = self.store.len();
        match self.store.course() {
            Some(Course { repeat, .. }) => repeat.filter(|shape| shape.preperiod + shape.period <= len / 2),
            None if may_have_plain_period(self.spec.as_ref()) => {
                with_cells!(self.store.cells(), value_of => observed::plain(len, value_of))
            }
            None => None,
        }
    }

    /// No game that streams may have a saltus, so its values are stored.
    fn observed_with_saltus(&self) -> Option<Shape> {
        let cells = may_have_saltus(self.spec.as_ref()).then(|| self.store.cells())?;
        with_cells!(cells, value_of => observed::arithmetic(cells.len(), |heap| value_of(heap).into()))
    }

    /// The argument that proves the period of the values.
    pub(crate) fn argument(&self) -> Option<Proof> {
        let spec = self.spec.as_ref()?;
        match self.store.course() {
            Some(course) => course.proof(course.proved()?).into(),
            None => *self.proof.get_or_init(|| proof::of_values(spec, self.store.cells(), &self.verdict)),
        }
    }

    pub(super) fn outcome_argument(&self) -> Option<Proof> {
        proof::of_outcomes(self.spec.as_ref()?, self.store.cells(), || self.argument())
    }

    fn judged(&self) -> Option<(Shape, Verdict)> {
        proof::judged(self.spec.as_ref()?, self.store.cells(), &self.verdict)
    }
}

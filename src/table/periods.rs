//! The periods of a table.

use super::GrundyTable;
use super::storing::Goal;
use crate::error::Result;
use crate::game::{Game, Heap, Seal};
use crate::period::automaton::Verdict;
use crate::period::observed::ObservedPeriod;
use crate::period::proof;
use crate::period::report::PeriodReport;
use crate::period::theorem::Theorem;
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
        self.core.report(options)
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
        let proof = self.core.store_towards(&self.game, Goal::OutcomePeriod, len, options)?;
        Ok(self.core.outcome_report(proof))
    }

    /// Returns the number of heaps to search.
    fn cut_for_search(&mut self, len: Option<u64>) -> Result<u64> {
        self.truncate(len.unwrap_or(u64::MAX))?;
        Ok(len.unwrap_or(self.default_search()))
    }

    /// The heaps that a search looks at unless it is told otherwise. Slower engines get fewer.
    pub(crate) fn default_search(&self) -> u64 {
        let last = match self.game.built_in(Seal) {
            Some(Spec::Code(code)) if !code.is_octal() => 5_000,
            Some(Spec::Residues(codes)) if codes.iter().all(Code::is_octal) => 50_000,
            None | Some(Spec::Residues(_) | Spec::Splits(..) | Spec::ByValue(_)) => 5_000,
            Some(spec) => spec.last_heap().min(1_000_000),
        };
        last + 1
    }
}

impl<G> GrundyTable<G> {
    /// Whether a theorem covers the game, so that enough values would prove its period if it has one.
    pub fn can_prove_period(&self) -> bool {
        self.core.spec.as_ref().is_some_and(proof::is_provable)
    }

    /// The theorems that cover the game.
    pub fn theorems(&self) -> Vec<Theorem> {
        self.core.spec.iter().flat_map(proof::theorems).collect()
    }

    /// The least period without a saltus that the values show, for any game. It may fail beyond the table.
    /// `None` if the rules show that the values are unbounded.
    pub fn observed_period(&self) -> Option<ObservedPeriod> {
        self.core.observed().map(|shape| ObservedPeriod::new(shape, exceptions_of(&self.core.store, shape)))
    }

    /// The least period with a saltus that the values show, for any game. It may fail beyond the table.
    /// `None` if the rules allow no saltus, as for any [`Octal`](crate::Octal) or [`Subtraction`](crate::Subtraction), or
    /// if the automaton refutes it.
    pub fn observed_arithmetic_period(&self) -> Option<ObservedPeriod> {
        let shape = self
            .core
            .observed_with_saltus()
            .filter(|_| !matches!(self.core.judged(), Some((_, Verdict::FailsBy(_)))))?;
        Some(ObservedPeriod::new(shape, exceptions_of(&self.core.store, shape)))
    }

    /// The proved period of the values so far, or else the observed one, with or without a saltus. A table that streams
    /// makes its preperiod again for this, to count the exceptions.
    pub fn period_report(&self) -> PeriodReport {
        self.core
            .report(&Options::new().memory_limit(u64::MAX))
            .expect("only a limit or a callback fails a report")
    }
}

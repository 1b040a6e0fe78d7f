//! What is known about a table's period, as plain data to print or keep.

use super::Shape;
use super::theorem::{Proof, Theorem};
use crate::limits::LISTED_EXCEPTIONS;

/// The best that can be said about the period of a table's values or outcomes.
///
/// ```
/// use grundy::{Finding, GrundyTable, Octal, Theorem};
///
/// let report = GrundyTable::new("0.77".parse::<Octal>()?, 1_000)?.period_report();
/// let Finding::Proved(pattern, Theorem::GuySmith) = report.finding else { unreachable!() };
/// assert_eq!((pattern.preperiod(), pattern.period(), report.exception_count), (71, 12, Some(14)));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct PeriodReport {
    /// The period, and how it is known.
    pub finding: Finding,
    /// How many heaps before the preperiod differ from the period continued backwards.
    ///
    /// It is `None` without a period, and past a preperiod of 10^10, where counting would take as long as the proof.
    pub exception_count: Option<u64>,
    /// The first 1,000 of them.
    pub exceptions: Vec<u64>,
    /// The number of values from which the proof is found or, without one, the values that were searched.
    pub heaps: u64,
    /// Whether the pattern is only observed because the automaton reached its limit on work or memory.
    pub gave_up: bool,
    /// An arithmetic pattern that the values show but the automaton refutes, with a heap at or before which it fails.
    pub refuted: Option<(Pattern, u64)>,
}

/// A period, and how it is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Finding {
    /// It holds for every heap from the preperiod on.
    Proved(Pattern, Theorem),
    /// It holds to the end of the table, and may fail beyond.
    Observed(Pattern),
    /// The table shows no period.
    Nothing,
}

impl Finding {
    /// `proved`, `observed` or `none`, as in the command's records.
    pub fn status(self) -> &'static str {
        match self {
            Self::Proved(..) => "proved",
            Self::Observed(_) => "observed",
            Self::Nothing => "none",
        }
    }
}

/// How a sequence repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pattern {
    /// G(n + period) = G(n).
    #[non_exhaustive]
    Plain {
        /// The first heap from which it holds.
        preperiod: u64,
        /// The least period.
        period: u64,
    },
    /// G(n + period) = G(n) + saltus.
    #[non_exhaustive]
    Arithmetic {
        /// The first heap from which it holds.
        preperiod: u64,
        /// The least period.
        period: u64,
        /// The rise over one period, never 0.
        saltus: u64,
    },
}

impl Pattern {
    /// The first heap from which the pattern holds.
    pub fn preperiod(self) -> u64 {
        let (Self::Plain { preperiod, .. } | Self::Arithmetic { preperiod, .. }) = self;
        preperiod
    }

    /// The least period.
    pub fn period(self) -> u64 {
        let (Self::Plain { period, .. } | Self::Arithmetic { period, .. }) = self;
        period
    }

    /// The rise over one period: 0 for a plain one.
    pub fn saltus(self) -> u64 {
        if let Self::Arithmetic { saltus, .. } = self { saltus } else { 0 }
    }

    pub(crate) fn of(shape: Shape) -> Self {
        Self::new(shape.preperiod as u64, shape.period as u64, shape.saltus)
    }

    pub(crate) fn new(preperiod: u64, period: u64, saltus: u64) -> Self {
        match saltus {
            0 => Self::Plain { preperiod, period },
            saltus => Self::Arithmetic { preperiod, period, saltus },
        }
    }
}

impl PeriodReport {
    /// The pattern, whether it is proved or only observed. [`finding`](Self::finding) says which.
    pub fn pattern(&self) -> Option<Pattern> {
        match self.finding {
            Finding::Proved(pattern, _) | Finding::Observed(pattern) => Some(pattern),
            Finding::Nothing => None,
        }
    }

    /// The theorem, if the pattern is proved.
    pub fn theorem(&self) -> Option<Theorem> {
        if let Finding::Proved(_, theorem) = self.finding { Some(theorem) } else { None }
    }

    /// The report of `len` terms, with the proof if there is one, and else with what was observed. It lacks the exceptions.
    pub(crate) fn new(proof: Option<Proof>, observed: Option<Shape>, len: usize) -> Self {
        let (finding, heaps) = match (proof, observed) {
            (Some(proof), _) => (Finding::Proved(Pattern::of(proof.shape), proof.theorem), proof.heaps),
            (None, Some(shape)) => (Finding::Observed(Pattern::of(shape)), len),
            (None, None) => (Finding::Nothing, len),
        };
        Self {
            finding,
            exception_count: None,
            exceptions: Vec::new(),
            heaps: heaps as u64,
            gave_up: false,
            refuted: None,
        }
    }

    pub(crate) fn with_exceptions(self, mut all: impl Iterator<Item = u64>) -> Self {
        let exceptions: Vec<u64> = all.by_ref().take(LISTED_EXCEPTIONS).collect();
        Self { exception_count: Some((exceptions.len() + all.count()) as u64), exceptions, ..self }
    }
}

//! What the values show of a period, and what they prove.

use super::core::Core;
use super::stream::exceptions;
use crate::cells::with_cells;
use crate::error::Result;
use crate::period::automaton::Verdict;
use crate::period::growth::{may_have_plain_period, may_have_saltus};
use crate::period::report::{Pattern, PeriodReport};
use crate::period::theorem::Proof;
use crate::period::{Shape, observed, proof};
use crate::replay::course::Course;
use crate::run::options::Options;

impl Core {
    pub(super) fn outcome_report(&self, proof: Option<Proof>) -> PeriodReport {
        with_cells!(self.store.cells(), value_of => {
            let (len, wins) = (self.store.len(), |heap: usize| u64::from(value_of(heap) != 0));
            let shape = proof.map(|proof| proof.shape).or_else(|| observed::plain(len, wins));
            let report = PeriodReport::new(proof, shape, len);
            shape.into_iter().fold(report, |report, shape| report.with_exceptions(shape.exceptions_among(wins)))
        })
    }

    pub(super) fn report(&self, options: &Options) -> Result<PeriodReport> {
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

    pub(super) fn observed(&self) -> Option<Shape> {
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
    pub(super) fn observed_with_saltus(&self) -> Option<Shape> {
        may_have_saltus(self.spec.as_ref()).then(|| observed::arithmetic_in(self.store.cells()))?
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
        proof::of_outcomes(self.spec.as_ref()?, self.store.cells(), &mut || self.argument())
    }

    pub(super) fn judged(&self) -> Option<(Shape, Verdict)> {
        proof::judged(self.spec.as_ref()?, self.store.cells(), &self.verdict)
    }
}

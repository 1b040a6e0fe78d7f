//! Rules and results as data, where that is more than their fields. `docs/formats.md` lists the shapes.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::games::variants::{ByResidue, Seeded};
use crate::games::{AllBut, Nondivisor, Nontotient, Octal, Ruleset, Subtraction, TakeAndBreak};
use crate::number::natural::Natural;
use crate::period::report::{Pattern, PeriodReport};
use crate::period::theorem::Theorem;
use crate::values::Values;

/// Implements `Serialize` and `Deserialize` for a type that is stored as its text.
macro_rules! as_text {
    ($($kind:ty),*) => {$(
        /// The text that `Display` gives.
        impl serde::Serialize for $kind {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        /// Any text that `parse` takes.
        impl<'de> serde::Deserialize<'de> for $kind {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                <String as serde::Deserialize>::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}
pub(crate) use as_text;

as_text!(
    Ruleset,
    Octal,
    TakeAndBreak,
    Subtraction,
    AllBut,
    Nondivisor,
    Nontotient,
    Seeded,
    ByResidue,
    Natural
);

/// The values still to come, as a sequence.
impl Serialize for Values<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.clone())
    }
}

#[derive(Serialize, Deserialize)]
struct PatternFields {
    preperiod: u64,
    period: std::num::NonZero<u64>,
    saltus: u64,
}

/// The fields `preperiod`, `period` and `saltus`.
impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let period = self.period().try_into().map_err(serde::ser::Error::custom)?;
        PatternFields { preperiod: self.preperiod(), period, saltus: self.saltus() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let PatternFields { preperiod, period, saltus } = PatternFields::deserialize(deserializer)?;
        Ok(Self::new(preperiod, period.get(), saltus))
    }
}

/// A report as one flat record.
#[derive(Serialize)]
pub(crate) struct ReportFields<'a> {
    status: &'static str,
    preperiod: Option<u64>,
    period: Option<u64>,
    saltus: Option<u64>,
    exception_count: Option<u64>,
    exceptions: &'a [u64],
    heaps: Option<u64>,
    theorem: Option<Theorem>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gave_up: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refuted_by: Option<u64>,
}

impl<'a> ReportFields<'a> {
    /// `None` stands for a search that failed.
    pub(crate) fn new(report: Option<&'a PeriodReport>) -> Self {
        let pattern = report.and_then(PeriodReport::pattern);
        Self {
            status: report.map_or("error", |report| report.finding.status()),
            preperiod: pattern.map(Pattern::preperiod),
            period: pattern.map(Pattern::period),
            saltus: pattern.map(Pattern::saltus),
            exception_count: report.and_then(|report| report.exception_count),
            exceptions: report.map_or(&[], |report| &report.exceptions),
            heaps: report.map(|report| report.heaps),
            theorem: report.and_then(PeriodReport::theorem),
            gave_up: report.and_then(|report| report.gave_up.then_some(true)),
            refuted_by: report.and_then(|report| Some(report.refuted?.1)),
        }
    }
}

/// The fields of `grundy period --json`, but for `rule`. It cannot be read back: only computed values prove a period.
impl Serialize for PeriodReport {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ReportFields::new(Some(self)).serialize(serializer)
    }
}

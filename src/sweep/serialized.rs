//! A sweep's record as data.

use serde::{Serialize, Serializer};

use super::SweepRecord;
use crate::formats::serialized::ReportFields;

/// The field `rule`, and then those of a [`PeriodReport`](crate::PeriodReport). Without a report they are empty, the
/// `status` is `error`, and `error` has the message.
impl Serialize for SweepRecord {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            rule: &'a str,
            #[serde(flatten)]
            report: ReportFields<'a>,
            #[serde(skip_serializing_if = "Option::is_none")]
            error: Option<String>,
        }
        let report = ReportFields::new(self.report.as_ref().ok());
        Fields { rule: &self.rule, report, error: self.report.as_ref().err().map(ToString::to_string) }
            .serialize(serializer)
    }
}

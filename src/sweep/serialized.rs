//! A sweep's record as data.

use serde::{Serialize, Serializer};

use super::SweepRecord;
use crate::formats::serialized::ReportFields;
use crate::games::Ruleset;
use crate::number::nimber::Nimber;

/// The fields of `grundy sweep`. Without a report, the `status` is `error`, and `error` has the message.
impl Serialize for SweepRecord {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            rule: &'a str,
            #[serde(flatten)]
            report: ReportFields<'a>,
            #[serde(skip_serializing_if = "Option::is_none")]
            error: Option<String>,
            max: Option<Nimber>,
            max_at: Option<u64>,
            rare_count: Option<u128>,
            last_rare: Option<u64>,
            standard: Option<&'a Ruleset>,
            shift: Option<u64>,
        }
        let report = ReportFields::new(self.report.as_ref().ok());
        Fields {
            rule: &self.rule,
            report,
            error: self.report.as_ref().err().map(ToString::to_string),
            max: self.summary.map(|summary| summary.max),
            max_at: self.summary.and_then(|summary| summary.max_at),
            rare_count: self.rare.map(|rare| rare.count),
            last_rare: self.rare.and_then(|rare| rare.last),
            standard: self.standard.as_ref().map(|(standard, _)| standard),
            shift: self.standard.as_ref().map(|&(_, shift)| shift),
        }
        .serialize(serializer)
    }
}

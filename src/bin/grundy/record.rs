//! A sweep's records as JSON lines or CSV.

use std::io::{self, Write};
use std::path::Path;

use grundy::{Pattern, SweepRecord, misere};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::output::write_json;

pub const CSV_HEADER: &str = "rule,status,preperiod,period,saltus,exception_count,exceptions,heaps,error,\
    theorem,max,max_at,rare_count,last_rare,standard,shift\n";

pub const MISERE_CSV_HEADER: &str = "rule,status,upto,order,p_size,preperiod,period,limit,error\n";

/// A rule's result under either play.
pub trait Record: Serialize {
    /// The file of its set.
    fn file(&self) -> Option<&Path>;
    fn is_error(&self) -> bool;
    /// The cells under its CSV header.
    fn row(&self) -> impl Serialize;
}

impl Record for SweepRecord {
    fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    fn is_error(&self) -> bool {
        self.report.is_err()
    }

    /// It does not go through the JSON, which would take as long as solving a small game.
    fn row(&self) -> impl Serialize {
        let Self { rule, summary, rare, standard, .. } = self;
        let (report, error) = (self.report.as_ref().ok(), self.report.as_ref().err());
        let pattern = report.and_then(|report| report.pattern());
        let spaced = |heaps: &[u64]| Vec::from_iter(heaps.iter().map(u64::to_string)).join(" ");
        (
            guarded(rule),
            report.map_or("error", |report| report.finding.status()),
            [Pattern::preperiod, Pattern::period, Pattern::saltus].map(|number| pattern.map(number)),
            report.and_then(|report| report.exception_count),
            report.map(|report| (spaced(&report.exceptions), report.heaps)).unzip(),
            error.map(|error| guarded(&error.to_string())),
            report.and_then(|report| report.theorem()),
            summary.map(|summary| (summary.max, summary.max_at)).unzip(),
            rare.map(|rare| (rare.count, rare.last)).unzip(),
            standard.clone().unzip(),
        )
    }
}

impl Record for misere::Record {
    fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    fn is_error(&self) -> bool {
        self.overview.is_err()
    }

    fn row(&self) -> impl Serialize {
        let fields = serde_json::json!(self);
        let cells = MISERE_CSV_HEADER.trim_end().split(',').map(|column| &fields[column]);
        Vec::from_iter(
            cells.map(|cell| cell.as_str().map_or(cell.clone(), |text| Value::from(guarded(text)))),
        )
    }
}

pub enum Records<'a> {
    Json(&'a mut dyn Write),
    Csv(Box<csv::Writer<&'a mut dyn Write>>),
}

impl<'a> Records<'a> {
    pub fn new(writer: &'a mut dyn Write, is_csv: bool) -> Self {
        if is_csv { Self::Csv(Box::new(csv::Writer::from_writer(writer))) } else { Self::Json(writer) }
    }

    pub fn write(&mut self, record: &impl Record) -> io::Result<()> {
        match self {
            Self::Json(writer) => write_json(writer, record),
            // The crate's own conversion would hide that a pipe was closed.
            Self::Csv(writer) => writer.serialize(record.row()).map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(cause) => cause,
                other => unreachable!("each row has the same columns: {other:?}"),
            }),
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Json(writer) => writer.flush(),
            Self::Csv(writer) => writer.flush(),
        }
    }
}

/// One line of text, with an apostrophe before anything that a spreadsheet would run as a formula.
fn guarded(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{}", text.replace(char::is_control, " "))
}

/// The status in a line that was written, if that is a record of this rule.
pub fn status(line: &[u8], rule: &str, is_csv: bool) -> Option<String> {
    #[derive(Deserialize)]
    struct Start {
        rule: String,
        status: String,
    }
    let (start, rule): (Start, String) = match is_csv {
        true => {
            let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(line);
            (reader.deserialize().next()?.ok()?, guarded(rule))
        }
        false => (serde_json::from_slice(line).ok()?, rule.to_owned()),
    };
    (start.rule == rule).then_some(start.status)
}

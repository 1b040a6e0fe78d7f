//! A sweep's records as JSON lines or CSV.

use std::io::{self, Write};

use std::path::Path;

use csv::{QuoteStyle, WriterBuilder};
use grundy::misere;
use grundy::{Nimber, Pattern, SweepRecord, Theorem};
use serde::Serialize;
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
    fn row(&self) -> impl Serialize;
}

impl Record for SweepRecord {
    fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    fn is_error(&self) -> bool {
        self.report.is_err()
    }

    fn row(&self) -> impl Serialize {
        Row::new(self)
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
        let cell = |column: &str| match &fields[column] {
            Value::String(text) if ["rule", "error"].contains(&column) => csv_text(text).into(),
            other => other.clone(),
        };
        MISERE_CSV_HEADER.trim_end().split(',').map(cell).collect::<Vec<Value>>()
    }
}

pub enum Records<'a> {
    Json(&'a mut dyn Write),
    Csv(Box<csv::Writer<&'a mut dyn Write>>),
}

#[derive(Serialize)]
struct Row {
    rule: String,
    status: &'static str,
    preperiod: Option<u64>,
    period: Option<u64>,
    saltus: Option<u64>,
    exception_count: Option<u64>,
    exceptions: Option<String>,
    heaps: Option<u64>,
    error: Option<String>,
    theorem: Option<Theorem>,
    max: Option<Nimber>,
    max_at: Option<u64>,
    rare_count: Option<u128>,
    last_rare: Option<u64>,
    standard: Option<String>,
    shift: Option<u64>,
}

impl<'a> Records<'a> {
    pub fn new(writer: &'a mut dyn Write, is_csv: bool) -> Self {
        if !is_csv {
            return Self::Json(writer);
        }
        // No style of the crate's quotes the rule 0.137 and leaves numbers bare, so text cells come quoted.
        Self::Csv(Box::new(
            WriterBuilder::new().has_headers(false).quote_style(QuoteStyle::Never).from_writer(writer),
        ))
    }

    pub fn write(&mut self, record: &impl Record) -> io::Result<()> {
        match self {
            Self::Json(writer) => write_json(writer, record),
            Self::Csv(writer) => writer.serialize(record.row()).map_err(|error| match error.into_kind() {
                csv::ErrorKind::Io(cause) => cause,
                other => unreachable!("a row is flat: {other:?}"),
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

impl Row {
    fn new(record: &SweepRecord) -> Self {
        let report = record.report.as_ref().ok();
        let pattern = report.and_then(|report| report.pattern());
        let spaced = |heaps: &[u64]| heaps.iter().map(u64::to_string).collect::<Vec<_>>().join(" ");
        Self {
            rule: csv_text(&record.rule),
            status: report.map_or("error", |report| report.finding.status()),
            preperiod: pattern.map(Pattern::preperiod),
            period: pattern.map(Pattern::period),
            saltus: pattern.map(Pattern::saltus),
            exception_count: pattern
                .and(report)
                .filter(|report| report.is_count_complete)
                .map(|report| report.exception_count),
            exceptions: report.map(|report| spaced(&report.exceptions)),
            heaps: report.map(|report| report.heaps),
            error: record.report.as_ref().err().map(|error| csv_text(&error.to_string())),
            theorem: report.and_then(|report| report.theorem()),
            max: record.summary.map(|summary| summary.max),
            max_at: record.summary.and_then(|summary| summary.max_at),
            rare_count: record.rare.map(|rare| rare.count),
            last_rare: record.rare.and_then(|rare| rare.last),
            standard: record.standard.as_ref().map(|(standard, _)| csv_text(&standard.to_string())),
            shift: record.standard.as_ref().map(|&(_, shift)| shift),
        }
    }
}

/// How the record of this rule starts.
pub fn opening(rule: &str, is_csv: bool) -> String {
    if is_csv { csv_text(rule) + "," } else { format!(r#"{{"rule":{},"#, Value::from(rule)) }
}

/// One quoted cell. An apostrophe goes before anything that a spreadsheet would run as a formula.
fn csv_text(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\"").replace(char::is_control, " "))
}

//! A sweep's records as JSON lines or CSV.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use grundy::{SweepRecord, misere};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::output::write_json;

pub const CSV_HEADER: &str = "rule,status,preperiod,period,saltus,exception_count,exceptions,heaps,error,\
    theorem,max,max_at,rare_count,last_rare,standard,shift\n";

pub const MISERE_CSV_HEADER: &str = "rule,status,upto,order,p_size,preperiod,period,limit,error\n";

/// A rule's result under either play.
pub trait Record: Serialize {
    /// The file of its set.
    fn file(&self) -> Option<&Path>;
    fn is_error(&self) -> bool;
}

impl Record for SweepRecord {
    fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    fn is_error(&self) -> bool {
        self.report.is_err()
    }
}

impl Record for misere::Record {
    fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    fn is_error(&self) -> bool {
        self.overview.is_err()
    }
}

pub enum Records<'a> {
    Json(&'a mut dyn Write),
    /// With the names of the columns.
    Csv(Box<csv::Writer<&'a mut dyn Write>>, Vec<&'a str>),
}

impl<'a> Records<'a> {
    /// For the fields that the CSV header names, or for JSON lines if it is empty.
    pub fn new(writer: &'a mut dyn Write, header: &'a str) -> Self {
        if header.is_empty() {
            return Self::Json(writer);
        }
        Self::Csv(Box::new(csv::Writer::from_writer(writer)), header.trim_end().split(',').collect())
    }

    pub fn write(&mut self, record: &impl Record) -> io::Result<()> {
        match self {
            Self::Json(writer) => write_json(writer, record),
            Self::Csv(writer, columns) => {
                let json = serde_json::to_string(record)?;
                let fields: FxHashMap<&str, &RawValue> = serde_json::from_str(&json)?;
                let field = |column: &&str| fields.get(column).map_or("null", |field| field.get());
                let written = writer.write_record(columns.iter().map(field).map(cell));
                // The crate's own conversion would hide that a pipe was closed.
                written.map_err(|error| match error.into_kind() {
                    csv::ErrorKind::Io(cause) => cause,
                    other => unreachable!("each row has the same columns: {other:?}"),
                })
            }
        }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Json(writer) => writer.flush(),
            Self::Csv(writer, _) => writer.flush(),
        }
    }
}

/// From a field's JSON, which is `null`, a text, a list of numbers or a number.
fn cell(json: &str) -> Cow<'_, [u8]> {
    match json.as_bytes() {
        b"null" => Cow::default(),
        [b'"', ..] => guarded(&serde_json::from_str::<String>(json).expect("it is text")).into_bytes().into(),
        [b'[', ..] => json.trim_matches(['[', ']']).replace(',', " ").into_bytes().into(),
        number => number.into(),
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

//! A period record as JSON or CSV, for `period` and `sweep`.

use std::io::{self, Write};

use grundy::{Error, Finding, Pattern, PeriodReport};

use crate::output::{json_text, or_null, write_list};

pub const CSV_HEADER: &str = "rule,status,preperiod,period,saltus,exception_count,exceptions,heaps,error";

pub fn status(finding: Finding) -> (&'static str, Option<Pattern>) {
    match finding {
        Finding::Proved(pattern, _) => ("proved", Some(pattern)),
        Finding::Observed(pattern) => ("observed", Some(pattern)),
        _ => ("none", None),
    }
}

/// The preperiod, the period, the saltus and the number of exceptions.
fn numbers(report: &PeriodReport) -> [Option<u64>; 4] {
    let known =
        |pattern: Pattern| [pattern.preperiod(), pattern.period(), pattern.saltus(), report.exception_count];
    status(report.finding).1.map_or([None; 4], |pattern| known(pattern).map(Some))
}

pub fn write_json(
    writer: &mut dyn Write,
    rule: &str,
    report: Result<&PeriodReport, &Error>,
) -> io::Result<()> {
    write!(writer, r#"{{"rule":{},"#, json_text(rule))?;
    let report = match report {
        Ok(report) => report,
        Err(error) => {
            let empty = r#""preperiod":null,"period":null,"saltus":null,"exception_count":null,"exceptions":[],"heaps":null"#;
            return writeln!(writer, r#""status":"error",{empty},"error":{}}}"#, json_text(error));
        }
    };
    let [preperiod, period, saltus, count] = numbers(report).map(or_null);
    write!(writer, r#""status":"{}","preperiod":{preperiod},"period":{period},"#, status(report.finding).0)?;
    write!(writer, r#""saltus":{saltus},"exception_count":{count},"exceptions":["#)?;
    write_list(writer, &report.exceptions, ",")?;
    writeln!(writer, r#"],"heaps":{}}}"#, report.heaps)
}

pub fn write_csv(
    writer: &mut dyn Write,
    rule: &str,
    report: Result<&PeriodReport, &Error>,
) -> io::Result<()> {
    write!(writer, "{},", csv_text(rule))?;
    let report = match report {
        Ok(report) => report,
        Err(error) => return writeln!(writer, "error,,,,,,,{}", csv_text(&error.to_string())),
    };
    let numbers = numbers(report).map(|number| number.map(|number| number.to_string()).unwrap_or_default());
    write!(writer, "{},{},", status(report.finding).0, numbers.join(","))?;
    write_list(writer, &report.exceptions, " ")?;
    writeln!(writer, ",{},", report.heaps)
}

/// One quoted cell. An apostrophe goes before anything that a spreadsheet would run as a formula.
fn csv_text(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\"").replace(char::is_control, " "))
}

//! `grundy period`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use grundy::{Finding, Nimber, Pattern, PeriodReport, Ruleset};
use serde::Serialize;

use crate::failure::{Failure, Outcome};
use crate::heaps::{Subject, Table};
use crate::output::{Output, write_json, write_list};
use crate::run::{Run, shortened};
use crate::{arguments, target};

/// The most that is shown to a person: exceptions, rows of values, and values in a row.
const EXCEPTIONS_SHOWN: usize = 30;
const ROWS_SHOWN: u64 = 12;
const WIDEST_ROW: u64 = 100;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// The last heap to compute, if no proof comes sooner [default: 1e6; 50000 for octal codes by residue, and
    /// 5000 for other codes that are not octal]
    #[arg(long, value_name = "N", value_parser = arguments::count)]
    to: Option<u64>,
    /// Find the period of wins and losses, not of values
    #[arg(long)]
    outcomes: bool,
    /// Write the proof to this file, for grundy-verify to check
    #[arg(long, value_name = "FILE", conflicts_with = "outcomes")]
    certificate: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Record<'a> {
    rule: &'a Ruleset,
    #[serde(flatten)]
    report: &'a PeriodReport,
}

impl Arguments {
    pub fn run(self, run: &Run) -> Outcome {
        if self.certificate.as_deref().is_some_and(|path| target::named(Some(path)).is_none()) {
            return Err(Failure::call("the report takes standard output, so --certificate needs a file"));
        }
        let output = self.certificate.as_deref().map(|path| self.subject.output(Some(path))).transpose()?;
        let len = self.to.map(|last| last.saturating_add(1));
        let (table, report) = run.table_with(&self.subject, |table, options| match self.outcomes {
            true => table.search_outcome_period(len, options),
            false => table.search_period(len, options),
        })?;
        // The certificate comes first, since a reader that closes the pipe ends the run.
        let written = output.map_or(Ok(()), |output| write_certificate(run, &table, output));
        let printed = self.print(&table, &report);
        written.and(printed)
    }

    fn print(&self, table: &Table, report: &PeriodReport) -> Outcome {
        Output::Standard.write(|writer| match self.json {
            true => write_json(writer, &Record { rule: table.game(), report }),
            false => self.describe(writer, table, report),
        })
    }

    fn describe(&self, writer: &mut dyn Write, table: &Table, report: &PeriodReport) -> io::Result<()> {
        let (rule, heaps) = (shortened(table.game()), report.heaps);
        let subject = if self.outcomes { "outcomes" } else { "values" };
        let Some(pattern) = report.pattern() else {
            writeln!(
                writer,
                "{rule}: no period in the {subject} of the first {heaps} heaps (--to looks further)"
            )?;
            writeln!(writer, "`grundy guess` looks for other patterns.")?;
            return report.refuted.map_or(Ok(()), |(pattern, heap)| {
                writeln!(
                    writer,
                    "They show {}, but the automaton finds that this fails by heap {heap}.",
                    in_words(pattern)
                )
            });
        };
        writeln!(writer, "{rule}: the {subject} have {}", in_words(pattern))?;
        match report.finding {
            Finding::Proved(_, theorem) => writeln!(writer, "Proved by {theorem}, from {heaps} values.")?,
            _ => writeln!(writer, "Only observed, in {heaps} values: it may fail beyond them.")?,
        }
        if report.gave_up {
            writeln!(
                writer,
                "The automaton gave up: deciding it takes more than its limit on work or memory."
            )?;
        }
        let least = report.exception_count.unwrap_or(report.exceptions.len() as u64);
        write!(
            writer,
            "Exceptions: {}{least}",
            if report.exception_count.is_some() { "" } else { "at least " }
        )?;
        if least > 0 {
            write!(writer, " (at ")?;
            write_list(writer, report.exceptions.iter().take(EXCEPTIONS_SHOWN), ", ")?;
            write!(writer, "{})", if least > EXCEPTIONS_SHOWN as u64 { ", …" } else { "" })?;
        }
        writeln!(writer, "\n")?;
        self.write_rows(writer, table, pattern)
    }

    /// Rows one period wide, to the first that lies wholly in the period. Long ones are cut, and many are thinned.
    fn write_rows(&self, writer: &mut dyn Write, table: &Table, pattern: Pattern) -> io::Result<()> {
        let period = pattern.period();
        let last = pattern.preperiod().div_ceil(period);
        let resumes = last.saturating_sub(ROWS_SHOWN / 2 - 1).max(ROWS_SHOWN / 2);
        let show = |value: Nimber| match (self.outcomes, value) {
            (false, _) => value.to_string(),
            (true, Nimber::ZERO) => "L".to_owned(),
            (true, _) => "W".to_owned(),
        };
        let rows: Vec<(u64, Vec<String>)> = (0..=last.min(ROWS_SHOWN / 2 - 1))
            .chain(resumes..=last)
            .map(|row| row * period)
            .map(|start| {
                let end = start + period.min(WIDEST_ROW);
                let values = table.values_in(start..end).or_else(|_| table.values_in(start..));
                (start, values.into_iter().flatten().map(show).collect())
            })
            .collect();
        let width = rows.iter().flat_map(|(_, cells)| cells).map(String::len).max().unwrap_or(1);
        let margin = (last * period).to_string().len();
        for (start, cells) in rows {
            if start == resumes * period && resumes > ROWS_SHOWN / 2 {
                writeln!(writer, "{:>margin$}", "⋮")?;
            }
            write!(writer, "{start:>margin$}: ")?;
            write_list(writer, cells.iter().map(|cell| format!("{cell:>width$}")), " ")?;
            writeln!(writer, "{}", if (cells.len() as u64) < period { " …" } else { "" })?;
        }
        Ok(())
    }
}

fn write_certificate(run: &Run, table: &Table, output: Output) -> Outcome {
    let proof =
        table.proof().ok_or_else(|| Failure::run("no period is proved, so there is no certificate"))?;
    let certificate =
        run.with_options(Some("heaps"), |options| proof.certificate(options)).map_err(Failure::run)?;
    output.write(|writer| write_json(writer, &certificate))
}

fn in_words(pattern: Pattern) -> String {
    let saltus =
        if pattern.saltus() > 0 { format!(" and saltus {}", pattern.saltus()) } else { String::new() };
    format!("period {}{saltus} from heap {}", pattern.period(), pattern.preperiod())
}

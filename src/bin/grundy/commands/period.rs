//! `grundy period`

use std::io::{self, Write};

use clap::Args;
use grundy::{Finding, Nimber, Pattern, PeriodReport, Ruleset};
use serde::Serialize;

use crate::arguments;
use crate::failure::Outcome;
use crate::output::{Output, write_json, write_list};
use crate::run::{Run, Subject, Table, shortened};

/// The most that is shown to a person: exceptions, rows of values, and values in a row.
const EXCEPTIONS_SHOWN: usize = 30;
const ROWS_SHOWN: u64 = 12;
const WIDEST_ROW: u64 = 100;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// The last heap to compute, if no proof comes sooner [default: 1e6, or 5000 for a code that is not octal]
    #[arg(long, value_name = "N", value_parser = arguments::count)]
    to: Option<u64>,
    /// Find the period of wins and losses, not of values
    #[arg(long)]
    outcomes: bool,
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
        let (table, _) = run.table_with(&self.subject, |table, options| {
            let default = if matches!(table.game(), Ruleset::TakeAndBreak(_)) { 5_000 } else { 1_000_000 };
            let len = self.to.unwrap_or(default).saturating_add(1);
            if self.to.is_some() {
                // A longer checkpoint must not change the answer.
                table.truncate(len)?;
            }
            if self.outcomes {
                table.grow_until_outcomes_periodic(len, options)
            } else {
                table.grow_until_periodic(len, options)
            }
        })?;
        let report = if self.outcomes { table.outcome_report() } else { table.period_report() };
        Output::Standard.write(|writer| match self.json {
            true => write_json(writer, &Record { rule: table.game(), report: &report }),
            false => self.describe(writer, &table, &report),
        })
    }

    fn describe(&self, writer: &mut dyn Write, table: &Table, report: &PeriodReport) -> io::Result<()> {
        let (rule, heaps) = (shortened(table.game()), report.heaps);
        let subject = if self.outcomes { "outcomes" } else { "values" };
        let Some(pattern) = report.pattern() else {
            return writeln!(
                writer,
                "{rule}: no period in the {subject} of the first {heaps} heaps (--to looks further)"
            );
        };
        let saltus =
            if pattern.saltus() > 0 { format!(" and saltus {}", pattern.saltus()) } else { String::new() };
        writeln!(
            writer,
            "{rule}: the {subject} have period {}{saltus} from heap {}",
            pattern.period(),
            pattern.preperiod()
        )?;
        match report.finding {
            Finding::Proved(_, theorem) => writeln!(writer, "Proved by {theorem}, from {heaps} values.")?,
            _ => writeln!(writer, "Only observed, in {heaps} values: it may fail beyond them.")?,
        }
        write!(writer, "Exceptions: {}", report.exception_count)?;
        if report.exception_count > 0 {
            write!(writer, " (at ")?;
            write_list(writer, report.exceptions.iter().take(EXCEPTIONS_SHOWN), ", ")?;
            write!(writer, "{})", if report.exception_count > EXCEPTIONS_SHOWN as u64 { ", …" } else { "" })?;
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

//! `grundy period`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use grundy::{Finding, Nimber, Pattern, PeriodReport, Ruleset};
use serde::Serialize;

use crate::failure::{Failure, Outcome};
use crate::output::{Output, write_json, write_list};
use crate::run::{Run, Subject, shortened};
use crate::store::{Store, Stream, Table};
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
        if self.outcomes {
            let (table, _) = run.store_with(&self.subject, |table: &mut Table, options| {
                table.truncate(self.known())?;
                table.grow_until_outcomes_periodic(self.len(table.game()), options)
            })?;
            return self.print(&table, &table.outcome_report());
        }
        if self.certificate.as_deref().is_some_and(|path| target::named(Some(path)).is_none()) {
            return Err(Failure::call("the report takes standard output, so --certificate needs a file"));
        }
        let output = self.certificate.as_deref().map(|path| self.subject.output(Some(path))).transpose()?;
        let (stream, (report, certificate)) =
            run.store_with(&self.subject, |stream: &mut Stream, options| {
                stream.truncate(self.known())?;
                stream.grow_until_periodic(self.len(stream.game()), options)?;
                let certificate = output.as_ref().map(|_| stream.certificate(options)).transpose()?;
                Ok((stream.period_report(options)?, certificate.flatten()))
            })?;
        // The certificate comes first, since a reader that closes the pipe ends the run.
        let written = output.map_or(Ok(()), |output| match certificate {
            Some(certificate) => output.write(|writer| write_json(writer, &certificate)),
            None if report.theorem().is_some() => {
                Err(Failure::run("only a period without a saltus has a certificate"))
            }
            None => Err(Failure::run("no period is proved, so there is no certificate")),
        });
        let printed = self.print(&stream, &report);
        written.and(printed)
    }

    fn len(&self, game: &Ruleset) -> u64 {
        let default = match game {
            Ruleset::ByResidue(game) if game.codes().iter().all(|code| matches!(code, Ruleset::Octal(_))) => {
                50_000
            }
            Ruleset::TakeAndBreak(_) | Ruleset::ByResidue(_) => 5_000,
            _ => 1_000_000,
        };
        self.to.unwrap_or(default).saturating_add(1)
    }

    /// The heaps that a checkpoint may contribute. With `--to`, a longer one must not change the answer.
    fn known(&self) -> u64 {
        self.to.map_or(u64::MAX, |last| last.saturating_add(1))
    }

    fn print(&self, store: &impl Store, report: &PeriodReport) -> Outcome {
        Output::Standard.write(|writer| match self.json {
            true => write_json(writer, &Record { rule: store.game(), report }),
            false => self.describe(writer, store, report),
        })
    }

    fn describe(&self, writer: &mut dyn Write, store: &impl Store, report: &PeriodReport) -> io::Result<()> {
        let (rule, heaps) = (shortened(store.game()), report.heaps);
        let subject = if self.outcomes { "outcomes" } else { "values" };
        let Some(pattern) = report.pattern() else {
            writeln!(
                writer,
                "{rule}: no period in the {subject} of the first {heaps} heaps (--to looks further)"
            )?;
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
        write!(
            writer,
            "Exceptions: {}{}",
            if report.is_count_complete { "" } else { "at least " },
            report.exception_count
        )?;
        if report.exception_count > 0 {
            write!(writer, " (at ")?;
            write_list(writer, report.exceptions.iter().take(EXCEPTIONS_SHOWN), ", ")?;
            write!(writer, "{})", if report.exception_count > EXCEPTIONS_SHOWN as u64 { ", …" } else { "" })?;
        }
        writeln!(writer, "\n")?;
        self.write_rows(writer, store, pattern)
    }

    /// Rows one period wide, to the first that lies wholly in the period. Long ones are cut, and many are thinned.
    fn write_rows(&self, writer: &mut dyn Write, store: &impl Store, pattern: Pattern) -> io::Result<()> {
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
                let values = store.values_in(start..end).or_else(|_| store.values_in(start..));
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

fn in_words(pattern: Pattern) -> String {
    let saltus =
        if pattern.saltus() > 0 { format!(" and saltus {}", pattern.saltus()) } else { String::new() };
    format!("period {}{saltus} from heap {}", pattern.period(), pattern.preperiod())
}

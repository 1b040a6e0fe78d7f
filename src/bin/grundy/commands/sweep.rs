//! `grundy sweep`

use std::io::{self, Write, stdin};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, ValueEnum};
use grundy::{Error, Family, Sweep, SweepRecord};

use crate::failure::{Failure, Outcome};
use crate::output::{Output, extension};
use crate::run::Run;
use crate::{arguments, record};

/// Each record is passed on at once, unless they come so fast that this would slow the sweep.
const FLUSHES_PER_SECOND: f64 = 5_000.0;

#[derive(Args)]
pub struct Arguments {
    /// A code with ? for any octal digit, subsets:M, or @FILE with a rule a line (@- for standard input)
    family: String,
    /// The last heap to compute for each game, if no proof comes sooner
    #[arg(long, value_name = "N", value_parser = arguments::count)]
    to: u64,
    /// Find the periods of wins and losses, not of values
    #[arg(long)]
    outcomes: bool,
    /// [default: jsonl, or csv if the output's extension says so]
    #[arg(long)]
    format: Option<Format>,
    /// Do only rule I and every K-th after it, counting from 1
    #[arg(long, value_name = "I/K", default_value = "1/1", value_parser = arguments::shard)]
    shard: (u64, u64),
    /// Write to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Jsonl,
    Csv,
}

impl Arguments {
    pub fn run(self, run: &Run) -> Outcome {
        let family = match self.family.strip_prefix('@') {
            Some("-") => Family::from_reader(stdin(), "standard input"),
            Some(path) => Family::from_file(path),
            None => self.family.parse(),
        };
        let family = family.map_err(Failure::input)?.shard(self.shard.0, self.shard.1)?;
        let sweep = Sweep::new(family, self.to.saturating_add(1));
        let sweep = if self.outcomes { sweep.outcomes() } else { sweep };
        let is_csv =
            self.format.map_or(extension(self.output.as_deref()) == "csv", |format| format == Format::Csv);
        let output = Output::open(self.output.as_deref())?;
        // Records on the terminal show progress by themselves.
        let unit = (!output.is_terminal()).then_some("rules");
        output.try_write(|writer| {
            if is_csv {
                writeln!(writer, "{}", record::CSV_HEADER)?;
            }
            let mut sink = Sink { writer, is_csv, started: Instant::now(), flushes: 0, errors: 0 };
            let mut written = Ok(());
            let outcome = run.with_options(unit, |options| {
                sweep.run(options, |record| {
                    written = sink.write(record);
                    if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                })
            });
            if sink.errors > 0 {
                run.note(format_args!("warning: {} rule(s) gave an error record", sink.errors));
            }
            written.map(|()| match outcome {
                Err(Error::Cancelled { done, .. }) => {
                    Err(Failure::interrupted(format!("after {done} rules")))
                }
                outcome => outcome.map_err(Failure::input),
            })
        })
    }
}

struct Sink<'a> {
    writer: &'a mut dyn Write,
    is_csv: bool,
    started: Instant,
    flushes: u64,
    errors: u64,
}

impl Sink<'_> {
    fn write(&mut self, record: SweepRecord) -> io::Result<()> {
        self.errors += u64::from(record.report.is_err());
        let write = if self.is_csv { record::write_csv } else { record::write_json };
        write(self.writer, &record.rule, record.report.as_ref())?;
        if (self.flushes as f64) < FLUSHES_PER_SECOND * (1.0 + self.started.elapsed().as_secs_f64()) {
            self.writer.flush()?;
            self.flushes += 1;
        }
        Ok(())
    }
}

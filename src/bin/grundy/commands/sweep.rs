//! `grundy sweep`

use std::fs::remove_file;
use std::io::{self, Write, stdin};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::{Args, ValueEnum};
use grundy::{Error, Family, Options, Sweep};

use super::misere::Effort;
use crate::failure::{Failure, Outcome};
use crate::output::{Output, extension};
use crate::partial::Count;
use crate::record::{CSV_HEADER, MISERE_CSV_HEADER, Record, Records};
use crate::run::Run;
use crate::signals::{self, Leftover};
use crate::{arguments, partial, target};

/// Each record is passed on at once, unless they come so fast that this would slow the sweep.
const FLUSHES_PER_SECOND: f64 = 5_000.0;

#[derive(Args)]
pub struct Arguments {
    /// A code with ? for any octal digit or x for any hexadecimal one, subsets:M, sub:a,b,a+b, or @FILE with a rule a
    /// line (@- for standard input)
    family: String,
    /// With subsets:M, only the sets of K members
    #[arg(long, value_name = "K", value_parser = arguments::count)]
    size: Option<u64>,
    /// For a family such as sub:a,b,a+b: 1 <= a < b < c <= M
    #[arg(long, value_name = "M", conflicts_with = "size", value_parser = arguments::count)]
    max: Option<u64>,
    /// Only the first rule of each standard form
    #[arg(long)]
    distinct: bool,
    /// The last heap to compute for each game, if no proof comes sooner
    #[arg(long, value_name = "N", value_parser = arguments::count)]
    to: u64,
    /// Find the periods of wins and losses, not of values
    #[arg(long)]
    outcomes: bool,
    /// Find each game's misère quotient
    #[arg(long, conflicts_with = "outcomes")]
    misere: bool,
    #[command(flatten)]
    effort: Effort,
    /// [default: jsonl, or csv if the output's extension says so]
    #[arg(long)]
    format: Option<Format>,
    /// Do only rule I and every K-th after it, counting from 1
    #[arg(long, value_name = "I/K", default_value = "1/1", value_parser = arguments::shard)]
    shard: (u64, u64),
    /// Write to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Go on after the records that an earlier, stopped run with this output finished
    #[arg(long, requires = "output")]
    resume: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Jsonl,
    Csv,
}

impl Arguments {
    pub fn run(self, run: &Run) -> Outcome {
        if run.take_column().is_some() {
            return Err(Failure::call(
                "a sweep takes the column of a set in its rule, as in sub:@FILE/column:NAME",
            ));
        }
        let mut family = self.family()?;
        let question = match (self.misere, self.effort.label()) {
            (true, label) => format!("misere{label}"),
            (false, label) if label.is_empty() => {
                if self.outcomes { "outcomes" } else { "values" }.to_owned()
            }
            (false, _) => return Err(Failure::call("--max-row and --max-nodes go with --misere")),
        };
        // A record does not say which question it answers, so the name of its file does.
        let question = format!("{question}-to-{}", self.to);
        let mut output = Output::open_for(self.output.as_deref(), Some(&question))?;
        let Output::Staged(scratch, path) = &mut output else {
            if self.resume {
                return Err(Failure::call("--resume needs a regular file for -o"));
            }
            let mut done = Count::default();
            return self.sweep(run, family, output, &mut done).and_then(|()| conclude(run, done));
        };
        let failed = |cause: io::Error| Failure::output(path.display(), cause);
        scratch.write_all(self.header().as_bytes()).map_err(failed)?;
        let earlier = self.resume.then(|| partial::earlier(path, &question, scratch.path())).flatten();
        let copy = |earlier: &PathBuf| partial::copy(earlier, scratch.as_file(), &mut family, self.header());
        let mut done = earlier.as_ref().map_or(Ok(Count::default()), copy)?;
        let kept = scratch.path().to_owned();
        let advice = format!(
            "The finished records are in {}; the same call with --resume goes on from there.",
            kept.display()
        );
        scratch.disable_cleanup(true);
        signals::note_leftover(Leftover::Mention(advice.clone()));
        if let Some(earlier) = earlier {
            partial::remove(&earlier);
            run.note(format_args!("resuming after {} rules", done.records));
        } else if self.resume {
            run.note(
                "no stopped run with this output and this question was found; starting from the first rule",
            );
        }
        self.sweep(run, family, output, &mut done).map_err(|failure| {
            if done.records == 0 && remove_file(&kept).is_ok() || !kept.exists() {
                failure
            } else {
                failure.and(advice)
            }
        })?;
        conclude(run, done)
    }

    /// Empty for JSON lines.
    fn header(&self) -> &'static str {
        let is_csv =
            self.format.map_or(extension(self.output.as_deref()) == "csv", |format| format == Format::Csv);
        match (is_csv, self.misere) {
            (false, _) => "",
            (true, false) => CSV_HEADER,
            (true, true) => MISERE_CSV_HEADER,
        }
    }

    fn family(&self) -> Outcome<Family> {
        let list = self.family.strip_prefix('@');
        target::spare(self.output.as_deref(), list.map(Path::new), "the list of rules")?;
        let family = match (list, self.size, self.max) {
            (_, Some(size), _) => {
                let largest = self
                    .family
                    .trim()
                    .strip_prefix("subsets:")
                    .ok_or("--size goes with subsets:M".to_owned());
                Family::subsets(
                    largest.and_then(|largest| arguments::count(largest.trim())).map_err(Failure::call)?,
                    size,
                )
            }
            (_, _, Some(max)) => Family::linear(&self.family, max),
            (Some("-"), ..) => Family::from_reader(stdin(), "standard input"),
            (Some(path), ..) => Family::from_file(path),
            (None, ..) => self.family.parse(),
        };
        let family = family.map_err(Failure::input)?;
        let family = if self.distinct { family.distinct() } else { family };
        Ok(family.shard(self.shard.0, self.shard.1)?)
    }

    /// Adds the records that it writes to `done`.
    fn sweep(&self, run: &Run, family: Family, output: Output, done: &mut Count) -> Outcome {
        let sweep = Sweep::new(family, self.to.saturating_add(1));
        if self.misere {
            return self.write(run, output, done, |options, receive| {
                sweep.run_misere(self.effort.limits(), options, receive)
            });
        }
        let sweep = if self.outcomes { sweep.outcomes() } else { sweep };
        self.write(run, output, done, |options, receive| sweep.run(options, receive))
    }

    fn write<R: Record>(
        &self,
        run: &Run,
        output: Output,
        done: &mut Count,
        sweep: impl FnOnce(&Options, &mut dyn FnMut(R) -> ControlFlow<()>) -> grundy::Result<()>,
    ) -> Outcome {
        // Records on the terminal show progress by themselves.
        let unit = (!output.is_terminal()).then_some("rules");
        let has_header = matches!(output, Output::Staged(..));
        output.try_write(|writer| {
            writer.write_all(if has_header { "" } else { self.header() }.as_bytes())?;
            let records = Records::new(writer, !self.header().is_empty());
            let mut sink = Sink { records, started: Instant::now(), flushes: 0 };
            let mut written = Ok(Ok(()));
            let outcome = run.with_options(unit, |options| {
                sweep(options, &mut |record| {
                    written = match target::spare(self.output.as_deref(), record.file(), "a set in the list")
                    {
                        Ok(()) => sink.write(&record).map(Ok),
                        refused => Ok(refused),
                    };
                    let Ok(Ok(())) = written else { return ControlFlow::Break(()) };
                    done.records += 1;
                    done.errors += u64::from(record.is_error());
                    ControlFlow::Continue(())
                })
            });
            let written = written?;
            sink.records.flush()?;
            Ok(written.and(match outcome {
                Err(Error::Cancelled { .. }) => {
                    Err(Failure::interrupted(format!("after {} rules", done.records)))
                }
                outcome => outcome.map_err(Failure::input),
            }))
        })
    }
}

/// A sweep in which no rule ran has failed.
fn conclude(run: &Run, Count { records, errors }: Count) -> Outcome {
    match errors {
        0 => {}
        _ if errors == records => return Err(Failure::run("no rule ran; each record has the cause")),
        _ => run.note(format_args!("warning: {errors} rule(s) gave an error record")),
    }
    Ok(())
}

struct Sink<'a> {
    records: Records<'a>,
    started: Instant,
    flushes: u64,
}

impl Sink<'_> {
    fn write(&mut self, record: &impl Record) -> io::Result<()> {
        self.records.write(record)?;
        if (self.flushes as f64) < FLUSHES_PER_SECOND * (1.0 + self.started.elapsed().as_secs_f64()) {
            self.records.flush()?;
            self.flushes += 1;
        }
        Ok(())
    }
}

//! `grundy guess`

use std::io::{self, Write};
use std::path::Path;

use clap::Args;
use grundy::Error;
use grundy::guess::Guess;

use crate::arguments;
use crate::failure::{Failure, Outcome};
use crate::heaps::Subject;
use crate::output::{Output, write_json, write_list};
use crate::run::Run;

/// The most exceptions that are shown to a person.
const EXCEPTIONS_SHOWN: usize = 30;

#[derive(Args)]
#[command(mut_arg("rule", |rule| rule.help("A rule; or @FILE for a file of terms, or @- for standard input")))]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// The last heap, or the last index in a file [default: 1e5, or less where `period` stops sooner; all of a file]
    #[arg(long, value_name = "N", value_parser = arguments::count)]
    to: Option<u64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self, run: &Run) -> Outcome {
        let guess = match self.subject.rule.strip_prefix('@') {
            Some(_) if self.subject.has_checkpoint() => {
                return Err(Failure::call("--checkpoint goes with a rule"));
            }
            Some("") => return Err(Failure::call("write a file's name after @, or @- for standard input")),
            Some(file) => self.of_file(run, Path::new(file))?,
            None => self.of_rule(run)?,
        };
        Output::Standard
            .write(|writer| if self.json { write_json(writer, &guess) } else { describe(writer, &guess) })
    }

    fn of_rule(&self, run: &Run) -> Outcome<Guess> {
        let len = self.to.map(|last| last.saturating_add(1));
        let (_, guess) =
            run.table_with(&self.subject, |table, options| match Guess::of_table(table, len, options) {
                // No proof would lift this limit, so it is reported as it is.
                Err(error @ Error::LimitExceeded { .. }) => Ok(Err(error)),
                other => other.map(Ok),
            })?;
        Ok(guess?)
    }

    fn of_file(&self, run: &Run, file: &Path) -> Outcome<Guess> {
        let terms = run.terms(file)?;
        let (first, step) = (terms.offset(), terms.step().get());
        if step > 1 {
            run.note(format_args!(
                "the indices go in steps, so g(n) is the term at {step}n + {}",
                first % step
            ));
        }
        let wanted = terms
            .as_slice()
            .iter()
            .zip(0..)
            .take_while(|(_, place)| self.to.is_none_or(|last| first + place * step <= last));
        Ok(Guess::with_offset(wanted.map(|(&term, _)| term), first / step)?)
    }
}

fn describe(writer: &mut dyn Write, guess: &Guess) -> io::Result<()> {
    if guess.is_empty() {
        return writeln!(writer, "No pattern shows in {} terms.", guess.terms);
    }
    writeln!(writer, "Only observed, in {} terms. Each guess was fitted on the first half.", guess.terms)?;
    let formula = |period: u64, saltus: u64| {
        format!("g(n+{period}) = g(n){}", if saltus > 0 { format!(" + {saltus}") } else { String::new() })
    };
    if let Some(found) = &guess.period {
        let formula = formula(found.period, found.saltus);
        writeln!(writer, "{formula} for n >= {}: confirmed on {} terms", found.preperiod, found.confirmed)?;
    }
    if let Some(near) = &guess.near_period {
        // Rounded down, so that only a period shows as 100%.
        let (formula, percent) = (formula(near.period, near.saltus), (near.share * 1_000.0).floor() / 10.0);
        writeln!(writer, "{formula} for {percent}% of n: confirmed on {} terms", near.confirmed)?;
        write!(writer, "  It fails for {} n: ", near.exception_count)?;
        write_list(writer, near.exceptions.iter().take(EXCEPTIONS_SHOWN), ", ")?;
        writeln!(writer, "{}", if near.exceptions.len() > EXCEPTIONS_SHOWN { ", …" } else { "" })?;
    }
    for recurrence in &guess.recurrences {
        writeln!(writer, "{recurrence}: confirmed on {} terms", recurrence.confirmed)?;
    }
    guess.regular_base.map_or(Ok(()), |base| {
        writeln!(writer, "These decide all later terms: the sequence looks {base}-regular.")
    })
}

//! `grundy check`

use std::num::NonZero;
use std::path::PathBuf;

use clap::Args;
use grundy::{Alignment, Difference, Error, Options, Terms};
use serde::Serialize;

use super::zeros::Found;
use crate::arguments;
use crate::failure::{Failure, Outcome};
use crate::heaps::{Subject, Table};
use crate::output::{Output, write_json};
use crate::run::Run;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// A b-file, a table, a list or an OEIS entry; - for standard input
    file: PathBuf,
    /// Compare a(i) with G(K·i + S)
    #[arg(long, value_name = "K", default_value = "1", value_parser = arguments::positive, conflicts_with = "zeros")]
    step: NonZero<u64>,
    /// The S in that; with --zeros, the number of zeros that the file leaves out at the start
    #[arg(long, value_name = "S", default_value = "0", allow_negative_numbers = true)]
    shift: i64,
    /// Compare the terms with the heaps of value 0
    #[arg(long)]
    zeros: bool,
    /// Compare the terms with wins and losses: 0 is a loss for the player to move, and any other term a win
    #[arg(long, conflicts_with = "zeros")]
    outcomes: bool,
    /// The index of the first term [default: the file's own, or 0]
    #[arg(long, value_name = "I", value_parser = arguments::count)]
    offset: Option<u64>,
    /// Print JSON, with the number of terms that differ
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Record {
    terms: usize,
    differences: u64,
    first: Option<u64>,
}

impl Record {
    fn new(terms: &Terms, mut differences: impl Iterator<Item = Difference>) -> Self {
        let first = differences.next().map(|difference| difference.index);
        Self {
            terms: terms.as_slice().len(),
            differences: differences.count() as u64 + u64::from(first.is_some()),
            first,
        }
    }
}

fn print(line: String) -> Outcome {
    Output::Standard.write(|writer| writeln!(writer, "{line}"))
}

fn last_index(terms: &Terms) -> u64 {
    terms.offset() + (terms.as_slice().len() as u64 - 1) * terms.step().get()
}

impl Arguments {
    pub fn run(self, run: &Run) -> Outcome {
        let terms = run.terms(&self.file)?;
        let terms = if self.outcomes { terms.outcomes() } else { terms };
        let terms = if let Some(offset) = self.offset { terms.with_offset(offset)? } else { terms };
        let record =
            if self.zeros { self.compare_zeros(run, &terms)? } else { self.compare_values(run, &terms)? };
        let written = match record.first {
            _ if self.json => Output::Standard.write(|writer| write_json(writer, &record)),
            None => print(format!(
                "All {} terms agree: a({}) to a({}).",
                record.terms,
                terms.offset(),
                last_index(&terms)
            )),
            Some(_) => Ok(()),
        };
        // A closed pipe must not turn a difference into a success, so no failure to print one counts.
        record.first.map_or(written, |_| Err(Failure::run(format!("{} does not match", self.file.display()))))
    }

    /// Without `--json` it stops at the first difference, and prints it.
    fn compare_values(&self, run: &Run, terms: &Terms) -> Outcome<Record> {
        let alignment = Alignment::new(self.step, self.shift);
        let (mut table, first) =
            run.table_with(&self.subject, |table, options| terms.compare(table, alignment, options))?;
        let record = Record::new(terms, first.into_iter());
        if self.json && first.is_some() {
            let count =
                |table: &mut Table, options: &Options| terms.count_differences(table, alignment, options);
            return Ok(Record { differences: run.grow(&self.subject, &mut table, count)?, ..record });
        }
        if let Some(Difference { index, term, expected, .. }) = first {
            let _ = print(match alignment.heap(index).zip(expected) {
                Some((heap, value)) => format!("a({index}) is {term}, but G({heap}) is {value}."),
                None => format!("a({index}) is {term}, but that index stands for no heap."),
            });
            let fitting = run.grow(&self.subject, &mut table, |table, options| {
                match terms.find_alignment(table, options) {
                    // The difference stands, even if the search cannot be afforded.
                    Err(Error::OutOfMemory { .. } | Error::LimitExceeded { .. }) => Ok(None),
                    fitting => fitting,
                }
            })?;
            if let Some(Alignment { step, shift, .. }) = fitting {
                let _ = print(format!("Every term agrees with --step {step} --shift {shift}"));
            }
        }
        Ok(record)
    }

    fn compare_zeros(&self, run: &Run, terms: &Terms) -> Outcome<Record> {
        let skipped = usize::try_from(self.shift)
            .map_err(|_| Failure::call("with --zeros, --shift cannot be negative"))?;
        let (first, last) = (terms.as_slice()[0], terms.as_slice().iter().copied().max().unwrap_or(0));
        let zeros = Found::new(run, &self.subject, last)?;
        let mut differences = terms.differences_from(zeros.iter()?.skip(skipped));
        if self.json {
            return Ok(Record::new(terms, differences));
        }
        let difference = differences.next();
        if let Some(Difference { index, term, expected, .. }) = difference {
            let _ = print(match expected {
                Some(zero) => format!("a({index}) is {term}, but the zero in that place is {zero}."),
                None => format!("a({index}) is {term}, but there is no further zero up to {last}."),
            });
            // Through a proof the zeros never end, so the search for the first term is bounded.
            let before = zeros.iter()?.take(1 << 24).take_while(|&zero| zero < first).count();
            if terms.differences_from(zeros.iter()?.skip(before)).next().is_none() {
                let _ = print(format!("Every term agrees with --shift {before}"));
            }
        }
        Ok(Record::new(terms, difference.into_iter()))
    }
}

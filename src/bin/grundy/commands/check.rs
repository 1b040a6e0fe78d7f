//! `grundy check`

use std::fs::File;
use std::io::{Read, stdin};
use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::Args;
use grundy::{Alignment, Difference, Error, Options, Terms};
use serde::Serialize;

use super::zeros::Found;
use crate::arguments;
use crate::failure::{Failure, Outcome};
use crate::output::{Output, write_json};
use crate::run::{Run, Subject};
use crate::store::Table;

/// Heaps past the first term's that a search for an alignment may always compute.
const LEAST_SEARCH: u64 = 1_024;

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
    differences: usize,
    first: Option<u64>,
}

impl Record {
    fn new(terms: &Terms, mut differences: impl Iterator<Item = Difference>) -> Self {
        let first = differences.next().map(|difference| difference.index);
        Self {
            terms: terms.as_slice().len(),
            differences: differences.count() + usize::from(first.is_some()),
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
        let terms = self.read(run.take_column()).map_err(Failure::input)?;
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

    fn read(&self, column: Option<String>) -> grundy::Result<Terms> {
        let (source, name): (Box<dyn Read>, &Path) = match self.file == Path::new("-") {
            true => (Box::new(stdin()), "standard input".as_ref()),
            false => match File::open(&self.file) {
                Ok(file) => (Box::new(file), &self.file),
                Err(_) => return Terms::from_file(&self.file),
            },
        };
        match column {
            Some(column) => Terms::from_column(source, name, &column),
            None => Terms::from_reader(source, name),
        }
    }

    /// Without `--json` it stops at the first difference, and prints it.
    fn compare_values(&self, run: &Run, terms: &Terms) -> Outcome<Record> {
        let alignment = Alignment::new(self.step, self.shift);
        if self.json {
            let count = |table: &mut Table, options: &Options| {
                Ok(Record::new(terms, terms.differences(table, alignment, options)?))
            };
            return Ok(run.store_with(&self.subject, count)?.1);
        }
        let (mut table, first) = run.store_with(&self.subject, |table: &mut Table, options| {
            terms.compare(table, alignment, options)
        })?;
        if let Some(Difference { index, term, expected, .. }) = first {
            let _ = print(match alignment.heap(index).zip(expected) {
                Some((heap, value)) => format!("a({index}) is {term}, but G({heap}) is {value}."),
                None => format!("a({index}) is {term}, but that index stands for no heap."),
            });
            let fitting = run.grow(&self.subject, &mut table, |table, options| {
                match suggest(terms, table, alignment, options) {
                    // The difference stands, even if the search cannot be afforded.
                    Err(Error::OutOfMemory { .. } | Error::BeyondSet { .. }) => Ok(None),
                    fitting => fitting,
                }
            })?;
            if let Some((Alignment { step, shift, .. }, count)) = fitting {
                let is_all = count == terms.as_slice().len() as u64;
                let which = if is_all {
                    "Every term agrees".to_owned()
                } else {
                    format!("The first {count} terms agree")
                };
                let _ = print(format!("{which} with --step {step} --shift {shift}"));
            }
        }
        Ok(Record::new(terms, first.into_iter()))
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
            if terms.compare_with(zeros.iter()?.skip(before)).is_none() {
                let _ = print(format!("Every term agrees with --shift {before}"));
            }
        }
        Ok(Record::new(terms, difference.into_iter()))
    }
}

/// Seeks another alignment within twice the heaps that the `given` one spans, and computes those only with a reason:
/// to confirm one that fits so far, or because the terms are too far off for a slip of the pen.
fn suggest(
    terms: &Terms,
    table: &mut Table,
    given: Alignment,
    options: &Options,
) -> grundy::Result<Option<(Alignment, u64)>> {
    let reach = |index: u64, times: u64| {
        given.heap(index).unwrap_or(0).saturating_mul(times).saturating_add(LEAST_SEARCH)
    };
    table.grow_until_periodic(reach(terms.offset(), 1), options)?;
    let len = match terms.suggest_alignment(table) {
        Some((fitting, _)) => {
            fitting.heap(last_index(terms)).unwrap_or(u64::MAX).min(reach(last_index(terms), 2))
        }
        None => {
            let heaps = (terms.offset()..=last_index(terms))
                .step_by(terms.step().get() as usize)
                .map(|index| given.heap(index));
            let values = heaps.map_while(|heap| table.get(heap?)).take(32).zip(terms.as_slice());
            let balance: i32 = values.map(|(value, &term)| if value.0 == term { 1 } else { -1 }).sum();
            if balance > 0 { 0 } else { reach(terms.offset(), 2) }
        }
    };
    table.grow_until_periodic(len.saturating_add(1), options)?;
    Ok(terms.suggest_alignment(table))
}

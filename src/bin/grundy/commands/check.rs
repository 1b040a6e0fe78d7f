//! `grundy check`

use std::io::stdin;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::Args;
use grundy::{Alignment, Difference, Error, Terms};

use super::zeros::Found;
use crate::arguments;
use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::run::{Run, Subject};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// A b-file, a table of two columns or a bare list; - for standard input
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
}

/// The first difference in words, and the options under which there would be none.
type Mismatch = (String, Option<String>);

impl Arguments {
    pub fn run(self, run: &Run) -> Outcome {
        let terms = match self.file == Path::new("-") {
            true => Terms::from_reader(stdin(), "standard input"),
            false => Terms::from_file(&self.file),
        };
        let terms = terms.map_err(Failure::input)?;
        let mismatch =
            if self.zeros { self.compare_zeros(run, &terms)? } else { self.compare_values(run, &terms)? };
        let written = Output::Standard.write(|writer| match &mismatch {
            None => {
                let count = terms.as_slice().len() as u64;
                writeln!(
                    writer,
                    "All {count} terms agree: a({}) to a({}).",
                    terms.offset(),
                    terms.offset() + (count - 1)
                )
            }
            Some((difference, None)) => writeln!(writer, "{difference}"),
            Some((difference, Some(options))) => {
                writeln!(writer, "{difference}\nEvery term agrees with {options}")
            }
        });
        // A closed pipe must not turn a difference into a success.
        mismatch.map_or(written, |_| Err(Failure::run(format!("{} does not match", self.file.display()))))
    }

    fn compare_values(&self, run: &Run, terms: &Terms) -> Outcome<Option<Mismatch>> {
        let alignment = Alignment::new(self.step, self.shift);
        let (_, mismatch) = run.table_with(&self.subject, |table, options| {
            let Some(Difference { index, term, expected, .. }) = terms.compare(table, alignment, options)?
            else {
                return Ok(None);
            };
            let difference = match alignment.heap(index).zip(expected) {
                Some((heap, value)) => format!("a({index}) is {term}, but G({heap}) is {value}."),
                None => format!("a({index}) is {term}, but that index stands for no heap."),
            };
            let fitting = match terms.find_alignment(table, options) {
                // The difference stands, even if a wider step cannot be afforded.
                Err(Error::OutOfMemory { .. }) => None,
                fitting => fitting?,
            };
            Ok(Some((
                difference,
                fitting.map(|fitting| format!("--step {} --shift {}", fitting.step, fitting.shift)),
            )))
        })?;
        Ok(mismatch)
    }

    fn compare_zeros(&self, run: &Run, terms: &Terms) -> Outcome<Option<Mismatch>> {
        let skipped = usize::try_from(self.shift)
            .map_err(|_| Failure::call("with --zeros, --shift cannot be negative"))?;
        let (first, last) = (terms.as_slice()[0], terms.as_slice().iter().copied().max().unwrap_or(0));
        let zeros = Found::new(run, &self.subject, last)?;
        let Some(Difference { index, term, expected, .. }) = terms.compare_with(zeros.iter()?.skip(skipped))
        else {
            return Ok(None);
        };
        let difference = match expected {
            Some(zero) => format!("a({index}) is {term}, but the zero in that place is {zero}."),
            None => format!("a({index}) is {term}, but there is no further zero up to {last}."),
        };
        // Through a proof the zeros never end, so the search for the first term is bounded.
        let before = zeros.iter()?.take(1 << 24).take_while(|&zero| zero < first).count();
        let fits = terms.compare_with(zeros.iter()?.skip(before)).is_none();
        Ok(Some((difference, fits.then(|| format!("--shift {before}")))))
    }
}

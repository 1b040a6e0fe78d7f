//! `grundy table`

use std::num::NonZero;

use clap::{Args, ValueEnum};
use grundy::{Ruleset, Terms, Values, write_bfile, write_csv, write_npy};
use serde::Serialize;

use crate::failure::{Failure, Outcome};
use crate::heaps::{Destination, Heaps, Stretch};
use crate::output::{extension, write_json};
use crate::run::Run;

/// No more terms fit an OEIS data line, even of one digit each.
pub const MOST_IN_A_DATA_LINE: u64 = 87;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    stretch: Stretch,
    #[command(flatten)]
    destination: Destination<Format>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Bfile,
    Csv,
    Json,
    Npy,
    Oeis,
}

#[derive(Serialize)]
struct Record<'a> {
    rule: &'a Ruleset,
    from: u64,
    step: NonZero<u64>,
    values: Values<'a>,
}

impl Arguments {
    pub fn run(self, run: &Run) -> Outcome {
        let by_extension = Format::from_str(&extension(self.destination.path()), true).ok();
        // A name alone must not cut the table down to a data line.
        let by_extension = by_extension.filter(|&format| format != Format::Oeis).unwrap_or(Format::Text);
        let format = self.destination.format.unwrap_or(if self.destination.names_a_bfile() {
            Format::Bfile
        } else {
            by_extension
        });
        let heaps = self.stretch.heaps()?;
        let heaps @ Heaps { from, to, step } =
            if format == Format::Oeis { heaps.first(MOST_IN_A_DATA_LINE) } else { heaps };
        let offset = self.destination.offset(format == Format::Bfile)?;
        let output = self.stretch.subject.output(self.destination.path())?;
        if format == Format::Npy && output.is_terminal() {
            return Err(Failure::call("npy is binary, so give a file with -o"));
        }
        let table = run.table(&self.stretch.subject, to)?;
        let values = heaps.values(&table)?;
        output.write(|writer| match format {
            Format::Text => {
                let width = to.to_string().len().max("heap".len());
                writeln!(writer, "{:>width$}  value", "heap")?;
                values.with_heaps().try_for_each(|(heap, value)| writeln!(writer, "{heap:>width$}  {value}"))
            }
            Format::Bfile => write_bfile(writer, values, offset.unwrap_or(from / step)),
            Format::Csv => write_csv(writer, values),
            Format::Json => write_json(writer, &Record { rule: table.game(), from, step, values }),
            Format::Npy => write_npy(writer, values),
            Format::Oeis => writeln!(writer, "{}", Terms::data_line(values)),
        })
    }
}

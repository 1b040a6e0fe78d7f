//! `grundy zeros`

use clap::{Args, ValueEnum};
use grundy::{Terms, Zeros, write_bfile};

use super::table::MOST_IN_A_DATA_LINE;
use crate::failure::Outcome;
use crate::heaps::{Destination, End, Subject, Table};
use crate::run::{Run, refusal};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    end: End,
    /// Print only how many there are
    #[arg(long, conflicts_with_all = ["format", "offset"])]
    count: bool,
    #[command(flatten)]
    destination: Destination<Format>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Bfile,
    Oeis,
}

/// The zeros up to some heap.
pub enum Found {
    Alone(Zeros),
    InTable(Box<Table>, u64),
}

impl Found {
    /// A checkpoint holds values, so with one they are all computed. So they are for all 2^64 heaps, which only a
    /// proof can cover.
    pub fn new(run: &Run, subject: &Subject, last: u64) -> Outcome<Self> {
        match last.checked_add(1).filter(|_| !subject.has_checkpoint()) {
            Some(len) => {
                let game = run.game(subject)?;
                let zeros = run.with_options(Some("heaps"), |options| Zeros::new(&game, len, options));
                zeros.map(Self::Alone).map_err(|error| refusal(error, &game, 0))
            }
            None => Ok(Self::InTable(Box::new(run.table(subject, last)?), last)),
        }
    }

    /// The first `count`, or all that there are.
    fn first(run: &Run, subject: &Subject, count: u64) -> Outcome<Self> {
        let zeros = if subject.has_checkpoint() {
            run.table_with(subject, |table: &mut Table, options| table.first_zeros(count, options))?.1
        } else {
            let game = run.game(subject)?;
            run.with_options(Some("heaps"), |options| Zeros::first(game, count, options))?
        };
        if zeros.count() < count {
            run.note(format_args!("it is proved that there are only {} below heap 2^64 − 1", zeros.count()));
        }
        Ok(Self::Alone(zeros))
    }

    pub fn iter(&self) -> Outcome<Box<dyn Iterator<Item = u64> + '_>> {
        Ok(match self {
            Self::Alone(zeros) => Box::new(zeros.iter()),
            Self::InTable(table, last) => Box::new(table.values_in(..=*last)?.zeros()),
        })
    }

    fn count(&self) -> Outcome<u128> {
        Ok(match self {
            Self::Alone(zeros) => zeros.count().into(),
            Self::InTable(table, last) => table.values_in(..=*last)?.summary().zeros,
        })
    }
}

impl Arguments {
    pub fn run(self, run: &Run) -> Outcome {
        let format = self.destination.format.unwrap_or(if self.destination.names_a_bfile() {
            Format::Bfile
        } else {
            Format::Text
        });
        let offset = self.destination.offset(format == Format::Bfile)?;
        let output = self.subject.output(self.destination.path())?;
        let most = if format == Format::Oeis { MOST_IN_A_DATA_LINE } else { u64::MAX };
        let found = match self.end.terms {
            Some(count) => Found::first(run, &self.subject, count.get().min(most))?,
            None => Found::new(run, &self.subject, self.end.to.expect("clap requires --to or --terms"))?,
        };
        if self.count {
            let count = found.count()?;
            return output.write(|writer| writeln!(writer, "{count}"));
        }
        let mut zeros = found.iter()?;
        output.write(|writer| match format {
            Format::Text => zeros.try_for_each(|heap| writeln!(writer, "{heap}")),
            Format::Bfile => write_bfile(writer, zeros, offset.unwrap_or(0)),
            Format::Oeis => writeln!(writer, "{}", Terms::data_line(zeros)),
        })
    }
}

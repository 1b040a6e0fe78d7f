//! `grundy zeros`

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use grundy::{Zeros, write_bfile};

use crate::arguments;
use crate::failure::{Failure, Outcome};
use crate::run::{Run, Subject, Table};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// The last heap
    #[arg(long, value_name = "N", value_parser = arguments::count)]
    to: u64,
    /// Print only how many there are
    #[arg(long, conflicts_with_all = ["format", "offset"])]
    count: bool,
    /// One heap a line, or a b-file
    #[arg(long, default_value = "text")]
    format: Format,
    /// A b-file's first index [default: 0]
    #[arg(long, value_name = "I", value_parser = arguments::count)]
    offset: Option<u64>,
    /// Write to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Bfile,
}

/// The zeros of heaps 0 to some last one.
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
                Ok(Self::Alone(run.with_options(Some("heaps"), |options| Zeros::new(game, len, options))?))
            }
            None => Ok(Self::InTable(Box::new(run.table(subject, last)?), last)),
        }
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
        if self.offset.is_some() && self.format != Format::Bfile {
            return Err(Failure::call("--offset numbers the lines of a b-file, so it needs --format bfile"));
        }
        let output = self.subject.output(self.output.as_deref())?;
        let found = Found::new(run, &self.subject, self.to)?;
        if self.count {
            let count = found.count()?;
            return output.write(|writer| writeln!(writer, "{count}"));
        }
        let mut zeros = found.iter()?;
        output.write(|writer| match self.format {
            Format::Text => zeros.try_for_each(|heap| writeln!(writer, "{heap}")),
            Format::Bfile => write_bfile(writer, zeros, self.offset.unwrap_or(0)),
        })
    }
}

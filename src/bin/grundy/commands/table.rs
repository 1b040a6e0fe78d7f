//! `grundy table`

use std::num::NonZero;
use std::path::PathBuf;

use clap::{Args, ValueEnum};
use grundy::{write_bfile, write_csv, write_npy};

use crate::arguments;
use crate::failure::{Failure, Outcome};
use crate::output::{extension, json_text, write_list};
use crate::run::{Run, Subject};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// The last heap
    #[arg(long, value_name = "N", value_parser = arguments::count)]
    to: u64,
    /// The first heap
    #[arg(long, value_name = "A", default_value = "0", value_parser = arguments::count)]
    from: u64,
    /// The distance between heaps
    #[arg(long, value_name = "K", default_value = "1", value_parser = arguments::positive)]
    step: NonZero<u64>,
    /// [default: text, or what the output's extension names: csv, json or npy]
    #[arg(long)]
    format: Option<Format>,
    /// A b-file's first index [default: A ÷ K, rounded down]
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
    Csv,
    Json,
    Npy,
}

impl Arguments {
    pub fn run(self, run: &Run) -> Outcome {
        let Self { to, from, step, .. } = self;
        let implied = Format::from_str(&extension(self.output.as_deref()), true).ok();
        let format = self.format.or(implied).unwrap_or(Format::Text);
        if from > to {
            return Err(Failure::call(format!("--from {from} is beyond --to {to}")));
        }
        if self.offset.is_some() && format != Format::Bfile {
            return Err(Failure::call("--offset numbers the lines of a b-file, so it needs --format bfile"));
        }
        let output = self.subject.output(self.output.as_deref())?;
        if format == Format::Npy && output.is_terminal() {
            return Err(Failure::call("npy is binary, so give a file with -o"));
        }
        let table = run.table(&self.subject, to)?;
        let values = table.values_in(from..=to)?.every(step);
        output.write(|writer| match format {
            Format::Text => {
                let width = to.to_string().len().max("heap".len());
                writeln!(writer, "{:>width$}  value", "heap")?;
                values.with_heaps().try_for_each(|(heap, value)| writeln!(writer, "{heap:>width$}  {value}"))
            }
            Format::Bfile => write_bfile(writer, values, self.offset.unwrap_or(from / step)),
            Format::Csv => write_csv(writer, values),
            Format::Npy => write_npy(writer, values),
            Format::Json => {
                write!(
                    writer,
                    r#"{{"rule":{},"from":{from},"step":{step},"values":["#,
                    json_text(table.game())
                )?;
                write_list(writer, values, ",")?;
                writeln!(writer, "]}}")
            }
        })
    }
}

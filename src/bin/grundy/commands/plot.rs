//! `grundy plot`

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::failure::{Failure, Outcome};
use crate::heaps::Stretch;
use crate::output::extension;
use crate::picture;
use crate::run::Run;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    stretch: Stretch,
    /// The picture, a .png or .svg file
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// What to draw
    #[arg(long, default_value = "values")]
    kind: Kind,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    /// Values against heaps
    Values,
    /// How often each value occurs
    Histogram,
    /// Each new largest value, on logarithmic axes
    Records,
}

impl Arguments {
    pub fn run(self, run: &Run) -> Outcome {
        let render = match extension(Some(&self.output)).as_str() {
            "png" => picture::png,
            "svg" => picture::svg,
            _ => return Err(Failure::call(format!("{} must end in .png or .svg", self.output.display()))),
        };
        let heaps = self.stretch.heaps()?;
        let output = self.stretch.subject.output(Some(&self.output))?;
        let table = run.table_of_just(&self.stretch.subject, heaps.to)?;
        let figure = match self.kind {
            Kind::Values => picture::values(&table, heaps),
            Kind::Histogram => run.with_options(None, |options| picture::histogram(&table, heaps, options)),
            Kind::Records => picture::records(&table, heaps),
        };
        let bytes =
            render(&figure?).map_err(|cause| Failure::run(format!("cannot draw the picture: {cause}")))?;
        output.write(|writer| writer.write_all(&bytes))
    }
}

//! The arguments that several subcommands share: which game, which heaps, and which file.

use std::fmt::{self, Display};
use std::num::NonZero;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use grundy::{GrundyTable, Natural, Ruleset, Values};

use crate::failure::{Failure, Outcome};
use crate::output::Output;
use crate::{arguments, target};

pub type Table = GrundyTable<Ruleset>;

/// A game, and where its values are kept.
#[derive(Args)]
pub struct Subject {
    /// The game: 0.137, sub:2,5,7, sub:squares, Kayles, …
    pub rule: String,
    #[command(flatten)]
    pub saving: Saving,
}

#[derive(Args)]
pub struct Saving {
    /// Resume from this file if it exists, and save the run to it
    #[arg(long, value_name = "FILE", help_heading = "Resources")]
    pub checkpoint: Option<PathBuf>,
    /// How often to save, as in 30s or 10m
    #[arg(long, value_name = "TIME", default_value = "1m", requires = "checkpoint", value_parser = arguments::time)]
    #[arg(help_heading = "Resources")]
    pub checkpoint_every: Duration,
}

impl Subject {
    pub fn has_checkpoint(&self) -> bool {
        self.saving.checkpoint.is_some()
    }

    /// Opens the output, unless that would replace one of the run's own files.
    pub fn output(&self, path: Option<&Path>) -> Outcome<Output> {
        target::spare(path, self.saving.checkpoint.as_deref(), "the checkpoint")?;
        target::spare(path, Ruleset::file_in(&self.rule), "the set")?;
        Output::open(path)
    }
}

/// Where a range of heaps, or of zeros, ends.
#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct End {
    /// The last heap
    #[arg(long, value_name = "N", value_parser = arguments::count)]
    pub to: Option<u64>,
    /// The number of terms, in place of --to
    #[arg(long, value_name = "N", value_parser = arguments::positive)]
    pub terms: Option<NonZero<u64>>,
}

/// A game and a range of its heaps.
#[derive(Args)]
pub struct Stretch {
    #[command(flatten)]
    pub subject: Subject,
    #[command(flatten)]
    end: End,
    /// The first heap
    #[arg(long, value_name = "A", default_value = "0", value_parser = arguments::count)]
    from: u64,
    /// The distance between heaps
    #[arg(long, value_name = "K", default_value = "1", value_parser = arguments::positive)]
    step: NonZero<u64>,
}

impl Stretch {
    pub fn heaps(&self) -> Outcome<Heaps> {
        let Self { end: End { to, terms }, from, step, .. } = *self;
        let by_terms = || (terms?.get() - 1).checked_mul(step.get())?.checked_add(from);
        match to.or_else(by_terms) {
            Some(to) if from <= to => Ok(Heaps { from, to, step }),
            Some(to) => Err(Failure::call(format!("--from {from} is beyond --to {to}"))),
            None => Err(Failure::call(format!("the last term's heap is over the limit of {}", u64::MAX))),
        }
    }
}

/// The heaps `from`, `from + step`, … up to `to`.
#[derive(Clone, Copy)]
pub struct Heaps {
    pub from: u64,
    pub to: u64,
    pub step: NonZero<u64>,
}

impl Heaps {
    pub fn values(self, table: &Table) -> grundy::Result<Values<'_>> {
        Ok(table.values_in(self.from..=self.to)?.every(self.step))
    }

    /// Whether they are not simply all the heaps up to `to`.
    pub fn is_thinned(self) -> bool {
        self.from > 0 || self.step.get() > 1
    }

    pub fn count(self) -> u128 {
        u128::from((self.to - self.from) / self.step) + 1
    }

    /// The first `count` of them, at least one.
    pub fn first(self, count: u64) -> Self {
        Self {
            to: self.to.min(self.from.saturating_add((count - 1).saturating_mul(self.step.get()))),
            ..self
        }
    }

    /// Those in a range, if there are any.
    pub fn within(self, range: RangeInclusive<u64>) -> Option<Self> {
        let from = self.from.checked_add(
            range.start().saturating_sub(self.from).checked_next_multiple_of(self.step.get())?,
        )?;
        Some(Self { from, to: self.to.min(*range.end()), ..self }).filter(|heaps| heaps.from <= heaps.to)
    }
}

impl Display for Heaps {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "heaps {} to {}", self.from, self.to)?;
        if self.step.get() > 1 { write!(formatter, " in steps of {}", self.step) } else { Ok(()) }
    }
}

/// A game and single heaps of any size.
#[derive(Args)]
pub struct Position {
    #[command(flatten)]
    pub subject: Subject,
    /// The heaps
    #[arg(value_name = "HEAP", required = true)]
    pub heaps: Vec<Natural>,
    /// Seek a proof up to this heap, however long that takes
    #[arg(long, value_name = "N", value_parser = arguments::count)]
    pub to: Option<u64>,
    /// Answer from this certificate, without the long run
    #[arg(long, value_name = "FILE", conflicts_with_all = ["to", "checkpoint"])]
    pub certificate: Option<PathBuf>,
}

/// Where a sequence goes, and in which of the formats `F`.
#[derive(Args)]
pub struct Destination<F: ValueEnum + Send + Sync + 'static> {
    /// [default: text, or what the output's name says, as in b012345.txt]
    #[arg(long)]
    pub format: Option<F>,
    /// A b-file's first index [default: A ÷ K rounded down for a table, 0 for zeros]
    #[arg(long, value_name = "I", value_parser = arguments::count)]
    offset: Option<u64>,
    /// Write to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl<F: ValueEnum + Send + Sync> Destination<F> {
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    /// Whether the file is named as the OEIS names a b-file.
    pub fn names_a_bfile(&self) -> bool {
        let name = self.path().and_then(Path::file_name).unwrap_or_default().to_string_lossy().to_lowercase();
        let digits = name.strip_prefix('b').and_then(|rest| rest.strip_suffix(".txt"));
        digits.is_some_and(|digits| digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_digit()))
    }

    pub fn offset(&self, is_bfile: bool) -> Outcome<Option<u64>> {
        if self.offset.is_some() && !is_bfile {
            return Err(Failure::call("--offset numbers the lines of a b-file, so it needs --format bfile"));
        }
        Ok(self.offset)
    }
}

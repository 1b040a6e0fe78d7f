//! What every subcommand shares: the settings, and building a table under them.

use std::fmt::Display;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use grundy::{Error, GrundyTable, Natural, Options, Ruleset};

use crate::failure::{Failure, Outcome, say};
use crate::output::{Output, resolved};
use crate::progress::Bar;
use crate::{arguments, interrupt};

pub type Table = GrundyTable<Ruleset>;

#[derive(Args)]
#[command(next_help_heading = "Resources")]
pub struct Settings {
    /// Use at most this many threads [default: all cores]
    #[arg(long, global = true, value_name = "T", value_parser = arguments::positive)]
    threads: Option<NonZero<u64>>,
    /// Refuse work that needs more memory, as in 500MB or 2GiB [default: what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = arguments::size)]
    memory_limit: Option<u64>,
    /// Print nothing but data and errors
    #[arg(long, short, global = true)]
    quiet: bool,
}

/// A game, and where its table is kept.
#[derive(Args)]
pub struct Subject {
    /// The game: 0.137, sub:2,5,7, sub:squares, Kayles, …
    rule: String,
    /// Resume from this file if it exists, and save the table to it
    #[arg(long, value_name = "FILE", help_heading = "Resources")]
    checkpoint: Option<PathBuf>,
    /// How often to save, as in 30s or 10m
    #[arg(long, value_name = "TIME", default_value = "1m", requires = "checkpoint", value_parser = arguments::time)]
    #[arg(help_heading = "Resources")]
    checkpoint_every: Duration,
}

impl Subject {
    pub fn has_checkpoint(&self) -> bool {
        self.checkpoint.is_some()
    }

    /// Opens the output, unless that would replace the checkpoint.
    pub fn output(&self, path: Option<&Path>) -> Outcome<Output> {
        let place = |path: Option<&Path>| resolved(path?).ok();
        if place(path).is_some_and(|output| Some(output) == place(self.checkpoint.as_deref())) {
            return Err(Failure::call("the output and the checkpoint are the same file"));
        }
        Output::open(path)
    }
}

pub struct Run(Settings);

impl Run {
    pub fn new(settings: Settings) -> Self {
        Self(settings)
    }

    pub fn note(&self, message: impl Display) {
        if !self.0.quiet {
            say(message);
        }
    }

    /// Runs `work` under the settings, with Ctrl-C listened for and a progress bar that counts `unit`, if one is given.
    pub fn with_options<T>(&self, unit: Option<&'static str>, work: impl FnOnce(&Options) -> T) -> T {
        let bar = Arc::new(Bar::new(!self.0.quiet && unit.is_some(), unit.unwrap_or("")));
        let threads = self.0.threads.map_or(0, |threads| threads.get().try_into().unwrap_or(usize::MAX));
        let mut options = Options::new().threads(threads).on_progress({
            let bar = bar.clone();
            move |progress| {
                bar.update(progress);
                interrupt::note_done(progress.done);
                if interrupt::is_asked() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            }
        });
        if let Some(bytes) = self.0.memory_limit {
            options = options.memory_limit(bytes);
        }
        let outcome = work(&options);
        bar.clear();
        outcome
    }

    pub fn game(&self, subject: &Subject) -> Outcome<Ruleset> {
        let game = Ruleset::resolve(&subject.rule).map_err(Failure::input)?;
        let canonical = game.to_string();
        if canonical != subject.rule {
            self.note(format_args!("rule: {}", shortened(&canonical)));
        }
        Ok(game)
    }

    /// The subject's table, from its checkpoint if it has one, after `work` has grown it.
    pub fn table_with<T>(
        &self,
        subject: &Subject,
        work: impl FnOnce(&mut Table, &Options) -> grundy::Result<T>,
    ) -> Outcome<(Table, T)> {
        let game = self.game(subject)?;
        let mut table = match &subject.checkpoint {
            Some(path) => self.with_options(Some("heaps"), |options| {
                Table::resume(game, path, subject.checkpoint_every, options)
            })?,
            None => Table::empty(game),
        };
        if !table.is_empty() {
            self.note(format_args!("resuming with {} heaps", table.len()));
        }
        let grow = || self.with_options(Some("heaps"), |options| work(&mut table, options));
        let outcome = interrupt::shielded(subject.has_checkpoint(), grow);
        interrupt::note_done(table.len());
        match (outcome, &subject.checkpoint) {
            (Ok(result), _) => Ok((table, result)),
            (Err(Error::Cancelled { done, .. }), Some(path)) => Err(Failure::interrupted(format!(
                "after {done} heaps, which are saved in {}",
                path.display()
            ))),
            (Err(error @ Error::OutOfMemory { .. }), _) if !table.is_empty() => {
                let advice = "with a --to that fits, a proof is sought for as long as it takes";
                Err(Failure::run(format!(
                    "{error}\nNo period was proved in the first {} heaps; {advice}.",
                    table.len()
                )))
            }
            (Err(error), _) => Err(error.into()),
        }
    }

    /// A table that answers for heaps 0 to `last`, by itself or through a proof.
    pub fn table(&self, subject: &Subject, last: u64) -> Outcome<Table> {
        Ok(self
            .table_with(subject, |table, options| table.grow_until_periodic(last.saturating_add(1), options))?
            .0)
    }

    /// A table that answers for these heaps, where a proof is sought no further than `search_to`. Also gives the
    /// heaps as `u64`, if the table holds them all.
    pub fn table_for(
        &self,
        subject: &Subject,
        heaps: &[Natural],
        search_to: Option<u64>,
    ) -> Outcome<(Table, Option<Vec<u64>>)> {
        let largest = heaps.iter().map(|heap| heap.to_u64().unwrap_or(u64::MAX)).max().unwrap_or(0);
        let table = self.table(subject, largest.min(search_to.unwrap_or(u64::MAX)))?;
        let held = (largest < table.len()).then(|| heaps.iter().filter_map(Natural::to_u64).collect());
        Ok((table, held))
    }
}

pub fn unproved(table: &Table) -> Failure {
    Failure::run(format!("a heap lies beyond the {} computed, and they prove no period", table.len()))
}

/// A rule cut to a length that suits a title or a message.
pub fn shortened(rule: &str) -> String {
    rule.char_indices().nth(60).map_or_else(|| rule.to_owned(), |(end, _)| format!("{}…", &rule[..end]))
}

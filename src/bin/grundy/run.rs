//! What every subcommand shares: the settings, and computing values under them.

use std::cell::Cell;
use std::fmt::Display;
use std::fs::File;
use std::io::{Read, stdin};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use clap::Args;
use grundy::{Error, Options, ProvedPeriod, Ruleset, Terms};

use crate::failure::{Failure, Outcome, say};
use crate::heaps::{Position, Subject, Table};
use crate::progress::Bar;
use crate::{arguments, signals};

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
    /// The column to read, in the table of sub:@FILE, check or guess
    #[arg(long, global = true, value_name = "NAME", help_heading = None)]
    column: Option<String>,
}

pub struct Run(Settings, Cell<Option<String>>);

impl Run {
    pub fn new(settings: Settings) -> Self {
        let column = settings.column.clone().into();
        Self(settings, column)
    }

    pub fn note(&self, message: impl Display) {
        if !self.0.quiet {
            say(message);
        }
    }

    /// Runs `work` under the settings, with signals listened for and a progress bar that counts `unit`, if one is given.
    pub fn with_options<T>(&self, unit: Option<&'static str>, work: impl FnOnce(&Options) -> T) -> T {
        self.with_bar(unit, |options, _| work(options))
    }

    /// The same, for work that must clear the bar before it prints.
    pub fn with_bar<T>(&self, unit: Option<&'static str>, work: impl FnOnce(&Options, &Bar) -> T) -> T {
        let bar = Arc::new(Bar::new(!self.0.quiet && unit.is_some(), unit.unwrap_or("")));
        let threads = self.0.threads.map_or(0, |threads| threads.get().try_into().unwrap_or(usize::MAX));
        let mut options = Options::new().threads(threads).on_progress({
            let bar = bar.clone();
            move |progress| {
                bar.update(progress);
                signals::note_done(progress.done);
                if signals::is_asked() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            }
        });
        if let Some(bytes) = self.0.memory_limit {
            options = options.memory_limit(bytes);
        }
        let outcome = work(&options, &bar);
        bar.clear();
        outcome
    }

    pub fn game(&self, subject: &Subject) -> Outcome<Ruleset> {
        self.named_game(&subject.rule)
    }

    /// The game, whose canonical rule is noted if it was typed otherwise.
    pub fn named_game(&self, rule: &str) -> Outcome<Ruleset> {
        let game = self.resolve(rule)?;
        if game.to_string() != rule {
            self.note(format_args!("rule: {}", shortened(&game)));
        }
        Ok(game)
    }

    pub fn resolve(&self, rule: &str) -> Outcome<Ruleset> {
        let rule = match self.take_column() {
            Some(column) if Ruleset::file_in(rule).is_some() => &format!("{rule}/column:{column}"),
            Some(_) => {
                return Err(Failure::call("--column goes with a file: that of sub:@FILE, check or guess"));
            }
            None => rule,
        };
        Ruleset::resolve(rule).map_err(Failure::input)
    }

    /// The terms in a file, or for `-` in standard input.
    pub fn terms(&self, path: &Path) -> Outcome<Terms> {
        let (source, name): (Box<dyn Read>, &Path) = match path == Path::new("-") {
            true => (Box::new(stdin()), "standard input".as_ref()),
            false => match File::open(path) {
                Ok(file) => (Box::new(file), path),
                // The library words the error.
                Err(_) => return Terms::from_file(path).map_err(Failure::input),
            },
        };
        match self.take_column() {
            Some(column) => Terms::from_column(source, name, &column),
            None => Terms::from_reader(source, name),
        }
        .map_err(Failure::input)
    }

    /// `--column` is for the first file that is read.
    pub fn take_column(&self) -> Option<String> {
        self.1.take()
    }

    pub fn note_lock(&self, checkpoint: &Path, is_locked: bool) {
        if !is_locked {
            self.note(format_args!(
                "warning: {} is not locked, as its file system has no locks; give it to one run only",
                checkpoint.display()
            ));
        }
    }

    /// The subject's table, from its checkpoint if it has one.
    fn open(&self, subject: &Subject) -> Outcome<Table> {
        let game = self.game(subject)?;
        let Some(path) = &subject.saving.checkpoint else { return Ok(Table::empty(game)) };
        let table = self.with_options(Some("heaps"), |options| {
            Table::resume(game, path, subject.saving.checkpoint_every, options)
        })?;
        self.note_lock(path, table.has_locked_checkpoint());
        if !table.is_empty() {
            self.note(format_args!("resuming with {} heaps", table.len()));
        }
        Ok(table)
    }

    /// Lets `work` compute more of the subject's values.
    pub fn grow<T>(
        &self,
        subject: &Subject,
        table: &mut Table,
        work: impl FnOnce(&mut Table, &Options) -> grundy::Result<T>,
    ) -> Outcome<T> {
        let grow = || self.with_options(Some("heaps"), |options| work(table, options));
        let outcome = signals::shielded(subject.has_checkpoint(), grow);
        signals::note_done(table.len());
        outcome.map_err(|error| match (error, &subject.saving.checkpoint) {
            (Error::Cancelled { .. }, Some(path)) => Failure::interrupted(format!(
                "after {} heaps, which are saved in {}",
                table.len(),
                path.display()
            )),
            (error, _) => refusal(error, table.game(), table.len()),
        })
    }

    /// The subject's table, after `work` has grown it.
    pub fn table_with<T>(
        &self,
        subject: &Subject,
        work: impl FnOnce(&mut Table, &Options) -> grundy::Result<T>,
    ) -> Outcome<(Table, T)> {
        let mut table = self.open(subject)?;
        self.grow(subject, &mut table, work).map(|result| (table, result))
    }

    /// A table that answers for heaps 0 to `last`, by itself or through a proof.
    pub fn table(&self, subject: &Subject, last: u64) -> Outcome<Table> {
        let len = last.saturating_add(1);
        Ok(self.table_with(subject, |table, options| table.grow_until_periodic(len, options))?.0)
    }

    /// The same, but it knows no more than those heaps show, even if its checkpoint does.
    pub fn table_of_just(&self, subject: &Subject, last: u64) -> Outcome<Table> {
        let len = last.saturating_add(1);
        let grow = |table: &mut Table, options: &Options| {
            table.truncate(len).and_then(|()| table.grow_until_periodic(len, options))
        };
        Ok(self.table_with(subject, grow)?.0)
    }

    /// A table that answers for each heap of the position.
    pub fn table_for(&self, Position { subject, heaps, to, .. }: &Position) -> Outcome<Table> {
        let len = to.map_or(u64::MAX, |last| last.saturating_add(1));
        Ok(self.table_with(subject, |table, options| table.reach_within(heaps, len, options))?.0)
    }

    /// The proof in the position's certificate, if it names one.
    pub fn proof(&self, position: &Position) -> Outcome<Option<ProvedPeriod>> {
        let Some(path) = &position.certificate else { return Ok(None) };
        let game = self.game(&position.subject)?;
        let proof = self
            .with_options(Some("heaps"), |options| ProvedPeriod::load(path, options))
            .map_err(Failure::input)?;
        if *proof.rule() != game {
            let (theirs, ours) = (shortened(proof.rule()), shortened(&game));
            return Err(Failure::call(format!(
                "{} is a certificate of {theirs}, not of {ours}",
                path.display()
            )));
        }
        Ok(Some(proof))
    }
}

/// A limit is only the second cause of a refusal: the first is that no period stands in for the heaps, of which `len` are
/// computed.
pub fn refusal(error: Error, game: &Ruleset, len: u64) -> Failure {
    let rule = shortened(game);
    match error {
        Error::OutOfMemory { .. } if !Table::empty(game.clone()).can_prove_period() => {
            Failure::run(format!("no period of {rule} can be proved here, and without one {error}"))
        }
        Error::OutOfMemory { .. } | Error::LimitExceeded { .. } => {
            let searched = if len == 0 { String::new() } else { format!(" in the first {len} heaps") };
            Failure::run(format!("no period of {rule} is proved{searched}, and without one {error}"))
                .and("With a --to that fits, a proof is sought for as long as it takes.")
        }
        Error::BeyondTable { len, .. } => {
            Failure::run(format!("a heap lies beyond the {len} computed, and they prove no period"))
        }
        _ => error.into(),
    }
}

/// A rule or a number, cut to a length that suits a title or a message.
pub fn shortened(whole: &impl Display) -> String {
    let whole = whole.to_string();
    format!("{whole:.60}{}", if whole.len() > 60 { "…" } else { "" })
}

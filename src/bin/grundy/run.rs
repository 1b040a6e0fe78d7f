//! What every subcommand shares: the settings, and computing values under them.

use std::cell::Cell;
use std::fmt::Display;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::slice;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use grundy::stream::Certificate;
use grundy::{Error, Natural, Options, Ruleset};

use crate::failure::{Failure, Outcome, say};
use crate::heaps::Position;
use crate::output::Output;
use crate::progress::Bar;
use crate::store::{Store, Stream, Table};
use crate::{arguments, signals, target};

/// From this heap on, a closed form is used in place of a table.
const CLOSED_FORMS_FROM: u64 = 1 << 16;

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
    /// The column to read, in the table of sub:@FILE or of check
    #[arg(long, global = true, value_name = "NAME", help_heading = None)]
    column: Option<String>,
}

/// A game, and where its values are kept.
#[derive(Args)]
pub struct Subject {
    /// The game: 0.137, sub:2,5,7, sub:squares, Kayles, …
    rule: String,
    /// Resume from this file if it exists, and save the run to it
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

    /// Opens the output, unless that would replace one of the run's own files.
    pub fn output(&self, path: Option<&Path>) -> Outcome<Output> {
        target::spare(path, self.checkpoint.as_deref(), "the checkpoint")?;
        target::spare(path, Ruleset::file_in(&self.rule), "the set")?;
        Output::open(path)
    }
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
        let outcome = work(&options);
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
                return Err(Failure::call("--column goes with a file: that of sub:@FILE, or that of check"));
            }
            None => rule,
        };
        Ruleset::resolve(rule).map_err(Failure::input)
    }

    /// `--column` is for the first file that is read.
    pub fn take_column(&self) -> Option<String> {
        self.1.take()
    }

    /// The game's values so far, from the subject's checkpoint if it has one.
    pub fn open<S: Store>(&self, subject: &Subject, game: Ruleset) -> Outcome<S> {
        let Some(path) = &subject.checkpoint else { return Ok(S::empty(game)) };
        let store = self.with_options(Some("heaps"), |options| {
            S::resume(game, path, subject.checkpoint_every, options)
        })?;
        if !store.has_locked_checkpoint() {
            self.note(format_args!(
                "warning: {} is not locked, as its file system has no locks; give it to one run only",
                path.display()
            ));
        }
        if store.len() > 0 {
            self.note(format_args!("resuming with {} heaps", store.len()));
        }
        Ok(store)
    }

    /// Lets `work` compute more of the subject's values.
    pub fn grow<S: Store, T>(
        &self,
        subject: &Subject,
        store: &mut S,
        work: impl FnOnce(&mut S, &Options) -> grundy::Result<T>,
    ) -> Outcome<T> {
        let grow = || self.with_options(Some("heaps"), |options| work(store, options));
        let outcome = signals::shielded(subject.has_checkpoint(), grow);
        signals::note_done(store.len());
        outcome.map_err(|error| match (error, &subject.checkpoint) {
            (Error::Cancelled { .. }, Some(path)) => Failure::interrupted(format!(
                "after {} heaps, which are saved in {}",
                store.len(),
                path.display()
            )),
            (error, _) => refusal(error, store.game(), store.len()),
        })
    }

    /// The subject's values, after `work` has computed them.
    pub fn store_with<S: Store, T>(
        &self,
        subject: &Subject,
        work: impl FnOnce(&mut S, &Options) -> grundy::Result<T>,
    ) -> Outcome<(S, T)> {
        let mut store = self.open(subject, self.game(subject)?)?;
        self.grow(subject, &mut store, work).map(|result| (store, result))
    }

    /// A stream that answers for heaps 0 to `last`, by itself or through a proof.
    pub fn stream(&self, subject: &Subject, last: u64) -> Outcome<Stream> {
        let grow = |stream: &mut Stream, options: &Options| {
            stream.grow_until_periodic(last.saturating_add(1), options)
        };
        self.store_with(subject, grow).map(|(stream, _)| stream)
    }

    /// The same, but it knows no more than those heaps show, even if its checkpoint does.
    pub fn stream_of_just(&self, subject: &Subject, last: u64) -> Outcome<Stream> {
        let len = last.saturating_add(1);
        let grow = |stream: &mut Stream, options: &Options| {
            stream.truncate(len).and_then(|()| stream.grow_until_periodic(len, options))
        };
        self.store_with(subject, grow).map(|(stream, _)| stream)
    }

    /// Values that cover each heap. A closed form gives a value and a move, but not `all_moves`.
    pub fn store_for<S: Store>(&self, position: &Position, all_moves: bool) -> Outcome<S> {
        let Position { subject, heaps, to, .. } = position;
        let mut store: S = self.open(subject, self.game(subject)?)?;
        let is_open = |heap: &&Natural| {
            all_moves
                || **heap < CLOSED_FORMS_FROM.into()
                || store.large_value(slice::from_ref(heap)).is_err()
        };
        let largest =
            heaps.iter().filter(is_open).map(|heap| heap.to_u64().unwrap_or(u64::MAX)).max().unwrap_or(0);
        let len = largest.min(to.unwrap_or(u64::MAX)).saturating_add(1);
        if !self.grow(subject, &mut store, |store, options| store.grow_until_periodic(len, options))?
            && (all_moves && largest >= store.len() || store.large_value(heaps).is_err())
        {
            return Err(Failure::run(format!(
                "a heap lies beyond the {} computed, and they prove no period",
                store.len()
            )));
        }
        Ok(store)
    }

    /// The position's certificate, if it names one.
    pub fn certificate(&self, position: &Position) -> Outcome<Option<Certificate>> {
        let Some(path) = &position.certificate else { return Ok(None) };
        let game = self.game(&position.subject)?;
        let certificate = self
            .with_options(Some("heaps"), |options| Certificate::load(path, options))
            .map_err(Failure::input)?;
        if *certificate.rule() != game {
            let (theirs, ours) = (shortened(certificate.rule()), shortened(&game));
            return Err(Failure::call(format!(
                "{} is a certificate of {theirs}, not of {ours}",
                path.display()
            )));
        }
        Ok(Some(certificate))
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
        _ => error.into(),
    }
}

/// A rule or a number, cut to a length that suits a title or a message.
pub fn shortened(whole: &impl Display) -> String {
    let whole = whole.to_string();
    format!("{whole:.60}{}", if whole.len() > 60 { "…" } else { "" })
}

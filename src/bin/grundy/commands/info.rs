//! `grundy info`

use std::io::{self, Write};

use clap::Args;
use grundy::{GrundyTable, NamedGame, Ruleset, Theorem};
use serde::Serialize;

use crate::failure::Outcome;
use crate::output::{Output, write_json};
use crate::run::{Run, shortened};

#[derive(Args)]
pub struct Arguments {
    /// The game: 0.137, sub:2,5,7, sub:squares, Kayles, …
    rule: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Information {
    rule: Ruleset,
    standard: Option<Ruleset>,
    shift: Option<u64>,
    names: Vec<&'static str>,
    /// The other named games with the same standard form.
    cousins: Vec<&'static str>,
    moves: Vec<String>,
    theorems: Vec<Theorem>,
}

impl Arguments {
    pub fn run(self, run: &Run) -> Outcome {
        let rule = run.resolve(&self.rule)?;
        let (standard, shift) = rule.standard_form().unzip();
        let named = |wanted: &dyn Fn(Ruleset) -> bool| {
            let is_wanted = |game: &&NamedGame| game.rule.parse().is_ok_and(wanted);
            Ruleset::named().iter().filter(is_wanted).collect::<Vec<_>>()
        };
        let names = named(&|game| game == rule);
        let cousins =
            named(&|game| game != rule && game.standard_form().is_some_and(|form| Some(form.0) == standard));
        let information = Information {
            names: names
                .iter()
                .map(|game| game.name)
                .chain(names.iter().filter_map(|game| game.oeis))
                .collect(),
            cousins: cousins.iter().map(|game| game.name).collect(),
            moves: rule.moves_in_words(),
            theorems: GrundyTable::empty(&rule).theorems(),
            rule,
            standard,
            shift,
        };
        Output::Standard.write(|writer| {
            if self.json { write_json(writer, &information) } else { information.describe(writer) }
        })
    }
}

impl Information {
    fn describe(&self, writer: &mut dyn Write) -> io::Result<()> {
        let standard = self.standard.as_ref().zip(self.shift).map(|(standard, shift)| match shift {
            0 => "the same".to_owned(),
            _ => format!("{}, whose heap n is heap n + {shift} here", shortened(standard)),
        });
        let theorems: Vec<String> = self.theorems.iter().map(Theorem::to_string).collect();
        let or_none = |text: String| if text.is_empty() { "none".to_owned() } else { text };
        let rows = [
            ("rule", shortened(&self.rule)),
            ("names", self.names.join(", ")),
            ("moves", or_none(self.moves.join(&format!("\n{:10}", "")))),
            ("standard", standard.unwrap_or_default()),
            ("cousins", self.cousins.join(", ")),
            ("theorems", or_none(theorems.join(", "))),
        ];
        rows.iter()
            .filter(|(_, text)| !text.is_empty())
            .try_for_each(|(label, text)| writeln!(writer, "{label:10}{text}"))
    }
}

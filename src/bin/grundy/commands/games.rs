//! `grundy games`

use clap::Args;
use grundy::Ruleset;
use serde_json::{Value, json};

use crate::failure::Outcome;
use crate::output::Output;

#[derive(Args)]
pub struct Arguments {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        let games = Ruleset::named().iter();
        Output::Standard.write(|writer| {
            if self.json {
                let list: Value = games
                    .map(|game| json!({"name": game.name, "rule": game.rule, "oeis": game.oeis}))
                    .collect();
                return writeln!(writer, "{list}");
            }
            let rows = games.map(|game| [game.name, game.rule, game.oeis.unwrap_or("")]);
            for [name, rule, oeis] in [["Name", "Rule", "OEIS"]].into_iter().chain(rows) {
                writeln!(writer, "{}", format!("{name:30}{rule:17}{oeis}").trim_end())?;
            }
            Ok(())
        })
    }
}

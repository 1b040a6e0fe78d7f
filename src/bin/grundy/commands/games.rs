//! `grundy games`

use clap::Args;
use grundy::Ruleset;

use crate::failure::Outcome;
use crate::output::{Output, write_json};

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
                return write_json(writer, &Ruleset::named());
            }
            let rows = games.map(|game| [game.name, game.rule, game.oeis.unwrap_or("")]);
            for [name, rule, oeis] in [["Name", "Rule", "OEIS"]].into_iter().chain(rows) {
                writeln!(writer, "{}", format!("{name:30}{rule:17}{oeis}").trim_end())?;
            }
            Ok(())
        })
    }
}

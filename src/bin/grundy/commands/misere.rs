//! `grundy misere`

use std::io::{self, Write};

use clap::{Args, Subcommand};
use grundy::misere::{self, Genera, Genus, Limits, Overview, Player, Quotient, Status};
use grundy::{Move, Natural, Options, Ruleset};
use serde::Serialize;

use super::moves::{as_numbers_and_text, write_moves};
use crate::arguments;
use crate::failure::{Failure, Outcome};
use crate::output::{Output, write_json};
use crate::run::{Run, shortened};

/// The most that is shown to a person of a list.
const SHOWN: usize = 100;

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    question: Question,
}

#[derive(Subcommand)]
enum Question {
    /// Print the genus of each heap, and whether it is tame
    #[command(after_help = "Example:\n  grundy misere genus 0.07 --to 20")]
    Genus {
        #[command(flatten)]
        subject: Subject,
        /// The last heap
        #[arg(long, value_name = "N", value_parser = arguments::count)]
        to: u64,
    },
    /// Compute the misère quotient, and solve the game where its classes repeat
    #[command(after_help = "Example:\n  grundy misere quotient Kayles")]
    Quotient {
        #[command(flatten)]
        subject: Subject,
        #[command(flatten)]
        extent: Extent,
    },
    /// Say who wins a sum of heaps, and how
    #[command(after_help = "Example:\n  grundy misere move Kayles 25 1e18")]
    Move {
        #[command(flatten)]
        subject: Subject,
        /// The heaps, of any size where the game is solved
        #[arg(value_name = "HEAP", required = true)]
        heaps: Vec<Natural>,
        /// List every winning move
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        extent: Extent,
    },
}

#[derive(Args)]
struct Subject {
    /// The game: 0.137, sub:2,5,7, Kayles, …
    rule: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args)]
struct Extent {
    /// The last heap of the quotient, if the game is not solved sooner
    #[arg(long, value_name = "N", default_value = "10000", value_parser = arguments::count)]
    to: u64,
    #[command(flatten)]
    effort: Effort,
}

/// The limits on a quotient.
#[derive(Args)]
pub struct Effort {
    /// The copies of one heap within which misère outcomes must begin to repeat [default: 64]
    #[arg(long, value_name = "N", value_parser = arguments::count)]
    max_row: Option<u64>,
    /// The nodes that a misère quotient may take [default: 2^22]
    #[arg(long, value_name = "N", value_parser = arguments::count)]
    max_nodes: Option<u64>,
}

impl Effort {
    pub fn limits(&self) -> Limits {
        let limits = self.max_row.map_or(Limits::new(), |row| Limits::new().row(row));
        self.max_nodes.map_or(limits, |nodes| limits.nodes(nodes))
    }

    /// Those that were given, for a file's name.
    pub fn label(&self) -> String {
        let limits = [("row", self.max_row), ("nodes", self.max_nodes)];
        limits.into_iter().filter_map(|(name, limit)| Some(format!("-{name}-{}", limit?))).collect()
    }
}

impl Arguments {
    pub fn run(self, run: &Run) -> Outcome {
        match self.question {
            Question::Genus { subject, to } => {
                let rule = run.named_game(&subject.rule)?;
                let find =
                    |options: &Options| Genera::as_far_as_possible(&rule, to.saturating_add(1), options);
                let (genera, ending) = run.with_options(Some("heaps"), find);
                let Some(last) = genera.iter().len().checked_sub(1) else { return Ok(ending?) };
                Output::Standard.write(|writer| write_genera(writer, &rule, &genera, subject.json))?;
                ending.map_err(|error| {
                    Failure::from(error).and(format_args!("The genera stop at heap {last}."))
                })
            }
            Question::Quotient { subject, extent } => {
                let rule = run.named_game(&subject.rule)?;
                let quotient = run.with_options(Some("heaps"), |options| {
                    Quotient::solve_within(rule, extent.to.saturating_add(1), extent.effort.limits(), options)
                })?;
                let write = if subject.json { write_quotient } else { describe_quotient };
                Output::Standard.write(|writer| write(writer, &quotient))
            }
            Question::Move { subject, heaps, all, extent } => {
                let rule = run.named_game(&subject.rule)?;
                let player = Player::new(rule).within(extent.to.saturating_add(1), extent.effort.limits());
                let player = if all { player.all_moves() } else { player };
                let (outcome, moves) =
                    run.with_options(Some("heaps"), |options| player.play(&heaps, options))?;
                let answer = Answer { outcome, moves };
                Output::Standard.write(|writer| {
                    if subject.json { write_json(writer, &answer) } else { answer.describe(writer) }
                })
            }
        }
    }
}

fn write_genera(writer: &mut dyn Write, rule: &Ruleset, genera: &Genera, is_json: bool) -> io::Result<()> {
    #[derive(Serialize)]
    struct Fields<'a> {
        rule: &'a Ruleset,
        genus: Vec<&'a Genus>,
        tame: Vec<bool>,
    }
    if is_json {
        let (genus, tame) = genera.iter().unzip();
        return write_json(writer, &Fields { rule, genus, tame });
    }
    let width = (genera.iter().len() - 1).to_string().len();
    genera.iter().enumerate().try_for_each(|(heap, (genus, is_tame))| {
        writeln!(writer, "{heap:>width$}  {genus:10}  {}", if is_tame { "tame" } else { "wild" })
    })
}

fn pretending(quotient: &Quotient<Ruleset>) -> impl Iterator<Item = String> {
    (0..quotient.heaps()).filter_map(|heap| quotient.pretend(heap)).map(|element| element.to_string())
}

fn write_quotient(writer: &mut dyn Write, quotient: &Quotient<Ruleset>) -> io::Result<()> {
    #[derive(Serialize)]
    struct Fields<'a> {
        rule: &'a Ruleset,
        #[serde(flatten)]
        overview: Overview,
        presentation: String,
        p_portion: Vec<String>,
        pretending: Vec<String>,
        growth: &'a [(u64, u64)],
    }
    let fields = Fields {
        rule: quotient.game(),
        overview: quotient.overview(),
        presentation: quotient.presentation(),
        p_portion: quotient.p_portion().map(|element| element.to_string()).collect(),
        pretending: pretending(quotient).collect(),
        growth: quotient.growth(),
    };
    write_json(writer, &fields)
}

fn describe_quotient(writer: &mut dyn Write, quotient: &Quotient<Ruleset>) -> io::Result<()> {
    let Overview { status, heaps, order, p_size, .. } = quotient.overview();
    let (rule, last) = (shortened(quotient.game()), heaps - 1);
    let listed = match status {
        Status::Solved { preperiod, period, .. } => {
            writeln!(writer, "{rule} is solved: the classes have period {period} from heap {preperiod}.")?;
            preperiod + period
        }
        Status::Limit(limit) => {
            writeln!(
                writer,
                "{rule}: limit reached at heap {heaps}, on {limit}. This is exact for sums of heaps up to {last}."
            )?;
            heaps
        }
        _ => {
            writeln!(writer, "{rule}: this is exact for sums of heaps up to {last} (--to looks further).")?;
            heaps
        }
    };
    let cut = |items: &mut dyn Iterator<Item = String>, separator: &str| {
        let mut items: Vec<String> = items.take(SHOWN + 1).collect();
        items.iter_mut().skip(SHOWN).for_each(|item| *item = "… (--json has all)".to_owned());
        items.join(separator)
    };
    let growth =
        cut(&mut quotient.growth().iter().map(|(heap, order)| format!("{order} at heap {heap}")), ", ");
    writeln!(writer, "order   {order}, with {p_size} in the P-portion")?;
    writeln!(writer, "growth  {}", if growth.is_empty() { "none" } else { &growth })?;
    writeln!(writer, "Q       {}", cut(&mut quotient.presentation().split(", ").map(str::to_owned), ", "))?;
    writeln!(
        writer,
        "P       {{{}}}",
        cut(&mut quotient.p_portion().map(|element| element.to_string()), ", ")
    )?;
    writeln!(writer, "Φ       {}", cut(&mut pretending(quotient).take(listed as usize), " "))
}

#[derive(Serialize)]
struct Answer {
    outcome: misere::Outcome,
    #[serde(serialize_with = "as_numbers_and_text")]
    moves: Vec<Move<Natural>>,
}

impl Answer {
    fn describe(&self, writer: &mut dyn Write) -> io::Result<()> {
        let verdict = match self.outcome {
            misere::Outcome::Previous => "loses",
            misere::Outcome::Next if self.moves.is_empty() => "has no move, and so wins",
            misere::Outcome::Next => "wins",
        };
        writeln!(writer, "The player to move {verdict}.")?;
        write_moves(writer, &self.moves)
    }
}

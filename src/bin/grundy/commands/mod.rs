//! The subcommands, one to a file.

mod check;
mod completions;
mod games;
mod graph;
mod guess;
mod info;
mod misere;
mod moves;
mod period;
mod plot;
mod stats;
mod sweep;
mod table;
mod value;
mod zeros;

use clap::Subcommand;

use crate::failure::Outcome;
use crate::run::Run;

#[derive(Subcommand)]
pub enum Command {
    /// Print the values of a range of heaps
    #[command(after_help = "Example:\n  grundy table nondivisor --from 2 --step 2 --to 150 --format bfile")]
    Table(table::Arguments),
    /// Find the period, and prove it where a theorem applies
    #[command(after_help = "Example:\n  grundy period 0.137")]
    Period(period::Arguments),
    /// Guess a pattern: a period, a near period, or recurrences in base 2 or 3
    #[command(after_help = "Example:\n  grundy guess 0.2048 --to 1000")]
    Guess(guess::Arguments),
    /// Print the sum, the maximum, the zeros and the rare values
    #[command(after_help = "Example:\n  grundy stats 0.07 --to 1e18 --histogram")]
    Stats(stats::Arguments),
    /// List the heaps that the player to move loses
    #[command(after_help = "Example:\n  grundy zeros sub:squares --to 1e6 --count")]
    Zeros(zeros::Arguments),
    /// Print the values of single heaps, of any size where a period is proved
    #[command(after_help = "Example:\n  grundy value Kayles 70 1e100")]
    Value(value::Arguments),
    /// Say who wins a sum of heaps, and how
    #[command(after_help = "Example:\n  grundy move Kayles 13 8 5 --all")]
    Move(moves::Arguments),
    /// Compare a b-file or a list of terms with a game's values
    #[command(after_help = "Example:\n  grundy check 0.137 b002187.txt")]
    Check(check::Arguments),
    /// Find the period of every game in a family
    #[command(after_help = "Example:\n  grundy sweep '0.??' --to 5000 --format csv")]
    Sweep(sweep::Arguments),
    /// Draw the values, their histogram or their records
    #[command(after_help = "Example:\n  grundy plot sub:squares --to 1e5 -o squares.png")]
    Plot(plot::Arguments),
    /// Play so that the last move loses: genus, quotient, move
    #[command(after_help = "Example:\n  grundy misere move Kayles 25 1e18")]
    Misere(misere::Arguments),
    /// Solve Node-Kayles, Arc-Kayles, Cram or a poset game on graphs
    #[command(after_help = "Example:\n  grundy graph node-kayles grid:3x12 petersen:11,2 --moves")]
    Graph(graph::Arguments),
    /// Describe a game: its moves, names, standard form and theorems
    #[command(after_help = "Example:\n  grundy info 0.07")]
    Info(info::Arguments),
    /// List the games that can be asked for by name
    #[command(after_help = "Example:\n  grundy games")]
    Games(games::Arguments),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  grundy completions bash")]
    Completions(completions::Arguments),
}

impl Command {
    pub fn run(self, run: &Run) -> Outcome {
        match self {
            Self::Table(arguments) => arguments.run(run),
            Self::Period(arguments) => arguments.run(run),
            Self::Guess(arguments) => arguments.run(run),
            Self::Stats(arguments) => arguments.run(run),
            Self::Zeros(arguments) => arguments.run(run),
            Self::Value(arguments) => arguments.run(run),
            Self::Move(arguments) => arguments.run(run),
            Self::Check(arguments) => arguments.run(run),
            Self::Sweep(arguments) => arguments.run(run),
            Self::Plot(arguments) => arguments.run(run),
            Self::Misere(arguments) => arguments.run(run),
            Self::Graph(arguments) => arguments.run(run),
            Self::Info(arguments) => arguments.run(run),
            Self::Games(arguments) => arguments.run(),
            Self::Completions(arguments) => arguments.run(),
        }
    }
}

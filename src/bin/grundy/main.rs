//! The `grundy` command: a thin layer over the library's public API.

mod arguments;
mod commands;
mod failure;
mod heaps;
mod output;
mod partial;
mod picture;
mod progress;
mod record;
mod run;
mod scratch;
mod signals;
mod target;

use std::process::ExitCode;

use clap::Parser;

use commands::Command;
use failure::Failure;
use run::{Run, Settings};

/// Exact Sprague–Grundy values, proved periods and winning moves for impartial games.
#[derive(Parser)]
#[command(name = "grundy", version, after_help = AFTER_HELP)]
struct Call {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    settings: Settings,
}

const AFTER_HELP: &str = "\
A RULE is a code (0.137, 0.3F, '4!.0', '0.[3]'), a set (sub:2,5,7, sub:squares, sub:@FILE, allbut:2,3,7),
nondivisor, nontotient, or a name that `grundy games` lists. A count may be typed 1000000, 1e6, 2^20 or 1M.

Example:
  grundy period 0.137";

fn main() -> ExitCode {
    let call = Call::parse();
    signals::install();
    let status =
        call.command.run(&Run::new(call.settings)).map_or_else(Failure::report, |()| ExitCode::SUCCESS);
    signals::pass_on();
    status
}

//! `grundy move`

use std::fmt::Display;
use std::io::{self, Write};

use clap::Args;
use grundy::{Move, Natural};

use crate::arguments;
use crate::failure::Outcome;
use crate::output::{Output, write_list};
use crate::run::{Run, Subject, unproved};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// The heaps of the sum
    #[arg(value_name = "HEAP", required = true)]
    heaps: Vec<Natural>,
    /// List every winning move
    #[arg(long)]
    all: bool,
    /// Seek a proof up to this heap, however long that takes
    #[arg(long, value_name = "N", value_parser = arguments::count)]
    to: Option<u64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self, run: &Run) -> Outcome {
        let (table, held) = run.table_for(&self.subject, &self.heaps, self.to)?;
        let sum = &self.heaps;
        if let Some(sum) = &held {
            self.answer(table.value_of_sum(sum)?, || table.winning_move(sum), || table.winning_moves(sum))
        } else if let Some(period) = table.proved_period() {
            self.answer(
                period.large_value(sum),
                || Ok(period.large_winning_move(sum)),
                || period.large_winning_moves(sum),
            )
        } else {
            let period = table.proved_arithmetic_period().ok_or_else(|| unproved(&table))?;
            self.answer(
                period.large_value(sum),
                || Ok(period.large_winning_move(sum)),
                || period.large_winning_moves(sum),
            )
        }
    }

    fn answer<P: Display>(
        &self,
        value: impl Display,
        one: impl FnOnce() -> grundy::Result<Option<Move<P>>>,
        all: impl FnOnce() -> grundy::Result<Vec<Move<P>>>,
    ) -> Outcome {
        let moves = if self.all { all()? } else { one()?.into_iter().collect() };
        Output::Standard.write(|writer| {
            if self.json { write_json(writer, value, &moves) } else { describe(writer, value, &moves) }
        })
    }
}

fn write_json(writer: &mut dyn Write, value: impl Display, moves: &[Move<impl Display>]) -> io::Result<()> {
    write!(writer, r#"{{"value":{value},"moves":["#)?;
    for (place, Move { index, from, to, .. }) in moves.iter().enumerate() {
        write!(writer, r#"{}{{"index":{index},"heap":{from},"to":["#, if place == 0 { "" } else { "," })?;
        write_list(writer, to, ",")?;
        write!(writer, "]}}")?;
    }
    writeln!(writer, "]}}")
}

fn describe(writer: &mut dyn Write, value: impl Display, moves: &[Move<impl Display>]) -> io::Result<()> {
    writeln!(
        writer,
        "The value is {value}, so the player to move {}.",
        if moves.is_empty() { "loses" } else { "wins" }
    )?;
    for Move { from, to, .. } in moves {
        write!(writer, "{from} → {}", if to.is_empty() { "nothing" } else { "" })?;
        write_list(writer, to, " + ")?;
        writeln!(writer)?;
    }
    Ok(())
}

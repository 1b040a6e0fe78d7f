//! `grundy move`

use std::io::{self, Write};
use std::num::NonZero;

use clap::Args;
use grundy::{Move, Natural};
use serde::{Serialize, Serializer, ser};
use serde_json::value::RawValue;

use crate::failure::Outcome;
use crate::heaps::Position;
use crate::output::{Output, write_json, write_list};
use crate::run::Run;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    position: Position,
    /// List every winning move
    #[arg(long)]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self, run: &Run) -> Outcome {
        let sum = &self.position.heaps;
        let (value, moves) = if let Some(proof) = run.proof(&self.position)? {
            let moves = match self.all {
                true => run.with_options(None, |options| proof.winning_moves_within(sum, options))?,
                false => Vec::from_iter(proof.winning_move(sum)),
            };
            (proof.value_of_sum(sum), moves)
        } else {
            let table = run.table_for(&self.position)?;
            let moves = match self.all {
                true => run.with_options(None, |options| table.winning_moves_within(sum, options))?,
                false => Vec::from_iter(table.winning_move(sum)?),
            };
            (table.value_of_sum(sum)?, moves)
        };
        Output::Standard.write(|writer| match self.json {
            true => write_json(writer, &Answer { value: Number(&value), moves: &moves }),
            false => describe(writer, &value, &moves),
        })
    }
}

/// A natural as a JSON number, however long.
struct Number<'a>(&'a Natural);

impl Serialize for Number<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RawValue::from_string(self.0.to_string()).map_err(ser::Error::custom)?.serialize(serializer)
    }
}

#[derive(Serialize)]
struct Answer<'a> {
    value: Number<'a>,
    #[serde(serialize_with = "as_numbers_and_text")]
    moves: &'a [Move<Natural>],
}

pub fn as_numbers_and_text<S: Serializer>(moves: &[Move<Natural>], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Fields<'a> {
        index: usize,
        heap: Number<'a>,
        to: Vec<Number<'a>>,
        heap_text: &'a Natural,
        to_text: &'a [Natural],
        #[serde(skip_serializing_if = "Option::is_none")]
        to_value: Option<NonZero<u64>>,
    }
    serializer.collect_seq(moves.iter().map(|Move { index, from, to, to_value, .. }| Fields {
        index: *index,
        heap: Number(from),
        to: to.iter().map(Number).collect(),
        heap_text: from,
        to_text: to,
        to_value: NonZero::new(to_value.0),
    }))
}

fn describe(writer: &mut dyn Write, value: &Natural, moves: &[Move<Natural>]) -> io::Result<()> {
    writeln!(
        writer,
        "The value is {value}, so the player to move {}.",
        if *value == Natural::from(0) { "loses" } else { "wins" }
    )?;
    write_moves(writer, moves)
}

pub fn write_moves(writer: &mut dyn Write, moves: &[Move<Natural>]) -> io::Result<()> {
    for Move { from, to, to_value, .. } in moves {
        match (to.len(), to_value.0) {
            (0, 0) => write!(writer, "{from} → nothing")?,
            (0, value) => write!(writer, "{from} → a heap of the seed with value {value}")?,
            _ => write!(writer, "{from} → ")?,
        }
        write_list(writer, to, " + ")?;
        writeln!(writer)?;
    }
    Ok(())
}

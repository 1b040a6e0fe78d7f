//! `grundy value`

use std::slice;

use clap::Args;
use grundy::Natural;

use crate::arguments;
use crate::failure::Outcome;
use crate::output::Output;
use crate::run::{Run, Subject, unproved};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// The heaps
    #[arg(value_name = "HEAP", required = true)]
    heaps: Vec<Natural>,
    /// Seek a proof up to this heap, however long that takes
    #[arg(long, value_name = "N", value_parser = arguments::count)]
    to: Option<u64>,
}

impl Arguments {
    pub fn run(self, run: &Run) -> Outcome {
        let (table, held) = run.table_for(&self.subject, &self.heaps, self.to)?;
        let alone = self.heaps.iter().map(slice::from_ref);
        let values: Vec<Natural> = if let Some(heaps) = held {
            heaps.into_iter().filter_map(|heap| table.get(heap)).map(|value| value.0.into()).collect()
        } else if let Some(period) = table.proved_period() {
            alone.map(|heap| period.large_value(heap)).collect()
        } else {
            let period = table.proved_arithmetic_period().ok_or_else(|| unproved(&table))?;
            alone.map(|heap| period.large_value(heap)).collect()
        };
        Output::Standard.write(|writer| values.iter().try_for_each(|value| writeln!(writer, "{value}")))
    }
}

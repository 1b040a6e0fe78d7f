//! `grundy value`

use std::slice;

use clap::Args;

use crate::failure::Outcome;
use crate::heaps::Position;
use crate::output::Output;
use crate::run::Run;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    position: Position,
}

impl Arguments {
    pub fn run(self, run: &Run) -> Outcome {
        let table = run.table_for(&self.position, false)?;
        let values = self.position.heaps.iter().map(|heap| table.large_value(slice::from_ref(heap)));
        let values = values.collect::<grundy::Result<Vec<_>>>()?;
        Output::Standard.write(|writer| values.iter().try_for_each(|value| writeln!(writer, "{value}")))
    }
}

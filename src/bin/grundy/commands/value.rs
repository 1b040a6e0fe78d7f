//! `grundy value`

use clap::Args;
use grundy::Natural;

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
        let heaps = self.position.heaps.iter();
        let values: Vec<Natural> = match run.proof(&self.position)? {
            Some(proof) => heaps.map(|heap| proof.value(heap)).collect(),
            None => {
                let table = run.table_for(&self.position)?;
                heaps.map(|heap| table.value(heap)).collect::<grundy::Result<_>>()?
            }
        };
        Output::Standard.write(|writer| values.iter().try_for_each(|value| writeln!(writer, "{value}")))
    }
}

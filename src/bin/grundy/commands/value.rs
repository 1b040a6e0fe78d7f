//! `grundy value`

use std::slice;

use clap::Args;
use grundy::Natural;

use crate::failure::Outcome;
use crate::heaps::Position;
use crate::output::Output;
use crate::run::Run;
use crate::store::Stream;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    position: Position,
}

impl Arguments {
    pub fn run(self, run: &Run) -> Outcome {
        let heaps = self.position.heaps.iter().map(slice::from_ref);
        let values: Vec<Natural> = match run.certificate(&self.position)? {
            Some(certificate) => {
                heaps.map(|heap| certificate.large_value(heap)).collect::<grundy::Result<_>>()?
            }
            None => {
                let stream: Stream = run.store_for(&self.position, false)?;
                heaps.map(|heap| stream.large_value(heap)).collect::<grundy::Result<_>>()?
            }
        };
        Output::Standard.write(|writer| values.iter().try_for_each(|value| writeln!(writer, "{value}")))
    }
}

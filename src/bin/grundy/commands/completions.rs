//! `grundy completions`

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::Call;
use crate::failure::Outcome;
use crate::output::Output;

#[derive(Args)]
pub struct Arguments {
    /// The shell
    shell: Shell,
}

impl Arguments {
    pub fn run(self) -> Outcome {
        // The generator panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Call::command(), "grundy", &mut script);
        Output::Standard.write(|writer| writer.write_all(&script))
    }
}

//! What went wrong, as a message and an exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use grundy::Error;

const INTERRUPTED: u8 = 130;

pub struct Failure {
    status: u8,
    message: String,
}

pub type Outcome<T = ()> = Result<T, Failure>;

/// Writes to standard error. If that fails, there is nowhere left to say so.
pub fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

impl Failure {
    /// The run failed or was refused.
    pub fn run(message: impl Display) -> Self {
        Self { status: 1, message: format!("error: {message}") }
    }

    /// A wrong call, rule or input file.
    pub fn call(message: impl Display) -> Self {
        Self { status: 2, message: format!("error: {message}") }
    }

    pub fn interrupted(how_far: impl Display) -> Self {
        Self { status: INTERRUPTED, message: format!("interrupted {how_far}") }
    }

    /// An error met while reading input, where a file that cannot be read is the caller's mistake.
    pub fn input(error: Error) -> Self {
        if matches!(error, Error::Io { .. }) { Self::call(error) } else { error.into() }
    }

    /// A reader that closed the pipe has had what it wanted, so that ends the run quietly.
    pub fn output(target: impl Display, cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self { status: 0, message: String::new() },
            _ => Self::run(format!("cannot write {target}: {cause}")),
        }
    }

    /// The same failure, with a further line.
    pub fn and(self, line: impl Display) -> Self {
        Self { message: format!("{}\n{line}", self.message), ..self }
    }

    pub fn report(self) -> ExitCode {
        if !self.message.is_empty() {
            say(self.message);
        }
        self.status.into()
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::InvalidRule { .. }
            | Error::AmbiguousRule { .. }
            | Error::InvalidNumber { .. }
            | Error::InvalidArgument { .. }
            | Error::InvalidFile { .. } => Self::call(error),
            Error::Cancelled { done, .. } => Self::interrupted(format!("after {done} heaps")),
            Error::TooFewZeros { .. } => {
                Self::run(error).and("Give --to in place of --terms to list them, or to look further.")
            }
            Error::BeyondQuotient { .. } => Self::run(error)
                .and("A larger --to, --max-row, --max-nodes or --memory-limit may take it further."),
            _ => Self::run(error),
        }
    }
}

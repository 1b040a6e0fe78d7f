//! What any long computation needs: its options, progress reports, a memory budget and threads.

pub(crate) mod budget;
pub(crate) mod memory;
pub(crate) mod options;
mod pace;
pub(crate) mod progress;
pub(crate) mod workers;

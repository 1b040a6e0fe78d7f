//! Files: reading terms and rules as people save them, writing values, and checkpoints.
//! `docs/formats.md` describes them.

pub(crate) mod checkpoint;
pub(crate) mod lines;
mod set_file;
pub(crate) mod terms;
pub(crate) mod write;

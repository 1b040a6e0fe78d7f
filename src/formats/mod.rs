//! Bytes in and out: files of values, and checkpoints. `docs/formats.md` describes them.

pub(crate) mod checkpoint;
pub(crate) mod write;

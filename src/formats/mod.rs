//! Bytes in and out: files of values, checkpoints, and the feature `serde`. `docs/formats.md` describes them.

#[cfg(feature = "serde")]
pub(crate) mod certificate;
pub(crate) mod checkpoint;
pub(crate) mod course;
pub(crate) mod json;
#[cfg(feature = "serde")]
pub(crate) mod serialized;
pub(crate) mod write;

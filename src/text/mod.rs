//! Text as people save it. Nothing here knows a game. `docs/formats.md` describes what is read.

pub(crate) mod lines;
pub(crate) mod terms;

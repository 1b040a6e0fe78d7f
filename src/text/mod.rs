//! Text as people save it. Nothing here knows a game. `docs/formats.md` describes what is read.

pub(crate) mod cell;
mod heading;
pub(crate) mod lines;
pub(crate) mod list;
mod oeis;
mod rows;
pub(crate) mod terms;

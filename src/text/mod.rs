//! Text as people save it. Nothing here knows a game. `docs/formats.md` describes what is read.

pub(crate) mod cell;
mod heading;
mod labelled;
pub(crate) mod lines;
pub(crate) mod list;
mod oeis;
pub(crate) mod reader;
pub(crate) mod records;
mod rows;
mod table;
pub(crate) mod terms;

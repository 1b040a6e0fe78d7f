//! The engine of a table, tuned or generic, between two calls.

use super::generic::Definition;
use super::job::{Engine, Job};
use super::select;
use crate::cells::Cells;
use crate::error::Result;
use crate::spec::Spec;

pub(crate) struct EngineState {
    /// `None` for a caller's game.
    pub(crate) tuned: Option<Box<dyn Engine>>,
    /// The largest value, which is all that the generic engine keeps.
    largest: usize,
    /// The memory that the engine holds.
    pub(crate) bytes: u64,
}

impl EngineState {
    pub(crate) fn new(spec: Option<&Spec>, cells: &Cells) -> Self {
        let largest = if spec.is_none() { cells.largest() as usize } else { 0 };
        Self { tuned: spec.map(select), largest, bytes: 0 }
    }

    pub(crate) fn grow(
        &mut self,
        game: &dyn Definition,
        cells: &mut Cells,
        len: usize,
        job: &mut Job<'_>,
    ) -> Result<()> {
        match &mut self.tuned {
            Some(engine) => engine.grow(cells, len, job),
            None => game.grow(cells, len, &mut self.largest, job),
        }
    }
}

//! Cycles on a line of play. A search that meets one goes round it for ever, so it is enough to look now and then.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};

/// Looks for a cycle each time that the line has doubled in length.
#[derive(Default)]
pub(crate) struct CycleCheck {
    checked: usize,
}

impl CycleCheck {
    #[inline]
    pub(crate) fn check<'a, P: Eq + Hash + 'a>(
        &mut self,
        line: impl ExactSizeIterator<Item = &'a P>,
    ) -> Result<()> {
        if line.len() < 2 * self.checked + 16 {
            return Ok(());
        }
        self.checked = line.len();
        let mut places = FxHashMap::default();
        let moves =
            (0..).zip(line).find_map(|(place, position)| Some(place - places.insert(position, place)?));
        moves.map_or(Ok(()), |moves| Err(Error::Cycle { moves }))
    }
}

//! Finite subtraction sets with few members: the values of a heap's options fit in one word.

use std::sync::Arc;

use crate::cells::{Cells, with_cells};
use crate::engine::job::{Engine, Job};
use crate::error::Result;

/// A value is at most the number of moves, so it stays below 64.
pub(crate) fn suits(members: &[u64]) -> bool {
    members.len() < 64
}

pub(crate) struct Word(Arc<[u64]>);

impl Word {
    pub(crate) fn new(members: &Arc<[u64]>) -> Self {
        assert!(suits(members), "every value must fit the word");
        Self(members.clone())
    }
}

impl Engine for Word {
    fn grow(&mut self, cells: &mut Cells, len: usize, job: &mut Job<'_>) -> Result<()> {
        let mut playable = 0;
        for heap in cells.len()..len {
            while self.0.get(playable).is_some_and(|&taken| taken <= heap as u64) {
                playable += 1;
            }
            let options = self.0[..playable].iter().map(|&taken| heap - taken as usize);
            let reached = with_cells!(&*cells, value_of => {
                options.fold(0, |reached, option| reached | 1_u64.wrapping_shl(value_of(option)))
            });
            cells.push(reached.trailing_ones() as usize, job.budget)?;
            job.spend(playable + 4, cells)?;
        }
        Ok(())
    }
}

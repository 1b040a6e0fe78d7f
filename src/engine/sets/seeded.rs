//! Sets with a seed. Only a heap below the largest member can reach it, so the set's own engine does the rest.

use crate::cells::Cells;
use crate::engine::job::{Engine, Job};
use crate::error::Result;
use crate::number::mex::mex;
use crate::spec::SeededSet;

pub(crate) struct Seeded {
    set: SeededSet,
    later: Box<dyn Engine>,
}

impl Seeded {
    /// `later` is the engine of the set without its seed.
    pub(crate) fn new(set: &SeededSet, later: Box<dyn Engine>) -> Self {
        Self { set: set.clone(), later }
    }
}

impl Engine for Seeded {
    fn grow(&mut self, cells: &mut Cells, len: usize, job: &mut Job<'_>) -> Result<()> {
        let members = &self.set.members;
        while cells.len() < len {
            let heap = cells.len() as u64;
            let (legal, longer) = members.split_at(members.partition_point(|&taken| taken <= heap));
            // Up to here, the next member overshoots the seed.
            let unseeded =
                longer.first().map_or(u64::MAX, |taken| taken.saturating_sub(self.set.seed.len() as u64));
            if heap < unseeded {
                self.later.grow(cells, unseeded.min(len as u64) as usize, job)?;
                continue;
            }
            let options = legal.iter().map(|taken| cells.get((heap - taken) as usize).into());
            let value = mex(options.chain(self.set.seed_options(heap)));
            cells.push(value.0 as usize, job.budget)?;
            job.spend(32 + 2 * members.len(), cells)?;
        }
        Ok(())
    }

    fn bits_per_heap(&self, len: u64) -> u32 {
        self.later.bits_per_heap(len)
    }
}

//! Rules that read earlier values. The nim-sums of all prefixes are kept, so that of any run is the nim-sum of two.

use super::job::{Engine, Job};
use crate::cells::Cells;
use crate::error::{Error, Result};
use crate::spec::ValueRule;
use crate::spec::earlier::Earlier;

/// A rule may take any time, and its moves are not counted.
const STEPS_PER_HEAP: usize = 1 << 12;

pub(super) struct ByValue {
    rule: ValueRule,
    earlier: Earlier,
    largest: usize,
}

impl ByValue {
    pub(super) fn new(rule: &ValueRule) -> Self {
        Self { rule: rule.clone(), earlier: Earlier::new(), largest: 0 }
    }
}

impl Engine for ByValue {
    fn grow(&mut self, cells: &mut Cells, len: usize, job: &mut Job<'_>) -> Result<()> {
        let earlier = &mut self.earlier;
        job.budget.reserve(&mut earlier.prefixes, len + 1)?;
        for heap in earlier.heap()..len {
            if heap == cells.len() {
                // A power of two holds every nim-sum of the values so far.
                job.budget.lengthen(&mut earlier.marks, (self.largest + 1).next_power_of_two(), false)?;
                self.rule.0(heap as u64, earlier);
                if let Some(part) = earlier.too_large {
                    return Err(Error::MoveDoesNotShrink { heap: heap as u64, part });
                }
                cells.push(earlier.mex(), job.budget)?;
            }
            self.largest = self.largest.max(cells.get(heap) as usize);
            earlier.push(cells.get(heap));
            job.spend(STEPS_PER_HEAP, cells)?;
        }
        Ok(())
    }

    fn bits_per_heap(&self, _: u64) -> u32 {
        40
    }
}

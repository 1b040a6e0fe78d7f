//! Subtraction sets that are a few runs of consecutive numbers, all-but games among them.
//!
//! From one heap to the next, each run gains one option and loses one. A count for each value follows that.

use crate::cells::Cells;
use crate::engine::job::{Engine, Job};
use crate::error::Result;
use crate::number::mex::MexSet;

/// Members that a run must have on average: updating a run costs about as much as marking this many moves.
const MEMBERS_PER_RUN: usize = 16;

pub(crate) fn suits(members: &[u64]) -> bool {
    runs_of(members).count() * MEMBERS_PER_RUN <= members.len()
}

/// The first and last member of each run.
fn runs_of(members: &[u64]) -> impl Iterator<Item = (u64, u64)> {
    members.chunk_by(|low, high| high - low == 1).map(|run| (run[0], run[run.len() - 1]))
}

#[derive(Default)]
pub(crate) struct Runs {
    /// The first and last member of each run, ascending.
    runs: Vec<(u64, u64)>,
    /// For an all-but game, the most heaps that can share a value.
    most_repeats: Option<u64>,
    /// The values of the heaps below 0, if there is a seed.
    seed: Vec<u32>,
    /// The heap whose options are counted, counting from the first of the seed.
    heap: usize,
    counts: Vec<u32>,
    reached: MexSet,
    /// Every value below this is reached.
    floor: usize,
}

impl Runs {
    pub(crate) fn of(members: &[u64], seed: &[u64]) -> Self {
        // No mex is above the number of moves, so larger values are all alike.
        let seed = seed.iter().map(|&value| value.min(members.len() as u64) as u32).collect();
        Self { seed, runs: runs_of(members).collect(), ..Self::default() }
    }

    pub(crate) fn all_but(excluded: &[u64]) -> Self {
        let mut runs = Vec::new();
        let mut first = 1;
        for (barred_first, barred_last) in runs_of(excluded) {
            runs.extend((first < barred_first).then_some((first, barred_first - 1)));
            first = barred_last.saturating_add(1);
        }
        runs.push((first, u64::MAX));
        Self { runs, most_repeats: Some(excluded.len() as u64 + 1), ..Self::default() }
    }

    #[inline]
    fn value(&self, cells: &Cells, heap: usize) -> usize {
        heap.checked_sub(self.seed.len()).map_or_else(|| self.seed[heap], |heap| cells.get(heap)) as usize
    }

    /// Moves the counts on to the next heap.
    fn slide(&mut self, cells: &Cells) {
        self.heap += 1;
        let heap = self.heap as u64;
        for &(first, last) in self.runs.iter().take_while(|&&(first, _)| first <= heap) {
            let gained = self.value(cells, (heap - first) as usize);
            self.counts[gained] += 1;
            self.reached.insert(gained);
            if last < heap {
                let lost = self.value(cells, (heap - last - 1) as usize);
                self.counts[lost] -= 1;
                if self.counts[lost] == 0 {
                    self.reached.remove(lost);
                    self.floor = self.floor.min(lost);
                }
            }
        }
    }
}

impl Engine for Runs {
    fn grow(&mut self, cells: &mut Cells, len: usize, job: &mut Job<'_>) -> Result<()> {
        while self.heap < self.seed.len() + len {
            if self.heap == self.seed.len() + cells.len() {
                self.floor = self.reached.mex_above(self.floor);
                cells.push(self.floor, job.budget)?;
            }
            let room = self.value(cells, self.heap) + 1;
            job.budget.lengthen(&mut self.counts, room, 0)?;
            self.reached.make_room(room);
            self.slide(cells);
            job.spend(8 * self.runs.len(), cells)?;
        }
        Ok(())
    }

    fn bits_per_heap(&self, len: u64) -> u32 {
        let Some(repeats) = self.most_repeats else { return 8 };
        let cell = [(1 << 16, 32), (1 << 8, 16)].into_iter().find(|&(values, _)| len / repeats > values);
        cell.map_or(8, |(_, bits)| bits) + (32 / repeats) as u32
    }
}

//! A round: the work on a run of heaps that needs only earlier heaps is shared among the threads, and then the heaps
//! are settled in order, a block at a time.

use std::iter::once;
use std::ops::Range;

use fearless_simd::Level;

use super::anchors::{Anchors, Reach};
use super::settle::Row;
use super::tags::UNKNOWN;
use super::{PADDING, SparseSpace};
use crate::cells::Cells;
use crate::engine::job::Job;
use crate::engine::kernels::{LANES, cover};
use crate::error::Result;
use crate::run::workers::Workers;

/// The most heaps in a round. Longer rounds push the rows out of the L1 cache. Any whole number of blocks will do.
pub(super) const LONGEST_ROUND: usize = 1024;
const _: () = assert!(LONGEST_ROUND >= LANES && LONGEST_ROUND.is_multiple_of(LANES));

/// Steps that a thread should get in each round. With fewer, handing them over takes too large a part.
const STEPS_PER_SHARE: usize = 100_000;

impl SparseSpace {
    /// Settles up to `LONGEST_ROUND` heaps in one or more rounds, and then ages the anchors. It stops early at `limit`,
    /// or if a value calls for a new plan.
    pub(super) fn stretch(&mut self, limit: usize, cells: &mut Cells, job: &mut Job<'_>) -> Result<()> {
        let start = cells.len();
        let end = limit.min(self.next_plan).min(start + LONGEST_ROUND);
        self.tags.resize(self.tags.len().max(PADDING + end + LANES), UNKNOWN);
        let (round_len, threads) = self.divide_anchors(job.workers);
        while cells.len() < end.min(self.next_plan) {
            let heaps = cells.len()..end.min(cells.len() + round_len);
            let steps = self.steps(heaps.len());
            let lookups =
                heaps.len() * (self.places.splits.len() + self.places.singles.len()) * self.stride();
            // The width of a row is a constant in the code that takes the mex.
            match self.tagging.span / 64 {
                1 => self.round::<1>(heaps, threads, cells, job),
                2 => self.round::<2>(heaps, threads, cells, job),
                4 => self.round::<4>(heaps, threads, cells, job),
                8 => self.round::<8>(heaps, threads, cells, job),
                16 => self.round::<16>(heaps, threads, cells, job),
                32 => self.round::<32>(heaps, threads, cells, job),
                _ => self.round::<64>(heaps, threads, cells, job),
            }?;
            job.workers.note(steps);
            job.spend(steps + lookups, cells)?;
        }
        self.learned.iter_mut().for_each(|anchors| anchors.age(cells.len() - start, cells.len()));
        Ok(())
    }

    /// Divides the anchors into far and near. Returns the length of a round, and the threads for it.
    /// Only anchors at least a round away are far, so the shortest round that keeps the threads busy is best.
    fn divide_anchors(&mut self, workers: &mut Workers) -> (usize, usize) {
        let steps = self.steps(LONGEST_ROUND);
        // Only part of the work is shared, and the rows have to travel between cores.
        let threads = workers.worth_by_trial(steps / 3).min(LONGEST_ROUND / LANES);
        let blocks_per_thread = (STEPS_PER_SHARE * (LONGEST_ROUND / LANES)).div_ceil(steps);
        let round_len = (blocks_per_thread * threads * LANES).min(LONGEST_ROUND);
        // One thread has no use for far anchors, and a learned anchor does more good when it sees the latest heaps.
        let distance = if threads == 1 { usize::MAX } else { round_len };
        once(&mut self.rare_heaps).chain(&mut self.learned).for_each(|anchors| anchors.divide(distance));
        (round_len, threads)
    }

    fn round<const WORDS: usize>(
        &mut self,
        heaps: Range<usize>,
        threads: usize,
        cells: &mut Cells,
        job: &mut Job<'_>,
    ) -> Result<()> {
        let (behind, level) = (self.places.last_split(), job.level);
        assert_eq!(64 * WORDS, self.tagging.span, "a row must hold every rank");
        let nearest_far = self.rare_heaps.get(Reach::Far).last();
        assert!(
            nearest_far.is_none_or(|anchor| anchor.heap >= heaps.len()),
            "a far rare heap's partners must be known before the round"
        );
        let mut words = std::mem::take(&mut self.rows);
        let rows: &mut [Row<WORDS>] = words.as_chunks_mut().0.as_chunks_mut().0;

        let blocks = heaps.clone().step_by(LANES).zip(rows[behind..].chunks_mut(LANES));
        job.workers.share(threads, blocks, |(first, rows)| {
            let words = rows.as_flattened_mut().as_flattened_mut();
            words.fill(0);
            self.cover(level, first, Reach::Far, words);
        });

        while cells.len() < heaps.end.min(self.next_plan) {
            let first = cells.len();
            let rows = &mut rows[first - heaps.start..][..behind + LANES];
            self.cover(level, first, Reach::Near, rows[behind..].as_flattened_mut().as_flattened_mut());
            self.settle(first..heaps.end.min(first + LANES), rows, cells, job)?;
        }

        let settled = cells.len() - heaps.start;
        rows.copy_within(settled..settled + behind, 0);
        self.rows = words;
        self.tagged = cells.len();
        Ok(())
    }

    /// Pairs anchors with the block of sums that starts at `first`.
    pub(super) fn cover(&self, level: Level, first: usize, reach: Reach, rows: &mut [u64]) {
        let stride = self.stride();
        for anchors in self.anchors() {
            let rows = &mut rows[anchors.class * stride / 2..];
            cover(
                level,
                &self.tags,
                PADDING + first,
                anchors.get(reach),
                anchors.ranks.clone(),
                rows,
                stride,
            );
        }
    }

    pub(super) fn anchors(&self) -> impl Iterator<Item = &Anchors> {
        once(&self.rare_heaps).chain(&self.learned)
    }

    /// Roughly the steps that this many heaps take.
    fn steps(&self, heaps: usize) -> usize {
        heaps * (self.anchors().map(Anchors::cycles).sum::<usize>() / 2 + 32)
    }
}

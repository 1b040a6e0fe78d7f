//! The choices that only affect speed: the division into classes, the width of the sets, and whether to use
//! the rare heaps at all.

use std::iter::once;

use fearless_simd::Level;

use super::anchors::{Anchors, Reach};
use super::round::LONGEST_ROUND;
use super::tags::{self, COMMON_CLASS, LARGEST_VALUE, RARE, RARE_CLASS, Tagging, UNKNOWN};
use super::{Method, PADDING, SparseSpace};
use crate::cells::{Cells, with_cells};
use crate::engine::job::Job;
use crate::engine::kernels::{Anchor, LANES, PAGE, Sieve, cover_cycles};
use crate::error::Result;

/// The most heaps between two plans. Before that, a plan lasts until the table has grown by an eighth.
const LONGEST_PLAN: usize = 1 << 17;

/// Heaps tallied or tagged between two looks at the clock.
const STRETCH: usize = 1 << 16;

/// The recent heaps that the width is fitted to.
const SAMPLE: usize = 4096;

/// A heap's cycles with anchors, as fitted to a few dozen codes. The cover of the rare heaps takes this many times its
/// kernel's cycles. The witnesses take so many for each rank, and a rare heap so many more, and then it scans each pair.
const COVER_FACTOR: f64 = 1.3;
const CYCLES_PER_RANK: (f64, f64) = (3.0, 36.0);
const CYCLES_PER_PAIR: f64 = 0.2;

impl SparseSpace {
    pub(super) fn plan(&mut self, cells: &Cells, job: &mut Job<'_>) -> Result<()> {
        let len = cells.len();
        while self.tallied < len && self.largest <= LARGEST_VALUE {
            let heaps = self.tallied..len.min(self.tallied + STRETCH);
            self.tallied = heaps.end;
            with_cells!(cells, value_of => {
                self.largest = heaps.clone().map(value_of).fold(self.largest, u32::max);
                heaps.for_each(|heap| self.tally.add(heap, value_of(heap).min(LARGEST_VALUE), 1));
            });
            job.spend(2 * STRETCH, cells)?;
        }
        self.method = Method::Dense;
        if self.largest <= LARGEST_VALUE {
            self.choose_tagging(cells, job)?;
            self.choose_width(len);
            self.method = self.chosen_method.unwrap_or_else(|| self.cheaper_method(len, job.level));
        }
        if self.method == Method::Anchors {
            self.choose_anchors(job.level);
            self.cover_history(len, job)?;
        }
        self.next_plan = len + (len / 8).clamp(LANES, LONGEST_PLAN).next_multiple_of(LANES);
        Ok(())
    }

    fn choose_tagging(&mut self, cells: &Cells, job: &mut Job<'_>) -> Result<()> {
        let mut rarity = self.tally.best(self.places.split_parity);
        // A new division means tagging every heap again, so it has to be clearly better.
        if 16 * self.tally.rare_count(rarity) >= 15 * self.tally.rare_count(self.tagging.rarity) {
            rarity = self.tagging.rarity;
        }
        if rarity != self.tagging.rarity {
            self.tagged = 0;
            self.rare_heaps.list.clear();
        }
        self.tagging = Tagging::new(rarity, self.largest);
        self.tags.resize(self.tags.len().max(PADDING + cells.len() + LANES), UNKNOWN);
        while self.tagged < cells.len() {
            let heaps = self.tagged.max(1)..cells.len().min(self.tagged + STRETCH);
            job.budget.reserve(&mut self.rare_heaps.list, self.tally.rare_count(rarity) as usize)?;
            self.tagged = heaps.end;
            with_cells!(cells, value_of => for heap in heaps {
                self.tags[PADDING + heap] = self.tagging.tag(heap, value_of(heap));
                if self.tags[PADDING + heap] & RARE != 0 {
                    self.rare_heaps.list.push(Anchor::new(heap, 0));
                }
            });
            job.spend(4 * STRETCH, cells)?;
        }
        self.small = [COMMON_CLASS, RARE_CLASS].map(|class| {
            let small = (1..LANES).map(|heap| (heap, self.tags[PADDING + heap]));
            small.filter(|&(_, tag)| tags::class(tag) == class).collect()
        });
        Ok(())
    }

    fn recent_tags(&self, len: usize) -> &[u16] {
        &self.tags[PADDING + len - SAMPLE.min(len / 2)..PADDING + len]
    }

    fn choose_width(&mut self, len: usize) {
        let recent = self.recent_tags(len);
        let mut groups = vec![0; self.tagging.span / 16];
        recent.iter().for_each(|&tag| groups[tags::rank(tag) / 16] += 1);
        let mut beyond = 0;
        while let [_, .., last] = groups[..]
            && (beyond + last) * self.beyond_width <= recent.len()
        {
            beyond += last;
            groups.pop();
        }
        self.width = 16 * groups.len();
    }

    fn cheaper_method(&self, len: usize, level: Level) -> Method {
        let (rare_heaps, width) = (&self.rare_heaps.list, self.width as f64);
        let recent = self.recent_tags(len);
        let share = recent.iter().filter(|&tag| tag & RARE != 0).count() as f64 / recent.len() as f64;
        let scan = (len / 2 * self.places.splits.len()) as f64 * CYCLES_PER_PAIR;
        let pairing = rare_heaps.len() as f64 * COVER_FACTOR * cover_cycles(level, self.width);
        let anchors = pairing + CYCLES_PER_RANK.0 * width + share * (CYCLES_PER_RANK.1 * width + scan);
        if anchors < Sieve::cycles(level, len, 2 * self.width) as f64 {
            Method::Anchors
        } else {
            Method::Dense
        }
    }

    fn choose_anchors(&mut self, level: Level) {
        let empty_heap = u128::from(self.tagging.rarity.is_rare(0, 0));
        let listed = self.rare_heaps.list.len() as u128 + empty_heap;
        assert_eq!(listed, self.tally.rare_count(self.tagging.rarity), "every rare heap must be an anchor");
        self.rare_heaps.aim(COMMON_CLASS, 0..self.width, level);
        self.learned.resize_with(self.width.div_ceil(PAGE), Anchors::default);
        for (anchors, first) in self.learned.iter_mut().zip((0..).step_by(PAGE)) {
            anchors.aim(RARE_CLASS, first..self.width.min(first + PAGE), level);
        }
        // The keys follow the tagging, which may have changed.
        for anchors in once(&mut self.rare_heaps).chain(&mut self.learned) {
            anchors.divide(usize::MAX);
            for anchor in &mut anchors.list {
                *anchor = tags::anchor(anchor.heap, self.tags[PADDING + anchor.heap], anchors.class);
            }
        }
    }

    /// Fills the rows of the sums that the next heaps look back on.
    fn cover_history(&mut self, len: usize, job: &mut Job<'_>) -> Result<()> {
        let (behind, stride) = (self.places.last_split(), self.stride());
        let mut rows = std::mem::take(&mut self.rows);
        rows.clear();
        job.budget.lengthen(&mut rows, (behind + LONGEST_ROUND) * stride, 0)?;
        for (first, rows) in (len - behind..len).step_by(LANES).zip(rows.chunks_mut(LANES * stride)) {
            self.cover(job.level, first, Reach::Near, rows);
        }
        self.rows = rows;
        job.owe(behind * self.anchors().map(Anchors::cycles).sum::<usize>() / 2);
        Ok(())
    }
}

//! The choices that only affect speed: the division into classes, the width of the sets, and how the common
//! options are found.

use super::anchors::{Anchors, Reach, cycles_per_anchor};
use super::round::LONGEST_ROUND;
use super::tags::{self, COMMON_CLASS, LARGEST_VALUE, RARE, RARE_CLASS, Tagging, UNKNOWN};
use super::{PADDING, SparseSpace};
use crate::cells::{Cells, with_cells};
use crate::engine::job::Job;
use crate::engine::kernels::{Anchor, LANES, PAGE};
use crate::error::Result;

/// The most heaps between two plans. Before that, a plan lasts until the table has grown by an eighth.
const LONGEST_PLAN: usize = 1 << 17;

/// Heaps tallied or tagged between two looks at the clock.
const STRETCH: usize = 1 << 16;

/// The recent heaps that the width is fitted to.
const SAMPLE: usize = 4096;

/// Without the list of rare heaps, what one heap's common options cost for each heap in the table and each split.
const SEARCH_CYCLES: f64 = 0.4;

impl SparseSpace {
    /// Returns false if the values have outgrown the tags.
    pub(super) fn plan(&mut self, cells: &Cells, job: &mut Job<'_>) -> Result<bool> {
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
        if self.largest > LARGEST_VALUE {
            return Ok(false);
        }
        self.choose_tagging(cells, job)?;
        self.choose_width(len);
        self.choose_anchors(len, job)?;
        self.cover_history(len, job)?;
        self.next_plan = len + (len / 8).clamp(LANES, LONGEST_PLAN).next_multiple_of(LANES);
        Ok(true)
    }

    fn choose_tagging(&mut self, cells: &Cells, job: &mut Job<'_>) -> Result<()> {
        let mut rarity = self.tally.best(self.places.split_parity);
        // A new division means tagging every heap again, so it has to be clearly better.
        if 16 * self.tally.rare_count(rarity) >= 15 * self.tally.rare_count(self.tagging.rarity) {
            rarity = self.tagging.rarity;
        }
        if rarity != self.tagging.rarity {
            self.tagged = 0;
            self.rare_heaps = None;
        }
        self.tagging = Tagging::new(rarity, self.largest);
        self.tags.resize(self.tags.len().max(PADDING + cells.len() + LANES), UNKNOWN);
        while self.tagged < cells.len() {
            let heaps = self.tagged.max(1)..cells.len().min(self.tagged + STRETCH);
            self.tagged = heaps.end;
            with_cells!(cells, value_of => for heap in heaps {
                self.tags[PADDING + heap] = self.tagging.tag(heap, value_of(heap));
            });
            job.spend(4 * STRETCH, cells)?;
        }
        self.small = [COMMON_CLASS, RARE_CLASS].map(|class| {
            let small = (1..LANES).map(|heap| (heap, self.tags[PADDING + heap]));
            small.filter(|&(_, tag)| tags::class(tag) == class).collect()
        });
        Ok(())
    }

    fn choose_width(&mut self, len: usize) {
        let recent = &self.tags[PADDING + len - SAMPLE.min(len / 2)..PADDING + len];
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

    fn choose_anchors(&mut self, len: usize, job: &mut Job<'_>) -> Result<()> {
        let rare_count = self.tally.rare_count(self.tagging.rarity) as usize;
        // Pairing every rare heap has to beat the scans that prove a value absent.
        let pairing = rare_count as f64 * cycles_per_anchor(self.width);
        if pairing >= SEARCH_CYCLES * (len * self.places.splits.len()) as f64 {
            self.rare_heaps = None;
        } else if self.rare_heaps.is_none() {
            let mut anchors = Anchors::default();
            job.budget.reserve(&mut anchors.list, rare_count)?;
            let heaps = (1..len).filter(|heap| self.tags[PADDING + heap] & RARE != 0);
            anchors.list.extend(heaps.map(|heap| Anchor::new(heap, 0)));
            self.rare_heaps = Some(anchors);
        }
        for (class, pages) in self.learned.iter_mut().enumerate() {
            let is_needed = class == RARE_CLASS || self.rare_heaps.is_none();
            pages.resize_with(if is_needed { self.width.div_ceil(PAGE) } else { 0 }, Anchors::default);
            for (anchors, first) in pages.iter_mut().zip((0..).step_by(PAGE)) {
                (anchors.class, anchors.ranks) = (class, first..self.width.min(first + PAGE));
            }
        }
        if let Some(anchors) = &mut self.rare_heaps {
            let empty_heap = usize::from(self.tagging.rarity.is_rare(0, 0));
            assert_eq!(anchors.list.len() + empty_heap, rare_count, "every rare heap must be an anchor");
            (anchors.class, anchors.ranks) = (COMMON_CLASS, 0..self.width);
        }
        // The keys follow the tagging, which may have changed.
        for anchors in self.rare_heaps.iter_mut().chain(self.learned.iter_mut().flatten()) {
            anchors.divide(usize::MAX);
            for anchor in &mut anchors.list {
                *anchor = tags::anchor(anchor.heap, self.tags[PADDING + anchor.heap], anchors.class);
            }
        }
        Ok(())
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

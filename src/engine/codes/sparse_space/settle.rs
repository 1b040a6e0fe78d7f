//! The mex of each heap, once the anchors have covered its sums.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::Level;

use super::anchors::Anchors;
use super::tags::{self, COMMON_CLASS, RARE, RARE_CLASS};
use super::witness::PAIRS_PER_STEP;
use super::{PADDING, Scouted, SparseSpace};
use crate::cells::Cells;
use crate::engine::job::Job;
use crate::error::Result;

/// With more moves to one heap, it is cheaper to insert each once than to test it against every word.
const FEW_SINGLES: usize = 8;

/// A set of ranks for each class.
pub(super) type Row<const WORDS: usize> = [[u64; WORDS]; 2];

#[inline(always)]
fn insert<const WORDS: usize>(row: &mut Row<WORDS>, tag: u16) {
    row[tags::class(tag)][usize::from(tag) / 64 % WORDS] |= 1 << (tag % 64);
}

#[inline(always)]
fn first_hole(words: impl IntoIterator<Item = u64>) -> usize {
    let mut hole = 0;
    for word in words {
        hole += word.trailing_ones() as usize;
        if word != u64::MAX {
            break;
        }
    }
    hole
}

/// Wherever these take `rows` with a heap, the last row is the heap's own.
impl SparseSpace {
    /// `rows` starts as many sums before the block as the last split takes, and ends with it.
    #[inline(never)]
    pub(super) fn settle<const WORDS: usize>(
        &mut self,
        block: Range<usize>,
        rows: &mut [Row<WORDS>],
        cells: &mut Cells,
        job: &mut Job<'_>,
    ) -> Result<()> {
        for (lane, heap) in block.clone().enumerate() {
            let (behind, ahead) = rows.split_at_mut(self.places.last_split() + lane + 1);
            let (value, tag) = match self.plain_value(heap, behind) {
                Some(settled) => settled,
                None => self.search(heap, block.start, behind, job)?,
            };
            cells.push(value, job.budget)?;
            self.tags[PADDING + heap] = tag;
            if tags::rank(tag) == self.tagging.span {
                self.next_plan = 0;
                break;
            }
            // The kernel could not see this heap, so its common options for the rest of the block are added here.
            for &(small, small_tag) in &self.small[1 - tags::class(tag)] {
                let Some(row) = ahead.get_mut(small - 1) else { break };
                insert(row, (tag ^ small_tag) & !RARE);
            }
        }
        Ok(())
    }

    /// The heap's value and tag, if the known options settle it. They are read a word at a time, up to the first holes.
    #[inline(always)]
    fn plain_value<const WORDS: usize>(&self, heap: usize, rows: &[Row<WORDS>]) -> Option<(usize, u16)> {
        if self.rare_heaps.is_none() || WORDS > 1 && self.places.singles.len() > FEW_SINGLES {
            return None;
        }
        let options = |class: usize, word: usize| {
            self.singles(heap).fold(self.split_options(rows, class, word), |options, tag| {
                options | u64::from(tag / 64 == tags::join(class, 64 * word) / 64) << (tag % 64)
            })
        };
        let hole = |class: usize| first_hole((0..WORDS).map(|word| options(class, word)));
        let (common, rare) = (hole(COMMON_CLASS), hole(RARE_CLASS));
        let value = self.tagging.value(heap, COMMON_CLASS, common);
        (common < self.width && value < self.tagging.value(heap, RARE_CLASS, rare))
            .then(|| (value, tags::join(COMMON_CLASS, common)))
    }

    /// One word of the options that the anchors found.
    #[inline(always)]
    fn split_options<const WORDS: usize>(&self, rows: &[Row<WORDS>], class: usize, word: usize) -> u64 {
        let (splits, unequal) = (&self.places.splits, &self.unequal);
        let options =
            splits.iter().fold(0, |options, split| options | rows[rows.len() - 1 - split.taken][class][word]);
        // An anchor may have been paired with itself, which gives the value 0.
        options & !u64::from(*unequal && (class, word) == (RARE_CLASS, 0))
    }

    /// The tags of the options that leave one heap.
    #[inline(always)]
    fn singles(&self, heap: usize) -> impl Iterator<Item = u16> {
        let tag = move |place: &usize| {
            self.tags[PADDING + heap - place] ^ tags::join(place & self.tagging.alternates, 0)
        };
        self.places.singles.iter().map(tag)
    }

    fn known_options<const WORDS: usize>(&self, heap: usize, rows: &[Row<WORDS>]) -> Row<WORDS> {
        let mut options = from_fn(|class| from_fn(|word| self.split_options(rows, class, word)));
        self.singles(heap).for_each(|tag| insert(&mut options, tag));
        options
    }

    /// The least value that is not among the options, and its tag.
    fn least_hole<const WORDS: usize>(&self, heap: usize, options: &Row<WORDS>) -> (usize, u16) {
        let [common, rare] = [COMMON_CLASS, RARE_CLASS].map(|class| {
            let rank = first_hole(options[class]);
            (self.tagging.value(heap, class, rank), tags::join(class, rank))
        });
        common.min(rare)
    }

    /// The heap's value and tag where the known options do not settle it: each hole in turn is either filled by a
    /// witness or is the mex.
    #[inline(never)]
    fn search<const WORDS: usize>(
        &mut self,
        heap: usize,
        block_start: usize,
        rows: &mut [Row<WORDS>],
        job: &mut Job<'_>,
    ) -> Result<(usize, u16)> {
        let mut options = self.known_options(heap, rows);
        if first_hole(options[COMMON_CLASS]) >= self.width {
            self.pair_rare_heaps(heap, &mut options);
            job.owe(
                self.rare_heaps.as_ref().map_or(0, |anchors| anchors.list.len()) * self.places.splits.len(),
            );
        }
        let into_round = heap - self.tagged;
        let Scouted { witnesses, absent } =
            self.scouted.get_mut(into_round).map(std::mem::take).unwrap_or_default();
        let mut witnesses = witnesses.into_iter();
        loop {
            let (value, tag) = self.least_hole(heap, &options);
            let is_common = tags::class(tag) == COMMON_CLASS;
            let is_settled = tags::rank(tag) == self.tagging.span || is_common && self.rare_heaps.is_some();
            // The scout has tried every pair but those with a part in this round.
            let most = if absent == Some(tag) { into_round } else { usize::MAX };
            let scan = || if is_settled { None } else { self.find_witness(job.level, heap, tag, most) };
            if let Some(witness) = witnesses.next().or_else(scan) {
                insert(&mut options, witness.tag);
                insert(&mut rows[rows.len() - 1 - witness.place], witness.tag);
                job.owe(witness.scanned / PAIRS_PER_STEP + 32 + WORDS);
                self.learn(heap, block_start, witness);
                continue;
            }
            if let Some(Anchors { list, .. }) = self.rare_heaps.as_mut().filter(|_| !is_common) {
                job.owe(heap / 2 * self.places.splits.len() / PAIRS_PER_STEP);
                job.budget.reserve_more(list, 1)?;
                list.push(tags::anchor(heap, tag, COMMON_CLASS));
            }
            return Ok((value, tag));
        }
    }

    /// The same search, ahead of the heap's turn and on any thread.
    pub(super) fn scout<const WORDS: usize>(
        &self,
        level: Level,
        heap: usize,
        rows: &[Row<WORDS>],
    ) -> Scouted {
        let mut options = self.known_options(heap, rows);
        let mut witnesses = Vec::new();
        loop {
            let (_, tag) = self.least_hole(heap, &options);
            let is_possible = tags::rank(tag) < self.tagging.span;
            match is_possible.then(|| self.find_witness(level, heap, tag, usize::MAX)).flatten() {
                Some(witness) => witnesses.push(witness),
                None => return Scouted { witnesses, absent: Some(tag) },
            }
            insert(&mut options, tag);
        }
    }

    /// Adds every common option, however wide, if the rare heaps are listed.
    fn pair_rare_heaps<const WORDS: usize>(&self, heap: usize, options: &mut Row<WORDS>) {
        let Some(rare_heaps) = &self.rare_heaps else { return };
        for sum in self.places.splits.iter().map(|split| heap - split.taken) {
            for anchor in rare_heaps.list.iter().filter(|anchor| anchor.heap < sum) {
                let tag = self.tags[PADDING + sum - anchor.heap] ^ anchor.key();
                if tag & RARE == 0 {
                    insert(options, tag);
                }
            }
        }
    }
}

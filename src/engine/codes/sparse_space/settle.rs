//! The mex of each heap, once the anchors have covered its sums.

use std::array::from_fn;
use std::ops::Range;

use super::tags::{self, COMMON_CLASS, RARE, RARE_CLASS};
use super::witness::PAIRS_PER_STEP;
use super::{PADDING, SparseSpace};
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
        if WORDS > 1 && self.places.singles.len() > FEW_SINGLES {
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
        let (mut options, mut covered) = (self.known_options(heap, rows), self.width);
        loop {
            let (value, tag) = self.least_hole(heap, &options);
            if tags::class(tag) == COMMON_CLASS {
                if tags::rank(tag) < covered {
                    return Ok((value, tag));
                }
                self.pair_rare_heaps(heap, &mut options);
                job.owe(self.rare_heaps.list.len() * self.places.splits.len());
                covered = usize::MAX;
                continue;
            }
            if tags::rank(tag) < self.tagging.span
                && let Some(witness) = self.find_witness(job.level, heap, tag)
            {
                insert(&mut options, witness.tag);
                insert(&mut rows[rows.len() - 1 - witness.place], witness.tag);
                job.owe(witness.scanned / PAIRS_PER_STEP + 32 + WORDS);
                self.learn(heap, block_start, witness);
                continue;
            }
            job.owe(heap / 2 * self.places.splits.len() / PAIRS_PER_STEP);
            job.budget.reserve_more(&mut self.rare_heaps.list, 1)?;
            self.rare_heaps.list.push(tags::anchor(heap, tag, COMMON_CLASS));
            return Ok((value, tag));
        }
    }

    /// Adds every common option, however wide.
    fn pair_rare_heaps<const WORDS: usize>(&self, heap: usize, options: &mut Row<WORDS>) {
        for sum in self.places.splits.iter().map(|split| heap - split.taken) {
            for anchor in self.rare_heaps.list.iter().filter(|anchor| anchor.heap < sum) {
                let tag = self.tags[PADDING + sum - anchor.heap] ^ anchor.key();
                if tag & RARE == 0 {
                    insert(options, tag);
                }
            }
        }
    }
}

//! The mex of each heap in a block, once the anchors have covered the block's sums.

use std::ops::Range;

use super::super::Job;
use super::super::kernels::find_pair;
use super::coding::{self, COMMON_CLASS, RARE, RARE_CLASS};
use super::{PADDING, SparseSpace};
use crate::cells::Cells;
use crate::error::Result;

/// A set of ranks for each class.
type Row<const WORDS: usize> = [[u64; WORDS]; 2];

#[inline(always)]
fn insert<const WORDS: usize>(row: &mut Row<WORDS>, code: u16) {
    row[coding::class(code)][usize::from(code) / 64 % WORDS] |= 1 << (code % 64);
}

#[inline(always)]
fn first_hole<const WORDS: usize>(set: &[u64; WORDS]) -> usize {
    let in_word = |(index, word): (usize, &u64)| {
        (*word != u64::MAX).then(|| 64 * index + word.trailing_ones() as usize)
    };
    set.iter().enumerate().find_map(in_word).unwrap_or(64 * WORDS)
}

impl SparseSpace {
    /// `rows` starts `depth` sums before the block.
    pub(super) fn settle_block(
        &mut self,
        block: Range<usize>,
        rows: &mut [u64],
        cells: &mut Cells,
        job: &mut Job<'_>,
    ) -> Result<()> {
        match self.coding.span / 64 {
            1 => self.settle::<1>(block, rows, cells, job),
            2 => self.settle::<2>(block, rows, cells, job),
            4 => self.settle::<4>(block, rows, cells, job),
            8 => self.settle::<8>(block, rows, cells, job),
            16 => self.settle::<16>(block, rows, cells, job),
            32 => self.settle::<32>(block, rows, cells, job),
            _ => self.settle::<64>(block, rows, cells, job),
        }
    }

    fn settle<const WORDS: usize>(
        &mut self,
        block: Range<usize>,
        rows: &mut [u64],
        cells: &mut Cells,
        job: &mut Job<'_>,
    ) -> Result<()> {
        let rows: &mut [Row<WORDS>] = rows.as_chunks_mut().0.as_chunks_mut().0;
        for (lane, heap) in block.clone().enumerate() {
            let (behind, ahead) = rows.split_at_mut(self.rules.depth + lane + 1);
            let mut options = self.known_options(heap, behind);
            let holes = [first_hole(&options[COMMON_CLASS]), first_hole(&options[RARE_CLASS])];
            let mut value = self.coding.decode(heap, COMMON_CLASS, holes[COMMON_CLASS]);
            let mut code = coding::join(COMMON_CLASS, holes[COMMON_CLASS]);
            let is_exact = self.anchors[COMMON_CLASS].complete && holes[COMMON_CLASS] < self.width;
            if !is_exact || self.coding.decode(heap, RARE_CLASS, holes[RARE_CLASS]) < value {
                (value, code) = self.search(heap, block.start, &mut options, behind, job)?;
            }
            cells.push(value, job.budget)?;
            self.codes[PADDING + heap] = code;
            if coding::rank(code) == 64 * WORDS {
                self.next_plan = 0;
                break;
            }
            // The kernel could not see this heap, so its common options for the rest of the block are added here.
            for &(small, small_code) in &self.small[1 - coding::class(code)] {
                let Some(row) = ahead.get_mut(small - 1) else { break };
                insert(row, (code ^ small_code) & !RARE);
            }
        }
        Ok(())
    }

    /// The options that the anchors found, and those that leave one heap. The last row is the heap's own.
    #[inline(always)]
    fn known_options<const WORDS: usize>(&self, heap: usize, rows: &[Row<WORDS>]) -> Row<WORDS> {
        let mut options = [[0; WORDS]; 2];
        for &place in &self.rules.splits {
            let row = rows[rows.len() - 1 - place].as_flattened();
            options.as_flattened_mut().iter_mut().zip(row).for_each(|(option, word)| *option |= word);
        }
        if self.rules.unequal {
            // An anchor may have been paired with itself, which gives the value 0.
            let zero = self.coding.encode(heap, 0);
            options[coding::class(zero)][0] &= !u64::from(zero == RARE);
        }
        for &place in &self.rules.singles {
            insert(
                &mut options,
                self.codes[PADDING + heap - place] ^ coding::join(place & self.coding.alternates, 0),
            );
        }
        options
    }

    /// The heap's value and code where the known options do not settle it: each hole in turn is either filled by a
    /// witness or is the mex.
    #[inline(never)]
    fn search<const WORDS: usize>(
        &mut self,
        heap: usize,
        block_start: usize,
        options: &mut Row<WORDS>,
        rows: &mut [Row<WORDS>],
        job: &mut Job<'_>,
    ) -> Result<(usize, u16)> {
        let complete = self.anchors[COMMON_CLASS].complete;
        if complete && first_hole(&options[COMMON_CLASS]) >= self.width {
            self.pair_rare_heaps(heap, options);
        }
        loop {
            let [common, rare] = [COMMON_CLASS, RARE_CLASS].map(|class| {
                let rank = first_hole(&options[class]);
                (self.coding.decode(heap, class, rank), coding::join(class, rank))
            });
            let (value, code) = common.min(rare);
            let is_absent = coding::rank(code) == 64 * WORDS || (complete && common < rare);
            if let Some(place) =
                if is_absent { None } else { self.find_witness(heap, block_start, code, job) }
            {
                insert(options, code);
                insert(&mut rows[rows.len() - 1 - place], code);
                continue;
            }
            if complete && coding::class(code) == RARE_CLASS {
                let list = &mut self.anchors[COMMON_CLASS].list;
                job.budget.reserve_more(list, 1)?;
                list.push(coding::anchor(heap, code, COMMON_CLASS));
            }
            return Ok((value, code));
        }
    }

    /// Adds every common option, however wide.
    fn pair_rare_heaps<const WORDS: usize>(&self, heap: usize, options: &mut Row<WORDS>) {
        for sum in self.rules.splits.iter().map(|place| heap - place) {
            for anchor in self.anchors[COMMON_CLASS].list.iter().filter(|anchor| anchor.heap < sum) {
                let code = self.codes[PADDING + sum - anchor.heap] ^ anchor.key();
                if code & RARE == 0 {
                    insert(options, code);
                }
            }
        }
    }

    /// The place of a digit that can leave an option with this code. The witness may become an anchor.
    fn find_witness(&mut self, heap: usize, block_start: usize, code: u16, job: &Job<'_>) -> Option<usize> {
        let mut scanned = 0;
        let (place, small) = self.rules.splits.iter().find_map(|&place| {
            let sum = heap - place;
            let found = find_pair(job.level, &self.codes[PADDING + 1..PADDING + sum], code ^ RARE);
            scanned += found.unwrap_or(sum / 2);
            found
                .map(|index| (place, index + 1))
                .filter(|&(_, small)| !self.rules.unequal || 2 * small != sum)
        })?;
        let (class, large) = (coding::class(code), heap - place - small);
        let could_be_covered = coding::rank(code) < self.width && large < block_start;
        if could_be_covered && self.anchors[class].is_due(80 + scanned / 4) {
            // An unusual value paired with a frequent one recurs most often.
            let count = |part: usize| {
                let code = self.codes[PADDING + part];
                self.tally.count(self.coding.decode(part, coding::class(code), coding::rank(code)) as u32)
            };
            let part = if 2 * count(large) < count(small) { large } else { small };
            self.anchors[class].list.push(coding::anchor(part, self.codes[PADDING + part], class));
        }
        Some(place)
    }
}

//! Any take-and-break code, or one for each residue of the heap.
//!
//! Let R(j, m) be the set of nim-sums of j nonempty heaps with m tokens in all. A heap's options are a union of
//! such sets. Up to two parts they are listed directly. Beyond that they are kept in tables, which grow as in
//! the knapsack problem: a new heap h adds G(h) ^ R(j − 1, m − h) to R(j, m). No partition is enumerated.

use crate::cells::{Cells, with_cells};
use crate::engine::job::{Engine, Job};
use crate::engine::kernels::Translation;
use crate::error::Result;
use crate::run::budget::Budget;
use crate::spec::{Code, Digit, MOST_PARTS};

#[derive(Default)]
pub(crate) struct Partitions {
    /// For each residue of the heap: its code, and the places in the fixed part that allow a move.
    codes: Vec<(Code, Vec<usize>)>,
    /// For parts that may be equal, and for parts that may not.
    tables: [Tables; 2],
    /// The options through repeating digits. They only accumulate, for each heap modulo the repeat's length.
    repeated: Vec<Vec<u64>>,
    /// The heaps that `repeated` has been told of.
    heap: usize,
    /// The words in a set of values: a power of two, so that nim-sums fit too.
    words: usize,
}

impl Partitions {
    pub(crate) fn new(code: &Code) -> Self {
        Self::by_residue(std::slice::from_ref(code))
    }

    pub(crate) fn by_residue(codes: &[Code]) -> Self {
        assert!(codes.len() == 1 || codes.iter().all(|code| code.repeating.is_empty()));
        let tables = [false, true].map(|unequal| {
            let parts = codes
                .iter()
                .flat_map(Code::all_digits)
                .filter(|digit| digit.unequal == unequal)
                .map(Digit::most_parts)
                .max();
            Tables { unequal, most_parts: parts.filter(|&parts| parts > 2).unwrap_or(0), ..Tables::default() }
        });
        let places =
            |code: &Code| (0..code.digits.len()).filter(|&place| code.digits[place].bits != 0).collect();
        Self {
            codes: codes.iter().map(|code| (code.clone(), places(code))).collect(),
            tables,
            repeated: vec![Vec::new(); codes[0].repeating.len()],
            heap: 0,
            words: 1,
        }
    }

    /// Adds the values that `digit` can leave from `rest` tokens. Returns the steps taken.
    fn mark(&self, digit: Digit, rest: usize, cells: &Cells, reached: &mut [u64]) -> usize {
        let mut insert = |value: u32| reached[value as usize / 64] |= 1 << (value % 64);
        if rest == 0 {
            if digit.leaves(0) {
                insert(0);
            }
            return 1;
        }
        if digit.leaves(1) {
            insert(cells.get(rest));
        }
        let pairs = if digit.leaves(2) { (rest - usize::from(digit.unequal)) / 2 } else { 0 };
        with_cells!(cells, value_of => (1..=pairs).for_each(|part| insert(value_of(part) ^ value_of(rest - part))));
        for parts in (3..=MOST_PARTS).filter(|&parts| digit.leaves(parts)) {
            let columns = &self.tables[usize::from(digit.unequal)].sets[parts];
            reached.iter_mut().zip(columns).for_each(|(word, column)| *word |= column[rest]);
        }
        2 * pairs + self.words
    }

    /// The values of the options of `self.heap`. Returns the steps taken.
    fn options(&mut self, cells: &Cells, reached: &mut Vec<u64>, budget: &mut Budget) -> Result<usize> {
        let (code, places) = &self.codes[self.heap % self.codes.len()];
        let (heap, fixed, cycle) = (self.heap, code.digits.len(), self.repeated.len());
        let mut steps = 0;
        reached.clear();
        budget.lengthen(reached, self.words, 0)?;
        if cycle > 0 {
            let mut repeated = std::mem::take(&mut self.repeated[heap % cycle]);
            budget.lengthen(&mut repeated, self.words, 0)?;
            for place in fixed..(fixed + cycle).min(heap + 1) {
                steps += self.mark(code.digit(place), heap - place, cells, &mut repeated);
            }
            reached.copy_from_slice(&repeated);
            self.repeated[heap % cycle] = repeated;
        }
        if heap == cells.len() {
            for &place in places.iter().take_while(|&&place| place <= heap) {
                steps += self.mark(code.digits[place], heap - place, cells, reached);
            }
        }
        Ok(steps + self.words)
    }
}

impl Engine for Partitions {
    fn grow(&mut self, cells: &mut Cells, len: usize, job: &mut Job<'_>) -> Result<()> {
        let mut reached = Vec::new();
        while self.heap < len {
            for tables in self.tables.iter_mut().filter(|tables| tables.most_parts > 0) {
                tables.catch_up(self.heap, len, self.words, cells, job)?;
            }
            let steps = self.options(cells, &mut reached, job.budget)?;
            if self.heap == cells.len() {
                let full = reached.iter().take_while(|&&word| word == u64::MAX).count();
                let rest = reached.get(full).map_or(0, |word| word.trailing_ones() as usize);
                cells.push(64 * full + rest, job.budget)?;
            }
            self.words = self.words.max((cells.get(self.heap) as usize / 64 + 1).next_power_of_two());
            self.heap += 1;
            job.spend(steps + 16, cells)?;
        }
        job.budget.release(8 * reached.capacity());
        Ok(())
    }

    fn bits_per_heap(&self, _: u64) -> u32 {
        let sets: usize = self.tables.iter().map(|tables| tables.most_parts.saturating_sub(1)).sum();
        (8 + 64 * sets * self.words).try_into().unwrap_or(u32::MAX)
    }
}

/// The sets R(j, m) for every m below a horizon, as far as the heaps added so far make them.
#[derive(Default)]
struct Tables {
    unequal: bool,
    /// 0 if the code needs no tables of this kind.
    most_parts: usize,
    /// Indexed by j from 2 up, then by the word of the set, then by m: adding a heap then runs along whole columns.
    sets: [Vec<Vec<u64>>; MOST_PARTS + 1],
    horizon: usize,
    /// The largest heap added.
    added: usize,
}

impl Tables {
    /// Makes the sets complete for every m up to `heap`.
    fn catch_up(
        &mut self,
        heap: usize,
        len: usize,
        words: usize,
        cells: &Cells,
        job: &mut Job<'_>,
    ) -> Result<()> {
        if heap >= self.horizon {
            // A new horizon means starting again, so it at least doubles, but follows the work rather than `len`.
            self.horizon = len.min(8 * heap + 8192).max(2 * heap);
            self.added = 0;
            self.sets.iter_mut().flatten().for_each(Vec::clear);
        }
        for columns in &mut self.sets[2..=self.most_parts] {
            job.budget.lengthen(columns, words, Vec::new())?;
            columns.iter_mut().try_for_each(|column| job.budget.lengthen(column, self.horizon, 0))?;
        }
        while self.added + 1 < heap {
            self.added += 1;
            self.add(self.added, cells, job);
            job.spend(self.most_parts * words * self.added / 4, cells)?;
        }
        Ok(())
    }

    fn add(&mut self, heap: usize, cells: &Cells, job: &Job<'_>) {
        let value = cells.get(heap) as usize;
        let translation = Translation::new(value % 64);
        // Going up through j lets a partition use this heap again; going down does not.
        for step in 2..=self.most_parts {
            let parts = if self.unequal { self.most_parts + 2 - step } else { step };
            let rests = (self.horizon - heap).min((parts - 1) * heap + usize::from(!self.unequal));
            let (fewer, more) = self.sets.split_at_mut(parts);
            if parts == 2 {
                for (rest, sum) in (1..rests).map(|rest| (rest, value ^ cells.get(rest) as usize)) {
                    more[0][sum / 64][heap + rest] |= 1 << (sum % 64);
                }
            }
            for (word, column) in fewer[parts - 1].iter().enumerate() {
                let targets = &mut more[0][word ^ (value / 64)][heap..heap + rests];
                translation.or_into(job.level, targets, &column[..rests]);
            }
        }
    }
}

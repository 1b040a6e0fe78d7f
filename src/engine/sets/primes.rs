//! Subtract-a-prime in near-linear time.
//!
//! Heap n has an option of value v if n − m is prime for an earlier heap m of that value. The heaps of a tile are set in
//! `WHEEL` columns by their residue. A bitmap of the primes of one residue then answers that for one m and a whole column.
//!
//! ```text
//! for each tile:
//!     for each column and each value so far:                                           (look_back)
//!         try earlier heaps of the value until the whole column is reached, or none is left
//!     for each heap, in order:                                                         (settle)
//!         add the moves by 2, 3 and 5, and take the mex
//!         if its list was read to the end, join it, and mark the heaps a prime above
//! ```
//!
//! The earlier heaps are listed by value and residue, and eight lists serve a column. A long list soon reaches all of
//! it, and a short one soon ends. It is exact because a column is either reached whole, or has seen every heap of its
//! eight lists, those within the tile too.

use crate::cells::Cells;
use crate::engine::job::{Engine, Job};
use crate::error::{Error, Result};
use crate::run::budget::Budget;

/// The product of the primes that are tried heap by heap. With 6, two lists that grow for ever would serve each other.
const WHEEL: usize = 30;

/// The residues of the other primes.
const SPOKES: [usize; 8] = [1, 7, 11, 13, 17, 19, 23, 29];

/// The words of a column. More share the cost of finding a list, and wait longer for their last heap.
const WORDS: usize = 4;
pub(crate) const TILE: usize = WHEEL * 64 * WORDS;

/// A set of values. The largest that is known to occur is 11.
type Row = u32;

type Column = [u64; WORDS];

pub(crate) struct Primes {
    source: primal::Primes,
    /// Bit k of a spoke's bitmap: whether `WHEEL` · k + spoke is prime. Exact below `sieved`.
    is_prime: [Vec<u64>; SPOKES.len()],
    sieved: usize,
    /// The primes that are on a spoke, and are moves within a tile.
    near_moves: Vec<usize>,
    /// Indexed by value, then by residue.
    lists: Vec<[List; WHEEL]>,
    /// The heaps whose values all have lists.
    counted: usize,
}

/// The first heaps of one value and residue, each divided by `WHEEL`. It is read from the cells only as far as it is needed.
#[derive(Clone, Default)]
struct List {
    turns: Vec<usize>,
    next_turn: usize,
}

impl Primes {
    pub(crate) fn new() -> Self {
        Self {
            source: primal::Primes::all(),
            is_prime: Default::default(),
            sieved: 0,
            near_moves: Vec::new(),
            lists: Vec::new(),
            counted: 0,
        }
    }

    fn sieve_to(&mut self, end: usize, budget: &mut Budget) -> Result<()> {
        // The primes just past the end, which are read too, are less than a tile away.
        for bitmap in &mut self.is_prime {
            budget.lengthen(bitmap, (end + TILE) / WHEEL / 64 + 2, 0)?;
        }
        while self.sieved < end {
            let prime = self.source.next().expect("the primes outlast any table");
            if let Some(spoke) = SPOKES.iter().position(|&spoke| spoke == prime % WHEEL) {
                self.is_prime[spoke][prime / WHEEL / 64] |= 1 << (prime / WHEEL % 64);
                self.near_moves.extend((prime < TILE).then_some(prime));
            }
            self.sieved = prime;
        }
        Ok(())
    }

    /// Makes sure that the values up to this one have lists.
    fn admit(&mut self, value: u32) -> Result<()> {
        if value >= Row::BITS {
            return Err(Error::limit("a value of subtract-a-prime", (Row::BITS - 1).into()));
        }
        self.lists.resize(self.lists.len().max(value as usize + 1), Default::default());
        Ok(())
    }

    /// The heaps of the column from `top` on that a prime on a spoke takes to this value, before the tile. Notes in
    /// `ended`, by residue, each list that it reads to the end.
    fn look_back(
        &mut self,
        value: usize,
        top: usize,
        ended: &mut [Row; WHEEL],
        cells: &Cells,
        budget: &mut Budget,
    ) -> Result<Column> {
        let mut reached = [0; WORDS];
        let is_whole = |reached: &Column| reached.iter().fold(u64::MAX, |all, word| all & word) == u64::MAX;
        for (spoke, is_prime) in SPOKES.into_iter().zip(&self.is_prime) {
            // The heaps of this residue are a prime on this spoke below the column, and `top − spoke` is in turn `last`.
            let (residue, last) = ((top + WHEEL - spoke) % WHEEL, top.saturating_sub(spoke) / WHEEL);
            let list = &mut self.lists[value][residue];
            let strike = |reached: &mut Column, turn: usize| {
                let (words, shift) = (&is_prime[(last - turn) / 64..][..=WORDS], (last - turn) % 64);
                for (word, reached) in reached.iter_mut().enumerate() {
                    *reached |= words[word] >> shift | words[word + 1] << 1 << (63 - shift);
                }
            };
            for turns in list.turns.chunks(8) {
                turns.iter().for_each(|&turn| strike(&mut reached, turn));
                if is_whole(&reached) {
                    return Ok(reached);
                }
            }
            while list.next_turn * WHEEL + residue < cells.len() {
                let turn = list.next_turn;
                if cells.get(turn * WHEEL + residue) as usize == value {
                    budget.reserve_more(&mut list.turns, 1)?;
                    list.turns.push(turn);
                    strike(&mut reached, turn);
                }
                list.next_turn += 1;
                if is_whole(&reached) {
                    return Ok(reached);
                }
            }
            ended[residue] |= 1 << value;
        }
        Ok(reached)
    }

    /// Appends the values of a tile, whose `rows` are empty.
    fn settle(&mut self, rows: &mut [Row], cells: &mut Cells, budget: &mut Budget) -> Result<()> {
        let (start, known) = (cells.len(), self.lists.len());
        // For each residue, the values whose lists were read to the end. A new value's are empty.
        let mut ended = [Row::MAX.unbounded_shl(known as u32); WHEEL];
        let mut shared: [Row; WHEEL] = [0; WHEEL];
        for (column, shared) in shared.iter_mut().enumerate() {
            for value in 0..known {
                let reached = self.look_back(value, start + column, &mut ended, cells, budget)?;
                if reached == [u64::MAX; WORDS] {
                    *shared |= 1 << value;
                    continue;
                }
                for (word, mut bits) in reached.into_iter().enumerate() {
                    while bits != 0 {
                        let index = (64 * word + bits.trailing_zeros() as usize) * WHEEL + column;
                        rows.get_mut(index).into_iter().for_each(|row| *row |= 1 << value);
                        bits &= bits - 1;
                    }
                }
            }
        }

        let before = |taken: usize| start.checked_sub(taken).map_or(0, |heap| 1 << cells.get(heap));
        let mut recent: [Row; 5] = [1, 2, 3, 4, 5].map(before);
        let mut watched = ended;
        watched.rotate_left(start % WHEEL);
        let mut joined = Vec::new();
        for (index, column) in (0..rows.len()).zip((0..WHEEL).cycle()) {
            let [one, two, three, four, five] = recent;
            let row = rows[index] | shared[column] | two | three | five;
            let (value, bit) = (row.trailing_ones(), !row & row.wrapping_add(1));
            if bit & !watched[column] == 0 {
                self.admit(value)?;
                joined.push((start + index, value as usize));
                let moves = self.near_moves.partition_point(|taken| index + taken < rows.len());
                self.near_moves[..moves].iter().for_each(|taken| rows[index + taken] |= bit);
            }
            cells.push(value as usize, budget)?;
            recent = [bit, one, two, three, four];
        }

        // The lists that had ended need not look for their new heaps.
        for (heap, value) in joined.into_iter().filter(|&(_, value)| value < known) {
            let list = &mut self.lists[value][heap % WHEEL];
            budget.reserve_more(&mut list.turns, 1)?;
            list.turns.push(heap / WHEEL);
            list.next_turn = heap / WHEEL + 1;
        }
        for (value, lists) in self.lists[..known].iter_mut().enumerate() {
            for (residue, list) in
                lists.iter_mut().enumerate().filter(|(residue, _)| ended[*residue] >> value & 1 == 1)
            {
                list.next_turn = cells.len().saturating_sub(residue).div_ceil(WHEEL);
            }
        }
        Ok(())
    }
}

impl Engine for Primes {
    fn grow(&mut self, cells: &mut Cells, len: usize, job: &mut Job<'_>) -> Result<()> {
        if let Some(largest) = (self.counted..cells.len()).map(|heap| cells.get(heap)).max() {
            self.admit(largest)?;
        }
        let mut rows = Vec::new();
        while cells.len() < len {
            self.sieve_to(cells.len() + TILE + WHEEL, job.budget)?;
            rows.clear();
            rows.resize(TILE.min(len - cells.len()), 0);
            self.settle(&mut rows, cells, job.budget)?;
            self.counted = cells.len();
            job.spend(32 * rows.len(), cells)?;
        }
        Ok(())
    }
}

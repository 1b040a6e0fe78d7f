//! The loops that one would write by hand, and the same games as a caller would define them.

use grundy::{Game, Moves, Ruleset};

/// More than any value that these loops meet.
const VALUES: usize = 1 << 10;

/// Subtract-a-square, by stamping each option's value with the heap.
pub fn stamped_squares(len: usize) -> Vec<u16> {
    let (mut values, mut seen) = (Vec::<u16>::with_capacity(len), vec![usize::MAX; VALUES]);
    for heap in 0..len {
        for root in 1..heap.isqrt() + 1 {
            seen[usize::from(values[heap - root * root])] = heap;
        }
        values.push(seen.iter().take_while(|&&stamp| stamp == heap).count() as u16);
    }
    values
}

/// Officers (0.6), in the same way.
pub fn stamped_officers(len: usize) -> Vec<u16> {
    let (mut values, mut seen) = (Vec::<u16>::with_capacity(len), vec![usize::MAX; VALUES]);
    for heap in 0..len {
        for part in 0..if heap < 2 { 0 } else { heap.div_ceil(2) } {
            seen[usize::from(values[part] ^ values[heap - 1 - part])] = heap;
        }
        values.push(seen.iter().take_while(|&&stamp| stamp == heap).count() as u16);
    }
    values
}

/// The zeros of subtract-a-square: each marks, in one big bitmap, the heaps that can move to it.
pub fn sieved_squares(len: usize) -> Vec<u64> {
    let (mut zeros, mut wins) = (Vec::new(), vec![0_u64; len.div_ceil(64)]);
    for heap in 0..len {
        if wins[heap / 64] >> (heap % 64) & 1 == 0 {
            zeros.push(heap as u64);
            for winner in (1..(len - 1 - heap).isqrt() + 1).map(|root| heap + root * root) {
                wins[winner / 64] |= 1 << (winner % 64);
            }
        }
    }
    zeros
}

/// Turn a block of coins whose length is a square: each option is the nim-sum of two prefixes.
pub fn square_blocks(len: usize) -> Vec<u16> {
    let (mut prefixes, mut seen) = (vec![0_u16], vec![usize::MAX; 1 << 16]);
    for coin in 0..len {
        let all = prefixes[coin];
        for root in 1..(coin + 1).isqrt() + 1 {
            seen[usize::from(all ^ prefixes[coin + 1 - root * root])] = coin;
        }
        prefixes.push(all ^ seen.iter().take_while(|&&stamp| stamp == coin).count() as u16);
    }
    prefixes.windows(2).map(|pair| pair[0] ^ pair[1]).collect()
}

/// Wythoff's game on a square, with a bitset for each row, column and diagonal.
pub fn wythoff(len: usize) -> Vec<u16> {
    let words = 3 * len / 64 + 1;
    let (mut columns, mut diagonals) = (vec![0_u64; len * words], vec![0_u64; 2 * len * words]);
    let mut values = Vec::with_capacity(len * len);
    for first in 0..len {
        let mut row = vec![0_u64; words];
        for (column, diagonal) in
            columns.chunks_mut(words).zip(diagonals[(len - first) * words..].chunks_mut(words))
        {
            let joined = row
                .iter()
                .zip(&*column)
                .zip(&*diagonal)
                .map(|((row, column), diagonal)| row | column | diagonal);
            let (word, bits) = joined.enumerate().find(|&(_, bits)| bits != u64::MAX).unwrap_or_default();
            for set in [&mut row[..], column, diagonal] {
                set[word] |= 1 << bits.trailing_ones();
            }
            values.push(64 * word as u16 + bits.trailing_ones() as u16);
        }
    }
    values
}

/// A built-in game's moves alone, so that it gets the generic engine.
pub struct Generic<'a>(pub &'a Ruleset);

impl Game for Generic<'_> {
    type Position = u64;

    fn moves(&self, heap: &u64, moves: &mut impl Moves<u64>) {
        self.0.moves(heap, moves);
    }
}

pub struct OwnSquares;

impl Game for OwnSquares {
    type Position = usize;

    fn moves(&self, &heap: &usize, moves: &mut impl Moves<usize>) {
        for root in 1..heap.isqrt() + 1 {
            moves.to(heap - root * root);
        }
    }
}

pub struct OwnOfficers;

impl Game for OwnOfficers {
    type Position = usize;

    fn moves(&self, &heap: &usize, moves: &mut impl Moves<usize>) {
        for part in 0..if heap < 2 { 0 } else { heap.div_ceil(2) } {
            moves.to_sum(&[part, heap - 1 - part]);
        }
    }
}

//! Cram as a game of your own, with hints. Players lay dominoes on the empty cells, and who cannot loses.

use grundy::search::Search;
use grundy::{Game, Moves, Nimber, Options};

/// A position is a bitboard. A row is a byte, and its last bit is never a cell.
struct Cram;

impl Game for Cram {
    type Position = u64;

    fn moves(&self, &cells: &u64, moves: &mut impl Moves<u64>) {
        for step in [1, 8] {
            let mut dominoes = cells & cells >> step;
            while dominoes != 0 && !moves.has_enough() {
                let cell = dominoes & dominoes.wrapping_neg();
                dominoes ^= cell;
                let (mut rest, mut parts, mut count) = (playable(cells ^ cell ^ cell << step), [0; 6], 0);
                while rest != 0 {
                    let (mut part, mut before) = (rest & rest.wrapping_neg(), 0);
                    while part != before {
                        (before, part) = (part, part | around(part | around(part) & rest) & rest);
                    }
                    (parts[count], count, rest) = (part, count + 1, rest ^ part);
                }
                moves.to_sum(&parts[..count]);
            }
        }
    }
}

fn around(cells: u64) -> u64 {
    cells << 1 | cells >> 1 | cells << 8 | cells >> 8
}

/// For each direction, the cells of the `board` that lie next to these.
fn beside(cells: u64, board: u64) -> [u64; 4] {
    [cells << 1 & board, cells >> 1 & board, cells << 8 & board, cells >> 8 & board]
}

/// The same game with fewer cells. A hub keeps one of its leaves, and a cell that has only hubs around it goes.
fn playable(cells: u64) -> u64 {
    let [left, right, up, down] = beside(cells, cells);
    let leaves = (left ^ right ^ up ^ down) & !(left & right | up & down);
    let [first, second, third, fourth] = beside(leaves, cells);
    let hubs = first | second | third | fourth;
    let spare = (first & second) << 1 | (third & (first | second)) >> 8 | (first | second | third) << 8;
    around(cells) & cells & (leaves | hubs | around(cells & !hubs)) & !(spare & leaves)
}

/// The least of a shape's four images, each shifted to cell 0. A shift may wrap a row, but it keeps all neighbours.
fn least_image(&cells: &u64) -> u128 {
    let images = [cells, cells.swap_bytes(), cells.reverse_bits(), cells.reverse_bits().swap_bytes()];
    images.map(|image| image >> (image.trailing_zeros() % 64)).into_iter().fold(u64::MAX, u64::min).into()
}

/// The moves count most. A straight corridor is harder than its moves suggest, and a block of four cells is easier.
fn difficulty(&cells: &u64) -> u32 {
    let [left, right, up, down] = beside(cells, cells);
    let corridors = left & right & !(up | down) | up & down & !(left | right);
    let harder = 3 * (left.count_ones() + up.count_ones()) + corridors.count_ones();
    harder.saturating_sub(2 * (left & left << 8).count_ones() + cells.count_ones())
}

/// The value of an empty board of at most 8 rows and 7 columns.
pub(crate) fn value(rows: u32, columns: u32, options: &Options) -> grundy::Result<Nimber> {
    let board = (0..rows).fold(0, |board, _| board << 8 | ((1 << columns) - 1));
    Search::with_options(Cram, options).difficulty(difficulty).key(least_image).value(&board)
}

fn main() -> grundy::Result<()> {
    println!("Cram on 5 × 7 has the value {}", value(5, 7, &Options::new())?);
    Ok(())
}

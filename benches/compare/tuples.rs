//! Several heaps: grids against the loops that are usual for each game.

use std::time::Instant;

use grundy::grid::{GrundyGrid, Outcomes, Rules};
use grundy::{Game, Moves, Options};

use super::{Outcome, Timed, best_times, checksum, row, timed};

/// What the losing pairs of a large grid may take.
const PAIRS_BYTES: u64 = 100_000_000;

/// The sorted losing triples of three-heap Wythoff. A loss marks its lines, each of which two numbers name.
fn marked_lines(len: usize) -> Vec<u64> {
    let (mut marks, mut lost) = ([(); 3].map(|()| vec![false; len * len]), Vec::new());
    for x in 0..len {
        for y in x..len {
            for z in y..len {
                let one = [(0, x, y), (0, x, z), (0, y, z)];
                let more = [(1, y - x, z), (1, z - x, y), (1, z - y, x), (2, y - x, z - x)];
                let mut lines =
                    one.iter().chain(&more).map(|&(kind, first, second)| (kind, first * len + second));
                if !lines.clone().any(|(kind, line)| marks[kind][line]) {
                    lines.by_ref().for_each(|(kind, line)| marks[kind][line] = true);
                    lost.extend([x, y, z].map(|heap| heap as u64));
                }
            }
        }
    }
    lost
}

const DIRECTIONS: [[usize; 3]; 7] =
    [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1], [1, 1, 1]];

/// How many times a direction can be taken.
fn most(heaps: [usize; 3], direction: [usize; 3]) -> usize {
    (0..3).filter(|&axis| direction[axis] > 0).map(|axis| heaps[axis]).min().unwrap_or(0)
}

/// The values of three-heap Wythoff, by a look at every move.
fn every_move(len: usize) -> Vec<u16> {
    let (mut values, mut stamps) = (vec![0_u16; len.pow(3)], vec![usize::MAX; 1 << 16]);
    for cell in 0..values.len() {
        for direction in DIRECTIONS {
            let stride = (direction[0] * len + direction[1]) * len + direction[2];
            for times in 1..most([cell / len / len, cell / len % len, cell % len], direction) + 1 {
                stamps[usize::from(values[cell - times * stride])] = cell;
            }
        }
        values[cell] = stamps.iter().take_while(|&&stamp| stamp == cell).count() as u16;
    }
    values
}

/// The same moves, as a caller's game.
struct OwnWythoff;

impl Game for OwnWythoff {
    type Position = [usize; 3];

    fn moves(&self, &[x, y, z]: &[usize; 3], moves: &mut impl Moves<[usize; 3]>) {
        (0..x).for_each(|less| moves.to([less, y, z]));
        (0..y).for_each(|less| moves.to([x, less, z]));
        (0..z).for_each(|less| moves.to([x, y, less]));
        (1..x.min(y) + 1).for_each(|taken| moves.to([x - taken, y - taken, z]));
        (1..x.min(z) + 1).for_each(|taken| moves.to([x - taken, y, z - taken]));
        (1..y.min(z) + 1).for_each(|taken| moves.to([x, y - taken, z - taken]));
        (1..x.min(y).min(z) + 1).for_each(|taken| moves.to([x - taken, y - taken, z - taken]));
    }
}

/// The losing tuples of Circular Nim on six heaps, three at a time. A loss marks all that can move to it.
fn marked_backwards(len: usize) -> Vec<u64> {
    let (mut is_won, mut lost) = (vec![false; len.pow(6)], Vec::new());
    let strides = [5, 4, 3, 2, 1, 0].map(|power| len.pow(power));
    for cell in 0..is_won.len() {
        if is_won[cell] {
            continue;
        }
        let heaps = strides.map(|stride| cell / stride % len);
        lost.extend(heaps.map(|heap| heap as u64));
        for first in 0..6 {
            let mut axes = [first, (first + 1) % 6, (first + 2) % 6];
            axes.sort_unstable();
            let [outer, middle, inner] =
                axes.map(|axis| (0..len - heaps[axis]).map(move |more| more * strides[axis]));
            for outer in outer {
                for middle in middle.clone() {
                    inner.clone().for_each(|inner| is_won[cell + outer + middle + inner] = true);
                }
            }
        }
    }
    lost
}

/// The time includes the listing of the losing tuples, as the baselines' does.
fn zeros(list: impl FnOnce() -> grundy::Result<Vec<u64>>) -> Outcome<Timed> {
    let started = Instant::now();
    let heaps = list()?;
    Ok((started.elapsed(), checksum(heaps)))
}

pub fn compare() -> Outcome<()> {
    let options = |threads: usize| Options::new().threads(threads);
    let ours = |threads| {
        zeros(|| {
            Ok(Outcomes::with_options(Rules::wythoff(3)?, [1_001; 3], &options(threads))?
                .distinct_zeros()?
                .flatten()
                .collect())
        })
    };
    row("Three-heap Wythoff, outcomes to 1,000", || Ok(timed(|| marked_lines(1_001), checksum)), ours)?;

    let ours = |threads| {
        let started = Instant::now();
        let grid = GrundyGrid::with_options(Rules::wythoff(3)?, [201; 3], &options(threads))?;
        Ok((started.elapsed(), checksum(grid.values())))
    };
    row("Three-heap Wythoff, values to 200", || Ok(timed(|| every_move(201), checksum)), ours)?;

    let ours = |threads| {
        let started = Instant::now();
        let grid = GrundyGrid::with_options(OwnWythoff, [101; 3], &options(threads))?;
        Ok((started.elapsed(), checksum(grid.values())))
    };
    row("A caller's three-heap Wythoff, values to 100", || Ok(timed(|| every_move(101), checksum)), ours)?;

    let ours = |threads| {
        zeros(|| {
            Ok(Outcomes::with_options(Rules::circular(6, 3)?, [16; 6], &options(threads))?
                .zeros()
                .flatten()
                .collect())
        })
    };
    row("Circular Nim CN(6, 3), outcomes to 15", || Ok(timed(|| marked_backwards(16), checksum)), ours)?;

    let [time] = best_times(|| {
        let (started, rules) = (Instant::now(), Rules::new().rays([[1, 0], [1, 1], [1, 2]])?.symmetric()?);
        let outcomes = Outcomes::with_options(rules, [100_000; 2], &options(1).memory_limit(PAIRS_BYTES))?;
        // Project Euler 665 gives this sum.
        match outcomes.distinct_zeros()?.map(|[n, m]| n + m).filter(|&sum| sum <= 1_000).sum() {
            117_002_u64 => Ok([started.elapsed()]),
            _ => Err("the losing pairs differ".into()),
        }
    })?;
    println!("| Wythoff with two more rays, outcomes on 10^5 × 10^5, in under 100 MB | | {time:.3} | | | |");
    Ok(())
}

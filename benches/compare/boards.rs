//! Boards and graphs: the search and the map, against `igsolve` and recursions by hand.

use std::time::Instant;

use grundy::graph::{Rule, Solver};
use grundy::search::{Outcome as Winner, Search};
use grundy::{Game, GrundyMap, Moves, Nimber, Options, from_fn};
use rustc_hash::FxHashMap;

use super::programs::{IGSOLVE, install, run_igsolve};
use super::{Outcome, Timed, print_mean, row, timed};

#[allow(dead_code, reason = "the example has a `main` of its own")]
#[path = "../../examples/cram.rs"]
mod own_cram;

/// Rows and columns, in the order in which the peer is faster.
const CRAM_SUITE: [(u32, u32); 5] = [(13, 3), (4, 9), (4, 11), (7, 5), (5, 8)];

/// As the manual writes it.
struct Chomp;

impl Game for Chomp {
    type Position = Vec<u8>;

    fn moves(&self, rows: &Vec<u8>, moves: &mut impl Moves<Vec<u8>>) {
        for (row, &length) in rows.iter().enumerate() {
            for column in u8::from(row == 0)..length {
                let mut rest = rows.clone();
                rest[row..].iter_mut().for_each(|length| *length = column.min(*length));
                moves.to(rest);
            }
        }
    }
}

/// The same moves, one at a time.
fn bites(rows: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let squares = rows
        .iter()
        .enumerate()
        .flat_map(|(row, &length)| (u8::from(row == 0)..length).map(move |column| (row, column)));
    squares.map(|(row, column)| {
        let mut rest = rows.to_vec();
        rest[row..].iter_mut().for_each(|length| *length = column.min(*length));
        rest
    })
}

fn wins_by_hand(rows: Vec<u8>, known: &mut FxHashMap<Vec<u8>, bool>) -> bool {
    if let Some(&wins) = known.get(&rows) {
        return wins;
    }
    let wins = bites(&rows).any(|rest| !wins_by_hand(rest, known));
    known.insert(rows, wins);
    wins
}

/// Cram's moves on a bitboard, without splitting it into parts.
fn dominoes(cells: u64) -> impl Iterator<Item = u64> {
    [1, 8].into_iter().flat_map(move |step| {
        let mut places = cells & cells >> step;
        std::iter::from_fn(move || {
            let cell = places & places.wrapping_neg();
            places ^= cell;
            (cell != 0).then_some(cells ^ cell ^ cell << step)
        })
    })
}

macro_rules! value_by_hand {
    ($name:ident, $position:ty, $from:ident => $moves:expr) => {
        fn $name($from: $position, known: &mut FxHashMap<$position, u32>) -> u32 {
            if let Some(&value) = known.get(&$from) {
                return value;
            }
            let value =
                $moves.fold(0_u128, |reached, rest| reached | 1 << $name(rest, known)).trailing_ones();
            known.insert($from, value);
            value
        }
    };
}

value_by_hand!(chomp_by_hand, Vec<u8>, rows => bites(&rows));
value_by_hand!(cram_by_hand, u64, cells => dominoes(cells));

/// The value is the checksum.
fn value(work: impl FnOnce() -> grundy::Result<Nimber>) -> Outcome<Timed> {
    let started = Instant::now();
    let value = work()?;
    Ok((started.elapsed(), value.0 as u32))
}

fn cram(rows: u32, columns: u32, threads: usize) -> Outcome<Timed> {
    let options = Options::new().threads(threads);
    value(|| Solver::new(Rule::ArcKayles, &options).value(&format!("grid:{rows}x{columns}").parse()?))
}

pub fn compare() -> Outcome<()> {
    let (peer, mut ratios) = (install(IGSOLVE)?, Vec::new());
    for (rows, columns) in CRAM_SUITE {
        let work = format!("Cram {} × {}", rows.min(columns), rows.max(columns));
        ratios.push(row(
            &work,
            || run_igsolve(&peer, rows, columns),
            |threads| cram(rows, columns, threads),
        )?);
    }
    print_mean("Cram", &ratios);
    let own = |threads: usize| value(|| own_cram::value(5, 7, &Options::new().threads(threads)));
    row("A caller's Cram 5 × 7", || cram(5, 7, 1), own)?;

    let by_hand = || Ok(timed(|| wins_by_hand(vec![13; 9], &mut FxHashMap::default()), u32::from));
    let ours = |_| value(|| Ok(Nimber((Search::new(Chomp).outcome(&[vec![13; 9]])? == Winner::Next).into())));
    row("Chomp 9 × 13, the winner", by_hand, ours)?;

    let by_hand = || Ok(timed(|| chomp_by_hand(vec![11; 9], &mut FxHashMap::default()), u32::from));
    row("A map of Chomp 9 × 11", by_hand, |_| value(|| GrundyMap::new(Chomp).value(&vec![11; 9])))?;
    let (board, game) = (0x1f_1f1f_1f1f, from_fn(|cells: u64| dominoes(cells).map(|rest| [rest])));
    let by_hand = || Ok(timed(|| cram_by_hand(board, &mut FxHashMap::default()), u32::from));
    row("A map of Cram 5 × 5", by_hand, |_| value(|| GrundyMap::new(game).value(&board))).map(drop)
}

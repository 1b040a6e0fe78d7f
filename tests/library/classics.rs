//! Games from the literature that are not built in, through the general tools. Coins count from 0.

use grundy::grid::{GrundyGrid, Rules};
use grundy::variants::ByValue;
use grundy::{Nimber, from_fn};
use num_integer::{Integer, gcd};

use super::*;

/// For a coin, the others that a move may turn with it; or for a heap, the heaps that each move leaves.
type Rule = fn(u64) -> Vec<Vec<u64>>;

fn terms(text: &str) -> Vec<u64> {
    text.split([' ', ';']).filter(|term| !term.is_empty()).map(|term| term.parse().unwrap()).collect()
}

fn values(rule: Rule, len: u64) -> GrundyTable<impl Game<Position = u64>> {
    GrundyTable::new(from_fn(rule), len).unwrap()
}

/// The sets of at most so many coins below this one.
fn subsets(coin: u64, most: usize) -> Vec<Vec<u64>> {
    let with =
        |last: u64| subsets(last, most - 1).into_iter().map(move |others| [others, vec![last]].concat());
    [vec![]].into_iter().chain((0..coin).filter(|_| most > 0).flat_map(with)).collect()
}

fn exactly(coin: u64, count: usize) -> Vec<Vec<u64>> {
    subsets(coin, count).into_iter().filter(|others| others.len() == count).collect()
}

const MOTLEY: Rule = |coin| subsets(coin, 64);
const MOCK_TURTLES: Rule = |coin| subsets(coin, 2);
const MOEBIUS: Rule = |coin| subsets(coin, 4);
const MOGUL: Rule = |coin| subsets(coin, 6);
const RULER: Rule = |coin| (0..=coin).map(|first| (first..coin).collect()).collect();

#[test]
fn coin_turning_games_have_the_values_of_winning_ways() {
    // Also OEIS A000069, A006519 and A002188.
    let games: [(Rule, &str); 9] = [
        (|coin| subsets(coin, 1), "1 2 3 4 5 6 7 8 9 10 11 12"),
        (MOCK_TURTLES, "1 2 4 7 8 11 13 14 16 19 21 22 25 26 28 31 32 35 37 38"),
        (MOEBIUS, "1 2 4 8 16 31 32 64 103 128 171 213 256 301 342 439 475 494"),
        (
            MOGUL,
            "1 2 4 8 16 32 64 127 128 256 512 911 1024 1459 1749 1897 2048 2518 2787 2874 3320 3357 3662 4004",
        ),
        (MOTLEY, "1 2 4 8 16 32 64 128 256 512 1024 2048"),
        (|coin| exactly(coin, 1), "0 1 2 3 4 5 6 7 8 9 10 11"),
        (|coin| exactly(coin, 2), "0 0 1 2 4 7 8 11 13 14 16 19 21 22 25 26 28 31 32 35"),
        (RULER, "1 2 1 4 1 2 1 8 1 2 1 4 1 2 1 16 1 2 1 4"),
        (
            |coin| (1..coin.div_ceil(2)).map(|gap| vec![0, gap, coin - gap]).collect(),
            "0 0 0 1 0 2 1 0 2 1 0 2 1 3 2 1 3 2 4 3",
        ),
    ];
    for (rule, expected) in games.map(|(rule, text)| (rule, terms(text))) {
        assert_eq!(numbers(&values(rule, expected.len() as u64)), expected);
    }
    // OEIS A075934 and A075940: bit i is coin i.
    for (rule, expected) in [
        (MOEBIUS, "0 63 455 504 1611 1652 1932 1971 2709 2730 2898 2925"),
        (MOGUL, "0 255 3855 4080 13107 13260 15420 15555 21845 21930 23130 23205"),
    ] {
        let table = values(rule, 16);
        let heads = |row: u64| (0..16).filter(|coin| row >> coin & 1 == 1).collect::<Vec<_>>();
        assert!(
            (0..)
                .filter(|&row| table.value_of_sum(&heads(row)).unwrap() == Nimber::ZERO)
                .take(12)
                .eq(terms(expected))
        );
    }
}

#[test]
fn sym_has_siegels_values_by_a_rule_that_reads_them() {
    // The coins that are turned lie in mirror images, so each pair doubles the options.
    let sym = ByValue::new(|coin, earlier| {
        earlier.move_to(Nimber::ZERO);
        for first in 0..coin {
            let mut options = vec![earlier.value(first)];
            for low in first + 1..=first.midpoint(coin) {
                let high = first + coin - low;
                let pair = earlier.value(low) + if low == high { Nimber::ZERO } else { earlier.value(high) };
                options.extend(options.clone().into_iter().map(|option| option + pair));
            }
            options.into_iter().for_each(|option| earlier.move_to(option));
        }
    });
    assert_eq!(
        numbers(&GrundyTable::new(sym, 20).unwrap()),
        terms("1 2 4 3 6 7 8 16 18 25 32 11 64 31 128 10 256 5 512 28")
    );
}

fn grid_terms<G: Game<Position: grundy::grid::Tuple>>(grid: grundy::Result<GrundyGrid<G>>) -> Vec<u64> {
    grid.unwrap().values().map(u64::from).collect()
}

#[test]
fn a_tartan_games_values_are_nim_products() {
    // The first is Rugs, whose entries are in OEIS A223541.
    for (rows, height, expected) in [
        (
            RULER,
            8,
            "1 2 1 4 1 2 1 8; \
     2 3 2 8 2 3 2 12; \
     1 2 1 4 1 2 1 8; \
     4 8 4 6 4 8 4 11; \
     1 2 1 4 1 2 1 8; \
     2 3 2 8 2 3 2 12; \
     1 2 1 4 1 2 1 8; \
     8 12 8 11 8 12 8 13",
        ),
        (
            MOCK_TURTLES,
            5,
            "1 2 1 4 1 2 1 8; \
     2 3 2 8 2 3 2 12; \
     4 8 4 6 4 8 4 11; \
     7 9 7 10 7 9 7 15; \
     8 12 8 11 8 12 8 13",
        ),
    ] {
        let tartan = from_fn(|[row, column]: [u64; 2]| {
            let others = move |rows: &[u64], columns: Vec<u64>| {
                let columns = [columns, vec![column]].concat();
                let coins = rows
                    .iter()
                    .chain([&row])
                    .flat_map(|&row| columns.iter().map(move |&column| [row, column]));
                coins.filter(|&coin| coin != [row, column]).collect::<Vec<_>>()
            };
            rows(row)
                .into_iter()
                .flat_map(move |rows| RULER(column).into_iter().map(move |columns| others(&rows, columns)))
        });
        let (rows, columns) = (values(rows, height), values(RULER, 8));
        assert_eq!(grid_terms(GrundyGrid::new(tartan, [height, 8])), terms(expected));
        assert!(
            rows.values()
                .flat_map(|row| columns.values().map(move |column| (row * column).0))
                .eq(terms(expected))
        );
    }
}

#[test]
fn acrostic_games_have_their_known_values() {
    // The last row of the second is in the tests of CGSuite.
    for (rows, columns, width, expected) in [
        (
            MOCK_TURTLES,
            MOCK_TURTLES,
            8,
            "1 2 4 7 8 11 13 14; \
     2 1 5 6 9 10 14 13; \
     4 5 2 3 10 12 11 16; \
     7 6 3 2 11 14 10 15; \
     8 9 10 11 4 16 17 5",
        ),
        (
            MOTLEY,
            RULER,
            20,
            "1 2 1 4 1 2 1 8 1 2 1 4 1 2 1 16 1 2 1 4; \
     2 1 2 5 2 1 2 9 2 1 2 5 2 1 2 17 2 1 2 5; \
     4 5 4 2 4 5 4 10 4 5 4 2 4 5 4 18 4 5 4 2; \
     8 9 8 10 8 9 8 4 8 9 8 10 8 9 8 20 8 9 8 10; \
     16 17 16 18 16 17 16 20 16 17 16 18 16 17 16 8 16 17 16 18",
        ),
    ] {
        let acrostic = from_fn(|[row, column]: [u64; 2]| {
            let in_column = rows(row)
                .into_iter()
                .map(move |rows| rows.into_iter().map(|row| [row, column]).collect::<Vec<_>>());
            in_column.chain(
                columns(column)
                    .into_iter()
                    .map(move |columns| columns.into_iter().map(|column| [row, column]).collect()),
            )
        });
        assert_eq!(grid_terms(GrundyGrid::new(acrostic, [5, width])), terms(expected));
    }
}

#[test]
fn wythoffs_game_and_maharaja_nim_have_their_published_values() {
    let wythoff = Rules::new().ray(1, 0).ray(0, 1).ray(1, 1);
    let maharaja = wythoff.clone().step(1, 2).step(2, 1);
    // OEIS A004481 and A047708.
    let corner = "0 1 2 3 4 5 6 7 8 9 10 11 12; \
     1 2 0 4 5 3 7 8 6 10 11 9 13; \
     2 0 1 5 3 4 8 6 7 11 9 10 14; \
     3 4 5 6 2 0 1 9 10 12 8 7 15; \
     4 5 3 2 7 6 9 0 1 8 13 12 11; \
     5 3 4 0 6 8 10 1 2 7 12 14 9; \
     6 7 8 1 9 10 3 4 5 13 0 2 16; \
     7 8 6 9 0 1 4 5 3 14 15 13 17";
    assert_eq!(grid_terms(GrundyGrid::new(&wythoff, [8, 13])), terms(corner));
    let grid = GrundyGrid::new(wythoff, [50, 6_000]).unwrap();
    let diagonal = "0 2 1 6 7 8 3 5 4 16 14 15 10 9 11 20 13 21 12 25 17 18 19 30 31 38 35 36 22 23";
    assert!((0..30).map(|n| grid.get([n, n]).unwrap().0).eq(terms(diagonal)));
    let by_wythoff =
        (0..31_u64).map(|k| (k + (5 * k * k).isqrt()) / 2).zip(0..).map(|(first, k)| [first, first + k]);
    assert!(grid.zeros().filter(|[first, second]| first <= second).eq(by_wythoff));

    // Dress, Flammenkamp and Pink proved that every row is additively periodic.
    let periods = terms("1 3 3 6 12 24 12 24 24 24 24 48 48 96 96 96 192 192 384 384 384 768 768 768 768");
    let preperiods =
        terms("0 0 0 8 9 27 37 92 102 127 224 277 347 382 613 693 771 865 919 1032 1165 1252 1293 1373 1732");
    for (row, (period, preperiod)) in (0..).zip(periods.into_iter().zip(preperiods)) {
        let found = grid.observed_row_period(row).unwrap();
        assert_eq!((found.preperiod(), found.period(), found.saltus()), (preperiod, period, period));
    }

    // The game of Larsson and Wästlund.
    let corner = "0 1 2 3 4 5 6 7; \
     1 2 3 0 5 6 7 4; \
     2 3 4 5 1 7 0 8; \
     3 0 5 1 2 4 8 9; \
     4 5 1 2 3 0 9 6; \
     5 6 7 4 0 8 10 3";
    assert_eq!(grid_terms(GrundyGrid::new(&maharaja, [6, 8])), terms(corner));
    let zeros = "0 0 1 3 2 6 4 5 7 10 8 13 9 16 11 19 12 18 14 23 15 26 17 29 20 30 21 34 22 37 24 40";
    let grid = GrundyGrid::new(maharaja, [25, 50]).unwrap();
    assert!(grid.zeros().filter(|[first, second]| first <= second).flatten().eq(terms(zeros)));
}

#[test]
fn euclid_has_nivaschs_values() {
    let euclid = from_fn(|(a, b): (u32, u32)| {
        let less = |large: u32, small: u32| {
            (1..).map_while(move |times| large.checked_sub(times * small).filter(|&rest| rest * small > 0))
        };
        less(a, b).map(move |a| [(a, b)]).chain(less(b, a).map(move |b| [(a, b)]))
    });
    let grid = GrundyGrid::new(euclid, [90, 145]).unwrap();
    for (a, b) in (1..90_u32).flat_map(|a| (1..145_u32).map(move |b| (a, b))) {
        assert_eq!(grid.get((a, b)), Some(Nimber(((a * a).abs_diff(b * b) / (a * b)).into())));
    }
}

fn singly(heaps: impl IntoIterator<Item = u64>) -> Vec<Vec<u64>> {
    heaps.into_iter().map(|heap| vec![heap]).collect()
}

fn totient(n: u64) -> Option<u64> {
    (n > 1).then(|| (1..n).filter(|&k| gcd(k, n) == 1).count() as u64)
}

#[test]
fn games_of_arithmetic_functions_have_the_values_of_iannucci_and_larsson() {
    // The first is Fraenkel's Mark. Each has its first heap, and its values from there.
    let games: [(Rule, u64, &str); 11] = [
        (
            |n| singly(n.checked_sub(1).into_iter().flat_map(|less| [less, n / 2])),
            0,
            "0 1 0 2 1 2 0 1 0 2 0 1 2 1 0 2 1 2 0 1 2 1 0 2 0 1 0 2 1 2 0 1 0",
        ),
        (
            |n| singly((1..n).filter(|d| n % d == 0)),
            1,
            "0 1 1 2 1 2 1 3 2 2 1 3 1 2 2 4 1 3 1 3 2 2 1 4 2 2 3 3 1 3 1 5",
        ),
        (
            |n| singly((1..=n).filter(|d| n % d == 0).map(|d| n - d)),
            0,
            "0 1 2 1 3 1 2 1 4 1 2 1 3 1 2 1 5 1 2 1 3 1 2 1 4 1 2 1 3 1 2 1 6",
        ),
        (
            |n| singly((0..n).filter(|&k| k == 0 || n % k != 0)),
            0,
            "0 1 1 2 1 3 2 4 1 5 3 6 2 7 4 8 1 9 5 10 3 11 6 12 2 13 7 14 4 15 8 16 1",
        ),
        (
            |n| singly((1..=n).filter(|k| n % k != 0).map(|k| n - k)),
            0,
            "0 0 0 1 1 2 1 3 3 4 2 5 4 6 6 7 7 8 4 9 7 10 5 11 10 12 12 13 10 14 13 15 15",
        ),
        (
            |n| singly((1..n).filter(|k| k.gcd(&n) == 1)),
            1,
            "0 1 2 1 3 1 4 1 2 1 5 1 6 1 2 1 7 1 8 1 2 1 9 1 3 1 2 1 10 1 11 1",
        ),
        (
            |n| singly((0..n).filter(|k| k.gcd(&n) > 1)),
            0,
            "0 0 1 1 2 1 3 1 4 2 5 1 6 1 7 4 8 1 9 1 10 5 11 1 12 2 13 7 14 1 15 1 16",
        ),
        (|n| singly(totient(n)), 1, "0 1 0 0 1 0 1 1 1 1 0 1 0 1 0 0 1 1 0 0 0 0 1 0 1 0 0 0 1 0 1 1"),
        (
            |n| singly(totient(n).map(|taken| n - taken)),
            1,
            "0 1 1 0 1 1 1 1 0 0 1 0 1 0 0 0 1 1 1 1 1 1 1 1 0 1 1 1 1 0 1 1",
        ),
        (
            |n| singly((1..n).map(|k| n % k)),
            0,
            "0 0 1 1 1 2 2 2 2 2 2 3 3 3 3 3 3 3 3 3 3 3 3 4 4 4 4 4 4 4 4 4 4",
        ),
        (
            |n| (1..n).map(|d| [vec![d; (n / d) as usize], vec![n % d]].concat()).collect(),
            0,
            "0 0 1 2 1 2 3 2 3 4 3 4 3 4 3 4 3 4 5 4 5 3 5 4 2 1 5 6 5 6 2 6 5 3 8 9 8 9 8 9 8",
        ),
    ];
    for (rule, first, expected) in games.map(|(rule, first, text)| (rule, first, terms(text))) {
        assert_eq!(
            values(rule, first + expected.len() as u64).values_in(first..).unwrap().to_vec().unwrap(),
            expected
        );
    }
}

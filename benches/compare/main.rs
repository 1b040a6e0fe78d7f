//! `cargo bench --bench compare`: this crate against `ogsolve`, `igsolve` and the plain loops, in one run.
//!
//! Each row runs every side in turn, several times, checks that they agree, and keeps each side's best time.
//! Words after `--` choose rows: `cargo bench --bench compare -- octal squares`.

mod baselines;
mod boards;
mod octal;
mod programs;
mod tuples;

use std::env;
use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use grundy::grid::{GrundyGrid, Rules};
use grundy::misere::{Genera, Quotient};
use grundy::variants::{ByValue, Splits};
use grundy::{Game, GrundyTable, Heap, Nondivisor, Octal, Options, Ruleset, Subtraction, Zeros};
use programs::{run_python, run_python_maps};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// A time and the checksum of what was computed in it.
type Timed = (Duration, u32);

/// It draws the octal codes, unless an argument such as `seed=7` gives another.
const SEED: u64 = 1;

/// Codes that are streamed, their heaps, and the memory that is allowed.
const STREAM_SUITE: [&str; 6] = ["0.106", "0.104", "0.454", "0.054", "0.167", "0.1156"];
const STREAM_LAST: u64 = 1 << 27;
const STREAM_BYTES: u64 = 64_000_000;

/// The last heap of the famous open games.
const OPEN_LAST: u64 = 5_000_000;

/// The heaps of an array in Python.
const PYTHON_LEN: u64 = 10_000_000;

/// A row is repeated at least twice, and until it has taken this long.
const ROW_TIME: Duration = Duration::from_secs(15);

fn main() -> Outcome<()> {
    let words = env::args().skip(1).filter(|word| !word.starts_with('-'));
    let (seed, chosen): (Vec<String>, Vec<String>) = words.partition(|word| word.starts_with("seed="));
    let wanted = |part: &str| chosen.is_empty() || chosen.iter().any(|word| word == part);
    if ["octal", "squares", "zeros", "generic", "large", "own", "boards", "tuples"].into_iter().any(wanted) {
        println!(
            "| Work | Baseline, s | One thread, s | Ratio | Two threads, s | Ratio |\n|---|---|---|---|---|---|"
        );
    }
    if wanted("octal") {
        octal::compare(seed.last().map_or(Ok(SEED), |word| word["seed=".len()..].parse())?)?;
    }
    if wanted("squares") {
        let ours = |threads: usize| table(Subtraction::squares(), 1 << 22, threads);
        row("Squares, values to 2^22", || Ok(timed(|| baselines::stamped_squares(1 << 22), checksum)), ours)?;
    }
    if wanted("zeros") {
        let ours = |threads: usize| {
            let started = Instant::now();
            let zeros = Zeros::new(Subtraction::squares(), 1 << 28, &Options::new().threads(threads))?;
            Ok((started.elapsed(), checksum(zeros.iter())))
        };
        row("Squares, zeros to 2^28", || Ok(timed(|| baselines::sieved_squares(1 << 28), checksum)), ours)?;
    }
    if wanted("generic") {
        let ours = |threads: usize| table(baselines::OwnSquares, 1 << 19, threads);
        row(
            "A caller's squares to 2^19",
            || Ok(timed(|| baselines::stamped_squares(1 << 19), checksum)),
            ours,
        )?;
        let ours = |threads: usize| table(baselines::OwnOfficers, 20_000, threads);
        row(
            "A caller's 0.6 to 20,000",
            || Ok(timed(|| baselines::stamped_officers(20_000), checksum)),
            ours,
        )?;
    }
    if wanted("large") {
        large_values()?;
    }
    if wanted("own") {
        own_games()?;
    }
    if wanted("boards") {
        boards::compare()?;
    }
    if wanted("tuples") {
        tuples::compare()?;
    }
    if wanted("long") {
        println!("\n| Work | One thread, s | Two threads, s |\n|---|---|---|");
        for code in STREAM_SUITE {
            long_row(code, STREAM_LAST, &Options::new().memory_limit(STREAM_BYTES))?;
        }
        long_row("0.6", OPEN_LAST, &Options::new())?;
        long_row("4!.0", OPEN_LAST, &Options::new())?;
    }
    if wanted("misere") {
        misere()?;
    }
    // Only by name, since it needs the package in the active Python.
    if chosen.iter().any(|word| word == "python") {
        python()?;
    }
    if wanted("scaling") {
        println!(
            "\n| Work | Heaps | Time, s | Ten times the heaps, s | Ratio | Two threads, s |\n|---|---|---|---|---|---|"
        );
        scaling(Nondivisor.into(), 10_000_000)?;
        scaling("0.161".parse()?, 2_000_000)?;
        scaling(Subtraction::primes().into(), 10_000_000)?;
    }
    Ok(())
}

fn print_mean(work: &str, ratios: &[[f64; 2]]) {
    let mean =
        |side: usize| (ratios.iter().map(|row| row[side].ln()).sum::<f64>() / ratios.len() as f64).exp();
    println!("| **{work}, geometric mean** | | | **{:.1}×** | | **{:.1}×** |", mean(0), mean(1));
}

/// The tools for callers' games, each against the best that there is without it.
fn own_games() -> Outcome<()> {
    let built_in: Ruleset = "Grundy's game".parse()?;
    let unequal = Splits::new("4.0".parse::<Octal>()?, |small, large| small != large)?;
    let ours = |threads: usize| table(&unequal, 1 << 20, threads);
    row("Grundy's game by a condition, to 2^20", || table(&built_in, 1 << 20, 1), ours)?;

    let blocks = ByValue::new(|coin, earlier| {
        for root in 1..(coin + 1).isqrt() + 1 {
            let others = earlier.sum(coin + 1 - root * root..coin);
            earlier.move_to(others);
        }
    });
    let by_hand = || Ok(timed(|| baselines::square_blocks(1_000_000), checksum));
    row("Blocks of square length, to 10^6 coins", by_hand, |threads| table(&blocks, 1_000_000, threads))?;

    let ours = |threads: usize| {
        let (started, rules) = (Instant::now(), Rules::new().ray(1, 0).ray(0, 1).ray(1, 1));
        let grid = GrundyGrid::with_options(rules, [3_000, 3_000], &Options::new().threads(threads))?;
        Ok((started.elapsed(), checksum(grid.values())))
    };
    row("Wythoff's game on 3,000 × 3,000", || Ok(timed(|| baselines::wythoff(3_000), checksum)), ours)
        .map(drop)
}

/// Each with all that the command prints, and checked by its order or its normal values.
fn misere() -> Outcome<()> {
    println!("\n| Misère work | Result | Time, s |\n|---|---|---|");
    for (rule, last, order) in [
        ("0.644", 10_000, 172),
        ("0.07", 33, 638),
        ("0.26", 60, 420),
        ("0.74", 15, 23_410),
        ("0.07", 34, 638),
    ] {
        let [time] = best_times(|| {
            let (started, quotient) =
                (Instant::now(), Quotient::solve(rule.parse::<Octal>()?, last + 1, &Options::new())?);
            let elements =
                quotient.p_portion().chain((0..quotient.heaps()).filter_map(|heap| quotient.pretend(heap)));
            black_box((
                quotient.presentation(),
                elements.map(|element| element.to_string()).collect::<Vec<_>>(),
            ));
            if quotient.order() == order {
                Ok([started.elapsed()])
            } else {
                Err(format!("{rule}: the order differs").into())
            }
        })?;
        println!("| Quotient of {rule} to heap {last} | Order {order} | {time:.3} |");
    }
    let game: Octal = "0.07".parse()?;
    let values = GrundyTable::new(&game, 101)?;
    let [time] = best_times(|| {
        let (started, genera) = (Instant::now(), Genera::new(&game, 101, &Options::new())?);
        let agree = genera.iter().map(|(genus, _)| genus.normal_value()).eq(values.values());
        if agree { Ok([started.elapsed()]) } else { Err("the genera's normal values differ".into()) }
    })?;
    println!("| Genera of 0.07 to heap 100 | | {time:.3} |");
    Ok(())
}

/// `grundy.values` against a table, on one thread, and NumPy's own copy of its narrow cells into `int64`.
fn python() -> Outcome<()> {
    println!(
        "\n| Values to 10^7 | Table, s | Copy, s | From Python, s | Over their sum |\n|---|---|---|---|---|"
    );
    for rule in ["0.137", "sub:2,5,7", "0.106", "0.161", "sub:primes", "nondivisor", "sub:squares"] {
        let [library, copy, python] = best_times(|| {
            let ((library, ours), (copy, (python, theirs))) =
                (table(rule.parse::<Ruleset>()?, PYTHON_LEN, 1)?, run_python(rule, PYTHON_LEN)?);
            if ours == theirs {
                Ok([library, copy, python])
            } else {
                Err(format!("{rule}: the checksums differ").into())
            }
        })?;
        println!("| {rule} | {library:.3} | {copy:.3} | {python:.3} | {:.2} |", python / (library + copy));
    }
    let [by_hand, map] = best_times(|| match run_python_maps()? {
        [(by_hand, theirs), (map, ours)] if theirs == ours => Ok([by_hand, map]),
        _ => Err("the map's value differs".into()),
    })?;
    println!("\n| Work | `functools.cache`, s | `Map`, s | Ratio |\n|---|---|---|---|");
    println!("| Chomp 7 × 9 | {by_hand:.3} | {map:.3} | {:.2}× |", by_hand / map);
    Ok(())
}

/// Rules with thousands of values, against the generic engine.
fn large_values() -> Outcome<()> {
    let evens: Vec<String> = (20_002..24_000).step_by(2).map(|member: u32| member.to_string()).collect();
    for (work, rule, len) in [
        ("3,000 threes and 77 to 8,000", format!("0.{}77", "3".repeat(3_000)), 8_000),
        ("1,000 sevens to 4,000", format!("0.{}", "7".repeat(1_000)), 4_000),
        ("1..20000 and the evens to 23,998, to 25,000", format!("sub:1..20000,{}", evens.join(",")), 25_000),
    ] {
        let game: Ruleset = rule.parse()?;
        row(work, || table(baselines::Generic(&game), len, 1), |threads| table(&game, len, threads))?;
    }
    Ok(())
}

/// What `grundy stats` does. No peer reaches so far, so one thread is checked against two.
fn long_row(rule: &str, last: u64, options: &Options) -> Outcome<()> {
    let run = |threads: usize| -> Outcome<_> {
        let (started, mut table) = (Instant::now(), GrundyTable::empty(rule.parse::<Ruleset>()?));
        table.grow_until_periodic(last + 1, &options.clone().threads(threads))?;
        let values = table.values_in(..=last)?;
        let totals = (values.summary(), values.rare_values());
        Ok((started.elapsed(), totals))
    };
    let [one, two] = best_times(|| match (run(1)?, run(2)?) {
        ((one, ours), (two, theirs)) if ours == theirs => Ok([one, two]),
        _ => Err(format!("{rule}: the totals differ").into()),
    })?;
    println!("| {rule} to {last} | {one:.3} | {two:.3} |");
    Ok(())
}

/// Prints a row, and returns the ratios for one thread and for two.
fn row(
    work: &str,
    baseline: impl Fn() -> Outcome<Timed>,
    ours: impl Fn(usize) -> Outcome<Timed>,
) -> Outcome<[f64; 2]> {
    let [theirs, one, two] = best_times(|| {
        let runs = [baseline()?, ours(1)?, ours(2)?];
        match runs.map(|(_, checksum)| checksum) {
            [theirs, one, two] if theirs == one && one == two => Ok(runs.map(|(time, _)| time)),
            checksums => Err(format!("{work}: the checksums differ: {checksums:X?}").into()),
        }
    })?;
    let ratio = |ours: f64| format!("{:.*}×", if theirs < 2.0 * ours { 2 } else { 1 }, theirs / ours);
    println!("| {work} | {theirs:.3} | {one:.3} | {} | {two:.3} | {} |", ratio(one), ratio(two));
    Ok([theirs / one, theirs / two])
}

fn scaling(game: Ruleset, len: u64) -> Outcome<()> {
    let [short, long, two] = best_times(|| {
        // Ten short runs are averaged, so that they meet as much of the machine's noise as the long one does.
        let short: Duration = (0..10).map(|_| Ok(table(&game, len, 1)?.0 / 10)).sum::<Outcome<_>>()?;
        let runs = [(short, 0), table(&game, 10 * len, 1)?, table(&game, 10 * len, 2)?];
        if runs[1].1 == runs[2].1 {
            Ok(runs.map(|(time, _)| time))
        } else {
            Err(format!("{game}: the checksums differ").into())
        }
    })?;
    println!("| {game} | {len} | {short:.3} | {long:.3} | {:.1} | {two:.3} |", long / short);
    Ok(())
}

fn best_times<const SIDES: usize>(run: impl Fn() -> Outcome<[Duration; SIDES]>) -> Outcome<[f64; SIDES]> {
    let (started, mut best, mut runs) = (Instant::now(), [Duration::MAX; SIDES], 0);
    while runs < 2 || started.elapsed() < ROW_TIME {
        best.iter_mut().zip(run()?).for_each(|(best, time)| *best = time.min(*best));
        runs += 1;
    }
    Ok(best.map(|time| time.as_secs_f64()))
}

fn table(game: impl Game<Position: Heap>, len: u64, threads: usize) -> Outcome<Timed> {
    let (started, mut table) = (Instant::now(), GrundyTable::empty(game));
    table.grow(len, &Options::new().threads(threads))?;
    Ok((started.elapsed(), checksum(table.values())))
}

fn timed<T>(work: impl FnOnce() -> T, checksum: impl FnOnce(T) -> u32) -> Timed {
    let started = Instant::now();
    let result = work();
    (started.elapsed(), checksum(result))
}

/// The checksum that the peer prints: two running sums in 16 bits.
fn checksum(values: impl IntoIterator<Item: Into<u64>>) -> u32 {
    let (mut sum, mut sum_of_sums) = (0_u16, 0_u16);
    for value in values {
        sum = sum.wrapping_add(value.into() as u16);
        sum_of_sums = sum_of_sums.wrapping_add(sum);
    }
    u32::from(sum_of_sums) << 16 | u32::from(sum)
}

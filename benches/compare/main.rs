//! `cargo bench --bench compare`: this crate against `ogsolve` and the plain loops, in one run.
//!
//! Each row runs every side in turn, several times, checks that they agree, and keeps each side's best time.
//! Words after `--` choose rows: `cargo bench --bench compare -- octal squares`.

mod baselines;

use std::env;
use std::error::Error;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use grundy::{Game, GrundyTable, Heap, Nondivisor, Octal, Options, Ruleset, Subtraction, Zeros};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// A time and the checksum of what was computed in it.
type Timed = (Duration, u32);

const PEER: (&str, &str) = ("ogsolve", "0.0.7");

/// The code, the last heap, and the peer's fastest method for it.
const OCTAL_SUITE: [(&str, u64, &str); 12] = [
    ("0.16", 500_000, "rc"),
    ("0.56", 650_000, "rc"),
    ("0.127", 93_000, "rc2"),
    ("0.6", 500_000, "rc"),
    ("0.161", 500_000, "rc"),
    ("0.376", 300_000, "rc"),
    ("0.354", 2_000_000, "rc"),
    ("0.14", 200_000, "rc"),
    ("0.777", 200_000, "rc2"),
    ("0.106", 2_000_000, "rc2"),
    ("0.007", 80_000, "rc"),
    ("0.06", 80_000, "rc"),
];

/// A row is repeated at least twice, and until it has taken this long.
const ROW_TIME: Duration = Duration::from_secs(15);

fn main() -> Outcome<()> {
    let chosen: Vec<String> = env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let wanted = |part: &str| chosen.is_empty() || chosen.iter().any(|word| word == part);
    println!(
        "| Work | Baseline, s | One thread, s | Ratio | Two threads, s | Ratio |\n|---|---|---|---|---|---|"
    );
    if wanted("octal") {
        octal_suite()?;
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

fn octal_suite() -> Outcome<()> {
    let peer = install_peer()?;
    let mut logarithms = [0.0; 2];
    for (code, last, method) in OCTAL_SUITE {
        let ours = |threads: usize| table(code.parse::<Octal>()?, last + 1, threads);
        let ratios = row(&format!("{code} to {last}"), || run_peer(&peer, code, last, method), ours)?;
        logarithms = [0, 1].map(|side| logarithms[side] + ratios[side].ln());
    }
    let [one, two] = logarithms.map(|total| (total / OCTAL_SUITE.len() as f64).exp());
    println!("| **Octal codes, geometric mean** | | | **{one:.1}×** | | **{two:.1}×** |");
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
    println!("| {work} | {theirs:.3} | {one:.3} | {:.1}× | {two:.3} | {:.1}× |", theirs / one, theirs / two);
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

fn best_times(run: impl Fn() -> Outcome<[Duration; 3]>) -> Outcome<[f64; 3]> {
    let (started, mut best, mut runs) = (Instant::now(), [Duration::MAX; 3], 0);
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

/// Builds the peer for this CPU, in Cargo's home folder. Cargo does nothing if it is there already.
fn install_peer() -> Outcome<PathBuf> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let root = home.ok_or("there is no home folder to install the peer in")?.join("grundy-peer");
    let mut install = Command::new(env!("CARGO"));
    install.args(["install", "--quiet", PEER.0, "--version", PEER.1, "--root"]).arg(&root);
    if !install.env("RUSTFLAGS", "-C target-cpu=native").current_dir(env::temp_dir()).status()?.success() {
        return Err(format!("{} could not be installed", PEER.0).into());
    }
    Ok(root.join("bin").join(PEER.0))
}

/// The peer's own figure for its calculation. It is ended there, since its period search can take minutes more.
fn run_peer(peer: &Path, code: &str, last: u64, method: &str) -> Outcome<Timed> {
    let mut child = Command::new(peer)
        .args([code, "-n", &last.to_string(), "-m", method])
        .stdout(Stdio::piped())
        .spawn()?;
    let mut lines =
        BufReader::new(child.stdout.take().ok_or("the peer has no output")?).lines().map_while(Result::ok);
    let mut field = |label: &str| lines.find_map(|line| Some(line.split_once(label)?.1.trim().to_owned()));
    let fields = field("checksum:").zip(field("calculation time:"));
    child.kill()?;
    child.wait()?;
    let (checksum, time) = fields.ok_or("the peer printed no result")?;
    let (number, unit) = time.split_at(time.trim_end_matches(char::is_alphabetic).len());
    let units = [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)];
    let (_, seconds) =
        units.into_iter().find(|(name, _)| *name == unit).ok_or("the peer printed an unknown unit")?;
    Ok((Duration::from_secs_f64(number.parse::<f64>()? * seconds), u32::from_str_radix(&checksum, 16)?))
}

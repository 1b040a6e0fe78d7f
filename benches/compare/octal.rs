//! A sample of the hard octal codes against `ogsolve`.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use grundy::{Family, Finding, GrundyTable, Octal, Options, Sweep};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::programs::{OGSOLVE, install, run_ogsolve};
use super::{Outcome, print_mean, row, table};

const SAMPLE_LEN: usize = 24;

/// A code is hard if this many heaps do not prove its period.
const EASY_HEAPS: u64 = 1 << 16;

/// What the peer is to need for each code, and how much of that is near enough.
const PEER_TIME: Duration = Duration::from_secs(2);
const NEAR: f64 = 0.75;

/// From this time on, it is clear which of the peer's methods is faster.
const TELLING_TIME: Duration = Duration::from_millis(300);

pub fn compare(seed: u64) -> Outcome<()> {
    let (peer, mut ratios) = (install(OGSOLVE)?, Vec::new());
    for code in sample(seed)? {
        let (last, method) = calibrate(&peer, &code)?;
        let ours = |threads: usize| table(code.parse::<Octal>()?, last + 1, threads);
        ratios.push(row(&format!("{code} to {last}"), || run_ogsolve(&peer, &code, last, method), ours)?);
    }
    print_mean(&format!("Octal codes of seed {seed}"), &ratios);
    let range = |side: usize| {
        let all = ratios.iter().map(|row| row[side]);
        format!("{:.1}× to {:.1}×", all.clone().fold(f64::MAX, f64::min), all.fold(0.0, f64::max))
    };
    println!("| Their range | | | {} | | {} |", range(0), range(1));
    Ok(())
}

/// Of the hard codes with three digits, one for each standard form.
fn sample(seed: u64) -> Outcome<Vec<String>> {
    let mut codes = Vec::new();
    Sweep::new("?.???".parse::<Family>()?.distinct(), EASY_HEAPS).run(&Options::new(), |record| {
        if record.report.is_ok_and(|report| !matches!(report.finding, Finding::Proved(..))) {
            codes.push(record.rule);
        }
        ControlFlow::Continue(())
    })?;
    codes.sort_by_key(|code| xxh3_64_with_seed(code.as_bytes(), seed));
    codes.truncate(SAMPLE_LEN);
    codes.sort();
    Ok(codes)
}

/// The last heap, and the peer's faster method. A run ends where the period is proved, since from there we only copy.
fn calibrate(peer: &Path, code: &str) -> Outcome<(u64, &'static str)> {
    let (mut last, mut methods, mut ours) =
        (EASY_HEAPS / 4, vec!["rc", "rc2"], GrundyTable::empty(code.parse::<Octal>()?));
    loop {
        ours.grow(last + 1, &Options::new())?;
        let proved = ours.proof().map(|proof| proof.heaps() - 1);
        last = proved.map_or(last, |proved| proved.min(last));
        let times = methods.iter().map(|&method| Ok((run_ogsolve(peer, code, last, method)?.0, method)));
        let (time, method) =
            times.collect::<Outcome<Vec<_>>>()?.into_iter().min().ok_or("the peer has no method")?;
        if proved.is_some() || time >= PEER_TIME.mul_f64(NEAR) {
            return Ok((last, method));
        }
        if time >= TELLING_TIME {
            methods = vec![method];
        }
        // The time grows at most as the square of the heaps.
        last =
            ((last as f64 * PEER_TIME.div_duration_f64(time).sqrt().min(4.0)) as u64).next_multiple_of(1_000);
    }
}

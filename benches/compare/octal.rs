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

pub fn compare(seed: u64) -> Outcome<()> {
    let (peer, mut ratios) = (install(OGSOLVE)?, Vec::new());
    for code in sample(seed)? {
        let (last, method) = calibrate(&peer, &code)?;
        let ours = |threads: usize| table(code.parse::<Octal>()?, last + 1, threads);
        let theirs =
            || Ok(run_ogsolve(&peer, &code, last, method, Duration::MAX)?.ok_or("the peer gave up")?);
        ratios.push(row(&format!("{code} to {last}"), theirs, ours)?);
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
    let (mut reached, mut last, mut methods) = (0_u64, EASY_HEAPS / 4, ["rc", "rc2"]);
    let mut ours = GrundyTable::empty(code.parse::<Octal>()?);
    loop {
        ours.grow(last + 1, &Options::new())?;
        let proved = ours.proof().map(|proof| proof.heaps() - 1).filter(|&proved| proved <= last);
        last = proved.unwrap_or(last);
        // Either method can turn slow at any heap, so both are tried each time, for no longer than the best took.
        let (mut time, mut is_done) = (2 * PEER_TIME, false);
        for method in methods {
            if let Some((taken, _)) = run_ogsolve(peer, code, last, method, time)?.filter(|run| run.0 < time)
            {
                (time, is_done) = (taken, true);
                methods.sort_by_key(|&other| other != method);
            }
        }
        if !is_done {
            last = reached.midpoint(last);
        } else if proved.is_some() || time >= PEER_TIME.mul_f64(NEAR) {
            return Ok((last, methods[0]));
        } else {
            // The time mostly grows no faster than the square of the heaps.
            let growth = PEER_TIME.div_duration_f64(time).sqrt().min(4.0);
            (reached, last) = (last, ((last as f64 * growth) as u64).next_multiple_of(1_000));
        }
    }
}

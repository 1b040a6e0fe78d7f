//! The command: arguments in, a verdict and an exit status out.

use clap::Parser;
use grundy_verify::{Certificate, Coverage, Error, Selection};
use std::io::{Read, Write, stdout};
use std::{fs::File, num::NonZeroUsize, path::PathBuf, process::ExitCode};

/// Checks a certificate of the least period and preperiod of a game's Sprague–Grundy values.
#[derive(Parser)]
#[command(version, after_help = "Exit status: 0 no fault found, 1 rejected, 2 bad file or arguments.")]
struct Arguments {
    /// The certificate
    file: PathBuf,
    /// Check only every Kth segment, from the Ith; shards 1/K to K/K cover all
    #[arg(long, value_name = "I/K", value_parser = parse_shard)]
    shard: Option<(NonZeroUsize, NonZeroUsize)>,
    /// Check only N segments: the last, and others at random
    #[arg(long, value_name = "N")]
    sample: Option<NonZeroUsize>,
    /// Draw the sample that a run with this seed drew [default: a new one]
    #[arg(long, value_name = "S", requires = "sample")]
    seed: Option<u64>,
    /// Check T segments at once [default: one for each core]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
}

fn parse_shard(text: &str) -> Result<(NonZeroUsize, NonZeroUsize), &'static str> {
    let numbers = text.split_once('/').and_then(|(shard, all)| shard.parse().ok().zip(all.parse().ok()));
    numbers.filter(|(shard, shards)| shard <= shards).ok_or("write I/K, with I from 1 to K")
}

fn run(Arguments { file, shard, sample, seed, threads }: Arguments) -> Result<(), Error> {
    let seed = seed.unwrap_or_else(|| fastrand::u32(..).into());
    let of_shard = shard.map(|(shard, shards)| format!(", shard {shard}/{shards}")).unwrap_or_default();
    let of_sample = sample.map(|_| format!(", seed {seed}")).unwrap_or_default();
    let scope = format!("{}{of_shard}{of_sample}", file.display());
    let mut contents = vec![];
    File::open(&file)
        .and_then(|file| file.take(Certificate::MAX_BYTES as u64 + 1).read_to_end(&mut contents))
        .map_err(|error| Error::Unreadable(format!("{}: {error}", file.display())))?;
    let certificate = Certificate::read(contents)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).build();
    let pool = pool.map_err(|error| Error::Unreadable(format!("starting threads: {error}")))?;
    let with_seed = |error| match error {
        Error::Rejected(fault) if sample.is_some() => Error::Rejected(format!("{fault} ({scope})")),
        other => other,
    };
    let selection = Selection { shard, sample, seed };
    let coverage = pool.install(|| certificate.check(selection)).map_err(with_seed)?;

    let (Coverage { checked, segments }, claim) = (&coverage, certificate.claim());
    let part = format!("no fault in {checked} of {segments} segments of the claim that {claim} ({scope})");
    let verdict = if coverage.is_complete() { ["proved:", &claim] } else { ["partial check only:", &part] };
    writeln!(stdout(), "{}", verdict.join(" ")).map_err(|error| Error::Unreadable(format!("output: {error}")))
}

fn main() -> ExitCode {
    let Err(error) = run(Arguments::parse()) else { return ExitCode::SUCCESS };
    eprintln!("{error}");
    ExitCode::from(if matches!(error, Error::Rejected(_)) { 1 } else { 2 })
}

//! The other programs that are timed: the peer, and the Python package.

use std::env;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use super::{Outcome, Timed};

const PEER: (&str, &str) = ("ogsolve", "0.0.7");

/// Builds the peer for this CPU, in a folder of its own in Cargo's home. Cargo does nothing if it is there already.
pub fn install_peer() -> Outcome<PathBuf> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let root = home.ok_or("there is no home folder to install the peer in")?.join("grundy-peer");
    let mut install = Command::new(env!("CARGO"));
    install.args(["install", "--quiet", PEER.0, "--version", PEER.1, "--root"]).arg(&root);
    if !install.env("RUSTFLAGS", "-C target-cpu=native").current_dir(env::temp_dir()).status()?.success() {
        return Err(format!("{} could not be installed", PEER.0).into());
    }
    Ok(root.join("bin").join(PEER.0))
}

/// The time of NumPy's copy, and `grundy.values` by Python's own clock.
pub fn run_python(rule: &str, len: u64) -> Outcome<(Duration, Timed)> {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("python/benches/values.py");
    let mut python = Command::new("python3");
    let output = python.arg(script).args([rule, &len.to_string()]).stderr(Stdio::inherit()).output()?;
    let (copy, time, checksum) = serde_json::from_slice(&output.stdout)?;
    Ok((Duration::from_secs_f64(copy), (Duration::from_secs_f64(time), checksum)))
}

/// The peer's own figure for its calculation. It is ended there, since its period search can take minutes more.
pub fn run_peer(peer: &Path, code: &str, last: u64, method: &str) -> Outcome<Timed> {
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

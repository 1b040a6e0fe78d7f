//! The other programs that are timed: the peers, and the Python package.

use std::env;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::{Outcome, Timed};

/// A crate and its version.
type Peer = (&'static str, &'static str);

pub const OGSOLVE: Peer = ("ogsolve", "0.0.7");
pub const IGSOLVE: Peer = ("igsolve", "0.1.2");

/// Builds a peer for this CPU, in a folder of its own in Cargo's home. Cargo does nothing if it is there already.
pub fn install((name, version): Peer) -> Outcome<PathBuf> {
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let root = home.ok_or("there is no home folder to install the peer in")?.join("grundy-peer");
    let mut install = Command::new(env!("CARGO"));
    install.args(["install", "--quiet", name, "--version", version, "--root"]).arg(&root);
    if !install.env("RUSTFLAGS", "-C target-cpu=native").current_dir(env::temp_dir()).status()?.success() {
        return Err(format!("{name} could not be installed").into());
    }
    Ok(root.join("bin").join(name))
}

/// The time of NumPy's copy, and `grundy.values` by Python's own clock.
pub fn run_python(rule: &str, len: u64) -> Outcome<(Duration, Timed)> {
    let (copy, time, checksum) = serde_json::from_slice(&python("values.py", &[rule, &len.to_string()])?)?;
    Ok((Duration::from_secs_f64(copy), (Duration::from_secs_f64(time), checksum)))
}

/// `functools.cache`, and then `grundy.Map`.
pub fn run_python_maps() -> Outcome<[Timed; 2]> {
    let runs: [(f64, u32); 2] = serde_json::from_slice(&python("maps.py", &[])?)?;
    Ok(runs.map(|(time, value)| (Duration::from_secs_f64(time), value)))
}

fn python(script: &str, arguments: &[&str]) -> Outcome<Vec<u8>> {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("python/benches").join(script);
    Ok(Command::new("python3").arg(script).args(arguments).stderr(Stdio::inherit()).output()?.stdout)
}

/// The peer's own figure for its calculation, unless that passes the `limit`. It is ended there, since its period search can
/// take minutes more.
pub fn run_ogsolve(
    peer: &Path,
    code: &str,
    last: u64,
    method: &str,
    limit: Duration,
) -> Outcome<Option<Timed>> {
    let arguments = [code, "-n", &last.to_string(), "-m", method];
    let run = result(peer, &arguments, ["checksum:", "calculation time:"], limit)?;
    run.map(|(checksum, time)| Ok((time, u32::from_str_radix(&checksum, 16)?))).transpose()
}

/// The peer's own figure for Cram, by its fastest method, and the value.
pub fn run_igsolve(peer: &Path, rows: u32, columns: u32) -> Outcome<Timed> {
    let arguments = ["-m", "br-asp-set", "cram", "-r", &rows.to_string(), "-c", &columns.to_string()];
    let labels = ["Nimber of initial position:", "Calculation time:"];
    let (value, time) = result(peer, &arguments, labels, Duration::MAX)?.ok_or("the peer gave up")?;
    Ok((time, value.parse()?))
}

/// What a peer prints after each of two labels, if it does so within the `limit`: a result, and then a time.
fn result(
    peer: &Path,
    arguments: &[&str],
    labels: [&'static str; 2],
    limit: Duration,
) -> Outcome<Option<(String, Duration)>> {
    let mut child = Command::new(peer).args(arguments).stdout(Stdio::piped()).spawn()?;
    let (output, (sender, receiver)) =
        (child.stdout.take().ok_or("the peer has no output")?, mpsc::channel());
    let reader = thread::spawn(move || {
        let mut lines = BufReader::new(output).lines().map_while(Result::ok);
        let found =
            labels.map(|label| lines.find_map(|line| Some(line.split_once(label)?.1.trim().to_owned())));
        // The pipe stays open until the peer has been ended.
        (sender.send(found), lines)
    });
    let found = receiver.recv_timeout(limit);
    child.kill()?;
    child.wait()?;
    drop(reader);
    let Ok([result, time]) = found else { return Ok(None) };
    let (result, time) = result.zip(time).ok_or("the peer printed no result")?;
    let (number, unit) = time.split_at(time.trim_end_matches(char::is_alphabetic).len());
    let units = [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)];
    let (_, seconds) =
        units.into_iter().find(|(name, _)| *name == unit).ok_or("the peer printed an unknown unit")?;
    Ok(Some((result, Duration::from_secs_f64(number.parse::<f64>()? * seconds))))
}

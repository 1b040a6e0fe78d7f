//! What a path given to `-o` leads to, and whether that may be replaced.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::failure::{Failure, Outcome};

/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;

/// The path, unless it stands for standard output.
pub fn named(path: Option<&Path>) -> Option<&Path> {
    path.filter(|path| *path != Path::new("-"))
}

/// The name of the regular file that `>` would write to, whether or not it exists yet. `None` if what the path leads
/// to cannot be replaced by name: a device, a pipe, or a file that a process holds open, as `/dev/stdout` gives.
pub fn file_behind(path: &Path) -> io::Result<Option<PathBuf>> {
    match path.metadata() {
        Ok(metadata) if !metadata.is_file() => return Ok(None),
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
        _ => {}
    }
    let mut path = path.to_owned();
    for _ in 0..=MOST_LINKS {
        let is_folder = |text: &str| text.trim_end_matches('.').ends_with(std::path::is_separator);
        let name = path
            .file_name()
            .filter(|_| !is_folder(&path.to_string_lossy()))
            .ok_or(io::ErrorKind::NotFound)?;
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let folder = folder.canonicalize()?;
        if folder.starts_with("/proc") || folder.starts_with("/dev/fd") {
            return Ok(None);
        }
        match path.read_link() {
            Ok(next) => path = folder.join(next),
            Err(_) => return Ok(Some(folder.join(name))),
        }
    }
    Err(io::Error::other("too many links"))
}

/// Refuses an output that is the run's `input`, which the message calls `role`. `-` is standard input.
pub fn spare(output: Option<&Path>, input: Option<&Path>, role: &str) -> Outcome {
    let Some((output, input)) = named(output).zip(input) else { return Ok(()) };
    // Opening a pipe could wait for ever, and writing to one replaces nothing.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok())?;
    let name = |path: &Path| file_behind(path).ok()?;
    let read = if input == Path::new("-") { Handle::stdin().ok() } else { handle(input) };
    if read.is_some() && read == handle(output)
        || name(input).is_some_and(|input| Some(input) == name(output))
    {
        return Err(Failure::call(format!("the output and {role} are the same file, {}", output.display())));
    }
    Ok(())
}

/// Refuses an output that is any run's checkpoint, which may hold days of work.
pub fn spare_checkpoint(output: &Path) -> Outcome {
    let mut magic = [0; 8];
    if output.is_file()
        && File::open(output).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && magic == *b"GRUNDYCK"
    {
        return Err(Failure::call(format!(
            "{} is a checkpoint; remove it first if it is to go",
            output.display()
        )));
    }
    Ok(())
}

//! The file that an output is written to until it is whole. It lies beside the output, and is locked while its run lives.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use tempfile::{Builder, NamedTempFile};

/// The random letters in the name of a scratch file.
const RANDOM_LETTERS: usize = 6;

/// Makes a scratch file for `path`. It is hidden, unless it is to keep the records of a sweep with this `question`.
///
/// It fails if another run is writing to the same path, or if the result could not be put there.
pub fn create(path: &Path, question: Option<&str>) -> io::Result<NamedTempFile> {
    let (folder, name) =
        (path.parent().unwrap_or(path), path.file_name().unwrap_or_default().to_string_lossy());
    let _turn = turn_in(folder);
    for (other, question) in others(path) {
        match File::options().write(true).open(&other).map(|file| (file.try_lock(), file)) {
            Ok((Err(TryLockError::WouldBlock), _)) => {
                return Err(io::Error::other("it is in use by another run"));
            }
            // Its run has died. Only finished records are worth keeping.
            Ok((Ok(()), _)) if question.is_none() || !has_records(&other) => drop(fs::remove_file(other)),
            _ => {}
        }
    }
    let (prefix, suffix) = match question {
        Some(question) => (format!("{name}.{question}."), ".partial"),
        None => (format!(".{name}."), ".unfinished"),
    };
    let scratch = Builder::new()
        .prefix(&prefix)
        .rand_bytes(RANDOM_LETTERS)
        .suffix(suffix)
        .make_in(folder, |scratch| File::create_new(scratch))?;
    // A file system without locks fails here, and then no run takes another's file for dead.
    let _ = scratch.as_file().try_lock();
    if let Ok(metadata) = path.metadata() {
        File::options().write(true).open(path)?;
        #[cfg(unix)]
        refuse_sticky(&metadata, &folder.metadata()?, &scratch.as_file().metadata()?)?;
        fs::set_permissions(scratch.path(), metadata.permissions())?;
    }
    Ok(scratch)
}

/// The scratch files for `path`, each with its question if it is a sweep's.
pub fn others(path: &Path) -> Vec<(PathBuf, Option<String>)> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let question = |other: &str| {
        let (start, suffix) = other.rsplit_once('.')?;
        let start = start.rsplit_once('.').filter(|(_, letters)| letters.len() == RANDOM_LETTERS)?.0;
        match suffix {
            "unfinished" => (start.strip_prefix('.')? == name).then_some(None),
            "partial" => {
                let (output, question) = start.rsplit_once('.')?;
                (output == name && question.contains("-to-")).then(|| Some(question.to_owned()))
            }
            _ => None,
        }
    };
    let entries = fs::read_dir(path.parent().unwrap_or(path)).into_iter().flatten().flatten();
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    files.filter_map(|entry| Some((entry.path(), question(&entry.file_name().to_string_lossy())?))).collect()
}

/// Locks the folder for a moment, so that of two runs that start together, one sees the other.
fn turn_in(folder: &Path) -> Option<File> {
    let folder = File::open(folder).ok()?;
    for _ in 0..100 {
        match folder.try_lock() {
            Err(TryLockError::WouldBlock) => sleep(Duration::from_millis(10)),
            _ => break,
        }
    }
    Some(folder)
}

/// A sweep that was killed at its start leaves an empty file, or one with only a header.
fn has_records(path: &Path) -> bool {
    let mut opening = String::new();
    let is_read = File::open(path).and_then(|file| file.take(1 << 10).read_to_string(&mut opening)).is_ok();
    !(is_read && (opening.is_empty() || opening.starts_with("rule,") && opening.lines().count() == 1))
}

/// In a sticky folder such as `/tmp`, only root and the owners of the file and of the folder may replace a file.
#[cfg(unix)]
fn refuse_sticky(file: &fs::Metadata, folder: &fs::Metadata, own: &fs::Metadata) -> io::Result<()> {
    use std::os::unix::fs::MetadataExt;

    if folder.mode() & 0o1000 != 0 && ![0, file.uid(), folder.uid()].contains(&own.uid()) {
        return Err(io::Error::other(
            "it is another user's file in a sticky folder, so it cannot be replaced",
        ));
    }
    Ok(())
}

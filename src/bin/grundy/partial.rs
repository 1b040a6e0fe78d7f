//! The records of a sweep that has not finished. They lie beside its output, where they outlast even `kill -9`.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use grundy::{Family, Ruleset};

use crate::failure::{Failure, Outcome};
use crate::{record, scratch};

/// The longest file that a stopped run with the same output and the same question left.
pub fn earlier(output: &Path, question: &str, own: &Path) -> Option<PathBuf> {
    let others = scratch::others(output).into_iter();
    let others = others.filter(|(path, asked)| path != own && asked.as_deref() == Some(question));
    others.map(|(path, _)| path).max_by_key(|path| path.metadata().map_or(0, |file| file.len()))
}

/// Removes a file whose records were copied. Without locks its run may be alive, so then it stays.
pub fn remove(earlier: &Path) {
    if File::options().write(true).open(earlier).is_ok_and(|file| file.try_lock().is_ok()) {
        let _ = fs::remove_file(earlier);
    }
}

/// The records that a sweep has written.
#[derive(Clone, Copy, Default)]
pub struct Count {
    pub records: u64,
    pub errors: u64,
}

/// Copies the whole records of `earlier` to `own`, and takes their rules from the family. Returns their number. Only
/// CSV has a header.
pub fn copy(earlier: &Path, own: &File, family: &mut Family, header: &str) -> Outcome<Count> {
    let failed =
        |cause: io::Error| Failure::run(format!("cannot resume from {}: {cause}", earlier.display()));
    let (mut source, mut copy) = (BufReader::new(File::open(earlier).map_err(failed)?), BufWriter::new(own));
    let (mut line, mut lines, is_csv) = (Vec::new(), 0, !header.is_empty());
    let mut count = Count::default();
    // A crash may leave half a line, or zeros where lines should be.
    while source.read_until(b'\n', &mut line).map_err(failed)? > 0
        && line.ends_with(b"\n")
        && !line.contains(&0)
    {
        lines += 1;
        let stranger = || {
            let place = format!("{}, line {lines}", earlier.display());
            Failure::call(format!("{place}: this is from a sweep of other rules or in another format"))
        };
        if is_csv && lines == 1 {
            (line == header.as_bytes()).then_some(()).ok_or_else(stranger)?;
        } else {
            let rule = family.next().ok_or_else(stranger)?.map_err(Failure::input)?;
            let rule = Ruleset::resolve(&rule).map_or(rule, |game| game.to_string());
            let status = record::status(&line, &rule, is_csv).ok_or_else(stranger)?;
            count.records += 1;
            count.errors += u64::from(status == "error");
            copy.write_all(&line).map_err(failed)?;
        }
        line.clear();
    }
    copy.flush().and_then(|()| own.sync_all()).map_err(failed)?;
    Ok(count)
}

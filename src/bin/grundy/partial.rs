//! The records of a sweep that has not finished. They lie beside its output, where they outlast even `kill -9`.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use grundy::{Family, Ruleset};

use crate::failure::{Failure, Outcome};
use crate::record;

pub const SUFFIX: &str = ".partial";

/// How the name of such a file starts. A record does not say which question it answers, so the name does.
pub fn prefix(output_name: &str, question: &str, to: u64) -> String {
    format!("{output_name}.{question}-to-{to}.")
}

/// The longest file that another run with the same question left beside `own`.
pub fn earlier(own: &Path) -> io::Result<Option<PathBuf>> {
    // Between the prefix and the suffix stand a few random letters.
    let question =
        |path: &Path| Some(path.to_string_lossy().strip_suffix(SUFFIX)?.rsplit_once('.')?.0.to_owned());
    let paths = fs::read_dir(own.parent().unwrap_or(own))?.filter_map(|entry| Some(entry.ok()?.path()));
    let others = paths.filter(|path| path != own && question(path) == question(own) && path.is_file());
    Ok(others.max_by_key(|path| path.metadata().map_or(0, |file| file.len())))
}

/// Copies the whole records of `earlier` to `own`, and takes their rules from the family. Returns their number. Only
/// CSV has a header.
pub fn copy(earlier: &Path, own: &File, family: &mut Family, header: &str) -> Outcome<u64> {
    let failed =
        |cause: io::Error| Failure::run(format!("cannot resume from {}: {cause}", earlier.display()));
    let (mut source, mut copy) = (BufReader::new(File::open(earlier).map_err(failed)?), BufWriter::new(own));
    let (mut line, mut lines, is_csv) = (Vec::new(), 0, !header.is_empty());
    // A crash may leave half a line, or zeros where lines should be.
    while source.read_until(b'\n', &mut line).map_err(failed)? > 0
        && line.ends_with(b"\n")
        && !line.contains(&0)
    {
        lines += 1;
        let is_header = is_csv && lines == 1;
        let opening = match is_header {
            true => Some(header.to_owned()),
            false => family.next().transpose().map_err(Failure::input)?.map(|rule| {
                record::opening(&Ruleset::resolve(&rule).map_or(rule, |game| game.to_string()), is_csv)
            }),
        };
        if !opening.is_some_and(|opening| line.starts_with(opening.as_bytes())) {
            let earlier = earlier.display();
            return Err(Failure::call(format!(
                "{earlier}, line {lines}: this is from a sweep of other rules or in another format"
            )));
        }
        if !is_header {
            copy.write_all(&line).map_err(failed)?;
        }
        line.clear();
    }
    copy.flush().and_then(|()| own.sync_all()).map_err(failed)?;
    Ok(u64::saturating_sub(lines, is_csv.into()))
}

//! Where data goes: standard output, or a file that appears whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write, stdout};
use std::path::{Path, PathBuf};

use serde::Serialize;
use tempfile::{NamedTempFile, PersistError};

use crate::failure::{Failure, Outcome};
use crate::signals::{self, Leftover};
use crate::{scratch, target};

pub enum Output {
    Standard,
    /// What cannot be replaced, and is written to as it is.
    Direct(File, PathBuf),
    /// Written beside its path, and renamed when it is whole.
    Staged(NamedTempFile, PathBuf),
}

impl Output {
    /// Call this before the work, so that a bad path costs nothing.
    pub fn open(path: Option<&Path>) -> Outcome<Self> {
        Self::open_for(path, None)
    }

    /// The same, for the records of a sweep with this `question` if there is one.
    pub fn open_for(path: Option<&Path>, question: Option<&str>) -> Outcome<Self> {
        let Some(given) = target::named(path) else { return Ok(Self::Standard) };
        target::spare_checkpoint(given)?;
        let open = || {
            let Some(path) = target::file_behind(given)? else {
                return Ok(Self::Direct(File::options().write(true).open(given)?, given.to_owned()));
            };
            let scratch = scratch::create(&path, question)?;
            signals::note_leftover(Leftover::Remove(scratch.path().to_owned()));
            Ok(Self::Staged(scratch, path))
        };
        open().map_err(|cause| Failure::output(given.display(), cause))
    }

    pub fn is_terminal(&self) -> bool {
        matches!(self, Self::Standard) && stdout().is_terminal()
    }

    pub fn write(self, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
        self.try_write(|writer| content(writer).map(Ok))
    }

    /// For content that can fail for a reason of its own. The file then does not appear.
    pub fn try_write(self, content: impl FnOnce(&mut dyn Write) -> io::Result<Outcome>) -> Outcome {
        let buffered = |writer: &mut dyn Write| {
            let mut writer = BufWriter::with_capacity(1 << 16, writer);
            content(&mut writer).and_then(|outcome| writer.flush().map(|()| outcome))
        };
        match self {
            Self::Standard => {
                buffered(&mut stdout().lock()).map_err(|cause| Failure::output("the output", cause))?
            }
            Self::Direct(mut file, path) => {
                let emptied =
                    if file.metadata().is_ok_and(|file| file.is_file()) { file.set_len(0) } else { Ok(()) };
                emptied
                    .and_then(|()| buffered(&mut file))
                    .map_err(|cause| Failure::output(path.display(), cause))?
            }
            Self::Staged(mut scratch, path) => {
                let failed = |cause: io::Error| Failure::output(path.display(), cause);
                buffered(scratch.as_file_mut()).map_err(failed)??;
                scratch.as_file().sync_all().map_err(failed)?;
                scratch.persist(&path).map(drop).map_err(|PersistError { error, file }| {
                    let name = format!("{}.result", file.path().display());
                    let kept = file.persist(&name).map_or_else(
                        |error| error.file.into_temp_path().keep().unwrap_or_default(),
                        |_| name.into(),
                    );
                    failed(error).and(format_args!("The whole result is in {}.", kept.display()))
                })
            }
        }
    }
}

/// The file's extension, in lower case.
pub fn extension(path: Option<&Path>) -> String {
    path.and_then(Path::extension)
        .map(|extension| extension.to_string_lossy().to_lowercase())
        .unwrap_or_default()
}

/// Writes items with `separator` between them.
pub fn write_list(
    writer: &mut dyn Write,
    items: impl IntoIterator<Item: std::fmt::Display>,
    separator: &str,
) -> io::Result<()> {
    for (index, item) in items.into_iter().enumerate() {
        write!(writer, "{}{item}", if index == 0 { "" } else { separator })?;
    }
    Ok(())
}

/// Writes one line of JSON.
pub fn write_json(writer: &mut dyn Write, data: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *writer, data)?;
    writeln!(writer)
}

//! Where data goes: standard output, or a file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write, stdout};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::failure::{Failure, Outcome};
use crate::interrupt;

pub enum Output {
    Standard,
    /// A device or a pipe, which cannot be replaced.
    Special(File, PathBuf),
    /// Written beside its path, and renamed when it is whole.
    Staged(NamedTempFile, PathBuf),
}

impl Output {
    /// Call this before the work, so that a bad path costs nothing.
    pub fn open(path: Option<&Path>) -> Outcome<Self> {
        match path.filter(|path| *path != Path::new("-")) {
            None => Ok(Self::Standard),
            Some(path) => Self::open_file(path).map_err(|cause| Failure::output(path.display(), cause)),
        }
    }

    fn open_file(path: &Path) -> io::Result<Self> {
        let existing = path.metadata().ok();
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            return Ok(Self::Special(File::options().write(true).open(path)?, path.to_owned()));
        }
        let path = resolved(path)?;
        // The name holds the target's, so a name that is too long fails here.
        let prefix = format!(".{}.", path.file_name().unwrap_or_default().display());
        let create = |scratch: &Path| File::create_new(scratch);
        let scratch =
            tempfile::Builder::new().prefix(&prefix).make_in(path.parent().unwrap_or(&path), create)?;
        if let Some(metadata) = existing {
            File::options().write(true).open(&path)?;
            fs::set_permissions(scratch.path(), metadata.permissions())?;
        }
        interrupt::note_scratch_file(scratch.path().to_owned());
        Ok(Self::Staged(scratch, path))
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
            Self::Special(mut file, path) => {
                buffered(&mut file).map_err(|cause| Failure::output(path.display(), cause))?
            }
            Self::Staged(mut scratch, path) => {
                let failed = |cause: io::Error| Failure::output(path.display(), cause);
                buffered(scratch.as_file_mut()).map_err(failed)??;
                scratch.as_file().sync_all().map_err(failed)?;
                scratch.persist(&path).map(drop).map_err(|error| failed(error.error))
            }
        }
    }
}

/// The path without links, whether or not the file exists yet. Its folder must.
pub fn resolved(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|missing| {
        let name = path.file_name().filter(|_| !path.to_string_lossy().ends_with(std::path::is_separator));
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        Ok(folder.canonicalize()?.join(name.ok_or(missing)?))
    })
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

/// A number, or JSON's `null`.
pub fn or_null(number: Option<u64>) -> String {
    number.map_or_else(|| "null".to_owned(), |number| number.to_string())
}

/// Text as a JSON string.
pub fn json_text(text: impl ToString) -> serde_json::Value {
    text.to_string().into()
}

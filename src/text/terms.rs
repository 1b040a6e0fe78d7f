//! A file of terms: the choice of its reader, and what the readers share.

use std::io::{Chain, Cursor, Read};
use std::num::NonZero;
use std::path::Path;

use super::lines::{Lines, content, decoded};
use super::{cell, list, oeis, rows};
use crate::error::{Error, Result};

/// The bytes that a format is known by. An OEIS page gives its offset well within them.
const OPENING: u64 = 1 << 15;

/// The index of the first term, and the distance to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Indices {
    pub(crate) first: u64,
    pub(crate) step: NonZero<u64>,
}

impl Indices {
    pub(crate) fn from(first: u64) -> Self {
        Self { first, step: NonZero::<u64>::MIN }
    }
}

/// Decoded text whose opening has been read.
pub(crate) struct Text<'a, R> {
    path: &'a Path,
    opening: String,
    pub(crate) whole: Chain<Cursor<Vec<u8>>, R>,
}

pub(crate) fn text<R: Read>(reader: R, path: &Path) -> Result<Text<'_, impl Read + use<R>>> {
    let (mut rest, mut bytes) = (decoded(reader), Vec::new());
    rest.by_ref().take(OPENING).read_to_end(&mut bytes).map_err(|cause| Error::io(path, cause))?;
    Ok(Text {
        path,
        opening: String::from_utf8_lossy(&bytes).into_owned(),
        whole: Cursor::new(bytes).chain(rest),
    })
}

/// Takes the text of one term. The inner error is a complaint about it, which is reported with its line.
pub(crate) type Accept<'a> = dyn FnMut(&str) -> Result<Result<(), String>> + 'a;

impl<R: Read> Text<'_, R> {
    pub(crate) fn is_json_object(&self) -> bool {
        self.opening.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
    }

    /// Hands each term to `accept`. There is at least one.
    pub(crate) fn read(self, accept: &mut Accept<'_>) -> Result<Indices> {
        let opening: Vec<&str> =
            self.opening.split(['\n', '\r']).map(content).filter(|line| !line.is_empty()).collect();
        let mut reader = Reader { lines: Lines::new(self.whole, self.path), accept, count: 0 };
        let indices = oeis::reader_for(&opening).unwrap_or(rows::read)(&mut reader)?;
        if reader.count == 0 {
            Err(reader.lines.fault_at(None, "the file holds no terms"))
        } else {
            Ok(indices)
        }
    }
}

pub(super) struct Reader<'a, 'b, R> {
    pub(super) lines: Lines<R>,
    accept: &'a mut Accept<'b>,
    pub(super) count: u64,
}

impl<R: Read> Reader<'_, '_, R> {
    pub(super) fn take(&mut self, term: &str) -> Result<()> {
        self.count += 1;
        (self.accept)(term)?.map_err(|reason| self.lines.fault(reason))
    }

    pub(super) fn take_list(&mut self, line: &str) -> Result<()> {
        if line.contains('"') {
            return cell::split(line).try_for_each(|term| self.take(term));
        }
        list::items(line).map_err(|reason| self.lines.fault(reason))?.try_for_each(|term| self.take(term))
    }
}

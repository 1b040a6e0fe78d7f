//! The lines of a text file, whatever its encoding and line ends, without comments and blank lines.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Bytes, Read};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::limits::LINE_BYTES;

/// These look like comments, but stand where a number should be.
const SPREADSHEET_ERRORS: [&str; 6] = ["#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    /// UTF-8, or Latin-1 for a line that is not.
    Bytes,
    Utf16Little,
    Utf16Big,
}

pub(crate) struct Lines<R> {
    path: PathBuf,
    bytes: Bytes<BufReader<R>>,
    encoding: Encoding,
    /// The number of the line last read.
    number: u64,
    after_return: bool,
}

pub(crate) fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|cause| Error::io(path, cause))
}

impl<R: Read> Lines<R> {
    pub(crate) fn new(reader: R, path: &Path) -> Result<Self> {
        let mut source = BufReader::new(reader);
        // Without a byte-order mark, UTF-16 shows by the zero half of its first character.
        let encoding = match source.fill_buf().map_err(|cause| Error::io(path, cause))? {
            [0xFF, 0xFE, ..] | [1..=0xFF, 0, ..] => Encoding::Utf16Little,
            [0xFE, 0xFF, ..] | [0, 1..=0xFF, ..] => Encoding::Utf16Big,
            _ => Encoding::Bytes,
        };
        Ok(Self { path: path.to_owned(), bytes: source.bytes(), encoding, number: 0, after_return: false })
    }

    /// An error about the line last read.
    pub(crate) fn fault(&self, reason: impl Into<String>) -> Error {
        self.fault_at(Some(self.number), reason)
    }

    pub(crate) fn fault_at(&self, line: Option<u64>, reason: impl Into<String>) -> Error {
        Error::InvalidFile { path: self.path.clone(), line, reason: reason.into() }
    }

    pub(crate) fn number(&self) -> u64 {
        self.number
    }

    /// The next line that holds anything, trimmed.
    pub(crate) fn next_line(&mut self) -> Result<Option<String>> {
        while let Some(line) = self.raw_line()? {
            let is_padding =
                |symbol: char| symbol.is_whitespace() || "\u{FEFF}\u{200B}\u{1A}".contains(symbol);
            let is_comment = |&(start, _): &(usize, &str)| {
                !SPREADSHEET_ERRORS.iter().any(|error| line[start..].starts_with(error))
            };
            let end = line.match_indices('#').find(is_comment).map_or(line.len(), |(start, _)| start);
            let content = line[..end].trim_matches(is_padding);
            // A spreadsheet puts quotes around a comment that holds a comma.
            if !content.is_empty() && content != "\"" {
                return Ok(Some(content.to_owned()));
            }
        }
        Ok(None)
    }

    fn raw_line(&mut self) -> Result<Option<String>> {
        self.number += 1;
        let mut units: Vec<u16> = Vec::new();
        loop {
            let unit = self.next_unit().map_err(|cause| Error::io(&self.path, cause))?;
            let after_return = std::mem::replace(&mut self.after_return, unit == Some(0x0D));
            match unit {
                None if units.is_empty() => return Ok(None),
                Some(0x0A) if after_return => {}
                None | Some(0x0A | 0x0D) => break,
                Some(0) => return Err(self.fault("this is not a text file in UTF-8 or UTF-16")),
                Some(_) if units.len() == LINE_BYTES => {
                    return Err(self.fault(format!("the line is over the limit of {LINE_BYTES} bytes")));
                }
                Some(unit) => units.push(unit),
            }
        }
        let utf8 = || String::from_utf8(units.iter().map(|&unit| unit as u8).collect()).ok();
        let decoded = if self.encoding == Encoding::Bytes { utf8() } else { None };
        Ok(Some(decoded.unwrap_or_else(|| String::from_utf16_lossy(&units))))
    }

    fn next_unit(&mut self) -> io::Result<Option<u16>> {
        let Some(first) = self.bytes.next().transpose()? else { return Ok(None) };
        if self.encoding == Encoding::Bytes {
            return Ok(Some(first.into()));
        }
        Ok(Some(match (self.bytes.next().transpose()?, self.encoding) {
            (None, _) => char::REPLACEMENT_CHARACTER as u16,
            (Some(second), Encoding::Utf16Little) => u16::from_le_bytes([first, second]),
            (Some(second), _) => u16::from_be_bytes([first, second]),
        }))
    }
}

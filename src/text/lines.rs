//! The lines of a text file, whatever its line ends, without comments and blank lines.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, Result};
use crate::limits::LINE_BYTES;
use crate::run::budget::Budget;

/// These look like comments, but stand where a number should be.
const SPREADSHEET_ERRORS: [&str; 8] =
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"];

/// What is made from a line, such as a set and its canonical spelling, takes up to this many times its bytes.
const COPIES: u128 = 6;

pub(crate) const NOT_TEXT: &str = "this is not a text file in UTF-8, or in UTF-16 with a byte-order mark";

pub(crate) struct Lines<R> {
    path: PathBuf,
    source: BufReader<R>,
    /// The number of the line last read.
    number: u64,
    after_return: bool,
}

pub(crate) fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|cause| Error::io(path, cause))
}

/// The text in UTF-8. A byte that cannot be decoded becomes U+FFFD, which is harmless in a title or a comment.
pub(crate) fn decoded<R: Read>(reader: R) -> impl Read + use<R> {
    DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(reader)
}

/// The line without its comment and its padding.
pub(crate) fn content(line: &str) -> &str {
    // A page's table, saved as text, has a bar at each edge.
    let is_padding = |symbol: char| symbol.is_whitespace() || "|\u{FEFF}\u{200B}\u{1A}".contains(symbol);
    let is_comment = |&(start, _): &(usize, &str)| {
        let is_in_a_note =
            line[..start].matches('"').count() % 2 == 1 && line[..start].contains(char::is_numeric);
        !is_in_a_note && !SPREADSHEET_ERRORS.iter().any(|error| line[start..].starts_with(error))
    };
    let end = line.match_indices('#').find(is_comment).map_or(line.len(), |(start, _)| start);
    let content = line[..end].trim_matches(is_padding);
    // A spreadsheet leaves rows of bare separators and puts quotes around comments; a chat puts fences around all.
    let is_fence =
        content.strip_prefix("```").is_some_and(|language| language.chars().all(char::is_alphabetic));
    if is_fence || content.chars().all(|symbol| is_padding(symbol) || ",;\"".contains(symbol)) {
        ""
    } else {
        content
    }
}

impl<R: Read> Lines<R> {
    /// `text` is [`decoded`].
    pub(crate) fn new(text: R, path: &Path) -> Self {
        Self { path: path.to_owned(), source: BufReader::new(text), number: 0, after_return: false }
    }

    /// An error about the line last read.
    pub(crate) fn fault(&self, reason: impl Into<String>) -> Error {
        self.fault_at(Some(self.number), reason)
    }

    pub(crate) fn fault_at(&self, line: Option<u64>, reason: impl Into<String>) -> Error {
        Error::file(&self.path, line, reason)
    }

    pub(crate) fn number(&self) -> u64 {
        self.number
    }

    /// The content of the next line that has any.
    pub(crate) fn next_line(&mut self) -> Result<Option<String>> {
        while let Some(line) = self.next_raw_line()? {
            match content(&line) {
                "" => {}
                content => return Ok(Some(content.to_owned())),
            }
        }
        Ok(None)
    }

    /// The next line as it stands.
    pub(crate) fn next_raw_line(&mut self) -> Result<Option<String>> {
        Ok(self.next_bytes()?.map(|line| {
            String::from_utf8(line)
                .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
        }))
    }

    fn next_bytes(&mut self) -> Result<Option<Vec<u8>>> {
        self.number += 1;
        let (mut line, mut budget) = (Vec::new(), Budget::default());
        loop {
            let bytes = self.source.fill_buf().map_err(|cause| Error::io(&self.path, cause))?;
            let len = bytes.iter().position(|byte| b"\n\r\0".contains(byte)).unwrap_or(bytes.len());
            let (end, is_over) = (bytes.get(len).copied(), bytes.is_empty());
            if line.len() + len > LINE_BYTES {
                return Err(self.fault(format!("the line is over the limit of {LINE_BYTES} bytes")));
            }
            budget.admit(COPIES * (line.len() + len) as u128)?;
            line.extend_from_slice(&bytes[..len]);
            self.source.consume(len + usize::from(end.is_some()));
            let after_return = std::mem::replace(&mut self.after_return, end == Some(b'\r'));
            match end {
                Some(0) => return Err(self.fault(NOT_TEXT)),
                Some(b'\n') if after_return && line.is_empty() => {}
                Some(_) => return Ok(Some(line)),
                None if is_over => return Ok(Some(line).filter(|line| !line.is_empty())),
                None => {}
            }
        }
    }
}

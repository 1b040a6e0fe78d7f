//! The cells of a table's rows, as the `csv` crate parts them.

use std::io::{self, Cursor, Read};

use csv::{ReaderBuilder, StringRecord};

use super::lines::Lines;
use crate::error::{Error, Result};

/// What parts the cells of a table.
#[derive(Clone, Copy)]
pub(super) enum Delimiter {
    Symbol(u8),
    /// Any run of spaces or tabs.
    Space,
}

impl Delimiter {
    /// A row is parted at its tabs if it has any outside quotes; or else at its semicolons, bars, commas or spaces.
    pub(super) fn of(row: &str) -> Self {
        let is_used = |symbol: &u8| row.split('"').step_by(2).any(|bare| bare.as_bytes().contains(symbol));
        b"\t;|,".iter().copied().find(is_used).map_or(Self::Space, Self::Symbol)
    }

    fn reader<R: Read>(self, text: R) -> csv::Reader<R> {
        let symbol = if let Self::Symbol(symbol) = self { symbol } else { b' ' };
        ReaderBuilder::new().has_headers(false).flexible(true).delimiter(symbol).from_reader(text)
    }

    /// The row as the crate must get it, which knows only one kind of space.
    fn prepared(self, row: &str) -> String {
        match self {
            Self::Symbol(_) => format!("{row}\n"),
            Self::Space => row.split_whitespace().collect::<Vec<_>>().join(" ") + "\n",
        }
    }

    /// The cells of one row.
    pub(super) fn cells(self, row: &str) -> Vec<String> {
        let record = self.reader(self.prepared(row).as_bytes()).records().next();
        record.iter().flatten().flat_map(trimmed).map(str::to_owned).collect()
    }
}

/// The cells of a row that is read by itself.
pub(crate) fn cells(row: &str) -> Vec<String> {
    Delimiter::of(row).cells(row)
}

/// The cells up to the last that has text.
fn trimmed(record: &StringRecord) -> Vec<&str> {
    let mut cells: Vec<&str> = record.iter().map(|cell| cell.trim().trim_matches('"').trim()).collect();
    cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
    cells
}

/// Calls `visit` with the cells of the `first` row and of each one after it. Its inner error is a complaint about the row.
pub(super) fn each_row<R: Read>(
    lines: &mut Lines<R>,
    first: &str,
    delimiter: Delimiter,
    mut visit: impl FnMut(&[&str]) -> Result<Result<(), String>>,
) -> Result<()> {
    let row = Cursor::new(delimiter.prepared(first));
    let mut reader = delimiter.reader(Rows { lines, delimiter, row });
    let mut record = StringRecord::new();
    loop {
        let complaint = match reader.read_record(&mut record).map_err(csv::Error::into_kind) {
            Ok(false) => return Ok(()),
            // The crate ends such a cell at the end of the file, with all later rows in it.
            Ok(true) if record.as_slice().ends_with('\n') => "a quote is not closed".to_owned(),
            Ok(true) => match visit(&trimmed(&record))? {
                Ok(()) => continue,
                Err(complaint) => complaint,
            },
            Err(csv::ErrorKind::Io(cause)) => match cause.downcast::<Error>() {
                Ok(error) => return Err(error),
                Err(cause) => cause.to_string(),
            },
            Err(other) => unreachable!("the rows are text, of any length: {other:?}"),
        };
        return Err(reader.get_ref().lines.fault(complaint));
    }
}

/// The lines that have content, one at a time, so that a fault is reported with its own line.
struct Rows<'a, R> {
    lines: &'a mut Lines<R>,
    delimiter: Delimiter,
    row: Cursor<String>,
}

impl<R: Read> Read for Rows<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.row.position() == self.row.get_ref().len() as u64
            && let Some(line) = self.lines.next_line().map_err(io::Error::other)?
        {
            self.row = Cursor::new(self.delimiter.prepared(&line));
        }
        self.row.read(buffer)
    }
}

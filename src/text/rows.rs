//! Any file that is no OEIS entry. Its first row of numbers tells whether it is a table or a list.

use std::io::Read;

use super::heading::{self, Heading};
use super::reader::{Layout, Reader};
use super::records::Delimiter;
use super::table::{self, Columns};
use super::{cell, list, oeis, records};
use crate::error::{Error, Result, excerpt};

/// What the lines before the numbers said.
#[derive(Default)]
struct Preamble {
    /// The last of them that has a letter in it.
    header: String,
    /// The refusal of a line that could be data, unless a header row came after it.
    doubt: Option<Error>,
    names_an_oeis_entry: bool,
}

pub(super) fn read(reader: &mut Reader<'_, '_, impl Read>) -> Result<Layout> {
    let mut preamble = Preamble::default();
    while let Some(line) = reader.lines.next_line()? {
        let line = heading::without_prompt(&line);
        if line.starts_with("{\"") {
            return Err(reader.lines.fault("JSON must be alone in its file, and is not read as a set"));
        }
        preamble.names_an_oeis_entry |= oeis::has_a_number(line);
        let goes_on = preamble.names_an_oeis_entry;
        let layout = if let Some((label, body, closers)) = heading::start_of_list(line) {
            if label.to_lowercase().replace(['-', ' ', '_'], "").contains("allbut") {
                return Err(reader.lines.fault("this is an all-but rule, not a list of terms"));
            }
            preamble.doubt.map_or_else(|| enclosed(reader, body, &closers), Err)?
        } else {
            let is_row =
                || heading::is_row_under(&Delimiter::of(line).cells(&preamble.header), &records::cells(line));
            match heading::classify(line, !preamble.header.is_empty()).filter(|_| !is_row()) {
                Some(Heading::Rule) => continue,
                Some(Heading::Words) => {
                    (preamble.header, preamble.doubt) = (line.to_owned(), None);
                    continue;
                }
                Some(Heading::Doubtful) => {
                    let shown = excerpt(line);
                    let reason = format!("{shown:?} could be a title or data; mend it, or put # before it");
                    preamble.doubt.get_or_insert(reader.lines.fault(reason));
                    continue;
                }
                None => numbers(reader, line, preamble)?,
            }
        };
        return Ok(Layout { goes_on: goes_on || layout.goes_on, ..layout });
    }
    preamble.doubt.map_or(Ok(Layout::LIST), Err)
}

fn numbers(reader: &mut Reader<'_, '_, impl Read>, line: &str, preamble: Preamble) -> Result<Layout> {
    let (row, names) = (records::cells(line), Delimiter::of(line).cells(&preamble.header));
    let has_header = names.len() == row.len() && !line.ends_with(',');
    let columns = if reader.column.is_some() || heading::is_header(&names, &row) {
        Some(Columns::under(names, &row, reader.column.take()).map_err(|reason| reader.lines.fault(reason))?)
    } else {
        Columns::without_header(&row)
    };
    // No row can come before index 0, so there a doubtful line was a title.
    let mut cells = row.iter().filter(|cell| !cell.is_empty());
    let starts_at_zero =
        cells.next().is_some_and(|cell| cell::number(cell) == Ok(0)) && cells.next().is_some();
    match (preamble.doubt, columns) {
        (Some(doubt), columns) if columns.is_none() || !starts_at_zero => Err(doubt),
        (_, Some(columns)) => table::read(reader, line, &columns),
        (_, None) => wrapped(reader, line, has_header),
    }
}

/// Whether the numbers go up in equal steps, as indices do.
fn counts_up(numbers: &[Option<u64>]) -> bool {
    let step = |pair: &[Option<u64>]| pair[1]?.checked_sub(pair[0]?).filter(|&step| step > 0);
    let mut steps = numbers.windows(2).map(step);
    steps.next().flatten().is_some_and(|first| steps.all(|step| step == Some(first)))
}

/// Terms side by side, on one line or several, unless the first rows look like a table.
fn wrapped(reader: &mut Reader<'_, '_, impl Read>, line: &str, has_header: bool) -> Result<Layout> {
    const ROWS_SEEN: usize = 8;
    let (first_line, mut rows, mut commas) = (reader.lines.number(), Vec::new(), 0);
    reader.each_line(line.to_owned(), |reader, line| {
        if rows.len() < ROWS_SEEN {
            let cells = records::cells(line).into_iter().filter(|cell| !cell.is_empty());
            rows.push(cells.map(|cell| cell::number(&cell).ok()).collect::<Vec<_>>());
            commas += usize::from(line.ends_with(','));
        }
        reader.take_list(line)
    })?;
    let [first, second, ..] = &rows[..] else { return Ok(Layout::LIST) };
    let leading: Vec<Option<u64>> = rows.iter().map(|row| row.first().copied().flatten()).collect();
    // Any two numbers are an equal step apart, so of just two rows the second must be the next.
    let is_next = leading[0].and_then(|first| first.checked_add(1)) == leading[1];
    let has_indices = commas == 0 && counts_up(&leading) && (rows.len() > 2 || is_next);
    let other_reading = if has_header || has_indices {
        "a table with more than two columns; put a list in braces, and give a table a header such as n,a(n),note"
    } else if counts_up(first)
        && first.len() == second.len()
        && !counts_up(&rows[..2].concat())
        && commas != 1
    {
        "a row of heaps above a row of values; put a list in braces, or keep only the values"
    } else {
        return Ok(Layout::LIST);
    };
    Err(reader
        .lines
        .fault_at(Some(first_line), format!("this could be one list of terms, or {other_reading}")))
}

/// A list that ends with its brackets or, without any, with the first line that has no comma at its end.
fn enclosed(reader: &mut Reader<'_, '_, impl Read>, body: &str, closers: &str) -> Result<Layout> {
    let mut has_ended = false;
    reader.each_line(body.to_owned(), |reader, line| {
        if has_ended {
            return Err(reader
                .lines
                .fault("the list has ended, but more follows; if it was a title, put # before it"));
        }
        let last = list::close(line, closers).filter(|_| !closers.is_empty() || !line.ends_with(','));
        has_ended = last.is_some();
        reader.take_list(last.unwrap_or(line))
    })?;
    match closers.chars().last().filter(|_| !has_ended) {
        Some(closer) => Err(reader.lines.fault_at(None, format!("the list is not closed by {closer}"))),
        None => Ok(Layout::LIST),
    }
}

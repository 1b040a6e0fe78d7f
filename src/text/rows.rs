//! B-files, tables and lists. The first row of numbers tells which it is.

use std::io::Read;
use std::num::NonZero;

use super::heading::{self, Heading};
use super::terms::{Indices, Reader};
use super::{cell, list};
use crate::error::{Error, Result, excerpt};

/// What the lines before the numbers said.
#[derive(Default)]
struct Preamble {
    /// The cells in the last of them.
    width: usize,
    /// From this crate's own header: the columns of `heap` and `value`, and the number of columns.
    columns: Option<[usize; 3]>,
    /// The refusal of a line that could be data, unless a header row came after it.
    doubt: Option<Error>,
}

pub(super) fn read(reader: &mut Reader<'_, '_, impl Read>) -> Result<Indices> {
    let mut preamble = Preamble::default();
    while let Some(line) = reader.lines.next_line()? {
        if line.starts_with("{\"") {
            return Err(reader.lines.fault("JSON must be alone in its file, and is not read as a set"));
        }
        if let Some((label, body, closers)) = heading::start_of_list(&line) {
            if label.to_lowercase().replace(['-', ' ', '_'], "").contains("allbut") {
                return Err(reader.lines.fault("this is an all-but rule, not a list of terms"));
            }
            return preamble.doubt.map_or_else(|| enclosed(reader, body, &closers), Err);
        }
        match heading::classify(&line, preamble.width > 1) {
            Some(Heading::Words) => preamble.note_header(&line),
            Some(Heading::Doubtful) => {
                let reason =
                    format!("{:?} could be a title or data; mend it, or put # before it", excerpt(&line));
                preamble.doubt.get_or_insert(reader.lines.fault(reason));
            }
            None => return numbers(reader, line, preamble),
        }
    }
    preamble.doubt.map_or(Ok(Indices::from(0)), Err)
}

impl Preamble {
    fn note_header(&mut self, line: &str) {
        let column = |name: &str| cell::split(line).position(|cell| cell.eq_ignore_ascii_case(name));
        let width = cell::split(line).count();
        let columns = column("heap").zip(column("value")).map(|(heap, value)| [heap, value, width]);
        *self = Self { width, columns: columns.or(self.columns), doubt: None };
    }
}

/// A spreadsheet's table need not start in its first column.
fn cells(line: &str) -> impl Iterator<Item = &str> + Clone {
    cell::split(line).skip_while(|cell| cell.is_empty())
}

fn numbers(reader: &mut Reader<'_, '_, impl Read>, line: String, preamble: Preamble) -> Result<Indices> {
    let width = cells(&line).count();
    let is_table = preamble.columns.is_some() || width == 2;
    // No row can come before index 0, so there a doubtful line was a title.
    if let Some(doubt) =
        preamble.doubt.filter(|_| !is_table || cells(&line).next().map(cell::number) != Some(Ok(0)))
    {
        return Err(doubt);
    }
    match width {
        _ if is_table => table(reader, line, preamble.columns, preamble.width == 2),
        1 => column(reader, line),
        _ => {
            let has_header = preamble.width == width && !line.ends_with(',');
            wrapped(reader, line, has_header)
        }
    }
}

/// Calls `visit` with this line and each one after it.
fn each_line<'a, 'b, R: Read>(
    reader: &mut Reader<'a, 'b, R>,
    mut line: String,
    mut visit: impl FnMut(&mut Reader<'a, 'b, R>, &str) -> Result<()>,
) -> Result<()> {
    loop {
        visit(reader, &line)?;
        let Some(next) = reader.lines.next_line()? else { return Ok(()) };
        line = next;
    }
}

/// An index and a term on each line. Only this crate's own header allows other columns, and a step.
fn table(
    reader: &mut Reader<'_, '_, impl Read>,
    line: String,
    columns: Option<[usize; 3]>,
    has_header: bool,
) -> Result<Indices> {
    let (first_line, mut step) = (reader.lines.number(), columns.is_none().then_some(NonZero::<u64>::MIN));
    let mut seen: Option<(u64, u64)> = None;
    each_line(reader, line, |reader, line| {
        let row: Vec<&str> = match columns {
            Some([_, _, width]) => cell::split(line).take(width + 1).collect(),
            None => cells(line).take(3).collect(),
        };
        let [index, term, width] = columns.unwrap_or([0, 1, 2]);
        let (Some(index), Some(term), true) = (row.get(index), row.get(term), row.len() <= width) else {
            let others =
                row.iter().find_map(|cell| cell::number(cell).err()).map(|reason| format!(": {reason}"));
            return Err(reader
                .lines
                .fault(format!("an index and a term are expected{}", others.unwrap_or_default())));
        };
        if term.len() == 3 && term.starts_with('0') {
            list::refuse_grouping(line).map_err(|reason| reader.lines.fault(reason))?;
        }
        let index = cell::number(index).map_err(|reason| reader.lines.fault(reason))?;
        if let Some((_, last)) = seen {
            let distance = NonZero::new(index.saturating_sub(last));
            step = step.or(distance);
            if distance.is_none() || distance != step {
                let fault = if distance > step { "a gap" } else { "a repeat or a step back" };
                return Err(reader.lines.fault(format!("{fault} in the indices: {index} follows {last}")));
            }
        }
        seen = Some((seen.map_or(index, |(first, _)| first), index));
        reader.take(term)
    })?;
    let first = seen.map_or(0, |(first, _)| first);
    if reader.count == 1 && columns.is_none() && !(has_header && first == 0) {
        let reason = "this could be two terms, or an index and a term; \
                      put the terms in braces, or add the header heap,value";
        return Err(reader.lines.fault_at(Some(first_line), reason));
    }
    Ok(Indices { first, step: step.unwrap_or(NonZero::<u64>::MIN) })
}

fn column(reader: &mut Reader<'_, '_, impl Read>, line: String) -> Result<Indices> {
    each_line(reader, line, |reader, line| match cells(line).take(2).collect::<Vec<_>>()[..] {
        [term] => reader.take(term),
        _ => Err(reader.lines.fault(
            list::refuse_grouping(line)
                .err()
                .unwrap_or("one term is expected, as on the lines before".to_owned()),
        )),
    })?;
    Ok(Indices::from(0))
}

/// Terms side by side, on one line or several, unless they look like a table of three columns or more.
fn wrapped(reader: &mut Reader<'_, '_, impl Read>, line: String, has_header: bool) -> Result<Indices> {
    let (first_line, mut rows, mut has_indices) = (reader.lines.number(), 0, true);
    let (mut last, mut step) = (None, None);
    each_line(reader, line, |reader, line| {
        let leading = cells(line).next().and_then(|cell| cell::number(cell).ok());
        if rows > 0 {
            let distance =
                leading.zip(last).and_then(|(leading, last): (u64, u64)| leading.checked_sub(last));
            step = step.or(distance);
            has_indices &= distance > Some(0) && distance == step;
        }
        has_indices &= !line.ends_with(',');
        (rows, last) = (rows + 1, leading);
        reader.take_list(line)
    })?;
    if rows > 1 && (has_header || has_indices && (rows > 2 || step == Some(1))) {
        let reason = "this could be a list of terms, or a table with more than two columns; \
                      put a list in braces, or keep only the index and the term";
        return Err(reader.lines.fault_at(Some(first_line), reason));
    }
    Ok(Indices::from(0))
}

/// A list that ends with its brackets or, without any, with the first line that has no comma at its end.
fn enclosed(reader: &mut Reader<'_, '_, impl Read>, body: &str, closers: &str) -> Result<Indices> {
    let mut has_ended = false;
    each_line(reader, body.to_owned(), |reader, line| {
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
        None => Ok(Indices::from(0)),
    }
}

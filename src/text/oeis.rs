//! The three layouts of an OEIS entry: its page saved as text, its internal format, and its line in the `stripped` dump.

use std::io::Read;

use super::cell;
use super::heading::starts_like_a_number;
use super::reader::{Layout, Reader};
use crate::error::Result;

/// What follows the terms on a page.
const LINKS: &str = "(list;";

const SECOND_ENTRY: &str = "a second sequence starts here; keep only one";
const STRAY: &str = "these numbers are not among the entry's terms; mend the line before, or remove them";

type ReadEntry<R> = fn(&mut Reader<'_, '_, R>) -> Result<Layout>;

/// The reader for a file that opens with these lines, if it is an OEIS entry.
pub(super) fn reader_for<R: Read>(opening: &[&str]) -> Option<ReadEntry<R>> {
    let any = |test: fn(&str) -> bool| opening.iter().any(|line| test(line));
    if any(|line| line.starts_with("%S ")) {
        Some(internal)
    } else if opening.first().is_some_and(|line| stripped_terms(line).is_some()) {
        Some(stripped)
    } else {
        (any(|line| line.contains(LINKS) || after_offset(line).is_some()) && any(starts_the_terms))
            .then_some(page)
    }
}

/// What follows an A-number.
fn after_number(text: &str) -> Option<&str> {
    let (digits, rest) = text.strip_prefix('A')?.split_at_checked(6)?;
    digits.bytes().all(|byte| byte.is_ascii_digit()).then_some(rest)
}

/// Whether the line names an entry, as in `A000290`.
pub(super) fn has_a_number(line: &str) -> bool {
    line.match_indices('A').any(|(start, _)| after_number(&line[start..]).is_some())
}

/// The keyword `full` says that an entry shows every term.
fn says_full(keywords: &str) -> bool {
    keywords.split(|symbol: char| !symbol.is_alphabetic()).any(|keyword| keyword == "full")
}

fn stripped_terms(line: &str) -> Option<&str> {
    after_number(line)?.strip_prefix(" ,")
}

fn after_offset(line: &str) -> Option<&str> {
    let (word, rest) = line.split_at_checked("offset".len())?;
    let rest = rest.trim_start().trim_start_matches([':', '=']).trim_start();
    (word.eq_ignore_ascii_case("offset") && (rest.is_empty() || starts_like_a_number(rest))).then_some(rest)
}

/// Mostly numbers between commas, so that a faulty first term does not make a title of its line.
fn starts_the_terms(line: &str) -> bool {
    let cells = || line.split(LINKS).next().unwrap_or(line).split_terminator(',').map(str::trim);
    let numbers = cells().filter(|cell| starts_like_a_number(cell)).count();
    line.contains(',')
        && 2 * numbers >= cells().count()
        && cells().next().is_some_and(|first| !first.contains(' '))
}

/// An offset is the first index, and then the place of the first term above 1.
fn offset(reader: &Reader<'_, '_, impl Read>, text: &str) -> Result<u64> {
    cell::number(text.split(',').next().unwrap_or(text).trim())
        .map_err(|reason| reader.lines.fault(format!("the offset: {reason}")))
}

fn stripped(reader: &mut Reader<'_, '_, impl Read>) -> Result<Layout> {
    while let Some(line) = reader.lines.next_line()? {
        match stripped_terms(&line) {
            Some(terms) if reader.count == 0 => reader.take_list(terms)?,
            found => return Err(reader.lines.fault(if found.is_some() { SECOND_ENTRY } else { STRAY })),
        }
    }
    Ok(Layout::sequence_from(0))
}

fn internal(reader: &mut Reader<'_, '_, impl Read>) -> Result<Layout> {
    let (mut first, mut is_full, mut term_lines) = (0, false, ["%S", "%T", "%U"].into_iter());
    while let Some(line) = reader.lines.next_line()? {
        let (key, rest) = line.split_once(' ').unwrap_or((&line, ""));
        let rest = after_number(rest).unwrap_or(rest);
        match key {
            "%S" if reader.count > 0 => return Err(reader.lines.fault(SECOND_ENTRY)),
            "%S" | "%T" | "%U" if term_lines.next() == Some(key) => reader.take_list(rest.trim())?,
            "%T" | "%U" => {
                return Err(reader.lines.fault("the terms must come as %S, %T and %U, in that order"));
            }
            "%V" => return Err(reader.lines.fault("the sequence has negative terms")),
            "%O" => first = offset(reader, rest)?,
            "%K" => is_full = says_full(rest),
            _ if starts_like_a_number(key) => return Err(reader.lines.fault(STRAY)),
            _ => {}
        }
    }
    Ok(Layout { goes_on: !is_full, ..Layout::sequence_from(first) })
}

/// The title and the count of references come before the terms, and the offset and the other sections after them.
fn page(reader: &mut Reader<'_, '_, impl Read>) -> Result<Layout> {
    let (mut first, mut goes_on, mut is_in_sections) = (None, false, false);
    let (mut is_full, mut follows_keyword) = (false, false);
    while let Some(line) = reader.lines.next_line()? {
        let keywords = line.strip_prefix("KEYWORD");
        is_full |= keywords.or(follows_keyword.then_some(&line)).is_some_and(says_full);
        follows_keyword = keywords == Some("");
        if let Some(rest) = after_offset(&line) {
            if first.is_some() {
                return Err(reader.lines.fault(SECOND_ENTRY));
            }
            let next = if rest.is_empty() { reader.lines.next_line()? } else { None };
            first = Some(offset(reader, next.as_deref().unwrap_or(rest))?);
            (goes_on, is_in_sections) = (false, reader.count > 0);
        } else if goes_on || reader.count == 0 && starts_the_terms(&line) {
            let terms = line.split(LINKS).next().unwrap_or("").trim_end();
            reader.take_list(terms)?;
            goes_on = line.ends_with(',');
        } else if reader.count > 0 && !is_in_sections && starts_like_a_number(&line) {
            return Err(reader.lines.fault(STRAY));
        }
    }
    Ok(Layout { goes_on: !is_full, ..Layout::sequence_from(first.unwrap_or(0)) })
}

//! The terms of a b-file, a two-column table or a bare list. The first row of numbers tells which it is.

use std::io::Read;

use super::lines::Lines;
use crate::error::{Result, excerpt};
use crate::number::natural::{is_grouped, parse_u64};

/// What follows the terms on an OEIS page.
const OEIS_LINKS: &str = "(list;";

/// What programs write where a number is lacking.
const MISSING: [&str; 7] = ["nan", "inf", "infinity", "null", "none", "na", "n/a"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    /// An index and a term on each line.
    Indexed,
    /// One term on each line.
    Column,
    /// Terms side by side, on one line or wrapped over several.
    Wrapped,
}

/// Hands each term to `accept`, whose complaint is reported with the line. Returns the first index, if the file has any.
pub(crate) fn read(
    mut lines: Lines<impl Read>,
    mut accept: impl FnMut(u64) -> Result<Result<(), String>>,
) -> Result<Option<u64>> {
    let mut first: Option<(Layout, u64, u64)> = None;
    let (mut rows, mut has_heading, mut counts_up) = (0_u64, false, true);
    while let Some(line) = lines.next_line()? {
        let line = line.split(OEIS_LINKS).next().unwrap_or("").trim_end();
        let list = line.trim_start_matches(['[', '{', '(']).trim_end_matches([']', '}', ')', ' ']);
        let list = list.strip_suffix("...").or_else(|| list.strip_suffix('…')).unwrap_or(list);
        if first.is_none() && is_heading(list, has_heading) {
            has_heading = true;
            continue;
        }
        let mut row = cells(list).map(|cell| number(cell).map_err(|reason| lines.fault(reason)));
        let opening: Vec<u64> = row.by_ref().take(3).collect::<Result<_>>()?;
        let Some(&leading) = opening.first() else { continue };
        let layout = match opening.len() {
            1 => Layout::Column,
            2 if list.len() == line.len() => Layout::Indexed,
            _ => Layout::Wrapped,
        };
        let (expected, first_index, _) = *first.get_or_insert((layout, leading, lines.number()));
        let index = u128::from(first_index) + u128::from(rows);
        counts_up &= u128::from(leading) == index && !line.ends_with(',');
        rows += 1;
        let skipped = match (expected, opening.len()) {
            (Layout::Indexed, 2) if u128::from(leading) == index => 1,
            (Layout::Indexed, 2) => {
                let fault = if u128::from(leading) > index { "a gap" } else { "a repeat or a step back" };
                return Err(lines.fault(format!("{fault} in the indices: {leading} follows {}", index - 1)));
            }
            (Layout::Indexed, _) => {
                return Err(lines.fault("an index and a term are expected, as on the lines before"));
            }
            (Layout::Column, 2..) => return Err(lines.fault("one term is expected, as on the lines before")),
            _ => 0,
        };
        for term in opening.into_iter().skip(skipped).map(Ok).chain(row) {
            accept(term?)?.map_err(|reason| lines.fault(reason))?;
        }
    }
    match first {
        None => Err(lines.fault_at(None, "the file holds no terms")),
        Some((Layout::Indexed, _, line)) if rows == 1 && !has_heading => Err(lines.fault_at(
            Some(line),
            "this could be two terms, or an index and a term; put each term on its own line, or add a header row",
        )),
        Some((Layout::Wrapped, _, line)) if rows > 1 && counts_up => Err(lines.fault_at(
            Some(line),
            "this could be a list of terms, or a table with more than two columns; keep only the index and the term",
        )),
        Some((layout, first_index, _)) => Ok((layout == Layout::Indexed).then_some(first_index)),
    }
}

/// A title or a header row. A line that is mostly numbers never is, so that a faulty first row is not skipped.
fn is_heading(line: &str, follows_heading: bool) -> bool {
    if let [index, term] = cells(line).take(3).collect::<Vec<_>>()[..]
        && number(term).is_ok()
    {
        // "Table 1", but not a row whose index is missing or garbled.
        let is_word = index.len() > 2 && index.chars().all(char::is_alphabetic);
        return is_word && !follows_heading && !is_missing(index);
    }
    let words = line
        .split(|symbol: char| symbol.is_whitespace() || ",;\"".contains(symbol))
        .filter(|word| !word.is_empty());
    let numbers = words.clone().filter(|word| number(word).is_ok()).count();
    let is_text = |word: &str| !word.trim_start_matches(['-', '+', '.']).starts_with(char::is_numeric);
    let texts = words.clone().filter(|word| is_text(word)).count();
    match words.clone().next() {
        None => false,
        Some(first) if is_text(first) => numbers <= texts && !(texts == 1 && is_missing(first)),
        // "0.137 values", but not "0 x" or "1O".
        Some(first) => texts > numbers && (texts > 1 || number(first).is_err()),
    }
}

fn is_missing(word: &str) -> bool {
    word.starts_with('#') || MISSING.iter().any(|missing| word.eq_ignore_ascii_case(missing))
}

/// A line is parted at its tabs or semicolons if it has any, else at its commas, else at its spaces.
fn cells(line: &str) -> impl Iterator<Item = &str> {
    let unquoted =
        |separators: &[char]| line.split('"').step_by(2).any(|outside| outside.contains(separators));
    let separators = [&['\t', ';'][..], &[',']].into_iter().find(|separators| unquoted(separators));
    let mut quoted = false;
    let parts = line.trim_matches(|symbol: char| symbol.is_whitespace() || ",;".contains(symbol)).split(
        move |symbol: char| {
            quoted ^= symbol == '"';
            !quoted && separators.map_or(symbol.is_whitespace(), |separators| separators.contains(&symbol))
        },
    );
    // Runs of spaces or tabs are padding, but an empty cell between commas is a missing term.
    let is_padded = separators.is_none() || line.contains('\t');
    let is_blank = !line.contains(|symbol: char| !symbol.is_whitespace() && !",;\"".contains(symbol));
    parts
        .map(|cell| cell.trim().trim_matches('"').trim())
        .filter(move |cell| !(cell.is_empty() && (is_padded || is_blank)))
}

fn number(cell: &str) -> Result<u64, String> {
    if let Ok(number) = cell.parse() {
        return Ok(number);
    }
    let shown = excerpt(cell);
    if cell.contains('.') && is_grouped(cell, '.') {
        return Err(format!(
            "{shown:?} could be a fraction or a number in thousands; write it without the point"
        ));
    }
    // NumPy writes 9.900e+02. With too few digits for its exponent, a number may have been rounded.
    if let Some((mantissa, exponent)) = cell.split_once(['e', 'E'])
        && exponent.parse().is_ok_and(|exponent: usize| exponent <= mantissa.len().saturating_sub(2))
        && let Ok(number) = parse_u64(cell)
    {
        return Ok(number);
    }
    // A spreadsheet may add a zero fraction, or group the digits.
    let whole = match cell.rsplit_once(['.', ',']) {
        Some((whole, zeros)) if (1..=2).contains(&zeros.len()) && zeros.bytes().all(|byte| byte == b'0') => {
            whole
        }
        _ => cell,
    };
    let grouping =
        [',', ' ', '\u{A0}', '\u{202F}', '\'', '_'].into_iter().find(|&symbol| is_grouped(whole, symbol));
    let digits = grouping.map_or_else(|| whole.to_owned(), |symbol| whole.replace(symbol, ""));
    digits.parse().map_err(|_| match digits.as_str() {
        "" => "a cell is empty".to_owned(),
        _ if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            format!("{shown} is over the limit of {}", u64::MAX)
        }
        _ => format!("{shown:?} is not a whole number from 0 up"),
    })
}

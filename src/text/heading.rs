//! What a line before the first row of numbers is.

use super::{cell, list};
use crate::number::natural::Natural;

/// The names of a column of indices, the most telling first. pandas leaves its own without a name.
pub(super) const INDEX_NAMES: [&str; 6] = ["heap", "n", "index", "i", "k", ""];

/// The names of a column with the terms of a sequence.
pub(super) const TERM_NAMES: [&str; 3] = ["value", "a(n)", "term"];

/// The names of a column with the members of a set.
pub(super) const MEMBER_NAMES: [&str; 5] = ["move", "member", "amount", "take", "set"];

/// What programs write where a number is lacking.
const MISSING: [&str; 7] = ["nan", "inf", "infinity", "null", "none", "na", "n/a"];

/// The bytes in the longest line that may be a title, and the words that a list is known by.
const LONGEST_TITLE: usize = 4_096;
const FIRST_WORDS: usize = 16;

pub(super) enum Heading {
    /// Dashes under a title or a header row.
    Rule,
    /// Words without a whole number: a title or a header row.
    Words,
    /// Words with a whole number in them, which could be a title or a faulty row.
    Doubtful,
}

fn words(line: &str) -> impl Iterator<Item = &str> + Clone {
    let parts = line.split(|symbol: char| list::is_separator(symbol) || "\"=()[]{}|".contains(symbol));
    parts.map(|word| word.trim_end_matches(['.', ':'])).filter(|word| !word.is_empty())
}

fn is_number(word: &str) -> bool {
    let word = word
        .rsplit_once(':')
        .filter(|(label, _)| !starts_like_a_number(label))
        .map_or(word, |(_, rest)| rest);
    let word = word.trim_start_matches(['-', '+']);
    cell::number(word).is_ok() || word.parse::<Natural>().is_ok()
}

fn is_number_or_range(word: &str) -> bool {
    is_number(word.split("..").next().unwrap_or(word))
}

pub(super) fn starts_like_a_number(text: &str) -> bool {
    text.trim_start_matches(['-', '+', '.', '"']).starts_with(char::is_numeric)
}

/// The line without a notebook's prompt, such as `Out[1]=`. Of a line of input, such as `In[1]:= …`, nothing is left.
pub(super) fn without_prompt(line: &str) -> &str {
    let after = |word: &str| {
        let (number, rest) = line.strip_prefix(word)?.trim_start().strip_prefix('[')?.split_once(']')?;
        (number.bytes().all(|byte| byte.is_ascii_digit()) && rest.starts_with([':', '='])).then_some(rest)
    };
    after("In").map(|_| "").or(after("Out")).map_or(line, |rest| rest.trim_start_matches([':', '=', ' ']))
}

/// Whether the `names` head the columns of this first `row`. A title may have as many words as the row has cells, so
/// one of them must be a name that tables use, or else there must be just two.
pub(super) fn is_header(names: &[String], row: &[String]) -> bool {
    let is_usual =
        |name: &String| INDEX_NAMES.iter().chain(&TERM_NAMES).any(|usual| name.eq_ignore_ascii_case(usual));
    let fits = names.len() > 1 && names.len() + 1 >= row.len();
    fits && (row.len() > 1 || names.len() == 2) && names.iter().any(is_usual)
        || names.len() == 2 && row.len() == 2
        || fits && row.iter().any(|cell| cell.starts_with(char::is_alphabetic))
}

/// Whether the `row` has a number under a name that tables use. It is then data, whatever text its other cells have.
pub(super) fn is_row_under(names: &[String], row: &[String]) -> bool {
    let is_usual = |name: &String| {
        let mut usual = INDEX_NAMES.iter().chain(&TERM_NAMES).chain(&MEMBER_NAMES);
        !name.is_empty() && usual.any(|usual| name.trim_end_matches('s').eq_ignore_ascii_case(usual))
    };
    names.len() > 1
        && names.len() == row.len()
        && names.iter().zip(row).any(|(name, cell)| is_usual(name) && cell::number(cell).is_ok())
}

/// `None` if the line must be read as data, be it faulty.
pub(super) fn classify(line: &str, follows_words: bool) -> Option<Heading> {
    let is_dash = |symbol: char| "-=_*~|:".contains(symbol) || follows_words && list::is_separator(symbol);
    if line.is_empty() || line.len() > 2 && line.chars().all(is_dash) {
        return Some(Heading::Rule);
    }
    let (first, count) = (words(line).next().filter(|_| line.len() <= LONGEST_TITLE)?, words(line).count());
    let is_missing =
        |word: &str| word.starts_with('#') || MISSING.iter().any(|lack| word.eq_ignore_ascii_case(lack));
    if !line.contains(char::is_alphabetic) || count <= 2 && words(line).any(is_missing) {
        return None;
    }
    if starts_like_a_number(first) {
        // "0.137 values" is a title, "3rd run" may be one, and "0 x" and "1O" are rows.
        let is_word = |word: &str| word.len() > 1 && !word.contains(char::is_numeric);
        let is_prose = count > 1 && !is_number_or_range(first) && words(line).skip(1).all(is_word);
        return is_prose.then_some(if first.contains('.') { Heading::Words } else { Heading::Doubtful });
    }
    // A range is data in "S = 1..4", but not in "Table of n, a(n) for n = 0..99".
    let numbers = words(line).map(if count <= 3 { is_number_or_range } else { is_number });
    let runs = numbers.scan(0, |run, is_number| {
        *run = if is_number { *run + 1 } else { 0 };
        Some(*run)
    });
    match runs.max()? {
        0 => Some(Heading::Words),
        1..=2 => Some(Heading::Doubtful),
        _ => None,
    }
}

/// For a line that starts a list with a label or a bracket, as in `S = {2, 5,`: the label, what follows the brackets,
/// and the brackets that must close it.
pub(super) fn start_of_list(line: &str) -> Option<(&str, &str, String)> {
    let (label, rest) = match line.split_once(['=', ':']) {
        Some(parts) => parts,
        None => {
            line.split_at(line.find(['(', '{', '[']).filter(|&end| !line[..end].trim_end().contains(' '))?)
        }
    };
    let (body, closers) = list::open(rest);
    let is_list = match words(body).next() {
        None => !closers.is_empty(),
        Some(first) if !closers.is_empty() => is_number_or_range(first),
        Some(_) => {
            body.contains(list::is_separator)
                && words(body).take(FIRST_WORDS).all(|word| word == "…" || is_number_or_range(word))
        }
    };
    (is_list && label.len() <= LONGEST_TITLE && !words(label).any(is_number))
        .then_some((label, body, closers))
}

//! Rows that start with the index of their first term, such as `34: 4 1 1 2`. `grundy period` prints them.

use std::io::Read;

use super::reader::{Layout, Reader};
use crate::error::Result;

/// The index and the terms.
fn split(line: &str) -> Option<(u64, &str)> {
    let (label, terms) = line.split_once(':')?;
    let is_term = |word: &str| word.starts_with(char::is_numeric) || word.chars().count() == 1;
    let has_terms = terms.starts_with(char::is_whitespace) && terms.split_whitespace().all(is_term);
    Some((label.trim().parse().ok()?, terms.trim())).filter(|_| has_terms)
}

/// Whether a file opens with such rows. No term comes before index 0, so there any text may come first.
pub(super) fn opens(lines: &[&str]) -> bool {
    let first = lines.iter().enumerate().find_map(|(place, line)| Some((place, split(line)?.0)));
    first.is_some_and(|(place, index)| {
        place == 0 || index == 0 && lines[..place].iter().all(|line| line.contains(char::is_alphabetic))
    })
}

pub(super) fn read(reader: &mut Reader<'_, '_, impl Read>) -> Result<Layout> {
    let mut layout: Option<Layout> = None;
    while let Some(line) = reader.lines.next_line()? {
        let (index, terms) = match split(&line) {
            Some(row) => row,
            None if layout.is_none() => continue,
            None if line == "⋮" => {
                return Err(reader.lines.fault("rows are left out here; keep those before"));
            }
            None => return Err(reader.lines.fault("an index, a colon and terms are expected")),
        };
        let layout = layout.get_or_insert(Layout::sequence_from(index));
        let next = layout.first.saturating_add(reader.count);
        if index != next {
            return Err(reader
                .lines
                .fault(format!("this row starts at index {index}, where {next} is next")));
        }
        layout.has_outcomes |= terms.contains(['L', 'W']);
        reader.take_list(&terms.replace('L', "0").replace('W', "1"))?;
    }
    Ok(layout.unwrap_or(Layout::LIST))
}

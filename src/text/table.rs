//! Tables: a term on each row, perhaps beside its index and other columns.

use std::io::Read;
use std::num::NonZero;

use super::heading::{INDEX_NAMES, MEMBER_NAMES, TERM_NAMES};
use super::reader::{Layout, Reader};
use super::records::{self, Delimiter};
use super::{cell, list};
use crate::error::{Result, excerpt};

/// Where a table has its numbers. The places count from 0.
pub(super) struct Columns {
    index: Option<usize>,
    term: usize,
    /// The header, or nothing.
    names: Vec<String>,
    /// The other columns, if they were passed over only because the first row has no number in them.
    passed_over: Vec<usize>,
    /// Whether the caller named the column of the terms.
    is_chosen: bool,
}

impl Columns {
    /// One column, or two as in a b-file. `None` if the first row has more cells.
    pub(super) fn without_header(row: &[String]) -> Option<Self> {
        let (index, term) = match row.iter().filter(|cell| !cell.is_empty()).count() {
            1 => (None, 0),
            2 => (Some(0), 1),
            _ => return None,
        };
        Some(Self { index, term, names: Vec::new(), passed_over: Vec::new(), is_chosen: false })
    }

    /// By the header and the first row. The error names the choice that they leave.
    pub(super) fn under(
        mut names: Vec<String>,
        row: &[String],
        wanted: Option<&str>,
    ) -> Result<Self, String> {
        if names.len() + 1 == row.len() {
            // pandas and R print no name above the index.
            names.insert(0, String::new());
        }
        let is_named = |place: usize, name: &str| names[place].eq_ignore_ascii_case(name);
        let has_number = |place: usize| row.get(place).is_some_and(|cell| cell::number(cell).is_ok());
        let named = |name: &str| (0..names.len()).find(|&place| is_named(place, name));
        let choice = || {
            let names: Vec<&str> = names.iter().map(String::as_str).filter(|name| !name.is_empty()).collect();
            excerpt(&names.join(", "))
        };
        let term = match wanted {
            Some(name) => {
                Some(named(name).ok_or(format!("no column is called {name:?}, only {}", choice()))?)
            }
            None => TERM_NAMES.into_iter().find_map(named),
        };
        let is_index = |place: usize, name: &str| {
            is_named(place, name) && Some(place) != term && (has_number(place) || !name.is_empty())
        };
        let index =
            INDEX_NAMES.into_iter().find_map(|name| (0..names.len()).find(|&place| is_index(place, name)));
        // The unnamed index of pandas may stand beside a named one.
        let others = (0..names.len()).filter(|&place| Some(place) != index && !names[place].is_empty());
        let (numbers, passed_over): (Vec<usize>, Vec<usize>) = others.partition(|&place| has_number(place));
        let (index, term, passed_over) = match (index, term, &numbers[..], &passed_over[..]) {
            (None, Some(term), &[first, second], _) if term == second => (Some(first), term, Vec::new()),
            (_, Some(term), ..) | (_, _, &[], &[term]) => (index, term, Vec::new()),
            (_, _, &[term], _) => (index, term, passed_over),
            (None, _, &[first, second], &[]) => (Some(first), second, Vec::new()),
            _ => {
                return Err(format!(
                    "several columns could hold the terms; give --column one of {}",
                    choice()
                ));
            }
        };
        Ok(Self { index, term, names, passed_over, is_chosen: wanted.is_some() })
    }

    fn name(&self, place: Option<usize>) -> String {
        place.and_then(|place| self.names.get(place)).map(|name| name.to_lowercase()).unwrap_or_default()
    }

    /// The index and the term in a row.
    fn read<'a>(&self, cells: &[&'a str]) -> Result<(Option<u64>, &'a str), String> {
        // Without a header, empty cells are only padding.
        let cells: Vec<&str> =
            cells.iter().copied().filter(|cell| !(cell.is_empty() && self.names.is_empty())).collect();
        let is_too_wide = cells.len() > self.names.len().max(self.term + 1);
        if is_too_wide || cells.len() <= self.term.max(self.index.unwrap_or(0)) {
            let expected = if self.index.is_some() { "an index and a term are" } else { "one term is" };
            let cause = cells.iter().find_map(|cell| cell::number(cell).err());
            return Err(format!(
                "{expected} expected{}",
                cause.map(|cause| format!(": {cause}")).unwrap_or_default()
            ));
        }
        let has_number = |&&place: &&usize| cells.get(place).is_some_and(|cell| cell::number(cell).is_ok());
        if let Some(&place) = self.passed_over.iter().find(has_number) {
            let (other, own) = (&self.names[place], &self.names[self.term]);
            return Err(format!("the column {other:?} has numbers too; give --column {own:?} or {other:?}"));
        }
        let term = cells[self.term];
        if term.len() == 3 && term.starts_with('0') && self.names.is_empty() {
            list::refuse_grouping(&cells.join(","))?;
        }
        Ok((self.index.map(|place| cell::number(cells[place])).transpose()?, term))
    }
}

/// The indices so far.
struct Indices {
    first: u64,
    last: u64,
    /// `None` until the second row, where it may be other than 1.
    step: Option<NonZero<u64>>,
}

impl Indices {
    fn follow(&mut self, index: u64) -> Result<(), String> {
        let distance = NonZero::new(index.saturating_sub(self.last));
        self.step = self.step.or(distance);
        if distance.is_none() || distance != self.step {
            let fault = if distance > self.step { "a gap" } else { "a repeat or a step back" };
            return Err(format!("{fault} in the indices: {index} follows {}", self.last));
        }
        self.last = index;
        Ok(())
    }
}

/// Reads the table that starts with this `row`. Only a column called `heap` may go up by more than 1.
pub(super) fn read(reader: &mut Reader<'_, '_, impl Read>, row: &str, columns: &Columns) -> Result<Layout> {
    let Reader { lines, accept, count, .. } = reader;
    let (first_line, index_name) = (lines.number(), columns.name(columns.index));
    let step = (index_name != "heap").then_some(NonZero::<u64>::MIN);
    let mut indices: Option<Indices> = None;
    // How far the terms lie from their indices, for as long as that is the same in each row.
    let mut distance: Option<i128> = None;
    records::each_row(lines, row, Delimiter::of(row), |cells| {
        let (index, term) = match columns.read(cells) {
            Ok(found) => found,
            Err(complaint) => return Ok(Err(complaint)),
        };
        let apart = || Some(i128::from(cell::number(term).ok()?) - i128::from(index?));
        distance = if *count == 0 { apart() } else { distance.filter(|_| apart() == distance) };
        match (index, &mut indices) {
            (Some(index), Some(indices)) => {
                if let Err(complaint) = indices.follow(index) {
                    return Ok(Err(complaint));
                }
            }
            (Some(first), None) => indices = Some(Indices { first, last: first, step }),
            _ => {}
        }
        *count += 1;
        accept(term)
    })?;
    let Some(Indices { first, step, .. }) = indices else { return Ok(Layout::LIST) };
    let term_name = columns.name(Some(columns.term));
    let is_named = TERM_NAMES.contains(&term_name.as_str()) || INDEX_NAMES.contains(&index_name.as_str());
    let doubt = if *count == 1 && (columns.names.is_empty() || !is_named) {
        Some("two terms, or an index and a term; put the terms in braces, or add")
    } else {
        (!is_named && distance.is_some_and(|distance| distance != 0))
            .then_some("an index and then a term, or a term and then an index; add")
    };
    if let Some(readings) = doubt {
        let reason = format!("a row could be {readings} a header such as n,a(n)");
        return Err(lines.fault_at(Some(first_line), reason));
    }
    // Numbered terms are the start of a sequence, unless the header or the caller says that they are a set.
    let is_row_number = !columns.names.is_empty() && index_name.is_empty();
    let is_set = MEMBER_NAMES.contains(&term_name.trim_end_matches('s'))
        || !TERM_NAMES.contains(&term_name.as_str()) && (columns.is_chosen || is_row_number);

    Ok(Layout { first, step: step.unwrap_or(NonZero::<u64>::MIN), goes_on: !is_set, ..Layout::LIST })
}

//! What the readers of all layouts share.

use std::io::Read;
use std::num::NonZero;

use super::lines::Lines;
use super::{list, records};
use crate::error::Result;

/// What a file says about its terms, apart from the terms themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    /// The index of the first term, and the distance to the next.
    pub(crate) first: u64,
    pub(crate) step: NonZero<u64>,
    /// Whether the file shows that its terms are only the start of a sequence, as a b-file does.
    pub(crate) goes_on: bool,
    /// Whether the terms were the letters L and W, which are passed on as 0 and 1.
    pub(crate) has_outcomes: bool,
}

impl Layout {
    /// A plain list, which is whole.
    pub(crate) const LIST: Self =
        Self { first: 0, step: NonZero::<u64>::MIN, goes_on: false, has_outcomes: false };

    pub(crate) fn sequence_from(first: u64) -> Self {
        Self { first, goes_on: true, ..Self::LIST }
    }
}

/// Takes the text of one term. The inner error is a complaint about it, which is reported with its line.
pub(crate) type Accept<'a> = dyn FnMut(&str) -> Result<Result<(), String>> + 'a;

pub(super) struct Reader<'a, 'b, R> {
    pub(super) lines: Lines<R>,
    pub(super) accept: &'a mut Accept<'b>,
    /// The terms so far.
    pub(super) count: u64,
    /// The name of the column with the terms, if the caller gave one and no table has used it yet.
    pub(super) column: Option<&'a str>,
}

impl<R: Read> Reader<'_, '_, R> {
    pub(super) fn take(&mut self, term: &str) -> Result<()> {
        self.count += 1;
        (self.accept)(term)?.map_err(|reason| self.lines.fault(reason))
    }

    pub(super) fn take_list(&mut self, line: &str) -> Result<()> {
        if line.contains(['"', '|']) {
            return records::cells(line).iter().try_for_each(|term| self.take(term));
        }
        list::items(line).map_err(|reason| self.lines.fault(reason))?.try_for_each(|term| self.take(term))
    }

    /// Calls `visit` with this line and each one after it.
    pub(super) fn each_line(
        &mut self,
        mut line: String,
        mut visit: impl FnMut(&mut Self, &str) -> Result<()>,
    ) -> Result<()> {
        loop {
            visit(self, &line)?;
            let Some(next) = self.lines.next_line()? else { return Ok(()) };
            line = next;
        }
    }
}

//! A file of terms, and the choice of its reader.

use std::io::{Chain, Cursor, Read};
use std::path::Path;

use super::lines::{Lines, content, decoded};
use super::reader::{Accept, Layout, Reader};
use super::{cell, labelled, oeis, rows};
use crate::error::{Error, Result, excerpt};
use crate::run::budget::Budget;

/// The bytes that a format is known by. An OEIS page gives its offset well within them.
const OPENING: u64 = 1 << 15;

/// Decoded text whose opening has been read.
pub(crate) struct Text<'a, R> {
    path: &'a Path,
    opening: String,
    pub(crate) whole: Chain<Cursor<Vec<u8>>, R>,
}

pub(crate) fn text<'a>(reader: &'a mut dyn Read, path: &'a Path) -> Result<Text<'a, impl Read>> {
    let (mut rest, mut bytes) = (decoded(reader), Vec::new());
    rest.by_ref().take(OPENING).read_to_end(&mut bytes).map_err(|cause| Error::io(path, cause))?;
    Ok(Text {
        path,
        opening: String::from_utf8_lossy(&bytes).into_owned(),
        whole: Cursor::new(bytes).chain(rest),
    })
}

impl<R: Read> Text<'_, R> {
    pub(crate) fn is_json_object(&self) -> bool {
        self.opening.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
    }

    /// Hands each term to `accept`. There is at least one. `column` names their column in a table with a header.
    pub(crate) fn read(self, column: Option<&str>, accept: &mut Accept<'_>) -> Result<Layout> {
        let opening: Vec<&str> =
            self.opening.split(['\n', '\r']).map(content).filter(|line| !line.is_empty()).collect();
        let mut reader = Reader { lines: Lines::new(self.whole, self.path), accept, count: 0, column };
        let layout = match oeis::reader_for(&opening) {
            Some(read) => read(&mut reader)?,
            None if labelled::opens(&opening) => labelled::read(&mut reader)?,
            None => rows::read(&mut reader)?,
        };
        match reader.column {
            _ if reader.count == 0 => Err(reader.lines.fault_at(None, "the file holds no terms")),
            Some(name) => Err(reader.lines.fault_at(None, format!("it is no table with a column {name:?}"))),
            None => Ok(layout),
        }
    }

    /// The terms as numbers. An ellipsis may follow the last.
    pub(crate) fn numbers(self, column: Option<&str>) -> Result<(Layout, Vec<u64>)> {
        let (path, mut terms, mut budget) = (self.path, Vec::new(), Budget::default());
        let (mut has_ended, mut padded) = (false, None);
        let layout = self.read(column, &mut |item| {
            let term = item.trim_end_matches(['.', '…']);
            if has_ended && !term.is_empty() {
                return Ok(Err("terms follow an ellipsis, so their indices are not known".to_owned()));
            }
            // NumPy prints a float as `2.`, so one dot after a term is no ellipsis.
            has_ended |= item.len() - term.len() > usize::from(!term.is_empty());
            if has_ended && term.is_empty() && !terms.is_empty() {
                return Ok(Ok(()));
            }
            if term.len() > 1 && term.starts_with('0') && term.bytes().all(|byte| byte.is_ascii_digit()) {
                padded.get_or_insert_with(|| excerpt(term));
            }
            budget.reserve_more(&mut terms, 1)?;
            Ok(cell::number(term).map(|term| terms.push(term)))
        })?;
        // Books print values side by side, as in 0112031103.
        let alone = (terms.len() == 1 && terms[0] > 9).then(|| terms[0].to_string());
        match padded.or(alone).filter(|_| layout == Layout::LIST) {
            Some(digits) => Err(Error::file(
                path,
                None,
                format!(
                    "{digits} could be one term, or a term for each digit; put commas between the terms, and no 0 before one"
                ),
            )),
            None => Ok((layout, terms)),
        }
    }
}

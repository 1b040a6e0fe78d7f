//! Subtraction sets from files.

use std::path::Path;

use super::spelling::set;
use crate::error::{Error, Result};
use crate::limits::SET_MEMBERS;
use crate::number::natural::Natural;
use crate::spec::Set;
use crate::text::{cell, lines, terms};

/// The set in a file, or in one `column` of it.
///
/// A 0 is no move, and is left out. A member beyond `u64` is left out too, so the set is then known only below it.
pub(super) fn read(path: &Path, column: Option<&str>) -> Result<Set> {
    let (mut members, mut has_large) = (Vec::new(), false);
    let layout = terms::text(&mut lines::open(path)?, path)?.read(column, &mut |item| {
        match cell::number(item) {
            _ if members.len() >= SET_MEMBERS => return Ok(Err(set::too_many())),
            Ok(0) => {}
            Ok(member) => members.push(member),
            Err(_) if item.parse::<Natural>().is_ok_and(|number| number.to_u64().is_none()) => {
                has_large = true
            }
            // A spreadsheet's 1.23E+06 may have been rounded, where a typed 1.23e6 is meant as it stands.
            Err(complaint) if item.contains("e+") || item.contains("E+") => return Ok(Err(complaint)),
            Err(_) => return Ok(set::add(item, &mut members)),
        }
        Ok(Ok(()))
    })?;
    let refuse = |reason: &str| Error::file(path, None, reason);
    let largest = members.iter().copied().max().ok_or_else(|| refuse("the set has no move"))?;
    let goes_on = layout.goes_on || is_named_like_a_bfile(path);
    // The Lucas numbers start 2, 1, 3, so only the later terms must rise.
    if goes_on && !(members[members.len() / 2..].is_sorted() && members.last() == Some(&largest)) {
        return Err(refuse(
            "this is the start of a sequence that does not increase, so any number could come later; \
             for the finite set, give its members as a plain list",
        ));
    }
    let members = set::checked(members).map_err(|reason| refuse(&reason))?;
    Ok(match (has_large, goes_on) {
        (true, _) => Set::Start(members, u64::MAX),
        (false, true) => Set::Start(members, largest),
        (false, false) => Set::Finite(members),
    })
}

/// As in `b000290.txt` or `b000290.csv`.
fn is_named_like_a_bfile(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().as_encoded_bytes();
    matches!(stem, [b'b' | b'B', digits @ ..] if digits.len() == 6 && digits.iter().all(u8::is_ascii_digit))
}

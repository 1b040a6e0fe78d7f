//! Subtraction sets from files.

use std::path::Path;

use super::Subtraction;
use super::spelling::set;
use crate::error::{Error, Result};
use crate::limits::SET_MEMBERS;
use crate::number::natural::Natural;
use crate::run::budget::Budget;
use crate::text::{cell, lines, terms};

/// The game, and the numbers in the file that are no moves, ascending.
pub(super) fn read(path: &Path) -> Result<(Subtraction, Vec<Natural>)> {
    let (mut members, mut omitted, mut budget) = (Vec::new(), Vec::new(), Budget::default());
    terms::text(lines::open(path)?, path)?.read(&mut |item| {
        let number = cell::number(item);
        let large = || item.parse::<Natural>().ok().filter(|number| number.to_u64().is_none());
        match number.as_ref().map_or_else(|_| large(), |&number| Some(number.into())) {
            _ if members.len() + omitted.len() >= SET_MEMBERS => return Ok(Err(set::too_many())),
            Some(number) => match number.to_u64() {
                Some(member @ 1..) => members.push(member),
                _ => {
                    budget.charge(u128::from(number.0.bits() / 8) + 2 * size_of::<Natural>() as u128)?;
                    omitted.push(number);
                }
            },
            // A spreadsheet's 1.23E+06 may have been rounded, where a typed 1.23e6 is meant as it stands.
            None if item.contains("e+") || item.contains("E+") => return Ok(number.map(drop)),
            None => return Ok(set::add(item, &mut members)),
        }
        Ok(Ok(()))
    })?;
    if members.is_empty() {
        return Err(Error::file(path, None, "the set has no move"));
    }
    omitted.sort();
    omitted.dedup();
    Ok((Subtraction::new(members)?, omitted))
}

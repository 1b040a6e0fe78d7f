//! Subtraction sets from files.

use std::path::Path;

use super::lines::{Lines, open};
use super::terms;
use crate::error::Result;
use crate::games::{Ruleset, Subtraction, spelling};
use crate::limits::SET_MEMBERS;

impl Subtraction {
    /// The game of the finite set that a file lists, in any form that [`Terms`](crate::Terms) reads.
    ///
    /// If the file is the start of an increasing infinite set, the two games agree on every heap up to the largest
    /// member read. A period proved here is a period of the finite set only.
    ///
    /// # Errors
    /// [`Error::InvalidFile`](crate::Error::InvalidFile), also for a 0 or over a million members, and
    /// [`Error::Io`](crate::Error::Io).
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let mut members = Vec::new();
        terms::read(Lines::new(open(path.as_ref())?, path.as_ref())?, |member| {
            members.push(member);
            Ok(match member {
                0 => {
                    Err("0 cannot be a member: taking 0 tokens does not shrink the heap; remove it"
                        .to_owned())
                }
                _ if members.len() > SET_MEMBERS => {
                    Err(format!("the set is over the limit of {SET_MEMBERS} members"))
                }
                _ => Ok(()),
            })
        })?;
        Self::new(members)
    }
}

impl Ruleset {
    /// Parses a rule as the command does: like `parse`, but `sub:@FILE` reads its set from that file.
    /// Use `parse` for text that should not be able to name a file.
    ///
    /// # Errors
    /// Those of `parse` and of [`Subtraction::from_file`].
    pub fn resolve(rule: &str) -> Result<Self> {
        spelling::set_file(rule)
            .map_or_else(|| rule.parse(), |path| Subtraction::from_file(path).map(Self::from))
    }
}

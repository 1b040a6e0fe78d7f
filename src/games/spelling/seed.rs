//! Reading and checking a seed.

use std::sync::Arc;

use crate::error::excerpt;
use crate::limits::SET_MEMBERS;
use crate::number::natural::parse_u64;
use crate::spec::SeededSet;
use crate::text::list;

/// The rule before `/seed:`, and the list after it.
pub(crate) fn split(rule: &str) -> Option<(&str, &str)> {
    let (set, rest) = rule.rsplit_once('/')?;
    let (word, list) = rest.split_once([':', '='])?;
    word.trim().eq_ignore_ascii_case("seed").then_some((set, list))
}

pub(super) fn parse(members: Option<Arc<[u64]>>, text: &str) -> Result<SeededSet, String> {
    let largest = members.as_deref().and_then(<[u64]>::last).copied().unwrap_or(0);
    checked(members, values(text, largest)?)
}

/// The values that the text lists. The word `zeros` is a 0 for each heap that a move of `largest` can reach.
pub(crate) fn values(text: &str, largest: u64) -> Result<Vec<u64>, String> {
    if text.trim().eq_ignore_ascii_case("zeros") {
        return Ok(vec![0; largest.min(SET_MEMBERS as u64 + 1) as usize]);
    }
    let (body, closers) = list::open(text.trim());
    let body = list::close(body, &closers).ok_or("the seed's brackets do not match")?;
    // A gap or a lost comma would move all the values before it.
    let value = |item: &str| match item.trim() {
        "" => Err("the seed lacks a value between two commas, or at an end".to_owned()),
        item if item.len() > 1 && item.starts_with('0') => {
            Err(format!("the seed's value {:?} starts with 0; part the values by commas", excerpt(item)))
        }
        item => parse_u64(item).map_err(|reason| format!("the seed's value {:?}: {reason}", excerpt(item))),
    };
    let items: Vec<&str> = if body.contains([',', ';']) {
        body.split([',', ';']).collect()
    } else {
        body.split_whitespace().collect()
    };
    items.into_iter().map(value).collect()
}

/// `members` are those of a finite set.
pub(crate) fn checked(
    members: Option<Arc<[u64]>>,
    seed: impl IntoIterator<Item = u64>,
) -> Result<SeededSet, String> {
    let members = members.ok_or("only a finite subtraction set takes a seed")?;
    let (seed, largest): (Arc<[u64]>, u64) =
        (seed.into_iter().take(SET_MEMBERS + 1).collect(), members[members.len() - 1]);
    match seed.len() {
        0 => Err("the seed is empty".to_owned()),
        len if len as u64 > largest => {
            Err(format!("the seed is too long: no move reaches more than {largest} heaps below 0"))
        }
        len if len > SET_MEMBERS => Err(format!("the seed is over the limit of {SET_MEMBERS} values")),
        _ => Ok(SeededSet { members, seed }),
    }
}

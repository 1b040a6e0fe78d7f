//! Reading, checking and printing finite sets.

use std::sync::Arc;

use crate::error::excerpt;
use crate::limits::SET_MEMBERS;
use crate::number::natural::parse_u64;
use crate::spec::Set;
use crate::text::list;

pub(super) fn parse(text: &str) -> Result<Arc<[u64]>, String> {
    let (body, closers) = list::open(text);
    let body = list::close(body, &closers).ok_or_else(|| {
        let count = |brackets: [char; 3]| text.matches(brackets).count();
        match count(['(', '{', '[']) == count([')', '}', ']']) && !text.trim_end().ends_with([')', '}', ']'])
            || text.contains("=>")
        {
            true => "more text follows the set",
            false => "its brackets do not match",
        }
    })?;
    let mut members: Vec<u64> = Vec::new();
    for line in body.lines() {
        list::items(line)?.try_for_each(|item| add(item, &mut members))?;
    }
    checked(members)
}

/// The arguments of CGSuite's `Subtraction([2,3], allbut => true)` without that keyword, and whether it is true.
pub(super) fn without_keyword(arguments: &str) -> (String, bool) {
    let split = || {
        let (set, keyword) = arguments.strip_suffix(')')?.rsplit_once(',')?;
        let (name, value) = keyword.split_once("=>")?;
        Some((format!("{set})"), value.trim().parse().ok()?))
            .filter(|_| name.trim().eq_ignore_ascii_case("allbut"))
    };
    split().unwrap_or_else(|| (arguments.to_owned(), false))
}

/// The start of a set, as in `sub:1,4,9/upto:15`. `members` are those of a finite set.
pub(super) fn start(members: Option<Arc<[u64]>>, last: &str) -> Result<Set, String> {
    match (members.ok_or("only a list of members takes /upto:")?, parse_u64(last.trim())?) {
        (members, last) if members.last() <= Some(&last) => Ok(Set::Start(members, last)),
        (_, last) => Err(format!("a member is above {last}")),
    }
}

/// Adds a member, or a range of them.
pub(crate) fn add(item: &str, members: &mut Vec<u64>) -> Result<(), String> {
    if item.contains("...") || item.contains('…') || item.ends_with("dots") {
        return Err("an ellipsis does not say how the set goes on; write a range such as 1..9".to_owned());
    }
    let (first, last) = match item.split_once("..") {
        Some((first, last)) => (member(first)?, member(last.strip_prefix('=').unwrap_or(last))?),
        None if item.is_empty() => return Ok(()),
        None => member(item).map(|only| (only, only))?,
    };
    let beyond_first = last.checked_sub(first).ok_or_else(|| format!("the range {item} runs backwards"))?;
    if beyond_first >= SET_MEMBERS.saturating_sub(members.len()) as u64 {
        return Err(too_many());
    }
    members.extend(first..=last);
    Ok(())
}

fn member(text: &str) -> Result<u64, String> {
    if text.len() > 1 && text.starts_with('0') {
        return Err(format!(
            "{:?} starts with 0; commas part members here, so write 1024, not 1,024",
            excerpt(text)
        ));
    }
    parse_u64(text).map_err(|reason| format!("member {:?}: {reason}", excerpt(text)))
}

/// The members in ascending order, without repeats.
pub(crate) fn checked(members: impl IntoIterator<Item = u64>) -> Result<Arc<[u64]>, String> {
    let mut members: Vec<u64> = members.into_iter().take(SET_MEMBERS + 1).collect();
    if members.len() > SET_MEMBERS {
        return Err(too_many());
    }
    members.sort_unstable();
    members.dedup();
    match members.first() {
        None => Err("the set is empty".to_owned()),
        Some(0) => Err("0 cannot be a member: taking 0 tokens does not shrink the heap".to_owned()),
        Some(_) => Ok(members.into()),
    }
}

pub(crate) fn too_many() -> String {
    format!("the set is over the limit of {SET_MEMBERS} members")
}

pub(crate) fn print(prefix: &str, members: &[u64]) -> String {
    let mut text = prefix.to_owned();
    for (index, &member) in members.iter().enumerate() {
        text.push(if index == 0 { ':' } else { ',' });
        text.push_str(itoa::Buffer::new().format(member));
    }
    text
}

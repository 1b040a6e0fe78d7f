//! Families of rules, and their shards.

use std::collections::HashSet;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use super::combinations;
use super::linear::Linear;
use super::list::List;
use crate::error::{Error, Result};
use crate::games::Ruleset;
use crate::games::spelling::{self, code, seed, set};
use crate::limits::{FAMILY_RULES, SET_MEMBERS};
use crate::number::natural::parse_u64;
use crate::text::lines::open;

/// An ordered family of rules, which yields their texts one at a time.
///
/// - `0.?7?` is a code with `?` for any octal digit, the last varying fastest. Before the point, `?` is 0 or 4.
///   Likewise `x` is any hexadecimal digit, and before the point 0, 4, 8 or C.
/// - In a seed, as in `sub:2,3/seed:?,?,?`, `?` is 0 or 1.
/// - `subsets:M` is every subtraction set whose largest member is M. The set at index i holds k < M if bit k − 1 of
///   i is set.
/// - A file has one rule on each line; an iterator of texts collects into one too.
///
/// ```
/// use grundy::Family;
///
/// let rules: Result<Vec<String>, _> = "subsets:3".parse::<Family>()?.shard(2, 2)?.collect();
/// assert_eq!(rules?, ["sub:1,3", "sub:1,2,3"]);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(derive_more::Debug)]
#[debug("Family({:?} rules)", self.remaining())]
pub struct Family {
    source: Source,
    /// The index of the next rule to yield, and the distance to the one after.
    next: u64,
    stride: u64,
}

enum Source {
    Pattern(String),
    Subsets(u32),
    /// The largest member, and the number of members.
    Sized(u64, u64),
    Linear(Linear),
    /// With the standard forms and the number of rules so far.
    Distinct(Box<Family>, HashSet<String>, u64),
    Listed(Vec<String>),
    File(List),
}

impl Family {
    fn new(source: Source) -> Self {
        Self { source, next: 0, stride: 1 }
    }

    /// Those sets of `subsets:M`, for this `largest` member M, that have `size` members.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] unless 1 ≤ `size` ≤ `largest`, and [`Error::LimitExceeded`] for over 2^40 sets or a
    /// million members.
    pub fn subsets(largest: u64, size: u64) -> Result<Self> {
        if !(1..=largest).contains(&size) {
            return Err(Error::argument(format!(
                "no set of {size} members has the largest member {largest}"
            )));
        }
        if size > SET_MEMBERS as u64 {
            return Err(Error::limit("the size of a set", SET_MEMBERS as u64));
        }
        Self::new(Source::Sized(largest, size)).within_limit()
    }

    /// The sets of a `pattern` such as `sub:a,b,2a+b+1`, for all 1 ≤ a < b < c ≤ `max`, the last letter varying fastest.
    /// A seed may follow, as in `sub:a,b,a+b/seed:zeros`. Each set takes as much of its end as its moves reach.
    ///
    /// ```
    /// use grundy::Family;
    ///
    /// let rules: Result<Vec<String>, _> = Family::linear("sub:a,b,a+b", 3)?.collect();
    /// assert_eq!(rules?, ["sub:1,2,3", "sub:1,3,4", "sub:2,3,5"]);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidRule`] for a bad pattern or too small a `max`, and [`Error::LimitExceeded`] for over 2^40 sets.
    pub fn linear(pattern: &str, max: u64) -> Result<Self> {
        let linear = Linear::new(pattern, max).map_err(|reason| Error::rule(pattern, reason))?;
        Self::new(Source::Linear(linear)).within_limit()
    }

    fn within_limit(self) -> Result<Self> {
        let too_many = Error::limit("the number of rules in a family", FAMILY_RULES);
        if self.remaining() > Some(FAMILY_RULES) { Err(too_many) } else { Ok(self) }
    }

    /// Only the first code of each [standard form](Ruleset::standard_form), and the first spelling of any other game.
    /// It remembers those, at about a hundred bytes each.
    ///
    /// ```
    /// use grundy::Family;
    ///
    /// assert_eq!("0.???".parse::<Family>()?.distinct().count(), 292);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    #[must_use]
    pub fn distinct(self) -> Self {
        Self::new(Source::Distinct(Box::new(self), HashSet::new(), 0))
    }

    /// The rules in a file, which is read as they are needed. Blank lines, `#` comments and a header such as
    /// `rule` are skipped.
    ///
    /// # Errors
    /// [`Error::Io`] if it cannot be opened. Later errors, and that of a file with no rules, come from the iterator.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_reader(open(path.as_ref())?, path)
    }

    /// The same from anywhere. Errors call the source by `name`.
    ///
    /// # Errors
    /// As for [`from_file`](Self::from_file).
    pub fn from_reader(reader: impl Read + Send + Sync + 'static, name: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::new(Source::File(List::new(reader, name.as_ref()))))
    }

    /// Shard `index` of `count`, counted from 1: the rule at that place and every `count`-th after it.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] unless 1 ≤ `index` ≤ `count`.
    pub fn shard(self, index: u64, count: u64) -> Result<Self> {
        if !(1..=count).contains(&index) {
            return Err(Error::argument(format!(
                "there is no shard {index} of {count}; shards count from 1"
            )));
        }
        let next = self.next.saturating_add(self.stride.saturating_mul(index - 1));
        Ok(Self { next, stride: self.stride.saturating_mul(count), ..self })
    }

    /// The number of rules still to come, if it is known.
    pub(super) fn remaining(&self) -> Option<u64> {
        let size = match &self.source {
            Source::Pattern(pattern) => pattern_size(pattern),
            Source::Subsets(largest) => 1 << (largest - 1),
            Source::Sized(largest, size) => combinations::count(largest - 1, size - 1),
            Source::Linear(linear) => linear.len(),
            Source::Listed(rules) => rules.len() as u64,
            Source::File(..) | Source::Distinct(..) => return None,
        };
        Some(size.saturating_sub(self.next).div_ceil(self.stride))
    }
}

/// For each wildcard, from the last: its place in the text and the digits that it stands for.
fn wildcards(pattern: &str) -> impl Iterator<Item = (usize, &'static str)> {
    let is_seeded = seed::split(pattern).is_some();
    pattern.rmatch_indices(['?', 'x', 'X']).map(move |(place, wildcard)| match (place, wildcard) {
        _ if is_seeded => (place, "01"),
        (_, "?") if pattern[place + 1..].starts_with('.') || place == 0 => (place, "04"),
        _ if pattern[place + 1..].starts_with('.') || place == 0 => (place, "048C"),
        (_, "?") => (place, "01234567"),
        _ => (place, "0123456789ABCDEF"),
    })
}

fn pattern_size(pattern: &str) -> u64 {
    wildcards(pattern).fold(1, |size, (_, digits)| size.saturating_mul(digits.len() as u64))
}

fn fill(pattern: &str, mut index: u64) -> String {
    let mut rule = pattern.to_owned();
    for (place, digits) in wildcards(pattern) {
        let choice = (index % digits.len() as u64) as usize;
        rule.replace_range(place..=place, &digits[choice..=choice]);
        index /= digits.len() as u64;
    }
    rule
}

/// The rule at `index` among those with a new standard form. One that does not parse counts as new.
fn distinct_rule(
    family: &mut Family,
    (seen, read): (&mut HashSet<String>, &mut u64),
    index: u64,
) -> Option<Result<String>> {
    let standard = |game: Ruleset| game.standard_form().map_or(game, |(standard, _)| standard).to_string();
    family.find(|rule| {
        let Ok(rule) = rule else { return true };
        *read += u64::from(rule.parse().map_or(true, |game| seen.insert(standard(game))));
        *read > index
    })
}

impl Iterator for Family {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Result<String>> {
        if self.remaining() == Some(0) {
            return None;
        }
        let index = self.next;
        self.next = index.saturating_add(self.stride);
        Some(Ok(match &mut self.source {
            Source::Pattern(pattern) => fill(pattern, index),
            Source::Subsets(largest) => {
                let bits = index | 1 << (*largest - 1);
                let members: Vec<u64> =
                    (1..=u64::from(*largest)).filter(|member| bits >> (member - 1) & 1 == 1).collect();
                set::print("sub", &members)
            }
            Source::Sized(largest, size) => {
                let others = combinations::members(*largest - 1, *size - 1, index).map(|member| member + 1);
                let mut members: Vec<u64> = [*largest].into_iter().chain(others).collect();
                members.reverse();
                set::print("sub", &members)
            }
            Source::Linear(linear) => linear.rule(index),
            Source::Distinct(family, seen, read) => return distinct_rule(family, (seen, read), index),
            Source::Listed(rules) => std::mem::take(&mut rules[index as usize]),
            Source::File(list) => {
                let rule = list.rule(index).transpose();
                if !matches!(rule, Some(Ok(_))) {
                    self.source = Source::Listed(Vec::new());
                }
                return rule;
            }
        }))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let remaining = self.remaining().and_then(|remaining| remaining.try_into().ok());
        (remaining.unwrap_or(0), remaining)
    }
}

impl FromStr for Family {
    type Err = Error;

    fn from_str(family: &str) -> Result<Self> {
        let text = family.trim();
        let too_large = || format!("the family is over the limit of {FAMILY_RULES} rules");
        let source = match text.strip_prefix("subsets:").map(|largest| parse_u64(largest.trim())) {
            Some(Ok(0)) => Err("the largest member must be at least 1".to_owned()),
            Some(Ok(largest)) if largest - 1 <= FAMILY_RULES.ilog2().into() => {
                Ok(Source::Subsets(largest as u32))
            }
            Some(largest) => Err(largest.err().unwrap_or_else(too_large)),
            None if Linear::new(text, 3).is_ok() => {
                Err("a family with letters needs their maximum".to_owned())
            }
            None if pattern_size(text) > FAMILY_RULES => Err(too_large()),
            None if seed::split(text).is_some() || text.starts_with("residue:") => {
                spelling::parse(&fill(text, 0))?;
                Ok(Source::Pattern(text.to_owned()))
            }
            None => code::parse(&fill(text, 0))
                .map(|_| Source::Pattern(text.to_owned()))
                .map_err(|reason| format!("{reason}; a family looks like 0.??7, 0.xx or subsets:10")),
        };
        source.map(Self::new).map_err(|reason| Error::rule(family, reason))
    }
}

impl<R: ToString> FromIterator<R> for Family {
    fn from_iter<I: IntoIterator<Item = R>>(rules: I) -> Self {
        Self::new(Source::Listed(rules.into_iter().map(|rule| rule.to_string()).collect()))
    }
}

//! Families of rules, and their shards.

use std::fmt;
use std::io::Read;
use std::path::Path;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::games::spelling::{code, set};
use crate::limits::FAMILY_RULES;
use crate::number::natural::parse_u64;
use crate::text::lines::{Lines, decoded, open};

/// An ordered family of rules, which yields their texts one at a time.
///
/// - `0.?7?` is a code with `?` for any octal digit, the last varying fastest. Before the point, `?` is 0 or 4.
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
pub struct Family {
    source: Source,
    /// The index of the next rule to yield, and the distance to the one after.
    next: u64,
    stride: u64,
}

enum Source {
    Pattern(String),
    Subsets(u32),
    Listed(Vec<String>),
    /// With the number of rules read so far.
    File(Lines<Box<dyn Read + Send + Sync>>, u64),
}

impl Family {
    fn new(source: Source) -> Self {
        Self { source, next: 0, stride: 1 }
    }

    /// The rules in a file, which is read as they are needed. Blank lines and `#` comments are skipped.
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
        let reader: Box<dyn Read + Send + Sync> = Box::new(decoded(reader));
        Ok(Self::new(Source::File(Lines::new(reader, name.as_ref()), 0)))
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

    /// The number of rules still to come, unless they are read from a file.
    pub(super) fn remaining(&self) -> Option<u64> {
        let size = match &self.source {
            Source::Pattern(pattern) => pattern_size(pattern),
            Source::Subsets(largest) => 1 << (largest - 1),
            Source::Listed(rules) => rules.len() as u64,
            Source::File(..) => return None,
        };
        Some(size.saturating_sub(self.next).div_ceil(self.stride))
    }
}

/// For each `?`, from the last: its place in the text and the digits that it stands for.
fn wildcards(pattern: &str) -> impl Iterator<Item = (usize, &'static str)> {
    pattern.rmatch_indices('?').map(|(place, _)| (place, if place == 0 { "04" } else { "01234567" }))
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

/// The rule at `index`, given that `read` rules came before.
fn read_rule(lines: &mut Lines<impl Read>, read: &mut u64, index: u64) -> Result<Option<String>> {
    while let Some(line) = lines.next_line()? {
        *read += 1;
        if *read > index {
            let unquoted = line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
            return Ok(Some(unquoted.unwrap_or(&line).to_owned()));
        }
    }
    if *read == 0 { Err(lines.fault_at(None, "the file holds no rules")) } else { Ok(None) }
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
            Source::Listed(rules) => std::mem::take(&mut rules[index as usize]),
            Source::File(lines, read) => {
                let rule = read_rule(lines, read, index).transpose();
                if !matches!(rule, Some(Ok(_))) {
                    self.source = Source::Listed(Vec::new());
                }
                return rule;
            }
        }))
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
            None if pattern_size(text) > FAMILY_RULES => Err(too_large()),
            None => code::parse(&fill(text, 0))
                .map(|_| Source::Pattern(text.to_owned()))
                .map_err(|reason| format!("{reason}; a family looks like 0.??7 or subsets:10")),
        };
        source.map(Self::new).map_err(|reason| Error::rule(family, reason))
    }
}

impl<R: ToString> FromIterator<R> for Family {
    fn from_iter<I: IntoIterator<Item = R>>(rules: I) -> Self {
        Self::new(Source::Listed(rules.into_iter().map(|rule| rule.to_string()).collect()))
    }
}

impl fmt::Debug for Family {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Family").field("remaining", &self.remaining()).finish_non_exhaustive()
    }
}

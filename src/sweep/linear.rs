//! Families of subtraction sets whose members are sums of multiples of a, b and c, such as `sub:a,b,a+b`.

use super::combinations;
use crate::error::excerpt;
use crate::games::spelling::{seed, set};
use crate::limits::SET_MEMBERS;
use crate::number::natural::parse_u64;

const LETTERS: [char; 3] = ['a', 'b', 'c'];

pub(super) struct Linear {
    /// For each member: the multiple of each letter, and a constant.
    members: Vec<[u64; LETTERS.len() + 1]>,
    letters: usize,
    /// The text after `/seed:`.
    seed: Option<String>,
    max: u64,
}

impl Linear {
    pub(super) fn new(pattern: &str, max: u64) -> Result<Self, String> {
        let (pattern, seed) =
            seed::split(pattern).map_or((pattern, None), |(set, seed)| (set, Some(seed.to_owned())));
        if seed.as_deref().map(|seed| seed::values(seed, 1)).transpose()?.is_some_and(|seed| seed.is_empty())
        {
            return Err("the seed is empty".to_owned());
        }
        let pattern: String = pattern.to_lowercase().split_whitespace().collect();
        let list = pattern.strip_prefix("sub:").ok_or("a family with a maximum looks like sub:a,b,a+b")?;
        let list = list.strip_prefix('{').and_then(|list| list.strip_suffix('}')).unwrap_or(list);
        if list.split(',').nth(SET_MEMBERS).is_some() {
            return Err(set::too_many());
        }
        let members: Vec<_> =
            list.split(',').map(|member| multiples(member, max)).collect::<Result<_, _>>()?;
        let is_used = |letter: &usize| members.iter().any(|member| member[*letter] > 0);
        let letters = (0..LETTERS.len()).filter(is_used).count();
        if letters == 0 || !(0..letters).all(|letter| is_used(&letter)) {
            return Err("its letters must be a, or a and b, or a, b and c".to_owned());
        }
        if max < letters as u64 {
            return Err(format!("{letters} different letter(s) need a maximum of at least {letters}"));
        }
        Ok(Self { members, letters, seed, max })
    }

    pub(super) fn len(&self) -> u64 {
        combinations::count(self.max, self.letters as u64)
    }

    /// The last letter varies fastest. Counted down from the maximum, that is the reverse of binary order.
    pub(super) fn rule(&self, index: u64) -> String {
        let mut values = [1; LETTERS.len() + 1];
        let below = combinations::members(self.max, self.letters as u64, self.len() - 1 - index);
        values.iter_mut().zip(below).for_each(|(value, below)| *value = self.max - below);
        let member = |multiples: &[u64; _]| {
            multiples.iter().zip(values).map(|(multiple, value)| multiple * value).sum()
        };
        let members = set::checked(self.members.iter().map(member)).expect("they are few, and positive");
        let Some(seed) = &self.seed else { return set::print("sub", &members) };
        let largest = members[members.len() - 1];
        let seed = seed::values(seed, largest).expect("it was read at the start");
        // No move reaches the values before these.
        let reached = &seed[seed.len().saturating_sub(largest.try_into().unwrap_or(usize::MAX))..];
        set::print("sub", &members) + &set::print("/seed", reached)
    }
}

fn multiples(member: &str, max: u64) -> Result<[u64; LETTERS.len() + 1], String> {
    let (mut multiples, mut largest) = ([0; _], 0_u64);
    for term in member.split('+') {
        let letter = LETTERS.iter().position(|&letter| term.ends_with(letter));
        let number =
            if letter.is_some() { term[..term.len() - 1].trim_end_matches(['*', '·']) } else { term };
        let multiple = if letter.is_some() && term.len() == 1 { Ok(1) } else { parse_u64(number) };
        let multiple = multiple.ok().filter(|&multiple| multiple > 0).ok_or_else(|| {
            format!("the member {:?} is no sum of positive terms such as a, 2b and 1", excerpt(member))
        })?;
        largest = (multiple
            .checked_mul(letter.map_or(1, |_| max))
            .and_then(|term| largest.checked_add(term)))
        .ok_or_else(|| format!("the member {:?} goes over the limit of {}", excerpt(member), u64::MAX))?;
        multiples[letter.unwrap_or(LETTERS.len())] += multiple;
    }
    Ok(multiples)
}

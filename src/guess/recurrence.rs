//! Recurrences as for regular sequences (Allouche and Shallit).
//!
//! The subsequences g(k^e·n + r) are tried in order. Each is a combination of 1, n and the earlier ones that were kept, or else it is
//! kept too, and is split into k more. If none is left to try, the recurrences decide the whole sequence.

use std::collections::BTreeSet;
use std::fmt;

use super::chance::Chance;
use super::linear::relation;

/// The most subsequences that are kept.
const MOST_KEPT: usize = 30;

/// A recurrence may fail for the first of so many parts of the fitted terms.
const SKIPPED_PART: u64 = 16;

/// What a recurrence is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    One,
    Index,
    /// g(modulus·n + residue).
    Term {
        modulus: u64,
        residue: u64,
    },
}

/// g(modulus·n + residue) as a combination of earlier such terms, of n and of 1. It prints as `g(4n+3) = 2g(2n+1) - g(n)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Recurrence {
    /// A power of 2 or 3.
    pub modulus: u64,
    /// It is below the modulus.
    pub residue: u64,
    /// The first n for which it holds.
    pub from: u64,
    /// The terms of the second half that it predicts, which are all that it speaks of.
    pub confirmed: u64,
    /// Whether it fails for some smaller n.
    starts_late: bool,
    /// The right side is these multiples, over the denominator.
    multiples: Vec<(i128, Part)>,
    denominator: i128,
}

/// The recurrences in a base, and whether they decide the sequence. The terms start with g(first).
pub(super) fn find(terms: &[u64], first: u64, base: u64, chance: &Chance) -> (Vec<Recurrence>, bool) {
    let mut search =
        Search { terms, first, kept: vec![Part::One, Part::Index, Part::Term { modulus: 1, residue: 0 }] };
    let mut waiting = BTreeSet::from_iter((0..base).map(|residue| (base, residue)));
    let (mut found, mut are_complete) = (Vec::new(), true);
    while let Some((modulus, residue)) = waiting.pop_first() {
        let [half, end] = [terms.len() / 2, terms.len()]
            .map(|len| (first + len as u64).saturating_sub(residue).div_ceil(modulus));
        if half < first.saturating_add(search.kept.len() as u64) {
            return (found, false);
        }
        match search.recurrence(modulus, residue, half, end) {
            Some(recurrence) => {
                let places = (half..end).map(|n| (modulus * n + residue - first) as usize);
                let is_near = |(_, part): &(i128, Part)| matches!(part, Part::Term { modulus: other, .. } if *other == modulus);
                let counts =
                    chance.rules_out_terms(places, recurrence.multiples.iter().any(is_near), MOST_KEPT);
                are_complete &= counts;
                found.extend(counts.then_some(recurrence));
            }
            None if search.kept.len() < MOST_KEPT => {
                search.kept.push(Part::Term { modulus, residue });
                waiting.extend((0..base).map(|digit| (modulus * base, digit * modulus + residue)));
            }
            None => are_complete = false,
        }
    }
    (found, are_complete)
}

struct Search<'a> {
    terms: &'a [u64],
    first: u64,
    kept: Vec<Part>,
}

impl Search<'_> {
    fn at(&self, part: Part, n: u64) -> u64 {
        match part {
            Part::One => 1,
            Part::Index => n,
            Part::Term { modulus, residue } => self.terms[(modulus * n + residue - self.first) as usize],
        }
    }

    /// One that is fitted on the n below `half`, and holds to the `end`.
    fn recurrence(&self, modulus: u64, residue: u64, half: u64, end: u64) -> Option<Recurrence> {
        let own = Part::Term { modulus, residue };
        let start = self.first + (half - self.first).div_ceil(SKIPPED_PART);
        let entry = |n: u64, column: usize| self.at(*self.kept.get(column).unwrap_or(&own), n);
        let mut factors = relation(self.kept.len() + 1, start..half, entry)?;
        let denominator = factors.pop()?;
        let multiples = factors.iter().zip(&self.kept).rev().filter(|(factor, _)| **factor != 0);
        let multiples = Vec::from_iter(multiples.map(|(factor, &part)| (-factor, part)));

        let right_side = |n: u64| {
            multiples.iter().map(|&(factor, part)| factor * i128::from(self.at(part, n))).sum::<i128>()
        };
        let fails = |&n: &u64| right_side(n) != denominator * i128::from(self.at(own, n));
        let from = (self.first..end).rfind(fails).map_or(self.first, |n| n + 1);
        let starts_late = from > self.first;
        (from <= start).then_some(Recurrence {
            modulus,
            residue,
            from,
            confirmed: end - half,
            starts_late,
            multiples,
            denominator,
        })
    }
}

impl fmt::Display for Part {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::One => write!(formatter, "1"),
            Self::Index => write!(formatter, "n"),
            Self::Term { modulus: 1, .. } => write!(formatter, "g(n)"),
            Self::Term { modulus, residue: 0 } => write!(formatter, "g({modulus}n)"),
            Self::Term { modulus, residue } => write!(formatter, "g({modulus}n+{residue})"),
        }
    }
}

impl fmt::Display for Recurrence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut sum = String::new();
        for &(factor, part) in &self.multiples {
            sum += if sum.is_empty() { ["", "-"] } else { [" + ", " - "] }[usize::from(factor < 0)];
            sum += &match (factor.abs(), part) {
                (1, _) => part.to_string(),
                (size, Part::One) => size.to_string(),
                (size, _) => format!("{size}{part}"),
            };
        }
        write!(formatter, "{} = ", Part::Term { modulus: self.modulus, residue: self.residue })?;
        match (self.multiples.len(), self.denominator) {
            (0, _) => write!(formatter, "0"),
            (_, 1) => write!(formatter, "{sum}"),
            (1, denominator) => write!(formatter, "{sum}/{denominator}"),
            (_, denominator) => write!(formatter, "({sum})/{denominator}"),
        }?;
        if self.starts_late { write!(formatter, " for n >= {}", self.from) } else { Ok(()) }
    }
}

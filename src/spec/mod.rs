//! The built-in rules as plain data: where the games and the engines meet.

pub(crate) mod cone;
pub(crate) mod earlier;

use std::iter::successors;
use std::sync::Arc;

use crate::error::{Error, Result};
use earlier::Earlier;

/// A built-in game's rule.
#[derive(Clone, Debug)]
pub enum Spec {
    Code(Code),
    Subtraction(Set),
    Seeded(SeededSet),
    /// Finite codes, of which heap n moves by the one at n modulo their number.
    Residues(Arc<[Code]>),
    /// A finite code that leaves at most two heaps.
    Splits(Code, Condition),
    ByValue(ValueRule),
    Sequence(Sequence),
    /// The amounts that may not be taken, ascending.
    AllBut(Arc<[u64]>),
    Nondivisor,
    Nontotient,
}

impl Spec {
    /// The codes that its moves come from, if any.
    pub(crate) fn codes(&self) -> &[Code] {
        match self {
            Self::Code(code) | Self::Splits(code, _) => std::slice::from_ref(code),
            Self::Residues(codes) => codes,
            _ => &[],
        }
    }

    /// The most heaps that a move by those leaves.
    pub(crate) fn most_parts(&self) -> usize {
        self.codes().iter().map(Code::most_parts).max().unwrap_or(0)
    }

    /// The number of repeating digits or of residues, and otherwise 1.
    pub(crate) fn cycle(&self) -> usize {
        self.codes().iter().map(|code| code.repeating.len()).fold(self.codes().len().max(1), usize::max)
    }

    /// The last heap whose moves are known.
    pub(crate) fn last_heap(&self) -> u64 {
        if let Self::Subtraction(Set::Start(_, last)) = self { *last } else { u64::MAX }
    }

    /// Refuses a heap whose moves are not known.
    pub(crate) fn admit(&self, heap: u64) -> Result<()> {
        let last = self.last_heap();
        if heap > last { Err(Error::BeyondSet { heap, last }) } else { Ok(()) }
    }

    /// The members of a finite set, with or without a seed.
    pub(crate) fn finite_members(&self) -> Option<&[u64]> {
        let (Self::Subtraction(Set::Finite(members)) | Self::Seeded(SeededSet { members, .. })) = self else {
            return None;
        };
        Some(members)
    }
}

/// The most heaps that one move may leave.
pub(crate) const MOST_PARTS: usize = 4;

/// What may be left after taking a given number of tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Digit {
    /// Bit i: the rest may be left as exactly i nonempty heaps.
    pub(crate) bits: u8,
    pub(crate) unequal: bool,
}

impl Digit {
    const SUBTRACT: Self = Self { bits: 3, unequal: false };

    pub(crate) fn leaves(self, parts: usize) -> bool {
        self.bits >> parts & 1 == 1
    }

    pub(crate) fn most_parts(self) -> usize {
        self.bits.max(1).ilog2() as usize
    }
}

/// A take-and-break code in its shortest form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Code {
    /// Indexed by place: the digit before the point is at 0.
    pub(crate) digits: Vec<Digit>,
    /// What follows `digits` for ever; empty for a finite code.
    pub(crate) repeating: Vec<Digit>,
}

impl Code {
    /// `digits` starts before the point.
    pub(crate) fn new(mut digits: Vec<Digit>, mut repeating: Vec<Digit>) -> Self {
        repeating.truncate(least_period(&repeating));
        if repeating.is_empty() {
            repeating.push(Digit::default());
        }
        while digits.len() > 1 && digits.last() == repeating.last() {
            digits.pop();
            repeating.rotate_right(1);
        }
        if repeating == [Digit::default()] {
            repeating.clear();
        }
        Self { digits, repeating }
    }

    pub(crate) fn digit(&self, place: usize) -> Digit {
        match place.checked_sub(self.digits.len()) {
            None => self.digits[place],
            Some(_) if self.repeating.is_empty() => Digit::default(),
            Some(past) => self.repeating[past % self.repeating.len()],
        }
    }

    pub(crate) fn all_digits(&self) -> impl Iterator<Item = Digit> {
        self.digits.iter().chain(&self.repeating).copied()
    }

    pub(crate) fn most_parts(&self) -> usize {
        self.all_digits().map(Digit::most_parts).max().unwrap_or(0)
    }

    pub(crate) fn is_octal(&self) -> bool {
        self.repeating.is_empty() && self.all_digits().all(|digit| digit.bits < 8 && !digit.unequal)
    }

    /// The places in `digits` whose digit may leave exactly `parts` heaps.
    pub(crate) fn places_leaving(&self, parts: usize) -> impl Iterator<Item = usize> {
        (0..self.digits.len()).filter(move |&place| self.digits[place].leaves(parts))
    }

    /// The parity that the places of all splits in two share, if they do.
    pub(crate) fn split_parity(&self) -> Option<usize> {
        Self::shared_split_parity(std::slice::from_ref(self))
    }

    pub(crate) fn shared_split_parity(codes: &[Self]) -> Option<usize> {
        let mut places = codes.iter().flat_map(|code| code.places_leaving(2));
        let parity = places.next()? % 2;
        let shared = places.all(|place| place % 2 == parity);
        (shared && codes.iter().all(|code| code.repeating.is_empty() && code.most_parts() <= 2))
            .then_some(parity)
    }

    /// The same game as a subtraction or all-but game where it is one, since those have better engines.
    pub(crate) fn spec(&self) -> Spec {
        let places = |wanted: Digit| {
            (1..self.digits.len())
                .filter(|&place| self.digits[place] == wanted)
                .map(|place| place as u64)
                .collect()
        };
        let subtracts = self.all_digits().all(|digit| digit.bits == 0 || digit == Digit::SUBTRACT);
        match self.repeating.as_slice() {
            [] if subtracts => Spec::Subtraction(Set::Finite(places(Digit::SUBTRACT))),
            [_] if subtracts => Spec::AllBut(places(Digit::default())),
            _ => Spec::Code(self.clone()),
        }
    }
}

/// The length of the shortest block that makes up the list.
pub(crate) fn least_period<T: PartialEq>(items: &[T]) -> usize {
    let len = items.len();
    (1..len)
        .find(|&period| len.is_multiple_of(period) && items[period..] == items[..len - period])
        .unwrap_or(len)
}

/// The members of a set, ascending.
pub(crate) type Members = Box<dyn Iterator<Item = u64> + Send + Sync>;

/// A subtraction set that has a spelling.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Set {
    /// Ascending, without 0.
    Finite(Arc<[u64]>),
    /// The members up to this number of a set that goes on. Larger heaps have no known value.
    Start(Arc<[u64]>, u64),
    Squares,
    Cubes,
    Triangular,
    Fibonacci,
    Factorials,
    Primes,
    PowersOfTwo,
}

impl Set {
    /// An infinite set ends where `u64` does.
    pub(crate) fn members(&self) -> Members {
        match self.clone() {
            Self::Finite(members) | Self::Start(members, _) => {
                Box::new((0..members.len()).map(move |index| members[index]))
            }
            Self::Squares => Box::new((1_u64..).map_while(|root| root.checked_pow(2))),
            Self::Cubes => Box::new((1_u64..).map_while(|root| root.checked_pow(3))),
            Self::Triangular => running(0, u64::checked_add),
            Self::Factorials => running(1, u64::checked_mul),
            Self::Fibonacci => {
                let pairs = successors(Some((1_u64, 1)), |&(low, high)| Some((high, low.checked_add(high)?)));
                Box::new(pairs.map(|(_, high)| high))
            }
            Self::Primes => Box::new(primal::Primes::all().map(|prime| prime as u64)),
            Self::PowersOfTwo => Box::new((0..u64::BITS).map(|exponent| 1 << exponent)),
        }
    }
}

/// The running totals of 1, 2, 3, … under `combine`.
fn running(start: u64, combine: fn(u64, u64) -> Option<u64>) -> Members {
    Box::new((1..).scan(start, move |total, next| {
        *total = combine(*total, next)?;
        Some(*total)
    }))
}

/// A finite set, and the values of the heaps just below 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SeededSet {
    pub(crate) members: Arc<[u64]>,
    /// That of heap −1 is the last.
    pub(crate) seed: Arc<[u64]>,
}

impl SeededSet {
    /// The values of a heap's moves into the seed.
    pub(crate) fn seed_options(&self, heap: u64) -> impl Iterator<Item = u64> {
        let longer = &self.members[self.members.partition_point(|&taken| taken <= heap)..];
        longer.iter().map_while(move |taken| {
            Some(self.seed[(self.seed.len() as u64).checked_sub(taken - heap)? as usize])
        })
    }
}

/// A caller's code, of which nothing is known.
#[derive(derive_more::Debug)]
#[debug("..")]
pub struct Closure<F: ?Sized>(pub(crate) Arc<F>);

/// A caller's subtraction set. Nothing has checked that it ascends.
pub(crate) type Sequence = Closure<dyn Fn() -> Members + Send + Sync>;

/// Whether a heap may be split into these parts, the smaller first.
pub(crate) type Condition = Closure<dyn Fn(u64, u64) -> bool + Send + Sync>;

pub(crate) type ValueRule = Closure<dyn Fn(u64, &mut Earlier) + Send + Sync>;

impl<F: ?Sized> Clone for Closure<F> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

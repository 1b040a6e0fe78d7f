//! The moves of a game, read from its canonical spelling, and the classes of its heaps.

use std::ops::Range;

use crate::Error;

/// The most that a move may take. A window of that many values is kept.
const MAX_TAKE: usize = 1 << 26;

/// The most that a code that splits may take. The spine keeps 64 kB for each place.
const MAX_SPLITTING_PLACES: usize = 1_000;

#[derive(Clone, Debug, Default)]
pub struct Rule {
    /// `takes[k]`: the numbers of tokens whose taking may leave exactly k nonempty heaps, ascending.
    pub takes: [Vec<usize>; 5],
    /// The places with `!`, whose heaps must differ.
    pub unequal: Vec<usize>,
    /// The places of the digits that repeat, if any do. The lists have only their first round.
    pub repeating: Option<Range<usize>>,
    /// A set's values for the heaps just below 0.
    pub seed: Vec<usize>,
}

impl Rule {
    pub fn parse(text: &str) -> Result<Self, Error> {
        let rule = text.strip_prefix("sub:").map_or_else(|| Self::code(text), Self::subtraction_set);
        let unknown = || format!("the rule `{text:.60}` is no code or finite set in canonical spelling");
        let rule = rule.ok_or_else(|| Error::Unreadable(unknown()))?;
        let limit = if rule.most_heaps() > 1 { MAX_SPLITTING_PLACES } else { MAX_TAKE };
        ensure!(rule.largest_take() <= limit, Unreadable, "a move takes over {limit} tokens");
        Ok(rule)
    }

    fn subtraction_set(text: &str) -> Option<Self> {
        let numbers =
            |list: &str| list.split(',').map(|number| number.parse().ok()).collect::<Option<Vec<usize>>>();
        let (members, seed) = match text.split_once("/seed:") {
            Some((members, seed)) => (numbers(members)?, numbers(seed)?),
            None => (numbers(text)?, Vec::new()),
        };
        let valid = members[0] > 0 && members.is_sorted_by(|a, b| a < b);
        let takes = [members.clone(), members, vec![], vec![], vec![]];
        valid.then(|| Self { takes, seed, ..Self::default() })
    }

    fn code(text: &str) -> Option<Self> {
        let (fixed, block) = text.strip_suffix(']').map_or(Some((text, "")), |text| text.split_once('['))?;
        let mut symbols = fixed.chars().chain(block.chars()).peekable();
        let (mut rule, mut place) = (Self::default(), 0);
        while let Some(symbol) = symbols.next() {
            let digit = symbol.to_digit(32).filter(|digit| place > 0 || digit % 4 == 0)?;
            (0..5).filter(|heaps| digit >> heaps & 1 == 1).for_each(|heaps| rule.takes[heaps].push(place));
            rule.unequal.extend(symbols.next_if_eq(&'!').map(|_| place));
            if place == 0 {
                symbols.next_if_eq(&'.')?;
            }
            place += 1;
        }
        if fixed != text {
            let is_whole = fixed.contains('.') && block.starts_with(|first: char| first.is_digit(32));
            rule.repeating = Some(is_whole.then(|| place - block.replace('!', "").len()..place)?);
        }
        (place > 0).then_some(rule)
    }

    /// The finite rule that has the same moves from the heaps below `end`.
    pub fn unrolled(&self, end: usize) -> Self {
        let mut rule = Self { repeating: None, ..self.clone() };
        let Some(block) = &self.repeating else { return rule };
        for places in rule.takes.iter_mut().chain([&mut rule.unequal]) {
            let later = (block.end..end)
                .filter(|place| places.contains(&(block.start + (place - block.end) % block.len())));
            places.extend(later.collect::<Vec<_>>());
        }
        rule
    }

    /// The values of a heap's moves into the seed.
    pub fn seed_options(&self, heap: usize) -> impl Iterator<Item = usize> {
        let longer = &self.takes[1][self.takes[1].partition_point(|&take| take <= heap)..];
        longer.iter().map_while(move |take| Some(self.seed[self.seed.len().checked_sub(take - heap)?]))
    }

    /// t, or 1 if that is more.
    pub fn largest_take(&self) -> usize {
        self.takes.iter().flatten().fold(1, |largest, &take| largest.max(take))
    }

    /// The most heaps that a move leaves.
    pub fn most_heaps(&self) -> usize {
        self.takes.iter().rposition(|takes| !takes.is_empty()).unwrap_or(0)
    }
}

/// Rare and common, such that a split into two common heaps has a rare value.
#[derive(Clone, Copy)]
pub struct Classes {
    mask: usize,
    parity: Option<usize>,
}

impl Classes {
    /// No short cut: every heap is rare.
    pub const ALL_RARE: Self = Self { mask: 0, parity: None };

    /// `None` if some split in two takes a number of the other parity.
    pub fn new(rule: &Rule, mask: usize, parity: Option<usize>) -> Option<Self> {
        let valid = parity.is_none_or(|parity| rule.takes[2].iter().all(|take| take % 2 == parity));
        valid.then_some(Self { mask, parity })
    }

    pub fn is_rare(self, heap: usize, value: usize) -> bool {
        let ones = (value & self.mask).count_ones() as usize;
        (ones + self.parity.map_or(0, |parity| heap ^ parity)).is_multiple_of(2)
    }
}

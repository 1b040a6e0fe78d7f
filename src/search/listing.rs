//! A position's options, as a game lists them and as a search holds them.

use std::hash::Hash;

use super::known::{Known, Question};
use super::memory::{Memory, Part};
use crate::error::{Error, Result};
use crate::run::budget::Budget;

/// An option is looked up this many options after it was listed, when its entries have reached the cache.
const LAG: usize = 2;

/// An option's cost rises by this share for each smaller value that must be ruled out before it can have the one sought.
const HANDICAP_PER_VALUE: f32 = 0.12;

/// It falls by this share if the option was searched before, since some of what follows it is then known.
const HEAD_START: f32 = 0.1;

/// The parts on a line of play, which are numbered in 32 bits.
const MOST_PARTS: usize = u32::MAX as usize / 2;

/// A game, as the search sees it.
pub(crate) trait Rules<P> {
    fn list(&self, from: &P, listing: &mut Listing<'_, '_, P>);

    /// It grows with the work that a position takes, as its number of cells does.
    fn difficulty(&self, position: &P) -> f32;

    /// A second key, which more positions share, and which costs more.
    fn class(&self, _position: &P) -> Option<u128> {
        None
    }
}

/// An option: the parts whose values are not known yet, and a nimber for the others.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    /// Its place in [`Choices::parts`]. The hardest part comes first.
    pub(super) first: u32,
    pub(super) len: u32,
    pub(super) nimber: u32,
    /// The cheapest option is searched first.
    pub(super) cost: f32,
}

/// The options of all positions on a line of play, each position's after those of the one before.
pub(super) struct Choices<P> {
    pub(super) options: Vec<Choice>,
    pub(super) parts: Vec<Part<P>>,
}

impl Choice {
    /// Looks each part up, and folds those whose values are known into the nimber.
    #[inline(always)]
    pub(super) fn recall<P: Clone + Eq + Hash>(&mut self, parts: &mut [Part<P>], memory: &Memory<'_, P>) {
        for index in (self.first..self.first + self.len).rev() {
            if let Some(value) = memory.recall(&mut parts[index as usize]).value() {
                self.nimber ^= value;
                self.remove(index, parts);
            }
        }
    }

    #[inline(always)]
    fn remove<P>(&mut self, index: u32, parts: &mut [Part<P>]) {
        self.len -= 1;
        if index < self.first + self.len {
            parts.swap(index as usize, (self.first + self.len) as usize);
        }
    }

    /// The part to search next, and what to ask of it, in order to answer this question about the option.
    ///
    /// All parts but the hardest need their values. The option then has the value k just if the hardest has k ⊕ nimber.
    #[inline(always)]
    pub(super) fn next(self, question: Question) -> Option<(usize, Question)> {
        let index = (self.first + self.len.checked_sub(1)?) as usize;
        Some(match question {
            Question::Is(value) if self.len == 1 => (index, Question::about(value ^ self.nimber)),
            _ => (index, Question::Value),
        })
    }

    /// Puts the hardest part first, cancels equal parts, and works out the cost.
    pub(super) fn arrange<P: Eq>(&mut self, parts: &mut [Part<P>], rules: &dyn Rules<P>) {
        let own = &mut parts[self.first as usize..][..self.len as usize];
        for part in own.iter_mut().filter(|part| part.difficulty.is_nan()) {
            part.difficulty = rules.difficulty(&part.position);
        }
        if own.len() > 1 {
            own.sort_unstable_by(|one, other| {
                other.difficulty.total_cmp(&one.difficulty).then(one.key.cmp(&other.key))
            });
            self.cancel(parts, rules);
        }
        // A sum of squares favours a move that splits a position evenly.
        let own = &parts[self.first as usize..][..self.len as usize];
        self.cost = own.iter().map(|part| part.difficulty * part.difficulty).sum();
    }

    /// The factor by which the question at hand changes the cost.
    #[inline]
    pub(super) fn handicap<P>(self, question: Question, parts: &[Part<P>]) -> f32 {
        let Some((place, Question::Is(value))) = self.next(question) else { return 1.0 };
        let known = parts[place].known;
        1.0 + HANDICAP_PER_VALUE * known.open_below(value) as f32
            - if known == Known::default() { 0.0 } else { HEAD_START }
    }

    fn cancel<P: Eq>(&mut self, parts: &mut [Part<P>], rules: &dyn Rules<P>) {
        let are_equal = |one: &Part<P>, other: &Part<P>| {
            one.difficulty == other.difficulty
                && (one.key == other.key && (one.key != 0 || one.position == other.position)
                    || rules
                        .class(&one.position)
                        .is_some_and(|class| Some(class) == rules.class(&other.position)))
        };
        let own = &mut parts[self.first as usize..][..self.len as usize];
        let (mut kept, mut index) = (0, 0);
        while index < own.len() {
            if own.get(index + 1).is_some_and(|next| are_equal(&own[index], next)) {
                index += 2;
            } else {
                own.swap(kept, index);
                (kept, index) = (kept + 1, index + 1);
            }
        }
        self.len = kept as u32;
    }
}

/// Takes a position's options, and looks them up as they come. Most questions are answered before the last.
pub(crate) struct Listing<'a, 'b, P> {
    choices: &'a mut Choices<P>,
    memory: &'a Memory<'b, P>,
    budget: &'a mut Budget,
    question: Question,
    known: Known,
    /// The first option that is not looked up yet, and the first part of the option that is being listed.
    recalled: usize,
    first: usize,
    outcome: Result<()>,
    has_enough: bool,
}

impl<'a, 'b, P: Clone + Eq + Hash> Listing<'a, 'b, P> {
    /// Appends the options of a part, and returns what is then known of it. If that answers the question, some may be missing.
    #[inline]
    pub(super) fn run(
        rules: &dyn Rules<P>,
        (part, question): (&Part<P>, Question),
        choices: &'a mut Choices<P>,
        memory: &'a Memory<'b, P>,
        budget: &'a mut Budget,
    ) -> Result<Known> {
        let (recalled, first, known) = (choices.options.len(), choices.parts.len(), part.known);
        let mut listing = Self {
            choices,
            memory,
            budget,
            question,
            known,
            recalled,
            first,
            outcome: Ok(()),
            has_enough: false,
        };
        rules.list(&part.position, &mut listing);
        while !listing.has_enough && listing.recalled < listing.choices.options.len() {
            listing.recall_next();
        }
        listing.outcome.map(|()| listing.known)
    }

    /// Whether no more options are wanted.
    #[inline(always)]
    pub(crate) fn has_enough(&self) -> bool {
        self.has_enough
    }

    /// Runs work of the game's own that may need memory. Its error ends the search.
    pub(crate) fn attempt<T>(&mut self, work: impl FnOnce(&mut Budget) -> Result<T>) -> Option<T> {
        work(self.budget).map_err(|error| (self.outcome, self.has_enough) = (Err(error), true)).ok()
    }

    /// Adds a part to the option that is being listed.
    #[inline(always)]
    pub(crate) fn part(&mut self, position: P, key: u128) {
        if let Memory::Table(buckets, _) = self.memory {
            buckets.prefetch(key);
        }
        if self.choices.parts.len() < self.choices.parts.capacity() || self.make_room() {
            self.choices.parts.push(Part { position, key, known: Known::default(), difficulty: f32::NAN });
        }
    }

    /// Ends that option, which also has a nim-heap of this size.
    #[inline(always)]
    pub(crate) fn end(&mut self, nimber: u32) {
        let Choices { options, parts } = &*self.choices;
        let choice =
            Choice { first: self.first as u32, len: (parts.len() - self.first) as u32, nimber, cost: 0.0 };
        self.first = parts.len();
        if options.len() < options.capacity() || self.make_room() {
            self.choices.options.push(choice);
        }
        if self.recalled + if let Memory::Table(..) = self.memory { LAG } else { 0 }
            < self.choices.options.len()
        {
            self.recall_next();
        }
    }

    #[inline(always)]
    fn recall_next(&mut self) {
        let choice = &mut self.choices.options[self.recalled];
        self.recalled += 1;
        choice.recall(&mut self.choices.parts, self.memory);
        if choice.len == 0 {
            self.known = self.known.without(choice.nimber);
            self.has_enough |= self.known.answers(self.question);
        }
    }

    #[cold]
    fn make_room(&mut self) -> bool {
        let Choices { options, parts } = self.choices;
        self.outcome =
            std::mem::replace(&mut self.outcome, Ok(())).and_then(|()| match parts.len() < MOST_PARTS {
                true => {
                    self.budget.reserve_more(parts, 1).and_then(|()| self.budget.reserve_more(options, 1))
                }
                false => Err(Error::limit("the number of options on a line of play", MOST_PARTS as u64)),
            });
        self.has_enough |= self.outcome.is_err();
        self.outcome.is_ok()
    }
}

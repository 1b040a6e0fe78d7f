//! The depth-first search behind a map, on an explicit stack.
//!
//! A position lists its moves once, and keeps them until the values of their parts are known. On a long line of play
//! that would take memory in proportion to the moves. So past a fixed allowance, a position keeps only a few of the parts
//! that it lacks, and lists its moves again once those are known. It may keep a few more for each position that was
//! solved under it. So the listings are few, and the stacks stay in proportion to the positions.
//!
//! The room grows until it holds all the moves. So the search ends even if each listing makes new positions, as it does
//! where positions are compared by identity.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::error::{Error, Result};
use crate::game::{Game, Moves};
use crate::limits::STORED_VALUE;
use crate::number::mex::mex;
use crate::number::nimber::Nimber;
use crate::play::cycle::CycleCheck;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;

/// Listings of moves between two looks at the clock.
const LISTINGS_PER_LOOK: usize = 64;

/// The parts that a position may keep at first, and for each position solved under it. Fewer mean more listings.
const KEPT_PER_POSITION: usize = 4;

/// The parts that the whole line of play may keep beyond that.
const ALLOWANCE: usize = 1 << 10;

/// A position on the current line of play.
struct Frame<P> {
    position: P,
    /// Where its own entries start in `Search::waiting` and in `Search::options`.
    waiting: usize,
    options: usize,
    /// The number of values that were known when it was entered.
    known_before: usize,
    /// Whether it has kept all its moves, so that it need not list them again.
    has_all_moves: bool,
    /// A bit for each value below 64 that a move without an entry in `Search::options` has.
    reached: u64,
    /// The entry of `Search::options` that its value is a part of.
    part_of: Option<usize>,
}

/// A part of a move, whose value was unknown when the move was listed.
struct Part<P> {
    position: P,
    /// The move's entry in `Search::options`.
    option: usize,
}

/// What is found for each position.
pub(super) trait Number<P> {
    /// That of a position. Those of its options are the bits of `small`, and `others`.
    fn of(small: u64, others: &[u64]) -> u64;

    /// The bytes that the stored positions own, as far as that is known.
    fn owned(&self) -> u64 {
        0
    }

    /// Adds a position to those, and returns its bytes.
    fn own(&mut self, _: &P) -> u64 {
        0
    }
}

pub(super) struct Value;

impl<P> Number<P> for Value {
    #[inline]
    fn of(small: u64, others: &[u64]) -> u64 {
        match others.iter().fold(small, |reached, &value| reached | bit(value)) {
            u64::MAX => mex((0..64).chain(others.iter().copied())).0,
            reached => reached.trailing_ones().into(),
        }
    }
}

/// The value of `root`. It adds that, and those of all that can follow it.
pub(super) fn solve<G: Game<Position: Clone + Eq + Hash>>(
    game: &G,
    root: &G::Position,
    (values, number): (&mut FxHashMap<G::Position, u32>, &mut impl Number<G::Position>),
    options: &Options,
) -> Result<Nimber> {
    if let Some(&value) = values.get(root) {
        return Ok(Nimber(value.into()));
    }
    let budget = Budget::new(options.memory_limit, Budget::bytes_of(values) + number.owned());
    let (frames, waiting, cycles) = (Vec::new(), Vec::new(), CycleCheck::default());
    let mut search = Search { values, frames, waiting, options: vec![0], cycles, budget };
    let (mut reporter, mut listings) = (Reporter::new(options, None), 0_usize);
    search.enter(root.clone(), Some(0))?;
    while let Some(frame) = search.frames.last() {
        if search.waiting.len() > frame.waiting {
            search.visit_part()?;
        } else if frame.has_all_moves {
            search.leave(number)?;
        } else {
            if listings.is_multiple_of(LISTINGS_PER_LOOK) {
                reporter.report(search.values.len() as u64)?;
            }
            listings += 1;
            search.list_moves(game)?;
        }
    }
    Ok(Nimber(search.options[0]))
}

struct Search<'a, P> {
    values: &'a mut FxHashMap<P, u32>,
    frames: Vec<Frame<P>>,
    /// For each frame, the parts that it waits for. The last is visited first.
    waiting: Vec<Part<P>>,
    /// For each frame that has all its moves, the nim-sum of the known parts of each that waits or is large.
    options: Vec<u64>,
    cycles: CycleCheck,
    budget: Budget,
}

impl<P: Clone + Eq + Hash> Search<'_, P> {
    fn enter(&mut self, position: P, part_of: Option<usize>) -> Result<()> {
        self.cycles.check(self.frames.iter().map(|frame| &frame.position))?;
        self.budget.reserve_more(&mut self.frames, 1)?;
        let (waiting, options, known_before) = (self.waiting.len(), self.options.len(), self.values.len());
        self.frames.push(Frame {
            position,
            waiting,
            options,
            known_before,
            has_all_moves: false,
            reached: 0,
            part_of,
        });
        Ok(())
    }

    fn visit_part(&mut self) -> Result<()> {
        let Part { position, option } = self.waiting.pop().expect("the last frame waits for a part");
        let part_of = self.frames.last().filter(|frame| frame.has_all_moves).map(|_| option);
        match self.values.get(&position) {
            Some(&value) => self.add(part_of, value),
            None => self.enter(position, part_of)?,
        }
        Ok(())
    }

    fn add(&mut self, part_of: Option<usize>, value: u32) {
        if let Some(option) = part_of {
            self.options[option] ^= u64::from(value);
        }
    }

    /// Stores the value of the last frame, whose options are all known.
    fn leave<N: Number<P>>(&mut self, number: &mut N) -> Result<()> {
        let frame = self.frames.pop().expect("the search has a frame");
        let value = N::of(frame.reached, &self.options[frame.options..]).try_into();
        self.options.truncate(frame.options);
        let value = value.map_err(|_| Error::limit("a value in the map", STORED_VALUE))?;
        if let bytes @ 1.. = number.own(&frame.position) {
            self.budget.charge(bytes.into())?;
        }
        self.budget.reserve_entry(self.values)?;
        self.values.insert(frame.position, value);
        self.add(frame.part_of, value);
        Ok(())
    }

    fn list_moves(&mut self, game: &impl Game<Position = P>) -> Result<()> {
        let frame = self.frames.last_mut().expect("the search has a frame");
        let room = KEPT_PER_POSITION * (1 + self.values.len() - frame.known_before)
            + ALLOWANCE.saturating_sub(frame.waiting + frame.options);
        let mut listing = Listing {
            values: self.values,
            most_waiting: frame.waiting + room,
            waiting: &mut self.waiting,
            options: &mut self.options,
            reached: 0,
            budget: &mut self.budget,
            is_cut: false,
            failure: None,
        };
        game.moves(&frame.position, &mut listing);
        let Listing { reached, is_cut, failure, .. } = listing;
        failure.map_or(Ok(()), Err)?;
        let waits = self.waiting.len() > frame.waiting;
        frame.has_all_moves = !is_cut && (!waits || self.options.len() - frame.options <= room);
        frame.reached = reached;
        if !frame.has_all_moves {
            self.options.truncate(frame.options);
        }
        self.waiting[frame.waiting..].reverse();
        Ok(())
    }
}

struct Listing<'a, P> {
    values: &'a FxHashMap<P, u32>,
    waiting: &'a mut Vec<Part<P>>,
    most_waiting: usize,
    options: &'a mut Vec<u64>,
    /// As in a frame.
    reached: u64,
    budget: &'a mut Budget,
    /// Whether a part found no room, after which the other moves are passed over.
    is_cut: bool,
    failure: Option<Error>,
}

impl<P: Clone + Eq + Hash> Listing<'_, P> {
    #[inline(always)]
    fn add(&mut self, parts: &[P]) -> Result<()> {
        let (mut sum, waiting) = (0, self.waiting.len());
        for part in parts {
            match self.values.get(part) {
                Some(&value) => sum ^= u64::from(value),
                None => self.wait_for(part.clone())?,
            }
        }
        if self.waiting.len() > waiting || sum >= 64 {
            return self.keep(sum);
        }
        self.reached |= bit(sum);
        Ok(())
    }

    #[inline]
    fn wait_for(&mut self, position: P) -> Result<()> {
        if self.waiting.len() == self.most_waiting {
            self.is_cut = true;
            return Ok(());
        }
        self.budget.reserve_more(self.waiting, 1)?;
        self.waiting.push(Part { position, option: self.options.len() });
        Ok(())
    }

    /// Gives a move an entry of its own: one that waits for a part, or whose value has no bit.
    #[inline]
    fn keep(&mut self, sum: u64) -> Result<()> {
        self.budget.reserve_more(self.options, 1).map(|()| self.options.push(sum))
    }

    #[inline(always)]
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        if !self.is_cut
            && let Err(error) = work(self)
        {
            (self.is_cut, self.failure) = (true, Some(error));
        }
    }
}

impl<P: Clone + Eq + Hash> Moves<P> for Listing<'_, P> {
    #[inline(always)]
    fn to_sum(&mut self, parts: &[P]) {
        self.attempt(|listing| listing.add(parts));
    }

    /// Most moves are these. It keeps the position, where `to_sum` would have to clone it.
    #[inline]
    fn to(&mut self, position: P) {
        match (!self.is_cut).then(|| self.values.get(&position)) {
            None => {}
            Some(Some(&value @ ..64)) => self.reached |= 1 << value,
            Some(Some(&value)) => self.attempt(|listing| listing.keep(value.into())),
            Some(None) => self.attempt(|listing| listing.wait_for(position).and_then(|()| listing.keep(0))),
        }
    }

    fn has_enough(&self) -> bool {
        self.is_cut
    }

    fn to_value(&mut self, value: Nimber) {
        self.attempt(|listing| listing.keep(value.0));
    }
}

/// 0 for a value from 64 on.
#[inline]
fn bit(value: u64) -> u64 {
    u64::from(value < 64) << (value % 64)
}

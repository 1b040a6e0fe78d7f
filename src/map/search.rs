//! The depth-first search behind a map, on an explicit stack.
//!
//! A position lists its moves once, and keeps them until the values of their parts are known. On a long line of play
//! that would take memory in proportion to the moves. So past a fixed allowance, a position keeps only a few of the parts
//! that it lacks, and lists its moves again once those are known. It may keep a few more for each position that was
//! solved under it. So the listings are few, and the stacks stay in proportion to the positions.
//!
//! The room grows until it holds all the moves. So the search ends even if each listing makes new positions, as it does
//! where positions are compared by identity.

use std::collections::HashMap;
use std::hash::Hash;

use crate::error::{Error, Result};
use crate::game::{Game, Moves};
use crate::limits::STORED_VALUE;
use crate::number::mex::{MexSet, mex};
use crate::number::nimber::Nimber;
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
    /// Each smaller value is that of an option which has no entry in `Search::options`.
    floor: u64,
    /// The entry of `Search::options` that its value is a part of.
    part_of: Option<usize>,
}

/// A part of a move, whose value was unknown when the move was listed.
struct Part<P> {
    position: P,
    /// The move's entry in `Search::options`.
    option: usize,
}

/// The value of `root`. It adds that, and those of all that can follow it.
pub(super) fn solve<G: Game<Position: Clone + Eq + Hash>>(
    game: &G,
    root: &G::Position,
    values: &mut HashMap<G::Position, u32>,
    options: &Options,
) -> Result<Nimber> {
    if let Some(&value) = values.get(root) {
        return Ok(Nimber(value.into()));
    }
    let budget = Budget::new(options.memory_limit, bytes(values));
    let (frames, waiting, on_line) = (Vec::new(), Vec::new(), HashMap::new());
    let mut search = Search { values, frames, waiting, options: vec![0], on_line, budget };
    let (mut reporter, mut listings) = (Reporter::new(options, None), 0_usize);
    search.enter(root.clone(), Some(0))?;
    while let Some(frame) = search.frames.last() {
        if search.waiting.len() > frame.waiting {
            search.visit_part()?;
        } else if frame.has_all_moves {
            search.leave()?;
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
    values: &'a mut HashMap<P, u32>,
    frames: Vec<Frame<P>>,
    /// For each frame, the parts that it waits for. The last is visited first.
    waiting: Vec<Part<P>>,
    /// For each frame that has all its moves, the nim-sum of the known parts of each.
    options: Vec<u64>,
    /// The place in `frames` of each position on the line of play.
    on_line: HashMap<P, usize>,
    budget: Budget,
}

impl<P: Clone + Eq + Hash> Search<'_, P> {
    fn enter(&mut self, position: P, part_of: Option<usize>) -> Result<()> {
        make_room(&mut self.on_line, &mut self.budget)?;
        if let Some(place) = self.on_line.insert(position.clone(), self.frames.len()) {
            return Err(Error::Cycle { moves: (self.frames.len() - place) as u64 });
        }
        self.budget.reserve_more(&mut self.frames, 1)?;
        let (waiting, options, known_before) = (self.waiting.len(), self.options.len(), self.values.len());
        self.frames.push(Frame {
            position,
            waiting,
            options,
            known_before,
            has_all_moves: false,
            floor: 0,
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
    fn leave(&mut self) -> Result<()> {
        let frame = self.frames.pop().expect("the search has a frame");
        let above = self.options.drain(frame.options..).filter_map(|option| option.checked_sub(frame.floor));
        let value = (frame.floor + mex(above).0).try_into();
        let value = value.map_err(|_| Error::limit("a value in the map", STORED_VALUE))?;
        self.on_line.remove(&frame.position);
        make_room(self.values, &mut self.budget)?;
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
            reached: MexSet::default(),
            budget: &mut self.budget,
            is_cut: false,
            failure: None,
        };
        game.moves(&frame.position, &mut listing);
        let Listing { reached, is_cut, failure, .. } = listing;
        failure.map_or(Ok(()), Err)?;
        let waits = self.waiting.len() > frame.waiting;
        frame.has_all_moves =
            !is_cut && (!waits || self.options.len() - frame.options + reached.len() <= room);
        frame.floor = reached.mex() as u64;
        if !frame.has_all_moves {
            self.options.truncate(frame.options);
        } else if self.options.len() > frame.options {
            self.budget.reserve_more(&mut self.options, reached.len())?;
            self.options.extend(reached.iter());
        }
        self.waiting[frame.waiting..].reverse();
        Ok(())
    }
}

struct Listing<'a, P> {
    values: &'a HashMap<P, u32>,
    waiting: &'a mut Vec<Part<P>>,
    most_waiting: usize,
    options: &'a mut Vec<u64>,
    /// The values of the moves whose parts are all known.
    reached: MexSet,
    budget: &'a mut Budget,
    /// Whether a part found no room, after which the other moves are passed over.
    is_cut: bool,
    failure: Option<Error>,
}

impl<P: Clone + Eq + Hash> Listing<'_, P> {
    fn add(&mut self, parts: &[P], mut sum: u64) -> Result<()> {
        // A value that is given as such may be too large for the set.
        let (is_given, waiting) = (sum > 0, self.waiting.len());
        for part in parts {
            match self.values.get(part) {
                Some(&value) => sum ^= u64::from(value),
                None if self.waiting.len() == self.most_waiting => self.is_cut = true,
                None => {
                    self.budget.reserve_more(self.waiting, 1)?;
                    self.waiting.push(Part { position: part.clone(), option: self.options.len() });
                }
            }
        }
        if is_given || self.waiting.len() > waiting {
            return self.budget.reserve_more(self.options, 1).map(|()| self.options.push(sum));
        }
        self.reached.make_room(sum as usize + 1);
        self.reached.insert(sum as usize);
        Ok(())
    }

    fn take(&mut self, parts: &[P], value: u64) {
        if !self.is_cut
            && let Err(error) = self.add(parts, value)
        {
            (self.is_cut, self.failure) = (true, Some(error));
        }
    }
}

impl<P: Clone + Eq + Hash> Moves<P> for Listing<'_, P> {
    fn to_sum(&mut self, parts: &[P]) {
        self.take(parts, 0);
    }

    fn to_value(&mut self, value: Nimber) {
        self.take(&[], value.0);
    }
}

/// A hash table's size: its buckets, which are at most seven eighths full, and a control byte for each.
pub(super) fn bytes<K, V>(table: &HashMap<K, V>) -> u64 {
    table.capacity() as u64 * 8 / 7 * (size_of::<(K, V)>() as u64 + 1)
}

/// Makes room for one more entry. While a table doubles, the old one is held too.
fn make_room<K: Eq + Hash, V>(table: &mut HashMap<K, V>, budget: &mut Budget) -> Result<()> {
    if table.len() < table.capacity() {
        return Ok(());
    }
    let old = bytes(table);
    budget.charge(2 * u128::from(old))?;
    table.try_reserve(1).map_err(|_| Error::OutOfMemory { needed: budget.used().into(), limit: None })?;
    budget.release((3 * old).saturating_sub(bytes(table)) as usize);
    Ok(())
}

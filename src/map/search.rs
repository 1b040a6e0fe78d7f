//! The depth-first search behind a map, on an explicit stack.
//!
//! Keeping every move of every position on the line of play would take memory in proportion to the moves. So a
//! position keeps only a few of the parts whose values it lacks, and lists its moves again once those are known. It
//! may keep a few more for each position that was solved under it, which makes the listings few and keeps all the
//! stacks in proportion to the positions.

use std::collections::HashMap;
use std::hash::Hash;

use crate::error::{Error, Result};
use crate::game::{Game, Moves};
use crate::limits::STORED_VALUE;
use crate::number::mex::MexSet;
use crate::number::nimber::Nimber;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;

/// Listings of moves between two looks at the clock.
const LISTINGS_PER_LOOK: usize = 64;

/// The unknown parts that a position keeps at first, and for each position solved under it. Fewer mean more listings.
const KEPT_PER_POSITION: usize = 4;

/// A position on the current line of play.
struct Frame<P> {
    position: P,
    /// Where its parts start in `Search::waiting`.
    start: usize,
    /// The number of values that were known when it was entered.
    known_before: usize,
}

/// Adds the values of `root` and of all that can follow it.
pub(super) fn solve<G: Game<Position: Clone + Eq + Hash>>(
    game: &G,
    root: &G::Position,
    values: &mut HashMap<G::Position, u32>,
    options: &Options,
) -> Result<()> {
    let budget = Budget::new(options.memory_limit, bytes(values));
    let mut search =
        Search { values, frames: Vec::new(), waiting: Vec::new(), depths: HashMap::new(), budget };
    let mut reporter = Reporter::new(options, None);
    search.enter(root.clone())?;
    let mut listings: usize = 0;
    while let Some(frame) = search.frames.last() {
        if search.waiting.len() > frame.start {
            if let Some(part) = search.waiting.pop().filter(|part| !search.values.contains_key(part)) {
                search.enter(part)?;
            }
            continue;
        }
        if listings.is_multiple_of(LISTINGS_PER_LOOK) {
            reporter.report(search.values.len() as u64)?;
        }
        listings += 1;
        search.list_moves(game)?;
    }
    Ok(())
}

struct Search<'a, P> {
    values: &'a mut HashMap<P, u32>,
    frames: Vec<Frame<P>>,
    /// For each frame, parts that were unknown at its last listing. The last is visited first.
    waiting: Vec<P>,
    /// The depth of each frame's position.
    depths: HashMap<P, usize>,
    budget: Budget,
}

impl<P: Clone + Eq + Hash> Search<'_, P> {
    fn enter(&mut self, position: P) -> Result<()> {
        make_room(&mut self.depths, &mut self.budget)?;
        if let Some(depth) = self.depths.insert(position.clone(), self.frames.len()) {
            return Err(Error::Cycle { moves: (self.frames.len() - depth) as u64 });
        }
        self.budget.reserve_more(&mut self.frames, 1)?;
        self.frames.push(Frame { position, start: self.waiting.len(), known_before: self.values.len() });
        Ok(())
    }

    /// Lists the last frame's moves. That either leaves it parts to wait for, or gives its value and ends it.
    fn list_moves(&mut self, game: &impl Game<Position = P>) -> Result<()> {
        let frame = self.frames.pop().expect("the search has a frame");
        let mut listing = Listing {
            values: self.values,
            waiting: &mut self.waiting,
            room: KEPT_PER_POSITION * (1 + self.values.len() - frame.known_before),
            reached: MexSet::default(),
            given: Vec::new(),
            budget: &mut self.budget,
            failure: None,
        };
        game.moves(&frame.position, &mut listing);
        let value = listing.failure.map_or(Ok(listing.reached.mex_with(&listing.given)), Err)?;
        if self.waiting.len() > frame.start {
            self.waiting[frame.start..].reverse();
            self.frames.push(frame);
            return Ok(());
        }
        let too_large = |_| Error::LimitExceeded { what: "a value in the map", limit: STORED_VALUE };
        self.depths.remove(&frame.position);
        make_room(self.values, &mut self.budget)?;
        self.values.insert(frame.position, value.try_into().map_err(too_large)?);
        Ok(())
    }
}

struct Listing<'a, P> {
    values: &'a HashMap<P, u32>,
    waiting: &'a mut Vec<P>,
    /// The unknown parts that may still be kept.
    room: usize,
    /// The options' values. It counts only if no part was unknown.
    reached: MexSet,
    /// Those that were given as such, and so may be of any size.
    given: Vec<u64>,
    budget: &'a mut Budget,
    failure: Option<Error>,
}

impl<P: Clone + Eq + Hash> Moves<P> for Listing<'_, P> {
    fn to_sum(&mut self, parts: &[P]) {
        let mut sum = 0;
        for part in parts {
            if self.room == 0 {
                return;
            }
            match self.values.get(part) {
                Some(value) => sum ^= *value as usize,
                None => self.keep(part),
            }
        }
        self.reached.make_room(sum + 1);
        self.reached.insert(sum);
    }

    fn to_value(&mut self, value: Nimber) {
        self.given.push(value.0);
    }
}

impl<P: Clone> Listing<'_, P> {
    fn keep(&mut self, part: &P) {
        match self.budget.reserve_more(self.waiting, 1) {
            Ok(()) => {
                self.waiting.push(part.clone());
                self.room -= 1;
            }
            Err(error) => (self.room, self.failure) = (0, Some(error)),
        }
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

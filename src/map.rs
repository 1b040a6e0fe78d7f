//! Values of arbitrary positions, memoised on demand by a depth-first search on an explicit stack.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::hash::{BuildHasher, Hash};

use crate::error::{Error, Result};
use crate::game::{Game, Moves};
use crate::limits::STORED_VALUE;
use crate::number::mex::mex;
use crate::number::nimber::Nimber;
use crate::play::{Move, Wanted, moves_to_value};
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;

/// Positions entered between two looks at the clock.
const POSITIONS_PER_LOOK: usize = 64;

/// The values of a game with any hashable positions, computed when asked for and then remembered.
///
/// It uses no recursion, so play may be millions of moves deep. The memory limit counts each position at its
/// `size_of`; what a position owns on the heap is not seen. Every value remembered is correct, whatever error or
/// panic came after it.
///
/// ```
/// use grundy::{GrundyMap, Nimber, from_fn};
///
/// // A rook that moves towards the corner.
/// let rook = from_fn(|(x, y): (u8, u8)| (0..x).map(move |x| [(x, y)]).chain((0..y).map(move |y| [(x, y)])));
/// let mut map = GrundyMap::new(rook);
/// assert_eq!(map.value(&(5, 3))?, Nimber(6));
/// assert_eq!(map.winning_move(&[(5, 3)])?.unwrap().to, [(3, 3)]);
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct GrundyMap<G: Game> {
    game: G,
    values: HashMap<G::Position, u32>,
    options: Options,
}

impl<G: Game<Position: Clone + Eq + Hash>> GrundyMap<G> {
    /// A map with no values yet, and the default [`Options`].
    pub fn new(game: G) -> Self {
        Self::with_options(game, &Options::new())
    }

    /// A map whose every call keeps to this memory limit and reports its progress. It runs on one thread.
    pub fn with_options(game: G, options: &Options) -> Self {
        Self { game, values: HashMap::new(), options: options.clone() }
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The number of positions whose values are held.
    pub fn len(&self) -> u64 {
        self.values.len() as u64
    }

    /// Whether no value is held.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The value of a position, if it has been computed.
    pub fn get(&self, position: &G::Position) -> Option<Nimber> {
        self.values.get(position).map(|&value| Nimber(value.into()))
    }

    /// The value of a position. It computes, and remembers, those of all the positions that can follow.
    ///
    /// # Errors
    /// [`Error::Cycle`] if play can return to a position, [`Error::OutOfMemory`] and [`Error::Cancelled`].
    pub fn value(&mut self, position: &G::Position) -> Result<Nimber> {
        if let Some(value) = self.get(position) {
            return Ok(value);
        }
        let budget = Budget::new(
            self.options.memory_limit,
            table_bytes::<G::Position, u32>(self.values.capacity()) as u64,
        );
        let mut search =
            Search { frames: Vec::new(), parts: Vec::new(), depths: HashMap::new(), budget, failure: None };
        let mut reporter = Reporter::new(&self.options, None);
        let mut next = Some(position.clone());
        for step in 0.. {
            if step % POSITIONS_PER_LOOK == 0 {
                reporter.report(self.len())?;
            }
            if let Some(position) = next {
                search.enter(&self.game, position)?;
            }
            next = search.next_unknown(&self.values);
            if next.is_none() && !search.leave(&mut self.values)? {
                break;
            }
        }
        Ok(Nimber(self.values[position].into()))
    }

    /// The value of a sum of positions. The player to move wins unless it is 0.
    ///
    /// # Errors
    /// As for [`value`](Self::value).
    pub fn value_of_sum(&mut self, sum: &[G::Position]) -> Result<Nimber> {
        sum.iter().map(|position| self.value(position)).sum()
    }

    /// A move that leaves the sum at 0, if the player to move wins.
    ///
    /// # Errors
    /// As for [`value`](Self::value).
    pub fn winning_move(&mut self, sum: &[G::Position]) -> Result<Option<Move<G::Position>>> {
        self.move_to(sum, Nimber::ZERO)
    }

    /// Every move that leaves the sum at 0. Moves that leave the same parts in another order count as one.
    ///
    /// # Errors
    /// As for [`value`](Self::value), and [`Error::LimitExceeded`] if there are over a million.
    pub fn winning_moves(&mut self, sum: &[G::Position]) -> Result<Vec<Move<G::Position>>> {
        self.moves(sum, Nimber::ZERO, Wanted::All)
    }

    /// A move that leaves the sum at `value`, if there is one. There always is for a smaller value.
    ///
    /// # Errors
    /// As for [`value`](Self::value).
    pub fn move_to(&mut self, sum: &[G::Position], value: Nimber) -> Result<Option<Move<G::Position>>> {
        Ok(self.moves(sum, value, Wanted::One)?.pop())
    }

    fn moves(&mut self, sum: &[G::Position], goal: Nimber, wanted: Wanted) -> Result<Vec<Move<G::Position>>> {
        let values = sum.iter().map(|position| self.value(position)).collect::<Result<Vec<Nimber>>>()?;
        moves_to_value(sum, &values, goal, wanted, |position, &target| {
            let (mut options, mut seen) = (Vec::new(), HashSet::new());
            self.game.moves(position, &mut |parts: &[G::Position]| {
                let value: Option<Nimber> = parts.iter().map(|part| self.get(part)).sum();
                if value == Some(target) && options.len() < wanted.enough() {
                    // Positions have no order of their own, so their hashes give one.
                    let mut sorted = parts.to_vec();
                    sorted.sort_by_key(|part| self.values.hasher().hash_one(part));
                    options.extend(seen.insert(sorted).then(|| parts.to_vec()));
                }
            });
            Ok(options)
        })
    }
}

impl<G: Game<Position: Clone> + Clone> Clone for GrundyMap<G> {
    fn clone(&self) -> Self {
        Self { game: self.game.clone(), values: self.values.clone(), options: self.options.clone() }
    }
}

impl<G: Game + fmt::Debug> fmt::Debug for GrundyMap<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("GrundyMap");
        fields.field("game", &self.game).field("len", &self.values.len()).finish_non_exhaustive()
    }
}

/// A position on the current line of play.
struct Frame<P> {
    position: P,
    /// Where its moves start in `Search::parts`, and the first part there whose value may be unknown.
    start: usize,
    cursor: usize,
}

struct Search<P> {
    frames: Vec<Frame<P>>,
    /// The moves of all the frames: each move's parts, then `None`.
    parts: Vec<Option<P>>,
    /// The depth of each frame's position.
    depths: HashMap<P, usize>,
    budget: Budget,
    failure: Option<Error>,
}

impl<P: Clone + Eq + Hash> Search<P> {
    fn enter(&mut self, game: &impl Game<Position = P>, position: P) -> Result<()> {
        make_room(&mut self.depths, &mut self.budget)?;
        if let Some(depth) = self.depths.insert(position.clone(), self.frames.len()) {
            return Err(Error::Cycle { moves: (self.frames.len() - depth) as u64 });
        }
        let start = self.parts.len();
        game.moves(&position, self);
        self.budget.reserve_more(&mut self.frames, 1)?;
        self.frames.push(Frame { position, start, cursor: start });
        self.failure.take().map_or(Ok(()), Err)
    }

    fn next_unknown(&mut self, values: &HashMap<P, u32>) -> Option<P> {
        let frame = self.frames.last_mut()?;
        let is_unknown = |part: &Option<P>| part.as_ref().is_some_and(|part| !values.contains_key(part));
        frame.cursor += self.parts[frame.cursor..].iter().position(is_unknown)?;
        self.parts[frame.cursor].clone()
    }

    /// Stores the value of the last frame, all of whose options are known. Returns whether frames remain.
    fn leave(&mut self, values: &mut HashMap<P, u32>) -> Result<bool> {
        let Some(frame) = self.frames.pop() else { return Ok(false) };
        let moves = self.parts[frame.start..].split_inclusive(Option::is_none);
        let value =
            mex(moves.map(|parts| parts.iter().flatten().fold(0, |sum, part| sum ^ u64::from(values[part]))));
        let too_large = |_| Error::LimitExceeded { what: "a value in the map", limit: STORED_VALUE };
        self.parts.truncate(frame.start);
        self.depths.remove(&frame.position);
        make_room(values, &mut self.budget)?;
        values.insert(frame.position, value.0.try_into().map_err(too_large)?);
        Ok(!self.frames.is_empty())
    }
}

impl<P: Clone> Moves<P> for Search<P> {
    fn to_sum(&mut self, parts: &[P]) {
        match self.budget.reserve_more(&mut self.parts, parts.len() + 1) {
            Ok(()) => self.parts.extend(parts.iter().cloned().map(Some).chain([None])),
            Err(error) => self.failure = Some(error),
        }
    }
}

/// A hash table's size: its buckets, which are at most seven eighths full, and a control byte for each.
fn table_bytes<K, V>(capacity: usize) -> u128 {
    capacity as u128 * 8 / 7 * (size_of::<(K, V)>() as u128 + 1)
}

/// Makes room for one more entry. While a table doubles, the old one is held too.
fn make_room<K: Eq + Hash, V>(table: &mut HashMap<K, V>, budget: &mut Budget) -> Result<()> {
    if table.len() < table.capacity() {
        return Ok(());
    }
    let old = table_bytes::<K, V>(table.capacity());
    budget.charge(2 * old)?;
    table.try_reserve(1).map_err(|_| Error::OutOfMemory { needed: budget.used().into(), limit: None })?;
    budget.release((3 * old).saturating_sub(table_bytes::<K, V>(table.capacity())) as usize);
    Ok(())
}

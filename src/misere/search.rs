//! Outcomes of sums by the definition, on an explicit stack. It is the oracle for quotients and genera.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::limits::ENTRY_BYTES;
use super::listing::each_move;
use super::outcome::Outcome;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::limits::SEARCHED_SUMS;
use crate::number::nimber::Nimber;
use crate::play::Move;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;

const MOVES_PER_LOOK: u64 = 1 << 12;

/// The numbers of some positions.
type Sum = Box<[u32]>;
type Listed = Arc<[Sum]>;

/// The misère outcomes of sums of any hashable positions, computed when asked for and then remembered.
///
/// It visits whole sums, so it suits small ones. Play may be any number of moves deep.
///
/// ```
/// use grundy::misere::{Outcome, Search};
/// use grundy::Ruleset;
///
/// let mut nim = Search::new("Nim".parse::<Ruleset>()?);
/// assert_eq!(nim.outcome(&[1, 1, 1])?, Outcome::Previous);
/// assert_eq!(nim.winning_move(&[1, 1, 5])?.unwrap().to, [1]);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(derive_more::Debug)]
#[debug("Search({game:?}, {} sums)", is_lost.len())]
pub struct Search<G: Game> {
    game: G,
    options: Options,
    budget: Budget,
    /// Each position that was met, with its moves once they were listed.
    positions: Vec<(G::Position, Option<Listed>)>,
    numbers: HashMap<G::Position, u32>,
    /// Whether each sum is lost. Its positions ascend, and all have moves.
    is_lost: FxHashMap<Sum, bool>,
    /// The moves that were listed.
    listed: usize,
}

/// A sum on the line of play, and the move that it has got to: the component, and the option.
type Frame = (Sum, usize, usize);

impl<G: Game<Position: Clone + Eq + Hash>> Search<G> {
    /// A search with the default [`Options`].
    pub fn new(game: G) -> Self {
        Self::with_options(game, &Options::new())
    }

    /// A search whose every call keeps to this memory limit and reports its progress, in sums. It runs on one thread.
    pub fn with_options(game: G, options: &Options) -> Self {
        let (options, budget) = (options.clone(), Budget::new(options.memory_limit, 0));
        Self {
            game,
            options,
            budget,
            positions: Vec::new(),
            numbers: HashMap::new(),
            is_lost: FxHashMap::default(),
            listed: 0,
        }
    }

    /// Who wins the sum.
    ///
    /// # Errors
    /// - [`Error::LimitExceeded`] past 2^22 sums or as many moves of single positions, [`Error::OutOfMemory`] and [`Error::Cancelled`].
    /// - [`Error::Cycle`] if the search returns to a sum, and [`Error::InvalidArgument`] for a move that is known only by its
    ///   value.
    pub fn outcome(&mut self, sum: &[G::Position]) -> Result<Outcome> {
        let numbers: Vec<u32> = sum.iter().map(|position| self.number(position)).collect::<Result<_>>()?;
        self.solve(numbers).map(Outcome::of)
    }

    /// A move to a lost sum, if there is one. A sum without a move is won, and has none.
    ///
    /// # Errors
    /// As for [`outcome`](Self::outcome).
    pub fn winning_move(&mut self, sum: &[G::Position]) -> Result<Option<Move<G::Position>>> {
        Ok(self.moves(sum, 1)?.pop())
    }

    /// Every move to a lost sum. Moves that leave the same parts in another order count as one.
    ///
    /// # Errors
    /// As for [`outcome`](Self::outcome).
    pub fn winning_moves(&mut self, sum: &[G::Position]) -> Result<Vec<Move<G::Position>>> {
        self.moves(sum, usize::MAX)
    }

    pub(super) fn has_move(&mut self, position: &G::Position) -> Result<bool> {
        let number = self.number(position)?;
        Ok(!self.options(number)?.is_empty())
    }

    pub(super) fn moves(&mut self, sum: &[G::Position], most: usize) -> Result<Vec<Move<G::Position>>> {
        let numbers: Vec<u32> = sum.iter().map(|position| self.number(position)).collect::<Result<_>>()?;
        let mut moves = Vec::new();
        for (index, from) in sum.iter().enumerate() {
            for option in self.options(numbers[index])?.iter() {
                if moves.len() < most
                    && self.solve([&numbers[..index], option, &numbers[index + 1..]].concat())?
                {
                    let to = option.iter().map(|&part| self.positions[part as usize].0.clone()).collect();
                    moves.push(Move { index, from: from.clone(), to, to_value: Nimber::ZERO });
                }
            }
        }
        Ok(moves)
    }

    fn number(&mut self, position: &G::Position) -> Result<u32> {
        if let Some(&number) = self.numbers.get(position) {
            return Ok(number);
        }
        let number = self.positions.len() as u32;
        self.count(self.positions.len(), 6 * size_of::<G::Position>())?;
        self.positions.push((position.clone(), None));
        self.numbers.insert(position.clone(), number);
        Ok(number)
    }

    /// Admits one more entry after so many, which owns so many bytes.
    fn count(&mut self, entries: usize, bytes: usize) -> Result<()> {
        if entries >= SEARCHED_SUMS {
            return Err(Error::limit("the number of sums, or of moves, in a search", SEARCHED_SUMS as u64));
        }
        self.budget.charge((2 * ENTRY_BYTES + bytes) as u128)
    }

    /// A position's distinct moves, in the game's order.
    fn options(&mut self, number: u32) -> Result<Listed> {
        let (position, None) = self.positions[number as usize].clone() else {
            return Ok(self.positions[number as usize].1.clone().unwrap_or_default());
        };
        let mut listed: Vec<Vec<G::Position>> = Vec::new();
        each_move(&self.game, &position, |parts| {
            listed.push(parts.to_vec());
            self.listed + listed.len() <= SEARCHED_SUMS
        })?;
        self.count(self.listed + listed.len(), 0)?;
        self.listed += listed.len();
        let (mut options, mut seen) = (Vec::new(), HashSet::new());
        for parts in listed {
            let option: Sum = parts.iter().map(|part| self.number(part)).collect::<Result<_>>()?;
            let mut sorted = option.clone();
            sorted.sort_unstable();
            self.count(0, size_of_val(&*option))?;
            options.extend(seen.insert(sorted).then_some(option));
        }
        Ok(self.positions[number as usize].1.insert(options.into()).clone())
    }

    fn tidied(&mut self, numbers: Vec<u32>) -> Result<Sum> {
        let mut sum = Vec::with_capacity(numbers.len());
        for number in numbers {
            sum.extend((!self.options(number)?.is_empty()).then_some(number));
        }
        sum.sort_unstable();
        Ok(sum.into())
    }

    /// Whether the sum is lost: it has a move, and none to a lost sum.
    fn solve(&mut self, numbers: Vec<u32>) -> Result<bool> {
        let (root, options) = (self.tidied(numbers)?, self.options.clone());
        let (mut reporter, mut moves) = (Reporter::new(&options, None), 0_u64);
        let (mut stack, mut on_line): (Vec<Frame>, _) =
            (vec![(root.clone(), 0, 0)], FxHashMap::from_iter([(root.clone(), 0)]));
        while let Some((sum, index, option)) = stack.last_mut() {
            if moves.is_multiple_of(MOVES_PER_LOOK) {
                reporter.report(self.is_lost.len() as u64)?;
            }
            moves += 1;
            let is_lost = match sum.get(*index) {
                None => !sum.is_empty(),
                Some(&number) => {
                    let options = self.options(number)?;
                    let Some(parts) = options.get(*option) else {
                        (*index, *option) = (sum.partition_point(|&other| other <= number), 0);
                        continue;
                    };
                    let after = self.tidied([&sum[..*index], parts, &sum[*index + 1..]].concat())?;
                    match self.is_lost.get(&after) {
                        Some(true) => false,
                        Some(false) => {
                            *option += 1;
                            continue;
                        }
                        None => {
                            self.count(
                                self.is_lost.len() + stack.len(),
                                ENTRY_BYTES + 2 * size_of_val(&*after),
                            )?;
                            if let Some(place) = on_line.insert(after.clone(), stack.len()) {
                                return Err(Error::Cycle { moves: (stack.len() - place) as u64 });
                            }
                            stack.push((after, 0, 0));
                            continue;
                        }
                    }
                }
            };
            on_line.remove(sum);
            self.is_lost.extend(stack.pop().map(|(sum, ..)| (sum, is_lost)));
        }
        Ok(self.is_lost[&root])
    }
}

//! Outcomes of sums by a search. Under misère play the parts of a sum cannot be folded into a nimber, so a whole sum is
//! one position of the search. It is the oracle for quotients and genera.

use std::cell::RefCell;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::limits::ENTRY_BYTES;
use super::listing::each_move;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::number::nimber::Nimber;
use crate::play::Move;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::search::known::Question;
use crate::search::line;
use crate::search::listing::{Listing, Rules};
use crate::search::outcome::Outcome;
use crate::search::solver::MapSolver;

/// The numbers of some positions. As a position of the search they ascend, and all have moves.
type Sum = Box<[u32]>;

/// The misère outcomes of sums of any hashable positions, computed when asked for and then remembered.
///
/// It visits whole sums, on one thread, so it suits small ones. Play may be any number of moves deep.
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
#[debug("Search({} sums)", solver.searched)]
pub struct Search<G: Game> {
    positions: Positions<G>,
    solver: MapSolver<Sum>,
}

/// Each position that was met, by its number.
struct Positions<G: Game> {
    game: G,
    numbers: FxHashMap<G::Position, u32>,
    /// With its distinct moves, in the game's order, once they were listed.
    listed: Vec<(G::Position, Option<Vec<Sum>>)>,
}

impl<G: Game<Position: Clone + Eq + Hash>> Search<G> {
    /// A search with the default [`Options`].
    pub fn new(game: G) -> Self {
        Self::with_options(game, &Options::new())
    }

    /// A search whose every call keeps to this memory limit and reports its progress, in sums.
    pub fn with_options(game: G, options: &Options) -> Self {
        let positions = Positions { game, numbers: FxHashMap::default(), listed: Vec::new() };
        Self { positions, solver: MapSolver::new(options) }
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.positions.game
    }

    /// Who wins the sum.
    ///
    /// # Errors
    /// - [`Error::OutOfMemory`] and [`Error::Cancelled`].
    /// - [`Error::Cycle`] if the search meets one, and [`Error::InvalidArgument`] for a move that is known only by its value.
    pub fn outcome(&mut self, sum: &[G::Position]) -> Result<Outcome> {
        let numbers = self.positions.numbers(sum, &mut self.solver.budget)?;
        self.is_lost(numbers.into()).map(Outcome::of)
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
        let numbers = self.positions.numbers(std::slice::from_ref(position), &mut self.solver.budget)?;
        Ok(!self.positions.options(numbers[0], &mut self.solver.budget)?.is_empty())
    }

    pub(super) fn moves(&mut self, sum: &[G::Position], most: usize) -> Result<Vec<Move<G::Position>>> {
        let (numbers, mut moves) = (self.positions.numbers(sum, &mut self.solver.budget)?, Vec::new());
        for (index, from) in sum.iter().enumerate() {
            for option in self.positions.options(numbers[index], &mut self.solver.budget)?.to_vec() {
                if moves.len() < most
                    && self.is_lost([&numbers[..index], &option, &numbers[index + 1..]].concat())?
                {
                    let to =
                        option.iter().map(|&part| self.positions.listed[part as usize].0.clone()).collect();
                    moves.push(Move { index, from: from.clone(), to, to_value: Nimber::ZERO });
                }
            }
        }
        Ok(moves)
    }

    fn is_lost(&mut self, numbers: Vec<u32>) -> Result<bool> {
        let parts = vec![(self.positions.tidied(numbers, &mut self.solver.budget)?, 0)];
        let sums = RefCell::new(&mut self.positions);
        Ok(self.solver.solve(&sums, line::Sum { parts, nimber: 0 }, Question::Is(0))? == Some(0))
    }
}

impl<G: Game<Position: Clone + Eq + Hash>> Positions<G> {
    fn numbers(&mut self, parts: &[G::Position], budget: &mut Budget) -> Result<Sum> {
        let number = |position: &G::Position| {
            if let Some(&number) = self.numbers.get(position) {
                return Ok(number);
            }
            let too_many = |_| Error::limit("the number of positions in a misère search", u32::MAX.into());
            let number = self.listed.len().try_into().map_err(too_many)?;
            budget
                .reserve_entry(&mut self.numbers)
                .and_then(|()| budget.reserve_more(&mut self.listed, 1))?;
            self.listed.push((position.clone(), None));
            self.numbers.insert(position.clone(), number);
            Ok(number)
        };
        parts.iter().map(number).collect()
    }

    fn options(&mut self, number: u32, budget: &mut Budget) -> Result<&[Sum]> {
        if let (position, None) = &self.listed[number as usize] {
            let (mut moves, mut outcome) = (Vec::new(), Ok(()));
            each_move(&self.game, position, |parts| {
                moves.push(parts.to_vec());
                outcome = budget.admit(u128::from(budget.used()) + (3 * ENTRY_BYTES * moves.len()) as u128);
                outcome.is_ok()
            })?;
            outcome?;
            let (mut options, mut seen) = (Vec::new(), FxHashSet::default());
            for parts in moves {
                let option = self.numbers(&parts, budget)?;
                let mut sorted = option.clone();
                sorted.sort_unstable();
                budget.charge((ENTRY_BYTES + size_of_val(&*option)) as u128)?;
                options.extend(seen.insert(sorted).then_some(option));
            }
            self.listed[number as usize].1 = Some(options);
        }
        Ok(self.known_options(number))
    }

    fn known_options(&self, number: u32) -> &[Sum] {
        self.listed[number as usize].1.as_deref().expect("its moves were listed")
    }

    /// The sum as the search holds it.
    fn tidied(&mut self, mut numbers: Vec<u32>, budget: &mut Budget) -> Result<Sum> {
        numbers.iter().try_for_each(|&number| self.options(number, budget).map(drop))?;
        numbers.retain(|&number| !self.known_options(number).is_empty());
        numbers.sort_unstable();
        Ok(numbers.into())
    }
}

impl<G: Game<Position: Clone + Eq + Hash>> Rules<Sum> for RefCell<&mut Positions<G>> {
    /// A sum without a move is won, so it gets one move, to a lost position.
    fn list(&self, sum: &Sum, listing: &mut Listing<'_, '_, Sum>) {
        let mut positions = self.borrow_mut();
        listing.attempt(|budget| budget.charge((ENTRY_BYTES + size_of_val(&**sum)) as u128));
        if sum.is_empty() {
            listing.end(0);
        }
        for (index, &number) in
            sum.iter().enumerate().filter(|&(index, number)| sum.get(index + 1) != Some(number))
        {
            for option in 0..positions.known_options(number).len() {
                let after =
                    [&sum[..index], &positions.known_options(number)[option], &sum[index + 1..]].concat();
                let Some(after) = listing.attempt(|budget| positions.tidied(after, budget)) else { return };
                listing.part(after, 0);
                listing.end(0);
                if listing.has_enough() {
                    return;
                }
            }
        }
    }

    /// The number of moves.
    fn difficulty(&self, sum: &Sum) -> f32 {
        sum.iter().map(|&number| self.borrow().known_options(number).len() as f32).sum()
    }
}

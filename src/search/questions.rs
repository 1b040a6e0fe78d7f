//! What callers ask of a search.

use std::hash::Hash;
use std::path::Path;
use std::time::Duration;

use super::hints::Hinted;
use super::known::Question;
use super::line::Sum;
use super::outcome::Outcome;
use super::solver::{Answer, MapSolver, TableSolver};
use crate::error::{Error, Result};
use crate::formats::checkpoint::Identity;
use crate::game::Game;
use crate::number::nimber::Nimber;
use crate::play::{Move, Quota, position_options};
use crate::run::budget::Budget;
use crate::run::options::Options;

/// Runs a search on several threads. It is chosen where the game is known to allow that.
type Shared<G> = fn(&mut TableSolver, &Hinted<G>, Sum<<G as Game>::Position>, Question) -> Result<Answer>;

pub(super) enum Solver<G: Game> {
    Map(MapSolver<G::Position>),
    Table(Box<TableSolver>, Shared<G>),
}

/// A search of any game with hashable positions. What it learns from one question serves the next.
///
/// It is fastest if each move lists the independent parts that it leaves, by [`to_sum`](crate::Moves::to_sum). Three
/// hints make it faster still: a [canonical form](Self::canonical), a [difficulty](Self::difficulty) and a
/// [key](Self::key). Play may be any number of moves deep. Progress counts the positions whose moves were listed.
#[derive(derive_more::Debug)]
#[debug("Search({} positions)", match solver { Solver::Map(solver) => solver.searched, Solver::Table(solver, _) => solver.searched })]
pub struct Search<G: Game> {
    rules: Hinted<G>,
    pub(super) solver: Solver<G>,
    options: Options,
}

impl<G: Game<Position: Clone + Eq + Hash>> Search<G> {
    /// A search with the default [`Options`].
    pub fn new(game: G) -> Self {
        Self::with_options(game, &Options::new())
    }

    /// A search whose every call keeps to these options.
    pub fn with_options(game: G, options: &Options) -> Self {
        let rules = Hinted { game, canonical: None, difficulty: None, key: None };
        Self { rules, solver: Solver::Map(MapSolver::new(options)), options: options.clone() }
    }

    /// Searches `canonical(position)` in place of each position. That must have the same value: a board may be turned,
    /// shifted or rid of dead cells, say. The more positions get the same form, the fewer are searched.
    #[must_use]
    pub fn canonical(
        mut self,
        canonical: impl Fn(&G::Position) -> G::Position + Send + Sync + 'static,
    ) -> Self {
        self.rules.canonical = Some(Box::new(canonical));
        self
    }

    /// Searches the positions of least difficulty first. The number of moves or of cells is a good measure, and no
    /// measure can change an answer. Without one, options are searched in the order in which the game lists them.
    #[must_use]
    pub fn difficulty(mut self, difficulty: impl Fn(&G::Position) -> u32 + Send + Sync + 'static) -> Self {
        self.rules.difficulty = Some(Box::new(difficulty));
        self
    }

    /// Remembers positions by a number, such as a bitboard. Positions with the same key must have the same value, so a short
    /// hash will not do.
    ///
    /// The search then runs on all cores. When its table has filled the memory limit, it forgets what was least work, and
    /// goes on.
    #[must_use]
    pub fn key(mut self, key: impl Fn(&G::Position) -> u128 + Send + Sync + 'static) -> Self
    where
        G: Sync,
        G::Position: Send,
    {
        self.rules.key = Some(Box::new(key));
        let solve: Shared<G> = |solver, rules, sum, question| solver.solve(rules, sum, question);
        Self { solver: Solver::Table(Box::new(TableSolver::new(&self.options)), solve), ..self }
    }

    /// Reads a checkpoint, or starts one if the file is missing or empty. From then on the search saves to it every
    /// `interval`, and when a long question ends or is cancelled. Give the hints first: a checkpoint needs a [key](Self::key).
    ///
    /// The file belongs to the position `start`. It is refused if the moves or the keys differ in any of a thousand positions
    /// that play from there reaches.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] without a key; [`Error::Checkpoint`] if the file is damaged, another game's or in use; and
    /// [`Error::Io`].
    pub fn resume(mut self, start: &G::Position, path: impl AsRef<Path>, interval: Duration) -> Result<Self> {
        let Solver::Table(solver, _) = &mut self.solver else {
            return Err(Error::argument("a checkpoint holds keys, so the search needs the hint `key` first"));
        };
        let rule = format!("a search with the fingerprint {:032x}", self.rules.fingerprint(start));
        solver.resume(path.as_ref(), &Identity { rule, is_built_in: false }, interval)?;
        Ok(self)
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.rules.game
    }

    /// The value of a position.
    ///
    /// # Errors
    /// - [`Error::Cycle`] if the search meets one, and [`Error::Cancelled`]. What was learned until then is kept.
    /// - [`Error::OutOfMemory`] if the line of play or, without a key, the positions do not fit. The limit counts a position at
    ///   its `size_of`.
    /// - [`Error::Io`] if the checkpoint cannot be written.
    pub fn value(&mut self, position: &G::Position) -> Result<Nimber> {
        self.value_of_sum(std::slice::from_ref(position))
    }

    /// The value of a sum of positions.
    ///
    /// # Errors
    /// As for [`value`](Self::value).
    pub fn value_of_sum(&mut self, sum: &[G::Position]) -> Result<Nimber> {
        let answer = self.solver.solve(&self.rules, self.rules.sum(sum, Nimber::ZERO), Question::Value)?;
        Ok(Nimber(answer.expect("the value was asked for").into()))
    }

    /// Who wins a sum of positions. This is often much quicker than its value.
    ///
    /// # Errors
    /// As for [`value`](Self::value).
    pub fn outcome(&mut self, sum: &[G::Position]) -> Result<Outcome> {
        let answer = self.solver.solve(&self.rules, self.rules.sum(sum, Nimber::ZERO), Question::Is(0))?;
        Ok(Outcome::of(answer == Some(0)))
    }

    /// A move to a lost sum, if the player to move wins.
    ///
    /// # Errors
    /// As for [`value`](Self::value).
    pub fn winning_move(&mut self, sum: &[G::Position]) -> Result<Option<Move<G::Position>>> {
        if self.outcome(sum)? == Outcome::Previous {
            return Ok(None);
        }
        // The search for the outcome has found one, unless the table has forgotten it.
        match self.moves(sum, Quota::one(), false)?.pop() {
            None => Ok(self.moves(sum, Quota::one(), true)?.pop()),
            found => Ok(found),
        }
    }

    /// Every move to a lost sum. Moves that leave the same parts in another order count as one.
    ///
    /// # Errors
    /// As for [`value`](Self::value), and [`Error::LimitExceeded`] if there are over a million.
    pub fn winning_moves(&mut self, sum: &[G::Position]) -> Result<Vec<Move<G::Position>>> {
        self.moves(sum, Quota::all(Budget::new(self.options.memory_limit, 0)), true)
    }

    fn moves(
        &mut self,
        sum: &[G::Position],
        mut quota: Quota,
        may_search: bool,
    ) -> Result<Vec<Move<G::Position>>> {
        let mut moves = Vec::new();
        for (index, from) in sum.iter().enumerate() {
            let wins = |parts: &[G::Position], value: Nimber| {
                let after = self.rules.sum(sum[..index].iter().chain(parts).chain(&sum[index + 1..]), value);
                Ok(Some(0)
                    == match may_search {
                        true => self.solver.solve(&self.rules, after, Question::Is(0))?,
                        false => self.solver.recall(&self.rules, after),
                    })
            };
            let found = position_options(&self.rules.game, from, &mut quota, wins)?;
            moves.extend(found.into_iter().map(|(to, to_value)| Move {
                index,
                from: from.clone(),
                to,
                to_value,
            }));
            if quota.is_met() {
                break;
            }
        }
        Ok(moves)
    }
}

impl<G: Game<Position: Clone + Eq + Hash>> Solver<G> {
    fn solve(&mut self, rules: &Hinted<G>, sum: Sum<G::Position>, question: Question) -> Result<Answer> {
        match self {
            Self::Map(solver) => solver.solve(rules, sum, question),
            Self::Table(solver, solve) => solve(solver, rules, sum, question),
        }
    }

    /// The sum's value, if it is known already.
    fn recall(&mut self, rules: &Hinted<G>, sum: Sum<G::Position>) -> Answer {
        match self {
            Self::Map(solver) => solver.recall(rules, sum, Question::Value)?,
            Self::Table(solver, _) => solver.recall(rules, sum, Question::Value)?,
        }
    }
}

//! The remoteness of sums. It does not follow from that of the parts, so each sum is a position of its own.

use std::cell::Cell;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::search::{Number, solve};
use crate::error::{Error, Result};
use crate::game::{Game, Moves, each_move};
use crate::number::nimber::Nimber;
use crate::number::remoteness::{after_best, rank};
use crate::play::{Move, Quota, position_options};
use crate::run::options::Options;

pub(crate) fn given_by_value() -> Error {
    Error::argument("a move is known only by its value, which gives it no remoteness and no misère outcome")
}

/// The sums whose remoteness is known.
#[derive(Clone)]
pub(crate) struct Sums<P> {
    known: FxHashMap<Vec<P>, u32>,
    remoteness: Remoteness,
}

impl<P> Default for Sums<P> {
    fn default() -> Self {
        Self { known: FxHashMap::default(), remoteness: Remoteness { owned: 0 } }
    }
}

impl<P: Clone + Eq + Hash> Sums<P> {
    pub(crate) fn get(&self, sum: &[P]) -> Option<u32> {
        self.known.get(&sorted(sum.to_vec())).copied()
    }

    /// All play from the sum must end.
    pub(crate) fn solve(
        &mut self,
        game: &impl Game<Position = P>,
        sum: &[P],
        options: &Options,
    ) -> Result<u32> {
        let game = SumGame { game, has_move_by_value: Cell::new(false) };
        let found = solve(&game, &sorted(sum.to_vec()), (&mut self.known, &mut self.remoteness), options);
        if game.has_move_by_value.get() {
            *self = Self::default();
            return Err(given_by_value());
        }
        Ok(found?.0 as u32)
    }

    pub(super) fn best_move(
        &mut self,
        game: &impl Game<Position = P>,
        sum: &[P],
        options: &Options,
    ) -> Result<Option<Move<P>>> {
        let remoteness = self.solve(game, sum, options)?;
        for (index, from) in sum.iter().enumerate() {
            let is_best = |parts: &[P], _| {
                Ok(self.solve(game, &replaced(sum, index, parts), options)? + 1 == remoteness)
            };
            if let Some((to, _)) = position_options(game, from, &mut Quota::one(), is_best)?.pop() {
                return Ok(Some(Move { index, from: from.clone(), to, to_value: Nimber::ZERO }));
            }
        }
        Ok(None)
    }
}

/// Positions have no order of their own, so their hashes give one.
fn sorted<P: Hash>(mut sum: Vec<P>) -> Vec<P> {
    sum.sort_by_key(|part| FxBuildHasher.hash_one(part));
    sum
}

fn replaced<P: Clone>(sum: &[P], index: usize, parts: &[P]) -> Vec<P> {
    [&sum[..index], parts, &sum[index + 1..]].concat()
}

struct SumGame<G> {
    game: G,
    has_move_by_value: Cell<bool>,
}

impl<G: Game<Position: Clone + Eq + Hash>> Game for SumGame<G> {
    type Position = Vec<G::Position>;

    fn moves(&self, sum: &Self::Position, moves: &mut impl Moves<Self::Position>) {
        for index in (0..sum.len()).filter(|&index| index == 0 || sum[index - 1] != sum[index]) {
            each_move(&self.game, &sum[index], |parts, value| {
                self.has_move_by_value.set(self.has_move_by_value.get() || value.is_some());
                if !self.has_move_by_value.get() {
                    moves.to(sorted(replaced(sum, index, parts)));
                }
                !moves.has_enough()
            });
        }
    }
}

#[derive(Clone)]
struct Remoteness {
    owned: u64,
}

impl<P> Number<Vec<P>> for Remoteness {
    fn of(small: u64, others: &[u64]) -> u64 {
        let options =
            (0..64).filter(|option| small >> option & 1 == 1).chain(others.iter().map(|&other| other as u32));
        after_best(options.map(rank).max().unwrap_or(0)).into()
    }

    fn owned(&self) -> u64 {
        self.owned
    }

    fn own(&mut self, sum: &Vec<P>) -> u64 {
        // The allocator keeps about two words beside each list.
        let bytes = (size_of_val(&sum[..]) + 2 * size_of::<usize>()) as u64;
        self.owned += bytes;
        bytes
    }
}

//! Who wins one sum of heaps, by the method that suits the game.

use num_bigint::BigUint;

use super::limits::Limits;
use super::quotient::Quotient;
use super::search::Search;
use super::tame;
use crate::error::{Error, Result};
use crate::game::{Game, Heap, HeapConversion, Seal, spec_of};
use crate::number::natural::Natural;
use crate::play::{AnyHeap, Move, Quota, narrowed, widened};
use crate::run::budget::Budget;
use crate::run::memory::free_memory;
use crate::run::options::Options;
use crate::search::outcome::Outcome;
use crate::table::GrundyTable;

/// The heaps of a quotient, unless the caller says otherwise.
const QUOTIENT_HEAPS: u64 = 10_001;

/// The memory of a search, unless the caller sets a limit. A sum that needs more is seldom solved with all that is free.
const SEARCH_BYTES: u64 = 1 << 30;

/// A move that wins the sum under misère play, if there is one. It is short for [`Player::play`].
///
/// ```
/// use grundy::{Options, Ruleset, misere};
///
/// let found = misere::winning_move("Nim".parse::<Ruleset>()?, &[100, 200, 300], &Options::new())?.unwrap();
/// assert_eq!((found.from, found.to), (300, vec![172]));
/// # Ok::<(), grundy::Error>(())
/// ```
///
/// # Errors
/// As for [`Player::play`].
pub fn winning_move<G: Game<Position: Heap>, H: AnyHeap<G::Position>>(
    game: G,
    sum: &[H],
    options: &Options,
) -> Result<Option<Move<H::Part>>> {
    Ok(Player::new(game).play(sum, options)?.1.pop())
}

/// Plays sums of heaps under misère play.
///
/// A subtraction game, such as Nim, is played by Bouton's rule. Any other is played from its [`Quotient`], or by a
/// [`Search`] where that does not reach. The search takes at most a gigabyte, unless the options set a limit.
#[derive(Clone, Debug)]
pub struct Player<G> {
    game: G,
    len: u64,
    limits: Limits,
    wants_all: bool,
}

impl<G: Game<Position: Heap>> Player<G> {
    /// A player that finds one winning move, with a quotient up to heap 10,000 and within the default [`Limits`].
    pub fn new(game: G) -> Self {
        Self { game, len: QUOTIENT_HEAPS, limits: Limits::new(), wants_all: false }
    }

    /// Takes a quotient to at most `len` heaps, and within these limits.
    #[must_use]
    pub fn within(self, len: u64, limits: Limits) -> Self {
        Self { len, limits, ..self }
    }

    /// Finds every winning move.
    #[must_use]
    pub fn all_moves(self) -> Self {
        Self { wants_all: true, ..self }
    }

    /// Who wins the sum, and how. A sum without a move is won, and has no winning move.
    ///
    /// # Errors
    /// [`Error::BeyondQuotient`] if no method reaches the heaps, and those of [`Quotient::solve`] and
    /// [`GrundyTable::grow_until_periodic`].
    pub fn play<H: AnyHeap<G::Position>>(
        &self,
        sum: &[H],
        options: &Options,
    ) -> Result<(Outcome, Vec<Move<H::Part>>)> {
        let sum: Vec<Natural> = sum.iter().map(|heap| heap.to_natural(Seal)).collect();
        self.play_naturals(&sum, options).map(|(outcome, moves)| (outcome, narrowed::<_, H>(moves)))
    }

    fn play_naturals(&self, sum: &[Natural], options: &Options) -> Result<(Outcome, Vec<Move<BigUint>>)> {
        let (heaps, largest) =
            (widened::<u64, _>(sum), sum.iter().max().map_or(0, |heap| heap.to_u64().unwrap_or(u64::MAX)));
        let quota =
            if self.wants_all { Quota::all(Budget::new(options.memory_limit, 0)) } else { Quota::one() };
        if spec_of(&self.game).as_ref().is_some_and(tame::applies) {
            let mut table = GrundyTable::empty(&self.game);
            table.reach(sum, options)?;
            return tame::play(&self.game, &table.player_for(sum), &heaps, quota, options);
        }
        let len = self.len.min(largest.saturating_add(1));
        let quotient = Quotient::solve_within(&self.game, len, self.limits, options)?;
        if let Ok(outcome) = quotient.outcome(sum) {
            return Ok((outcome, quotient.moves(&heaps, quota)?));
        }
        self.search(sum, options).map_err(|error| match error {
            Error::LimitExceeded { .. } | Error::OutOfMemory { .. } => {
                Error::BeyondQuotient { last: quotient.heaps() - 1, cause: Box::new(error) }
            }
            other => other,
        })
    }

    fn search(&self, sum: &[Natural], options: &Options) -> Result<(Outcome, Vec<Move<BigUint>>)> {
        let limit = G::Position::LARGEST;
        let narrow =
            |heap: &Natural| Some(G::Position::narrow(heap.to_u64().filter(|&heap| heap <= limit)?, Seal));
        let sum: Option<Vec<G::Position>> = sum.iter().map(narrow).collect();
        let sum = sum.ok_or(Error::limit("a heap in a search", limit))?;
        let memory = options.memory_limit.unwrap_or_else(|| free_memory().min(SEARCH_BYTES));
        let mut search = Search::with_options(&self.game, &options.clone().memory_limit(memory));
        let mut moves = search.moves(&sum, if self.wants_all { usize::MAX } else { 1 })?;
        // Heap 0 is nothing, unless it has a move.
        let zero = G::Position::narrow(0, Seal);
        if !search.has_move(&zero)? {
            moves.iter_mut().for_each(|found| found.to.retain(|&part| part != zero));
        }
        let widened = moves.into_iter().map(|found| found.map(|heap| heap.widen(Seal).into()));
        Ok((search.outcome(&sum)?, widened.collect()))
    }
}

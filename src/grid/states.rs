//! A heap with a state, and the proof of its period.
//!
//! A *row* has the values of one heap, in each state. If no move takes more than w, then w rows decide the next. So once w rows in
//! a row come again, all that follows does too.

use crate::error::{Error, Result};
use crate::game::{Game, Moves, Seal};
use crate::limits::STATES;
use crate::number::mex::mex;
use crate::number::nimber::Nimber;
use crate::period::Shape;
use crate::period::search::repeating_end;
use crate::play::AnyHeap;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;
use crate::spec::least_period;

/// Moves between two looks at the clock.
const MOVES_PER_LOOK: usize = 1 << 16;

/// A game on one heap whose moves depend on a state, as in comply/constrain games. A position is `[heap, state]`.
///
/// ```
/// use grundy::grid::HeapWithState;
/// use grundy::{Nimber, Options};
///
/// // Take 1 to 6, but not what was just taken. The state is that amount, and 0 at the start.
/// let moves = (0..=6).flat_map(|last| (1..=6).filter(move |&take| take != last).map(move |take| (last, take, take)));
/// let proof = HeapWithState::new(moves)?.prove_period(10_000, &Options::new())?.unwrap();
/// assert_eq!(proof.period(), 28);
/// assert_eq!(proof.value(7, 0)?, Nimber::ZERO);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct HeapWithState {
    /// For each state, what its moves take and where they lead, ascending.
    moves: Vec<Vec<(u64, u64)>>,
}

impl HeapWithState {
    /// The game with the moves `(state, take, next)`: in this state, take so many tokens and go to the next.
    ///
    /// The states are numbered from 0. A move that takes nothing, such as a pass, must lead to a smaller state.
    ///
    /// # Errors
    /// [`Error::InvalidRule`] if it does not, and [`Error::LimitExceeded`] past a million moves or states.
    pub fn new(moves: impl IntoIterator<Item = (u64, u64, u64)>) -> Result<Self> {
        let mut by_state = vec![Vec::new()];
        for (count, (state, take, next)) in moves.into_iter().enumerate() {
            if take == 0 && next >= state {
                let reason = "a move that takes nothing must lead to a smaller state, or play could cycle";
                return Err(Error::rule(&format!("({state}, 0, {next})"), reason));
            }
            if state.max(next).max(count as u64) >= STATES as u64 {
                return Err(Error::limit("the number of states or of moves", STATES as u64));
            }
            by_state.resize(by_state.len().max(state.max(next) as usize + 1), Vec::new());
            by_state[state as usize].push((take, next));
        }
        for moves in &mut by_state {
            moves.sort_unstable();
            moves.dedup();
        }
        Ok(Self { moves: by_state })
    }

    /// The number of states.
    pub fn states(&self) -> u64 {
        self.moves.len() as u64
    }

    /// The least period of all the states together, if the first `heaps` heaps prove it. There always is one in the end.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] and [`Error::Cancelled`].
    pub fn prove_period(&self, heaps: u64, options: &Options) -> Result<Option<ProvedStates>> {
        let window = self.moves.iter().flatten().fold(1, |window, &(take, _)| take.max(window));
        let (states, mut len, mut values) = (self.moves.len(), window, Vec::<u32>::new());
        let (mut budget, mut reporter) =
            (Budget::new(options.memory_limit, 0), Reporter::new(options, Some(heaps)));
        let mut moves = MOVES_PER_LOOK;
        while len < heaps {
            len = len.saturating_mul(2).min(heaps);
            budget.admit(u128::from(len) * (states * size_of::<u32>()) as u128)?;
            budget.reserve(&mut values, len as usize * states)?;
            for heap in (values.len() / states) as u64..len {
                for own in &self.moves {
                    let possible = own.iter().take_while(|&&(take, _)| take <= heap);
                    let options =
                        possible.map(|&(take, next)| values[(heap - take) as usize * states + next as usize]);
                    values.push(mex(options.map(u64::from)).0 as u32);
                    moves += 1 + own.len();
                }
                if moves >= MOVES_PER_LOOK {
                    moves = 0;
                    reporter.report(heap)?;
                }
            }
            if let Some(shape) =
                repeating_end(len as usize, window as usize, |heap| &values[heap * states..][..states])
            {
                values.truncate((shape.preperiod + shape.period) * states);
                values.shrink_to_fit();
                return Ok(Some(ProvedStates { game: self.clone(), shape, values }));
            }
        }
        Ok(None)
    }
}

/// A state that the rules do not name has no move.
impl Game for HeapWithState {
    type Position = [u64; 2];

    fn moves(&self, &[heap, state]: &[u64; 2], moves: &mut impl Moves<[u64; 2]>) {
        let own = usize::try_from(state).ok().and_then(|state| self.moves.get(state)).into_iter().flatten();
        own.map_while(|&(take, next)| Some([heap.checked_sub(take)?, next])).for_each(|rest| moves.to(rest));
    }
}

/// The proved period of a [`HeapWithState`], which answers for every heap in every state.
///
/// A heap is a `u64` or a [`Natural`](crate::Natural). Each question fails with [`Error::InvalidArgument`] for a state that the
/// game does not have.
#[derive(Clone, PartialEq, Eq, derive_more::Debug)]
#[debug("ProvedStates({shape:?})")]
pub struct ProvedStates {
    game: HeapWithState,
    shape: Shape,
    /// The rows of the preperiod and of one period.
    values: Vec<u32>,
}

#[allow(clippy::missing_errors_doc, reason = "they are listed once, for the type")]
impl ProvedStates {
    /// The game.
    pub fn game(&self) -> &HeapWithState {
        &self.game
    }

    /// The first heap from which the period holds in all states.
    pub fn preperiod(&self) -> u64 {
        self.shape.preperiod as u64
    }

    /// The least period that all states share.
    pub fn period(&self) -> u64 {
        self.shape.period as u64
    }

    /// The least preperiod and the least period of one state alone.
    pub fn period_of(&self, state: u64) -> Result<(u64, u64)> {
        let (Shape { preperiod, period, .. }, state) = (self.shape, self.checked(state)?);
        let column = Vec::from_iter((0..preperiod + period).map(|heap| self.at(heap, state)));
        let period = least_period(&column[preperiod..]);
        let last_exception = (0..preperiod).rfind(|&heap| column[heap] != column[heap + period]);
        Ok((last_exception.map_or(0, |heap| heap as u64 + 1), period as u64))
    }

    /// The value of a heap in a state.
    pub fn value(&self, heap: impl AnyHeap, state: u64) -> Result<Nimber> {
        let large = || self.shape.large_counterpart(&heap.to_natural(Seal).0);
        Ok(self.at(
            heap.small(Seal).map_or_else(large, |heap| self.shape.counterpart(heap)),
            self.checked(state)?,
        ))
    }

    /// The moves `(take, next)` that leave the other player lost.
    pub fn winning_moves(&self, heap: impl AnyHeap, state: u64) -> Result<Vec<(u64, u64)>> {
        let heap = heap.to_natural(Seal).0;
        let wins = |&(take, next): &(u64, u64)| {
            heap >= take.into()
                && self.at(self.shape.large_counterpart(&(&heap - take)), next) == Nimber::ZERO
        };
        Ok(self.game.moves[self.checked(state)? as usize].iter().copied().filter(wins).collect())
    }

    fn checked(&self, state: u64) -> Result<u64> {
        let last = self.game.states() - 1;
        if state > last {
            Err(Error::argument(format!("there is no state {state}: the last is {last}")))
        } else {
            Ok(state)
        }
    }

    fn at(&self, heap: usize, state: u64) -> Nimber {
        Nimber(self.values[heap * self.game.moves.len() + state as usize].into())
    }
}

//! Take-and-break games in general.

use super::cousin;
use super::spelling::{code, parse_family};
use crate::game::{Game, Moves, Seal};
use crate::spec::{Code, MOST_PARTS, Spec};

/// A game given by a code with digits up to V (31), `!` for unequal heaps, and repeating digits.
///
/// The digit at place j is about taking j tokens: if its bit i is set, the rest may be left as exactly i
/// nonempty heaps. A code that is really octal, a subtraction set or an all-but game gets that family's engine
/// and proofs.
///
/// ```
/// use grundy::{GrundyTable, Nimber, TakeAndBreak};
///
/// let game: TakeAndBreak = "Grundy's game".parse()?;
/// assert_eq!(game.to_string(), "4!.0");
/// assert_eq!(GrundyTable::new(game, 1_223)?.get(1_222), Some(Nimber(0)));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash, derive_more::Debug, derive_more::Display)]
#[debug("Code({self})")]
#[display("{}", code::print(_0))]
pub struct TakeAndBreak(pub(super) Code);

impl TakeAndBreak {
    /// The cousin whose first digit after the point is odd, and the *shift*: this game's values are that many zeros and
    /// then the cousin's. A code with `!`, or without a move, is its own standard form.
    pub fn standard_form(&self) -> (Self, u64) {
        let (code, shift) = cousin::standard_form(&self.0);
        (Self(code), shift)
    }
}

impl Game for TakeAndBreak {
    type Position = u64;

    fn moves(&self, &heap: &u64, moves: &mut impl Moves<u64>) {
        moves_of(&self.0, heap, moves);
    }

    fn built_in(&self, _: Seal) -> Option<Spec> {
        Some(Spec::Code(self.0.clone()))
    }
}

#[inline]
pub(super) fn moves_of(code: &Code, heap: u64, moves: &mut impl Moves<u64>) {
    let most_taken = if code.repeating.is_empty() { heap.min(code.digits.len() as u64) } else { heap };
    for taken in 0..=most_taken {
        let digit = code.digit(taken as usize);
        for count in (0..=MOST_PARTS).filter(|&count| digit.leaves(count)) {
            partitions(&mut [0; MOST_PARTS][..count], 0, heap - taken, digit.unequal.into(), moves);
        }
        if moves.has_enough() {
            return;
        }
    }
}

/// Shares `rest` among `parts[filled..]` in every way that ascends by at least `gap`.
fn partitions(parts: &mut [u64], filled: usize, rest: u64, gap: u64, moves: &mut impl Moves<u64>) {
    let least = filled.checked_sub(1).map_or(1, |previous| parts[previous] + gap);
    match parts.len() - filled {
        0 if rest == 0 => moves.to_sum(parts),
        1 if rest >= least => {
            parts[filled] = rest;
            moves.to_sum(parts);
        }
        0 | 1 => {}
        // Most moves are these, and a call for each would cost more than the move.
        2 if filled == 0 => {
            for part in 1..rest.saturating_sub(gap) / 2 + 1 {
                if moves.has_enough() {
                    return;
                }
                moves.to_sum(&[part, rest - part]);
            }
        }
        open => {
            for part in least..=rest / open as u64 {
                if moves.has_enough() {
                    return;
                }
                parts[filled] = part;
                partitions(parts, filled + 1, rest - part, gap, moves);
            }
        }
    }
}

parse_family!(TakeAndBreak, "a take-and-break code", Spec::Code(code) => Self(code));

//! The Guy–Smith theorem, and the window argument, which is its case without splits.

use num_integer::Integer;

use super::Shape;
use super::growth::may_have_plain_period;
use super::proof::{Proof, Theorem};
use super::search::repeating_end;
use crate::spec::{Set, Spec};

/// What the theorems for plain periods need to know of a game.
#[derive(Clone, Copy)]
pub(super) struct Hypotheses {
    /// The most tokens that a move takes before any repeating digits, and the most heaps that it leaves (at least 1).
    most_taken: usize,
    pub(super) most_parts: usize,
    /// The first heap that a proof may rest on. A code treats the empty heap differently from any other.
    first_heap: usize,
    unequal: bool,
    /// The number of repeating digits.
    repeating: usize,
}

impl Hypotheses {
    pub(super) fn of(spec: &Spec) -> Option<Self> {
        match spec {
            Spec::Subtraction(Set::Finite(members)) => {
                let most_taken = members.last().copied().unwrap_or(1).try_into().ok()?;
                Some(Self { most_taken, most_parts: 1, first_heap: 0, unequal: false, repeating: 0 })
            }
            Spec::Code(code) if may_have_plain_period(Some(spec)) => {
                let unequal = code.all_digits().any(|digit| digit.unequal);
                // The search needs a long match, and with repeating digits the last place does not give one.
                let repeating = code.repeating.len();
                let most_parts = code.most_parts().max(if repeating > 0 { 2 } else { 1 });
                let hypotheses =
                    Self { most_taken: code.digits.len() - 1, most_parts, first_heap: 1, unequal, repeating };
                (!unequal || most_parts == 2).then_some(hypotheses)
            }
            _ => None,
        }
    }

    pub(super) fn prove<T: Ord>(self, len: usize, term: impl Fn(usize) -> T) -> Option<Proof> {
        let shape = repeating_end(len, len - len.checked_sub(self.most_taken)? / self.most_parts, term)?;
        Some(self.proof(shape)).filter(|proof| proof.heaps <= len)
    }

    /// What proves this shape, given the values.
    pub(super) fn proof(self, shape: Shape) -> Proof {
        let start = shape.preperiod.max(self.first_heap);
        let period = shape.period.lcm(&self.repeating.max(1));
        let extra_periods = usize::from(self.unequal) + usize::from(self.repeating > 0);
        let heaps = self.most_parts * (start + period) + self.most_taken + extra_periods * period;
        Proof { shape, theorem: self.theorem(), heaps }
    }

    pub(super) fn theorem(self) -> Theorem {
        if self.most_parts == 1 { Theorem::Window } else { Theorem::GuySmith }
    }
}

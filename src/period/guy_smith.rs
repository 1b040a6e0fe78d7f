//! The Guy–Smith theorem, and the window argument, which is its case without splits.

use num_integer::Integer;

use super::Shape;
use super::growth::may_have_plain_period;
use super::search::repeating_end;
use super::theorem::{Proof, Theorem};
use crate::spec::{Code, Spec};

/// What the theorems for plain periods need to know of a game.
#[derive(Clone, Copy)]
pub(super) struct Hypotheses {
    /// The most tokens that a move takes before any repeating digits, and the most heaps that it leaves (at least 1).
    most_taken: usize,
    pub(super) most_parts: usize,
    /// The first heap that a proof may rest on. A code treats the empty heap differently from any other.
    first_heap: usize,
    unequal: bool,
    repeats: bool,
    cycle: usize,
}

impl Hypotheses {
    pub(super) fn of(spec: &Spec) -> Option<Self> {
        if let Some(members) = spec.finite_members() {
            let most_taken = members.last().copied().unwrap_or(1).try_into().ok()?;
            return Some(Self {
                most_taken,
                most_parts: 1,
                first_heap: 0,
                unequal: false,
                repeats: false,
                cycle: 1,
            });
        }
        let (Spec::Code(_) | Spec::Residues(_)) = spec else { return None };
        let codes = spec.codes();
        let unequal = codes.iter().flat_map(Code::all_digits).any(|digit| digit.unequal);
        let repeats = !codes[0].repeating.is_empty();
        // The search needs a long match, which the last place alone does not give if the rules have a cycle.
        let most_parts = spec.most_parts().max(if repeats || codes.len() > 1 { 2 } else { 1 });
        let most_taken = codes.iter().map(|code| code.digits.len() - 1).max()?;
        let hypotheses =
            Self { most_taken, most_parts, first_heap: 1, unequal, repeats, cycle: spec.cycle() };
        (may_have_plain_period(Some(spec)) && (!unequal || most_parts == 2)).then_some(hypotheses)
    }

    pub(super) fn prove<T: Ord>(self, len: usize, term: impl Fn(usize) -> T) -> Option<Proof> {
        let shape = repeating_end(len, len - len.checked_sub(self.most_taken)? / self.most_parts, term)?;
        Some(self.proof(shape)).filter(|proof| proof.heaps <= len)
    }

    /// What proves this shape, given the values.
    pub(super) fn proof(self, shape: Shape) -> Proof {
        let start = shape.preperiod.max(self.first_heap);
        let period = shape.period.lcm(&self.cycle);
        let extra_periods = usize::from(self.unequal) + usize::from(self.repeats);
        let heaps = self.most_parts * (start + period) + self.most_taken + extra_periods * period;
        Proof { shape, theorem: self.theorem(), heaps }
    }

    pub(super) fn theorem(self) -> Theorem {
        if self.most_parts == 1 { Theorem::Window } else { Theorem::GuySmith }
    }
}

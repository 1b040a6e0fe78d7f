//! The theorems that turn finitely many values into a period for ever. `docs/periods.md` has the arguments.

use std::fmt;

use bitvec::vec::BitVec;

use super::search::repeating_end;
use super::{Shape, observed};
use crate::cells::{Cells, with_cells};
use crate::spec::{Set, Spec};

/// The argument by which a period is proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Theorem {
    /// Guy and Smith's periodicity theorem, for finite codes that split heaps.
    GuySmith,
    /// Without splits a value depends only on a window of earlier ones, and a window has recurred.
    Window,
    /// In an all-but game, both the window and the set of earlier values have recurred, raised by the saltus.
    AllBut,
}

impl fmt::Display for Theorem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::GuySmith => "the Guy–Smith theorem",
            Self::Window => "the window argument",
            Self::AllBut => "the all-but argument",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Proof {
    pub(crate) shape: Shape,
    pub(crate) theorem: Theorem,
    /// The values that the argument rests on.
    pub(crate) heaps: usize,
}

/// What the theorems for plain periods need to know of a game.
#[derive(Clone, Copy)]
struct Hypotheses {
    /// The most tokens that a move takes, and the most heaps that it leaves (at least 1).
    most_taken: usize,
    most_parts: usize,
    /// The first heap that a proof may rest on. A code treats the empty heap differently from any other.
    first_heap: usize,
    unequal: bool,
}

impl Hypotheses {
    fn of(spec: &Spec) -> Option<Self> {
        match spec {
            Spec::Subtraction(Set::Finite(members)) => {
                let most_taken = members.last().copied().unwrap_or(1).try_into().ok()?;
                Some(Self { most_taken, most_parts: 1, first_heap: 0, unequal: false })
            }
            Spec::Code(code) if code.repeating.is_empty() => {
                let unequal = code.all_digits().any(|digit| digit.unequal);
                let most_parts = code.most_parts().max(1);
                let hypotheses =
                    Self { most_taken: code.digits.len() - 1, most_parts, first_heap: 1, unequal };
                (!unequal || most_parts == 2).then_some(hypotheses)
            }
            _ => None,
        }
    }

    fn prove<T: Ord>(self, len: usize, term: impl Fn(usize) -> T) -> Option<Proof> {
        let shape = repeating_end(len, len - len.checked_sub(self.most_taken)? / self.most_parts, term)?;
        let start = shape.preperiod.max(self.first_heap);
        let heaps = self.most_parts * (start + shape.period)
            + self.most_taken
            + usize::from(self.unequal) * shape.period;
        let theorem = if self.most_parts == 1 { Theorem::Window } else { Theorem::GuySmith };
        (heaps <= len).then_some(Proof { shape, theorem, heaps })
    }
}

/// Whether some theorem covers the game.
pub(crate) fn is_provable(spec: &Spec) -> bool {
    matches!(spec, Spec::AllBut(_)) || Hypotheses::of(spec).is_some()
}

/// The period of the values.
pub(crate) fn of_values(spec: &Spec, cells: &Cells) -> Option<Proof> {
    match spec {
        Spec::AllBut(excluded) => all_but(excluded.last().copied().unwrap_or(0).try_into().ok()?, cells),
        _ => with_cells!(cells, value_of => Hypotheses::of(spec)?.prove(cells.len(), value_of)),
    }
}

/// The period of wins and losses. `values` gives the proof for the values, if there is one.
pub(crate) fn of_outcomes(
    spec: &Spec,
    cells: &Cells,
    values: impl FnOnce() -> Option<Proof>,
) -> Option<Proof> {
    with_cells!(cells, value_of => {
        let loses = |heap: usize| value_of(heap) == 0;
        // Without splits, outcomes follow from outcomes alone, and may repeat long before the values do.
        if let Some(hypotheses) = Hypotheses::of(spec).filter(|hypotheses| hypotheses.most_parts == 1) {
            return hypotheses.prove(cells.len(), loses);
        }
        let proof = values()?;
        let Shape { preperiod, period, saltus } = proof.shape;
        // With a saltus, no value after the first cycle is 0.
        let (start, cycle) = if saltus > 0 { (preperiod + period, 1) } else { (preperiod, period) };
        let outcome = |heap: usize| if heap < start { loses(heap) } else { saltus == 0 && loses(start + (heap - start) % cycle) };
        repeating_end(start + 2 * cycle, cycle, outcome).map(|shape| Proof { shape, ..proof })
    })
}

/// Heap n can reach every heap before n − `most_excluded`, and the allowed ones since. If the values of both groups
/// recur a period later, raised by the saltus and with all the values below it filled in, they do so for ever.
fn all_but(most_excluded: usize, cells: &Cells) -> Option<Proof> {
    let shape =
        with_cells!(cells, value_of => observed::arithmetic(cells.len(), |heap| value_of(heap).into()))?;
    let values_before = |end: usize, rise: usize| -> Option<BitVec> {
        let mut values = BitVec::repeat(false, cells.len());
        values.get_mut(..rise)?.fill(true);
        for heap in 0..end {
            *values.get_mut(cells.get(heap) as usize + rise)? = true;
        }
        Some(values)
    };
    // Exceptional values may take a while to be filled in, so later and later windows are tried.
    let last_start = cells.len().checked_sub(shape.period.checked_add(most_excluded)?)?;
    let delays = (0..usize::BITS - 1).map(|doublings| (1 << doublings) - 1);
    let starts = delays.map(|delay: usize| shape.preperiod + delay).take_while(|&start| start <= last_start);
    let mut proving = starts.filter(|&start| {
        let raised = values_before(start, shape.saltus as usize);
        raised.is_some() && raised == values_before(start + shape.period, 0)
    });
    proving.next().map(|start| Proof {
        shape,
        theorem: Theorem::AllBut,
        heaps: start + shape.period + most_excluded,
    })
}

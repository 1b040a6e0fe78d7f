//! The automaton that decides an arithmetic period of a code. `docs/proofs.md` has the proof.
//!
//! Extend the values by the claim. The claim is true just if each value w of the extension is the mex of its options.
//!
//! ```text
//! for each heap of the first cycle, which stands for all heaps a whole number of periods later:
//!     list the kinds of its moves, each with a template for the values v that they reach     (claim)
//!     visit every state that the bits of w and v lead to, lowest first                       (template)
//!     where w can end, some template must hold if v < w, and none if v = w
//! ```

mod claim;
mod template;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Mutex;

use rustc_hash::FxHashSet;

use super::Shape;
use crate::cells::Cells;
use crate::limits::{AUTOMATON_STEPS, AUTOMATON_TEMPLATES};
use crate::run::workers::lock;
use crate::spec::Code;
pub(crate) use claim::{Claim, Kind};
use template::successors;
pub(crate) use template::{Template, Work, next_step};

/// What a state costs beside its templates, in steps and in the memory of a template.
const TEMPLATES_PER_STATE: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Holds,
    /// The pattern fails at this heap, or before it.
    FailsBy(u64),
    GaveUp,
}

/// With `!`, two parts of one kind would not be independent.
pub(crate) fn applies(code: &Code) -> bool {
    !code.all_digits().any(|digit| digit.unequal)
}

/// The latest verdict for one game, since a growing table shows the same pattern again and again.
#[derive(Default)]
pub(crate) struct Memo(Mutex<Option<(Shape, Verdict)>>);

impl Memo {
    pub(super) fn verdict(&self, code: &Code, cells: &Cells, shape: Shape) -> Verdict {
        let mut latest = lock(&self.0);
        latest.take_if(|(known, _)| *known != shape);
        latest.get_or_insert_with(|| (shape, decide(code, cells, shape, Work(AUTOMATON_STEPS)))).1
    }
}

/// The cells must reach the end of the first period.
fn decide(code: &Code, cells: &Cells, shape: Shape, mut work: Work) -> Verdict {
    assert!(applies(code) && shape.saltus > 0);
    let Some(claim) = Claim::new(code, cells, shape, &mut work) else { return Verdict::GaveUp };
    let mut search = Search { claim: &claim, work, seen: FxHashSet::default(), held: 0 };
    let mut verdicts = claim.first_cycle().map(|heap| search.check(heap).unwrap_or(Verdict::GaveUp));
    verdicts.find(|&verdict| verdict != Verdict::Holds).unwrap_or(Verdict::Holds)
}

/// What is known after some low bits of w and v.
#[derive(PartialEq, Eq, Hash)]
struct State {
    /// The rest of w is this plus a multiple of `step`, which all progressions share.
    start: u16,
    step: u16,
    /// How v compares with w so far.
    order: Ordering,
    templates: Vec<Template>,
}

impl State {
    /// Whether w and v can end here as a counterexample. While an excess is positive, the parts may have more bits, and
    /// the state that further zeros lead to decides.
    fn is_counterexample(&self) -> bool {
        let is_reached = || self.templates.iter().any(|template| template.holds_at_zero());
        self.start == 0
            && !self.templates.iter().any(|template| template.has_excess())
            && match self.order {
                Ordering::Less => !is_reached(),
                Ordering::Equal => is_reached(),
                Ordering::Greater => false,
            }
    }
}

struct Search<'a> {
    claim: &'a Claim<'a>,
    work: Work,
    seen: FxHashSet<Rc<State>>,
    /// The templates in `seen`.
    held: usize,
}

impl Search<'_> {
    /// The verdict on this heap and those a whole number of periods later, or `None` past a limit. The search is
    /// breadth first, so that a counterexample is small.
    fn check(&mut self, heap: usize) -> Option<Verdict> {
        if self.held > AUTOMATON_TEMPLATES / 8 {
            (self.seen, self.held) = (FxHashSet::default(), 0);
        }
        let templates = self.claim.templates(heap, &mut self.work)?;
        let (start, step) = (self.claim.value(heap), self.claim.saltus);
        let first = self.admit(State { start, step, order: Ordering::Equal, templates })?;
        // With each state, the bits that led to it: their number, and w unless it is beyond `u64`.
        let mut queue: VecDeque<_> = first.map(|state| (state, 0, Some(0_u64))).into_iter().collect();
        while let Some((state, bits, value)) = queue.pop_front() {
            if state.is_counterexample() {
                return self.claim.heap_with(heap, value?).map(Verdict::FailsBy);
            }
            for (bit, start) in template::halves(state.start, state.step) {
                let value =
                    if bit { value.zip(1_u64.checked_shl(bits)).map(|(low, top)| low | top) } else { value };
                for (option_bit, templates) in [false, true].into_iter().zip(successors(
                    &state.templates,
                    state.step,
                    bit,
                    &mut self.work,
                )?) {
                    let order = option_bit.cmp(&bit).then(state.order);
                    let next = self.admit(State { start, step: next_step(state.step), order, templates })?;
                    queue.extend(next.map(|next| (next, bits + 1, value)));
                }
            }
        }
        Some(Verdict::Holds)
    }

    /// The state if it is new, or `None` past a limit.
    fn admit(&mut self, state: State) -> Option<Option<Rc<State>>> {
        self.work.spend(TEMPLATES_PER_STATE)?;
        let state = Rc::new(state);
        let is_new = self.seen.insert(state.clone());
        self.held += if is_new { TEMPLATES_PER_STATE + state.templates.len() } else { 0 };
        (self.held <= AUTOMATON_TEMPLATES).then_some(is_new.then_some(state))
    }
}

//! A *template* says which values v one kind of move reaches from the heap of value w:
//!
//! ```text
//! v = fixed ⊕ y₁ ⊕ … ⊕ yₘ,   y₁ + … + yₘ = w + excess,   each y in a progression start, start + step, …
//! ```
//!
//! If the move may take whole periods more, the sum is only bounded by w + excess. Once the lowest bit of every number is
//! fixed, the rest of them again satisfy a template.

use std::hash::{Hash, Hasher};

use crate::limits::AUTOMATON_TEMPLATES;
use crate::spec::MOST_PARTS;

/// In place of a start, for the parts that a template lacks. It sorts last.
const ABSENT: u16 = u16::MAX;

/// No start or step is larger, so that their sum fits.
pub(super) const LARGEST_VALUE: u16 = ABSENT / 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Template {
    starts: [u16; MOST_PARTS],
    fixed: u16,
    is_bound: bool,
    excess: i32,
}

/// Each last bit that a progression has, with the start of the progression of the other bits.
pub(super) fn halves(start: u16, step: u16) -> impl Iterator<Item = (bool, u16)> {
    [start, start + step].into_iter().take(1 + usize::from(step % 2)).map(|first| (first % 2 == 1, first / 2))
}

/// The step of that progression.
pub(crate) fn next_step(step: u16) -> u16 {
    if step.is_multiple_of(2) { step / 2 } else { step }
}

impl Template {
    pub(super) fn new(parts: impl Iterator<Item = u16>, fixed: u16, is_bound: bool, excess: i32) -> Self {
        let mut starts = [ABSENT; MOST_PARTS];
        starts.iter_mut().zip(parts).for_each(|(start, part)| *start = part);
        Self { starts, fixed, is_bound, excess }
    }

    pub(super) fn has_excess(self) -> bool {
        self.excess > 0
    }

    /// Whether it holds with w, v and every part 0.
    pub(crate) fn holds_at_zero(self) -> bool {
        self.fixed == 0
            && self.excess >= 0
            && (self.is_bound || self.excess == 0)
            && self.parts().all(|start| start == 0)
    }

    fn parts(self) -> impl Iterator<Item = u16> {
        self.starts.into_iter().take_while(|&start| start != ABSENT)
    }

    /// For each choice of the parts' last bits that fits this bit of w: those bits, the bit of v, and what is left. The
    /// parts keep their order.
    #[inline]
    pub(crate) fn choices(self, step: u16, bit: bool) -> impl Iterator<Item = (u8, bool, Self)> {
        let count = self.parts().count();
        // With an odd step, a part may begin at its second member, which has the other last bit.
        (0..1_u8 << (count * usize::from(step % 2))).filter_map(move |seconds| {
            let (mut starts, mut bits) = (self.starts, 0_u8);
            for (part, start) in starts[..count].iter_mut().enumerate() {
                let first = *start + u16::from(seconds >> part & 1) * step;
                (*start, bits) = (first / 2, bits | ((first % 2) as u8) << part);
            }
            let twice = self.excess + i32::from(bit) - bits.count_ones() as i32;
            let rest = Self { starts, fixed: self.fixed / 2, excess: twice >> 1, ..self };
            let option_bit = (bits.count_ones() + u32::from(self.fixed)) % 2 == 1;
            (self.is_bound || twice % 2 == 0).then_some((bits, option_bit, rest))
        })
    }

    /// The one form of all that differ only in the order of their parts.
    #[inline]
    pub(crate) fn sorted(mut self) -> Self {
        self.starts.sort_unstable();
        self
    }

    /// Among templates that differ only in their excess, the largest comes first.
    #[inline]
    pub(crate) fn key(self) -> u128 {
        let [first, second, third, fourth] = self.starts.map(u64::from);
        let starts = first << 48 | second << 32 | third << 16 | fourth;
        let rest = u64::from(self.fixed) << 48 | u64::from(self.is_bound) << 32;
        u128::from(starts) << 64 | u128::from(rest | u64::from(i32::MAX.abs_diff(self.excess)))
    }
}

impl Hash for Template {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u128(self.key());
    }
}

/// In order and without repeats. A bound covers all lower ones.
pub(super) fn simplified(mut templates: Vec<Template>) -> Vec<Template> {
    templates.sort_unstable_by_key(|template| template.key());
    templates.dedup_by(|later, first| {
        later == first || first.is_bound && Template { excess: first.excess, ..*later } == *first
    });
    templates.shrink_to_fit();
    templates
}

/// What is left of the templates after this bit of w, for each bit of v. `None` past a limit.
pub(super) fn successors(
    templates: &[Template],
    step: u16,
    bit: bool,
    work: &mut Work,
) -> Option<[Vec<Template>; 2]> {
    let mut sets = [Vec::new(), Vec::new()];
    for (_, option_bit, rest) in templates.iter().flat_map(|template| template.choices(step, bit)) {
        work.spend(1)?;
        let set = &mut sets[usize::from(option_bit)];
        (set.len() < AUTOMATON_TEMPLATES / 4).then(|| set.push(rest.sorted()))?;
    }
    Some(sets.map(simplified))
}

/// The steps that are left. They are counted and not timed, so that every machine gives up on the same claims.
pub(crate) struct Work(pub(crate) usize);

impl Work {
    pub(super) fn spend(&mut self, steps: usize) -> Option<()> {
        self.0 = self.0.checked_sub(steps)?;
        Some(())
    }
}

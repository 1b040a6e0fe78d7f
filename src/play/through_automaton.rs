//! The moves of a huge heap in a code with a proved saltus. The automaton's templates say which values the parts may have.
//!
//! ```text
//! read the bits of the heap's value and of the target, and keep the templates that are left after each
//! from the last bit back, keep only those that lead to one that holds
//! for each kind of move, and each path through those: the path's choices are the bits of the parts' values
//! ```

use std::collections::HashSet;
use std::rc::Rc;

use num_bigint::BigUint;

use super::quota::{Listed, too_many_moves};
use crate::cells::Cells;
use crate::error::Result;
use crate::limits::LISTED_MOVES;
use crate::period::Shape;
use crate::period::automaton::{Claim, Kind, Template, Work, next_step};
use crate::spec::Code;

/// An excess has fewer bits than this, so no part's value is longer than the heap's by more.
const SPARE_BITS: u64 = 32;

/// The orders of four parts, and so the most paths of one template that give the same move.
const PATHS_PER_MOVE: usize = 24;

const PROVED: &str = "the proof has listed the same kinds within its limits";

/// Adds the options of value `target` of a heap in the period, whose own is `value`.
pub(super) fn add_options(
    (code, cells, shape): (&Code, &Cells, Shape),
    heap: &BigUint,
    (value, target): (&BigUint, &BigUint),
    options: &mut Listed<'_>,
) -> Result<()> {
    let work = &mut Work(usize::MAX);
    let claim = Claim::new(code, cells, shape, work).expect(PROVED);
    let first =
        Shape { preperiod: claim.first_cycle().start, period: claim.period, ..shape }.large_counterpart(heap);
    let mut templates = Vec::new();
    let mut collect = |kind: Kind<'_>| {
        templates.push(kind.template.sorted());
        Some(())
    };
    claim.each_kind(first, work, &mut collect).expect(PROVED);
    let mut paths = Paths::new(templates, claim.saltus, value, target);
    if paths.prune() > PATHS_PER_MOVE * LISTED_MOVES && options.quota.wants_all() {
        return Err(too_many_moves());
    }

    let mut outcome = Ok(());
    claim.each_kind(first, work, &mut |kind| {
        let mut choices = None;
        paths.each(kind.template, &mut |bits| {
            let periodic = kind.periodic.iter().enumerate().map(|(index, &part)| {
                let digits: Vec<u8> = bits.iter().map(|bits| bits >> index & 1).collect();
                let value = BigUint::from_radix_le(&digits, 2).expect("they are bits");
                (value - claim.value(part)) / claim.saltus * claim.period + part
            });
            let mut periodic: Vec<BigUint> = periodic.collect();
            periodic.sort();
            let choices = choices.get_or_insert_with(|| claim.fixed_parts(kind.fixed, 1));
            outcome = choices.iter().try_for_each(|fixed: &Vec<usize>| {
                options.add(fixed.iter().map(|&part| part.into()).chain(periodic.iter().cloned()).collect())
            });
            (outcome.is_ok() && !options.quota.is_met()).then_some(())
        })
    });
    outcome
}

/// The templates before each bit, and after the last.
struct Paths<'a> {
    value: &'a BigUint,
    target: &'a BigUint,
    /// With the step of their progressions. Few sets are different, so they are shared.
    levels: Vec<(u16, Rc<[Template]>)>,
    sets: HashSet<Rc<[Template]>>,
}

impl<'a> Paths<'a> {
    fn new(mut templates: Vec<Template>, mut step: u16, value: &'a BigUint, target: &'a BigUint) -> Self {
        let mut paths = Self { value, target, levels: Vec::new(), sets: HashSet::new() };
        for level in 0..=(value.bits().max(target.bits()) + SPARE_BITS) as usize {
            // A lower bound stays beside a higher one, since it is another move.
            templates.sort_unstable_by_key(|template| template.key());
            templates.dedup();
            let set = paths.shared(templates);
            paths.levels.push((step, set.clone()));
            templates = set
                .iter()
                .flat_map(|&template| paths.choices(level, template))
                .map(|(_, rest)| rest.sorted())
                .collect();
            step = next_step(step);
        }
        paths
    }

    fn shared(&mut self, templates: Vec<Template>) -> Rc<[Template]> {
        let set = self.sets.get(&templates[..]).cloned().unwrap_or_else(|| templates.into());
        self.sets.insert(set.clone());
        set
    }

    /// The bits that the parts can have here, each with what is left.
    fn choices(&self, level: usize, template: Template) -> impl Iterator<Item = (u8, Template)> + use<> {
        let (bit, wanted) = (self.value.bit(level as u64), self.target.bit(level as u64));
        let choices = template.choices(self.levels[level].0, bit);
        choices.filter(move |&(_, option_bit, _)| option_bit == wanted).map(|(bits, _, rest)| (bits, rest))
    }

    fn place(&self, level: usize, template: Template) -> Option<usize> {
        self.levels[level].1.binary_search_by_key(&template.sorted().key(), |known| known.key()).ok()
    }

    /// Drops the dead ends. Returns the most paths that any template has.
    fn prune(&mut self) -> usize {
        let mut later: Vec<usize> = Vec::new();
        for level in (0..self.levels.len()).rev() {
            let count = |template: Template| {
                if level + 1 == self.levels.len() {
                    return template.holds_at_zero().into();
                }
                let places =
                    self.choices(level, template).filter_map(|(_, rest)| self.place(level + 1, rest));
                places.fold(0_usize, |count, place| count.saturating_add(later[place]))
            };
            let counted = self.levels[level].1.iter().map(|&template| (template, count(template)));
            let (alive, counts) = counted.filter(|&(_, count)| count > 0).unzip();
            (self.levels[level].1, later) = (self.shared(alive), counts);
        }
        later.into_iter().max().unwrap_or(0)
    }

    /// Shows `visit` the choices along each path from a template, until it gives `None`.
    fn each(&self, template: Template, visit: &mut dyn FnMut(&[u8]) -> Option<()>) -> Option<()> {
        let (mut path, mut stack) =
            (Vec::new(), Vec::from_iter(self.place(0, template).map(|_| (0, 0, template))));
        while let Some((level, bits, template)) = stack.pop() {
            path.truncate(level);
            path.push(bits);
            if level + 1 == self.levels.len() {
                visit(&path[1..])?;
                continue;
            }
            let alive =
                self.choices(level, template).filter(|&(_, rest)| self.place(level + 1, rest).is_some());
            stack.extend(alive.map(|(bits, rest)| (level + 1, bits, rest)));
        }
        Some(())
    }
}

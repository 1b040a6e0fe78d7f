//! The cells of a slab that have a move to a losing position: the [tree](super::tree), with a bit for each set.

use super::run_length;
use super::slab::{Shift, Slab};
use super::tree::{Order, tree};
use crate::error::Result;
use crate::run::budget::Budget;
use crate::spec::cone::Cone;

/// A vector that goes back so many slabs.
struct Look {
    age: usize,
    shift: Shift,
}

struct Node {
    bases: Vec<Look>,
    branches: Vec<usize>,
    /// A generator that leads to an earlier slab.
    across: Option<Look>,
    /// Whether that is a base too, as in a ray. The two then share one shift.
    is_ray: bool,
    /// For a generator that stays in the slab, its multiples by 1, 2, 4, …
    doublings: Vec<Shift>,
    slabs: History,
}

/// A set in the current slab, and in those before.
struct History {
    slabs: Vec<Slab>,
    current: usize,
}

impl History {
    fn new(count: usize, cells: usize, budget: &mut Budget) -> Result<Self> {
        budget.admit(u128::from(budget.used()) + count as u128 * (cells / 8 + size_of::<Slab>()) as u128)?;
        budget.count(count * size_of::<Slab>());
        Ok(Self { slabs: (0..count).map(|_| Slab::new(cells, budget)).collect::<Result<_>>()?, current: 0 })
    }

    #[inline(always)]
    fn place(&self, age: usize) -> usize {
        let place = self.current + age;
        place.min(place.wrapping_sub(self.slabs.len()))
    }

    #[inline(always)]
    fn at(&self, age: usize) -> &Slab {
        &self.slabs[self.place(age)]
    }

    #[inline(always)]
    fn now(&mut self) -> &mut Slab {
        &mut self.slabs[self.current]
    }

    /// Makes the oldest slab the current one.
    #[inline(always)]
    fn turn(&mut self) {
        self.current = self.place(self.slabs.len() - 1);
    }
}

/// It goes through the slabs of a box in order, where the first axis counts the slabs.
pub(super) struct Reach {
    nodes: Vec<Node>,
    lost: History,
    /// The slabs since the first with a losing position, which are all that count.
    age: usize,
    scratch: Slab,
}

impl Reach {
    /// `extent` is that of a slab, so the cones have one axis more.
    pub(super) fn new(cones: &[Cone], extent: &[usize], budget: &mut Budget) -> Result<Self> {
        let cells = extent.iter().product();
        let look = |vector: &[i128], budget: &mut Budget| {
            Ok(Look { age: vector[0] as usize, shift: Shift::new(&vector[1..], extent, budget)? })
        };
        let mut nodes = Vec::new();
        for mut node in tree(cones, Order::FirstAxisFirst) {
            let (mut across, mut doublings) = (None, Vec::new());
            if let [0, within @ ..] = &node.generator[..] {
                for power in 0..=run_length(within, extent).ilog2() {
                    let multiple = Vec::from_iter(within.iter().map(|amount| amount << power));
                    doublings.push(Shift::new(&multiple, extent, budget)?);
                }
            } else if !node.generator.is_empty() {
                across = Some(look(&node.generator, budget)?);
            }
            let is_ray = across.is_some() && node.bases.remove(&node.generator);
            let bases = node.bases.iter().map(|base| look(base, budget)).collect::<Result<_>>()?;
            let slabs = History::new(across.as_ref().map_or(1, |look| look.age), cells, budget)?;
            nodes.push(Node { bases, branches: node.branches, across, is_ray, doublings, slabs });
        }
        let oldest = cones.iter().map(|cone| cone.base[0] as usize).max().unwrap_or(0);
        Ok(Self {
            nodes,
            lost: History::new(oldest + 1, cells, budget)?,
            age: 0,
            scratch: Slab::new(cells, budget)?,
        })
    }

    /// The steps of work for one slab, at most.
    pub(super) fn cost(&self) -> usize {
        let passes = self.nodes.iter().map(|node| 3 + node.bases.len() + 2 * node.doublings.len());
        passes.sum::<usize>() * (4 + self.scratch.cells() / 256)
    }

    /// Starts on another box.
    pub(super) fn restart(&mut self) {
        self.age = 0;
        self.lost.now().clear();
    }

    /// The current slab's cells that are known to win, and its losing positions.
    #[inline(always)]
    pub(super) fn current(&mut self) -> (&mut Slab, &mut Slab) {
        (self.nodes[0].slabs.now(), self.lost.now())
    }

    /// Goes on to the next slab, which has no losing position yet. The cells that are known to win are left to the caller.
    #[inline(always)]
    pub(super) fn advance(&mut self) {
        self.age += usize::from(self.age > 0 || !self.lost.now().is_empty());
        self.lost.turn();
        self.lost.now().clear();
    }

    /// Adds to the cells that are known to win all that have a move to a losing position.
    #[inline(always)]
    pub(super) fn mark(&mut self) {
        let Self { nodes, lost, age, scratch } = self;
        if *age == 0 && lost.now().is_empty() {
            return;
        }
        for index in (0..nodes.len()).rev() {
            let (node, later) = nodes[index..].split_first_mut().expect("the node is in the list");
            node.slabs.turn();
            let slab = node.slabs.now();
            // The slab still holds the set that the generator leads to, unless that is from another box.
            if index > 0 && node.across.as_ref().is_none_or(|across| across.age >= *age) {
                slab.clear();
            }
            if let Some(across) = node.across.as_ref().filter(|across| across.age <= *age) {
                if node.is_ray {
                    slab.add(lost.at(across.age));
                }
                slab.shift(&across.shift, scratch);
            }
            for base in node.bases.iter().filter(|base| base.age <= *age) {
                slab.add_shifted(lost.at(base.age), &base.shift);
            }
            for branch in &node.branches {
                slab.add(later[branch - index - 1].slabs.at(0));
            }
            for doubling in &node.doublings {
                scratch.set_shifted(slab, doubling);
                slab.add(scratch);
            }
        }
    }
}

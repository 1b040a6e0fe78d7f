//! Values or remoteness. A *row* is a line along the last axis, and a *run* is a part of one.
//!
//! ```text
//! for each run:
//!     make the sets of the moves to earlier rows, one node of their tree at a time
//!     for each cell: make the sets of the moves within the row, and take its number from all of these
//! ```
//!
//! A node of a [tree](super::tree) needs its set at x − g only to make that at x. So the two share a slot, in a ring that is as
//! long as g is in cells.

use std::ops::Range;

use super::sets::Sets;
use super::tree::{Node, Order, tree};
use super::{Lattice, offset, run_length, sources};
use crate::cells::{Cells, with_cells};
use crate::engine::job::Job;
use crate::engine::kernels::with_bit_instructions;
use crate::error::Result;
use crate::spec::cone::Cone;

/// A ray that is this many times shorter than the longest is taken as steps. Its many lines would each need a set for
/// the large values that the longest brings.
pub(crate) const SHORT_RAY: usize = 32;

/// The most cells in a run. The sets of a longer one would leave the cache before they are used.
const RUN: usize = 128;

/// Appends the numbers of all the cells.
pub(crate) fn fill<S: Sets>(lattice: &Lattice, cells: &mut Cells, job: &mut Job<'_>) -> Result<()> {
    let lattice = &with_short_rays_as_steps(lattice, job)?;
    let (&width, heights) = lattice.extent.split_last().expect("a lattice has axes");
    let (last, mut slots) = (heights.len(), 0);
    let trees = [0..last, last..last + 1].map(|axes| tree(&lattice.leading_with(axes), Order::LastAxisFirst));
    let mut across = Across::new(&trees[0], &lattice.extent, &mut slots);
    let mut within = Within::new(&trees[1], &mut slots);
    let (mut sets, mut row) = (S::new(slots, job.budget)?, vec![0; last]);
    let unions: usize = trees.iter().flatten().map(|node| 1 + node.bases.len()).sum();
    loop {
        across.start_row(&row);
        with_bit_instructions(
            job.level,
            #[inline(always)]
            || -> Result<()> {
                let mut start = 0;
                while start < width {
                    let run = across.make_run(start..width, &mut sets, cells);
                    for column in run.clone() {
                        within.make_cell(column, &mut sets, cells);
                        let number = sets.number((&across.tops, column - start, &within.tops));
                        sets.admit(number, job.budget)?;
                        cells.push(number as usize, job.budget)?;
                    }
                    across.end_run(&run, &mut sets, cells);
                    job.spend(run.len() * (8 + unions * sets.cost()), cells)?;
                    start = run.end;
                }
                Ok(())
            },
        )?;
        let Some(axis) = (0..last).rfind(|&axis| row[axis] + 1 < heights[axis]) else { return Ok(()) };
        row[axis] += 1;
        row[axis + 1..].fill(0);
    }
}

fn with_short_rays_as_steps(Lattice { extent, cones }: &Lattice, job: &mut Job<'_>) -> Result<Lattice> {
    let generators = cones.iter().flat_map(|cone| &cone.generators);
    let longest = generators.map(|generator| run_length(generator, extent)).max().unwrap_or(0);
    let mut expanded = Vec::new();
    for cone in cones {
        match &cone.generators[..] {
            [generator] if run_length(generator, extent) * SHORT_RAY <= longest => {
                let next = |step: &Vec<i128>| Some(step.iter().zip(generator).map(|(a, b)| a + b).collect());
                let steps = std::iter::successors(Some(cone.base.clone()), next);
                // A step is held as a cone, in the tree, and as a look.
                job.budget.charge((run_length(generator, extent) * (300 + 70 * extent.len())) as u128)?;
                expanded.extend(steps.take_while(|step| run_length(step, extent) > 0).map(Cone::step));
            }
            _ => expanded.push(cone.clone()),
        }
    }
    Ok(Lattice { extent: extent.clone(), cones: expanded })
}

/// The first of `len` new slots.
fn allot(slots: &mut usize, len: usize) -> usize {
    std::mem::replace(slots, slots.saturating_add(len))
}

/// The places of a node's branches, once the tree is reversed and so ends with its root.
fn places(tree: &[Node], node: &Node) -> Vec<usize> {
    node.branches.iter().map(|branch| tree.len() - 1 - branch).collect()
}

/// A vector, as seen from the current row.
struct Look {
    /// For each axis but the last on which it is not 0, the places that it can start from.
    places: Vec<(usize, Range<usize>)>,
    columns: Range<usize>,
    is_inside: bool,
    offset: usize,
}

impl Look {
    fn new(vector: &[i128], extent: &[usize]) -> Self {
        let (last, on) = (extent.len() - 1, |axis: usize| sources(vector[axis] as isize, extent[axis]));
        let places = (0..last).filter(|&axis| vector[axis] != 0).map(|axis| (axis, on(axis))).collect();
        Self { places, columns: on(last), is_inside: false, offset: offset(vector, extent) as usize }
    }

    #[inline]
    fn start_row(&mut self, row: &[usize]) {
        self.is_inside = self.places.iter().all(|(axis, places)| places.contains(&row[*axis]));
    }

    /// The cells of a run from which it leads into the box, counted from the run's start.
    #[inline(always)]
    fn cells_of(&self, run: &Range<usize>) -> Range<usize> {
        let place = |column: usize| column.clamp(run.start, run.end) - run.start;
        if self.is_inside { place(self.columns.start)..place(self.columns.end) } else { 0..0 }
    }

    /// Shows `visit` each of those places, and the number that it leads to. `first` is the run's first cell.
    #[inline(always)]
    fn each(&self, run: &Range<usize>, first: usize, cells: &Cells, mut visit: impl FnMut(usize, u32)) {
        with_cells!(cells, number_of => for place in self.cells_of(run) {
            visit(place, number_of(first + place - self.offset));
        });
    }
}

/// The slots of a node.
#[derive(Clone, Copy)]
struct Ring {
    first: usize,
    len: usize,
    /// The place of the current run's first cell.
    turn: usize,
    /// The places between a row's last cell and the next row's first.
    gap: usize,
}

impl Ring {
    fn new(generator: &[i128], extent: &[usize], slots: &mut usize) -> Self {
        let last = extent.len() - 1;
        // A negative amount would make a row meet its own slots, so rows are that much further apart.
        let gap = generator[last].min(0).unsigned_abs() as usize;
        let len = match offset(&generator[..last], extent) as usize {
            // Within a row, x and x − g have slots of their own, so that a run can have one for each cell.
            0 => (generator[last] as usize + RUN).next_multiple_of(extent[last].min(RUN)),
            rows => (rows * (extent[last] + gap)).saturating_add_signed(generator[last] as isize),
        };
        Self { first: allot(slots, len), len, turn: 0, gap }
    }

    #[inline(always)]
    fn slot(self) -> usize {
        self.first + self.turn
    }

    /// `places` is at most the length.
    #[inline(always)]
    fn turned(self, places: usize) -> Self {
        let turn = self.turn + places;
        Self { turn: turn.min(turn.wrapping_sub(self.len)), ..self }
    }
}

/// A node below the root.
struct Branch {
    generator: Look,
    bases: Vec<Look>,
    branches: Vec<usize>,
    ring: Ring,
}

/// The moves to earlier rows.
struct Across {
    steps: Vec<Look>,
    /// The slots of the steps' options in a run.
    stepped: usize,
    /// Each comes after its own branches.
    nodes: Vec<Branch>,
    branches: Vec<usize>,
    /// The first slots, in the current run, of the sets that hold all the options.
    tops: Vec<usize>,
}

impl Across {
    fn new(tree: &[Node], extent: &[usize], slots: &mut usize) -> Self {
        let looks = |node: &Node| Vec::from_iter(node.bases.iter().map(|base| Look::new(base, extent)));
        let branch = |node: &Node| Branch {
            generator: Look::new(&node.generator, extent),
            bases: looks(node),
            branches: places(tree, node),
            ring: Ring::new(&node.generator, extent, slots),
        };
        let (nodes, steps, branches) =
            (tree[1..].iter().rev().map(branch).collect(), looks(&tree[0]), places(tree, &tree[0]));
        let stepped = allot(slots, if steps.is_empty() { 0 } else { RUN });
        Self {
            tops: vec![stepped; branches.len() + usize::from(!steps.is_empty())],
            steps,
            stepped,
            nodes,
            branches,
        }
    }

    fn start_row(&mut self, row: &[usize]) {
        self.steps.iter_mut().for_each(|step| step.start_row(row));
        for Branch { generator, bases, ring, .. } in &mut self.nodes {
            bases.iter_mut().for_each(|base| base.start_row(row));
            generator.start_row(row);
            *ring = ring.turned(ring.gap);
        }
    }

    /// Makes the sets of the first of these columns, up to where a ring ends, and returns those.
    #[inline(always)]
    fn make_run(&mut self, columns: Range<usize>, sets: &mut impl Sets, cells: &Cells) -> Range<usize> {
        let len = self
            .nodes
            .iter()
            .fold(columns.len().min(RUN), |len, node| len.min(node.ring.len - node.ring.turn));
        let run = columns.start..columns.start + len;
        for step in &self.steps {
            step.each(
                &run,
                cells.len(),
                cells,
                #[inline(always)]
                |place, number| sets.insert(self.stepped + place, number),
            );
        }
        for Branch { generator, bases, branches, ring } in &self.nodes {
            let (slot, continued, stays_in_row) =
                (ring.slot(), generator.cells_of(&run), generator.places.is_empty());
            let kept = if stays_in_row { 0..0 } else { continued.clone() };
            sets.clear(slot..slot + kept.start);
            sets.clear(slot + kept.end..slot + len);
            for base in bases {
                base.each(
                    &run,
                    cells.len(),
                    cells,
                    #[inline(always)]
                    |place, number| sets.insert(slot + place, number),
                );
            }
            for &branch in branches {
                sets.join_each(slot, self.nodes[branch].ring.slot(), len);
            }
            if stays_in_row {
                let earlier = ring.turned(ring.len - generator.offset);
                continued.for_each(|place| sets.join(slot + place, earlier.turned(place).slot()));
            }
        }
        for (top, &branch) in self.tops.iter_mut().zip(&self.branches) {
            *top = self.nodes[branch].ring.slot();
        }
        run
    }

    #[inline(always)]
    fn end_run(&mut self, run: &Range<usize>, sets: &mut impl Sets, cells: &Cells) {
        self.nodes.iter_mut().for_each(|node| node.ring = node.ring.turned(run.len()));
        for step in &self.steps {
            step.each(run, cells.len() - run.len(), cells, |place, number| {
                sets.remove(self.stepped + place, number)
            });
        }
    }
}

/// A node of the moves within a row. Its ring has a slot for each residue of its generator.
struct Residues {
    generator: usize,
    bases: Vec<usize>,
    branches: Vec<usize>,
    first: usize,
    /// That of the current cell.
    slot: usize,
}

/// The moves within a row.
struct Within {
    steps: Vec<usize>,
    /// The slot of the steps' options, and what it holds.
    stepped: usize,
    stepped_numbers: Vec<u32>,
    /// Each comes after its own branches.
    nodes: Vec<Residues>,
    branches: Vec<usize>,
    /// The slots of the sets that hold all the options of the current cell.
    tops: Vec<usize>,
}

impl Within {
    fn new(tree: &[Node], slots: &mut usize) -> Self {
        let amount = |vector: &Vec<i128>| vector[vector.len() - 1] as usize;
        let residues = |node: &Node| {
            let (generator, bases) = (amount(&node.generator), node.bases.iter().map(amount).collect());
            Residues {
                generator,
                bases,
                branches: places(tree, node),
                first: allot(slots, generator),
                slot: 0,
            }
        };
        let (nodes, branches) = (tree[1..].iter().rev().map(residues).collect(), places(tree, &tree[0]));
        let (steps, stepped) = (Vec::from_iter(tree[0].bases.iter().map(amount)), allot(slots, 1));
        Self {
            tops: vec![stepped; branches.len() + usize::from(!steps.is_empty())],
            steps,
            stepped,
            stepped_numbers: Vec::new(),
            nodes,
            branches,
        }
    }

    /// Makes the sets of the cell that comes next in `cells`.
    #[inline(always)]
    fn make_cell(&mut self, column: usize, sets: &mut impl Sets, cells: &Cells) {
        while let Some(number) = self.stepped_numbers.pop() {
            sets.remove(self.stepped, number);
        }
        for number in earlier(&self.steps, column, cells) {
            sets.insert(self.stepped, number);
            self.stepped_numbers.push(number);
        }
        for index in 0..self.nodes.len() {
            let node = &self.nodes[index];
            let slot = if column == 0 || node.slot + 1 == node.first + node.generator {
                node.first
            } else {
                node.slot + 1
            };
            if column < node.generator {
                sets.clear(slot..slot + 1);
            }
            for number in earlier(&node.bases, column, cells) {
                sets.insert(slot, number);
            }
            node.branches.iter().for_each(|&branch| sets.join(slot, self.nodes[branch].slot));
            self.nodes[index].slot = slot;
        }
        for (top, &branch) in self.tops.iter_mut().zip(&self.branches) {
            *top = self.nodes[branch].slot;
        }
    }
}

/// The numbers that these ascending amounts lead to, within the row, from the cell that comes next.
#[inline(always)]
fn earlier(amounts: &[usize], column: usize, cells: &Cells) -> impl Iterator<Item = u32> {
    amounts.iter().take_while(move |&&amount| amount <= column).map(|amount| cells.get(cells.len() - amount))
}

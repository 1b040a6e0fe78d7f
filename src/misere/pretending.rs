//! The pretending function, heap by heap, with few levels. `docs/proofs.md` has the argument.
//!
//! A heap *fits* a class that shares no lost sum with any of its options' classes, if some level of that class has only
//! options of those classes. When every heap fits, the levels' quotient is the game's.
//!
//! ```text
//! for each heap:
//!     if it fits a class, that class's first level stands in for it from now on
//!     else make it a level, and solve
//!         if the order is the same, thin the level to the options that were needed
//!         else, until every heap fits again: make those that do not full levels, and solve from the start
//! ```

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::diagram::Level;
use super::limits::{Limit, Meter, Step, Stop};
use super::listing::{each_heap_move, indices};
use super::monoid::{Class, IDENTITY, Monoid, Shifts};
use super::solver::Solver;
use crate::game::{Game, Heap};

/// Listing so many moves takes as long as a step of the solver.
const MOVES_PER_STEP: usize = 8;

/// A quotient in which every heap so far fits its class.
pub(super) struct Finished {
    pub(super) monoid: Monoid,
    pub(super) classes: Vec<Class>,
}

/// The levels' quotient, laid out for the test of a fit.
struct Layout {
    shifts: Shifts,
    /// For each level, where the multiples of its class start.
    starts: Vec<usize>,
    multiples: Vec<Class>,
    /// For each level, the classes of its options.
    options: Vec<Vec<Class>>,
    /// The classes of the last heap's options, as marks and as a list.
    is_option: Vec<bool>,
    marked: Vec<Class>,
}

pub(super) struct Pretending<'a, G> {
    game: &'a G,
    solver: Solver<'a>,
    layout: Layout,
    /// For each level from 1: its heap, and whether it was thinned.
    levels: Vec<(usize, bool)>,
    /// For each heap, the level that stands in for it, or 0 if it has no move.
    stand_ins: Vec<Level>,
    pub(super) finished: Finished,
}

impl Layout {
    fn solve(solver: &mut Solver<'_>) -> Step<Self> {
        let (lost, levels) = (solver.lost_positions()?, solver.levels());
        let shifts = Shifts::of(&mut solver.diagram, lost, levels)?;
        let (monoid, meter) = (&shifts.monoid, &mut solver.diagram.meter);
        let len = shifts.levels.iter().collect::<FxHashSet<_>>().len() * monoid.order();
        meter.budget.admit(u128::from(meter.budget.used()) + 2 * (len * size_of::<Class>()) as u128)?;
        meter.spend(len / MOVES_PER_STEP)?;
        let (mut multiples, mut known) = (Vec::with_capacity(len), FxHashMap::default());
        let start = |&class: &Class| {
            *known.entry(class).or_insert_with(|| {
                monoid.extend_with_multiples(&mut multiples, class);
                multiples.len() - monoid.order()
            })
        };
        let starts: Vec<usize> = shifts.levels.iter().map(start).collect();
        let is_option = vec![false; monoid.order()];
        let mut layout =
            Self { shifts, starts, multiples, options: vec![Vec::new()], is_option, marked: Vec::new() };
        for level in 1..=levels {
            layout.options.push(layout.option_classes(solver, level));
        }
        Ok(layout)
    }

    #[inline]
    fn product(&self, levels: impl Iterator<Item = Level>) -> Class {
        levels.fold(IDENTITY, |class, level| self.multiples[self.starts[level as usize] + class as usize])
    }

    fn option_classes(&self, solver: &Solver<'_>, level: Level) -> Vec<Class> {
        solver.options(level).map(|option| self.product(option.iter().copied())).collect()
    }
}

impl<'a, G: Game<Position: Heap>> Pretending<'a, G> {
    pub(super) fn new(game: &'a G, meter: Meter<'a>) -> Step<Self> {
        let mut solver = Solver::new(meter);
        let (layout, finished) =
            (Layout::solve(&mut solver)?, Finished { monoid: Monoid::trivial(), classes: Vec::new() });
        Ok(Self { game, solver, layout, levels: Vec::new(), stand_ins: Vec::new(), finished })
    }

    pub(super) fn into_finished(self) -> Finished {
        self.finished
    }

    /// Adds the next heap. After a stop, only `finished` means anything.
    pub(super) fn advance(&mut self) -> Step<()> {
        let (heap, meter) = (self.stand_ins.len(), &mut self.solver.diagram.meter);
        meter.begin(heap)?;
        meter.budget.reserve_more(&mut self.stand_ins, 1)?;
        meter.budget.reserve_more(&mut self.finished.classes, 1)?;
        if let Some(level) = self.fit(heap, None)? {
            self.stand_ins.push(level);
            self.finished.classes.push(self.layout.shifts.levels[level as usize]);
            return Ok(());
        }
        self.levels.push((heap, false));
        self.stand_ins.push(self.levels.len() as Level);
        match self.add_level(heap) {
            // A stand-in or a thinned level may have made a game that is harder than the real one.
            Err(Stop::Limit(Limit::Row)) if self.loose_heaps().next().is_some() => {
                self.promote(self.loose_heaps().collect()).map_err(|stop| match stop {
                    Stop::Limit(Limit::Levels) => Stop::Limit(Limit::Row),
                    other => other,
                })?
            }
            outcome => outcome?,
        }
        let Shifts { monoid, levels, .. } = &self.layout.shifts;
        self.finished.monoid = monoid.clone();
        self.finished.classes.clear();
        self.finished.classes.extend(self.stand_ins.iter().map(|&level| levels[level as usize]));
        Ok(())
    }

    fn add_level(&mut self, heap: usize) -> Step<()> {
        let options = self.full_options(heap)?;
        self.solver.push(options)?;
        self.layout = Layout::solve(&mut self.solver)?;
        if self.layout.shifts.monoid.order() == self.finished.monoid.order() {
            let level = self.levels.len();
            self.solver.thin();
            self.levels[level - 1].1 = true;
            self.layout.options[level] = self.layout.option_classes(&self.solver, level as Level);
            return Ok(());
        }
        loop {
            let mut misfits = BTreeSet::new();
            for heap in self.loose_heaps().collect::<Vec<_>>() {
                let class = self.layout.shifts.levels[self.stand_ins[heap] as usize];
                misfits.extend(self.fit(heap, Some(class))?.is_none().then_some(heap));
            }
            if misfits.is_empty() {
                return Ok(());
            }
            self.promote(misfits)?;
        }
    }

    /// The heaps with moves that are no full levels. A full level fits by itself.
    fn loose_heaps(&self) -> impl Iterator<Item = usize> {
        let is_loose = |heap: usize, level: usize| level > 0 && self.levels[level - 1] != (heap, false);
        self.stand_ins
            .iter()
            .enumerate()
            .filter(move |&(heap, &level)| is_loose(heap, level as usize))
            .map(|(heap, _)| heap)
    }

    /// Makes these heaps full levels, and solves from the start.
    fn promote(&mut self, heaps: BTreeSet<usize>) -> Step<()> {
        let old = self.levels.clone();
        self.levels.retain(|(heap, _)| !heaps.contains(heap));
        self.levels.extend(heaps.iter().map(|&heap| (heap, false)));
        self.levels.sort_unstable();
        let level_of = |heap: usize| self.levels.partition_point(|&(own, _)| own <= heap) as Level;
        let renumbered: Vec<Level> =
            [0].into_iter().chain(old.iter().map(|&(heap, _)| level_of(heap))).collect();
        self.stand_ins.iter_mut().for_each(|level| *level = renumbered[*level as usize]);
        heaps.iter().for_each(|&heap| self.stand_ins[heap] = level_of(heap));

        let renumber = |option: &[Level]| option.iter().map(|&level| renumbered[level as usize]).collect();
        let mut thinned: FxHashMap<usize, Vec<Vec<Level>>> = (1..)
            .zip(&old)
            .filter(|&(_, &(heap, is_thin))| is_thin && !heaps.contains(&heap))
            .map(|(level, &(heap, _))| (heap, self.solver.options(level).map(renumber).collect()))
            .collect();
        self.solver.clear();
        for (heap, _) in self.levels.clone() {
            let options = thinned.remove(&heap).map_or_else(|| self.full_options(heap), Ok)?;
            self.solver.push(options)?;
        }
        self.layout = Layout::solve(&mut self.solver)?;
        Ok(())
    }

    /// A heap's options, as the levels that stand in for their parts.
    fn full_options(&mut self, heap: usize) -> Step<Vec<Vec<Level>>> {
        let (mut options, mut levels, mut outcome) = (BTreeSet::new(), Vec::new(), Ok(()));
        let meter = &mut self.solver.diagram.meter;
        each_heap_move(self.game, heap, |parts| {
            levels.clear();
            levels.extend(indices(parts).map(|part| self.stand_ins[part]).filter(|&level| level > 0));
            levels.sort_unstable();
            let is_new = !options.contains(&levels) && options.insert(levels.clone());
            outcome = if is_new { meter.keep(2 * size_of_val(&levels[..]) + 64) } else { meter.spend(1) };
            outcome.is_ok()
        })?;
        outcome.map(|()| options.into_iter().collect())
    }

    /// The first level of a class that the heap fits, which must be `wanted` if that is given. It is 0 if the heap has no move.
    fn fit(&mut self, heap: usize, wanted: Option<Class>) -> Step<Option<Level>> {
        let (layout, diagram, mut moves) = (&mut self.layout, &mut self.solver.diagram, 0);
        layout.marked.drain(..).for_each(|class| layout.is_option[class as usize] = false);
        each_heap_move(self.game, heap, |parts| {
            let class = layout.product(indices(parts).map(|part| self.stand_ins[part]));
            if !std::mem::replace(&mut layout.is_option[class as usize], true) {
                layout.marked.push(class);
            }
            moves += 1;
            true
        })?;
        diagram.meter.spend((moves + layout.options.len()) / MOVES_PER_STEP)?;
        if moves == 0 {
            return Ok(Some(0));
        }
        let Shifts { nodes, levels, .. } = &layout.shifts;
        'levels: for (&class, options) in levels.iter().zip(&layout.options).skip(1) {
            if wanted.is_none_or(|wanted| wanted == class)
                && options.iter().all(|&option| layout.is_option[option as usize])
            {
                for &option in &layout.marked {
                    if !diagram.are_disjoint(nodes[class as usize], nodes[option as usize])? {
                        continue 'levels;
                    }
                }
                return Ok((1..).zip(&levels[1..]).find(|&(_, &own)| own == class).map(|(level, _)| level));
            }
        }
        Ok(None)
    }
}

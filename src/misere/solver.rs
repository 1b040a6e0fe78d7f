//! All lost sums of the levels, as one diagram. `docs/misere.md` has the argument.
//!
//! ```text
//! solve(level, wins), the lost positions up to this level if those in `wins` are won:
//!     an earlier answer will do, if it used only these wins and meets none of them
//!     for 0, 1, 2, … copies of the level's heap, until the answers and the wins repeat:
//!         solve the level below, where the wins are entries of these, and the moves in this heap to the last answer
//! ```

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::diagram::{ALL, Diagram, Level, NONE, Node};
use super::limits::{ENTRY_BYTES, Limit, Meter, Step, Stop};
use crate::limits::MISERE_LEVELS;

/// The lost positions, and the wins that were needed for the others, ascending.
type Answer = (Node, Rc<[Node]>);

#[derive(Default)]
struct Heap {
    /// Each as its levels, and whether an answer has needed it.
    options: Vec<(Vec<Level>, bool)>,
    /// For a set with one copy fewer: the sets that move to it, ascending, each with an option that gives it.
    sources: FxHashMap<Node, Rc<[(Node, u32)]>>,
    /// By the last win that they needed.
    answers: FxHashMap<Node, Vec<Answer>>,
}

pub(super) struct Solver<'a> {
    pub(super) diagram: Diagram<'a>,
    /// From level 1 up.
    heaps: Vec<Heap>,
}

impl<'a> Solver<'a> {
    pub(super) fn new(meter: Meter<'a>) -> Self {
        Self { diagram: Diagram::new(meter), heaps: Vec::new() }
    }

    pub(super) fn clear(&mut self) {
        self.heaps.clear();
        self.diagram.clear();
    }

    pub(super) fn levels(&self) -> Level {
        self.heaps.len() as Level
    }

    /// Adds a level with these options, of which there is at least one.
    pub(super) fn push(&mut self, options: Vec<Vec<Level>>) -> Step<()> {
        if self.heaps.len() == MISERE_LEVELS {
            return Err(Stop::Limit(Limit::Levels));
        }
        self.heaps.push(Heap {
            options: options.into_iter().map(|option| (option, false)).collect(),
            ..Heap::default()
        });
        Ok(())
    }

    pub(super) fn options(&self, level: Level) -> impl Iterator<Item = &[Level]> {
        self.heaps[level as usize - 1].options.iter().map(|(option, _)| &option[..])
    }

    /// Drops the last level's options that no answer has needed, but keeps one. Every answer so far still holds.
    pub(super) fn thin(&mut self) {
        let Some(heap) = self.heaps.last_mut() else { return };
        heap.options[0].1 |= heap.options.iter().all(|&(_, is_needed)| !is_needed);
        heap.options.retain(|&(_, is_needed)| is_needed);
        heap.sources = FxHashMap::default();
    }

    /// Under misère play, the empty position is won.
    pub(super) fn lost_positions(&mut self) -> Step<Node> {
        let empty = (1..=self.levels())
            .try_fold(ALL, |lower, level| self.diagram.node(level, vec![lower, NONE], 1))?;
        Ok(self.solve(self.levels(), &[empty])?.0)
    }

    /// The wins ascend, and none is empty.
    fn solve(&mut self, level: Level, wins: &[Node]) -> Step<Answer> {
        if wins.first() == Some(&ALL) {
            return Ok((NONE, Rc::new([ALL])));
        }
        if level == 0 {
            return Ok((ALL, Rc::default()));
        }
        if let Some(answer) = self.recall(level, wins)? {
            return Ok(answer);
        }
        let (preperiod, period) = self.diagram.cycle(wins, level);
        let (mut row, mut needed, mut lower) = (Vec::new(), Vec::new(), Vec::new());
        let start = loop {
            let copies = row.len();
            if copies as u64 > self.diagram.meter.limits.row {
                return Err(Stop::Limit(Limit::Row));
            }
            let sources = self.sources(level, row.last().copied().unwrap_or(NONE))?;
            self.lower_wins(level, (wins, copies), &sources, &mut lower)?;
            let (lost, used) = self.solve(level - 1, &lower)?;
            self.trace(level, (wins, copies), &sources, &used, &mut needed);
            match (preperiod..copies).rev().skip(period - 1).step_by(period).find(|&start| row[start] == lost)
            {
                Some(start) => break start,
                None => row.push(lost),
            }
        };
        self.store(level, (row, start), needed)
    }

    /// These are not inlined, so that the frames of the recursion stay small.
    #[inline(never)]
    fn recall(&mut self, level: Level, wins: &[Node]) -> Step<Option<Answer>> {
        let answers = &self.heaps[level as usize - 1].answers;
        for last in wins.iter().rev().chain([&NONE]) {
            let answers = answers.get(last).map_or(&[][..], Vec::as_slice);
            self.diagram.meter.spend(1 + answers.len() / 4)?;
            'answers: for answer in answers
                .iter()
                .rev()
                .filter(|(_, used)| used.iter().all(|win| wins.binary_search(win).is_ok()))
            {
                for &win in wins {
                    if !self.diagram.are_disjoint(answer.0, win)? {
                        continue 'answers;
                    }
                }
                return Ok(Some(answer.clone()));
            }
        }
        Ok(None)
    }

    #[inline(never)]
    fn sources(&mut self, level: Level, lost: Node) -> Step<Rc<[(Node, u32)]>> {
        let heap = &mut self.heaps[level as usize - 1];
        if let Some(sources) = heap.sources.get(&lost) {
            return Ok(sources.clone());
        }
        let mut sources = Vec::new();
        for (index, (option, _)) in (0..).zip(&heap.options) {
            let source = option.iter().try_fold(lost, |node, &part| self.diagram.shift(node, part))?;
            sources.extend((source != NONE).then_some((source, index)));
        }
        sources.sort_unstable();
        sources.dedup_by_key(|&mut (source, _)| source);
        self.diagram.meter.spend(heap.options.len())?;
        self.diagram.meter.keep(ENTRY_BYTES + size_of_val(&sources[..]))?;
        Ok(heap.sources.entry(lost).or_insert(sources.into()).clone())
    }

    #[inline(never)]
    fn lower_wins(
        &mut self,
        level: Level,
        (wins, copies): (&[Node], usize),
        sources: &[(Node, u32)],
        lower: &mut Vec<Node>,
    ) -> Step<()> {
        lower.clear();
        lower.extend(
            wins.iter().map(|&win| self.diagram.entry(win, level, copies)).filter(|&entry| entry != NONE),
        );
        lower.extend(sources.iter().map(|&(source, _)| source));
        lower.sort_unstable();
        lower.dedup();
        self.diagram.meter.spend(1 + lower.len())
    }

    /// Puts each win that the level below `used` down to an option, or else to one of the `wins`, as few as may be.
    #[inline(never)]
    fn trace(
        &mut self,
        level: Level,
        (wins, copies): (&[Node], usize),
        sources: &[(Node, u32)],
        used: &[Node],
        needed: &mut Vec<Node>,
    ) {
        for &win in used {
            let gives = |&own: &Node| self.diagram.entry(own, level, copies) == win;
            match sources.binary_search_by_key(&win, |&(source, _)| source) {
                Ok(place) => self.heaps[level as usize - 1].options[sources[place].1 as usize].1 = true,
                Err(_) if needed.iter().any(gives) => {}
                Err(_) => {
                    needed.push(wins.iter().copied().find(gives).expect("the level below had no other wins"))
                }
            }
        }
    }

    #[inline(never)]
    fn store(
        &mut self,
        level: Level,
        (row, start): (Vec<Node>, usize),
        mut needed: Vec<Node>,
    ) -> Step<Answer> {
        needed.sort_unstable();
        self.diagram.meter.keep(3 * ENTRY_BYTES + size_of_val(&needed[..]))?;
        let answer: Answer = (self.diagram.node(level, row, start)?, needed.into());
        let answers = &mut self.heaps[level as usize - 1].answers;
        answers.entry(answer.1.last().copied().unwrap_or(NONE)).or_default().push(answer.clone());
        Ok(answer)
    }
}

//! Finds all lost sums of the levels, as one diagram. `docs/proofs.md` has the argument.
//!
//! A *win* is a set of sums that count as won, because a move in a higher level's heap leads from them to a lost sum.
//!
//! ```text
//! solve(level, wins), the lost sums of the heaps up to this level:
//!     use an earlier answer if it still holds                                                    (recall)
//!     for 0, 1, 2, … copies of this level's heap, until the answers repeat:
//!         find the sums from which a move in one copy leads to the answer for one copy fewer      (sources)
//!         solve the level below, with those sums and the given wins as its wins                   (wins_below)
//!         note which wins and which options that answer needed                                    (note_needs)
//!     keep the answer                                                                            (store)
//! ```
//!
//! The phases are not inlined, so that each frame of the recursion stays small.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::diagram::{ALL, Diagram, Level, NONE, Node};
use super::limits::{ENTRY_BYTES, Limit, Meter, Step, Stop};
use crate::limits::MISERE_LEVELS;

#[derive(Clone)]
struct Answer {
    lost: Node,
    /// The wins without which the answer would differ, ascending.
    needed: Rc<[Node]>,
}

/// A move of a level's heap.
struct HeapOption {
    parts: Vec<Level>,
    /// Whether some answer would differ without it.
    is_needed: bool,
}

/// The sums from which one option leads to a lost sum.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Source {
    sums: Node,
    option: u32,
}

#[derive(Default)]
struct Heap {
    options: Vec<HeapOption>,
    /// For each set of lost sums, its sources, ascending.
    sources: FxHashMap<Node, Rc<[Source]>>,
    /// Filed under the last win that each needed.
    answers: FxHashMap<Node, Vec<Answer>>,
}

/// The question for one number of copies of a level's heap.
#[derive(Clone, Copy)]
struct Entry<'a> {
    level: Level,
    copies: usize,
    wins: &'a [Node],
    sources: &'a [Source],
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
            options: options.into_iter().map(|parts| HeapOption { parts, is_needed: false }).collect(),
            ..Heap::default()
        });
        Ok(())
    }

    pub(super) fn options(&self, level: Level) -> impl Iterator<Item = &[Level]> {
        self.heaps[level as usize - 1].options.iter().map(|option| &option.parts[..])
    }

    /// Drops the last level's options that no answer has needed, but keeps one. Every answer so far still holds.
    pub(super) fn thin(&mut self) {
        let Some(heap) = self.heaps.last_mut() else { return };
        heap.options[0].is_needed |= heap.options.iter().all(|option| !option.is_needed);
        heap.options.retain(|option| option.is_needed);
        heap.sources = FxHashMap::default();
    }

    /// Under misère play, the empty position is won.
    pub(super) fn lost_positions(&mut self) -> Step<Node> {
        let empty = (1..=self.levels())
            .try_fold(ALL, |lower, level| self.diagram.node(level, vec![lower, NONE], 1))?;
        Ok(self.solve(self.levels(), &[empty])?.lost)
    }

    /// The wins ascend, and none is empty.
    fn solve(&mut self, level: Level, wins: &[Node]) -> Step<Answer> {
        if wins.first() == Some(&ALL) {
            return Ok(Answer { lost: NONE, needed: Rc::new([ALL]) });
        }
        if level == 0 {
            return Ok(Answer { lost: ALL, needed: Rc::default() });
        }
        if let Some(answer) = self.recall(level, wins)? {
            return Ok(answer);
        }
        let (preperiod, period) = self.diagram.cycle(wins, level);
        let (mut row, mut needed, mut below) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            let copies = row.len();
            if copies as u64 > self.diagram.meter.limits.row {
                return Err(Stop::Limit(Limit::Row));
            }
            let sources = self.sources(level, row.last().copied().unwrap_or(NONE))?;
            let entry = Entry { level, copies, wins, sources: &sources };
            self.wins_below(entry, &mut below)?;
            let answer = self.solve(level - 1, &below)?;
            self.note_needs(entry, &answer.needed, &mut needed);
            // The row repeats once an answer comes back after whole periods of the wins.
            let mut in_step = (preperiod..copies).rev().skip(period - 1).step_by(period);
            match in_step.find(|&start| row[start] == answer.lost) {
                Some(start) => return self.store(level, row, start, needed),
                None => row.push(answer.lost),
            }
        }
    }

    /// An earlier answer holds if the wins that it needed are all given, and no given win has a sum that it calls lost.
    #[inline(never)]
    fn recall(&mut self, level: Level, wins: &[Node]) -> Step<Option<Answer>> {
        let answers = &self.heaps[level as usize - 1].answers;
        let has_its_wins = |answer: &&Answer| answer.needed.iter().all(|win| wins.binary_search(win).is_ok());
        for last in wins.iter().rev().chain([&NONE]) {
            let answers = answers.get(last).map_or(&[][..], Vec::as_slice);
            self.diagram.meter.spend(1 + answers.len() / 4)?;
            'answers: for answer in answers.iter().rev().filter(has_its_wins) {
                for &win in wins {
                    if !self.diagram.are_disjoint(answer.lost, win)? {
                        continue 'answers;
                    }
                }
                return Ok(Some(answer.clone()));
            }
        }
        Ok(None)
    }

    /// For each option of the level's heap, the sums that are `lost` once that option is added to them.
    #[inline(never)]
    fn sources(&mut self, level: Level, lost: Node) -> Step<Rc<[Source]>> {
        let heap = &mut self.heaps[level as usize - 1];
        if let Some(sources) = heap.sources.get(&lost) {
            return Ok(sources.clone());
        }
        let mut sources = Vec::new();
        for (option, HeapOption { parts, .. }) in (0..).zip(&heap.options) {
            let sums = parts.iter().try_fold(lost, |node, &part| self.diagram.shift(node, part))?;
            sources.extend((sums != NONE).then_some(Source { sums, option }));
        }
        sources.sort_unstable();
        sources.dedup_by_key(|source| source.sums);
        self.diagram.meter.spend(heap.options.len())?;
        self.diagram.meter.keep(ENTRY_BYTES + size_of_val(&sources[..]))?;
        Ok(heap.sources.entry(lost).or_insert(sources.into()).clone())
    }

    /// Puts the wins of the level below in `below`: the given wins with so many copies, and the sources.
    #[inline(never)]
    fn wins_below(
        &mut self,
        Entry { level, copies, wins, sources }: Entry<'_>,
        below: &mut Vec<Node>,
    ) -> Step<()> {
        below.clear();
        below.extend(
            wins.iter().map(|&win| self.diagram.entry(win, level, copies)).filter(|&sums| sums != NONE),
        );
        below.extend(sources.iter().map(|source| source.sums));
        below.sort_unstable();
        below.dedup();
        self.diagram.meter.spend(1 + below.len())
    }

    /// Each win that the level below needed came from a source or from a given win. A source marks its option as needed.
    /// A given win is added to `needed`, unless one that is there already gives the same sums.
    #[inline(never)]
    fn note_needs(&mut self, entry: Entry<'_>, needed_below: &[Node], needed: &mut Vec<Node>) {
        let Entry { level, copies, wins, sources } = entry;
        for &sums in needed_below {
            let gives = |&win: &Node| self.diagram.entry(win, level, copies) == sums;
            if let Ok(place) = sources.binary_search_by_key(&sums, |source| source.sums) {
                self.heaps[level as usize - 1].options[sources[place].option as usize].is_needed = true;
            } else if !needed.iter().any(gives) {
                needed.push(wins.iter().copied().find(gives).expect("the level below had no other wins"));
            }
        }
    }

    /// Keeps the answer whose `row` repeats from its entry `start` on.
    #[inline(never)]
    fn store(&mut self, level: Level, row: Vec<Node>, start: usize, mut needed: Vec<Node>) -> Step<Answer> {
        needed.sort_unstable();
        self.diagram.meter.keep(3 * ENTRY_BYTES + size_of_val(&needed[..]))?;
        let answer = Answer { lost: self.diagram.node(level, row, start)?, needed: needed.into() };
        let answers = &mut self.heaps[level as usize - 1].answers;
        answers.entry(answer.needed.last().copied().unwrap_or(NONE)).or_default().push(answer.clone());
        Ok(answer)
    }
}

//! Driving the spine and the audit, and settling the heaps that the audit leaves open.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::audit::{Auditor, Findings, Witnesses};
use super::course::{Course, Start};
use super::spine::Spine;
use super::trail::{Cursor, Trail};
use super::{Pause, Tuning, deep, repeat, rung_above};
use crate::engine::kernels::LANES;
use crate::error::{Error, Result};
use crate::run::budget::Budget;
use crate::run::workers::Workers;

/// The steps of work in a piece, at most, so that a batch of slow heaps still ends in a fraction of a second.
const STEPS_PER_PIECE: usize = 1 << 23;

/// A batch has at least this many pieces, since at its end a thread may wait for half of one.
const PIECES: usize = 8;

/// The share of its time that a run spends on looking for a repeat, and by which it may overshoot one, is 1 in this.
const SEARCH_SHARE: usize = 32;

/// While searches cost more than that, the run may overshoot by 1 in this.
const EARLY_SEARCH_SHARE: usize = 8;

/// The audit's window grows to the depth once more than one heap in this many needs a deeper witness.
const HEAPS_PER_DEEP_WITNESS: usize = 1 << 10;

/// Is shown the course whenever that is whole. It reports progress and saves it, and its error ends the run.
pub(crate) type Watcher<'a> = dyn FnMut(&Course) -> Result<()> + 'a;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    /// The course has the heaps that were asked for, or a proof.
    Reached,
    /// All pairs show that the heap after the course's last is rare.
    LateRareHeap,
}

/// Audits on to `len` heaps, or to a proof. `budget` does not yet count the course.
pub(crate) fn extend(
    course: &mut Course,
    len: usize,
    tuning: &Tuning,
    budget: &mut Budget,
    workers: &mut Workers,
    watcher: &mut Watcher<'_>,
) -> Result<End> {
    let mut run = None;
    loop {
        let (done, since) = (course.len(), course.len() - course.searched);
        let cost = course.spacing + course.trail.waypoints.len() * course.trail.reach() / 8;
        let is_due = since >= (done / SEARCH_SHARE).max((SEARCH_SHARE * cost).min(done / EARLY_SEARCH_SHARE));
        if course.repeat.is_none() && (is_due || done >= len && since > 0) {
            budget.admit(footprint(course, tuning) as u128)?;
            // Only the last search must not miss a cycle that has just closed.
            let steps = course.spacing + if done >= len { course.trail.seed.len() } else { 0 };
            course.repeat = repeat::find(&course.trail, steps, &mut || watcher(course))?;
            course.searched = done;
        }
        let goal = course.heaps_for_proof().map_or(len, |heaps| heaps.min(len));
        if done >= goal {
            return Ok(End::Reached);
        }
        let run = match &mut run {
            Some(run) => run,
            none => none.insert(Run::new(course, tuning, budget, workers, &mut || watcher(course))?),
        };
        let end = run.batch(course, goal, budget, workers, watcher)?;
        watcher(course)?;
        if end == End::LateRareHeap {
            return Ok(end);
        }
    }
}

/// The memory that the course takes at most for now, with the two cursors of a search.
fn footprint(course: &Course, tuning: &Tuning) -> usize {
    let trail = &course.trail;
    let waypoints = (2 * trail.waypoints.len() + 16).min(course.most_waypoints(tuning) + 1);
    trail.seed.bytes() + 2 * trail.reach() * waypoints + 2 * trail.cursor_bytes()
}

/// Why a batch cannot be accepted whole.
enum Obstacle {
    /// The mask has a new top bit, or the spine holds more large parts, so the audit must be made again.
    Change,
    /// The run cannot pass this heap.
    At(usize, Result<End>),
}

struct Run<'a> {
    tuning: &'a Tuning,
    shares: Shares,
    /// The batch that is being audited, and the next. Each comes after the large parts that go with `small`.
    spine: Spine,
    next: Spine,
    /// The ranks of the small parts, from heap 0, as far as a witness has been sought.
    small: Vec<u16>,
    /// The largest small part that the audit tries.
    window: usize,
    idle: Mutex<Vec<Auditor>>,
}

/// How a batch is divided.
#[derive(Clone, Copy)]
struct Shares {
    threads: usize,
    pieces: usize,
    piece: usize,
}

impl Shares {
    /// The memory that a run takes, if it tries small parts up to `window` in the audit and up to `depth` after it.
    fn bytes(self, course: &Course, tuning: &Tuning, window: usize, depth: usize) -> u128 {
        let (trail, batch) = (&course.trail, self.pieces * self.piece);
        let history = Witnesses::history_for(window, trail);
        let largest = course.census.iter().map(|each| trail.ranking.rank(each.value)).max().unwrap_or(0);
        let audit = self.threads * Auditor::bytes(history, self.piece, largest, tuning);
        (footprint(course, tuning) + audit + 2 * (depth + 2 * (kept(trail, depth) + batch))) as u128
    }
}

/// The ranks before a batch that the spine must hold, for small parts up to `depth`.
fn kept(trail: &Trail, depth: usize) -> usize {
    Witnesses::history_for(depth, trail).max(trail.reach())
}

impl<'a> Run<'a> {
    fn new(
        course: &Course,
        tuning: &'a Tuning,
        budget: &mut Budget,
        workers: &mut Workers,
        pause: &mut Pause<'_>,
    ) -> Result<Self> {
        let window = course.window;
        let threads = workers.worth(usize::MAX);
        let pieces = PIECES.max(2 * threads);
        let piece = (2 * PIECES * tuning.piece / pieces)
            .min(tuning.piece)
            .min(STEPS_PER_PIECE / course.trail.steps_per_heap());
        let mut shares = Shares { threads, pieces, piece: piece.max(1).next_power_of_two() };
        // Under a tight limit, speed gives way. A quarter of it is left for the waypoints to come.
        while shares.piece > 1 << 10
            && budget.admit(shares.bytes(course, tuning, window, window) * 4 / 3).is_err()
        {
            shares = Shares {
                threads: shares.threads.div_ceil(2).max(threads.min(2)),
                piece: shares.piece / 2,
                ..shares
            };
        }
        budget.admit(shares.bytes(course, tuning, window, window))?;
        let (small, spine, next) = Self::reaching(course, shares, window, pause)?;
        Ok(Self { tuning, shares, spine, next, small, window, idle: Mutex::default() })
    }

    /// The small parts up to `depth`, and two spines at the course's end that hold the large parts to go with them.
    fn reaching(
        course: &Course,
        shares: Shares,
        depth: usize,
        pause: &mut Pause<'_>,
    ) -> Result<(Vec<u16>, Spine, Spine)> {
        let (trail, cursor) = (&course.trail, &mut Cursor::default());
        let small = deep::small_parts(trail, cursor, 0..depth + 1, pause)?;
        let large = course.len().saturating_sub(kept(trail, depth))..course.len();
        let spare = kept(trail, depth) - large.len() + shares.pieces * shares.piece + LANES;
        let mut spine = || {
            let ranks = deep::large_parts(trail, cursor, large.clone(), spare, pause);
            ranks.map(|ranks| trail.spine(large.start, ranks))
        };
        Ok((small, spine()?, spine()?))
    }

    /// Adds a batch to the course, or as much of it as comes before an obstacle.
    fn batch(
        &mut self,
        course: &mut Course,
        goal: usize,
        budget: &mut Budget,
        workers: &Workers,
        watcher: &mut Watcher<'_>,
    ) -> Result<End> {
        budget.admit(self.shares.bytes(course, self.tuning, self.window, self.small.len() - 1))?;
        let mut heaps = course.len()..goal.min(course.len() + self.shares.pieces * self.shares.piece);
        let mut end = Ok(End::Reached);
        while !heaps.is_empty() {
            let findings = self.audit(&course.trail, heaps.clone(), goal, workers);
            if let Some(stop) = findings.stop {
                heaps.end = stop;
                continue;
            }
            match self.settle(course, &findings, budget, watcher)? {
                Some(Obstacle::Change) => {}
                Some(Obstacle::At(heap, reason)) => (heaps.end, end) = (heap, reason),
                None => {
                    course.advance(&self.spine, heaps.end, self.tuning);
                    findings.values.iter().for_each(|&each| course.census.add(each));
                    if findings.open.len() > heaps.len() / HEAPS_PER_DEEP_WITNESS {
                        self.widen_window(course, budget);
                    }
                    std::mem::swap(&mut self.spine, &mut self.next);
                    break;
                }
            }
        }
        end
    }

    /// The helpers audit these heaps while this thread runs the spine through the next batch, and then joins them.
    fn audit(&mut self, trail: &Trail, heaps: Range<usize>, goal: usize, workers: &Workers) -> Findings {
        let witnesses = Witnesses { trail, small: &self.small[..=self.window], tuning: self.tuning };
        let (history, piece) = (witnesses.history(), self.shares.piece);
        self.spine.extend_to(heaps.end);

        let all = Mutex::new(Findings::default());
        let all = || all.lock().unwrap_or_else(PoisonError::into_inner);
        let audit_piece = |first: usize| {
            if all().stop.is_some_and(|stop| stop < first) {
                return;
            }
            let idle = || self.idle.lock().unwrap_or_else(PoisonError::into_inner);
            let mut auditor = idle().pop().unwrap_or_else(|| Auditor::new(history, piece));
            let findings = auditor.audit(
                witnesses,
                self.spine.ranks(first - history..heaps.end.min(first + piece)),
                first,
            );
            idle().push(auditor);
            let mut all = all();
            all.open.extend(findings.open);
            all.values.extend(findings.values);
            all.stop = all.stop.into_iter().chain(findings.stop).min();
        };
        let next_batch = || {
            self.next.take_over(
                &self.spine,
                heaps.end.saturating_sub(kept(trail, self.small.len() - 1))..heaps.end,
            );
            self.next.extend_to(goal.min(heaps.end + self.shares.pieces * piece));
        };
        workers.share_while(self.shares.threads, heaps.clone().step_by(piece), audit_piece, next_batch);
        let mut all = std::mem::take(&mut *all());
        all.open.sort_unstable();
        all
    }

    /// Goes through the open heaps in order, since each stands only if all before it do.
    fn settle(
        &mut self,
        course: &mut Course,
        findings: &Findings,
        budget: &mut Budget,
        watcher: &mut Watcher<'_>,
    ) -> Result<Option<Obstacle>> {
        let depth = self.small.len();
        for &(heap, wanted) in &findings.open {
            let ranking = course.trail.ranking;
            let value = ranking.value(heap, wanted) ^ ranking.dropped_bit();
            let mut earlier = course
                .census
                .iter()
                .chain(findings.values.iter().copied())
                .filter(|each| each.first < heap as u64);
            if value.is_power_of_two()
                && value > ranking.dropped_bit()
                && earlier.all(|each| each.value < value)
            {
                // No earlier heap has this bit, so none changes its class or its rank, and this heap becomes common.
                course.trail.ranking.0.iter_mut().for_each(|rarity| rarity.mask ^= value);
                return Ok(Some(Obstacle::Change));
            }
            match self.deep_witness(course, heap, wanted, budget, &mut || watcher(course)) {
                // Rounding up leaves room for the next witness, which is often just deeper.
                Ok(Some(part)) if part > course.depth => course.depth = rung_above(part),
                Ok(Some(_)) => {}
                Ok(None) => return Ok(Some(Obstacle::At(heap, Ok(End::LateRareHeap)))),
                Err(error @ Error::OutOfMemory { .. }) => {
                    return Ok(Some(Obstacle::At(heap, Err(error.met_at(heap)))));
                }
                Err(error) => return Err(error),
            }
        }
        Ok((self.small.len() > depth).then_some(Obstacle::Change))
    }

    /// The least small part of a witness that the audit's window misses. `None` if no pair at all is one.
    fn deep_witness(
        &mut self,
        course: &Course,
        heap: usize,
        wanted: u16,
        budget: &mut Budget,
        pause: &mut Pause<'_>,
    ) -> Result<Option<usize>> {
        let trail = &course.trail;
        loop {
            pause()?;
            self.spine.extend_to(heap);
            let depth = self.small.len() - 1;
            let witnesses = Witnesses { trail, small: &self.small, tuning: self.tuning };
            let before = self.spine.ranks(heap.saturating_sub(depth + trail.moves.most_taken)..heap);
            let parts = trail.moves.splits.iter().filter_map(|split| {
                let most = depth.min((heap - split.taken - usize::from(split.unequal)) / 2);
                witnesses.next_part(before, split.taken, self.window + 1, most, wanted)
            });
            let least = parts.min();
            if least.is_some() || depth >= heap / 2 {
                return Ok(least);
            }
            let bytes = |depth: usize| self.shares.bytes(course, self.tuning, self.window, depth);
            let (held, depth) = (depth, (2 * depth).min(heap / 2));
            // The old ranks are still held while the new ones are made.
            if depth > self.tuning.history || budget.admit(bytes(depth) + 6 * held as u128).is_err() {
                let mut parts = held.max(1 << 8);
                while parts > 1 << 10 && budget.admit(bytes(held) + 4 * parts as u128).is_err() {
                    parts /= 2;
                }
                budget.admit(bytes(held) + 4 * parts as u128)?;
                return deep::least_part(trail, self.tuning.level, (heap, wanted), held + 1, parts, pause);
            }
            (self.small, self.spine, self.next) = Self::reaching(course, self.shares, depth, pause)?;
        }
    }

    /// Lets the audit try all small parts up to the depth, if there is room. That hides no deeper witness.
    fn widen_window(&mut self, course: &Course, budget: &mut Budget) {
        // The two parts must stay apart, as they do at the end of a seed.
        let apart = (course.len() - Start::seed_len(0, &course.trail.moves)) / 2;
        let window = course.depth.min(self.small.len() - 1).min(apart);
        if window > self.window
            && budget.admit(self.shares.bytes(course, self.tuning, window, self.small.len() - 1)).is_ok()
        {
            (self.window, self.idle) = (window, Mutex::default());
        }
    }
}

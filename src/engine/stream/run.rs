//! Driving the spine and the audit, and settling the heaps that the audit leaves open.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::course::{Course, Start};
use super::trail::{Cursor, Trail};
use super::{Pause, Tuning, count, deep, repeat, rung_above};
use crate::cells::census::Census;
use crate::engine::audit::{Audit, Findings, Shares, Witnesses};
use crate::engine::kernels::LANES;
use crate::engine::spine::Spine;
use crate::error::{Error, Result};
use crate::run::budget::Budget;
use crate::run::workers::{Workers, lock};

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
    trail.seed.bytes() + 2 * trail.reach() * waypoints + 2 * trail.cursor_bytes() + trail.chain_bytes()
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
    spines: [Spine; 2],
    /// The ranks of the small parts, from heap 0, as far as a witness has been sought.
    small: Vec<u16>,
    /// The largest small part that the audit tries.
    window: usize,
    audit: Audit,
}

/// The memory that a run takes, if it tries small parts up to `depth`.
fn bytes(course: &Course, tuning: &Tuning, shares: Shares, depth: usize) -> u128 {
    let ranks = depth + 2 * (kept(&course.trail, depth) + shares.batch());
    (footprint(course, tuning) + shares.bytes(&course.trail.moves, depth, course.largest_rank()) + 2 * ranks)
        as u128
}

/// The ranks before a batch that the spine must hold, for small parts up to `depth`.
fn kept(trail: &Trail, depth: usize) -> usize {
    trail.moves.history(depth).max(trail.reach())
}

fn witnesses<'a>(trail: &'a Trail, small: &'a [u16], tuning: &Tuning) -> Witnesses<'a> {
    Witnesses { moves: &trail.moves, ranking: trail.ranking, small, level: tuning.level }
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
        while shares.piece > 1 << 10 && budget.admit(bytes(course, tuning, shares, window) * 4 / 3).is_err() {
            shares = Shares {
                threads: shares.threads.div_ceil(2).max(threads.min(2)),
                piece: shares.piece / 2,
                ..shares
            };
        }
        budget.admit(bytes(course, tuning, shares, window))?;
        let (small, spines) = Self::reaching(course, shares, window, pause)?;
        Ok(Self { tuning, shares, spines, small, window, audit: Audit::default() })
    }

    /// The small parts up to `depth`, and two spines at the course's end that hold the large parts to go with them.
    fn reaching(
        course: &Course,
        shares: Shares,
        depth: usize,
        pause: &mut Pause<'_>,
    ) -> Result<(Vec<u16>, [Spine; 2])> {
        let (trail, cursor) = (&course.trail, &mut Cursor::default());
        let small = deep::small_parts(trail, cursor, 0..depth + 1, pause)?;
        let large = course.len().saturating_sub(kept(trail, depth))..course.len();
        let spare = kept(trail, depth) - large.len() + shares.batch() + LANES;
        let mut spine = || {
            let ranks = deep::large_parts(trail, cursor, large.clone(), spare, pause);
            ranks.map(|ranks| trail.spine(large.start, ranks))
        };
        Ok((small, [spine()?, spine()?]))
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
        budget.admit(bytes(course, self.tuning, self.shares, self.small.len() - 1))?;
        let mut heaps = course.len()..goal.min(course.len() + self.shares.batch());
        let mut end = Ok(End::Reached);
        while !heaps.is_empty() {
            let (findings, census) = self.audit(&course.trail, heaps.clone(), goal, workers);
            if let Some(stop) = findings.stop {
                heaps.end = stop;
                continue;
            }
            match self.settle(course, (&findings, &census), budget, watcher)? {
                Some(Obstacle::Change) => {}
                Some(Obstacle::At(heap, reason)) => (heaps.end, end) = (heap, reason),
                None => {
                    course.advance(&self.spines[0], heaps.end, self.tuning);
                    census.iter().for_each(|each| course.census.add(each));
                    if findings.open.len() > heaps.len() / HEAPS_PER_DEEP_WITNESS {
                        self.widen_window(course);
                    }
                    self.spines.reverse();
                    break;
                }
            }
        }
        end
    }

    fn audit(
        &mut self,
        trail: &Trail,
        heaps: Range<usize>,
        goal: usize,
        workers: &Workers,
    ) -> (Findings, Census) {
        let spines = (&mut self.spines, kept(trail, self.small.len() - 1));
        let witnesses = witnesses(trail, &self.small[..=self.window], self.tuning);
        let census = Mutex::new(Census::default());
        let count = |first: usize, ranks: &[u16]| {
            let more = count::occurrences(self.tuning.level, trail.ranking, first, ranks);
            let mut census = lock(&census);
            more.into_iter().for_each(|each| census.add(each));
        };
        let findings = self.audit.run(witnesses, spines, (heaps, goal), (self.shares, workers), count);
        (findings, census.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    /// Goes through the open heaps in order, since each stands only if all before it do.
    fn settle(
        &mut self,
        course: &mut Course,
        (findings, census): (&Findings, &Census),
        budget: &mut Budget,
        watcher: &mut Watcher<'_>,
    ) -> Result<Option<Obstacle>> {
        let depth = self.small.len();
        for &(heap, wanted) in &findings.open {
            let ranking = course.trail.ranking;
            let value = ranking.value(heap, wanted) ^ ranking.dropped_bit();
            let mut earlier =
                course.census.iter().chain(census.iter()).filter(|each| each.first < heap as u64);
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
            self.spines[0].extend_to(heap);
            let depth = self.small.len() - 1;
            let witnesses = witnesses(trail, &self.small, self.tuning);
            let before = self.spines[0].ranks(heap.saturating_sub(depth + trail.moves.most_taken)..heap);
            let parts = trail.moves.splits.iter().filter_map(|split| {
                let most = depth.min((heap - split.taken - usize::from(split.unequal)) / 2);
                witnesses.next_part(before, split.taken, self.window + 1, most, wanted)
            });
            let least = parts.min();
            if least.is_some() || depth >= heap / 2 {
                return Ok(least);
            }
            let bytes = |depth: usize| bytes(course, self.tuning, self.shares, depth);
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
            (self.small, self.spines) = Self::reaching(course, self.shares, depth, pause)?;
        }
    }

    /// Lets the audit try all small parts up to the depth. That hides no deeper witness.
    fn widen_window(&mut self, course: &Course) {
        // The two parts must stay apart, as they do at the end of a seed.
        let apart = (course.len() - Start::seed_len(0, &course.trail.moves)) / 2;
        self.window = self.window.max(course.depth.min(self.small.len() - 1).min(apart));
    }
}

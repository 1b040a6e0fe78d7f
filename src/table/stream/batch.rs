//! Adding a batch to a course.
//!
//! The audit tries only the small parts up to its horizon, so it may leave a heap *open*: without a witness for a rare
//! value. The open heaps are settled in order, since each stands only if all before it do.
//!
//! | The missing value | What follows |
//! |---|---|
//! | Is a new top bit | It is the heap's value. The mask changes to make it common, and the batch is audited again |
//! | Has a witness beyond the horizon | The heap stands, and the depth grows |
//! | Has no witness at all | The heap is rare, and the course ends before it |

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::count;
use super::deep;
use super::room::{Room, kept};
use crate::cells::census::Census;
use crate::engine::codes::audit::{Audit, Findings, NO_PART, Witnesses};
use crate::engine::codes::driver::{Driver, Shares};
use crate::error::{Error, Result};
use crate::replay::course::{Course, Start};
use crate::replay::trail::{Cursor, Trail};
use crate::replay::tuning::{Tuning, rung_above};
use crate::run::progress::Pause;
use crate::run::workers::{Workers, lock};

/// The horizon grows to the depth once more than one heap in this many is left open.
const HEAPS_PER_DEEP_WITNESS: usize = 1 << 10;

/// Is shown the course whenever that is whole. It reports progress and saves it, and its error ends the run.
pub(crate) type Watcher<'a> = dyn FnMut(&Course) -> Result<()> + 'a;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    /// The course has the heaps that were asked for, or a proof.
    Reached,
    /// The heap after the course's last is rare.
    LateRareHeap,
}

/// What the open heaps of a batch turned out to be.
enum Settled {
    /// Each has a witness.
    All,
    /// The mask or the driver has changed, so the batch must be audited again.
    AuditAgain,
    /// The course cannot pass this heap: it is rare, or the memory does not suffice to find out.
    Before(usize, Result<End>),
}

pub(super) struct Batches {
    pub(super) shares: Shares,
    driver: Driver,
    audit: Audit,
    /// The ranks of the small parts, from heap 0. The driver holds the large parts that go with them.
    small: Vec<u16>,
    horizon: usize,
}

fn witnesses<'a>(trail: &'a Trail, small: &'a [u16], tuning: &Tuning) -> Witnesses<'a> {
    Witnesses { places: &trail.places, ranking: trail.ranking, small, level: tuning.level }
}

/// The small parts up to `held`, and a driver at the end of the course that holds their large parts.
fn parts(course: &Course, held: usize, pause: &mut Pause<'_>) -> Result<(Vec<u16>, Driver)> {
    let (trail, kept) = (&course.trail, kept(&course.trail, held));
    let small = deep::ranks(trail, &mut Cursor::default(), 0..held + 1, NO_PART, pause)?;
    let first = course.len().saturating_sub(kept);
    let large = deep::ranks(trail, &mut Cursor::default(), first..course.len(), 0, pause)?;
    Ok((small, Driver::new(trail.spine(first, large), kept, course.len())))
}

impl Batches {
    pub(super) fn new(course: &Course, shares: Shares, pause: &mut Pause<'_>) -> Result<Self> {
        let (small, driver) = parts(course, course.horizon, pause)?;
        Ok(Self { shares, driver, audit: Audit::default(), small, horizon: course.horizon })
    }

    /// The largest small part that is held.
    pub(super) fn held(&self) -> usize {
        self.small.len() - 1
    }

    /// Adds the next batch, or as much of it as comes before a heap that cannot be passed.
    pub(super) fn add_one(
        &mut self,
        course: &mut Course,
        goal: usize,
        (room, workers): (&mut Room, &Workers),
        watcher: &mut Watcher<'_>,
    ) -> Result<End> {
        let (mut heaps, mut end) =
            (course.len()..goal.min(course.len() + self.shares.batch()), Ok(End::Reached));
        while !heaps.is_empty() {
            (self.driver.goal, self.audit.goal) = (goal, goal);
            let (findings, census) = self.audit(&course.trail, heaps.clone(), &room.tuning, workers);
            if let Some(stop) = findings.stop {
                heaps.end = stop;
                continue;
            }
            match self.settle(course, (&findings.open, &census), room, watcher)? {
                Settled::AuditAgain => {}
                Settled::Before(heap, reason) => (heaps.end, end) = (heap, reason),
                Settled::All => {
                    course.advance(self.driver.spine(), heaps.end, &room.tuning);
                    census.iter().for_each(|each| course.census.add(each));
                    if findings.open.len() > heaps.len() / HEAPS_PER_DEEP_WITNESS {
                        self.widen_horizon(course);
                    }
                    self.driver.advance();
                    break;
                }
            }
        }
        end
    }

    /// The findings, and the census of the values that the spine proposes.
    fn audit(
        &mut self,
        trail: &Trail,
        heaps: Range<usize>,
        tuning: &Tuning,
        workers: &Workers,
    ) -> (Findings, Census) {
        let census = Mutex::new(Census::default());
        let count = |first: usize, ranks: &[u16]| {
            let (more, mut census) =
                (count::occurrences(tuning.level, trail.ranking, first, ranks), lock(&census));
            more.into_iter().for_each(|each| census.add(each));
        };
        let witnesses = witnesses(trail, &self.small[..=self.horizon], tuning);
        let findings = self.driver.audit(&mut self.audit, witnesses, heaps, (self.shares, workers), count);
        (findings, census.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn settle(
        &mut self,
        course: &mut Course,
        (open, census): (&[(usize, u16)], &Census),
        room: &mut Room,
        watcher: &mut Watcher<'_>,
    ) -> Result<Settled> {
        let held = self.held();
        for &(heap, wanted) in open {
            let ranking = course.trail.ranking;
            let missing = ranking.value(heap, wanted) ^ ranking.dropped_bit();
            let mut earlier =
                course.census.iter().chain(census.iter()).filter(|each| each.first < heap as u64);
            if missing.is_power_of_two()
                && missing > ranking.dropped_bit()
                && earlier.all(|each| each.value < missing)
            {
                // No earlier heap has this bit, so none changes its class or its rank.
                course.trail.ranking.0.iter_mut().for_each(|rarity| rarity.mask ^= missing);
                return Ok(Settled::AuditAgain);
            }
            match self.deep_witness(course, (heap, wanted), room, &mut || watcher(course)) {
                // Rounding up leaves room for the next witness, which is often just a little deeper.
                Ok(Some(part)) if part > course.depth => course.depth = rung_above(part),
                Ok(Some(_)) => {}
                Ok(None) => return Ok(Settled::Before(heap, Ok(End::LateRareHeap))),
                Err(error @ Error::OutOfMemory { .. }) => return Ok(Settled::Before(heap, Err(error))),
                Err(error) => return Err(error),
            }
        }
        Ok(if self.held() > held { Settled::AuditAgain } else { Settled::All })
    }

    /// The least small part beyond the horizon that gives the heap the `wanted` rank. `None` if no split at all does.
    ///
    /// The parts that are held are doubled for as long as there is room, since later heaps will need them too.
    fn deep_witness(
        &mut self,
        course: &Course,
        (heap, wanted): (usize, u16),
        room: &mut Room,
        pause: &mut Pause<'_>,
    ) -> Result<Option<usize>> {
        loop {
            pause()?;
            let (least, held) = (self.held_witness(&course.trail, heap, wanted, &room.tuning), self.held());
            if least.is_some() || held >= heap / 2 {
                return Ok(least);
            }
            // The old ranks are still held while the new ones are made.
            let more = (2 * held).clamp(1, heap / 2);
            if more > room.tuning.history || room.admit(course, self.shares, more, 6 * held).is_err() {
                let mut at_once = held.max(1 << 8);
                while at_once > 1 << 10 && room.admit(course, self.shares, held, 4 * at_once).is_err() {
                    at_once /= 2;
                }
                room.admit(course, self.shares, held, 4 * at_once)?;
                return deep::least_part(
                    &course.trail,
                    room.tuning.level,
                    (heap, wanted),
                    held + 1,
                    at_once,
                    pause,
                );
            }
            (self.small, self.driver) = parts(course, more, pause)?;
        }
    }

    /// The same among the parts that are held.
    fn held_witness(&mut self, trail: &Trail, heap: usize, wanted: u16, tuning: &Tuning) -> Option<usize> {
        let (held, spine) = (self.held(), self.driver.spine());
        spine.extend_to(heap);
        let before = spine.ranks(heap.saturating_sub(held + trail.places.most_taken)..heap);
        let parts = trail.places.splits.iter().filter_map(|split| {
            let most = held.min((heap - split.taken - usize::from(split.unequal)) / 2);
            witnesses(trail, &self.small, tuning).next_part(
                before,
                split.taken,
                self.horizon + 1,
                most,
                wanted,
            )
        });
        parts.min()
    }

    /// Lets the audit try all small parts up to the depth, so that it leaves fewer heaps open.
    fn widen_horizon(&mut self, course: &Course) {
        // The small part must stay below the large one, as it does at the end of an opening.
        let apart = (course.len() - Start::opening_len(0, &course.trail.places)) / 2;
        self.horizon = self.horizon.max(course.depth.min(self.held()).min(apart));
    }
}

//! What a stream knows of its period, and the count of the exceptions, which takes a second pass over the preperiod.

use std::ops::Range;

use super::Stream;
use crate::engine::stream::course::Course;
use crate::engine::stream::trail::{Cursor, Trail, strides};
use crate::error::Result;
use crate::limits::{COUNTED_PREPERIOD, LISTED_EXCEPTIONS};
use crate::period::Shape;
use crate::period::proof::{self, Proof, Theorem};
use crate::period::report::{Finding, Pattern, PeriodReport};
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;

/// A period up to this long is held whole, since each return to its start would cost a replay.
const LONGEST_HELD: usize = 1 << 21;

/// The steps of work between two reports of progress.
const STEPS_PER_TURN: usize = 1 << 24;

impl<G> Stream<G> {
    /// The proved period of the values, or else the observed one, as from
    /// [`GrundyTable::period_report`](crate::GrundyTable::period_report). To count the exceptions, the values before the
    /// period are made again.
    ///
    /// # Errors
    /// [`Error::Cancelled`](crate::Error::Cancelled), [`Error::OutOfMemory`](crate::Error::OutOfMemory), and
    /// [`Error::InvalidArgument`](crate::Error::InvalidArgument) for over 4,096 threads.
    pub fn period_report(&self, options: &Options) -> Result<PeriodReport> {
        let Some(course) = &self.course else { return Ok(self.table.period_report()) };
        let (len, proof) = (course.len(), self.proof());
        let is_observed = |shape: &Shape| shape.preperiod + shape.period <= len / 2;
        let Some(shape) = proof.map(|proof| proof.shape).or(course.repeat.filter(is_observed)) else {
            return Ok(PeriodReport::nothing(len as u64));
        };
        let pattern = Pattern::of(shape);
        let finding =
            proof.map_or(Finding::Observed(pattern), |proof| Finding::Proved(pattern, proof.theorem));
        let shares = self.count_exceptions(course, shape, options)?;
        Ok(PeriodReport {
            finding,
            exception_count: shares.iter().map(|share| share.count).sum(),
            is_count_complete: shares.iter().all(|share| share.heaps.is_empty()),
            exceptions: shares.into_iter().flat_map(|share| share.listed).take(LISTED_EXCEPTIONS).collect(),
            ..PeriodReport::nothing(proof.map_or(len, |proof| proof.heaps) as u64)
        })
    }

    /// The period, plain or arithmetic, if one is proved.
    pub fn proved_pattern(&self) -> Option<Pattern> {
        self.proof().map(|proof| Pattern::of(proof.shape))
    }

    pub(super) fn proof(&self) -> Option<Proof> {
        let Some(course) = &self.course else { return self.table.proof() };
        let proof = proof::of_shape(self.table.spec.as_ref()?, course.proved()?)?;
        let theorem = if proof.theorem == Theorem::GuySmith { Theorem::SparseSpace } else { proof.theorem };
        Some(Proof { theorem, heaps: course.heaps_for_proof()?, ..proof })
    }

    /// Each thread takes an equal share of the preperiod.
    fn count_exceptions(&self, course: &Course, shape: Shape, options: &Options) -> Result<Vec<Share>> {
        let (trail, Shape { preperiod, period, .. }) = (&course.trail, shape);
        let mut reporter = Reporter::new(options, Some(preperiod as u64));
        let mut workers = (self.tuning.workers)(options.checked_threads()?);
        let counts_all = preperiod as u64 <= COUNTED_PREPERIOD;
        let mut threads = if counts_all { workers.worth(preperiod) } else { 1 };
        let mut budget = Budget::new(options.memory_limit, trail.bytes() as u64);
        let bytes = |threads: usize| (trail.bytes() + 2 * threads * trail.cursor_bytes()) as u128;
        while threads > 1 && budget.admit(bytes(threads)).is_err() {
            threads /= 2;
        }
        budget.admit(bytes(threads))?;
        let held = preperiod..preperiod + period + Cursor::STRIDE;
        let is_held = period <= LONGEST_HELD && budget.admit(bytes(threads) + 2 * held.len() as u128).is_ok();
        let cycle =
            is_held.then(|| Cursor::default().values(trail, held, &mut || reporter.report(0))).transpose()?;

        let edge = |share: usize| (preperiod as u128 * share as u128 / threads as u128) as usize;
        let mut shares: Vec<Share> = (0..threads)
            .map(|share| Share { heaps: edge(share)..edge(share + 1), ..Share::default() })
            .collect();
        let is_wanted =
            |share: &Share| !share.heaps.is_empty() && (counts_all || share.listed.len() < LISTED_EXCEPTIONS);
        while shares.iter().any(is_wanted) {
            reporter
                .report((preperiod - shares.iter().map(|share| share.heaps.len()).sum::<usize>()) as u64)?;
            workers.share(threads, shares.iter_mut(), |share| {
                share.take_turn(trail, shape, cycle.as_deref()).expect("only a pause fails a replay")
            });
        }
        Ok(shares)
    }
}

/// A part of the preperiod, and the exceptions in what has been seen of it.
#[derive(Default)]
struct Share {
    /// Those still to see.
    heaps: Range<usize>,
    own: Cursor,
    periodic: Cursor,
    count: u64,
    listed: Vec<u64>,
}

impl Share {
    /// `cycle` has the values of the first period, and a stride more.
    fn take_turn(&mut self, trail: &Trail, shape: Shape, cycle: Option<&[u16]>) -> Result<()> {
        let end = self.heaps.end.min(self.heaps.start + STEPS_PER_TURN.div_ceil(trail.steps_per_heap()));
        for heaps in strides(self.heaps.start..end) {
            let phase = (shape.period - (shape.preperiod - heaps.start) % shape.period) % shape.period;
            let later = shape.preperiod + phase..shape.preperiod + phase + heaps.len();
            let periodic = match cycle {
                Some(cycle) => &cycle[phase..][..heaps.len()],
                None => &self.periodic.values(trail, later, &mut || Ok(()))?,
            };
            let own = self.own.values(trail, heaps.clone(), &mut || Ok(()))?;
            let differences = own.iter().zip(periodic).map(|(own, periodic)| own != periodic);
            self.count += u64::from(differences.clone().map(u32::from).sum::<u32>());
            let exceptions =
                heaps.zip(differences).filter(|&(_, differs)| differs).map(|(heap, _)| heap as u64);
            self.listed.extend(exceptions.take(LISTED_EXCEPTIONS - self.listed.len()));
        }
        self.heaps.start = end;
        Ok(())
    }
}

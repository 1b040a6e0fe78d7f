//! The exceptions to a stream's period. Counting them takes a second pass over the preperiod.

use std::ops::Range;

use crate::error::Result;
use crate::limits::{COUNTED_PREPERIOD, LISTED_EXCEPTIONS};
use crate::period::Shape;
use crate::replay::trail::{Cursor, Trail, strides};
use crate::replay::tuning::Tuning;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;

/// A period up to this long is held whole, since each return to its start would cost a replay.
const LONGEST_HELD: usize = 1 << 21;

/// The steps of work between two reports of progress.
const STEPS_PER_TURN: usize = 1 << 24;

/// The first exceptions, and the number of all if they were counted. Each thread takes an equal share of the preperiod.
pub(in crate::table) fn find(
    trail: &Trail,
    shape: Shape,
    tuning: &Tuning,
    options: &Options,
) -> Result<(Vec<u64>, Option<u64>)> {
    let Shape { preperiod, period, .. } = shape;
    let mut reporter = Reporter::new(options, Some(preperiod as u64));
    let mut workers = (tuning.workers)(options.checked_threads()?);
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
    let mut shares: Vec<Share> =
        (0..threads).map(|share| Share { heaps: edge(share)..edge(share + 1), ..Share::default() }).collect();
    let is_wanted =
        |share: &Share| !share.heaps.is_empty() && (counts_all || share.listed.len() < LISTED_EXCEPTIONS);
    while shares.iter().any(is_wanted) {
        reporter.report((preperiod - shares.iter().map(|share| share.heaps.len()).sum::<usize>()) as u64)?;
        workers.share(threads, shares.iter_mut(), |share| {
            share.take_turn(trail, shape, cycle.as_deref()).expect("only a pause fails a replay")
        });
    }
    let count = shares.iter().map(|share| share.heaps.is_empty().then_some(share.count)).sum();
    Ok((shares.into_iter().flat_map(|share| share.listed).take(LISTED_EXCEPTIONS).collect(), count))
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

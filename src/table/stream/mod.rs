//! Exact values without storing them. `docs/algorithms.md` has the method.
//!
//! Past the last rare heap, the spine proposes each value from a few earlier ones, and the audit shows that it is right.
//!
//! ```text
//! until the course has the heaps that were asked for, or a proof:
//!     size the batches and the waypoints to the memory                                  (room)
//!     now and then, look for a repeat                                                   (replay::repeat)
//!     audit a batch, and settle the heaps that the audit leaves open                    (batch, deep)
//!     count its values, and keep its waypoints                                          (count)
//! ```

mod batch;
mod count;
mod deep;
pub(super) mod exceptions;
mod room;

use crate::error::Result;
use crate::replay::course::Course;
use crate::replay::repeat;
use crate::replay::tuning::Tuning;
use crate::run::budget::Budget;
use crate::run::options::Options;
pub(crate) use batch::End;
use batch::{Batches, Watcher};
use room::Room;

/// A run spends about one part in this many on looking for a repeat, and may overshoot one by as much.
const SEARCH_SHARE: usize = 32;

/// Early on a search costs more than that. The run may then overshoot by one part in this many.
const EARLY_SEARCH_SHARE: usize = 8;

/// Audits on to `len` heaps, or to a proof.
pub(crate) fn extend(
    course: &mut Course,
    len: usize,
    tuning: Tuning,
    options: &Options,
    watcher: &mut Watcher<'_>,
) -> Result<End> {
    let mut workers = (tuning.workers)(options.checked_threads()?);
    let mut room = Room { tuning, budget: Budget::new(options.memory_limit, 0) };
    let mut batches: Option<Batches> = None;
    loop {
        batches.take_if(|batches| room.admit(course, batches.shares, batches.held(), 0).is_err());
        let done = course.len();
        if course.repeat.is_none() && (is_search_due(course) || done >= len && done > course.searched) {
            room.admit_search(course)?;
            // Only the last search must not miss a cycle that has just closed.
            let steps = course.spacing + if done >= len { course.trail.opening.len() } else { 0 };
            course.repeat = repeat::find(&course.trail, steps, &mut || watcher(course))?;
            course.searched = done;
        }
        let goal = course.repeat.map_or(len, |shape| course.heaps_to_prove(shape).min(len));
        if done >= goal {
            return Ok(End::Reached);
        }
        let batches = match &mut batches {
            Some(batches) => batches,
            none => {
                let shares = room.shares(course, workers.worth(usize::MAX))?;
                none.insert(Batches::new(course, shares, &mut || watcher(course))?)
            }
        };
        let end = batches.add_one(course, goal, (&mut room, &workers), watcher)?;
        watcher(course)?;
        if end == End::LateRareHeap {
            return Ok(end);
        }
    }
}

fn is_search_due(course: &Course) -> bool {
    let (done, trail) = (course.len(), &course.trail);
    let cost = course.spacing + trail.waypoints.len() * trail.reach() / 8;
    !trail.waypoints.is_empty()
        && done - course.searched
            >= (done / SEARCH_SHARE).max((SEARCH_SHARE * cost).min(done / EARLY_SEARCH_SHARE))
}

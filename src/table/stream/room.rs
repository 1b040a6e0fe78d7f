//! The memory of a stream. Under a tight limit it keeps fewer waypoints, and works in smaller batches.

use crate::engine::codes::driver::Shares;
use crate::error::Result;
use crate::replay::course::Course;
use crate::replay::trail::Trail;
use crate::replay::tuning::Tuning;
use crate::run::budget::Budget;

/// The pieces in a batch, at least. Each batch ends with a waypoint and a report, which should cost little beside it.
const PIECES: usize = 8;

/// Under a tight limit, the waypoints get one part in this many.
const WAYPOINTS_SHARE: u128 = 4;

pub(super) struct Room {
    /// With the number of waypoints that there is room for.
    pub(super) tuning: Tuning,
    pub(super) budget: Budget,
}

/// The ranks before a batch that the spine must hold, for small parts up to `held`.
pub(super) fn kept(trail: &Trail, held: usize) -> usize {
    trail.places.history(held).max(trail.reach())
}

impl Room {
    /// The waypoints that the course may have before long.
    fn waypoints(&self, course: &Course) -> usize {
        (2 * course.trail.waypoints.len() + 16).min(course.most_waypoints(&self.tuning) + 1)
    }

    /// A rank takes two bytes, and one more while a checkpoint is written.
    fn waypoint_bytes(&self, course: &Course) -> u128 {
        (3 * course.trail.reach() * self.waypoints(course)) as u128
    }

    /// The course, with the two cursors of a search.
    fn course_bytes(&self, course: &Course) -> u128 {
        let trail = &course.trail;
        self.waypoint_bytes(course)
            + (trail.opening.bytes() + 2 * trail.cursor_bytes() + trail.chain_bytes()) as u128
    }

    fn bytes(&self, course: &Course, shares: Shares, held: usize) -> u128 {
        let batches =
            shares.bytes(&course.trail.places, held, kept(&course.trail, held), course.largest_rank());
        self.course_bytes(course) + (batches + 2 * held) as u128
    }

    /// Whether there is room for such batches with small parts up to `held`, and for `more` bytes.
    pub(super) fn admit(&mut self, course: &Course, shares: Shares, held: usize, more: usize) -> Result<()> {
        self.budget.admit(self.bytes(course, shares, held) + more as u128)
    }

    pub(super) fn admit_search(&mut self, course: &mut Course) -> Result<()> {
        while self.budget.admit(self.course_bytes(course)).is_err() && self.thin(course) {}
        self.budget.admit(self.course_bytes(course))
    }

    /// The largest shares that fit, with a quarter to spare for the waypoints to come and for deep witnesses.
    pub(super) fn shares(&mut self, course: &mut Course, threads: usize) -> Result<Shares> {
        let (kept, piece) = (kept(&course.trail, course.horizon), self.tuning.piece);
        let mut shares = Shares::new(threads, 2 * PIECES * piece, piece, course.trail.steps_per_heap(), kept)
            .with_pieces(PIECES);
        while self.budget.admit(self.bytes(course, shares, course.horizon) * 4 / 3).is_err() {
            let has_too_many = self.budget.admit(WAYPOINTS_SHARE * self.waypoint_bytes(course)).is_err();
            if has_too_many && self.thin(course) {
                continue;
            }
            match shares.smaller(kept) {
                Some(smaller) => shares = smaller,
                None if self.admit(course, shares, course.horizon, 0).is_err() && self.thin(course) => {}
                None => break,
            }
        }
        self.admit(course, shares, course.horizon, 0).map(|()| shares)
    }

    /// Halves the number of waypoints, if there can be fewer.
    fn thin(&mut self, course: &mut Course) -> bool {
        let can_thin = course.most_waypoints(&self.tuning) > 2;
        self.tuning.waypoints = (self.waypoints(course) / 2).max(2);
        course.thin(course.len(), &self.tuning);
        can_thin
    }
}

//! The first values of a game, and waypoints from which the spine makes the rest again.

use std::ops::Range;

use crate::cells::Cells;
use crate::engine::codes::places::Places;
use crate::engine::codes::ranking::Ranking;
use crate::engine::codes::spine::{STRIDE, Spine};
use crate::engine::kernels::{Anchor, Chain};
use crate::error::Result;
use crate::run::budget::Budget;
use crate::run::progress::Pause;

/// The spine's whole state: the ranks of the last heaps before `end`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Waypoint {
    pub(crate) end: usize,
    pub(crate) ranks: Vec<u16>,
}

impl Waypoint {
    pub(crate) fn heaps(&self) -> Range<usize> {
        self.end - self.ranks.len()..self.end
    }
}

#[derive(Clone)]
pub(crate) struct Trail {
    pub(crate) places: Places,
    pub(crate) ranking: Ranking,
    /// The first values. They include both parts of any move that leaves two rare heaps.
    pub(crate) opening: Cells,
    /// 0 if no heap but the empty one is rare.
    pub(crate) last_rare: usize,
    /// Ascending, and past the opening.
    pub(crate) waypoints: Vec<Waypoint>,
    chain: Chain,
}

impl Trail {
    pub(crate) fn new(places: Places, ranking: Ranking, opening: Cells, level: fearless_simd::Level) -> Self {
        let rare: Vec<usize> =
            (1..opening.len()).filter(|&heap| ranking.is_rare(heap, opening.get(heap))).collect();
        let last_rare = rare.last().copied().unwrap_or(0);
        assert!(opening.len() > 2 * last_rare + places.most_taken, "no later move may leave two rare heaps");
        let parts: Vec<Anchor> =
            rare.iter().map(|&heap| Anchor::new(heap, ranking.rank(opening.get(heap)))).collect();
        let chain = places.chain(level, ranking, &parts);
        Self { places, ranking, opening, last_rare, waypoints: Vec::new(), chain }
    }

    /// The ranks in a waypoint.
    pub(crate) fn reach(&self) -> usize {
        self.last_rare + self.places.most_taken
    }

    /// Roughly the nanoseconds that a heap takes. It is counted, not timed, so it is the same on every machine.
    pub(crate) fn steps_per_heap(&self) -> usize {
        self.chain.steps_per_heap()
    }

    /// The memory that one of its spines may take while it advances.
    pub(crate) fn chain_bytes(&self) -> usize {
        self.chain.bytes()
    }

    /// The memory that a [`Cursor`] takes.
    pub(crate) fn cursor_bytes(&self) -> usize {
        2 * Spine::capacity(self.reach() + STRIDE)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.opening.bytes() + 2 * self.reach() * self.waypoints.len()
    }

    /// The first `len` values, as a table holds them.
    pub(crate) fn cells(&self, len: usize, budget: &mut Budget, pause: &mut Pause<'_>) -> Result<Cells> {
        let (mut cells, mut cursor) = (Cells::default(), Cursor::default());
        cells.reserve(len, budget)?;
        for heaps in strides(0..len) {
            cursor
                .values(self, heaps, pause)?
                .into_iter()
                .try_for_each(|value| cells.push(value.into(), budget))?;
        }
        Ok(cells)
    }

    /// The last waypoint that leads to `heap`.
    fn waypoint_for(&self, heap: usize) -> Option<&Waypoint> {
        self.waypoints[..self.waypoints.partition_point(|waypoint| waypoint.heaps().start <= heap)].last()
    }

    /// A spine that holds `ranks`, the first of which is that of heap `first`.
    pub(crate) fn spine(&self, first: usize, ranks: Vec<u16>) -> Spine {
        Spine::new(self.chain.clone(), self.reach(), first, ranks)
    }

    /// From a waypoint, or from the end of the opening.
    fn spine_from(&self, waypoint: Option<&Waypoint>) -> Spine {
        let mut ranks = Vec::with_capacity(self.cursor_bytes() / 2);
        let heaps = match waypoint {
            Some(waypoint) => {
                ranks.extend(&waypoint.ranks);
                waypoint.heaps()
            }
            None => {
                let heaps = self.opening.len() - self.reach()..self.opening.len();
                ranks.extend(heaps.clone().map(|heap| self.ranking.rank(self.opening.get(heap))));
                heaps
            }
        };
        self.spine(heaps.start, ranks)
    }
}

/// A place on a trail. Going forward from it is cheap, and anywhere else costs a replay from a waypoint.
///
/// It gives what the spine proposes, which is the game's value only as far as that is audited or proved.
#[derive(Clone, Default)]
pub(crate) struct Cursor(Option<Spine>);

impl Cursor {
    /// The heaps that are best asked for at once.
    pub(crate) const STRIDE: usize = STRIDE;

    /// The ranks of heaps from the opening's last window on.
    pub(crate) fn ranks(
        &mut self,
        trail: &Trail,
        heaps: Range<usize>,
        pause: &mut Pause<'_>,
    ) -> Result<&[u16]> {
        let waypoint = trail.waypoint_for(heaps.start);
        let shortcut = waypoint.map_or(0, |waypoint| waypoint.end);
        self.0.take_if(|spine| heaps.start < spine.held().start || spine.held().end < shortcut);
        let spine = self.0.get_or_insert_with(|| trail.spine_from(waypoint));
        while spine.held().end < heaps.end {
            pause()?;
            spine.release_before(heaps.start);
            spine.extend_to(heaps.end.min(spine.held().end + STRIDE));
        }
        Ok(spine.ranks(heaps))
    }

    /// Appends the values of any heaps.
    pub(crate) fn read(
        &mut self,
        trail: &Trail,
        heaps: Range<usize>,
        values: &mut Vec<u16>,
        pause: &mut Pause<'_>,
    ) -> Result<()> {
        let past_opening = trail.opening.len().clamp(heaps.start, heaps.end);
        values.extend((heaps.start..past_opening).map(|heap| trail.opening.get(heap) as u16));
        for stride in strides(past_opening..heaps.end) {
            let (ranking, ranks) = (trail.ranking, self.ranks(trail, stride.clone(), pause)?);
            ranking.extend_with_values(values, stride.start, ranks);
        }
        Ok(())
    }

    /// The values of a short run of heaps.
    pub(crate) fn values(
        &mut self,
        trail: &Trail,
        heaps: Range<usize>,
        pause: &mut Pause<'_>,
    ) -> Result<Vec<u16>> {
        let mut values = Vec::with_capacity(heaps.len());
        self.read(trail, heaps, &mut values, pause).map(|()| values)
    }
}

/// The heaps, in runs that suit a cursor.
pub(crate) fn strides(heaps: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    heaps.clone().step_by(STRIDE).map(move |start| start..heaps.end.min(start + STRIDE))
}

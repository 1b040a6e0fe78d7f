//! All that a run has established, which is also all that its checkpoint holds.

use super::trail::{Trail, Waypoint};
use super::tuning::Tuning;
use crate::cells::Cells;
use crate::cells::census::Census;
use crate::engine::codes::places::Places;
use crate::engine::codes::ranking::Ranking;
use crate::engine::codes::spine::Spine;
use crate::period::Shape;
use crate::period::theorem::Proof;

/// The ranks in all waypoints together, unless two waypoints are more.
const RANKS_IN_WAYPOINTS: usize = 1 << 22;

#[derive(Clone)]
pub(crate) struct Course {
    /// Its last waypoint ends with the audited heaps. The others end at multiples of the spacing.
    pub(crate) trail: Trail,
    pub(crate) spacing: usize,
    /// Of the audited heaps. It is empty if the waypoints came from a certificate.
    pub(crate) census: Census,
    /// The small parts that the audit starts with. The opening is over twice as long.
    pub(crate) horizon: usize,
    /// No rare heap is larger, and each audited heap has witnesses whose small parts are no larger.
    pub(crate) depth: usize,
    /// How the spine repeats, which the values do too if the audit gets far enough.
    pub(crate) repeat: Option<Shape>,
    /// The length at the last search for a repeat.
    pub(crate) searched: usize,
}

/// Whether a table can be the start of a stream. A heap takes roughly as many steps as there are `anchors`.
pub(crate) enum Start {
    /// From its first `opening` values on.
    Ready {
        ranking: Ranking,
        opening: usize,
        anchors: usize,
    },
    /// A longer one may be, if the rare heaps end.
    Early {
        anchors: usize,
    },
    Never,
}

impl Start {
    /// By the first `len` values, under the mask that suits them best.
    pub(crate) fn of(places: &Places, cells: &Cells, len: usize, horizon: usize) -> Self {
        let census = Census::of(cells, len);
        let ranking = Ranking((!places.splits.is_empty()).then(|| census.tally().best(places.split_parity)));
        Self::under(ranking, places, &census, len, horizon)
    }

    /// Whether these cells, which come from a file, are an opening under this ranking.
    pub(crate) fn is_opening(places: &Places, ranking: Ranking, cells: &Cells, horizon: usize) -> bool {
        let fits_moves = ranking.0.map_or(places.splits.is_empty(), |rarity| {
            !places.splits.is_empty()
                && (1..1 << 16).contains(&rarity.mask)
                && [None, places.split_parity].contains(&rarity.parity)
        });
        let start = || Self::under(ranking, places, &Census::of(cells, cells.len()), cells.len(), horizon);
        fits_moves
            && horizon < cells.len()
            && cells.largest() < 1 << 16
            && matches!(start(), Self::Ready { .. })
    }

    /// The values that an opening needs, if no rare heap and no small part is above `depth`. Twice the largest move lets any
    /// period that a table would observe show as a repeat.
    pub(crate) fn opening_len(depth: usize, places: &Places) -> usize {
        2 * (depth + places.most_taken) + 8
    }

    fn under(ranking: Ranking, places: &Places, census: &Census, len: usize, horizon: usize) -> Self {
        let rare = || census.iter().filter(|each| ranking.is_rare(each.first as usize, each.value));
        let anchors = places.singles.len()
            + places.splits.len() * rare().map(|each| each.count as usize).sum::<usize>();
        let last_rare = rare().map(|each| each.last as usize).max().unwrap_or(0);
        let opening = Self::opening_len(last_rare.max(horizon), places);
        match anchors {
            ..=Spine::MOST_ANCHORS if opening <= len => Self::Ready { ranking, opening, anchors },
            ..=Spine::MOST_ANCHORS => Self::Early { anchors },
            _ => Self::Never,
        }
    }
}

impl Course {
    pub(crate) fn new(places: Places, ranking: Ranking, opening: Cells, tuning: &Tuning) -> Self {
        let census = Census::of(&opening, opening.len());
        let trail = Trail::new(places, ranking, opening, tuning.level);
        let horizon = if ranking.0.is_some() { tuning.horizon } else { 0 };
        let depth = trail.last_rare.max(horizon);
        Self { trail, spacing: tuning.spacing, census, horizon, depth, repeat: None, searched: 0 }
    }

    /// The number of audited heaps.
    pub(crate) fn len(&self) -> usize {
        self.trail.waypoints.last().map_or(self.trail.opening.len(), |waypoint| waypoint.end)
    }

    /// The heaps from which the criterion proves a period. Without splits it is the window argument.
    ///
    /// The criterion needs witnesses for one whole period, and the audit starts only after the opening.
    pub(crate) fn heaps_to_prove(&self, shape: Shape) -> usize {
        let places = &self.trail.places;
        let audited =
            if places.splits.is_empty() { 0 } else { Start::opening_len(self.depth, places) + shape.period };
        places.heaps_for_criterion(shape, self.depth).max(audited)
    }

    /// The proof that so many heaps give.
    pub(crate) fn proof(&self, shape: Shape) -> Proof {
        Proof { shape, theorem: self.trail.places.theorem(), heaps: self.heaps_to_prove(shape) }
    }

    pub(crate) fn proved(&self) -> Option<Shape> {
        self.repeat.filter(|&shape| self.heaps_to_prove(shape) <= self.len())
    }

    pub(crate) fn largest_rank(&self) -> u16 {
        self.census.iter().map(|each| self.trail.ranking.rank(each.value)).max().unwrap_or(0)
    }

    pub(crate) fn most_waypoints(&self, tuning: &Tuning) -> usize {
        (RANKS_IN_WAYPOINTS / self.trail.reach()).clamp(2, tuning.waypoints)
    }

    /// Lets go of every other waypoint, until those up to heap `end` are few enough. One at `end` stays.
    pub(crate) fn thin(&mut self, end: usize, tuning: &Tuning) {
        while end / self.spacing > self.most_waypoints(tuning) {
            self.spacing *= 2;
        }
        self.trail.waypoints.retain(|waypoint| waypoint.end % self.spacing == 0 || waypoint.end == end);
    }

    /// Takes the heaps up to `end` as audited, and keeps their waypoints.
    pub(crate) fn advance(&mut self, spine: &Spine, end: usize, tuning: &Tuning) {
        let (start, reach) = (self.len(), self.trail.reach());
        self.thin(end, tuning);
        let ends = ((start + 1).next_multiple_of(self.spacing)..end).step_by(self.spacing).chain([end]);
        let waypoint = |end: usize| Waypoint { end, ranks: spine.ranks(end - reach..end).to_vec() };
        self.trail.waypoints.extend(ends.map(waypoint));
    }
}

//! All that a run has established, which is also all that its checkpoint holds.

use super::Tuning;
use super::trail::{Trail, Waypoint};
use crate::cells::Cells;
use crate::cells::census::Census;
use crate::engine::moves::{Moves, Ranking};
use crate::engine::spine::Spine;
use crate::period::Shape;

/// The ranks in all waypoints together, unless two waypoints are more.
const RANKS_IN_WAYPOINTS: usize = 1 << 22;

#[derive(Clone)]
pub(crate) struct Course {
    /// Its last waypoint ends with the audited heaps. The others end at multiples of the spacing.
    pub(crate) trail: Trail,
    pub(crate) spacing: usize,
    /// Of the audited heaps.
    pub(crate) census: Census,
    /// The small parts that the audit starts with. The seed is over twice as long.
    pub(crate) window: usize,
    /// No rare heap is larger, and each audited heap has witnesses whose small parts are no larger.
    pub(crate) depth: usize,
    /// How the spine repeats, which the values do too if the audit gets far enough.
    pub(crate) repeat: Option<Shape>,
    /// The length at the last search for a repeat.
    pub(super) searched: usize,
}

/// Whether a table can be the start of a stream. A heap takes roughly as many steps as there are `anchors`.
pub(crate) enum Start {
    /// From its first `seed` values on.
    Ready {
        ranking: Ranking,
        seed: usize,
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
    pub(crate) fn of(moves: &Moves, cells: &Cells, len: usize, window: usize) -> Self {
        let census = Census::of(cells, len);
        let ranking = Ranking((!moves.splits.is_empty()).then(|| census.tally().best(moves.split_parity)));
        Self::under(ranking, moves, &census, len, window)
    }

    /// Whether these cells, which come from a file, are a seed under this ranking.
    pub(crate) fn is_seed(moves: &Moves, ranking: Ranking, cells: &Cells, window: usize) -> bool {
        let fits_moves = ranking.0.map_or(moves.splits.is_empty(), |rarity| {
            !moves.splits.is_empty()
                && (1..1 << 16).contains(&rarity.mask)
                && [None, moves.split_parity].contains(&rarity.parity)
        });
        let start = || Self::under(ranking, moves, &Census::of(cells, cells.len()), cells.len(), window);
        fits_moves
            && window < cells.len()
            && cells.largest() < 1 << 16
            && matches!(start(), Self::Ready { .. })
    }

    /// The values that a seed needs, if no rare heap and no small part is above `depth`. Twice the largest move lets any
    /// period that a table would observe show as a repeat.
    pub(crate) fn seed_len(depth: usize, moves: &Moves) -> usize {
        2 * (depth + moves.most_taken) + 8
    }

    fn under(ranking: Ranking, moves: &Moves, census: &Census, len: usize, window: usize) -> Self {
        let rare = || census.iter().filter(|each| ranking.is_rare(each.first as usize, each.value));
        let anchors =
            moves.singles.len() + moves.splits.len() * rare().map(|each| each.count as usize).sum::<usize>();
        let last_rare = rare().map(|each| each.last as usize).max().unwrap_or(0);
        let seed = Self::seed_len(last_rare.max(window), moves);
        match anchors {
            ..=Spine::MOST_ANCHORS if seed <= len => Self::Ready { ranking, seed, anchors },
            ..=Spine::MOST_ANCHORS => Self::Early { anchors },
            _ => Self::Never,
        }
    }
}

impl Course {
    pub(crate) fn new(moves: Moves, ranking: Ranking, seed: Cells, tuning: &Tuning) -> Self {
        let census = Census::of(&seed, seed.len());
        let trail = Trail::new(moves, ranking, seed, tuning.level);
        let window = if ranking.0.is_some() { tuning.window } else { 0 };
        let depth = trail.last_rare.max(window);
        Self { trail, spacing: tuning.spacing, census, window, depth, repeat: None, searched: 0 }
    }

    /// The number of audited heaps.
    pub(crate) fn len(&self) -> usize {
        self.trail.waypoints.last().map_or(self.trail.seed.len(), |waypoint| waypoint.end)
    }

    /// The heaps from which the criterion proves the repeat. Without splits it is the window argument.
    pub(crate) fn heaps_for_proof(&self) -> Option<usize> {
        self.repeat.map(|shape| self.trail.moves.heaps_for_proof(shape, self.depth))
    }

    pub(crate) fn proved(&self) -> Option<Shape> {
        self.repeat.filter(|_| self.heaps_for_proof() <= Some(self.len()))
    }

    pub(super) fn largest_rank(&self) -> u16 {
        self.census.iter().map(|each| self.trail.ranking.rank(each.value)).max().unwrap_or(0)
    }

    pub(crate) fn most_waypoints(&self, tuning: &Tuning) -> usize {
        (RANKS_IN_WAYPOINTS / self.trail.reach()).clamp(2, tuning.waypoints)
    }

    /// Takes the heaps up to `end` as audited, and keeps their waypoints.
    pub(super) fn advance(&mut self, spine: &Spine, end: usize, tuning: &Tuning) {
        let (start, most, reach) = (self.len(), self.most_waypoints(tuning), self.trail.reach());
        while end / self.spacing > most {
            self.spacing *= 2;
        }
        let waypoints = &mut self.trail.waypoints;
        waypoints.retain(|waypoint| waypoint.end % self.spacing == 0);
        let ends = ((start + 1).next_multiple_of(self.spacing)..end).step_by(self.spacing).chain([end]);
        waypoints.extend(ends.map(|end| Waypoint { end, ranks: spine.ranks(end - reach..end).to_vec() }));
    }
}

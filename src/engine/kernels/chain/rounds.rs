//! A chain with hundreds of anchors, a *round* of 256 heaps at a time.
//!
//! A *distant* anchor looks back past the whole round. So the distant anchors can be covered before the round starts, in
//! planes. Without AVX-512, that is faster than a block at a time.
//!
//! ```text
//! choose the distant anchors, if they are enough to pay
//! for each round:
//!     cover the distant anchors in planes, and turn the planes into rows
//!     settle the round's heaps from those rows and the other anchors
//! ```
//!
//! Other threads cover the next round while this one is settled, much as J. P. Grossman's threads do.

use std::mem::swap;

use fearless_simd::dispatch;

use super::carries::{WIDEST_PACKED, Wide};
use super::wide::Source;
use super::{Chain, Help};
use crate::engine::kernels::cover::{Anchor, PAGE, PLANE, Partners, Roster, STRIP, Team};
use crate::engine::kernels::vector_bytes;
use crate::run::workers::Workers;

const ROUND: usize = STRIP;

/// The memory that the partners' planes may take. Anchors that lie further back are not distant.
const PARTNER_BYTES: usize = 1 << 21;

/// Planes have two costs: a permutation for each team, and turning each plane into rows. So many anchors repay each.
const ANCHORS_PER_TEAM: usize = 3;
const ANCHORS_PER_PLANE: usize = 64;

/// The anchors times the planes that pay for handing a round to a helper.
const WORK_FOR_HELP: usize = 1 << 13;

/// The anchors, divided for rounds.
struct Division {
    distant: Roster,
    others: Vec<Anchor>,
    /// A partner from this rank on gives no rank within the rows.
    span: usize,
}

impl Chain {
    /// The memory that the chain may take while it advances.
    pub(crate) fn bytes(&self) -> usize {
        if self.most_anchors().len() < ANCHORS_PER_PLANE { 0 } else { PARTNER_BYTES }
    }

    pub(crate) fn takes_help(&self, threads: usize, workers: &Workers) -> bool {
        let distant = self.most_anchors().partition_point(|anchor| anchor.heap >= 2 * ROUND);
        let pays = distant * self.width / PLANE >= WORK_FOR_HELP && threads >= 2 * self.threads_for_planes();
        threads > 1 && self.width > WIDEST_PACKED && (pays || workers.is_eager())
    }

    /// With AVX-512 the shuffles are twice as fast as the planes, so those need two threads to keep up.
    fn threads_for_planes(&self) -> usize {
        if vector_bytes(self.level) == 64 { 2 } else { 1 }
    }

    /// The list that has the rare heaps, from which the distant anchors are taken.
    fn most_anchors(&self) -> &[Anchor] {
        if self.shared.is_empty() { &self.far } else { &self.shared }
    }

    /// The division for a run of `len` heaps, unless the distant anchors are too few to pay.
    fn divide(&self, len: usize, is_helped: bool) -> Option<Division> {
        let keys = self.most_anchors().iter().map(|anchor| usize::from(anchor.key()) + 1);
        let span = keys.fold(self.width, usize::max).next_power_of_two();
        // Helpers work a round ahead, so then an anchor must look back past two rounds.
        let nearest = if is_helped { 2 * ROUND } else { ROUND };
        let farthest = (PARTNER_BYTES / (span / PLANE)).checked_sub(len)?.min(u16::MAX.into());
        let (distant, others): (Vec<Anchor>, Vec<Anchor>) =
            self.most_anchors().iter().partition(|anchor| (nearest..farthest).contains(&anchor.heap));
        let (count, distant) = (distant.len(), Roster::new(distant));
        let least =
            if is_helped { 1 } else { ANCHORS_PER_PLANE + ANCHORS_PER_TEAM * distant.teams(0..1).len() };
        (count >= least).then_some(Division { distant, others, span })
    }

    /// Fills `ranks[first..]`, and returns how many rows were full. If rounds do not pay, it does nothing.
    pub(super) fn advance_in_rounds(
        &self,
        carries: &Wide,
        ranks: &mut [u16],
        first: usize,
        help: Help<'_>,
    ) -> Option<usize> {
        let (end, planes) = (ranks.len(), self.width / PLANE);
        let could_pay = end - first >= ROUND && (help.is_some() || self.threads_for_planes() == 1);
        let Division { distant, others, span } =
            could_pay.then(|| self.divide(end - first, help.is_some()))??;
        let (teams, farthest) = (distant.teams(0..planes), distant.farthest);
        let mut partners = Partners::new(self.level, 0, farthest + end - first);
        partners.extend(&ranks[first - farthest..first], span);

        // Each share of the teams has planes of its own, so that any thread can cover it.
        let shares = teams.chunks(teams.len().div_ceil(help.map_or(1, |(threads, _)| 3 * threads)));
        let [mut current, mut next] = [(); 2].map(|()| vec![0; shares.len() * planes * ROUND]);
        let cover = |partners: &Partners, ahead: usize, (teams, planes): (&[Team<'_>], &mut [u8])| {
            planes.fill(0);
            partners.cover(teams, (partners.len() + ahead - farthest, ROUND), planes);
        };
        let (mut rows, mut sums, mut full_rows) = (vec![0; ROUND * self.width.div_ceil(PAGE)], Vec::new(), 0);
        for start in (first..end).step_by(ROUND) {
            let heaps = start..end.min(start + ROUND);
            if start == first || help.is_none() {
                shares
                    .clone()
                    .zip(current.chunks_exact_mut(planes * ROUND))
                    .for_each(|share| cover(&partners, 0, share));
            }
            let mut settle = || {
                dispatch!(self.level, _ => rows_of(&mut current, planes, &mut rows));
                let covered = Source { anchors: &others, rows: &rows };
                let (far, shared) = match self.shared.is_empty() {
                    true => (covered, Source::of(&[])),
                    false => (Source::of(&self.far), covered),
                };
                self.advance_from(carries, &mut ranks[..heaps.end], start, far, shared, &mut sums)
            };
            full_rows += match help.filter(|_| heaps.end < end) {
                Some((threads, workers)) => {
                    let shares = shares.clone().zip(next.chunks_exact_mut(planes * ROUND));
                    workers.share_while(threads, shares, |share| cover(&partners, ROUND, share), settle)
                }
                None => settle(),
            };
            swap(&mut current, &mut next);
            partners.extend(&ranks[heaps], span);
        }
        Some(full_rows)
    }
}

/// Joins the planes of all shares, and turns them into a row of words for each heap of the round.
#[inline(always)]
fn rows_of(shares: &mut [u8], planes: usize, rows: &mut [u64]) {
    let (all, others) = shares.split_at_mut(planes * ROUND);
    for other in others.chunks_exact(all.len()) {
        all.iter_mut().zip(other).for_each(|(byte, other)| *byte |= other);
    }
    let stride = rows.len() / ROUND;
    for (page, planes) in all.chunks(PAGE / PLANE * ROUND).enumerate() {
        let mut words = [0; ROUND];
        for (shift, plane) in (0..).step_by(PLANE).zip(planes.as_chunks::<ROUND>().0) {
            words.iter_mut().zip(plane).for_each(|(word, &byte)| *word |= u64::from(byte) << shift);
        }
        rows[page..].iter_mut().step_by(stride).zip(words).for_each(|(row, word)| *row = word);
    }
}

//! A chain of many anchors, a *round* of heaps at a time. The *distant* anchors look back past the round, so they can be
//! covered in planes before it. Helpers cover them a round ahead, much as J. P. Grossman's threads do.

use std::mem::swap;

use fearless_simd::dispatch;

use super::super::cover::{Anchor, PAGE, PLANE, Partners, Roster, STRIP, Team};
use super::{Chain, WIDEST_PACKED};
use crate::run::workers::Workers;

/// The threads that may work on the chain, the caller's included.
pub(crate) type Help<'a> = Option<(usize, &'a Workers)>;

const ROUND: usize = STRIP;

/// The memory that the partners' planes may take. Anchors that lie further back are not distant.
const PARTNER_BYTES: usize = 1 << 21;

/// A team's permutation costs what planes save on this many anchors, and turning a plane into rows on this many.
const ANCHORS_PER_TEAM: usize = 3;
const ANCHORS_PER_PLANE: usize = 64;

/// The anchors times the planes that pay for handing a round to a helper.
const WORK_FOR_HELP: usize = 1 << 13;

impl Chain {
    /// The memory that it may take while it advances.
    pub(crate) fn bytes(&self) -> usize {
        if self.most_anchors().len() < ANCHORS_PER_PLANE { 0 } else { PARTNER_BYTES }
    }

    pub(crate) fn takes_help(&self, workers: &Workers) -> bool {
        let distant = self.most_anchors().partition_point(|anchor| anchor.heap >= 2 * ROUND);
        self.width > WIDEST_PACKED && (workers.is_eager() || distant * self.width / PLANE >= WORK_FOR_HELP)
    }

    fn most_anchors(&self) -> &[Anchor] {
        if self.shared.is_empty() { &self.far } else { &self.shared }
    }

    /// Returns how many rows were full, or `None` if rounds do not pay.
    pub(super) fn in_rounds(&self, ranks: &mut [u16], first: usize, help: Help<'_>) -> Option<usize> {
        let (end, planes, lead) = (ranks.len(), self.width / PLANE, if help.is_some() { ROUND } else { 0 });
        if self.width <= WIDEST_PACKED || end - first < ROUND {
            return None;
        }
        // No other partner gives a rank within the width.
        let span = self
            .most_anchors()
            .iter()
            .map(|anchor| usize::from(anchor.key()) + 1)
            .fold(self.width, usize::max)
            .next_power_of_two();
        let depth = (PARTNER_BYTES / (span / PLANE)).checked_sub(end - first)?.min(u16::MAX.into());
        let (distant, others): (Vec<Anchor>, Vec<Anchor>) =
            self.most_anchors().iter().partition(|anchor| (ROUND + lead..depth).contains(&anchor.heap));
        let (count, roster) = (distant.len(), Roster::new(distant));
        let (teams, depth) = (roster.teams(0..planes), roster.depth);
        if count == 0 || help.is_none() && count < ANCHORS_PER_PLANE + ANCHORS_PER_TEAM * teams.len() / planes
        {
            return None;
        }

        let mut partners = Partners::new(self.level, 0, depth + end - first);
        partners.extend(&ranks[first - depth..first], span);
        let shares = teams.chunks(teams.len().div_ceil(help.map_or(1, |(threads, _)| 3 * threads)));
        let [mut current, mut next] = [(); 2].map(|()| vec![0; shares.len() * planes * ROUND]);
        let cover = |partners: &Partners, ahead: usize, (teams, planes): (&[Team<'_>], &mut [u8])| {
            planes.fill(0);
            partners.cover(teams, (partners.len() + ahead - depth, ROUND), planes);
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
                let (lists, given): ([&[Anchor]; 2], [&[u64]; 2]) = if self.shared.is_empty() {
                    ([&others, &[]], [&rows, &[]])
                } else {
                    ([&self.far, &others], [&[], &rows])
                };
                dispatch!(self.level, simd => self.wide(simd, &mut ranks[..heaps.end], start, lists, given, &mut sums))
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

/// Joins the shares, each of so many planes, and turns them into a row of words for each sum.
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

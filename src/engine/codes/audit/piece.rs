//! The audit of one run of heaps.

use std::collections::VecDeque;
use std::ops::{ControlFlow, Range};

use fearless_simd::Level;

use super::witnesses::{Findings, NO_PART, Witnesses};
use crate::engine::codes::places::Places;
use crate::engine::kernels::{
    Anchor, LANES, PLANE, Partners, Roster, STRIP, holes, largest, last_byte_pair, vectorized,
};

/// The witnesses that are remembered, and the least small part of one. In a short cycle, the same few dear ones serve
/// again and again.
const REMEMBERED: usize = 32;
const DEAR: usize = 1 << 13;

/// The heaps that may lack a witness before the audit of a plane stops short. Each has cost a whole scan, which a wider
/// horizon may spare the others.
const MOST_OPEN: usize = 64;

/// The memory of a piece. The next piece takes it over, since the system would have to map new memory page by page.
pub(crate) struct Buffers {
    partners: Partners,
    limits: Vec<u16>,
    small: Vec<u8>,
    large: Vec<u8>,
}

impl Buffers {
    pub(crate) fn new(level: Level) -> Self {
        Self {
            partners: Partners::new(level, 0, 0),
            limits: Vec::new(),
            small: Vec::new(),
            large: Vec::new(),
        }
    }
}

pub(super) struct Piece<'a> {
    pub(super) witnesses: Witnesses<'a>,
    heaps: Range<usize>,
    /// Those of the heaps, after those of their large parts.
    pub(super) ranks: &'a [u16],
    partners: &'a Partners,
    /// For each heap, the rare ranks that it wants are those below this. Zeros fill the last block.
    limits: &'a [u16],
    width: u16,
    /// The low bytes of the first small parts, descending, and of the last `ranks`. Searching these takes half as long, but
    /// what they match must be checked.
    pub(super) small: &'a [u8],
    pub(super) large: &'a [u8],
}

impl<'a> Piece<'a> {
    /// For anchors up to `farthest`.
    pub(super) fn new(
        witnesses: Witnesses<'a>,
        ranks: &'a [u16],
        heaps: Range<usize>,
        farthest: usize,
        Buffers { partners, limits, small, large }: &'a mut Buffers,
    ) -> Self {
        let ranking = witnesses.ranking;
        let parts = farthest.max(DEAR).min(witnesses.small.len() - 1);
        let partners_from = ranks.len().saturating_sub(heaps.len() + witnesses.places.most_taken + parts);
        small.clear();
        large.clear();
        limits.clear();
        limits.reserve_exact(heaps.len() + LANES);
        vectorized(
            witnesses.level,
            #[inline(always)]
            || {
                ranking.extend_with_values(limits, heaps.start, &ranks[ranks.len() - heaps.len()..]);
                limits.iter_mut().for_each(|limit| *limit = ranking.rare_values_below(*limit));
                // A rare part gets a byte that hardly ever matches.
                let byte = |&rank: &u16| if rank < NO_PART { rank as u8 } else { u8::MAX };
                small.extend(witnesses.small[1..=parts].iter().rev().map(byte));
                large.extend(ranks[partners_from..].iter().map(|&rank| rank as u8));
            },
        );
        limits.resize(heaps.len().next_multiple_of(LANES), 0);
        let capacity = farthest + sums(heaps.len(), witnesses.places);
        partners.renew(capacity.saturating_sub(ranks.len()), capacity);
        partners.extend(&ranks[ranks.len().saturating_sub(capacity)..], usize::MAX);
        Self {
            witnesses,
            heaps,
            ranks,
            partners,
            width: largest(witnesses.level, limits),
            limits,
            small,
            large,
        }
    }

    pub(super) fn bytes(len: usize, farthest: usize, places: &Places, largest: u16) -> usize {
        2 * (len + LANES + DEAR) + (usize::from(largest) / PLANE + 4) * (farthest + sums(len, places))
    }

    /// The ranks that are wanted.
    pub(super) fn width(&self) -> usize {
        self.width.into()
    }

    /// The first rank of each plane in which some heap wants one.
    pub(super) fn planes(&self) -> impl Iterator<Item = u16> + Send + use<> {
        (0..self.width).step_by(PLANE)
    }

    /// The ranks before the piece's heap with this index.
    pub(super) fn before(&self, index: usize) -> &'a [u16] {
        &self.ranks[..self.ranks.len() - self.heaps.len() + index]
    }

    pub(super) fn len(&self) -> usize {
        self.heaps.len()
    }

    /// An empty plane, for every sum that the heaps leave.
    pub(super) fn plane(&self) -> Vec<u8> {
        vec![0; sums(self.len(), self.witnesses.places)]
    }

    /// The keys are looked up anew, so an anchor stays sound whatever has become of the mask.
    pub(super) fn cover(&self, plane: &mut [u8], first: u16, anchors: &[usize]) {
        let anchor = |&part: &usize| Some(Anchor::new(part, *self.witnesses.small.get(part)?));
        let (roster, target) =
            (Roster::new(anchors.iter().filter_map(anchor).collect()), usize::from(first) / PLANE);
        let start = self.partners.len() - plane.len() - roster.farthest;
        self.partners.cover(&roster.teams(target..target + 1), (start, plane.len()), plane);
    }

    /// Shows `visit` each rank of the plane that a heap wants, and that neither the plane nor a move to one heap gives it.
    /// The heaps come by their index, in order.
    pub(super) fn wants(
        &self,
        plane: &[u8],
        first: u16,
        mut visit: impl FnMut(usize, u16) -> ControlFlow<()>,
    ) {
        let Witnesses { places, ranking, level, .. } = self.witnesses;
        let splits: Vec<usize> = places.splits.iter().map(|split| split.taken).collect();
        let singles: Vec<usize> =
            places.singles.iter().copied().filter(|&taken| !ranking.keeps_class(taken)).collect();
        holes(level, (plane, first), &splits, (self.limits, self.len()), &mut |index, wanted| {
            let before = self.before(index);
            let has_single = singles.iter().any(|taken| before[before.len() - taken] == wanted);
            if has_single { ControlFlow::Continue(()) } else { visit(index, wanted) }
        });
    }

    /// `anchors` has those of the first planes.
    pub(super) fn audit(&self, anchors: &[Vec<usize>]) -> Findings {
        let (mut findings, mut remembered) = (Findings::default(), VecDeque::new());
        for first in self.planes() {
            let (mut plane, known) = (self.plane(), findings.open.len());
            self.cover(&mut plane, first, anchors.get(usize::from(first) / PLANE).map_or(&[], Vec::as_slice));
            self.wants(&plane, first, |index, wanted| {
                let heap = self.heaps.start + index;
                if findings.open.get(known + MOST_OPEN).is_some_and(|&(open, _)| open < heap) {
                    findings.stop = Some(findings.stop.map_or(heap, |stop| stop.min(heap)));
                    return ControlFlow::Break(());
                }
                if !self.has_witness(self.before(index), wanted, &mut remembered) {
                    findings.open.push((heap, wanted));
                }
                ControlFlow::Continue(())
            });
        }
        findings
    }

    /// Whether a split with a small part up to `DEAR` gives the heap that follows `before` the `wanted` rank.
    fn has_cheap_witness(&self, before: &[u16], wanted: u16) -> bool {
        let Witnesses { places, small, level, .. } = self.witnesses;
        let parts = self.small.len().min(DEAR);
        places.splits.iter().any(|split| {
            let first = before.len() - split.taken - parts;
            let large = &self.large[first + self.large.len() - self.ranks.len()..];
            let mut untried = &self.small[self.small.len() - parts..];
            while let Some(index) = last_byte_pair(level, untried, large, wanted as u8) {
                if small[parts - index] ^ before[first + index] == wanted {
                    return true;
                }
                untried = &untried[..index];
            }
            false
        })
    }

    /// `remembered` has the tokens taken and the small part of some splits.
    fn has_witness(&self, before: &[u16], wanted: u16, remembered: &mut VecDeque<(usize, usize)>) -> bool {
        let Witnesses { places, small, .. } = self.witnesses;
        let gives =
            |&(taken, part): &(usize, usize)| small[part] ^ before[before.len() - taken - part] == wanted;
        if self.has_cheap_witness(before, wanted) || remembered.iter().any(gives) {
            return true;
        }
        let dear = places.splits.iter().find_map(|split| {
            Some((
                split.taken,
                self.witnesses.next_part(before, split.taken, DEAR + 1, small.len() - 1, wanted)?,
            ))
        });
        if let Some(split) = dear {
            remembered.truncate(REMEMBERED - 1);
            remembered.push_front(split);
        }
        dear.is_some()
    }
}

/// Those that so many heaps leave, in whole strips.
fn sums(heaps: usize, places: &Places) -> usize {
    (heaps + places.most_taken).next_multiple_of(STRIP)
}

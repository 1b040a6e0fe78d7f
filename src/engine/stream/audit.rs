//! The audit: a witness for each rare value below the spine's.
//!
//! A witness is a move that leaves two common heaps, or one that is rare where it is seen from. Given the ranks, each
//! piece of a batch is audited by itself.
//!
//! ```text
//! make a bitmap of the heaps of each rank
//! for each wanted rank:
//!     open = the heaps whose value is above the rare value of that rank
//!     each known anchor strikes out the heaps where its partner completes that rank
//!     for each heap that is left: scan for its witnesses, and keep the best as an anchor
//! ```

use std::collections::VecDeque;
use std::iter::successors;

use super::Tuning;
use super::moves::Ranking;
use super::trail::Trail;
use crate::cells::census::Occurrences;
use crate::engine::kernels::{
    STRIP, count_by_parity, count_shared, find_pair, largest, sort_by_rank, strike,
};

/// Stands for a small part that is rare or empty. No rank has this bit, so it completes none.
pub(super) const NO_PART: u16 = 1 << 15;

/// The witnesses that compete to be an anchor, and the bytes of open heaps on which they are tried. More make the
/// lists shorter, and slower to learn.
const CANDIDATES: usize = 48;
const SAMPLE: usize = 4096;

/// The witnesses that are remembered for one rank although they cannot be anchors. In a short cycle, the same few
/// serve again and again.
const REMEMBERED: usize = 32;

/// The heaps that may lack a witness for one rank before the audit of a piece stops short. Each has cost a whole scan,
/// which a wider window may spare the others.
const MOST_OPEN: usize = 64;

/// What all the threads audit against.
#[derive(Clone, Copy)]
pub(super) struct Witnesses<'a> {
    pub(super) trail: &'a Trail,
    /// The ranks of the small parts that may be tried, from heap 0.
    pub(super) small: &'a [u16],
    pub(super) tuning: &'a Tuning,
}

impl Witnesses<'_> {
    /// The heaps before a piece that the audit reads.
    pub(super) fn history(&self) -> usize {
        Self::history_for(self.small.len() - 1, self.trail)
    }

    pub(super) fn history_for(window: usize, trail: &Trail) -> usize {
        if trail.moves.splits.is_empty() { 0 } else { (window + trail.moves.most_taken).next_multiple_of(8) }
    }

    /// Whether a move to one heap reaches `wanted` from the heap that follows `before`.
    fn has_single(&self, before: &[u16], wanted: u16) -> bool {
        let mut singles = self.trail.moves.singles.iter();
        singles.any(|&taken| !self.trail.ranking.keeps_class(taken) && before[before.len() - taken] == wanted)
    }

    /// The least small part, from `least` to `most`, with which taking `taken` reaches `wanted`.
    pub(super) fn next_part(
        &self,
        before: &[u16],
        taken: usize,
        least: usize,
        most: usize,
        wanted: u16,
    ) -> Option<usize> {
        let pairs = (most + 1).checked_sub(least).filter(|&pairs| pairs > 0)?;
        let large = &before[..=before.len() - taken - least];
        find_pair(self.tuning.level, &self.small[least..], large, pairs, wanted).map(|index| least + index)
    }

    /// How far back the large part lies, for each split that reaches `wanted`.
    fn distances(&self, before: &[u16], wanted: u16) -> impl Iterator<Item = usize> {
        self.trail.moves.splits.iter().flat_map(move |split| {
            let after = move |&part: &usize| {
                self.next_part(before, split.taken, part + 1, self.small.len() - 1, wanted)
            };
            successors(after(&0), after).map(|part| part + split.taken)
        })
    }
}

/// What the audit of some heaps found.
#[derive(Default)]
pub(super) struct Findings {
    /// The heaps that lack a witness, each with the rank that it wants.
    pub(super) open: Vec<(usize, u16)>,
    pub(super) values: Vec<Occurrences>,
    /// Where the audit stopped short, if it did. Nothing from there on is known, and `values` is of no use.
    pub(super) stop: Option<usize>,
}

/// One thread's working space, and the anchors that it has learnt.
pub(super) struct Auditor {
    /// The bytes of each bitmap.
    stride: usize,
    bitmaps: Vec<u8>,
    /// For each wanted rank, where the bitmaps have the partners of a piece's first heaps. The best anchors come first.
    anchors: Vec<Vec<usize>>,
    /// For each wanted rank, other witnesses: how far back the large part lies, and the rank that it must have.
    remembered: Vec<VecDeque<(usize, u16)>>,
    /// The heaps of each rank in this piece.
    counts: Vec<usize>,
}

impl Auditor {
    pub(super) fn new(history: usize, piece: usize) -> Self {
        Self {
            stride: Self::stride(history, piece),
            bitmaps: Vec::new(),
            anchors: Vec::new(),
            remembered: Vec::new(),
            counts: Vec::new(),
        }
    }

    fn stride(history: usize, piece: usize) -> usize {
        // An odd number of cache lines keeps the bitmaps from competing for the same sets.
        (history / 8 + piece.div_ceil(8).next_multiple_of(STRIP)).next_multiple_of(128) + 64
    }

    /// The memory that an auditor takes, if no rank is above `largest`.
    pub(super) fn bytes(history: usize, piece: usize, largest: u16, tuning: &Tuning) -> usize {
        (usize::from(largest) + 1).next_multiple_of(16) * (Self::stride(history, piece) + 8 * tuning.anchors)
            + piece
    }

    /// Audits the heaps from `first` on. `ranks` has them after their history.
    pub(super) fn audit(&mut self, witnesses: Witnesses<'_>, ranks: &[u16], first: usize) -> Findings {
        let largest = largest(witnesses.tuning.level, ranks);
        let (ranking, history) = (witnesses.trail.ranking, witnesses.history());
        let count = (usize::from(largest) + 1).next_multiple_of(16).max(self.bitmaps.len() / self.stride);
        let group_len = ranking.0.map_or(1, |_| ranking.dropped_bit() as usize);
        // A group of ranks may go beyond the last that occurs.
        self.anchors.resize(count.next_multiple_of(group_len), Vec::new());
        self.remembered.resize(self.anchors.len(), VecDeque::new());
        self.bitmaps.resize(count * self.stride, 0);
        sort_by_rank(witnesses.tuning.level, ranks, &mut self.bitmaps, self.stride);

        let own = history / 8..history / 8 + (ranks.len() - history).div_ceil(8).next_multiple_of(STRIP);
        let mut findings = Findings::default();
        self.counts.clear();
        for (rank, bitmap) in (0..).zip(self.bitmaps.chunks_exact(self.stride)) {
            let counted = findings.values.len();
            findings.values.extend(occurrences(witnesses, &bitmap[own.clone()], first, rank));
            self.counts.push(findings.values[counted..].iter().map(|each| each.count as usize).sum());
        }
        if ranking.0.is_none() {
            return findings;
        }

        // The ranks of a group share their high bits, so the same heaps want all of them.
        let (mut above, mut wanting, mut open) = (vec![0; own.len()], vec![0; own.len()], vec![0; own.len()]);
        let top = self.counts.iter().rposition(|&count| count > 0).unwrap_or(0);
        for group in (0..top + 1).step_by(group_len).rev().map(|lowest| lowest..lowest + group_len) {
            let places = places_above_rare(ranking, first, group.start as u16);
            wanting.copy_from_slice(&above);
            for bitmap in self.bitmaps.chunks_exact(self.stride).take(group.end).skip(group.start) {
                for ((wanting, above), heaps) in wanting.iter_mut().zip(&mut above).zip(&bitmap[own.clone()])
                {
                    (*wanting, *above) = (*wanting | heaps & places, *above | heaps);
                }
            }
            for wanted in group {
                open.copy_from_slice(&wanting);
                let unwitnessed = self.witness(witnesses, ranks, wanted as u16, &mut open);
                let stop = unwitnessed.get(MOST_OPEN).map(|index| first + index);
                findings.stop = findings.stop.into_iter().chain(stop).min();
                findings.open.extend(unwitnessed.into_iter().map(|index| (first + index, wanted as u16)));
            }
        }
        findings
    }

    /// The open heaps that have no witness for `wanted`, counted from the piece's first. It stops at one over
    /// the most.
    fn witness(
        &mut self,
        witnesses: Witnesses<'_>,
        ranks: &[u16],
        wanted: u16,
        open: &mut [u8],
    ) -> Vec<usize> {
        let (level, list) = (witnesses.tuning.level, usize::from(wanted));
        let mut unwitnessed = Vec::new();
        if !strike(level, &self.bitmaps, &self.anchors[list], open) {
            return unwitnessed;
        }
        for strip in (0..open.len()).step_by(STRIP) {
            while let Some(index) =
                first_heap(&open[strip..strip + STRIP], u8::MAX).map(|index| 8 * strip + index)
            {
                let before = &ranks[..witnesses.history() + index];
                let is_known =
                    |&(distance, partner): &(usize, u16)| before[before.len() - distance] == partner;
                if !witnesses.has_single(before, wanted)
                    && !self.remembered[list].iter().any(is_known)
                    && !self.learn(witnesses, before, wanted, open, strip)
                {
                    unwitnessed.push(index);
                    if unwitnessed.len() > MOST_OPEN {
                        return unwitnessed;
                    }
                }
                open[index / 8] &= !(1 << (index % 8));
            }
        }
        unwitnessed
    }

    /// Scans for a witness of the heap that follows `before`, and keeps it for later heaps. Returns whether there is one.
    fn learn(
        &mut self,
        witnesses: Witnesses<'_>,
        before: &[u16],
        wanted: u16,
        open: &mut [u8],
        strip: usize,
    ) -> bool {
        let Some(distance) = witnesses.distances(before, wanted).next() else { return false };
        let list = usize::from(wanted);
        let has_room = self.anchors[list].len() < witnesses.tuning.anchors;
        if let Some(start) =
            has_room.then(|| self.best_anchor(witnesses, before, wanted, open, strip)).flatten()
        {
            self.anchors[list].push(start);
            strike(witnesses.tuning.level, &self.bitmaps, &[start + strip], &mut open[strip..]);
        } else {
            self.remembered[list].truncate(REMEMBERED - 1);
            self.remembered[list].push_front((distance, before[before.len() - distance]));
        }
        true
    }

    /// Among the witnesses of the heap that follows `before`, the one that serves the most open heaps from `strip` on.
    fn best_anchor(
        &self,
        witnesses: Witnesses<'_>,
        before: &[u16],
        wanted: u16,
        open: &[u8],
        strip: usize,
    ) -> Option<usize> {
        let sample = &open[strip..open.len().min(strip + SAMPLE)];
        let aligned = witnesses.distances(before, wanted).filter(|distance| distance % 8 == 0);
        let scored = aligned.take(CANDIDATES).map(|distance| {
            let partner = usize::from(before[before.len() - distance]);
            let start = partner * self.stride + (witnesses.history() - distance) / 8;
            (
                count_shared(witnesses.tuning.level, sample, &self.bitmaps[start + strip..]),
                self.counts[partner],
                start,
            )
        });
        scored.max().map(|(_, _, start)| start)
    }
}

/// The places in each byte of a bitmap, which starts at heap `first`, where the common value of `rank` is above the
/// rare one.
fn places_above_rare(ranking: Ranking, first: usize, rank: u16) -> u8 {
    (0..8)
        .map(|place| u8::from(ranking.value(first + place, rank) & ranking.dropped_bit() != 0) << place)
        .sum()
}

/// The heaps of one rank, by parity.
fn occurrences(
    witnesses: Witnesses<'_>,
    bitmap: &[u8],
    first: usize,
    rank: u16,
) -> impl Iterator<Item = Occurrences> {
    let counts = count_by_parity(witnesses.tuning.level, bitmap);
    counts.into_iter().zip([0x55, 0xaa]).filter(|&(count, _)| count > 0).filter_map(move |(count, places)| {
        let (first, last) = (first + first_heap(bitmap, places)?, first + last_heap(bitmap, places)?);
        let value = witnesses.trail.ranking.value(first, rank);
        Some(Occurrences { value, count: count as u64, first: first as u64, last: last as u64 })
    })
}

fn words(bitmap: &[u8], places: u8) -> impl DoubleEndedIterator<Item = (usize, u64)> {
    let places = u64::from_le_bytes([places; 8]);
    bitmap.as_chunks::<8>().0.iter().map(move |&bytes| u64::from_le_bytes(bytes) & places).enumerate()
}

fn first_heap(bitmap: &[u8], places: u8) -> Option<usize> {
    words(bitmap, places)
        .find(|&(_, word)| word != 0)
        .map(|(index, word)| 64 * index + word.trailing_zeros() as usize)
}

fn last_heap(bitmap: &[u8], places: u8) -> Option<usize> {
    words(bitmap, places)
        .rfind(|&(_, word)| word != 0)
        .map(|(index, word)| 64 * index + word.ilog2() as usize)
}

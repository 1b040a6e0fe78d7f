//! The choice of anchors, as a greedy set cover of a sample.
//!
//! ```text
//! among the first few small parts, and then among all if many heaps still want a rank:
//!     call some of those heaps as voters; each votes for the parts that would give it its rank
//!     until half are served: the winner becomes an anchor, and those whom it serves take their votes back
//!     repeat, while the anchors spare more scans than they cost
//! ```

use std::ops::ControlFlow;

use super::piece::Piece;
use crate::engine::kernels::{PLANE, SLATE, vote, winner};

/// The voters in a round, which grow as the root of the term. More choose better anchors, and take longer.
const VOTERS: (usize, usize) = (32, 2048);
const TERM_PER_VOTERS_SQUARED: usize = 16;

/// The first candidates, for each wanted rank or for each voter, and at most. Their partners fit the L1 cache.
const PARTS_PER_RANK: usize = 64;
const PARTS_PER_VOTER: usize = 4;
pub(super) const SHALLOW: usize = 1 << 13;

/// The scans in a term that pay for an election among all parts: so many, and so many more for each voter.
const SCANS_FOR_ALL_PARTS: (usize, usize) = (1 << 16, 1 << 7);

/// A scan costs as much as an anchor does in this many heaps, so an anchor must spare one among them.
const HEAPS_PER_SCAN: usize = 1 << 11;

/// Some candidate always serves a few voters by luck. An anchor must serve this many in the whole sample.
const LUCK: usize = 8;

/// The voters by which a round may fall short of these before the election ends.
const PATIENCE: usize = 2;

/// The head start of the candidates whose partners are most frequent. It keeps a few voters from choosing by luck.
const HEAD_START: usize = 16;
const FREQUENCY_SAMPLE: usize = 1 << 12;

/// The votes of one that cannot win again.
const ELECTED: i16 = i16::MIN / 2;

/// A place in the piece's ranks, and the rank that its heap wants.
type Voter = (usize, u16);

/// The anchors, up to `farthest`, for the plane that starts at rank `first`. They are to serve a `term` of so many heaps.
pub(super) fn hold(piece: &Piece<'_>, first: u16, farthest: usize, term: usize) -> Vec<usize> {
    let splits = piece.witnesses.places.splits.len();
    let most_voters = (term / splits / TERM_PER_VOTERS_SQUARED).isqrt().clamp(VOTERS.0, VOTERS.1);
    let mut frequencies = vec![0; piece.width().next_power_of_two().max(PLANE)];
    for &rank in piece.ranks.iter().rev().take(FREQUENCY_SAMPLE) {
        frequencies.get_mut(usize::from(rank)).into_iter().for_each(|count| *count += 1);
    }
    let mut election =
        Election { piece, first, most_voters, frequencies, plane: piece.plane(), anchors: Vec::new() };
    let shallow = (PARTS_PER_RANK * piece.width()).max(PARTS_PER_VOTER * most_voters).min(SHALLOW);
    while election.round(shallow.min(farthest)) {}
    let (voters, heaps) = election.call_voters();
    let scans = voters.len().saturating_mul(term / heaps);
    if farthest > shallow
        && scans > SCANS_FOR_ALL_PARTS.0 + SCANS_FOR_ALL_PARTS.1 * most_voters
        && voters.len() > 4 * heaps / HEAPS_PER_SCAN
    {
        while election.round(farthest) {}
    }
    election.anchors
}

struct Election<'a> {
    piece: &'a Piece<'a>,
    first: u16,
    most_voters: usize,
    /// Of each rank, in a sample.
    frequencies: Vec<usize>,
    /// What the anchors give.
    plane: Vec<u8>,
    anchors: Vec<usize>,
}

impl Election<'_> {
    /// Elects anchors among so many parts. Returns whether they served half of the voters.
    fn round(&mut self, parts: usize) -> bool {
        let (piece, parts) = (self.piece, parts / SLATE * SLATE);
        let (level, splits) = (piece.witnesses.level, &piece.witnesses.places.splits);
        // The candidates descend, as their partners ascend.
        let candidates = &piece.small[piece.small.len() - parts..];
        let (small, skipped) = (piece.witnesses.small, piece.ranks.len() - piece.large.len());
        let ballots = |&(place, wanted): &Voter| {
            splits.iter().map(move |split| (place - skipped - split.taken - parts, wanted))
        };

        let (mut voters, heaps) = self.call_voters();
        let (known, called, mut votes) =
            (self.anchors.len(), voters.len(), self.head_starts(&voters, &small[1..=parts]));
        self.anchors.iter().for_each(|part| votes[parts - part] = ELECTED);
        let (mut counted, mut weight): (Vec<_>, i16) = (voters.iter().flat_map(ballots).collect(), 1);
        let price = HEAPS_PER_SCAN.min(piece.len().div_ceil(LUCK));
        let is_worthwhile = |anchors: usize, voters: usize| {
            voters > heaps / price && (anchors - known) * heaps < (called - voters + PATIENCE) * price
        };
        while 2 * voters.len() >= called && is_worthwhile(self.anchors.len(), voters.len()) {
            vote(level, &mut votes, candidates, piece.large, &counted, weight);
            let Some(winner) = winner(level, &votes) else { break };
            let is_served = |voter: &mut Voter| {
                ballots(voter).any(|(start, wanted)| {
                    piece.ranks[skipped + start + winner] ^ small[parts - winner] == wanted
                })
            };
            counted = voters.extract_if(.., is_served).flat_map(|voter| ballots(&voter)).collect();
            (votes[winner], weight) = (ELECTED, -1);
            self.anchors.push(parts - winner);
        }
        piece.cover(&mut self.plane, self.first, &self.anchors[known..]);
        2 * voters.len() < called
    }

    /// The first voters, and the number of heaps that they come from.
    fn call_voters(&self) -> (Vec<Voter>, usize) {
        let (mut voters, mut heaps) = (Vec::new(), self.piece.len());
        self.piece.wants(&self.plane, self.first, |index, wanted| {
            voters.push((self.piece.before(index).len(), wanted));
            if voters.len() < self.most_voters {
                return ControlFlow::Continue(());
            }
            heaps = index + 1;
            ControlFlow::Break(())
        });
        (voters, heaps)
    }

    /// In proportion to the voters that each candidate would serve if partners fell at random.
    fn head_starts(&self, voters: &[Voter], small: &[u16]) -> Vec<i16> {
        let mut wants = [0; PLANE];
        voters.iter().for_each(|&(_, wanted)| wants[usize::from(wanted) % PLANE] += 1);
        let chance = |key: usize| {
            (usize::from(self.first)..)
                .zip(wants)
                .map(|(wanted, count)| count * self.frequencies[wanted ^ key])
                .sum()
        };
        let chances: Vec<usize> = (0..self.frequencies.len()).map(chance).collect();
        let best = chances.iter().copied().fold(1, usize::max);
        let starts: Vec<i16> = chances.iter().map(|chance| (HEAD_START * chance / best) as i16).collect();
        small.iter().rev().map(|&key| starts.get(usize::from(key)).copied().unwrap_or(-1)).collect()
    }
}

//! Values and winning moves from a certificate.
//!
//! Past the seed, each smaller value and each common one that a heap reaches at all is reached by a short move. So
//! one window of values, just below the heap's counterpart in the first period, gives a winning move.

use std::collections::BTreeSet;

use num_bigint::BigUint;

use super::certificate::{Certificate, Replayed, Source};
use crate::error::Result;
use crate::game::{Game, Seal};
use crate::number::natural::Natural;
use crate::number::nimber::Nimber;
use crate::period::proof;
use crate::play::through_proof::Player;
use crate::play::{Move, Quota, heap_options, moves_to_value};
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;

impl Certificate {
    /// The value of any heap.
    ///
    /// # Errors
    /// [`Error::InvalidFile`](crate::Error::InvalidFile) if the certificate is from a file, and its waypoints around the
    /// heap do not follow from each other.
    pub fn value(&self, heap: u64) -> Result<Nimber> {
        match &self.source {
            Source::Table(proved) => Ok(proved.value(heap)),
            Source::Replay(replayed) => {
                let heap = self.shape.counterpart(heap);
                Ok(Nimber(replayed.values(heap..heap + 1)?[0].into()))
            }
        }
    }

    /// A move that leaves the sum at 0, if the player to move wins.
    ///
    /// # Errors
    /// As for [`value`](Self::value).
    pub fn winning_move(&self, sum: &[u64]) -> Result<Option<Move<u64>>> {
        let found = self.large_winning_move(&sum.iter().copied().map(Natural::from).collect::<Vec<_>>())?;
        Ok(found.map(|found| found.map(|heap| heap.to_u64().expect("no move leaves a larger heap"))))
    }

    /// The value of a sum of heaps of any size.
    ///
    /// # Errors
    /// As for [`value`](Self::value).
    pub fn large_value(&self, sum: &[Natural]) -> Result<Natural> {
        Ok(sum.iter().map(|heap| self.value_of(&heap.0)).sum::<Result<Nimber>>()?.0.into())
    }

    /// [`winning_move`](Self::winning_move) for heaps of any size.
    ///
    /// # Errors
    /// As for [`value`](Self::value).
    pub fn large_winning_move(&self, sum: &[Natural]) -> Result<Option<Move<Natural>>> {
        match &self.source {
            Source::Table(proved) => Ok(proved.large_winning_move(sum)),
            Source::Replay(replayed) => Ok(self.moves(replayed, sum, Quota::one(), &Options::new())?.pop()),
        }
    }

    /// Every move that leaves the sum at 0, without repeats. Those to a rare value may split a heap anywhere, so they
    /// take a table, up to that heap or to the end of the first period.
    ///
    /// # Errors
    /// [`Error::LimitExceeded`](crate::Error::LimitExceeded) if there are over a million,
    /// [`Error::OutOfMemory`](crate::Error::OutOfMemory), [`Error::Cancelled`](crate::Error::Cancelled), and as for
    /// [`value`](Self::value).
    pub fn large_winning_moves(&self, sum: &[Natural], options: &Options) -> Result<Vec<Move<Natural>>> {
        match &self.source {
            Source::Table(proved) => proved.moves_within(sum, options),
            Source::Replay(replayed) => {
                let budget = Budget::new(options.memory_limit, replayed.trail.bytes() as u64);
                self.moves(replayed, sum, Quota::all(budget), options)
            }
        }
    }

    fn value_of(&self, heap: &BigUint) -> Result<Nimber> {
        self.value(self.shape.large_counterpart(heap) as u64)
    }

    fn moves(
        &self,
        replayed: &Replayed,
        sum: &[Natural],
        quota: Quota,
        options: &Options,
    ) -> Result<Vec<Move<Natural>>> {
        let (sum, seed): (Vec<BigUint>, _) =
            (sum.iter().map(|heap| heap.0.clone()).collect(), &replayed.trail.seed);
        let values: Vec<u64> = sum.iter().map(|heap| Ok(self.value_of(heap)?.0)).collect::<Result<_>>()?;
        let moves = moves_to_value(&sum, &values, 0, quota, |heap, &target, quota| {
            if let Some(heap) = u64::try_from(heap).ok().filter(|&heap| heap < seed.len() as u64) {
                let found =
                    heap_options(&self.rule, heap, target, quota, |part| seed.get(part as usize).into())?;
                Ok(found.into_iter().map(|parts| parts.into_iter().map(BigUint::from).collect()).collect())
            } else if quota.wants_all() && replayed.trail.ranking.is_rare(heap.bit(0).into(), target as u32) {
                self.all_options(replayed, heap, target, quota, options)
            } else {
                self.short_options(replayed, heap, target, quota)
            }
        })?;
        Ok(moves.into_iter().map(|found| found.map(Natural)).collect())
    }

    /// The options of value `target` that short moves give, in the order of the game's own list of moves.
    fn short_options(
        &self,
        replayed: &Replayed,
        heap: &BigUint,
        target: u64,
        quota: &mut Quota,
    ) -> Result<Vec<Vec<BigUint>>> {
        let Replayed { trail, depth, .. } = replayed;
        let reach = depth + trail.moves.most_taken;
        let first = self.shape.large_counterpart(&(heap - reach));
        let window = replayed.values(first..first + reach)?;
        // Each move as what it takes and its small part, which is 0 if it leaves one heap.
        let mut places: Vec<_> = trail.moves.singles.iter().map(|&taken| (taken, 0..=0)).collect();
        places.extend(trail.moves.splits.iter().map(|split| (split.taken, 1..=*depth)));
        places.sort_by_key(|&(taken, _)| taken);
        let mut found = BTreeSet::new();
        for (taken, part) in
            places.into_iter().flat_map(|(taken, parts)| parts.map(move |part| (taken, part)))
        {
            let small = if part == 0 { 0 } else { trail.seed.get(part) };
            if u64::from(small ^ u32::from(window[reach - taken - part])) == target {
                let parts = [part.into(), heap - (taken + part)];
                found.insert(parts[usize::from(part == 0)..].to_vec());
                quota.count(parts.len(), heap.bits().div_ceil(8) as usize)?;
                if quota.is_met() {
                    break;
                }
            }
        }
        Ok(found.into_iter().collect())
    }

    fn all_options(
        &self,
        replayed: &Replayed,
        heap: &BigUint,
        target: u64,
        quota: &mut Quota,
        options: &Options,
    ) -> Result<Vec<Vec<BigUint>>> {
        let len = usize::try_from(heap).unwrap_or(usize::MAX).min(self.shape.preperiod + self.shape.period);
        let mut budget = Budget::new(options.memory_limit, replayed.trail.bytes() as u64);
        let mut reporter = Reporter::new(options, None);
        let cells = &replayed.trail.cells(len, &mut budget, &mut || reporter.report(0))?;
        let spec = &self.rule.spec(Seal).expect("only a built-in game has a certificate");
        let proof = proof::of_shape(spec, self.shape).expect("a stream's game has finitely many moves");
        Player { spec, cells, proof }.options(heap, &target.into(), quota)
    }
}

//! Outcomes and winning moves from a quotient. It has no division, so the other heaps' class comes from products on both sides.

use std::collections::BTreeSet;

use num_bigint::BigUint;

use super::Outcome;
use super::listing::{each_heap_move, indices};
use super::monoid::{Class, IDENTITY};
use super::quotient::Quotient;
use crate::error::Result;
use crate::game::{Game, Heap, Seal};
use crate::number::natural::Natural;
use crate::number::nimber::Nimber;
use crate::play::through_proof::periodic_options;
use crate::play::{Move, Quota};
use crate::run::budget::Budget;
use crate::run::options::Options;

fn naturals(sum: &[u64]) -> Vec<Natural> {
    sum.iter().map(|&heap| heap.into()).collect()
}

fn narrowed(found: Move<Natural>) -> Move<u64> {
    found.map(|heap| heap.to_u64().expect("no move leaves a larger heap"))
}

impl<G: Game<Position: Heap>> Quotient<G> {
    /// Who wins a sum of heaps.
    ///
    /// # Errors
    /// [`Error::BeyondTable`](crate::Error::BeyondTable) for a heap beyond those of a quotient that is not solved.
    pub fn outcome(&self, sum: &[u64]) -> Result<Outcome> {
        self.large_outcome(&naturals(sum))
    }

    /// A move to a lost sum, if there is one. A sum without a move is won, and has none.
    ///
    /// # Errors
    /// As for [`outcome`](Self::outcome).
    pub fn winning_move(&self, sum: &[u64]) -> Result<Option<Move<u64>>> {
        Ok(self.large_winning_move(&naturals(sum))?.map(narrowed))
    }

    /// Every move to a lost sum, without repeats.
    ///
    /// # Errors
    /// As for [`outcome`](Self::outcome), [`Error::LimitExceeded`](crate::Error::LimitExceeded) if there are over a million,
    /// and [`Error::OutOfMemory`](crate::Error::OutOfMemory).
    pub fn winning_moves(&self, sum: &[u64]) -> Result<Vec<Move<u64>>> {
        Ok(self.large_winning_moves(&naturals(sum), &Options::new())?.into_iter().map(narrowed).collect())
    }

    /// [`outcome`](Self::outcome) for heaps of any size.
    ///
    /// # Errors
    /// As for [`outcome`](Self::outcome).
    pub fn large_outcome(&self, sum: &[Natural]) -> Result<Outcome> {
        let product = sum.iter().try_fold(IDENTITY, |product, heap| {
            self.class(&heap.0).map(|class| self.monoid.product(product, class))
        })?;
        Ok(self.monoid.element(product).outcome())
    }

    /// [`winning_move`](Self::winning_move) for heaps of any size.
    ///
    /// # Errors
    /// As for [`outcome`](Self::outcome).
    pub fn large_winning_move(&self, sum: &[Natural]) -> Result<Option<Move<Natural>>> {
        Ok(self.moves(sum, Quota::one())?.pop())
    }

    /// [`winning_moves`](Self::winning_moves) for heaps of any size, within the memory limit of `options`.
    ///
    /// # Errors
    /// As for [`winning_moves`](Self::winning_moves).
    pub fn large_winning_moves(&self, sum: &[Natural], options: &Options) -> Result<Vec<Move<Natural>>> {
        self.moves(sum, Quota::all(Budget::new(options.memory_limit, 0)))
    }

    pub(super) fn moves(&self, sum: &[Natural], mut quota: Quota) -> Result<Vec<Move<Natural>>> {
        let classes: Vec<Class> = sum.iter().map(|heap| self.class(&heap.0)).collect::<Result<_>>()?;
        let mut after = vec![IDENTITY; sum.len() + 1];
        (0..sum.len())
            .rev()
            .for_each(|index| after[index] = self.monoid.product(after[index + 1], classes[index]));
        let (mut moves, mut before, spec) = (Vec::new(), IDENTITY, self.game.spec(Seal));
        for (index, from) in sum.iter().enumerate() {
            let others = self.monoid.product(before, after[index + 1]);
            let options_of =
                |heap: u64, quota: &mut Quota| self.winning_options(heap as usize, others, quota);
            let options = match (spec.as_ref().zip(self.proof), from.to_u64()) {
                (Some((spec, proof)), _) => periodic_options(spec, proof, &from.0, &mut quota, options_of)?,
                (None, heap) => {
                    let found = options_of(heap.expect("it has a class"), &mut quota)?.into_iter();
                    found.map(|parts| parts.into_iter().map(BigUint::from).collect()).collect()
                }
            };
            let to_move = |to: Vec<BigUint>| {
                Move { index, from: from.0.clone(), to, to_value: Nimber::ZERO }.map(Natural)
            };
            moves.extend(options.into_iter().map(to_move));
            if quota.is_met() {
                break;
            }
            before = self.monoid.product(before, classes[index]);
        }
        Ok(moves)
    }

    /// The options of a heap that are lost together with the class of the `others`.
    fn winning_options(&self, heap: usize, others: Class, quota: &mut Quota) -> Result<BTreeSet<Vec<u64>>> {
        let class =
            |part: usize| self.classes[self.proof.map_or(part, |proof| proof.shape.counterpart(part as u64))];
        let (mut found, mut counted) = (BTreeSet::new(), Ok(()));
        each_heap_move(&self.game, heap, |parts| {
            if self.monoid.is_lost(
                indices(parts).fold(others, |product, part| self.monoid.product(product, class(part))),
            ) {
                // Heap 0 is nothing, unless it has a move.
                let mut left: Vec<u64> = indices(parts)
                    .filter(|&part| part > 0 || class(0) != IDENTITY)
                    .map(|part| part as u64)
                    .collect();
                left.sort_unstable();
                if found.insert(left) {
                    counted = quota.count(parts.len(), size_of::<u64>());
                }
            }
            counted.is_ok() && !quota.is_met()
        })?;
        counted.map(|()| found)
    }
}

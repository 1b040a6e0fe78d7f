//! Outcomes and winning moves from a quotient. It has no division, so the other heaps' class comes from products on both sides.

use std::collections::BTreeSet;

use num_bigint::BigUint;

use super::listing::{each_heap_move, indices};
use super::monoid::{Class, IDENTITY};
use super::quotient::Quotient;
use crate::error::Result;
use crate::game::{Game, Heap, spec_of};
use crate::number::nimber::Nimber;
use crate::play::through_proof::periodic_options;
use crate::play::{AnyHeap, Move, Quota, narrowed, widened};
use crate::run::budget::Budget;
use crate::search::outcome::Outcome;

/// The heaps of a sum are `u64`s or [`Natural`](crate::Natural)s.
impl<G: Game<Position: Heap>> Quotient<G> {
    /// Who wins a sum of heaps.
    ///
    /// # Errors
    /// [`Error::BeyondTable`](crate::Error::BeyondTable) for a heap beyond those of a quotient that is not solved.
    pub fn outcome(&self, sum: &[impl AnyHeap]) -> Result<Outcome> {
        let times = |product: Class, heap: &BigUint| {
            self.class(heap).map(|class| self.monoid.product(product, class))
        };
        Ok(self.monoid.element(widened(sum).iter().try_fold(IDENTITY, times)?).outcome())
    }

    /// A move to a lost sum, if there is one. A sum without a move is won, and has none.
    ///
    /// # Errors
    /// As for [`outcome`](Self::outcome).
    pub fn winning_move<H: AnyHeap>(&self, sum: &[H]) -> Result<Option<Move<H::Part>>> {
        Ok(narrowed::<_, H>(self.moves(&widened(sum), Quota::one())?).pop())
    }

    /// Every move to a lost sum, without repeats.
    ///
    /// # Errors
    /// As for [`outcome`](Self::outcome), [`Error::LimitExceeded`](crate::Error::LimitExceeded) if there are over a million,
    /// and [`Error::OutOfMemory`](crate::Error::OutOfMemory).
    pub fn winning_moves<H: AnyHeap>(&self, sum: &[H]) -> Result<Vec<Move<H::Part>>> {
        self.moves(&widened(sum), Quota::all(Budget::default())).map(narrowed::<_, H>)
    }

    pub(super) fn moves(&self, sum: &[BigUint], mut quota: Quota) -> Result<Vec<Move<BigUint>>> {
        let classes: Vec<Class> = sum.iter().map(|heap| self.class(heap)).collect::<Result<_>>()?;
        let mut after = vec![IDENTITY; sum.len() + 1];
        (0..sum.len())
            .rev()
            .for_each(|index| after[index] = self.monoid.product(after[index + 1], classes[index]));
        let (mut moves, mut before, spec) = (Vec::new(), IDENTITY, spec_of(&self.game));
        for (index, from) in sum.iter().enumerate() {
            let others = self.monoid.product(before, after[index + 1]);
            let options_of =
                |heap: u64, quota: &mut Quota| self.winning_options(heap as usize, others, quota);
            let options = match (spec.as_ref().zip(self.proof), u64::try_from(from)) {
                (Some((spec, proof)), _) => periodic_options(spec, proof, from, &mut quota, &options_of)?,
                (None, heap) => {
                    let found = options_of(heap.expect("it has a class"), &mut quota)?.into_iter();
                    found.map(|parts| parts.into_iter().map(BigUint::from).collect()).collect()
                }
            };
            let to_move = |to: Vec<BigUint>| Move { index, from: from.clone(), to, to_value: Nimber::ZERO };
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
                let left = indices(parts).filter(|&part| part > 0 || class(0) != IDENTITY);
                counted = quota.keep(&mut found, left.map(|part| part as u64).collect());
            }
            counted.is_ok() && !quota.is_met()
        })?;
        counted.map(|()| found)
    }
}

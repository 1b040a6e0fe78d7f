//! Values and moves of heaps of any size, for tables and proofs alike.

use num_bigint::BigUint;
use num_integer::Integer;

use super::listing::HeapOptions;
use super::quota::Quota;
use super::sum::{Move, moves_to_value};
use super::{through_course, through_proof};
use crate::cells::Cells;
use crate::error::{Error, Result};
use crate::games::Nondivisor;
use crate::period::Shape;
use crate::period::proof;
use crate::period::theorem::Proof;
use crate::replay::store::Store;
use crate::run::options::Options;
use crate::spec::Spec;

/// What is known of a heap game. A heap is answered from the store, through the proof, or by a closed form.
pub(crate) struct Player<'a> {
    pub(crate) spec: Option<&'a Spec>,
    pub(crate) store: &'a Store,
    pub(crate) proof: Option<Proof>,
}

impl Player<'_> {
    pub(crate) fn value(&self, heap: &BigUint) -> Result<BigUint> {
        match (self.computed(heap), self.proof, self.spec) {
            (Some(heap), ..) => Ok(self.store.get(heap).into()),
            (None, Some(Proof { shape: Shape { preperiod, period, saltus }, .. }), _)
                if *heap >= preperiod.into() =>
            {
                let (cycles, phase) = (heap - preperiod).div_rem(&period.into());
                Ok(cycles * saltus + self.store.get(preperiod + usize::try_from(phase).unwrap_or(0)))
            }
            // The waypoints of a certificate may end before its preperiod does.
            (None, Some(proof), _) => Ok(self.store.get(proof.shape.large_counterpart(heap)).into()),
            (None, None, Some(Spec::Nondivisor)) => {
                Nondivisor::closed_form(heap).ok_or_else(|| self.beyond(heap))
            }
            _ => Err(self.beyond(heap)),
        }
    }

    pub(crate) fn value_of_sum(&self, sum: &[BigUint]) -> Result<BigUint> {
        sum.iter().try_fold(BigUint::ZERO, |total, heap| Ok(total ^ self.value(heap)?))
    }

    pub(crate) fn beyond(&self, heap: &BigUint) -> Error {
        let heap = heap.try_into().unwrap_or(u64::MAX);
        let beyond_set = self.spec.and_then(|spec| spec.admit(heap).err());
        beyond_set.unwrap_or(Error::BeyondTable { heap, len: self.store.len() as u64 })
    }

    fn computed(&self, heap: &BigUint) -> Option<usize> {
        heap.try_into().ok().filter(|&heap| heap < self.store.len())
    }

    /// The moves that give the sum the value `goal`.
    pub(crate) fn moves(
        &self,
        game: &dyn HeapOptions,
        sum: &[BigUint],
        goal: BigUint,
        quota: Quota,
        options: &Options,
    ) -> Result<Vec<Move<BigUint>>> {
        let values: Vec<BigUint> = sum.iter().map(|heap| self.value(heap)).collect::<Result<_>>()?;
        moves_to_value(sum, &values, goal, quota, &mut |heap, target, quota| {
            self.options(game, heap, target, quota, options)
        })
    }

    /// A heap's distinct options of value `target`.
    pub(crate) fn options(
        &self,
        game: &dyn HeapOptions,
        heap: &BigUint,
        target: &BigUint,
        quota: &mut Quota,
        options: &Options,
    ) -> Result<Vec<Vec<BigUint>>> {
        let Some(course) = self.store.course() else {
            return self.options_from(game, self.store.cells(), self.proof, heap, target, quota);
        };
        let shape = self.proof.map(|proof| proof.shape);
        if let Some(found) = through_course::short_options(course, shape, heap, target, quota)? {
            return Ok(found);
        }
        // The parts may be of any size, so their values are stored: up to the heap, or to the end of the first period.
        let most = shape.map_or(usize::MAX, |shape| shape.preperiod + shape.period);
        let cells =
            self.store.stored(usize::try_from(heap + 1_u8).unwrap_or(usize::MAX).min(most), options)?;
        let classical = self.spec.zip(shape).and_then(|(spec, shape)| proof::of_shape(spec, shape));
        self.options_from(game, &cells, classical.filter(|_| *heap >= most.into()), heap, target, quota)
    }

    fn options_from(
        &self,
        game: &dyn HeapOptions,
        cells: &Cells,
        proof: Option<Proof>,
        heap: &BigUint,
        target: &BigUint,
        quota: &mut Quota,
    ) -> Result<Vec<Vec<BigUint>>> {
        if let Some((spec, proof)) = self.spec.zip(proof) {
            return through_proof::options(
                game,
                (spec, cells, proof),
                (heap, &self.value(heap)?),
                target,
                quota,
            );
        }
        match (u64::try_from(heap).ok().filter(|&heap| heap < cells.len() as u64), u64::try_from(target)) {
            (Some(heap), Ok(target)) => {
                let found = game.stored(cells, heap, target, quota);
                Ok(found?.into_iter().map(|parts| parts.into_iter().map(BigUint::from).collect()).collect())
            }
            (Some(_), Err(_)) => Ok(Vec::new()),
            (None, _) => match Nondivisor::closed_form_option(heap, target) {
                Some(left) => quota.count(1, 0).map(|()| vec![vec![left]]),
                None => Ok(Vec::new()),
            },
        }
    }
}

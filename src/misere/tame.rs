//! Bouton's rule, which holds for every subtraction game. `docs/misere.md` has the proof.
//!
//! A sum is lost if its normal value is 0 and some heap has a value above 1, or if its normal value is 1 and none has.

use std::slice;

use num_bigint::BigUint;

use super::Outcome;
use crate::error::Result;
use crate::game::{Game, Heap};
use crate::number::natural::Natural;
use crate::play::{Move, Quota};
use crate::spec::Spec;
use crate::table::GrundyTable;

pub(super) fn applies(spec: &Spec) -> bool {
    matches!(spec, Spec::Subtraction(_) | Spec::Sequence(_) | Spec::AllBut(_))
}

/// The outcome and the winning moves, from a table that answers for each heap.
pub(super) fn play<G: Game<Position: Heap>>(
    table: &GrundyTable<G>,
    sum: &[Natural],
    quota: Quota,
) -> Result<(Outcome, Vec<Move<Natural>>)> {
    let value = |heap: &Natural| Ok(table.large_value(slice::from_ref(heap))?.0);
    let values: Vec<BigUint> = sum.iter().map(value).collect::<Result<_>>()?;
    let is_large = |value: &BigUint| value.bits() > 1;
    let large = values.iter().filter(|value| is_large(value)).count();
    let total = values.iter().fold(BigUint::ZERO, |total, value| total ^ value);
    let mut moves = Vec::new();
    for (index, (heap, value)) in sum.iter().zip(&values).enumerate() {
        let others_are_small = large == usize::from(is_large(value));
        let target = &total ^ value ^ BigUint::from(others_are_small);
        if quota.wants_all() || moves.is_empty() {
            let found = table.large_moves(slice::from_ref(heap), target, quota.clone())?;
            moves.extend(found.into_iter().map(|found| Move { index, ..found }));
        }
    }
    Ok((Outcome::of(total == BigUint::from(large == 0)), moves))
}

//! Bouton's rule, which holds for every subtraction game. `docs/proofs.md` has the proof.
//!
//! A sum is lost if its normal value is 0 and some heap has a value above 1, or if its normal value is 1 and none has.

use num_bigint::BigUint;

use crate::error::Result;
use crate::number::nimber::Nimber;
use crate::play::{HeapOptions, Move, Player, Quota};
use crate::run::options::Options;
use crate::search::outcome::Outcome;
use crate::spec::Spec;

pub(super) fn applies(spec: &Spec) -> bool {
    matches!(spec, Spec::Subtraction(_) | Spec::Sequence(_) | Spec::AllBut(_))
}

/// The outcome and the winning moves, from the `normal` values of the heaps.
pub(super) fn play(
    game: &dyn HeapOptions,
    normal: &Player<'_>,
    sum: &[BigUint],
    mut quota: Quota,
    options: &Options,
) -> Result<(Outcome, Vec<Move<BigUint>>)> {
    let values: Vec<BigUint> = sum.iter().map(|heap| normal.value(heap)).collect::<Result<_>>()?;
    let is_large = |value: &BigUint| value.bits() > 1;
    let large = values.iter().filter(|value| is_large(value)).count();
    let total = values.iter().fold(BigUint::ZERO, |total, value| total ^ value);
    let mut moves = Vec::new();
    for (index, (heap, value)) in sum.iter().zip(&values).enumerate() {
        let others_are_small = large == usize::from(is_large(value));
        let target = &total ^ value ^ BigUint::from(others_are_small);
        if !quota.is_met() && target != *value {
            let found = normal.options(game, heap, &target, &mut quota, options)?.into_iter();
            moves.extend(found.map(|to| Move { index, from: heap.clone(), to, to_value: Nimber::ZERO }));
        }
    }
    Ok((Outcome::of(total == BigUint::from(large == 0)), moves))
}

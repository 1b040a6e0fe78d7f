//! The options of heaps of any size, from a proved period.
//!
//! A huge heap has the same options as a stand-in that is a whole number of periods smaller, except that those
//! periods must be shared among the parts that lie in the periodic range, and the tokens taken by a repeating digit.

use std::collections::BTreeSet;

use num_bigint::BigUint;
use num_integer::Integer;

use super::listing::{Found, HeapOptions};
use super::quota::{Listed, Quota, too_many_moves};
use super::through_automaton;
use crate::cells::Cells;
use crate::error::Result;
use crate::limits::LISTED_MOVES;
use crate::period::Shape;
use crate::period::theorem::Proof;
use crate::spec::Spec;

/// The distinct options of value `target` of a heap with this value. The cells reach the end of the first period.
pub(super) fn options(
    game: &dyn HeapOptions,
    (spec, cells, proof): (&Spec, &Cells, Proof),
    (heap, value): (&BigUint, &BigUint),
    target: &BigUint,
    quota: &mut Quota,
) -> Result<Vec<Vec<BigUint>>> {
    let (mut options, shape) = (Listed::new(heap, quota), proof.shape);
    match (spec, u64::try_from(target)) {
        (Spec::Code(code), _) if shape.saltus > 0 && *heap > shape.preperiod.into() => {
            through_automaton::add_options((code, cells, shape), heap, (value, target), &mut options)?
        }
        (Spec::AllBut(excluded), _) => {
            add_all_but_options((excluded, cells, shape), heap, target, &mut options)?
        }
        (_, Ok(target)) => {
            let options_of =
                |heap: u64, quota: &mut Quota| game.periodic((cells, shape), heap, target, quota);
            return periodic_options(spec, proof, heap, quota, &options_of);
        }
        _ => {}
    }
    Ok(options.found.into_iter().collect())
}

/// Each heap of the preperiod and of the first cycle stands for at most one heap of the target value.
fn add_all_but_options(
    (excluded, cells, Shape { preperiod, period, saltus }): (&[u64], &Cells, Shape),
    heap: &BigUint,
    target: &BigUint,
    options: &mut Listed<'_>,
) -> Result<()> {
    let of_target_value = (0..preperiod + period).filter_map(|first| {
        let value = BigUint::from(cells.get(first));
        let (cycles, rest) = (value <= *target).then(|| (target - &value).div_rem(&saltus.into()))?;
        (value == *target || first >= preperiod && rest == BigUint::ZERO).then(|| cycles * period + first)
    });
    let is_allowed = |left: &BigUint| {
        left < heap && !u64::try_from(heap - left).is_ok_and(|taken| excluded.binary_search(&taken).is_ok())
    };
    of_target_value
        .filter(is_allowed)
        .try_for_each(|left| options.add(if left == BigUint::ZERO { vec![] } else { vec![left] }))
}

/// A heap's wanted options under a plain period. `options_of` lists those of a heap that is not huge, and may want an option
/// only by its parts' places in the period.
pub(crate) fn periodic_options(
    spec: &Spec,
    proof: Proof,
    heap: &BigUint,
    quota: &mut Quota,
    options_of: &dyn Fn(u64, &mut Quota) -> Result<Found>,
) -> Result<Vec<Vec<BigUint>>> {
    let mut listed = Listed::new(heap, quota);
    let options = &mut listed;
    let shape = proof.shape;
    let codes = spec.codes();
    let code = codes.get(low_word(&(heap % codes.len().max(1))) as usize);
    let repeating = code.filter(|code| !code.repeating.is_empty());
    let period = shape.period.lcm(&spec.cycle()) as u64;
    let (start, first_repeating) =
        (shape.preperiod.max(1) as u64, repeating.map_or(u64::MAX, |code| code.digits.len() as u64));
    let in_first_cycle =
        |number: u64, start: u64| number.checked_sub(start).map_or(number, |past| start + past % period);
    // From here on, each option has a part in the periodic range or a repeating digit, and every kind of option occurs.
    let least = BigUint::from(proof.heaps as u64 + 1);
    let cycles = if *heap > least { (heap - &least) / period } else { BigUint::ZERO };
    let stand_in = low_word(&(heap - &cycles * period));

    let mut kinds = BTreeSet::new();
    // The stand-in has no more options than the heap, so it fails the quota only if the heap would.
    for parts in options_of(stand_in, &mut options.quota.clone())? {
        if cycles == BigUint::ZERO || !options.quota.wants_all() {
            let mut parts: Vec<BigUint> = parts.into_iter().map(BigUint::from).collect();
            let largest = parts.last_mut().filter(|largest| **largest >= start.into());
            largest.into_iter().for_each(|largest| *largest += &cycles * period);
            options.add(parts)?;
            continue;
        }
        // Options whose parts and tokens taken agree up to whole periods are of one kind.
        let taken = in_first_cycle(stand_in - parts.iter().sum::<u64>(), first_repeating);
        let mut kind: Vec<u64> = parts.into_iter().map(|part| in_first_cycle(part, start)).collect();
        kind.sort_unstable();
        if kinds.insert((taken, kind.clone())) {
            let spare = (heap - taken - kind.iter().sum::<u64>()) / period;
            let unequal = code.is_some_and(|code| code.digit(taken as usize).unequal);
            let fixed = kind.partition_point(|&part| part < start);
            let parts: Vec<BigUint> = kind.into_iter().map(BigUint::from).collect();
            if taken < first_repeating {
                share(parts, fixed, spare, period, unequal, options)?;
            } else if fixed == parts.len() {
                options.add(parts)?;
            } else {
                // The move may take any number of the periods too.
                let most = usize::try_from(&spare)
                    .ok()
                    .filter(|&most| most <= LISTED_MOVES + 1)
                    .ok_or_else(too_many_moves)?;
                (0..=most).try_for_each(|kept| {
                    share(parts.clone(), fixed, kept.into(), period, unequal, options)
                })?;
            }
        }
    }
    Ok(listed.found.into_iter().collect())
}

/// Adds every option that shares `spare` periods among the parts from index `first` on.
fn share(
    mut parts: Vec<BigUint>,
    first: usize,
    mut spare: BigUint,
    period: u64,
    unequal: bool,
    options: &mut Listed<'_>,
) -> Result<()> {
    // Mirror images and equal parts remove little more than half of the ways to share.
    if first + 1 < parts.len() && spare > BigUint::from(4 * LISTED_MOVES) {
        return Err(too_many_moves());
    }
    while first + 1 < parts.len() && spare > BigUint::ZERO {
        share(parts.clone(), first + 1, spare.clone(), period, unequal, options)?;
        parts[first] += period;
        spare -= 1_u8;
    }
    parts[first] += spare * period;
    parts.sort();
    if !unequal || parts.windows(2).all(|pair| pair[0] != pair[1]) {
        options.add(parts)?;
    }
    Ok(())
}

fn low_word(number: &BigUint) -> u64 {
    number.iter_u64_digits().next().unwrap_or(0)
}

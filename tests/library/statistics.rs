use std::num::NonZero;

use grundy::{Error, Nimber, Options, SubtractionSequence, Zeros, mex};
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn mex_is_the_least_value_left_out(count in 0..300_u64, others in vec(0..400_u64, 0..99), hides_length: bool) {
        let values: Vec<u64> = (0..count).rev().chain(others).chain([u64::MAX]).collect();
        let found = if hides_length { mex(values.iter().copied().filter(|_| true)) } else { mex(values.clone()) };
        prop_assert_eq!(Some(found.0), (0..).find(|value| !values.contains(value)));
    }

    #[test]
    fn statistics_through_a_proof_are_those_of_the_values(rule in PROVABLE, from in 0..400_u64, len in 0..1_600_u64, step in 1..40_u64) {
        let mut short = table(&rule, 0);
        prop_assume!(short.grow_until_periodic(300, &Options::new())?);
        let (long, step) = (table(&rule, 2_000), NonZero::new(step).unwrap());
        let values = short.values_in(from..from + len)?.every(step);
        let pairs: Vec<(u64, Nimber)> = (from..from + len).step_by(step.get() as usize).map(|heap| (heap, long.get(heap).unwrap())).collect();
        prop_assert_eq!(&values.clone().with_heaps().collect::<Vec<_>>(), &pairs);

        let heaps_of = |wanted: u64| pairs.iter().filter(move |(_, value)| value.0 == wanted).map(|&(heap, _)| heap);
        let (summary, max) = (values.summary(), pairs.iter().map(|(_, value)| value.0).max());
        prop_assert_eq!(summary.sum, pairs.iter().map(|(_, value)| u128::from(value.0)).sum::<u128>());
        prop_assert_eq!((summary.max.0, summary.max_at), (max.unwrap_or(0), max.and_then(|max| heaps_of(max).next())));
        prop_assert_eq!((summary.zeros, summary.last_zero), (heaps_of(0).count() as u128, heaps_of(0).next_back()));
        prop_assert!(values.clone().zeros().eq(heaps_of(0)));

        let (histogram, occurring) = (values.histogram(&Options::new())?, 0..max.map_or(0, |max| max + 1));
        prop_assert_eq!(histogram.counts, occurring.clone().map(|value| heaps_of(value).count() as u128).collect::<Vec<_>>());
        prop_assert_eq!(histogram.first, occurring.map(|value| heaps_of(value).next()).collect::<Vec<_>>());

        let held = long.values_in(from..from + len)?.every(step);
        prop_assert_eq!(values.rare_values(), held.rare_values());
        prop_assert!(values.records().eq(held.records()));
    }

    #[test]
    fn zeros_alone_are_the_zeros_of_the_table(rule in ANY_RULE, len in 0..400_u64) {
        let zeros = Zeros::new(game(&rule), len, &Options::new())?;
        let expected: Vec<u64> = table(&rule, len).values().zeros().collect();
        prop_assert_eq!(zeros.count(), expected.len() as u64);
        prop_assert_eq!(zeros.iter().collect::<Vec<_>>(), expected);
    }
}

#[test]
fn the_first_difference_through_proofs_is_that_of_the_values() {
    check(200, 100, (PROVABLE, PROVABLE, 0..99_u64), |(left, right, from)| {
        let (short_left, short_right) = (table(&left, 300), table(&right, 300));
        let (Ok(ours), Ok(theirs)) =
            (short_left.values_in(from..=u64::MAX), short_right.values_in(from..=u64::MAX))
        else {
            return Ok(false);
        };
        let (left, right) = (table(&left, 900), table(&right, 900));
        prop_assert_eq!(
            ours.first_difference(theirs),
            (from..900).find(|&heap| left.get(heap) != right.get(heap))
        );
        Ok(true)
    });
}

#[test]
fn a_fold_meets_the_same_values_as_a_loop() {
    check(150, 15, (ANY_RULE, 0..200_u64, 0..200_u64, 1..9_u64), |(rule, from, len, step)| {
        let table = table(&rule, 150);
        let end = if table.values_in(from..from + len).is_ok() { from + len } else { 150 };
        let values = table.values_in(from..end)?.every(NonZero::new(step).unwrap());
        let (mut folded, mut looped) = (Vec::new(), Vec::new());
        values.clone().for_each(|value| folded.push(value));
        for value in values {
            looped.push(value);
        }
        prop_assert_eq!(folded, looped);
        Ok(from < 150 && end > 150 + step)
    });
}

#[test]
fn values_go_into_a_vector_if_they_fit() {
    let kayles = table("0.77", 200);
    assert_eq!(kayles.values_in(..900).unwrap().to_vec().unwrap(), by_definition("0.77", 900));
    assert!(matches!(kayles.values_in(..=u64::MAX).unwrap().to_vec(), Err(Error::OutOfMemory { .. })));
}

#[test]
fn nothing_overflows_over_every_heap() {
    let nim = table("nim", 10);
    let summary = nim.values_in(..=u64::MAX).unwrap().summary();
    assert_eq!((summary.sum, summary.max_at, summary.zeros), ((1 << 127) - (1 << 63), Some(u64::MAX), 1));
    assert!(matches!(
        nim.values_in(..=u64::MAX).unwrap().histogram(&Options::new()),
        Err(Error::OutOfMemory { .. })
    ));
    assert_eq!(table("0.0", 10).values_in(..=u64::MAX).unwrap().summary().zeros, 1 << 64);

    let huge = NonZero::new(u64::MAX).unwrap();
    assert_eq!(
        nim.values_in(..=u64::MAX).unwrap().every(huge).collect::<Vec<_>>(),
        [Nimber(0), Nimber(u64::MAX)]
    );
    assert_eq!(nim.values_in(u64::MAX - 1..=u64::MAX).unwrap().every(huge).every(huge).summary().heaps, 1);
    assert_eq!(nim.values_in(u64::MAX..=u64::MAX).unwrap().with_heaps().count(), 1);
}

#[test]
fn rare_values_follow_their_definition() {
    for (rule, parity) in [("0.16", None), ("0.106", Some(1))] {
        let table = table(rule, 20_000);
        let rare = table.values().rare_values().unwrap();
        let is_rare = |&(heap, value): &(u64, Nimber)| {
            (u64::from((value.0 & rare.mask).count_ones()) + parity.map_or(0, |parity| heap + parity)) % 2
                == 0
        };
        let heaps: Vec<u64> = table.values().with_heaps().filter(is_rare).map(|(heap, _)| heap).collect();
        assert_eq!(
            (rare.parity, rare.count, rare.last),
            (parity, heaps.len() as u128, heaps.last().copied())
        );
        assert!(heaps.len() < 60);
    }
    assert_eq!(table("sub:squares", 100).values().rare_values(), None);
}

#[test]
fn the_first_zeros_are_those_of_a_long_table() {
    let rules = "sub:(squares|cubes|primes)|sub:[1-9](,1?[1-9]){0,3}|0\\.(07|137|4|17|52|106)|allbut:[1-9]";
    check(60, 5, (rules, 0..150_usize), |(rule, count)| {
        let expected: Vec<u64> = table(&rule, 30_000).values().zeros().take(count).collect();
        let zeros = Zeros::first(game(&rule), count as u64, &Options::new())?;
        prop_assert_eq!(
            (zeros.count(), &zeros.iter().collect::<Vec<_>>()),
            (expected.len() as u64, &expected)
        );
        Ok(expected.len() < count)
    });
}

#[test]
fn a_search_for_zeros_that_may_not_exist_ends() {
    let outcome = Zeros::first(game("nondivisor"), 4, &Options::new());
    assert!(matches!(outcome, Err(Error::TooFewZeros { found: 3, heaps: 100_000, .. })));
    let outcome = Zeros::first(SubtractionSequence::new(1..), 2, &Options::new());
    assert!(matches!(outcome, Err(Error::TooFewZeros { found: 1, heaps: 100_000, .. })));
    assert_eq!(Zeros::first(game("sub:1"), 1 << 60, &Options::new()).unwrap().count(), 1 << 60);
}

//! The spine by words against the spine by bytes, on random waypoints.

use super::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::cell::Cell;

#[test]
fn words_and_bytes_give_the_same_values() {
    let rules =
        prop::sample::select(vec!["4.0", "0.106", "4.404", "0.0000000377", "0.7777777777", "sub:1,5,8,9,40"]);
    let values = |len| prop::collection::vec(0..64u16, len);
    let cases = (rules, 1..64usize, any::<bool>(), values(1..250), values(300..301), 0..99usize, 0..500usize);
    let (whole, outgrown) = (Cell::new(0), Cell::new(0));
    let config = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(300) };
    let outcome = TestRunner::new(config).run(&cases, |(rule, mask, parity, small, values, heap, count)| {
        let rule = Rule::parse(rule).unwrap();
        let parity = rule.takes[2].first().filter(|_| parity).map(|take| take % 2);
        let classes = Classes::new(&rule, mask, parity).or(Classes::new(&rule, mask, None));
        let spine = Spine::new(rule.clone(), classes.filter(|_| rule.most_heaps() > 1), &small);
        let (start, end) = (Stretch { heap, values }, heap + 300 + count);
        let [mut by_bytes, mut portable, mut best] = [(); 3].map(|()| start.clone());
        spine.by_bytes(&mut by_bytes, end).unwrap();
        spine.by_words(&mut portable, end);
        dispatch!(Level::new(), _ => spine.by_words(&mut best, end));
        prop_assert!(by_bytes.values.starts_with(&portable.values) && best.values == portable.values);

        let mut both = start;
        spine.advance(&mut both, end).unwrap();
        prop_assert!(both.end() == end && by_bytes.values.ends_with(&both.values));
        let seen = if portable.end() + LANES > end { &whole } else { &outgrown };
        seen.update(|seen| seen + usize::from(portable.values.len() > 300));
        Ok(())
    });
    outcome.unwrap();
    assert!(whole.get() > 50 && outgrown.get() > 20, "{whole:?} whole, {outgrown:?} outgrown");
}

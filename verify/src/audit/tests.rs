//! The audit on random values, where missing witnesses are far more varied than in any real game.

use super::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::cell::Cell;

#[test]
fn the_audit_fails_exactly_where_a_witness_is_missing() {
    let rules = prop::sample::select(vec!["4.0", "0.06", "0.106", "4.404", "0.0000000377"]);
    let values = |len| prop::collection::vec(0..16u16, len);
    let cases = (rules, 1..16usize, any::<bool>(), values(1..250), 0..100usize, values(0..3_000));
    let (passed, failed) = (Cell::new(0), Cell::new(0));
    let config = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(400) };
    let outcome = TestRunner::new(config).run(&cases, |(rule, mask, parity, small, heap, values)| {
        let rule = Rule::parse(rule).unwrap();
        let classes = Classes::new(&rule, mask, parity.then_some(rule.takes[2][0] % 2));
        let classes = classes.or(Classes::new(&rule, mask, None)).unwrap();
        let window = small.len() - 1 + rule.largest_take();
        let mut faults = vec![];
        for index in window..values.len() {
            let mut options = [false; 16];
            for take in &rule.takes[1] {
                options[usize::from(values[index - take])] = true;
            }
            for take in &rule.takes[2] {
                (1..small.len())
                    .for_each(|a| options[usize::from(small[a] ^ values[index - take - a])] = true);
            }
            let heap = heap + index;
            let missing = (0..values[index].into()).filter(|&v| classes.is_rare(heap, v) && !options[v]);
            faults.extend(missing.map(|v| format!("heap {heap} has no short move to the rare value {v}")));
        }

        match Audit::new(&rule, classes, &small).check(&rule, &Stretch { heap, values }, window) {
            Ok(()) => prop_assert_eq!(faults.first(), None),
            Err(error) => prop_assert!(faults.iter().any(|fault| error == Error::Rejected(fault.clone()))),
        }
        passed.update(|count| count + usize::from(faults.is_empty()));
        failed.update(|count| count + usize::from((1..=3).contains(&faults.len())));
        Ok(())
    });
    outcome.unwrap();
    assert!(passed.get() > 50 && failed.get() > 15, "{passed:?} passed, {failed:?} failed narrowly");
}

//! The table on codes with no early period, which no true certificate reaches.

use super::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use std::cell::Cell;

/// The nim-sums of `heaps` heaps with `rest` tokens: the first at least `least`, and each `gap` or more larger.
fn sums(values: &[u16], rest: usize, heaps: usize, least: usize, gap: usize) -> Vec<u16> {
    match heaps {
        0 => Vec::from_iter((rest == 0).then_some(0)),
        1 => Vec::from_iter((rest >= least).then(|| values[rest])),
        _ => (least..=rest / heaps)
            .flat_map(|part| {
                let others = sums(values, rest - part, heaps - 1, part + gap, gap);
                others.into_iter().map(move |sum| sum ^ values[part])
            })
            .collect(),
    }
}

#[test]
fn the_table_has_the_values_of_the_definition_under_any_classes() {
    let codes = prop_oneof![r"(0|4|4!)\.([0-7]|[4-7]!){1,4}", r"[048CG]\.[0-9A-V]{1,3}"];
    let (wide, split_classes) = (Cell::new(0), Cell::new(0));
    let config = Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(200) };
    let cases = (codes, 0..32usize, prop::option::of(0..2usize));
    let outcome = TestRunner::new(config).run(&cases, |(code, mask, parity)| {
        let rule = Rule::parse(&code).unwrap();
        let classes = Classes::new(&rule, mask, parity).unwrap_or(Classes::ALL_RARE);
        let len = if rule.most_heaps() > 2 { 40 } else { 300 };
        let mut values = vec![];
        for heap in 0..len {
            let mut options = vec![];
            for (heaps, takes) in rule.takes.iter().enumerate() {
                for take in takes.iter().filter(|&&take| take <= heap) {
                    options.extend(sums(&values, heap - take, heaps, 1, rule.unequal.contains(take).into()));
                }
            }
            values.push((0..).find(|value| !options.contains(value)).unwrap());
        }
        prop_assert_eq!(&table(&rule, classes, len, &|| Ok(())).unwrap(), &values);

        let rare = (150..len).filter(|&heap| classes.is_rare(heap, values[heap].into())).count();
        split_classes.update(|count| count + usize::from((1..150).contains(&rare)));
        wide.update(|count| count + usize::from(rule.most_heaps() == 4));
        Ok(())
    });
    outcome.unwrap();
    assert!(wide.get() > 20 && split_classes.get() > 20, "{wide:?} {split_classes:?}");
}

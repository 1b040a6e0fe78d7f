//! The values would be right even if the plain engine did all the work, so these tests look at who did it.

use fearless_simd::Level;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::engine::tests::{SPARSE, by_definition, check, levels, nearly_nim};
use crate::error::Error;
use crate::games::spelling::code;
use crate::run::budget::Budget;
use crate::run::workers::Workers;

/// Also returns the looks at the clock, which count the work.
fn grown(rule: &str, len: usize, threads: usize) -> (SparseSpace, usize) {
    let (mut engine, mut looks) = (SparseSpace::new(&code::parse(rule).unwrap()), 0);
    let mut watcher = |_: usize, _: &Cells| {
        looks += 1;
        Ok(())
    };
    let (mut budget, mut workers) = (Budget::default(), Workers::eager(threads));
    engine.grow(&mut Cells::default(), len, &mut Job::new(&mut budget, &mut workers, &mut watcher)).unwrap();
    assert!(engine.tagged == len || engine.method == Method::Dense, "{rule}");
    (engine, looks)
}

#[test]
fn sparse_spaces_are_found_and_make_the_work_linear() {
    // The counts that `rare_values` gives, less the empty heap where that is rare.
    for (rule, rare_heaps) in [("0.161", 488), ("0.106", 15)] {
        let ((engine, looks), (_, half)) = (grown(rule, 200_000, 1), grown(rule, 100_000, 1));
        assert_eq!((engine.tagged, engine.rare_heaps.list.len()), (200_000, rare_heaps), "{rule}");
        assert!(!engine.learned[0].list.is_empty(), "{rule}");
        assert!(engine.quiet.counts.0 > 100_000, "{rule}");
        assert!(2 * looks < 5 * half, "{rule}: {half} looks, then {looks}");
    }
}

#[test]
fn anchors_widen_their_rows_as_the_values_rise_until_one_passes_8191() {
    for (width, len) in [(512, 552), (2_048, 2_088), (8_192, 8_340)] {
        let rule = nearly_nim(width - 160);
        let mut engine = SparseSpace {
            chosen_method: Some(Method::Anchors),
            ..SparseSpace::new(&code::parse(&rule).unwrap())
        };
        let (mut cells, mut budget, mut workers) = (Cells::default(), Budget::default(), Workers::eager(3));
        engine.grow(&mut cells, len, &mut Job::new(&mut budget, &mut workers, &mut |_, _| Ok(()))).unwrap();
        assert!((0..len).map(|heap| cells.get(heap)).eq(by_definition(&rule.parse().unwrap(), len)));
        assert!(cells.get(engine.plain_heaps) < width as u32 && cells.largest() >= width as u32);
        assert_eq!(engine.method == Method::Dense, width == 8_192);
    }
}

#[test]
fn heaps_beyond_the_width_get_the_values_of_the_plain_engine() {
    let values = |mut engine: Box<dyn Engine>| {
        let (mut cells, mut budget, mut workers) = (Cells::default(), Budget::default(), Workers::new(1));
        engine.grow(&mut cells, 900, &mut Job::new(&mut budget, &mut workers, &mut |_, _| Ok(()))).unwrap();
        (0..900).map(|heap| cells.get(heap)).collect::<Vec<u32>>()
    };
    let mut beyond = 0;
    for code in (0..512).map(|digits| code::parse(&format!("0.{digits:03o}")).unwrap()).filter(suits) {
        let expected = values(Box::new(Partitions::new(&code)));
        assert_eq!(
            values(Box::new(SparseSpace {
                beyond_width: 1,
                chosen_method: Some(Method::Anchors),
                ..SparseSpace::new(&code)
            })),
            expected,
            "{code:?}"
        );
        beyond += usize::from(expected.iter().any(|&value| value > 40));
    }
    assert!(beyond > 50, "only {beyond} codes got beyond");
}

#[test]
fn without_a_sparse_space_the_dense_method_is_chosen() {
    assert_eq!(grown("0.06", 20_000, 3).0.method, Method::Dense);
}

#[test]
fn the_plain_engine_takes_over_where_a_value_outgrows_the_dense_method() {
    let mut dense = Dense::new(Level::new());
    dense.widest = 128;
    let engine = SparseSpace::new(&code::parse("0.007").unwrap());
    let mut engine = SparseSpace { chosen_method: Some(Method::Dense), dense: Some(dense), ..engine };
    let (mut cells, mut budget, mut workers) = (Cells::default(), Budget::default(), Workers::new(1));
    for len in [1_000, 5_000, 6_000] {
        engine.grow(&mut cells, len, &mut Job::new(&mut budget, &mut workers, &mut |_, _| Ok(()))).unwrap();
        assert_eq!(cells.largest() >= 128, len > 1_000);
    }
    assert!((0..6_000).map(|heap| cells.get(heap)).eq(by_definition(&"0.007".parse().unwrap(), 6_000)));
}

#[test]
fn the_methods_give_the_values_of_the_generic_engine_however_they_take_turns() {
    let rules =
        prop_oneof!["[04]\\.[0-7]{1,3}[4-7]", "0\\.(007|06|164|346|0{5,20}7)", "(0|4!)\\.[0-3]{0,3}[4-7]!"];
    let methods = vec(select(&[Method::Anchors, Method::Dense][..]), 5);
    let cases = (rules, 200..7_000_usize, methods, select(levels()), select(&[1, 3][..]));
    let wanted = [("to anchors", 50), ("to dense", 50), ("unequal", 20), ("wide", 10)];
    check(120, &wanted, cases, |(rule, len, methods, level, threads)| {
        let (mut engine, mut cells) = (SparseSpace::new(&code::parse(&rule).unwrap()), Cells::default());
        let (mut budget, mut workers) = (Budget::default(), Workers::eager(threads));
        let mut watcher = |done: usize, _: &Cells| Err(Error::Cancelled { done: done as u64 });
        let mut job = Job::new(&mut budget, &mut workers, &mut watcher);
        job.level = level;
        let mut events = Vec::from_iter(engine.unequal.then_some("unequal"));
        for (fifths, method) in (1..).zip(methods) {
            let earlier = engine.method;
            engine.chosen_method = Some(method);
            while engine.grow(&mut cells, len * fifths / 5, &mut job).is_err() {}
            events.extend(match (earlier, engine.method) {
                (Method::Dense, Method::Anchors) if fifths > 1 => Some("to anchors"),
                (Method::Anchors, Method::Dense) => Some("to dense"),
                _ => None,
            });
        }
        assert!((0..len).map(|heap| cells.get(heap)).eq(by_definition(&rule.parse().unwrap(), len)));
        events.extend((cells.largest() >= 256).then_some("wide"));
        events
    });
}

#[test]
fn the_spine_gives_the_values_of_the_generic_engine_however_early_it_starts() {
    let rules = prop_oneof![3 => SPARSE, 1 => "0\\.[0-7]{1,3}[4-7]", 1 => "4!\\.[0-3]{1,2}"];
    let rules = rules.prop_filter("splits of one kind", |rule| suits(&code::parse(rule).unwrap()));
    let sizes = (0..3_usize, 0..10_u32, 0..12_u32);
    let cases = (rules, 500..6_000_usize, sizes, select(levels()), select(&[1, 3][..]));
    let wanted = [("spine", 60), ("stopped", 30), ("late rare heap", 10)];
    check(160, &wanted, cases, |(rule, len, (least, horizon, piece), level, threads)| {
        let code = code::parse(&rule).unwrap();
        let (mut engine, mut cells) = (SparseSpace::new(&code), Cells::default());
        engine.chosen_method = Some(Method::Anchors);
        (engine.quiet.least, engine.quiet.horizon, engine.quiet.piece) = (least, 3 << horizon, 1 << piece);
        let (mut budget, mut workers) = (Budget::default(), Workers::eager(threads));
        let mut watcher = |done: usize, _: &Cells| Err(Error::Cancelled { done: done as u64 });
        let mut job = Job::new(&mut budget, &mut workers, &mut watcher);
        job.level = level;
        let mut started = None;
        for stop in (1..=8).map(|eighths| len * eighths / 8) {
            while engine.grow(&mut cells, stop, &mut job).is_err() {}
            started = started.or((engine.quiet.counts.0 > 0).then_some(stop));
        }
        let values: Vec<u32> = (0..len).map(|heap| cells.get(heap)).collect();
        assert_eq!(values, by_definition(&rule.parse().unwrap(), len));
        let is_rare = |heap: usize| engine.tagging.rarity.is_rare(heap, values[heap]);
        let events = [
            (started.is_some(), "spine"),
            (engine.quiet.counts.1 > 0, "stopped"),
            (started.is_some_and(|started| (started..len).any(is_rare)), "late rare heap"),
        ];
        events.into_iter().filter_map(|(happened, event)| happened.then_some(event)).collect()
    });
}

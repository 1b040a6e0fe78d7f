//! Streams against tables and the generic engine, with every size made so small that each fallback runs.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::engine::tests::{SPARSE, by_definition, check, levels};
use crate::error::Error;
use crate::games::Ruleset;
use crate::period::report::Finding;
use crate::period::theorem::Theorem;
use crate::proof::ProvedPeriod;
use crate::replay::tuning::Tuning;
use crate::run::workers::Workers;

fn sparse() -> impl Strategy<Value = String> {
    prop_oneof![30 => SPARSE, 1 => "4!\\.0"]
}

/// What a stream takes at all.
const ANY: &str = "[04]\\.[0-7]{2,5}|(0|4!)\\.([0-3]|[4-7]!?){2,4}";

const WITHOUT_SPLITS: &str = "sub:[1-9],[1-9][0-9](,[1-9][0-9]{0,2}){1,4}/seed:[0-2](,[0-3]){5,9}|\
                              sub:[1-9][0-9]?(,[1-9][0-9]{0,2}){2,6}|0\\.0{0,40}[23](0{0,30}[0-3]){3,9}";

fn tiny() -> impl Strategy<Value = Tuning> {
    let sizes =
        (prop_oneof![3 => 1..40_usize, 1 => 64..200_usize], 0..8_u32, 2..12_usize, 0..12_u32, 0..13_u32);
    (select(levels()), sizes).prop_map(|(level, (horizon, spacing, waypoints, piece, segment))| Tuning {
        level,
        workers: Workers::eager,
        horizon,
        history: horizon << (piece % 4 * 3),
        spacing: 8 << spacing,
        waypoints,
        piece: 8 << piece,
        segment: 1 << segment,
        short: 0,
        past_late_rare: 0,
    })
}

fn threads() -> impl Strategy<Value = Options> {
    select(&[1, 3][..]).prop_map(|threads| Options::new().threads(threads))
}

fn game(rule: &str) -> Ruleset {
    rule.parse().unwrap()
}

fn stream(rule: &str, tuning: Tuning) -> GrundyTable<Ruleset> {
    tuned(GrundyTable::empty(game(rule)), tuning)
}

fn tuned(mut table: GrundyTable<Ruleset>, tuning: Tuning) -> GrundyTable<Ruleset> {
    table.core.tuning = tuning;
    table
}

/// Options that cancel the call at its `reports`th report.
fn cancelling(options: &Options, reports: u32) -> Options {
    let left = AtomicU32::new(reports);
    options.clone().on_progress(move |_| match left.fetch_sub(1, Ordering::Relaxed) {
        1 => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    })
}

/// Grows until it is cancelled, and returns whether it is done. The next call gets a little longer, so that even the
/// longest step ends.
fn grow_a_little(stream: &mut GrundyTable<Ruleset>, len: u64, options: &Options, reports: &mut u32) -> bool {
    *reports += 1 + *reports / 8;
    let outcome = stream.grow_until_periodic(len, &cancelling(options, *reports));
    assert!(matches!(outcome, Ok(_) | Err(Error::Cancelled { .. })), "{outcome:?}");
    outcome.is_ok()
}

/// Grows with many pauses, and names the fallbacks that show between them.
fn grow(stream: &mut GrundyTable<Ruleset>, len: u64, options: &Options) -> Vec<&'static str> {
    let (mut events, mut reports, mut is_done) = (Vec::new(), 0, false);
    while !is_done {
        let before = stream.core.store.course().cloned();
        is_done = grow_a_little(stream, len, options, &mut reports);
        let after = stream.core.store.course();
        let mut note = |happened: bool, event| events.extend(happened.then_some(event));
        note(after.is_some(), "stream");
        note(after.is_some_and(|after| after.spacing > stream.core.tuning.spacing), "thinned waypoints");
        note(after.is_some_and(|after| after.trail.ranking.has_parity()), "parity");
        match (before, after) {
            (Some(before), Some(after)) if before.trail.opening.len() == after.trail.opening.len() => {
                note(before.trail.ranking != after.trail.ranking, "top bit");
                note(before.depth < after.depth, "deep witness");
            }
            (Some(_), _) => note(stream.proof().is_none(), "late rare heap"),
            (None, _) => {}
        }
    }
    events
}

fn histogram(values: &Values<'_>) -> crate::Histogram {
    values.histogram(&Options::new()).unwrap()
}

fn table(rule: &str, len: u64) -> GrundyTable<Ruleset> {
    GrundyTable::new(game(rule), len).unwrap()
}

fn assert_agrees(stream: &GrundyTable<Ruleset>, table: &GrundyTable<Ruleset>) {
    let len = table.len();
    for heaps in [0..len, len / 3..len, len - len / 7..len - len / 9] {
        let (ours, theirs) = (stream.values_in(heaps.clone()).unwrap(), table.values_in(heaps).unwrap());
        assert_eq!(ours.clone().zip(theirs.clone()).position(|(ours, theirs)| ours != theirs), None);
        assert_eq!(ours.clone().count(), theirs.clone().count());
        assert_eq!(ours.summary(), theirs.summary());
        assert_eq!(histogram(&ours), histogram(&theirs));
        assert_eq!(ours.rare_values(), theirs.rare_values());
    }
}

#[test]
fn values_are_those_of_the_generic_engine() {
    let rules = prop_oneof![3 => sparse(), 2 => ANY, 1 => WITHOUT_SPLITS];
    let wanted = [("stream", 40), ("deep witness", 10), ("late rare heap", 10), ("parity", 5)];
    check(150, &wanted, (rules, 1..4_000_u64, tiny(), threads()), |(rule, len, tuning, options)| {
        let mut stream = stream(&rule, tuning);
        let events = grow(&mut stream, len, &options);
        let values: Vec<u32> = stream.values_in(..len).unwrap().map(|value| value.0 as u32).collect();
        assert_eq!(values, by_definition(&game(&rule), len as usize));
        events
    });
}

#[test]
fn values_and_statistics_are_those_of_a_table() {
    let wanted = [
        ("stream", 50),
        ("top bit", 10),
        ("deep witness", 30),
        ("late rare heap", 10),
        ("parity", 10),
        ("thinned waypoints", 30),
    ];
    let cases = (sparse(), 5_000..40_000_u64, tiny(), threads());
    check(80, &wanted, cases, |(rule, len, tuning, options)| {
        let mut stream = stream(&rule, tuning);
        let events = grow(&mut stream, len, &options);
        assert_agrees(&stream, &table(&rule, len));
        events
    });
}

/// These have rows of each width in the spine, nearest anchors at each distance, and shared and unshared splits.
#[test]
fn every_kernel_agrees_at_every_level() {
    let rules = ["0.106", "0.104", "0.454", "0.054", "0.167", "0.1156", "0.174", "0.7744", "4.404"];
    let sets = ["sub:2,50,97,301", "sub:5,7,311,400,777", "sub:40,41,99,702,1500", "sub:1..40,90..111,977"];
    let mut streamed = 0;
    for rule in rules.into_iter().chain(sets) {
        let table = table(rule, 60_000);
        for (level, threads) in levels().into_iter().flat_map(|level| [(level, 1), (level, 3)]) {
            let sizes = Tuning { horizon: 8_000, piece: 1 << 13, short: 0, ..Tuning::default() };
            let mut stream = stream(rule, Tuning { level, workers: Workers::eager, ..sizes });
            stream.grow_until_periodic(60_000, &Options::new().threads(threads)).unwrap();
            assert_agrees(&stream, &table);
            streamed += usize::from(stream.core.store.course().is_some());
        }
    }
    assert!(streamed >= 9 * 2 * levels().len(), "{streamed}");
}

#[test]
fn a_new_top_bit_changes_the_mask() {
    // In 0.1712, the value 32 first occurs at heap 33,135,006.
    let (mut stream, options) = (GrundyTable::empty(game("0.1712")), Options::new());
    let mut masks = Vec::new();
    for len in [33_135_006, 33_135_007] {
        stream.grow_until_periodic(len, &options).unwrap();
        masks.push(stream.core.store.course().and_then(|course| course.trail.ranking.0).unwrap().mask);
    }
    assert_eq!((masks, stream.value(33_135_006).unwrap()), (vec![0x1f, 0x3f], Nimber(32)));
}

/// Games that a small stream proves, or observes.
fn periodic() -> impl Strategy<Value = String> {
    prop_oneof!["0\\.(156|356|644|165|127|16|45|055|56)", WITHOUT_SPLITS]
}

#[test]
fn periods_and_exceptions_are_those_of_a_table() {
    let wanted = [("sparse-space", 8), ("window", 10), ("unproved", 3)];
    let cases = (periodic(), prop_oneof![1..40_000_u64, Just(300_000)], tiny(), threads());
    check(70, &wanted, cases, |(rule, len, tuning, options)| {
        let (mut stream, mut table) = (stream(&rule, tuning), GrundyTable::empty(game(&rule)));
        stream.grow_until_periodic(len, &options).unwrap();
        let ours = stream.period_report();
        // The criterion may prove what a table of that length cannot.
        table
            .core
            .store_until_periodic(&table.game, if ours.theorem().is_some() { 3 * len } else { len }, &options)
            .unwrap();
        let theirs = table.period_report();
        assert_eq!(
            (ours.pattern(), ours.theorem().is_some()),
            (theirs.pattern(), theirs.theorem().is_some())
        );
        assert_eq!((ours.exception_count, &ours.exceptions), (theirs.exception_count, &theirs.exceptions));
        assert!(ours.heaps <= len);
        if ours.theorem().is_some() {
            let far = u64::MAX - 100..u64::MAX;
            assert!(stream.values_in(far.clone()).unwrap().eq(table.values_in(far).unwrap()));
            let (ours, theirs) = (stream.values_in(..1 << 50).unwrap(), table.values_in(..1 << 50).unwrap());
            assert_eq!((ours.summary(), histogram(&ours)), (theirs.summary(), histogram(&theirs)));
        }
        match ours.finding {
            _ if stream.core.store.course().is_none() => vec![],
            Finding::Proved(_, Theorem::SparseSpace) => vec!["sparse-space"],
            Finding::Proved(..) => vec!["window"],
            _ => vec!["unproved"],
        }
    });
}

#[test]
fn values_moves_and_certificates_are_those_of_a_table() {
    let heap = || prop_oneof![0..300_u64, 0..100_000_u64, any::<u64>()];
    let cases = (periodic(), tiny(), proptest::collection::vec([heap(), heap()], 6));
    let wanted =
        [("replayed move", 15), ("all moves", 10), ("sparse-space", 8), ("window", 10), ("waypoints", 20)];
    check(60, &wanted[..if cfg!(feature = "serde") { 5 } else { 2 }], cases, |(rule, tuning, sums)| {
        let mut stream = stream(&rule, tuning);
        stream.grow_until_periodic(300_000, &Options::new()).unwrap();
        let Some(ours) = stream.proof() else { return vec![] };
        let mut table = GrundyTable::empty(game(&rule));
        table.core.store_until_periodic(&table.game, 1 << 20, &Options::new()).unwrap();
        let (theirs, is_streamed, mut events) =
            (table.proof().unwrap(), stream.core.store.course().is_some(), Vec::new());
        #[cfg(feature = "serde")]
        events.extend(certify(&stream, &ours));
        for sum in sums {
            assert_eq!(ours.value(sum[0]), theirs.value(sum[0]));
            let found = ours.winning_move(&sum);
            assert_eq!(found, stream.winning_move(&sum).unwrap());
            assert_eq!(found.is_some(), theirs.value(sum[0]) != theirs.value(sum[1]));
            let after = found.as_ref().map_or(Ok(sum.to_vec()), |found| found.try_apply(&sum));
            assert!(after.ok().is_none_or(|after| theirs.value_of_sum(&after) == Nimber::ZERO));
            events.extend((found.is_some() && is_streamed).then_some("replayed move"));
            if let Ok(all) = theirs.winning_moves(&sum) {
                assert_eq!(ours.winning_moves(&sum).unwrap(), all);
                assert!(found.is_none_or(|found| all.contains(&found)));
                events.extend((all.len() > 1 && is_streamed).then_some("all moves"));
            }
        }
        events
    });
}

#[test]
fn moves_without_a_proof_are_those_of_a_table() {
    let cases = (sparse(), 5_000..20_000_u64, tiny(), proptest::collection::vec([0..5_000_u64, 0..5_000], 4));
    check(30, &[("replayed move", 20)], cases, |(rule, len, tuning, sums)| {
        let (mut stream, table, mut events) = (stream(&rule, tuning), table(&rule, len), Vec::new());
        stream.grow_until_periodic(len, &Options::new()).unwrap();
        for sum in sums.into_iter().map(|[near, far]| [near, len - 1 - far]) {
            let (found, all) = (stream.winning_move(&sum).unwrap(), table.winning_moves(&sum).unwrap());
            assert!(found.as_ref().map_or(all.is_empty(), |found| all.contains(found)));
            assert_eq!(stream.winning_moves(&sum).unwrap(), all);
            events
                .extend((found.is_some() && stream.core.store.course().is_some()).then_some("replayed move"));
        }
        events
    });
}

/// The sparse-space criterion needs a witness for each heap from the preperiod plus the reach on.
#[test]
fn a_proof_rests_on_an_audited_period() {
    check(40, &[("sparse-space", 15)], ("0\\.(156|356|644|165|127|45|055)", tiny()), |(rule, tuning)| {
        let mut stream = stream(&rule, tuning);
        stream.grow_until_periodic(300_000, &Options::new()).unwrap();
        let Some((course, proof)) = stream.core.store.course().zip(stream.core.argument()) else {
            return vec![];
        };
        assert!(course.len() >= course.trail.opening.len() + proof.shape.period);
        vec!["sparse-space"]
    });
}

/// The checker must accept the certificate, and it must load with or without its digest.
#[cfg(feature = "serde")]
fn certify(stream: &GrundyTable<Ruleset>, proof: &ProvedPeriod) -> Vec<&'static str> {
    let (tuning, options) = (stream.core.tuning, Options::new());
    let whole = serde_json::json!(proof.certificate_under(&tuning, &options).unwrap());
    let theirs = grundy_verify::Certificate::read(whole.to_string()).unwrap();
    let coverage = theirs.check(grundy_verify::Selection::default()).unwrap();
    assert!(coverage.is_complete());

    let (file, mut bare) = (tempfile::NamedTempFile::new().unwrap(), whole.clone());
    bare.as_object_mut().unwrap().remove("digest").unwrap();
    for text in [&whole, &bare] {
        std::fs::write(&file, text.to_string()).unwrap();
        let loaded = ProvedPeriod::load(&file, &options).unwrap();
        for heap in [0, proof.preperiod(), proof.preperiod() + proof.period() / 2, u64::MAX] {
            assert_eq!(loaded.value(heap), stream.value(heap).unwrap());
        }
    }
    let theorem = match proof.theorem() {
        Theorem::SparseSpace => "sparse-space",
        Theorem::Window if stream.core.store.course().is_some() => "window",
        _ => "table",
    };
    [theorem].into_iter().chain((coverage.segments > 1).then_some("waypoints")).collect()
}

/// Opens the checkpoint anew after each pause, and counts the pauses of a course.
fn resumed(
    rule: &str,
    len: u64,
    tuning: Tuning,
    path: &Path,
    mut reports: u32,
) -> (GrundyTable<Ruleset>, usize) {
    let (options, mut stops) = (Options::new().threads(2), 0);
    loop {
        let mut stream =
            tuned(GrundyTable::resume(game(rule), path, Duration::MAX, &options).unwrap(), tuning);
        if grow_a_little(&mut stream, len, &options, &mut reports) {
            return (stream, stops);
        }
        stops += usize::from(stream.core.store.course().is_some());
    }
}

#[test]
fn a_run_that_is_stopped_and_resumed_ends_as_one_that_is_not() {
    let cases = (prop_oneof![sparse(), periodic()], 10_000..60_000_u64, tiny(), 1..20_u32);
    check(40, &[("stopped stream", 15), ("certificate", 3)], cases, |(rule, len, tuning, every)| {
        let (folder, options) = (tempfile::tempdir().unwrap(), Options::new());
        let path = folder.path().join("run");
        let ((ours, stops), mut plain) = (resumed(&rule, len, tuning, &path, every), stream(&rule, tuning));
        plain.grow_until_periodic(len, &options).unwrap();
        assert_agrees(&ours, &table(&rule, len));
        assert_eq!(ours.period_report(), plain.period_report());
        let proofs = [&ours, &plain].map(GrundyTable::proof);
        #[cfg(feature = "serde")]
        {
            let file =
                |proof: &ProvedPeriod| serde_json::json!(proof.certificate_under(&tuning, &options).unwrap());
            assert_eq!(proofs[0].as_ref().map(file), proofs[1].as_ref().map(file));
        }
        let (was_stopped, heaps) = (stops > 2 && ours.core.store.course().is_some(), ours.len());

        // The file goes on with stored values.
        drop(ours);
        let mut table = GrundyTable::resume(game(&rule), &path, Duration::MAX, &options).unwrap();
        assert!(table.len() >= heaps);
        table.grow(heaps.max(len) + 100, &options).unwrap();
        drop(table);
        let table = GrundyTable::load(game(&rule), &path, &options).unwrap();
        assert!(table.values().eq(self::table(&rule, table.len()).values()));
        assert!(table.len() >= len + 100);
        let events = [(was_stopped, "stopped stream"), (was_stopped && proofs[0].is_some(), "certificate")];
        events.into_iter().filter_map(|(happened, event)| happened.then_some(event)).collect()
    });
}

//! Every tuned engine against the generic one: at each SIMD level, on one thread and several, however the growth
//! is sliced, and with the engine rebuilt from the cells on the way.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Debug;

use fearless_simd::Level;
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner};

use super::job::Job;
use super::sets::layers::Layers;
use super::{cells_for, generic::Definition, nondivisor, nontotient, primes, select, sparse_space};
use crate::cells::Cells;
use crate::error::Error;
use crate::game::spec_of;
use crate::games::{Ruleset, Subtraction};
use crate::run::budget::Budget;
use crate::run::workers::Workers;
use crate::spec::Spec;

pub(crate) fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best];
    #[cfg(target_arch = "x86_64")]
    {
        levels.extend(best.as_avx512().and(best.as_avx2()).map(Level::Avx2));
        levels.extend(best.as_sse4_2().map(Level::Sse4_2));
        levels.extend(best.as_sse2().map(Level::Sse2));
    }
    levels
}

/// Codes whose rare heaps soon thin out, with and without parity, and with one split or several.
pub(crate) const SPARSE: &str = "0\\.(106|104|454|054|1156|1345|156|1712|1776|3154|3172|3357|3516|356|3564|5242|7005|7146|7566|7724|\
                 1075|1526|3746|7102|7764|10[46]!|45!4|35!6|7!005)";

/// Any test's case. With one type for all, proptest's runner is compiled only once.
trait Case: Any + Debug {}

impl<T: Any + Debug> Case for T {}

/// The body names what occurred in its case, and each of `wanted` must occur in at least so many.
pub(crate) fn check<S: Strategy + 'static>(
    cases: u32,
    wanted: &[(&str, usize)],
    strategy: S,
    test: impl Fn(S::Value) -> Vec<&'static str>,
) {
    let config = ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    };
    let seen = RefCell::new(BTreeMap::<&str, usize>::new());
    let strategy = strategy.prop_map(|case| Box::new(case) as Box<dyn Case>).boxed();
    let counted: &dyn Fn(Box<dyn Case>) -> _ = &|case| {
        let mut events = test(*<Box<dyn Any>>::downcast(case).unwrap());
        events.sort_unstable();
        events.dedup();
        events.into_iter().for_each(|event| *seen.borrow_mut().entry(event).or_default() += 1);
        Ok(())
    };
    TestRunner::new(ProptestConfig { max_shrink_iters: 10, ..config }).run(&strategy, counted).unwrap();
    let seen = seen.into_inner();
    assert!(wanted.iter().all(|(event, least)| seen.get(event) >= Some(least)), "{seen:?}");
}

fn values(cells: &Cells) -> Vec<u32> {
    (0..cells.len()).map(|heap| cells.get(heap)).collect()
}

pub(crate) fn by_definition(game: &Ruleset, len: usize) -> Vec<u32> {
    // Starting an infinite set anew for each heap would take most of the time.
    let game = &match game {
        Ruleset::Subtraction(set) => {
            let members = set.members().take_while(|&taken| taken < len as u64);
            Subtraction::new(members.chain([u64::MAX])).unwrap().into()
        }
        other => other.clone(),
    };
    let mut cells = Cells::default();
    let (mut budget, mut workers, mut watcher) =
        (Budget::default(), Workers::new(1), |_: usize, _: &Cells| Ok(()));
    game.grow(&mut cells, len, &mut 0, &mut Job::new(&mut budget, &mut workers, &mut watcher)).unwrap();
    values(&cells)
}

/// Stops at each cut, given in thousandths of the length, and there perhaps drops the engine. Unless there are no
/// cuts, it is also cancelled whenever it looks at the clock.
fn tuned(game: &Ruleset, len: usize, cuts: &[(usize, bool)], level: Level, threads: usize) -> Vec<u32> {
    let spec = spec_of(&game).unwrap();
    let (mut cells, mut engine) = (cells_for(Some(&spec)), select(&spec));
    let (mut budget, mut workers) = (Budget::default(), Workers::eager(threads));
    let mut watcher = |done: usize, _: &Cells| {
        if cuts.is_empty() { Ok(()) } else { Err(Error::Cancelled { done: done as u64 }) }
    };
    let mut job = Job::new(&mut budget, &mut workers, &mut watcher);
    job.level = level;
    for &(cut, drops_engine) in cuts.iter().chain(&[(1000, false)]) {
        let stop = (len * cut / 1000).max(cells.len());
        while let Err(error) = engine.grow(&mut cells, stop, &mut job) {
            assert!(matches!(error, Error::Cancelled { .. }), "{error}");
        }
        if drops_engine {
            engine = select(&spec);
        }
    }
    values(&cells)
}

/// Returns the largest value.
fn assert_engine_is_exact(rule: &str, len: usize, cuts: &[(usize, bool)]) -> u32 {
    let game: Ruleset = rule.parse().unwrap();
    let expected = by_definition(&game, len);
    for (level, cuts) in levels().into_iter().map(|level| (level, cuts)).chain([(Level::new(), &[][..])]) {
        for threads in [1, 3] {
            let found = tuned(&game, len, cuts, level, threads);
            let wrong = (0..=len).find(|&heap| found.get(heap) != expected.get(heap));
            assert_eq!(
                wrong, None,
                "{rule:.60} to {len} at {level:?} on {threads} thread(s), cut at {cuts:?}"
            );
        }
    }
    expected.into_iter().max().unwrap_or(0)
}

fn cuts() -> impl Strategy<Value = Vec<(usize, bool)>> {
    vec((0..1000_usize, any::<bool>()), 0..6)
}

fn list(members: impl IntoIterator<Item = u64>) -> String {
    members.into_iter().map(|member| member.to_string()).collect::<Vec<_>>().join(",")
}

const FIXED_CUTS: [(usize, bool); 3] = [(333, false), (500, true), (901, true)];

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn octal_codes(rule in "[04]\\.[0-7]{1,5}", len in 0..2_500_usize, cuts in cuts()) {
        assert_engine_is_exact(&rule, len, &cuts);
    }

    #[test]
    fn long_octal_codes(rule in "0\\.([0-3]{10,30}[4-7]){1,3}[0-3]{0,9}", len in 0..1_500_usize, cuts in cuts()) {
        assert_engine_is_exact(&rule, len, &cuts);
    }

    #[test]
    fn codes_with_unequal_splits(rule in "(0|4!)\\.([0-3]|[4-7]!){1,4}", len in 0..2_000_usize, cuts in cuts()) {
        assert_engine_is_exact(&rule, len, &cuts);
    }

    #[test]
    fn codes_with_up_to_four_parts(rule in "[048CGKOS]!?\\.([0-9A-V]!?){1,3}", len in 0..90_usize, cuts in cuts()) {
        assert_engine_is_exact(&rule, len, &cuts);
    }

    #[test]
    fn hexadecimal_codes(rule in "[048C]!?\\.([0-9A-F]!?){1,3}", len in 0..300_usize, cuts in cuts()) {
        assert_engine_is_exact(&rule, len, &cuts);
    }

    #[test]
    fn repeating_codes(rule in "[04]\\.[0-9]{0,3}\\[([0-9A-B]!?){1,3}\\]", len in 0..100_usize, cuts in cuts()) {
        assert_engine_is_exact(&rule, len, &cuts);
    }

    #[test]
    fn small_sets(set in btree_set(1..200_u64, 1..64), len in 0..2_000_usize, cuts in cuts()) {
        assert_engine_is_exact(&format!("sub:{}", list(set)), len, &cuts);
    }

    #[test]
    fn large_sets(set in btree_set(1..30_000_u64, 64..90), len in 0..80_000_usize, cuts in cuts()) {
        assert_engine_is_exact(&format!("sub:{}", list(set)), len, &cuts);
    }

    #[test]
    fn sets_of_runs(runs in vec((1..900_u64, 64..400_u64), 1..4), len in 0..3_000_usize, cuts in cuts()) {
        let members = runs.into_iter().flat_map(|(first, count)| first..first + count);
        assert_engine_is_exact(&format!("sub:{}", list(members)), len, &cuts);
    }

    #[test]
    fn all_but_games(set in btree_set(1..40_u64, 1..8), len in 0..1_500_usize, cuts in cuts()) {
        assert_engine_is_exact(&format!("allbut:{}", list(set)), len, &cuts);
    }

    #[test]
    fn named_games(
        rule in "sub:(squares|cubes|triangular|fibonacci|factorials|powers-of-2|primes)|nondivisor|nontotient",
        len in 0..3_000_usize,
        cuts in cuts(),
    ) {
        assert_engine_is_exact(&rule, len, &cuts);
    }
}

#[test]
fn every_engine_at_the_shortest_lengths() {
    for rule in [
        "nontotient",
        "nondivisor",
        "sub:primes",
        "sub:squares",
        "sub:2,3",
        "sub:1..99",
        "nim",
        "0.6",
        "0.F6",
    ] {
        for len in 0..12 {
            assert_engine_is_exact(rule, len, &FIXED_CUTS);
        }
    }
}

#[test]
fn sparse_spaces_with_parity_and_with_late_rare_heaps() {
    for rule in ["0.106", "0.104", "0.127", "0.6", "0.161", "0.376", "4!.0"] {
        assert_engine_is_exact(rule, 7_000, &FIXED_CUTS);
    }
}

#[test]
fn codes_with_and_without_a_sparse_space_across_a_widening_of_cells() {
    for (rule, len) in [("0.007", 9_500), ("0.774", 4_000), ("0.37777777", 2_000)] {
        assert!(assert_engine_is_exact(rule, len, &FIXED_CUTS) > 255);
    }
}

#[test]
fn codes_whose_rare_heaps_grow_too_many() {
    // The engine's own tests show that it has turned to the dense method by this length.
    assert_engine_is_exact("0.06", 22_000, &[(950, true)]);
}

/// Nim as far as the code goes. The splits then keep the values rising, while the sparse-space engine has the heaps.
pub(crate) fn nearly_nim(digits: usize) -> String {
    format!("0.{}{}", "3".repeat(digits - 200), "7".repeat(200))
}

#[test]
fn dense_rows_widen_as_the_values_rise() {
    for width in [512, 2_048] {
        assert!(assert_engine_is_exact(&nearly_nim(width - 160), width + 40, &[(990, true)]) >= width as u32);
    }
}

#[test]
fn the_dense_method_takes_over_when_a_value_passes_8191() {
    for digits in [8_032, 8_200] {
        let game: Ruleset = nearly_nim(digits).parse().unwrap();
        let expected = by_definition(&game, 8_340);
        // The shorter code passes it after the engine's own heaps begin, and the longer one before.
        let passed = expected.iter().position(|&value| value > 8_191).unwrap();
        assert_eq!(passed > digits + sparse_space::PLAIN_HEAPS, digits < 8_191);
        for (cuts, threads) in [(&[][..], 1), (&[(995, true)][..], 3)] {
            assert!(tuned(&game, expected.len(), cuts, Level::new(), threads) == expected);
        }
    }
}

#[test]
fn layers_across_their_tiles() {
    assert_engine_is_exact("sub:squares", 140_000, &FIXED_CUTS);
}

#[test]
fn primes_across_their_tiles() {
    assert_engine_is_exact("sub:primes", 3 * primes::TILE + 500, &FIXED_CUTS);
}

#[test]
fn nontotient_across_its_segments() {
    assert_engine_is_exact("nontotient", 2 * nontotient::SEGMENT_LEN + 500, &FIXED_CUTS);
}

#[test]
fn nondivisor_across_its_segments() {
    assert_engine_is_exact("nondivisor", 4 * nondivisor::SEGMENT_LEN + 500, &FIXED_CUTS);
}

#[test]
fn zeros_alone_are_the_zeros_of_the_values() {
    for rule in ["sub:squares", "sub:cubes", "sub:fibonacci"] {
        let Ok(Ruleset::Subtraction(game)) = rule.parse() else { unreachable!() };
        let values = by_definition(&game.clone().into(), 140_000);
        let expected: Vec<u64> = (0..140_000).filter(|&heap| values[heap as usize] == 0).collect();
        for threads in [1, 3] {
            let (mut budget, mut workers, mut watcher) =
                (Budget::default(), Workers::eager(threads), |_: usize, _: &Cells| Ok(()));
            let job = &mut Job::new(&mut budget, &mut workers, &mut watcher);
            let zeros = Layers::new(game.0.members()).zeros(|_| 140_000, job).unwrap();
            assert_eq!(zeros.iter().collect::<Vec<_>>(), expected, "{rule}");
        }
    }
}

/// A rule for each engine, and for each side of the limits between them.
const CHOICES: [(&str, &str); 12] = [
    ("0.161", "SparseSpace"),
    ("4!.0", "SparseSpace"),
    ("4!.7", "Partitions"),
    ("0.[7]", "Partitions"),
    ("sub:1..63", "Word"),
    ("sub:1..64", "Runs"),
    ("sub:1..60,70,80,90,99", "Layers"),
    ("sub:squares", "Layers"),
    ("sub:primes", "Primes"),
    ("allbut:2", "Runs"),
    ("nondivisor", "Nondivisor"),
    ("nontotient", "Nontotient"),
];

fn spec(rule: &str) -> Spec {
    spec_of(&rule.parse::<Ruleset>().unwrap()).unwrap()
}

/// Otherwise a fault in the choice would leave an engine untested, and every value still right.
#[test]
fn each_rule_gets_the_engine_meant_for_it() {
    for (rule, engine) in CHOICES {
        assert!(select(&spec(rule)).name().ends_with(engine), "{rule}");
        assert_engine_is_exact(rule, 300, &FIXED_CUTS);
    }
}

/// The estimate refuses a table before any work, so too high a one would refuse what fits.
#[test]
fn the_least_memory_of_each_engine_is_a_close_lower_bound() {
    let lengths = [
        ("0.161", 99_000),
        ("sub:1,2", 99_000),
        ("sub:squares", 300_000),
        ("sub:primes", 99_000),
        ("nondivisor", 990_000),
        ("nim", 200),
        ("nim", 9_000),
        ("nim", 99_000),
        ("allbut:1..7", 99_000),
        ("0.B", 3_000),
    ];
    for (rule, len) in lengths {
        let (mut cells, mut engine) = (cells_for(Some(&spec(rule))), select(&spec(rule)));
        let least = u64::from(engine.bits_per_heap(len)) * len / 8;
        let (mut budget, mut workers, mut watcher) =
            (Budget::default(), Workers::new(1), |_: usize, _: &Cells| Ok(()));
        cells.reserve(len as usize, &mut budget).unwrap();
        engine
            .grow(&mut cells, len as usize, &mut Job::new(&mut budget, &mut workers, &mut watcher))
            .unwrap();
        assert!(
            (least..2 * least).contains(&budget.used()),
            "{rule}: {} bytes against {least}",
            budget.used()
        );
    }
}

#[test]
fn every_engine_can_be_stopped_and_meets_a_deadline_at_the_same_heap_each_time() {
    for (rule, _) in CHOICES {
        let heaps_done = |steps: u64| {
            let (mut cells, mut looks) = (cells_for(Some(&spec(rule))), 0);
            let mut watcher = |_: usize, _: &Cells| {
                looks += 1;
                Ok(())
            };
            let (mut budget, mut workers) = (Budget::default(), Workers::new(1));
            let mut job = Job::new(&mut budget, &mut workers, &mut watcher);
            job.deadline = Some((steps, Error::Cancelled { done: 0 }));
            let outcome = select(&spec(rule)).grow(&mut cells, 4_000_000, &mut job);
            assert!(matches!(outcome, Err(Error::Cancelled { .. })) && (1..=64).contains(&looks), "{rule}");
            cells.len()
        };
        assert!(
            heaps_done(1 << 20) == heaps_done(1 << 20) && heaps_done(1 << 20) < heaps_done(1 << 23),
            "{rule}"
        );
    }
}

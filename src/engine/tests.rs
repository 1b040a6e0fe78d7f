//! Every tuned engine against the generic one: at each SIMD level, on one thread and several, however the growth
//! is sliced, and with the engine rebuilt from the cells on the way.

use fearless_simd::Level;
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::layers::Layers;
use super::{Job, cells_for, generic, select};
use crate::cells::Cells;
use crate::error::Error;
use crate::game::{Game, Seal};
use crate::games::Ruleset;
use crate::run::budget::Budget;
use crate::run::workers::Workers;

fn levels() -> Vec<Level> {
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

fn values(cells: &Cells) -> Vec<u32> {
    (0..cells.len()).map(|heap| cells.get(heap)).collect()
}

fn by_definition(game: &Ruleset, len: usize) -> Vec<u32> {
    let mut cells = Cells::default();
    let (mut budget, mut workers, mut watcher) =
        (Budget::default(), Workers::new(1), |_: usize, _: &Cells| Ok(()));
    generic::grow(game, &mut cells, len, &mut 0, &mut Job::new(&mut budget, &mut workers, &mut watcher))
        .unwrap();
    values(&cells)
}

/// Stops at each cut, given in thousandths of the length, and there perhaps drops the engine. It is also cancelled
/// whenever it looks at the clock.
fn tuned(game: &Ruleset, len: usize, cuts: &[(usize, bool)], level: Level, threads: usize) -> Vec<u32> {
    let spec = game.spec(Seal).unwrap();
    let (mut cells, mut engine) = (cells_for(Some(&spec)), select(&spec));
    let (mut budget, mut workers) = (Budget::default(), Workers::eager(threads));
    let mut watcher = |done: usize, _: &Cells| Err(Error::Cancelled { done: done as u64 });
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

fn assert_engine_is_exact(rule: &str, len: usize, cuts: &[(usize, bool)]) {
    let game: Ruleset = rule.parse().unwrap();
    let expected = by_definition(&game, len);
    for level in levels() {
        for threads in [1, 3] {
            let found = tuned(&game, len, cuts, level, threads);
            let wrong = (0..len).find(|&heap| found.get(heap) != expected.get(heap));
            assert_eq!(wrong, None, "{rule} to {len} at {level:?} on {threads} thread(s)");
        }
    }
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
        (0..12).for_each(|len| assert_engine_is_exact(rule, len, &FIXED_CUTS));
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
        assert!(by_definition(&rule.parse().unwrap(), len).into_iter().max() > Some(255));
        assert_engine_is_exact(rule, len, &FIXED_CUTS);
    }
}

#[test]
fn values_too_large_for_the_sparse_space_go_to_the_plain_engine() {
    // Nearly Nim, so the values rise with the heaps and pass 8,191.
    let game: Ruleset = format!("0.{}7", "3".repeat(8_300)).parse().unwrap();
    let expected = by_definition(&game, 9_000);
    assert!(expected.iter().max() > Some(&8_191));
    assert_eq!(tuned(&game, 9_000, &FIXED_CUTS, Level::new(), 1), expected);
}

#[test]
fn sieves_across_their_segments() {
    for (rule, len) in
        [("sub:squares", 140_000), ("sub:primes", 12_000), ("nontotient", 40_000), ("nondivisor", 34_000)]
    {
        assert_engine_is_exact(rule, len, &FIXED_CUTS);
    }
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
            let zeros = Layers::new(game.0.members()).zeros(140_000, job).unwrap();
            assert_eq!(zeros.iter().collect::<Vec<_>>(), expected, "{rule}");
        }
    }
}

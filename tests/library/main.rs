//! The library, through its public API.

mod arithmetic;
#[cfg(feature = "serde")]
mod certificates;
mod checkpoints;
mod classics;
mod cousins;
mod faults;
mod files;
mod graphs;
mod grids;
mod guesses;
mod layers;
mod maps;
mod misere;
mod moves;
mod nimbers;
mod own_games;
mod periods;
mod published;
mod rules;
#[cfg(feature = "serde")]
mod serialized;
mod states;
mod statistics;
mod streams;
mod sweeps;
mod variants;

use std::any::Any;
use std::cell::Cell;
use std::fmt::Debug;
use std::path::{Path, PathBuf};

use grundy::{Game, GrundyTable, Moves, Ruleset};
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed, TestCaseError, TestRunner};

/// Hides a built-in game's rule, so that it runs on the generic engine and nothing is proved or copied.
#[derive(Clone, Debug)]
struct Plain(Ruleset);

impl Game for Plain {
    type Position = u64;

    fn moves(&self, heap: &u64, moves: &mut impl Moves<u64>) {
        self.0.moves(heap, moves);
    }
}

fn game(rule: &str) -> Ruleset {
    rule.parse().unwrap()
}

/// A file that a release wrote.
fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

fn table(rule: &str, len: u64) -> GrundyTable<Ruleset> {
    GrundyTable::new(game(rule), len).unwrap()
}

fn numbers<G>(table: &GrundyTable<G>) -> Vec<u64> {
    table.values().map(u64::from).collect()
}

fn outcome_report(table: &GrundyTable<Ruleset>) -> grundy::PeriodReport {
    table.clone().search_outcome_period(table.len(), &grundy::Options::new()).unwrap()
}

fn by_definition(rule: &str, len: u64) -> Vec<u64> {
    numbers(&GrundyTable::new(Plain(game(rule)), len).unwrap())
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Any test's case. With one type for all, proptest's runner is compiled only once.
trait Case: Any + Debug {}

impl<T: Any + Debug> Case for T {}

/// A property test whose body says whether its case was an interesting one. At least `least` must be.
fn check<S: Strategy + 'static>(
    cases: u32,
    least: u32,
    strategy: S,
    test: impl Fn(S::Value) -> Result<bool, TestCaseError>,
) {
    let interesting = Cell::new(0);
    let counted: &dyn Fn(Box<dyn Case>) -> _ = &|case| {
        let counts = test(*<Box<dyn Any>>::downcast(case).unwrap())?;
        interesting.set(interesting.get() + u32::from(counts));
        Ok(())
    };
    let strategy = strategy.prop_map(|case| Box::new(case) as Box<dyn Case>).boxed();
    TestRunner::new(seeded(cases)).run(&strategy, counted).unwrap();
    assert!(interesting.get() >= least, "only {} of {cases} cases were interesting", interesting.get());
}

/// Rules that soon prove a period, of every kind that can.
const PROVABLE: &str = "0\\.[0-3]{1,5}|0\\.(77|07|137|4|17|52|53|54|57|71|75|15|26|34|35)|4\\.(0|3|12)|0\\.(5!|7!1|1A|3B|33G)|\
                        sub:[1-9](,1?[1-9]){0,3}|allbut:[1-9](,1?[1-9]){0,2}|nim|\
                        4\\.\\[3\\]|0\\.\\[(17|04|30|10|301)\\]|4\\.6\\[53\\]|0\\.3F";

/// Rules of every family.
const ANY_RULE: &str = "[04]\\.[0-7]{1,3}|[048C]!?\\.([0-9A-V]!?){1,2}|[04]\\.[0-7]?\\[[0-7]{1,2}\\]|sub:[1-9](,1?[1-9]){0,3}|\
                        allbut:[1-9](,1?[1-9]){0,2}|sub:(squares|primes|fibonacci)|nondivisor|nontotient";

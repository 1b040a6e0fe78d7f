//! Criterion benchmarks of the mex, each engine and a sweep. Each checks its answer before it is timed.

use std::hint::black_box;
use std::ops::ControlFlow;
use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use grundy::{
    Finding, Game, GrundyTable, Heap, Moves, Nimber, Options, Ruleset, Subtraction, Sweep, Zeros, mex,
};

/// Hides a built-in game's rule, so that it runs on the generic engine.
struct Plain<'a>(&'a Ruleset);

impl Game for Plain<'_> {
    type Position = u64;

    fn moves(&self, heap: &u64, moves: &mut impl Moves<u64>) {
        self.0.moves(heap, moves);
    }
}

fn table<G: Game<Position: Heap>>(game: G, len: u64) -> GrundyTable<G> {
    let mut table = GrundyTable::empty(game);
    table.grow(len, &Options::new().threads(1)).unwrap();
    table
}

/// The last few values must each be the mex of their options. A wrong value spreads to those after it.
fn assert_obeys_the_definition(table: &GrundyTable<impl Game<Position = u64>>) {
    for heap in table.len() - 8..table.len() {
        let mut options: Vec<Nimber> = Vec::new();
        table.game().moves(&heap, &mut |parts: &[u64]| options.push(table.value_of_sum(parts).unwrap()));
        assert_eq!(table.get(heap), Some(mex(options)));
    }
}

fn minimum_excluded(criterion: &mut Criterion) {
    for count in [16_u64, 1_024, 65_536] {
        // An odd multiplier permutes the values below a power of two.
        let values: Vec<u64> = (0..count).map(|value| value * 40_503 % count).collect();
        assert_eq!(mex(values.iter().copied()), Nimber(count));
        criterion.bench_function(&format!("mex/{count}"), |timer| {
            timer.iter(|| mex(black_box(&values).iter().copied()))
        });
    }
}

fn engines(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("engines");
    for (engine, rule, len, checked) in [
        ("sparse space", "0.161", 200_000, 5_000),
        ("sparse space with parity", "0.106", 1_000_000, 5_000),
        ("no sparse space", "0.007", 20_000, 5_000),
        ("unequal splits", "4!.0", 100_000, 5_000),
        ("partitions", "0.28", 1_500, 300),
        ("window", "sub:2,16,61,75,77", 1_000_000, 5_000),
        ("runs", "allbut:4,9,26,30", 1_000_000, 5_000),
        ("layers", "sub:squares", 250_000, 50_000),
        ("primes", "sub:primes", 1_000_000, 5_000),
        ("nondivisor", "nondivisor", 1_000_000, 5_000),
        ("nontotient", "nontotient", 1_000_000, 50_000),
    ] {
        let game: Ruleset = rule.parse().unwrap();
        let tuned = table(&game, len);
        assert_eq!(tuned.values().first_difference(table(Plain(&game), checked).values()), None, "{rule}");
        assert_obeys_the_definition(&tuned);
        group
            .throughput(Throughput::Elements(len))
            .bench_function(engine, |timer| timer.iter(|| table(&game, len)));
    }

    let officers: Ruleset = "0.6".parse().unwrap();
    assert_obeys_the_definition(&table(Plain(&officers), 5_000));
    group.throughput(Throughput::Elements(5_000));
    group.bench_function("generic", |timer| timer.iter(|| table(Plain(&officers), 5_000)));

    let zeros = |len: u64| Zeros::new(Subtraction::squares(), len, &Options::new().threads(1)).unwrap();
    assert!(zeros(250_000).iter().eq(table(Subtraction::squares(), 250_000).values().zeros()));
    group
        .throughput(Throughput::Elements(1 << 22))
        .bench_function("zeros", |timer| timer.iter(|| zeros(1 << 22)));
}

fn sweep(criterion: &mut Criterion) {
    let longest_period = || {
        let mut longest = 0;
        let sweep = Sweep::new("subsets:20".parse().unwrap(), 100_000).run(&Options::new(), |record| {
            let Finding::Proved(pattern, _) = record.report.unwrap().finding else {
                panic!("{}", record.rule)
            };
            longest = pattern.period().max(longest);
            ControlFlow::Continue(())
        });
        sweep.map(|()| longest).unwrap()
    };
    // OEIS A389690(20).
    criterion.bench_function("sweep subsets:20", |timer| timer.iter(|| assert_eq!(longest_period(), 1_178)));
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_secs(1));
    targets = minimum_excluded, engines, sweep
}
criterion_main!(benches);

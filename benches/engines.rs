//! Criterion benchmarks of the mex, each engine, periods, maps, moves and a sweep. Each checks its answer before it is timed.

use std::hint::black_box;
use std::ops::ControlFlow;
use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use grundy::{
    Finding, Game, GrundyMap, GrundyTable, Heap, Moves, Natural, Nimber, ObservedPeriod, Options,
    ProvedPeriod, Ruleset, Subtraction, Sweep, Zeros, from_fn, mex,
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

/// Where the generic engine could mark a heap's options, for values below 512.
trait Marks: Default {
    fn mark(&mut self, value: usize);
    fn mex(&self) -> usize;
}

struct Bytes([bool; 512]);

#[derive(Default)]
struct Bits([u64; 8]);

impl Default for Bytes {
    fn default() -> Self {
        Self([false; _])
    }
}

impl Marks for Bytes {
    fn mark(&mut self, value: usize) {
        self.0[value] = true;
    }

    fn mex(&self) -> usize {
        self.0.iter().take_while(|&&is_marked| is_marked).count()
    }
}

impl Marks for Bits {
    fn mark(&mut self, value: usize) {
        self.0[value / 64] |= 1 << (value % 64);
    }

    fn mex(&self) -> usize {
        let full = self.0.iter().take_while(|&&word| word == u64::MAX).count();
        64 * full + self.0[full].trailing_ones() as usize
    }
}

/// The generic engine's loop.
fn marked<M: Marks>(game: &impl Game<Position = usize>, len: usize) -> Vec<u16> {
    let mut values: Vec<u16> = Vec::with_capacity(len);
    for heap in 0..len {
        let mut marks = M::default();
        game.moves(&heap, &mut |parts: &[usize]| {
            marks.mark(parts.iter().fold(0, |sum, &part| sum ^ values[part]).into())
        });
        values.push(marks.mex() as u16);
    }
    values
}

/// Why that engine marks bytes: it is to go back to the bitset if that comes within a tenth of them.
fn marks(criterion: &mut Criterion) {
    fn both(criterion: &mut Criterion, name: &str, game: impl Game<Position = usize>, len: usize) {
        let expected = table(&game, len as u64).values().map(|value| value.0 as u16).collect::<Vec<_>>();
        assert!(marked::<Bytes>(&game, len) == expected && marked::<Bits>(&game, len) == expected);
        criterion.bench_function(&format!("marks/{name}/bytes"), |timer| {
            timer.iter(|| marked::<Bytes>(&game, len))
        });
        criterion
            .bench_function(&format!("marks/{name}/bits"), |timer| timer.iter(|| marked::<Bits>(&game, len)));
    }
    let squares = |heap: usize| (1..heap.isqrt() + 1).map(move |root| [heap - root * root]);
    let unequal_splits = |heap: usize| (1..heap.div_ceil(2)).map(move |part| [part, heap - part]);
    both(criterion, "squares", from_fn(squares), 100_000);
    both(criterion, "splits", from_fn(unequal_splits), 10_000);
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

fn periods(criterion: &mut Criterion) {
    // A clone has not searched yet. The period of 0.16 is from Flammenkamp's tables.
    let (periodic, open) = (
        table("0.16".parse::<Ruleset>().unwrap(), 520_000),
        table("0.161".parse::<Ruleset>().unwrap(), 520_000),
    );
    criterion.bench_function("period/proved", |timer| {
        timer.iter(|| assert_eq!(periodic.clone().proved_period().unwrap().period(), 149_459))
    });
    criterion.bench_function("period/none", |timer| {
        timer.iter(|| assert_eq!(open.clone().period_report().pattern(), None))
    });
    let nearly_constant: Vec<bool> = (0..1_000_000).map(|index| index == 950_000).collect();
    criterion.bench_function("period/two-way", |timer| {
        timer.iter(|| assert_eq!(ObservedPeriod::find(black_box(&nearly_constant)), None))
    });
}

fn maps(criterion: &mut Criterion) {
    for (rule, heap) in [("sub:squares", 20_000), ("nim", 1_000), ("0.6", 1_000), ("sub:1", 200_000)] {
        let game: Ruleset = rule.parse().unwrap();
        let expected = table(&game, heap + 1).get(heap);
        criterion.bench_function(&format!("map/{rule}"), |timer| {
            timer.iter(|| assert_eq!(GrundyMap::new(&game).value(&heap).ok(), expected))
        });
    }
}

fn moves(criterion: &mut Criterion) {
    let kayles: Ruleset = "0.77".parse().unwrap();
    let (held, proof) = (table(&kayles, 100_001), ProvedPeriod::find(&kayles, 1_000).unwrap().unwrap());
    let huge: [Natural; 2] = ["10^1000".parse().unwrap(), 7.into()];
    assert_eq!(held.winning_moves(&[100_000]).unwrap(), proof.winning_moves(&[100_000]).unwrap());
    assert_eq!(proof.value_of_sum(&proof.winning_move(&huge).unwrap().apply(&huge)), Nimber::ZERO);
    criterion.bench_function("moves/one, in a table", |timer| {
        timer.iter(|| held.winning_move(black_box(&[100_000, 7])))
    });
    criterion.bench_function("moves/all, in a table", |timer| {
        timer.iter(|| held.winning_moves(black_box(&[100_000])))
    });
    criterion.bench_function("moves/one, through a proof", |timer| {
        timer.iter(|| proof.winning_move(black_box(&huge)))
    });
    criterion.bench_function("moves/all, through a proof", |timer| {
        timer.iter(|| proof.winning_moves(black_box(&[100_000])))
    });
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
    targets = minimum_excluded, marks, engines, periods, maps, moves, sweep
}
criterion_main!(benches);

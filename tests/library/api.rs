//! Every public signature. Each is a promise to callers: add to this file, and never change what is in it.
#![allow(clippy::type_complexity)]

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::iter::{FusedIterator, Sum};
use std::num::NonZero;
use std::ops::{Add, AddAssign, BitXor, BitXorAssign, ControlFlow, Range};
use std::path::PathBuf;
use std::rc::Rc;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use grundy::*;

type Table = GrundyTable<Ruleset>;
type Map = GrundyMap<Ruleset>;
type Closure = fn(u64) -> Vec<[u64; 1]>;

/// Compiles only if each type has the bounds.
macro_rules! implement {
    ($($kind:ty),+ : $($bounds:tt)+) => {{
        fn check<T: $($bounds)+>() {}
        $(check::<$kind>();)+
    }};
}

fn yields<T>(_: impl Iterator<Item = T> + Send + Sync) {}

#[test]
fn types_have_their_traits() {
    implement!(
        Table, Map, Options, Progress, Nimber, Natural, Values<'static>, Zeros, Terms, Alignment, Difference, Move<u64>,
        ProvedPeriod, ProvedArithmeticPeriod, ObservedPeriod, ObservedArithmeticPeriod, PeriodReport, Finding, Pattern,
        Theorem, Summary, Histogram, RareValues, NamedGame, CheckpointFault, SubtractionSequence, FromFn<u64, Closure>
        : Clone + Debug + Send + Sync
    );
    implement!(Family, Sweep, SweepRecord, Error: Debug + Send + Sync);
    implement!(
        Ruleset, Octal, TakeAndBreak, Subtraction, AllBut, Nondivisor, Nontotient
        : Game<Position = u64> + FromStr<Err = Error> + Display + Debug + Clone + Eq + Hash + Send + Sync + Into<Ruleset>
    );
    implement!(&Octal, &mut Octal, Box<Octal>, Rc<Octal>, Arc<Octal>, SubtractionSequence, FromFn<u64, Closure>: Game<Position = u64>);
    implement!(Octal: Into<TakeAndBreak>);
    implement!(u32, u64, usize: Heap);
    implement!(fn(&[u8]) -> (): Moves<u8>);
    implement!(Nimber: Copy + Default + Ord + Hash + Display + From<u64> + Into<u64> + Sum + for<'a> Sum<&'a Nimber>);
    implement!(Nimber: Add<Output = Nimber> + AddAssign + BitXor<Output = Nimber> + BitXorAssign);
    implement!(Natural: Default + Ord + Hash + Display + From<u64> + FromStr<Err = Error>);
    implement!(Progress, Finding, Pattern, Theorem, Summary, RareValues, Alignment, Difference, NamedGame: Copy + Eq);
    implement!(PeriodReport, ObservedPeriod, ObservedArithmeticPeriod, Histogram, Terms, Move<u64>, CheckpointFault: Eq);
    implement!(Options, Alignment, Summary, Histogram, Nondivisor, Nontotient: Default);
    implement!(Error, CheckpointFault: std::error::Error);
    implement!(Theorem: Display);
    implement!(Values<'static>: FusedIterator<Item = Nimber>);
    implement!(Family: Iterator<Item = Result<String>> + FromStr<Err = Error> + FromIterator<Ruleset> + FromIterator<&'static str>);
}

#[test]
fn games_and_options_have_their_signatures() {
    let _: fn(Vec<u64>) -> Nimber = mex;
    let _: fn(Closure) -> FromFn<u64, Closure> = from_fn;
    let _: fn(&Octal, &u64, &mut fn(&[u64])) = Game::moves;
    let _: (fn(&mut fn(&[u8]), &[u8]), fn(&mut fn(&[u8]), u8)) = (Moves::to_sum, Moves::to);
    let _: (Nimber, fn(u64) -> Nimber) = (Nimber::ZERO, Nimber);
    let _: fn(&Natural) -> Option<u64> = Natural::to_u64;
    let _: fn() -> &'static [NamedGame] = Ruleset::named;
    let _: fn(&str) -> Result<Ruleset> = Ruleset::resolve;
    let _: fn(Vec<u64>) -> Result<Subtraction> = Subtraction::new;
    let _: fn(PathBuf) -> Result<Subtraction> = Subtraction::from_file;
    let _: [fn() -> Subtraction; 7] = [
        Subtraction::squares,
        Subtraction::cubes,
        Subtraction::triangular,
        Subtraction::fibonacci,
        Subtraction::factorials,
        Subtraction::primes,
        Subtraction::powers_of_two,
    ];
    let _: fn(Vec<u64>) -> SubtractionSequence = SubtractionSequence::new;
    let _: fn(Vec<u64>) -> Result<AllBut> = AllBut::new;
    let _ = |set: &Subtraction, all_but: &AllBut| {
        (yields::<u64>(set.members()), yields::<u64>(all_but.excluded()))
    };
    let _ = |a, b, c, d, e, f| {
        [
            Ruleset::Octal(a),
            Ruleset::TakeAndBreak(b),
            Ruleset::Subtraction(c),
            Ruleset::AllBut(d),
            Ruleset::Nondivisor(e),
            Ruleset::Nontotient(f),
        ]
    };
    let _: fn() -> Options = Options::new;
    let _: fn(Options, usize) -> Options = Options::threads;
    let _: fn(Options, u64) -> Options = Options::memory_limit;
    let _: fn(Options, fn(Progress) -> ControlFlow<()>) -> Options = Options::on_progress;
}

#[test]
fn tables_and_maps_have_their_signatures() {
    let _: fn(Ruleset, u64) -> Result<Table> = Table::new;
    let _: fn(Ruleset) -> Table = Table::empty;
    let _: fn(&mut Table, u64, &Options) -> Result<()> = Table::grow;
    let _: [fn(&mut Table, u64, &Options) -> Result<bool>; 2] =
        [Table::grow_until_periodic, Table::grow_until_outcomes_periodic];
    let _: (fn(&Table) -> &Ruleset, fn(&Table) -> u64, fn(&Table) -> bool) =
        (Table::game, Table::len, Table::is_empty);
    let _: fn(&Table, u64) -> Option<Nimber> = Table::get;
    let _: fn(&Table) -> Values<'_> = Table::values;
    let _: fn(&Table, Range<u64>) -> Result<Values<'_>> = Table::values_in;
    let _: fn(&Table) -> Option<ProvedPeriod> = Table::proved_period;
    let _: fn(&Table) -> Option<ProvedArithmeticPeriod> = Table::proved_arithmetic_period;
    let _: fn(&Table) -> Option<ObservedPeriod> = Table::observed_period;
    let _: fn(&Table) -> Option<ObservedArithmeticPeriod> = Table::observed_arithmetic_period;
    let _: [fn(&Table) -> PeriodReport; 2] = [Table::period_report, Table::outcome_report];
    let _: fn(&Table, &[u64]) -> Result<Nimber> = Table::value_of_sum;
    let _: fn(&Table, &[u64]) -> Result<Option<Move<u64>>> = Table::winning_move;
    let _: fn(&Table, &[u64]) -> Result<Vec<Move<u64>>> = Table::winning_moves;
    let _: fn(&Table, &[u64], Nimber) -> Result<Option<Move<u64>>> = Table::move_to;
    let _: fn(&Table, PathBuf) -> Result<()> = Table::save;
    let _: fn(Ruleset, PathBuf, &Options) -> Result<Table> = Table::load;
    let _: fn(Ruleset, PathBuf, Duration, &Options) -> Result<Table> = Table::resume;

    let _: (fn(Ruleset) -> Map, fn(Ruleset, &Options) -> Map) = (Map::new, Map::with_options);
    let _: (fn(&Map) -> &Ruleset, fn(&Map) -> u64, fn(&Map) -> bool) = (Map::game, Map::len, Map::is_empty);
    let _: fn(&Map, &u64) -> Option<Nimber> = Map::get;
    let _: fn(&mut Map, &u64) -> Result<Nimber> = Map::value;
    let _: fn(&mut Map, &[u64]) -> Result<Nimber> = Map::value_of_sum;
    let _: fn(&mut Map, &[u64]) -> Result<Option<Move<u64>>> = Map::winning_move;
    let _: fn(&mut Map, &[u64]) -> Result<Vec<Move<u64>>> = Map::winning_moves;
    let _: fn(&mut Map, &[u64], Nimber) -> Result<Option<Move<u64>>> = Map::move_to;
    let _: fn(&Move<u8>, &[u8]) -> Vec<u8> = Move::apply;
}

#[test]
fn periods_have_their_signatures() {
    macro_rules! proved {
        ($($kind:ty),*) => {$(
            let _: [fn(&$kind) -> u64; 3] = [<$kind>::preperiod, <$kind>::period, <$kind>::heaps];
            let _: fn(&$kind) -> Theorem = <$kind>::theorem;
            let _: fn(&$kind, u64) -> Nimber = <$kind>::value;
            let _: fn(&$kind, Range<u64>) -> Values<'_> = <$kind>::values_in;
            let _: fn(&$kind, &[u64]) -> Nimber = <$kind>::value_of_sum;
            let _: fn(&$kind, &[u64]) -> Option<Move<u64>> = <$kind>::winning_move;
            let _: fn(&$kind, &[u64]) -> Result<Vec<Move<u64>>> = <$kind>::winning_moves;
            let _: fn(&$kind, &[u64], Nimber) -> Option<Move<u64>> = <$kind>::move_to;
            let _: fn(&$kind, &[Natural]) -> Natural = <$kind>::large_value;
            let _: fn(&$kind, &[Natural]) -> Option<Move<Natural>> = <$kind>::large_winning_move;
            let _: fn(&$kind, &[Natural]) -> Result<Vec<Move<Natural>>> = <$kind>::large_winning_moves;
            let _ = |period: &$kind| yields::<u64>(period.exceptions());
        )*};
    }
    proved!(ProvedPeriod, ProvedArithmeticPeriod);
    let _: fn(&ProvedArithmeticPeriod) -> u64 = ProvedArithmeticPeriod::saltus;
    let _: fn(&[String]) -> Option<ObservedPeriod> = ObservedPeriod::find;
    let _: [fn(&ObservedPeriod) -> u64; 2] = [ObservedPeriod::preperiod, ObservedPeriod::period];
    let _: fn(&[Nimber]) -> Option<ObservedArithmeticPeriod> = ObservedArithmeticPeriod::find;
    let _: [fn(&ObservedArithmeticPeriod) -> u64; 3] = [
        ObservedArithmeticPeriod::preperiod,
        ObservedArithmeticPeriod::period,
        ObservedArithmeticPeriod::saltus,
    ];
    let _ = |plain: &ObservedPeriod, rising: &ObservedArithmeticPeriod| {
        (yields::<u64>(plain.exceptions()), yields::<u64>(rising.exceptions()))
    };
    let _: [fn(Pattern) -> u64; 3] = [Pattern::preperiod, Pattern::period, Pattern::saltus];
    let _ = |pattern: Pattern| {
        [Finding::Proved(pattern, Theorem::GuySmith), Finding::Observed(pattern), Finding::Nothing]
    };
    let _ = [Theorem::Window, Theorem::AllBut];
    let _ = |pattern: Pattern| -> [u64; 3] {
        match pattern {
            Pattern::Plain { preperiod, period, .. } => [preperiod, period, 0],
            Pattern::Arithmetic { preperiod, period, saltus, .. } => [preperiod, period, saltus],
            _ => [0; 3],
        }
    };
}

#[test]
fn statistics_files_and_sweeps_have_their_signatures() {
    type Range = Values<'static>;
    let _: fn(Range, NonZero<u64>) -> Range = Range::every;
    let _: fn(&Range) -> Summary = Range::summary;
    let _: fn(&Range, &Options) -> Result<Histogram> = Range::histogram;
    let _: fn(&Range) -> Option<RareValues> = Range::rare_values;
    let _: fn(Range, Values<'_>) -> Option<u64> = Range::first_difference;
    let _ = |a: Range, b: Range, c: Range| {
        (
            yields::<(u64, Nimber)>(a.with_heaps()),
            yields::<(u64, Nimber)>(b.records()),
            yields::<u64>(c.zeros()),
        )
    };
    let _: (fn(Ruleset, u64, &Options) -> Result<Zeros>, fn(&Zeros) -> u64) = (Zeros::new, Zeros::count);
    let _ = |zeros: &Zeros| yields::<u64>(zeros.iter());

    let _: fn(Vec<u8>, Range, u64) -> io::Result<()> = write_bfile;
    let _: [fn(Vec<u8>, Values<'_>) -> io::Result<()>; 2] = [write_csv, write_npy];
    let _: (fn(PathBuf) -> Result<Terms>, fn(io::Empty, PathBuf) -> Result<Terms>) =
        (Terms::from_file, Terms::from_reader);
    let _: (fn(&Terms) -> u64, fn(&Terms) -> &[u64]) = (Terms::offset, Terms::as_slice);
    let _: fn(&Terms, &mut Table, Alignment, &Options) -> Result<Option<Difference>> = Terms::compare;
    let _: fn(&Terms, Vec<u64>) -> Option<Difference> = Terms::compare_with;
    let _: fn(&Terms, &mut Table, &Options) -> Result<Option<Alignment>> = Terms::find_alignment;
    let _: (fn(NonZero<u64>, i64) -> Alignment, fn(Alignment, u64) -> Option<u64>) =
        (Alignment::new, Alignment::heap);

    let _: (fn(PathBuf) -> Result<Family>, fn(io::Empty, PathBuf) -> Result<Family>) =
        (Family::from_file, Family::from_reader);
    let _: fn(Family, u64, u64) -> Result<Family> = Family::shard;
    let _: (fn(Family, u64) -> Sweep, fn(Sweep) -> Sweep) = (Sweep::new, Sweep::outcomes);
    let _: fn(Sweep, &Options, fn(SweepRecord) -> ControlFlow<()>) -> Result<()> = Sweep::run;
}

#[test]
fn results_and_errors_have_their_fields() {
    macro_rules! fields {
        ($kind:ty : $($variant:ident)::+ { $($field:ident: $type:ty),* }) => {
            #[allow(irrefutable_let_patterns)]
            let _ = |value: $kind| if let $($variant)::+ { $($field,)* .. } = value { $(let _: $type = $field;)* };
        };
    }
    fields!(Progress: Progress { done: u64, total: Option<u64>, elapsed: Duration });
    fields!(Move<u8>: Move { index: usize, from: u8, to: Vec<u8> });
    fields!(NamedGame: NamedGame { name: &str, rule: &str, oeis: Option<&str> });
    fields!(PeriodReport: PeriodReport { finding: Finding, exception_count: u64, exceptions: Vec<u64>, heaps: u64 });
    fields!(Summary: Summary { heaps: u128, sum: u128, max: Nimber, max_at: Option<u64>, zeros: u128, last_zero: Option<u64> });
    fields!(Histogram: Histogram { counts: Vec<u128>, first: Vec<Option<u64>> });
    fields!(RareValues: RareValues { mask: u64, parity: Option<u64>, count: u128, last: Option<u64> });
    fields!(Alignment: Alignment { step: NonZero<u64>, shift: i64 });
    fields!(Difference: Difference { index: u64, term: u64, expected: Option<u64> });
    fields!(SweepRecord: SweepRecord { rule: String, report: Result<PeriodReport> });
    fields!(Error: Error::InvalidRule { rule: String, reason: String });
    fields!(Error: Error::AmbiguousRule { rule: String, readings: Vec<String> });
    fields!(Error: Error::InvalidNumber { text: String, reason: String });
    fields!(Error: Error::InvalidArgument { reason: String });
    fields!(Error: Error::InvalidFile { path: PathBuf, line: Option<u64>, reason: String });
    fields!(Error: Error::MoveDoesNotShrink { heap: u64, part: u64 });
    fields!(Error: Error::Cycle { moves: u64 });
    fields!(Error: Error::BeyondTable { heap: u64, len: u64 });
    fields!(Error: Error::OutOfMemory { needed: u128, limit: Option<u64> });
    fields!(Error: Error::LimitExceeded { what: &str, limit: u64 });
    fields!(Error: Error::Cancelled { done: u64 });
    fields!(Error: Error::Checkpoint { path: PathBuf, fault: CheckpointFault });
    fields!(Error: Error::Io { path: PathBuf, cause: io::Error });
    use CheckpointFault::*;
    let _ = [NotACheckpoint, Damaged(""), OtherGame(String::new()), NewerVersion(2_u32), InUse];
}

#[test]
fn the_short_ways_have_their_signatures() {
    implement!(Pattern, Finding, PeriodReport, ObservedPeriod, ObservedArithmeticPeriod: Hash);
    implement!(&'static Map: IntoIterator<Item = (&'static u64, Nimber)>);
    let _: (fn(&[u8]) -> Result<Octal>, fn(&Octal) -> Vec<u8>) = (Octal::from_digits, Octal::digits);
    let _: fn(&str) -> Result<(Ruleset, Vec<Natural>)> = Ruleset::resolve_with_omissions;
    let _: fn(&str) -> Option<&std::path::Path> = Ruleset::file_in;
    let _: fn(&Table, u64) -> Result<Nimber> = Table::value;
    let _: fn(&Table, &[Natural]) -> Result<Natural> = Table::large_value;
    let _: fn(&Table, &[Natural]) -> Result<Option<Move<Natural>>> = Table::large_winning_move;
    let _: fn(&Table, &[Natural], &Options) -> Result<Vec<Move<Natural>>> = Table::large_winning_moves;
    let _: [fn(&Table) -> bool; 2] = [Table::can_prove_period, Table::has_locked_checkpoint];
    let _: fn(&mut Table, u64) -> Result<()> = Table::truncate;
    let _: fn(&mut Table, u64, &Options) -> Result<Zeros> = Table::first_zeros;
    let _: fn(Ruleset, u64, &Options) -> Result<Zeros> = Zeros::first;
    let _ = |map: &Map| yields::<(&u64, Nimber)>(map.iter());
    let _: fn(Ruleset, u64) -> Result<Option<ProvedPeriod>> = ProvedPeriod::find;
    let _: fn(Ruleset, u64) -> Result<Option<ProvedArithmeticPeriod>> = ProvedArithmeticPeriod::find;
    let _: (fn(&PeriodReport) -> Option<Pattern>, fn(Finding) -> &'static str) =
        (PeriodReport::pattern, Finding::status);
    let _: fn(&Values<'static>) -> Result<Vec<u64>> = Values::to_vec;
    let _: fn(Vec<Ruleset>, u64, &Options, fn(Table) -> u8) -> Result<Vec<u8>> = Sweep::map;
    let _: (fn(Terms, u64) -> Result<Terms>, fn(&Terms) -> NonZero<u64>) = (Terms::with_offset, Terms::step);
    let _: fn(Vec<u64>) -> String = Terms::data_line;
    let _: fn(&Terms, &Table) -> Option<(Alignment, u64)> = Terms::suggest_alignment;
    let _ = |terms: &Terms, table: &mut Table| {
        yields::<Difference>(terms.differences_from([0_u64]));
        terms.differences(table, Alignment::default(), &Options::new()).map(yields::<Difference>)
    };
    let _ = |record: SweepRecord| -> (Option<PathBuf>, Vec<Natural>) { (record.file, record.omitted) };
    let _ = |error: Error| -> [u64; 2] {
        if let Error::TooFewZeros { found, heaps, .. } = error { [found, heaps] } else { [0; 2] }
    };
}

#[test]
#[cfg(feature = "serde")]
fn rules_and_results_are_data() {
    implement!(
        Ruleset, Octal, TakeAndBreak, Subtraction, AllBut, Nondivisor, Nontotient, Nimber, Natural, Pattern, Theorem,
        Summary, Histogram, RareValues, Move<u64>, Alignment, Difference
        : serde::Serialize + serde::de::DeserializeOwned
    );
    implement!(PeriodReport, SweepRecord, NamedGame, Values<'static>: serde::Serialize);
}

#[test]
fn streams_and_certificates_have_their_signatures() {
    use grundy::stream::Certificate;
    type Stream = grundy::stream::Stream<Ruleset>;

    implement!(Stream: Debug + Send + Sync);
    implement!(Certificate: Clone + Debug + Send + Sync);
    let _: fn(Ruleset, u64, &Options) -> Result<Option<Certificate>> = stream::prove;
    let _: fn(Ruleset) -> Stream = Stream::new;
    let _: fn(Ruleset, PathBuf, Duration, &Options) -> Result<Stream> = Stream::resume;
    let _: [fn(&Stream) -> bool; 2] = [Stream::has_locked_checkpoint, Stream::is_empty];
    let _: (fn(&Stream) -> &Ruleset, fn(&Stream) -> u64) = (Stream::game, Stream::len);
    let _: fn(&Stream, u64) -> Result<Nimber> = Stream::value;
    let _: fn(&Stream, &[Natural]) -> Result<Natural> = Stream::large_value;
    let _: fn(&Stream) -> Values<'_> = Stream::values;
    let _: fn(&Stream, Range<u64>) -> Result<Values<'_>> = Stream::values_in;
    let _: fn(&mut Stream, u64, &Options) -> Result<bool> = Stream::grow_until_periodic;
    let _: fn(&mut Stream, u64) -> Result<()> = Stream::truncate;
    let _: fn(&mut Stream, u64, &Options) -> Result<Zeros> = Stream::first_zeros;
    let _: fn(&Stream, &Options) -> Result<PeriodReport> = Stream::period_report;
    let _: fn(&Stream) -> Option<Pattern> = Stream::proved_pattern;
    let _: fn(&Stream, &Options) -> Result<Option<Certificate>> = Stream::certificate;

    let _: (fn(&Certificate) -> &Ruleset, fn(&Certificate) -> Theorem) =
        (Certificate::rule, Certificate::theorem);
    let _: [fn(&Certificate) -> u64; 2] = [Certificate::preperiod, Certificate::period];
    let _: fn(&Certificate, u64) -> Result<Nimber> = Certificate::value;
    let _: fn(&Certificate, &[u64]) -> Result<Option<Move<u64>>> = Certificate::winning_move;
    let _: fn(&Certificate, &[Natural]) -> Result<Natural> = Certificate::large_value;
    let _: fn(&Certificate, &[Natural]) -> Result<Option<Move<Natural>>> = Certificate::large_winning_move;
    let _: fn(&Certificate, &[Natural], &Options) -> Result<Vec<Move<Natural>>> =
        Certificate::large_winning_moves;
    #[cfg(feature = "serde")]
    {
        implement!(Certificate: serde::Serialize);
        let _: fn(PathBuf, &Options) -> Result<Certificate> = Certificate::load;
    }

    let _ = Theorem::SparseSpace;
    let _ =
        |report: PeriodReport| -> (bool, Option<Theorem>) { (report.is_count_complete, report.theorem()) };
    let _ = |error: Error| -> Option<(u64, u128, Option<u64>)> {
        if let Error::OutgrownAt { heap, needed, limit, .. } = error {
            Some((heap, needed, limit))
        } else {
            None
        }
    };
}

#[test]
fn cousins_families_and_the_automaton_have_their_signatures() {
    let _: fn(&Octal) -> (Octal, u64) = Octal::standard_form;
    let _: fn(&TakeAndBreak) -> (TakeAndBreak, u64) = TakeAndBreak::standard_form;
    let _: fn(&Ruleset) -> Option<(Ruleset, u64)> = Ruleset::standard_form;
    let _: fn(&Ruleset) -> Vec<String> = Ruleset::moves_in_words;
    let _: fn(&Table) -> Vec<Theorem> = Table::theorems;
    let _: fn(u64, u64) -> Result<Family> = Family::subsets;
    let _: fn(&str, u64) -> Result<Family> = Family::linear;
    let _: fn(Family) -> Family = Family::distinct;
    let _ = Theorem::Automaton;
    let _ = |report: PeriodReport| -> (bool, Option<(Pattern, u64)>) { (report.gave_up, report.refuted) };
    let _ = |record: SweepRecord| -> (Option<Summary>, Option<RareValues>, Option<(Ruleset, u64)>) {
        (record.summary, record.rare, record.standard)
    };
}

#[test]
fn variants_grids_and_the_field_have_their_signatures() {
    use grundy::grid::{GrundyGrid, Pair, Rules};
    use grundy::variants::{ByResidue, ByValue, Earlier, Expansion, Seeded, Splits};
    type Grid = GrundyGrid<Rules>;
    type Played = Result<Option<Move<[u64; 2]>>>;

    implement!(Seeded, ByResidue, Splits, ByValue, Expansion, Rules, Grid: Clone + Debug + Send + Sync);
    implement!(Seeded, ByResidue: Eq + Hash + Display + FromStr + Into<Ruleset>);
    implement!(Seeded, ByResidue, Splits, ByValue: Game<Position = u64>);
    implement!([u32; 2], [u64; 2], [usize; 2], (u32, u32), (u64, u64), (usize, usize): Pair);
    implement!(Nimber: std::ops::Mul + std::ops::Div + std::ops::MulAssign + std::ops::DivAssign + std::iter::Product);
    let _: fn(&Subtraction, Vec<u64>) -> Result<Seeded> = Subtraction::with_seed;
    let _: fn(Vec<Octal>) -> Result<ByResidue> = ByResidue::new;
    let _: fn(Octal, fn(u64, u64) -> bool) -> Result<Splits> = Splits::new;
    let _: fn(fn(u64, &mut Earlier)) -> ByValue = ByValue::new;
    let _: fn(&mut Earlier, u64) -> Nimber = Earlier::value;
    let _: fn(&mut Earlier, Range<u64>) -> Nimber = Earlier::sum;
    let _: fn(&mut Earlier, Nimber) = Earlier::move_to;
    let _: fn(&mut fn(&[u64]), Nimber) = Moves::<u64>::to_value;
    let _ = |found: Move<u64>| -> Nimber { found.to_value };
    let _: fn(Seeded) -> Ruleset = Ruleset::Seeded;
    let _: fn(ByResidue) -> Ruleset = Ruleset::ByResidue;
    let _: fn(&ByResidue) -> Vec<Ruleset> = ByResidue::codes;

    let _: fn(&ProvedPeriod, &Options) -> Result<Expansion> = ProvedPeriod::expansion;
    let _: [fn(&Expansion) -> u64; 2] = [Expansion::preperiod, Expansion::period];
    let _ =
        |expansion: &Expansion| -> (bool, Option<u64>) { (expansion.contains(1), expansion.iter().next()) };

    let _: fn() -> Rules = Rules::new;
    let _: [fn(Rules, u64, u64) -> Rules; 2] = [Rules::ray, Rules::step];
    let _: fn(Rules, [u64; 2]) -> Result<Grid> = Grid::new;
    let _: fn(Rules, [u64; 2], &Options) -> Result<Grid> = Grid::with_options;
    let _: (fn(&Grid) -> &Rules, fn(&Grid) -> [u64; 2]) = (Grid::game, Grid::size);
    let _: fn(&Grid, [u64; 2]) -> Option<Nimber> = Grid::get;
    let _: fn(&Grid, &[[u64; 2]]) -> Result<Nimber> = Grid::value_of_sum;
    let _: fn(&Grid, &[[u64; 2]]) -> Played = Grid::winning_move;
    let _: fn(&Grid, &[[u64; 2]], Nimber) -> Played = Grid::move_to;
    let _: fn(&Grid, &[[u64; 2]]) -> Result<Vec<Move<[u64; 2]>>> = Grid::winning_moves;
    let _: fn(&Grid, u64) -> Option<ObservedArithmeticPeriod> = Grid::observed_row_period;
    let _: fn(&Grid, Vec<u8>) -> std::io::Result<()> = Grid::write_npy;
    let _ = |grid: &Grid| -> (Option<[u64; 2]>, Option<Nimber>, Option<Nimber>) {
        (grid.zeros().next(), grid.values().next(), grid.row(0).and_then(|mut row| row.next()))
    };
    let _ = |error: Error| -> Option<[[u64; 2]; 2]> {
        if let Error::MoveLeavesGrid { from, to, .. } = error { Some([from, to]) } else { None }
    };

    let _: [fn(Nimber) -> Nimber; 1] = [Nimber::sqrt];
    let _: (fn(Nimber, u64) -> Nimber, fn(Nimber) -> Option<Nimber>) = (Nimber::pow, Nimber::inverse);
    let _: (fn(Nimber, Nimber) -> Option<Nimber>, Nimber) = (Nimber::checked_div, Nimber::ONE);
}

#[test]
fn misere_play_has_its_signatures() {
    use grundy::misere::{Element, Genera, Genus, Limit, Limits, Outcome, Overview, Record, Status};
    type Quotient = grundy::misere::Quotient<Ruleset>;
    type Search = grundy::misere::Search<Ruleset>;

    implement!(Quotient, Genera, Genus: Clone + Debug + Send + Sync);
    implement!(Search, Record: Debug + Send + Sync);
    implement!(Outcome, Limit, Limits, Status, Overview, Element<'static>: Copy + Debug + Eq + Hash);
    implement!(Outcome, Limit, Genus, Element<'static>: Display);
    implement!(Genus: FromStr + Eq + Hash);
    let _: fn(Ruleset, u64, &Options) -> Result<Quotient> = Quotient::solve;
    let _: fn(Ruleset, u64, Limits, &Options) -> Result<Quotient> = Quotient::solve_within;
    let _: (fn() -> Limits, [fn(Limits, u64) -> Limits; 2]) = (Limits::new, [Limits::row, Limits::nodes]);
    let _: [fn(&Quotient) -> u64; 2] = [Quotient::heaps, Quotient::order];
    let _: (fn(&Quotient) -> Status, fn(&Quotient) -> Overview) = (Quotient::status, Quotient::overview);
    let _: (fn(&Quotient) -> &Ruleset, fn(&Quotient) -> String) = (Quotient::game, Quotient::presentation);
    let _: fn(&Quotient) -> &[(u64, u64)] = Quotient::growth;
    let _: fn(&Quotient, u64) -> Option<Element<'_>> = Quotient::pretend;
    let _ = |quotient: &Quotient| -> Vec<Outcome> {
        quotient.elements().zip(quotient.p_portion()).map(|(x, y)| (x * y).outcome()).collect()
    };
    let _: fn(&Quotient, &[u64]) -> Result<Outcome> = Quotient::outcome;
    let _: fn(&Quotient, &[u64]) -> Result<Option<Move<u64>>> = Quotient::winning_move;
    let _: fn(&Quotient, &[u64]) -> Result<Vec<Move<u64>>> = Quotient::winning_moves;
    let _: fn(&Quotient, &[Natural]) -> Result<Outcome> = Quotient::large_outcome;
    let _: fn(&Quotient, &[Natural]) -> Result<Option<Move<Natural>>> = Quotient::large_winning_move;
    let _: fn(&Quotient, &[Natural], &Options) -> Result<Vec<Move<Natural>>> = Quotient::large_winning_moves;
    let _ = |Overview { status, heaps, order, p_size, .. }| -> [u64; 3] {
        if let Status::Solved { preperiod, period, .. } = status {
            [preperiod, period, 0]
        } else {
            [heaps, order, p_size]
        }
    };
    let _ = (Status::Partial, [Limit::Row, Limit::Nodes, Limit::Levels, Limit::Memory].map(Status::Limit));
    let _ = [Outcome::Previous, Outcome::Next];

    let _: fn(Ruleset, u64, &Options) -> Result<Genera> = Genera::new;
    let _: (fn(&Genera, u64) -> Option<&Genus>, fn(&Genera, u64) -> Option<bool>) =
        (Genera::get, Genera::is_tame);
    let _ = |genera: &Genera| -> Vec<(Nimber, u64, u64, bool)> {
        genera
            .iter()
            .map(|(genus, is_tame)| (genus.normal_value(), genus.misere_value(), genus.with_twos(1), is_tame))
            .collect()
    };

    let _: (fn(Ruleset) -> Search, fn(Ruleset, &Options) -> Search) = (Search::new, Search::with_options);
    let _: fn(&mut Search, &[u64]) -> Result<Outcome> = Search::outcome;
    let _: fn(&mut Search, &[u64]) -> Result<Option<Move<u64>>> = Search::winning_move;
    let _: fn(&mut Search, &[u64]) -> Result<Vec<Move<u64>>> = Search::winning_moves;
    let _: fn(Move<u64>, fn(u64) -> Natural) -> Move<Natural> = Move::map;

    let _: fn(Sweep, Limits, &Options, fn(Record) -> ControlFlow<()>) -> Result<()> = Sweep::run_misere;
    let _ = |Record { rule, overview, file, omitted, .. }| -> (String, Result<Overview>, Option<PathBuf>, Vec<Natural>) {
        (rule, overview, file, omitted)
    };
}

#[test]
fn memory_can_be_set_aside() {
    let _: fn(Options, u128) -> Result<Options> = Options::setting_aside;
    assert!(matches!(Options::new().setting_aside(u64::MAX.into()), Err(Error::OutOfMemory { .. })));
}

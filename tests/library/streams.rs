//! Streams at their real sizes. The unit tests make those tiny, to reach every fallback.

use std::ops::ControlFlow;

use grundy::{Error, Nimber, Options, Zeros};

use super::*;

fn within(megabytes: u64) -> Options {
    Options::new().memory_limit(megabytes * 1_000_000)
}

/// Flammenkamp's periods.
#[test]
fn long_games_are_proved_soon_after_their_first_cycle() {
    for (rule, preperiod, period) in [("0.354", 10_061_916, 1_180), ("0.376", 2_268_248, 4)] {
        let mut stream = GrundyTable::empty(game(rule));
        assert!(stream.grow_until_periodic(1 << 40, &within(64)).unwrap());
        let pattern = stream.proof().unwrap();
        assert_eq!((pattern.preperiod(), pattern.period()), (preperiod, period));
        // The depth of 0.376 is a large part of its preperiod.
        assert!(rule == "0.376" || stream.len() <= (preperiod + period) / 4 * 5, "{}", stream.len());
    }
}

#[test]
fn a_short_game_has_the_tables_report_however_many_heaps_are_asked_for() {
    for rule in ["0.137", "0.16", "0.56", "sub:2,5,7", "allbut:2,3"] {
        let (mut stream, mut table) = (table(rule, 0), table(rule, 0));
        assert!(table.grow_until_periodic(1 << 20, &Options::new()).unwrap());
        assert!(stream.grow_until_periodic(u64::MAX, &Options::new()).unwrap());
        assert_eq!(stream.period_report(), table.period_report());
    }
}

#[test]
fn a_late_rare_heap_is_passed_or_the_run_stops_with_what_it_has() {
    let mut stream = GrundyTable::empty(game("0.5242"));
    let error = stream.grow_until_periodic(7_000_000, &within(8)).unwrap_err();
    assert!(matches!(error, Error::OutOfMemory { .. }), "{error}");
    assert!(matches!(Zeros::new(game("0.5242"), 7_000_000, &within(8)), Err(Error::OutOfMemory { .. })));
    let expected = table("0.5242", 7_000_000);
    assert!(stream.len() > 719_259 && stream.values().eq(expected.values_in(..stream.len()).unwrap()));

    stream.grow_until_periodic(7_000_000, &Options::new()).unwrap();
    assert!(stream.values().eq(expected.values()));
    assert_eq!(stream.values().rare_values().unwrap().last, Some(5_824_345));
}

#[test]
fn a_limit_that_is_enough_at_first_stays_enough() {
    let mut stream = GrundyTable::empty(game("0.167"));
    assert!(!stream.grow_until_periodic(120_000_000, &within(12)).unwrap());
    assert_eq!(stream.len(), 120_000_000);
}

#[test]
fn what_fits_as_a_table_is_not_refused_as_a_stream() {
    let sets =
        ["sub:1021,17003,29989,39983", "sub:701,30011,30713,38001,39999"].map(|rule| (rule, 6_000_000));
    for (rule, len) in sets.into_iter().chain(["0.376", "0.5242", "0.3154"].map(|rule| (rule, 2_200_000))) {
        let (mut stream, mut table) = (GrundyTable::empty(game(rule)), table(rule, 0));
        table.grow(len, &within(8)).unwrap();
        stream.grow_until_periodic(len, &within(8)).unwrap();
        assert!(stream.values_in(..len).unwrap().eq(table.values_in(..len).unwrap()), "{rule}");
    }
}

#[test]
fn a_cancelled_stream_keeps_audited_values_and_goes_on() {
    let options = Options::new().on_progress(|progress| {
        assert_eq!(progress.total, Some(1 << 40));
        if progress.done > 1_000_000 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    let mut stream = GrundyTable::empty(game("0.167"));
    let error = stream.grow_until_periodic(1 << 40, &options).unwrap_err();
    assert!(matches!(error, Error::Cancelled { done, .. } if done == stream.len()), "{error}");
    assert!(matches!(stream.value(stream.len()), Err(Error::BeyondTable { .. })));
    let len = stream.len() + 1_000;
    stream.grow_until_periodic(len, &Options::new()).unwrap();
    assert_eq!(stream.values().summary(), table("0.167", len).values().summary());
}

#[test]
fn any_other_game_stays_a_table() {
    let mut stream = GrundyTable::empty(Plain(game("0.137")));
    assert!(!stream.grow_until_periodic(500, &Options::new()).unwrap());
    assert_eq!((stream.len(), stream.value(14).unwrap()), (500, Nimber::ZERO));
}

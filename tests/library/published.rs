//! Facts from the literature. The terms are from the On-Line Encyclopedia of Integer Sequences (CC BY-SA 4.0), and
//! the periods of octal games from Achim Flammenkamp's tables.

use grundy::{Finding, Options};

use super::*;

fn assert_terms(rule: &str, first_heap: usize, step: usize, terms: &str) {
    let terms: Vec<u64> = terms.split(',').map(|term| term.parse().unwrap()).collect();
    let len = (first_heap + step * terms.len()) as u64;
    for values in [numbers(&table(rule, len)), by_definition(rule, len)] {
        assert_eq!(values.into_iter().skip(first_heap).step_by(step).collect::<Vec<_>>(), terms, "{rule}");
    }
}

#[test]
fn dawsons_chess_is_a002187() {
    let terms = "0,1,1,2,0,3,1,1,0,3,3,2,2,4,0,5,2,2,3,3,0,1,1,3,0,2,1,1,0,4,5,2,7,4,0,1,1,2,0,3,1,1,0,3,3,2,2,4,4,5,\
                 5,2,3,3,0,1,1,3,0,2,1,1,0,4,5,3,7,4,8,1,1,2,0,3,1";
    assert_terms("0.137", 0, 1, terms);
}

#[test]
fn subtract_a_square_is_a014586() {
    let terms = "0,1,0,1,2,0,1,0,1,2,0,1,0,1,2,0,1,0,1,2,0,1,0,1,2,3,2,3,4,5,3,2,3,4,0,1,2,3,2,0,1,2,3,2,0,1,2,3,2,3,\
                 4,5,0,1,3,4,5,0,1,3,4,5,0,1,3,0,1,0,1,2,4,3,0,1,5";
    assert_terms("sub:squares", 0, 1, terms);
}

#[test]
fn the_even_heaps_of_saliquant_are_a365533() {
    let terms = "0,1,1,3,2,4,6,7,4,7,5,10,12,10,13,15,8,13,9,17,17,16,11,22,22,19,25,24,14,22,30,31,16,33,32,31,18,28,\
                 19,37,20,38,21,38,37,34,23,46,45,37,42,51,26,40,27,52,28,43,29,52,60,61,52,63,58,49,66,59,34,52,35";
    assert_terms("nondivisor", 2, 2, terms);
}

#[test]
fn grundys_game_is_a002188() {
    assert_terms(
        "4!.0",
        0,
        1,
        "0,0,0,1,0,2,1,0,2,1,0,2,1,3,2,1,3,2,4,3,0,4,3,0,4,3,0,4,1,2,3,1,2,4,1,2,4,1,2,4,1,5,4",
    );
}

#[test]
fn nontotient_is_the_parity_of_a071575() {
    assert_terms(
        "nontotient",
        1,
        1,
        "0,1,1,0,1,1,1,1,0,0,1,0,1,0,0,0,1,1,1,1,1,1,1,1,0,1,1,1,1,0,1,1,0,0,0,0,1,0,1,0",
    );
}

#[test]
fn dawsons_chess_has_seven_exceptions() {
    let period = table("0.137", 1_000).proved_period().unwrap();
    assert_eq!((period.preperiod(), period.period()), (52, 34));
    assert!(period.exceptions().eq([0, 14, 16, 17, 31, 34, 51]));
}

#[test]
fn the_cousins_of_dawsons_chess_are_it_one_or_two_heaps_later() {
    let dawson = numbers(&table("0.137", 500));
    assert_eq!(numbers(&table("0.07", 501))[1..], dawson);
    for rule in ["0.4", "0.401", "0.402", "0.403", "0.42", "0.421", "0.422", "0.423"] {
        assert_eq!(numbers(&table(rule, 502))[2..], dawson, "{rule}");
    }
}

#[test]
fn long_periods_are_proved() {
    for (rule, expected) in [
        ("0.156", (3_479, 349, 0)),
        ("0.127", (46_578, 4, 0)),
        ("0.16", (105_351, 149_459, 0)),
        ("0.56", (326_640, 144, 0)),
        ("allbut:4,9,26,30", (243, 13_014, 4_702)),
    ] {
        let mut table = table(rule, 0);
        table.grow_until_periodic(1_000_000, &Options::new()).unwrap();
        let Finding::Proved(pattern, _) = table.period_report().finding else { panic!("{rule}") };
        assert_eq!((pattern.preperiod(), pattern.period(), pattern.saltus()), expected, "{rule}");
    }
}

#[test]
fn the_pattern_of_0_f6_breaks_at_1929() {
    let shown = |len: u64| grundy::ObservedPeriod::find_arithmetic(&numbers(&table("0.F6", len)));
    let observed = shown(1_929).unwrap();
    assert_eq!((observed.period(), observed.saltus()), (43, 32));
    assert_eq!(shown(1_930), None);
}

#[test]
fn the_period_of_the_factorials_breaks_at_5050() {
    assert_eq!(table("sub:factorials", 5_000).observed_period().unwrap().period(), 25);
    assert_eq!(table("sub:factorials", 5_051).observed_period(), None);
}

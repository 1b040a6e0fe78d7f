use grundy::{
    Finding, GrundyTable, Natural, Nimber, ObservedArithmeticPeriod, ObservedPeriod, Options, Theorem,
};
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;

/// The least period, then the least preperiod, that fit in the first half.
fn least_period(terms: &[impl PartialEq]) -> Option<(u64, u64)> {
    let holds =
        |start: usize, period: usize| (start..terms.len() - period).all(|n| terms[n] == terms[n + period]);
    let mut pairs = (1..=terms.len() / 2)
        .flat_map(|period| (0..=terms.len() / 2 - period).map(move |start| (start, period)));
    pairs.find(|&(start, period)| holds(start, period)).map(|(start, period)| (start as u64, period as u64))
}

/// Grows the table a heap at a time, and holds whatever it proves against far more values.
fn assert_no_proof_is_false(rule: &str, longest: u64, checked: u64) -> bool {
    let truth = by_definition(rule, checked);
    let mut table = GrundyTable::empty(game(rule));
    for len in 0..=longest {
        table.grow(len, &Options::new()).unwrap();
        if let Finding::Proved(pattern, _) = table.outcome_report().finding {
            let loses = |heap: u64| truth[heap as usize] == 0;
            assert!(
                (pattern.preperiod()..checked - pattern.period())
                    .all(|n| loses(n) == loses(n + pattern.period())),
                "{rule} {len}"
            );
        }
        if let Finding::Proved(..) = table.period_report().finding {
            let claimed: Vec<u64> = table.values_in(0..checked).unwrap().map(u64::from).collect();
            assert_eq!(claimed, truth, "{rule}, proved from {len} values");
            assert!(table.period_report().heaps <= len);
            return true;
        }
    }
    false
}

#[test]
fn no_proof_is_false_for_any_three_digit_code_at_any_short_length() {
    let rules = (0..1024).map(|code| format!("{}.{:03o}", code / 512 * 4, code % 512));
    let proved = rules.filter(|rule| assert_no_proof_is_false(rule, 120, 500)).count();
    assert!(proved > 500, "only {proved} were proved");
}

#[test]
fn leading_zeros_do_not_prove_period_one() {
    for rule in ["0.4", "0.04", "0.004", "0.1", "0.01", "0.02"] {
        assert!(table(rule, 2).proved_period().is_none(), "{rule}");
    }
}

#[test]
fn a_proof_needs_exactly_the_values_that_it_says() {
    for rule in ["0.137", "0.77", "4.0", "0.12", "sub:2,5,7"] {
        let heaps = table(rule, 1_000).proved_period().unwrap().heaps();
        assert!(table(rule, heaps).proved_period().is_some(), "{rule}");
        assert!(table(rule, heaps - 1).proved_period().is_none(), "{rule}");
    }
}

#[test]
fn what_no_theorem_covers_is_only_observed() {
    for (rule, len) in [("sub:factorials", 5_000), ("sub:powers-of-2", 500), ("4.[3]", 500), ("0.3F", 300)] {
        assert!(matches!(table(rule, len).period_report().finding, Finding::Observed(_)), "{rule}");
    }
    let own = GrundyTable::new(Plain(game("0.77")), 1_000).unwrap();
    assert!(own.proved_period().is_none());
    assert_eq!(own.observed_period().unwrap().period(), 12);
}

#[test]
fn an_arithmetic_period_is_not_a_plain_one() {
    let table = table("allbut:2,3,7", 1_000);
    assert!(table.proved_period().is_none() && table.observed_period().is_none());
    assert_eq!(table.proved_arithmetic_period().unwrap().theorem(), Theorem::AllBut);
    assert_eq!(table.observed_arithmetic_period().unwrap().saltus(), 2);
}

#[test]
fn growth_stops_soon_after_a_proof() {
    let mut table = GrundyTable::empty(game("0.156"));
    assert!(table.grow_until_periodic(1_000_000_000, &Options::new()).unwrap());
    assert!(table.len() < 2 * table.proved_period().unwrap().heaps());
}

#[test]
fn a_proof_outlives_the_growth_of_its_table() {
    let mut table = table("0.137", 200);
    let period = table.proved_period().unwrap();
    table.grow(5_000, &Options::new()).unwrap();
    assert_eq!(numbers(&table), by_definition("0.137", 5_000));
    assert_eq!(Some(period.value(4_999)), table.get(4_999));
}

#[test]
fn huge_heaps_have_values() {
    let googol: Natural = "1e100".parse().unwrap();
    // 10^100 ≡ 4 (mod 12), and Kayles has value 1 at heap 76.
    assert_eq!(
        table("0.77", 200).proved_period().unwrap().large_value(std::slice::from_ref(&googol)),
        1.into()
    );
    let nim = table("nim", 10).proved_arithmetic_period().unwrap();
    assert_eq!(nim.large_value(std::slice::from_ref(&googol)), googol);
    assert_eq!(nim.value(u64::MAX), Nimber(u64::MAX));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_planted_period_is_found_and_is_the_least(head in vec(0..3_u8, 0..20), cycle in vec(0..3_u8, 1..12), extra in 0..30_usize) {
        let len = 2 * (head.len() + cycle.len()) + extra;
        let terms: Vec<u8> = head.iter().chain(cycle.iter().cycle()).copied().take(len).collect();
        let found = ObservedPeriod::find(&terms).unwrap();
        prop_assert_eq!(Some((found.preperiod(), found.period())), least_period(&terms));
        let (start, period) = (found.preperiod() as usize, found.period() as usize);
        let backwards = |n: usize| terms[start + (n + start * period - start) % period];
        let exceptions: Vec<u64> = (0..start).filter(|&n| terms[n] != backwards(n)).map(|n| n as u64).collect();
        prop_assert_eq!(found.exceptions().collect::<Vec<_>>(), exceptions);
    }

    #[test]
    fn the_search_agrees_with_trying_everything(terms in vec(prop::bool::weighted(0.1), 0..60)) {
        let found = ObservedPeriod::find(&terms).map(|found| (found.preperiod(), found.period()));
        prop_assert_eq!(found, least_period(&terms));
    }

    #[test]
    fn a_planted_saltus_is_found(cycle in vec(0..50_u64, 1..9), saltus in 1..9_u64) {
        let terms: Vec<u64> = (0..60).map(|n| cycle[n % cycle.len()] + (n / cycle.len()) as u64 * saltus).collect();
        let found = ObservedArithmeticPeriod::find(&terms).unwrap();
        prop_assert_eq!((found.preperiod(), cycle.len() as u64 % found.period()), (0, 0));
        prop_assert_eq!(found.saltus() * cycle.len() as u64, saltus * found.period());
    }

    #[test]
    fn proofs_for_sets_hold_far_past_their_tables(rule in "(sub|allbut):[1-9](,[12]?[1-9]){0,4}") {
        assert_no_proof_is_false(&rule, 300, 1_500);
    }

    #[test]
    fn proofs_for_other_codes_hold_far_past_their_tables(rule in "(0|4!?|8)\\.([0-9A-F]|[4-7]!){1,3}") {
        assert_no_proof_is_false(&rule, 60, 150);
    }

    #[test]
    fn the_proved_period_of_outcomes_is_the_least(rule in PROVABLE) {
        if let Finding::Proved(pattern, _) = table(&rule, 300).outcome_report().finding {
            let loses: Vec<bool> = table(&rule, 700).values().map(|value| value == Nimber::ZERO).collect();
            prop_assert_eq!(Some((pattern.preperiod(), pattern.period())), least_period(&loses));
        }
    }
}

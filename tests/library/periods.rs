use grundy::{
    Finding, GrundyTable, Natural, Nimber, ObservedPeriod, Options, Pattern, ProvedPeriod, Theorem,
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
        if let Finding::Proved(pattern, _) = outcome_report(&table).finding {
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
fn what_no_theorem_covers_is_only_observed() {
    for (rule, len) in [("sub:factorials", 5_000), ("sub:powers-of-2", 500), ("4!.[3]", 500)] {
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
    assert_eq!(table.proof().unwrap().theorem(), Theorem::AllBut);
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
    assert_eq!(period.value(4_999), table.get(4_999).unwrap());
}

#[test]
fn huge_heaps_have_values() {
    let googol: Natural = "1e100".parse().unwrap();
    // 10^100 ≡ 4 (mod 12), and Kayles has value 1 at heap 76.
    assert_eq!(table("0.77", 200).proved_period().unwrap().value(&googol), Nimber(1));
    let nim = table("nim", 10).proof().unwrap();
    assert_eq!(nim.value(&googol), googol);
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
    fn a_planted_saltus_is_found(cycle in vec(0..50_u64, 1..9), saltus in 1..9_u64) {
        let terms: Vec<u64> = (0..60).map(|n| cycle[n % cycle.len()] + (n / cycle.len()) as u64 * saltus).collect();
        let found = ObservedPeriod::find_arithmetic(&terms).unwrap();
        prop_assert_eq!((found.preperiod(), cycle.len() as u64 % found.period()), (0, 0));
        prop_assert_eq!(found.saltus() * cycle.len() as u64, saltus * found.period());
    }
}

#[test]
fn the_search_agrees_with_trying_everything() {
    check(200, 20, vec(prop::bool::weighted(0.1), 0..60), |terms| {
        let found = ObservedPeriod::find(&terms).map(|found| (found.preperiod(), found.period()));
        prop_assert_eq!(found, least_period(&terms));
        Ok(found.is_some())
    });
}

#[test]
fn proofs_for_sets_hold_far_past_their_tables() {
    check(100, 90, "sub:[1-9](,[12]?[1-9]){0,4}", |rule| Ok(assert_no_proof_is_false(&rule, 300, 1_500)));
}

#[test]
fn proofs_for_all_but_games_hold_far_past_their_tables() {
    check(100, 80, "allbut:[1-9](,[12]?[1-9]){0,4}", |rule| Ok(assert_no_proof_is_false(&rule, 300, 700)));
}

#[test]
fn proofs_for_other_codes_hold_far_past_their_tables() {
    check(200, 20, "(0|4!?|8)\\.([0-9A-F]|[4-7]!){1,3}", |rule| Ok(assert_no_proof_is_false(&rule, 60, 150)));
}

#[test]
fn proofs_for_repeating_codes_hold_far_past_their_tables() {
    let rules = "[04]\\.[0-7]{0,3}\\[([0-7]|[4-7]!){1,4}\\]";
    check(300, 60, rules, |rule| Ok(assert_no_proof_is_false(&rule, 50, 160)));
}

#[test]
fn the_proved_period_of_outcomes_is_the_least() {
    check(200, 150, PROVABLE, |rule| {
        let Finding::Proved(pattern, _) = outcome_report(&table(&rule, 300)).finding else {
            return Ok(false);
        };
        let loses: Vec<bool> = table(&rule, 700).values().map(|value| value == Nimber::ZERO).collect();
        prop_assert_eq!(Some((pattern.preperiod(), pattern.period())), least_period(&loses));
        Ok(true)
    });
}

#[test]
fn a_proof_needs_exactly_the_values_that_it_says() {
    check(300, 250, PROVABLE, |rule| {
        for report in [GrundyTable::period_report, outcome_report] {
            let long = report(&table(&rule, 500));
            let Finding::Proved(..) = long.finding else { return Ok(false) };
            prop_assert_eq!(&report(&table(&rule, long.heaps)), &long);
            prop_assert!(!matches!(report(&table(&rule, long.heaps - 1)).finding, Finding::Proved(..)));
        }
        Ok(true)
    });
}

#[test]
fn each_theorem_asks_for_the_values_that_the_manual_gives() {
    // k(n₀ + p) + t, and p more with unequal splits.
    for (rule, theorem, parts, taken, extra_periods) in [
        ("sub:2,5,7", Theorem::Window, 1, 7, 0),
        ("0.12", Theorem::Window, 1, 2, 0),
        ("0.137", Theorem::GuySmith, 2, 3, 0),
        ("0.35!", Theorem::GuySmith, 2, 2, 1),
        ("0.B", Theorem::GuySmith, 3, 1, 0),
    ] {
        let Some(proof) = ProvedPeriod::find(game(rule), 1_000).unwrap() else { panic!("{rule}") };
        let start = proof.preperiod().max(u64::from(!rule.starts_with("sub")));
        let heaps = parts * (start + proof.period()) + taken + extra_periods * proof.period();
        assert_eq!((proof.theorem(), proof.heaps()), (theorem, heaps), "{rule}");
    }
    for rule in ["0.8!", "0.4!8", "0.[7!]", "sub:squares"] {
        assert!(
            !table(rule, 0).can_prove_period() && ProvedPeriod::find(game(rule), u64::MAX).unwrap().is_none()
        );
    }
}

#[test]
fn a_pattern_that_cannot_last_is_not_observed() {
    for (rule, len) in [("sub:1..100", 61), ("0.606", 21), ("0.33333333337", 10), ("sub:fibonacci", 4)] {
        let table = table(rule, len);
        assert!(ObservedPeriod::find_arithmetic(&numbers(&table)).is_some(), "{rule}");
        assert!(
            table.observed_arithmetic_period().is_none() && table.period_report().pattern().is_none(),
            "{rule}"
        );
    }
    for (rule, len) in
        [("allbut:1..100", 61), ("0.0000000000[7]", 9), ("0.0000000000[03]", 9), ("nondivisor", 3)]
    {
        let table = table(rule, len);
        assert!(ObservedPeriod::find(&numbers(&table)).is_some(), "{rule}");
        assert!(table.observed_period().is_none() && table.period_report().pattern().is_none(), "{rule}");
    }
    for (rule, saltus) in [("0.[30]", 0), ("0.1[03]", 0), ("0.0[03]", 1), ("0.[03]", 1), ("0.3F", 3)] {
        assert_eq!(table(rule, 200).period_report().pattern().map(Pattern::saltus), Some(saltus), "{rule}");
    }
}

#[test]
fn an_observed_period_lists_its_exceptions() {
    let found = ObservedPeriod::find_arithmetic(&[9_u64, 2, 0, 4, 5, 6, 7, 8, 9, 10, 11, 12]).unwrap();
    assert_eq!((found.preperiod(), found.period(), found.saltus()), (3, 1, 1));
    assert_eq!(found.exceptions().collect::<Vec<_>>(), [0, 2]);
    assert_eq!(ObservedPeriod::find_arithmetic(&[7_u64; 9]), None);
    let report = table("0.16", 520_000).period_report();
    let exceptions = table("0.16", 520_000).proved_period().unwrap().exceptions().count() as u64;
    assert!(
        exceptions > 1_000 && (report.exceptions.len(), report.exception_count) == (1_000, Some(exceptions))
    );
}

#[test]
fn a_truncated_table_answers_as_a_short_one_and_grows_on() {
    for rule in ["0.137", "0.6", "nondivisor", "allbut:2"] {
        for len in [0, 7, 100, 500] {
            let mut long = table(rule, 400);
            let (_shares_the_values, expected) = (long.proved_period(), table(rule, len.min(400)));
            long.truncate(len).unwrap();
            assert_eq!(
                (numbers(&long), long.period_report()),
                (numbers(&expected), expected.period_report())
            );
            long.grow(450, &Options::new()).unwrap();
            assert_eq!(numbers(&long), numbers(&table(rule, 450)));
        }
    }
}

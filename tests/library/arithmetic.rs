//! Proofs for hexadecimal and repeating codes, and what follows from them.

use grundy::{Error, Finding, Natural, Nimber, Options, ProvedPeriod, Theorem};
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;

#[test]
fn published_arithmetic_periods_are_proved() {
    // From Nowakowski's unsolved problems, Austin's thesis, and Winning Ways.
    for (rule, pattern) in [
        ("0.28", (1, 53, 16)),
        ("0.9C", (28, 36, 16)),
        ("0.B8", (9, 7, 4)),
        ("0.F8", (7, 6, 4)),
        ("Lasker's Nim", (1, 4, 4)),
    ] {
        let proof = ProvedPeriod::find(game(rule), 2_000).unwrap().unwrap();
        assert_eq!(
            ((proof.preperiod(), proof.period(), proof.saltus()), proof.theorem()),
            (pattern, Theorem::Automaton)
        );
    }
}

#[test]
fn a_refuted_pattern_is_not_observed_and_fails_where_it_is_said_to() {
    for (rule, len, expected) in [("0.F6", 1_900, (604, 43, 32)), ("4.7[24]", 700, (259, 12, 12))] {
        let short = table(rule, len);
        let report = short.period_report();
        let (pattern, heap) = report.refuted.unwrap();
        assert_eq!((pattern.preperiod(), pattern.period(), pattern.saltus()), expected);
        assert!(
            report.finding == Finding::Nothing
                && !report.gave_up
                && short.observed_arithmetic_period().is_none()
        );
        let (values, period) = (numbers(&table(rule, heap + 1)), pattern.period() as usize);
        assert!(
            (len as usize..values.len()).any(|heap| values[heap] != values[heap - period] + pattern.saltus())
        );
    }
}

#[test]
fn a_pattern_too_large_for_the_automaton_is_observed_and_says_why() {
    let table = table("0.7B8", 1_900);
    let report = table.period_report();
    assert!(
        matches!(report.finding, Finding::Observed(_)) && report.gave_up && report.refuted.is_none(),
        "{report:?}"
    );
    assert!(table.observed_arithmetic_period().is_some() && table.proof().is_none());
}

#[test]
fn a_value_beyond_u64_is_an_error_or_a_natural() {
    // Lasker's formula: a heap 4k + 3 has the value 4k + 4, and the other way round.
    let lasker = table("Lasker's Nim", 20);
    assert_eq!(lasker.value(1_000_000_000_000_000_000).unwrap(), Nimber(999_999_999_999_999_999));
    assert_eq!(lasker.value(Natural::from(u64::MAX)).unwrap(), "2^64".parse::<Natural>().unwrap());
    assert!(matches!(lasker.value(u64::MAX), Err(Error::LimitExceeded { .. })));
    assert!(matches!(lasker.values_in(..=u64::MAX), Err(Error::LimitExceeded { .. })));
    assert_eq!(lasker.values_in(..u64::MAX).unwrap().summary().max, Nimber(u64::MAX - 1));
    assert_eq!(lasker.values_in(..u64::MAX).unwrap().rare_values(), None);
    assert_eq!(
        lasker.winning_move(&[u64::MAX, 6]).unwrap().map(|found| lasker.value_of_sum(&found.to).unwrap()),
        Some(Nimber(6))
    );
    let proof = lasker.proof().unwrap();
    assert_eq!(proof.values_in(u64::MAX - 2..).unwrap().count(), 2);
    assert_eq!(proof.value(u64::MAX), "2^64".parse::<Natural>().unwrap());
    assert!(matches!(proof.values_in(..=u64::MAX), Err(Error::LimitExceeded { .. })));
}

const CODES: &str = "0\\.[0-9A-F]{1,2}[89A-F]?|[04]\\.[0-7]{0,2}\\[[0-7]{1,3}\\]|0\\.[0-7]?\\[[0-9A-F]0?\\]|0\\.[1-7][G-V]|\
                     4!\\.[0-3]\\[[0-7]!?0\\]";

fn proved(rule: &str, len: u64) -> Option<GrundyTable<Ruleset>> {
    let mut table = GrundyTable::empty(game(rule));
    table.grow_until_periodic(len, &Options::new()).unwrap().then_some(table)
}

#[test]
fn values_and_all_moves_through_a_proof_are_those_of_the_definition() {
    let (rising, level) = (Cell::new(0), Cell::new(0));
    check(600, 200, (CODES, vec(0..110_u64, 1..3), 0..128_u64), |(rule, sum, goal)| {
        let Some(short) = proved(&rule, 45) else { return Ok(false) };
        let long = GrundyTable::new(Plain(game(&rule)), 110)?;
        prop_assert!(short.values_in(..110)?.eq(long.values()));
        prop_assert_eq!(short.winning_moves(&sum)?, long.winning_moves(&sum)?);
        let found = short.move_to(&sum[..1], Nimber(goal))?;
        prop_assert_eq!(found.is_some(), long.move_to(&sum[..1], Nimber(goal))?.is_some());
        if let Some(found) = found {
            let mut is_legal = false;
            long.game().moves(&sum[0], &mut |parts: &[u64]| {
                is_legal |= parts.iter().filter(|&&part| part > 0).eq(&found.to)
            });
            prop_assert!(is_legal && long.value_of_sum(&found.to)? == Nimber(goal));
        }
        let theorem = short.period_report().theorem();
        let count = if theorem == Some(Theorem::Automaton) { &rising } else { &level };
        count.set(count.get() + u32::from(theorem == Some(Theorem::Automaton) || rule.contains('[')));
        Ok(sum[0] >= short.len())
    });
    assert!(rising.get() > 100 && level.get() > 20, "{rising:?} {level:?}");
}

#[test]
fn a_huge_heap_has_a_legal_winning_move() {
    check(200, 80, (CODES, 20..300_u32, 0..99_u64), |(rule, exponent, small)| {
        let Some(table) = proved(&rule, 200) else { return Ok(false) };
        let sum: [Natural; 2] = [format!("7^{exponent}").parse()?, small.into()];
        let Some(found) = table.winning_move(&sum)? else {
            prop_assert_eq!(table.value_of_sum(&sum)?, Nimber::ZERO);
            return Ok(false);
        };
        prop_assert_eq!(table.value_of_sum(&found.apply(&sum))?, Nimber::ZERO);
        // The digits repeat every six places, so a small heap has a move of this shape too.
        let big = |heap: &Natural| heap.to_string().parse::<num_bigint::BigUint>().unwrap();
        let taken = big(&found.from) - found.to.iter().map(big).sum::<num_bigint::BigUint>();
        let taken = u64::try_from(if taken < 12_u8.into() { taken } else { taken % 6_u8 + 6_u8 }).unwrap();
        let (parts, mut is_legal) = ((1..=found.to.len() as u64).collect::<Vec<_>>(), false);
        let heap = taken + parts.iter().sum::<u64>();
        table.game().moves(&heap, &mut |left: &[u64]| is_legal |= left == parts);
        prop_assert!(is_legal, "{found:?}");
        Ok(true)
    });
}

#[test]
fn countless_moves_are_refused() {
    let sum: [Natural; 2] = ["1e1000".parse().unwrap(), "3^1500".parse().unwrap()];
    for rule in ["0.3F", "4.6[53]"] {
        let outcome = proved(rule, 500).unwrap().winning_moves_within(&sum, &Options::new());
        assert!(matches!(outcome, Err(Error::LimitExceeded { .. })), "{rule}");
    }
}

#[test]
fn a_repeating_code_needs_one_more_period() {
    let proof = ProvedPeriod::find(game("4.6[53]"), 2_000).unwrap().unwrap();
    assert_eq!((proof.preperiod(), proof.period(), proof.heaps()), (54, 34, 2 * (54 + 34) + 1 + 34));
}

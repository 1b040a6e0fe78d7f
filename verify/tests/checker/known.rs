//! Games with published periods, long enough for many blocks and chunks.

use crate::naive::Game;
use crate::{check, claim, with};
use grundy_verify::Error;
use serde_json::{Value, json};

fn assert_rejected(certificate: &Value, reason: &str) {
    let found = check(certificate);
    assert!(matches!(&found, Err(Error::Rejected(message)) if message.contains(reason)), "{found:?}");
}

#[test]
fn long_periods_hold_at_the_least_depth_and_no_less() {
    let games = [
        ("0.156", 3_479, 349, "no short move"),
        ("0.644", 3_256, 442, "is rare"),
        ("0.356", 7_315, 142, "no short move"),
    ];
    for (rule, preperiod, period, reason) in games {
        let mut game = Game::new(rule, 2 * (preperiod + period) + 3);
        assert_eq!(game.period(), Some((preperiod, period)));
        let space = game.sparse_space().unwrap();
        let certificate = game.certificate(Some(space), 0, 1_500).unwrap();
        assert!(check(&certificate).unwrap().segments > 2);
        assert_rejected(&with(&certificate, json!({"depth": space.depth - 1})), reason);
    }
}

#[test]
fn both_theorems_prove_the_periods_of_gangolli_and_plambeck() {
    let games = [
        ("0.127", 46_578, 4, 1, Some(1)),
        ("0.16", 105_351, 149_459, 30, None),
        ("0.56", 326_640, 144, 91, None),
    ];
    for (rule, preperiod, period, mask, parity) in games {
        for theorem in ["guy-smith", "sparse-space"] {
            let space = json!({"mask": mask, "parity": parity, "depth": 30_000});
            let certificate = with(&claim(rule, theorem, preperiod, period), space);
            assert!(check(&certificate).unwrap().is_complete());
            assert_rejected(&with(&certificate, json!({"preperiod": preperiod - 1})), "differ in value");
        }
    }
}

#[test]
fn the_empty_heap_proves_no_period() {
    for rule in ["0.4", "0.04", "0.004"] {
        assert_rejected(&claim(rule, "guy-smith", 0, 1), "differ in value");
    }
}

#[test]
fn a_rejection_says_why_and_where() {
    let kayles = |preperiod, period| claim("0.77", "guy-smith", preperiod, period);
    assert_rejected(&kayles(70, 12), "heaps 70 and 82 differ");
    assert_rejected(&kayles(72, 12), "preperiod is not the least: the period holds at heap 71");
    assert_rejected(&kayles(71, 84), "period is not the least: 12 holds from heap 71");
    let sparse = with(&kayles(71, 12), json!({"theorem": "sparse-space", "mask": 15, "depth": 60}));
    assert_rejected(&sparse, "heap 70 is rare");
}

#[test]
fn repeating_digits_go_on_for_ever() {
    assert!(check(&claim("4.6[53]", "guy-smith", 54, 34)).unwrap().is_complete());
    assert_rejected(&claim("4.6[53]", "guy-smith", 53, 34), "differ in value");
    assert_rejected(&claim("4.6[53]", "window", 54, 34), "does not apply");
    // Once round, these digits are 0.3, whose period is 2.
    assert_rejected(&claim("0.[3]", "guy-smith", 0, 2), "differ in value");
    assert!(matches!(check(&claim("0.[30]", "guy-smith", 0, 1 << 52)), Err(Error::Unreadable(_))));
}

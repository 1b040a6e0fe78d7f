//! True certificates of random games hold, and altered ones fare as the definition says.

use crate::naive::{Game, Space, judge};
use crate::{check, claim, with};
use grundy_verify::Error;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};
use std::cell::RefCell;
use std::collections::BTreeMap;

/// Runs a property that names what kind each case was, and asserts that the `expected` kinds all occurred.
fn run<S: Strategy>(cases: u32, strategy: S, expected: &[&str], property: impl Fn(S::Value) -> String) {
    let config =
        Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(cases) };
    let kinds = RefCell::new(BTreeMap::new());
    let outcome = TestRunner::new(Config { max_local_rejects: u32::MAX, ..config }).run(&strategy, |case| {
        let kind = property(case);
        *kinds.borrow_mut().entry(kind).or_insert(0) += 1;
        Ok(())
    });
    outcome.unwrap();
    let kinds = kinds.into_inner();
    assert!(expected.iter().all(|&kind| kinds.get(kind) >= Some(&3)), "{kinds:#?}");
}

fn matching(pattern: &str) -> impl Strategy<Value = String> + use<> {
    prop::string::string_regex(pattern).unwrap()
}

fn codes_that_split() -> impl Strategy<Value = String> {
    prop_oneof![3 => matching(r"[04]\.[0-7]{1,4}"), 1 => matching(r"(0|4!)\.([0-3]|[4-7]!?){1,3}")]
}

fn rules() -> impl Strategy<Value = String> {
    let sets = prop::collection::btree_set(1..20usize, 1..5).prop_map(|members| {
        format!("sub:{}", members.iter().map(usize::to_string).collect::<Vec<_>>().join(","))
    });
    // Few codes that leave over two heaps have a plain period. Many of the first kind here do.
    let wide = matching(r"0\.[ABFLNV][1237J]|[08]\.[0-7][0-9A-V]");
    prop_oneof![codes_that_split(), sets, matching(r"0\.[0-3]{1,6}"), wide]
}

fn sparse_certificates() -> impl Strategy<Value = Value> {
    (codes_that_split(), prop_oneof![Just(0), 0..30usize], 0..20usize, 1..60usize).prop_filter_map(
        "no period or no sparse space",
        |(rule, spare_depth, lead, spacing)| {
            let mut game = Game::new(&rule, 240);
            game.period()?;
            let space = game.sparse_space()?;
            game.certificate(Some(Space { depth: space.depth + spare_depth, ..space }), lead, spacing)
        },
    )
}

fn certificates() -> impl Strategy<Value = Value> {
    let others = (rules(), 0..20usize, 1..30usize).prop_filter_map("no period", |(rule, lead, spacing)| {
        let len = if Game::new(&rule, 0).most_heaps() > 2 { 60 } else { 240 };
        Game::new(&rule, len).certificate(None, lead, spacing)
    });
    prop_oneof![sparse_certificates(), others]
}

/// Asserts that the checker and the definition agree, and says what the definition found.
fn agree(certificate: &Value) -> String {
    let (expected, found) = (judge(certificate), check(certificate));
    let same = match &found {
        Ok(coverage) => coverage.is_complete() && expected.is_ok(),
        Err(Error::Unreadable(_)) => expected == Err("form"),
        Err(Error::Rejected(_)) => expected.is_err_and(|fault| fault != "form"),
        Err(_) => false,
    };
    assert!(same, "{certificate}: expected {expected:?}, found {found:?}");
    expected.err().unwrap_or("holds").into()
}

fn shifted(number: &Value, change: i64) -> Value {
    number.as_u64().map(|number| number.saturating_add_signed(change)).into()
}

#[test]
fn true_certificates_hold() {
    let kinds = ["window", "guy-smith", "guy-smith !", "guy-smith 3", "guy-smith 4"];
    let sparse = ["sparse-space", "sparse-space !", "sparse-space parity"];
    run(600, certificates(), &[&kinds[..], &sparse].concat(), |certificate| {
        assert!(check(&certificate).unwrap().is_complete());
        let game = Game::new(certificate["rule"].as_str().unwrap(), 0);
        let feature = match game.most_heaps() {
            3 => " 3",
            4 => " 4",
            _ if game.is_unequal() => " !",
            _ if certificate["parity"].is_u64() => " parity",
            _ => "",
        };
        format!("{}{feature}", certificate["theorem"].as_str().unwrap())
    });
}

#[test]
fn no_other_period_or_preperiod_holds() {
    let changes = (prop_oneof![Just(0), -3..4i64], prop_oneof![3 => Just(0), 1 => -2..3i64], 1..4u64);
    run(600, (certificates(), changes), &["holds", "false", "preperiod", "period"], |(original, changes)| {
        let period = original["period"].as_u64().unwrap() * changes.2;
        let preperiod = shifted(&original["preperiod"], changes.0);
        let altered =
            with(&original, json!({"preperiod": preperiod, "period": shifted(&json!(period), changes.1)}));
        let kind = agree(&altered);
        assert_eq!(kind == "holds", altered == original);
        kind
    });
}

#[test]
fn a_pattern_that_soon_breaks_is_rejected() {
    run(1_500, (rules(), 4..40usize), &["holds", "false"], |(rule, len)| {
        let game = Game::new(&rule, len);
        let preperiod = |period: usize| {
            let last = (period..len).rfind(|&heap| game.values[heap] != game.values[heap - period]);
            last.map_or(0, |heap| heap + 1 - period)
        };
        let period = (1..len).min_by_key(|&period| preperiod(period) + period).unwrap();
        let theorem = if game.most_heaps() < 2 { "window" } else { "guy-smith" };
        agree(&claim(&rule, theorem, preperiod(period), period))
    });
}

#[test]
fn other_classes_and_depths_hold_only_if_the_hypotheses_do() {
    let change = prop_oneof![
        (0..32i64).prop_map(|mask| ("mask", Some(mask))),
        prop::option::of(0..2i64).prop_map(|parity| ("parity", parity)),
        (-4..3i64).prop_map(|change| ("depth", Some(change))),
    ];
    let kinds = ["holds", "rare heap", "witness", "parity", "waypoint's place"];
    run(1_000, (sparse_certificates(), change), &kinds, |(mut certificate, (field, number))| {
        certificate[field] =
            if field == "depth" { shifted(&certificate[field], number.unwrap()) } else { json!(number) };
        agree(&certificate)
    });
}

#[test]
fn a_hint_changes_no_verdict() {
    let hints = (0..64, prop::option::of(0..2));
    run(
        500,
        (certificates(), hints, 0..2i64),
        &["holds", "false"],
        |(certificate, (mask, parity), change)| {
            let period = shifted(&certificate["period"], change);
            let plain =
                with(&certificate, json!({"theorem": "guy-smith", "waypoints": [], "period": period}));
            let hinted = with(&plain, json!({"mask": mask, "parity": parity}));
            assert_eq!(check(&hinted), check(&with(&plain, json!({"mask": null, "parity": null}))));
            agree(&hinted)
        },
    );
}

#[test]
fn another_rule_or_theorem_holds_only_if_the_hypotheses_do() {
    let theorems = select(vec!["sparse-space", "guy-smith", "window"]);
    let change = prop_oneof![
        prop_oneof![rules(), matching(r"0\.[4-7]![89A-F]")].prop_map(|rule| json!({"rule": rule})),
        theorems.clone().prop_map(|theorem| json!({"theorem": theorem})),
        theorems.prop_map(|theorem| json!({"theorem": theorem, "waypoints": []})),
    ];
    run(500, (certificates(), change), &["holds", "false", "theorem", "form"], |(certificate, change)| {
        agree(&with(&certificate, change))
    });
}

#[test]
fn a_waypoint_must_have_the_true_values() {
    let cases = (certificates(), any::<[Index; 2]>(), 0..5, select(vec![-2, -1, 1, 2, 4, 65_000]));
    let kinds = ["holds", "waypoint's place", "waypoint's values", "form"];
    run(1_000, cases, &kinds, |(mut certificate, [which, place], alteration, change)| {
        let waypoints = certificate["waypoints"].as_array_mut().unwrap();
        if waypoints.is_empty() {
            return "no waypoint".into();
        }
        let which = which.index(waypoints.len());
        let values = waypoints[which]["values"].as_array_mut().unwrap();
        let place = place.index(values.len());
        match alteration {
            0 => values[place] = shifted(&values[place], change),
            1 => values.extend(vec![values[place].clone(); place + 1]),
            2 => values.truncate(place),
            3 => waypoints[which]["heap"] = shifted(&waypoints[which]["heap"], change),
            _ => drop(waypoints.remove(which)),
        }
        agree(&certificate)
    });
}

#[test]
fn only_a_parity_that_is_not_needed_may_be_dropped() {
    run(
        400,
        (certificates(), any::<Index>()),
        &["holds", "form", "rare heap"],
        |(mut certificate, which)| {
            let fields = certificate.as_object_mut().unwrap();
            let field = fields.keys().nth(which.index(fields.len())).unwrap().clone();
            fields.remove(&field);
            let kind = agree(&certificate);
            assert_eq!(kind == "form", field != "parity");
            kind
        },
    );
}

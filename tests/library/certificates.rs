//! Certificates as files: what the library writes, the checker accepts, and the library reads again.

use std::fs;

use grundy::{Error, Options, ProvedPeriod, Theorem};
use grundy_verify::Selection;
use serde_json::{Value, json};

use super::*;

fn loaded(fields: &Value) -> grundy::Result<ProvedPeriod> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, fields.to_string()).unwrap();
    ProvedPeriod::load(&file, &Options::new())
}

fn file(proof: &ProvedPeriod) -> Value {
    json!(proof.certificate(&Options::new()).unwrap())
}

fn checked(fields: &Value) -> Result<bool, grundy_verify::Error> {
    Ok(grundy_verify::Certificate::read(fields.to_string())?.check(Selection::default())?.is_complete())
}

#[test]
fn a_true_certificate_is_accepted_by_both_and_an_altered_one_by_neither() {
    check(
        100,
        40,
        (proptest::prop_oneof![4 => PROVABLE, 1 => "sub:[1-4],[5-9]/seed:[0-2](,[0-2]){0,4}"], 0..4_usize),
        |(rule, change)| {
            let Some(proof) = ProvedPeriod::find(game(&rule), 3_000)?.filter(|proof| proof.saltus() == 0)
            else {
                return Ok(false);
            };
            let (mut fields, preperiod, period) = (file(&proof), proof.preperiod(), proof.period());
            assert_eq!(proof.rule(), &game(&rule));
            assert_eq!(checked(&fields), Ok(true), "{fields}");
            assert_eq!(file(&loaded(&fields).unwrap()), fields);

            let changes = [
                ("period", 2 * period),
                ("period", period + 1),
                ("preperiod", preperiod + 1),
                ("preperiod", preperiod.checked_sub(1).unwrap_or(2)),
            ];
            fields[changes[change].0] = changes[change].1.into();
            assert!(matches!(checked(&fields), Err(grundy_verify::Error::Rejected(_))), "{fields}");
            assert!(matches!(loaded(&fields), Err(Error::InvalidFile { .. })), "{fields}");
            Ok(true)
        },
    );
}

fn version_1() -> Value {
    serde_json::from_slice(&fs::read(sample("certificate-1.json")).unwrap()).unwrap()
}

/// The same, as it is written now.
fn with_digest() -> Value {
    serde_json::from_slice(&fs::read(sample("certificate-1-digest.json")).unwrap()).unwrap()
}

#[test]
fn the_version_1_files_open_for_good() {
    let table = table("0.354", 10_100_000);
    for fields in [version_1(), with_digest()] {
        let proof = loaded(&fields).unwrap();
        assert_eq!((proof.rule(), proof.theorem()), (&game("0.354"), Theorem::SparseSpace));
        assert_eq!((proof.preperiod(), proof.period()), (10_061_916, 1_180));
        for heap in (0..24).map(|bits| 10_099_999 >> bits) {
            assert_eq!(proof.value(heap), table.get(heap).unwrap());
        }
        assert_eq!(file(&proof), with_digest());
    }
    assert_eq!(checked(&with_digest()), Ok(true));
}

#[test]
fn only_a_file_with_our_digest_is_believed() {
    let is_checked_in_full = |name: &str| {
        let options = Options::new().on_progress(|progress| match progress.total {
            Some(10_000_000..) => std::ops::ControlFlow::Break(()),
            _ => std::ops::ControlFlow::Continue(()),
        });
        matches!(ProvedPeriod::load(sample(name), &options), Err(Error::Cancelled { .. }))
    };
    assert_eq!(["certificate-1.json", "certificate-1-digest.json"].map(is_checked_in_full), [true, false]);
}

#[test]
fn a_file_that_was_altered_but_still_closes_a_cycle_is_refused() {
    let shifted = |fields: &mut Value| {
        for field in ["/preperiod", "/waypoints/0/heap"] {
            let number = fields.pointer_mut(field).unwrap();
            *number = (number.as_u64().unwrap() + 1).into();
        }
    };
    let with_false_waypoint = |fields: &mut Value| {
        let mut false_one = fields["waypoints"][0].clone();
        false_one["heap"] = 4_000_000.into();
        fields["waypoints"].as_array_mut().unwrap().insert(0, false_one);
    };
    for (mut fields, alter) in
        [(with_digest(), &shifted as &dyn Fn(&mut Value)), (version_1(), &with_false_waypoint)]
    {
        alter(&mut fields);
        let message = loaded(&fields).unwrap_err().to_string();
        assert!(message.contains("the certificate is false"), "{message}");
    }
}

#[test]
fn a_damaged_certificate_is_refused_with_its_cause() {
    let changes = [
        ("/format", json!("other"), "its format"),
        ("/version", json!(2), "has version 2"),
        ("/rule", json!("0.F6"), "does not cover"),
        ("/theorem", json!("window"), "does not cover"),
        ("/period", json!(0), "period is 0"),
        ("/period", json!(1_179), "do not repeat"),
        ("/preperiod", json!(10_061_917), "do not repeat"),
        ("/preperiod", json!(u64::MAX), "over the limit"),
        ("/mask", json!(1), "rare heap beyond"),
        ("/mask", json!(null), "lacks a mask"),
        ("/parity", json!(7), "rare heap beyond"),
        ("/depth", json!(5), "rare heap beyond"),
        ("/waypoints/0/values", json!([1]), "too short"),
        ("/waypoints/0/heap", json!(8_000_000), "do not repeat"),
        ("/waypoints", json!("none"), "not a certificate"),
    ];
    for (field, value, cause) in changes {
        let mut fields = version_1();
        *fields.pointer_mut(field).unwrap() = value;
        let message = loaded(&fields).expect_err(field).to_string();
        assert!(message.contains(cause), "{field}: {message}");
    }
}

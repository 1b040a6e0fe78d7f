//! Certificates as files: what the library writes, the checker accepts, and the library reads again.

use std::fs;

use grundy::stream::{self, Certificate};
use grundy::{Error, Options, ProvedPeriod, Theorem};
use grundy_verify::Selection;
use serde_json::{Value, json};

use super::*;

fn loaded(fields: &Value) -> grundy::Result<Certificate> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, fields.to_string()).unwrap();
    Certificate::load(&file, &Options::new())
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
            let Some(certificate) = stream::prove(game(&rule), 3_000, &Options::new()).unwrap() else {
                return Ok(false);
            };
            let (mut fields, preperiod, period) =
                (json!(certificate), certificate.preperiod(), certificate.period());
            assert_eq!(certificate.rule(), &game(&rule));
            assert_eq!(checked(&fields), Ok(true), "{fields}");
            assert_eq!(json!(loaded(&fields).unwrap()), fields);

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

#[test]
fn the_version_1_file_opens_for_good() {
    let certificate = Certificate::load(sample("certificate-1.json"), &Options::new()).unwrap();
    assert_eq!((certificate.rule(), certificate.theorem()), (&game("0.354"), Theorem::SparseSpace));
    let proved = ProvedPeriod::find(game("0.354"), 1 << 25).unwrap().unwrap();
    assert_eq!((certificate.preperiod(), certificate.period()), (proved.preperiod(), proved.period()));
    for heap in (0..64).map(|bits| u64::MAX >> bits) {
        assert_eq!(certificate.value(heap).unwrap(), proved.value(heap));
    }
    assert_eq!(checked(&version_1()), Ok(true));
}

#[test]
fn a_value_is_not_taken_from_a_waypoint_that_the_rule_does_not_lead_to() {
    let mut fields = version_1();
    let mut false_one = fields["waypoints"][0].clone();
    false_one["heap"] = 4_000_000.into();
    fields["waypoints"].as_array_mut().unwrap().insert(0, false_one);
    let message = loaded(&fields).unwrap().value(5_000_000).unwrap_err().to_string();
    assert!(message.contains("does not lead to its waypoint"), "{message}");
    assert!(matches!(checked(&fields), Err(grundy_verify::Error::Rejected(_))));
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

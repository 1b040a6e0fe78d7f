//! What is no certificate, or is past a limit, is refused with its cause.

use crate::{check, claim, with};
use grundy_verify::{Certificate, Error, Selection};
use serde_json::{Value, json};

fn kayles() -> Value {
    claim("0.77", "guy-smith", 71, 12)
}

fn assert_refused(change: Value, cause: &str) {
    let found = check(&with(&kayles(), change));
    assert!(
        matches!(&found, Err(Error::Unreadable(message)) if message.contains(cause)),
        "{cause}: {found:?}"
    );
}

#[test]
fn layout_encoding_and_unknown_fields_do_not_matter() {
    let text = format!("\u{feff}{:#}\n", with(&kayles(), json!({"note": ["é", {}]}))).replace('\n', "\r\n");
    let utf_16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [text.into_bytes(), utf_16] {
        assert!(Certificate::read(file).unwrap().check(Selection::default()).unwrap().is_complete());
    }
}

#[test]
fn a_field_given_twice_is_refused() {
    let text = kayles().to_string().replace('{', r#"{"period": 5,"#);
    assert!(Certificate::read(text).unwrap_err().to_string().contains("duplicate field `period`"));
}

#[test]
fn other_spellings_are_refused() {
    let codes = [
        "", ".", ".77", "00.77", "77", "0.7.7", "2.7", "0.W", "0.7!!", "0.!7", "4!!.0", "0.[]", "0.[3",
        "0.3]", "[0.3]", "0.3[!3]", "0.[[3]", "é.7",
    ];
    for rule in codes.into_iter().chain(["Kayles", "sub:", "sub:0,1", "sub:2,1", "sub:1..4", "sub:squares"]) {
        assert_refused(json!({"rule": rule}), "canonical spelling");
    }
}

#[test]
fn fields_out_of_range_are_refused() {
    let waypoints = |heap: u64, value: u64| json!({"theorem": "window", "waypoints": [{"heap": heap, "values": [value]}]});
    assert_refused(json!({"format": "other"}), "format");
    assert_refused(json!({"version": 2}), "version is 2");
    assert_refused(json!({"theorem": "all-but"}), "all-but");
    assert_refused(json!({"period": 0}), "period is 0");
    assert_refused(json!({"period": 12.5}), "12.5");
    assert_refused(json!({"preperiod": -1}), "-1");
    assert_refused(json!({"preperiod": 1u64 << 53}), "2^53");
    assert_refused(json!({"parity": 2}), "parity");
    assert_refused(waypoints(u64::MAX, 0), "2^53");
    assert_refused(waypoints(1, 65_536), "65536");
}

#[test]
fn what_would_not_fit_or_end_is_refused() {
    assert_refused(json!({"theorem": "sparse-space", "mask": 15, "depth": u64::MAX}), "depth is over");
    assert_refused(json!({"theorem": "window", "rule": format!("sub:{}", u64::MAX)}), "a move takes over");
    assert_refused(json!({"rule": format!("0.{}", "7".repeat(1_001))}), "a move takes over");
    assert_refused(json!({"period": 1u64 << 52}), "in a table");
    assert_refused(json!({"period": 100_000_000}), "steps");
    assert_refused(json!({"rule": "0.V", "period": 10_000_000}), "steps");
    assert_refused(json!({"theorem": "window", "rule": "sub:1", "period": 1u64 << 52}), "segment from heap");
    let too_long = Certificate::read(vec![0; Certificate::MAX_BYTES + 1]);
    assert!(too_long.unwrap_err().to_string().contains("the file is over"));
}

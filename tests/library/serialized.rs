use grundy::{Family, Natural, Nimber, Octal, Options, Pattern, Sweep, Terms, Theorem};
use serde_json::{from_str, json, to_string, to_value};

use super::*;

#[test]
fn rules_and_numbers_go_both_ways() {
    assert_eq!(to_value([game("kayles"), game("S(7, 2)")]).unwrap(), json!(["0.77", "sub:2,7"]));
    assert_eq!(from_str::<Ruleset>(r#""Kayles""#).unwrap(), game("0.77"));
    for text in [r#""0.3F""#, r#""sub:@file""#, "0.77"] {
        assert!(from_str::<Octal>(text).is_err(), "{text}");
    }
    let data = (Nimber(3), "1e20".parse::<Natural>().unwrap(), Theorem::GuySmith);
    assert_eq!(to_value(&data).unwrap(), json!([3, "100000000000000000000", "guy-smith"]));
    assert_eq!(from_str::<(Nimber, Natural, Theorem)>(&to_string(&data).unwrap()).unwrap(), data);
}

#[test]
fn results_have_their_fields() {
    let (nim, kayles) = (table("nim", 4), table("0.77", 4));
    assert_eq!(
        to_value(nim.period_report()).unwrap(),
        json!({"status": "proved", "preperiod": 0, "period": 1, "saltus": 1, "exception_count": 0, "exceptions": [], "heaps": 3,
               "theorem": "all-but"})
    );
    let pattern = nim.period_report().pattern().unwrap();
    assert_eq!(to_value(pattern).unwrap(), json!({"preperiod": 0, "period": 1, "saltus": 1}));
    assert_eq!(from_str::<Pattern>(&to_string(&pattern).unwrap()).unwrap(), pattern);
    assert_eq!(to_value(nim.values()).unwrap(), json!([0, 1, 2, 3]));
    assert_eq!(
        to_value(nim.winning_move(&[1, 3]).unwrap()).unwrap(),
        json!({"index": 1, "heap": 3, "to": [1]})
    );
    assert_eq!(
        to_value(nim.values().summary()).unwrap(),
        json!({"heaps": 4, "sum": 6, "max": 3, "max_at": 3, "zeros": 1, "last_zero": 0})
    );
    assert_eq!(
        to_value(kayles.values().rare_values()).unwrap(),
        json!({"rare_mask": 1, "rare_parity": null, "rare_count": 2, "last_rare": 2})
    );
    let mut records = Vec::new();
    let receive = |record| {
        records.push(to_value(record).unwrap());
        std::ops::ControlFlow::Continue(())
    };
    Sweep::new(Family::from_iter(["x"]), 9).run(&Options::new(), receive).unwrap();
    assert_eq!((&records[0]["status"], records[0]["error"].is_string()), (&json!("error"), true));
}

#[test]
fn a_tables_json_is_read_as_terms() {
    let read = |text: &str| Terms::from_reader(text.as_bytes(), "file");
    let terms = read("\u{FEFF}{\n  \"rule\": \"0.77\",\n  \"from\": 3, \"step\": 2, \"values\": [3, 4]\n}\n")
        .unwrap();
    assert_eq!((terms.offset(), terms.step().get(), terms.as_slice()), (3, 2, &[3, 4][..]));
    for (text, cause) in [
        (r#"{"from": 0, "step": 1, "values": []}"#, "no terms"),
        (r#"{"from": 0, "step": 0, "values": [1]}"#, "nonzero"),
        (r#"{"rule": "0.77", "status": "proved"}"#, "not the JSON of a table"),
        (r#"{"from": 18446744073709551615, "step": 1, "values": [1, 2]}"#, "limit"),
    ] {
        assert!(read(text).unwrap_err().to_string().contains(cause), "{text}");
    }
}

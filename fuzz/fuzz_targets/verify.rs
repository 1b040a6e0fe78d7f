//! No file makes the checker's reader panic, and no small certificate makes the checker panic.
//!
//! Random bytes are seldom JSON, so the input also gives the fields of a certificate.
#![no_main]

use grundy_verify::{Certificate, Selection};

const THEOREMS: [&str; 3] = ["sparse-space", "guy-smith", "window"];

libfuzzer_sys::fuzz_target!(|input: ([u8; 6], Vec<(u8, Vec<u16>)>, &str, &[u8])| {
    let ([theorem, preperiod, period, mask, parity, depth], waypoints, rule, file) = input;
    let _ = Certificate::read(file);

    let theorem = THEOREMS[usize::from(theorem) % 3];
    let parity = ["null", "0", "1"][usize::from(parity) % 3];
    let waypoints: Vec<_> = waypoints
        .iter()
        .map(|(heap, values)| format!(r#"{{"heap": {heap}, "values": {values:?}}}"#))
        .collect();
    let text = format!(
        r#"{{"format": "grundy-certificate", "version": 1, "rule": {rule:?}, "theorem": "{theorem}",
            "preperiod": {preperiod}, "period": {period}, "mask": {mask}, "parity": {parity},
            "depth": {depth}, "waypoints": [{}]}}"#,
        waypoints.join(",")
    );
    // A longer rule, or one that leaves over two heaps, can take seconds without any fault.
    let quick = rule.len() <= 8 && (rule.starts_with("sub:") || rule.bytes().all(|byte| byte < b'8'));
    if let (Ok(certificate), true) = (Certificate::read(text), quick)
        && let Ok(coverage) = certificate.check(Selection::default())
    {
        assert!(coverage.is_complete());
    }
});

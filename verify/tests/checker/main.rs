//! The checker, against certificates made and judged by the definition.

mod command;
mod known;
mod naive;
mod properties;
mod reader;

use grundy_verify::{Certificate, Coverage, Error, Selection};
use serde_json::{Value, json};

fn check(certificate: &Value) -> Result<Coverage, Error> {
    Certificate::read(certificate.to_string())?.check(Selection::default())
}

fn claim(rule: &str, theorem: &str, preperiod: usize, period: usize) -> Value {
    json!({"format": "grundy-certificate", "version": 1, "rule": rule, "theorem": theorem,
        "preperiod": preperiod, "period": period, "waypoints": []})
}

/// The certificate with the given fields replaced.
fn with(certificate: &Value, fields: Value) -> Value {
    let mut changed = certificate.clone();
    changed.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    changed
}

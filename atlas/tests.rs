//! The atlas against the command: a seeded sample of its rows is computed again.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::cargo::cargo_bin_cmd;
use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

type Row = BTreeMap<String, String>;

fn atlas() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("atlas")
}

fn rows(csv: &[u8]) -> Vec<Row> {
    csv::Reader::from_reader(csv).deserialize().map(Result::unwrap).collect()
}

fn file(name: &str) -> Vec<Row> {
    rows(&fs::read(atlas().join(name)).unwrap())
}

fn number(row: &Row, column: &str) -> u64 {
    row[column].parse().unwrap()
}

/// A heap costs about a step for each rare one.
fn is_quick(row: &Row) -> bool {
    let heaps = number(row, "heaps");
    heaps < 1 << 17 || heaps < 20_000_000 && heaps * row["rare_count"].parse().unwrap_or(0) < 4_000_000_000
}

fn sample(rows: &[Row], count: usize, wanted: impl Fn(&Row) -> bool) -> Vec<Row> {
    let rows: Vec<Row> = rows.iter().filter(|row| wanted(row)).cloned().collect();
    subsequence(rows, count).new_tree(&mut TestRunner::deterministic()).unwrap().current()
}

fn swept(row: &Row, last: u64) -> Row {
    swept_with(row, last, &[])
}

fn swept_with(row: &Row, last: u64, more: &[&str]) -> Row {
    let arguments = ["sweep", &row["rule"], "--to", &last.to_string(), "--format", "csv"];
    rows(&cargo_bin_cmd!("grundy").args(arguments).args(more).assert().success().get_output().stdout)
        .remove(0)
}

#[test]
fn sampled_hexadecimal_rows_are_the_commands() {
    let rows = file("hexadecimal.csv");
    assert_eq!(rows.len(), 4_096);
    for theorem in ["automaton", "guy-smith", ""] {
        sample(&rows, 12, |row| row["theorem"] == theorem)
            .iter()
            .for_each(|row| assert_eq!(swept(row, 2_000), *row));
    }
}

#[test]
fn sampled_misere_rows_are_the_commands() {
    let rows = file("misere.csv");
    assert_eq!(rows.len(), 1_024);
    // The limit on nodes takes too long to reach.
    for (count, limit) in [(20, ""), (4, "row")] {
        for row in sample(&rows, count, |row| row["limit"] == limit) {
            assert_eq!(swept_with(&row, 10_000, &["--misere"]), row);
        }
    }
}

#[test]
fn sampled_octal_rows_are_the_commands() {
    let rows = file("octal.csv");
    let is_own = |row: &Row| row["computed_as"].is_empty() && is_quick(row);
    let kinds = [
        (40, "proved", 0..1 << 16),
        (4, "proved", 1 << 17..u64::MAX),
        (4, "none", 0..1 << 17),
        (1, "none", 1 << 17..u64::MAX),
    ];
    for (count, status, heaps) in kinds {
        for mut row in sample(&rows, count, |row| {
            is_own(row) && row["status"] == status && heaps.contains(&number(row, "heaps"))
        }) {
            row.remove("computed_as");
            let last = if status == "proved" { range(&row) } else { number(&row, "heaps") - 1 };
            assert_eq!(swept(&row, last), row);
        }
    }
}

#[test]
fn a_code_that_shares_a_search_has_that_result_by_itself() {
    let rows = file("octal.csv");
    let is_shared = |row: &Row| !row["computed_as"].is_empty() && is_quick(row);
    for (count, status, is_shifted) in [(8, "proved", true), (8, "proved", false), (1, "none", true)] {
        for row in sample(&rows, count, |row| {
            is_shared(row) && row["status"] == status && (row["shift"] != "0") == is_shifted
        }) {
            let own = swept(&row, if status == "proved" { range(&row) } else { number(&row, "heaps") - 1 });
            // The length of a proof depends on the code's last place.
            own.iter().filter(|(column, _)| *column != "heaps").for_each(|(column, cell)| {
                assert_eq!(*cell, row[column], "{} {column}", row["rule"]);
            });
        }
    }
}

/// The least that the README promises. No more heaps are rare below 2^16 than in all.
fn range(row: &Row) -> u64 {
    match row["rare_count"].parse().unwrap_or(0) {
        0..50 => 10_000_000_000,
        50..150 => 1_000_000_000,
        150..2_000 => 10_000_000,
        _ => number(row, "heaps").max(1 << 17),
    }
}

#[test]
fn every_long_proof_has_a_certificate_of_its_period() {
    let certified: Vec<(u64, u64)> = fs::read_dir(atlas().join("certificates"))
        .unwrap()
        .map(|entry| {
            let fields: serde_json::Value =
                serde_json::from_slice(&fs::read(entry.unwrap().path()).unwrap()).unwrap();
            let shift = fields["rule"].as_str().unwrap().parse::<grundy::Octal>().unwrap().standard_form().1;
            (fields["preperiod"].as_u64().unwrap() - shift, fields["period"].as_u64().unwrap())
        })
        .collect();
    let rows = file("octal.csv");
    assert_eq!(rows.len(), 8_192);
    let long: Vec<&Row> =
        rows.iter().filter(|row| row["status"] == "proved" && number(row, "heaps") > 1_000_000).collect();
    assert!(long.len() > 100);
    for row in long {
        assert!(
            certified.contains(&(number(row, "preperiod") - number(row, "shift"), number(row, "period"))),
            "{}",
            row["rule"]
        );
    }
}

#[test]
fn graphs_have_their_values_and_twenty_have_no_source() {
    let rows = file("graphs.csv");
    assert!(rows.iter().filter(|row| row["source"].is_empty()).count() >= 20);
    for row in sample(&rows, 25, |row| row["seconds"].parse::<f64>().unwrap() < 0.1) {
        let mut command = cargo_bin_cmd!("grundy");
        let output = command.args(["graph", &row["game"], &row["graph"], "--json"]).assert().success();
        let answer: serde_json::Value = serde_json::from_slice(&output.get_output().stdout).unwrap();
        assert_eq!(answer["value"], number(&row, "value"), "{row:?}");
    }
}

//! Exit statuses, shards, samples and stops.

use crate::naive::Game;
use crate::with;
use assert_cmd::cargo::cargo_bin_cmd;
use grundy_verify::{Certificate, Error, Selection};
use serde_json::{Value, json};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The exit status, and all that was printed.
fn run(contents: impl ToString, arguments: &[&str]) -> (i32, String) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, contents.to_string()).unwrap();
    let output = cargo_bin_cmd!("grundy-verify").arg(file.path()).args(arguments).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// Waypoints at heaps 1, 6, ..., 51, so 12 segments.
fn certificate() -> Value {
    Game::new("sub:4,6,11,14", 100).certificate(None, 0, 5).unwrap()
}

#[test]
fn a_whole_check_proves_the_claim() {
    let proved = "proved: sub:4,6,11,14 has least period 34 and least preperiod 18\n";
    for arguments in [&[][..], &["--threads", "1"], &["--shard", "1/1"], &["--sample", "12"]] {
        assert_eq!(run(certificate(), arguments), (0, proved.into()));
    }
}

#[test]
fn a_partial_check_says_so() {
    let parts = [
        (&["--shard", "1/5"][..], 3),
        (&["--shard", "5/5"], 2),
        (&["--shard", "13/13"], 0),
        (&["--sample", "11"], 11),
        (&["--shard", "2/2", "--sample", "4"], 4),
    ];
    for (arguments, checked) in parts {
        let (status, output) = run(certificate(), arguments);
        let start = format!("partial check only: no fault in {checked} of 12 segments");
        assert!(status == 0 && output.starts_with(&start) && !output.contains("prove"), "{output}");
    }
}

#[test]
fn some_shard_finds_each_wrong_waypoint() {
    let mut missed = 0;
    for waypoint in 0..11 {
        let mut altered = certificate();
        altered["waypoints"][waypoint]["values"][13] = json!(9);
        let statuses = ["1/3", "2/3", "3/3"].map(|shard| run(&altered, &["--shard", shard]).0);
        assert_eq!(statuses[waypoint % 3], 1);
        missed += statuses.iter().filter(|&&status| status == 0).count();
    }
    assert!(missed > 0, "no shard left anything to the others");
}

#[test]
fn a_sample_is_drawn_by_its_seed() {
    let mut altered = certificate();
    altered["waypoints"][8]["values"][13] = json!(9);
    let sample = |seed: u32| run(&altered, &["--sample", "3", "--seed", &seed.to_string()]);
    let statuses: Vec<i32> = (0..30).map(|seed| sample(seed).0).collect();
    assert!(statuses.contains(&0) && statuses.contains(&1));
    for (seed, status) in (0..30).zip(statuses) {
        let (again, output) = sample(seed);
        assert!(again == status && output.contains(&format!(", seed {seed})")), "{output}");
    }
    assert!(run(certificate(), &["--shard", "2/5"]).1.ends_with(", shard 2/5)\n"));
}

#[test]
fn a_file_of_countless_waypoints_is_refused() {
    let waypoints: Vec<Value> = (0..70_000).map(|heap| json!({"heap": heap, "values": [0]})).collect();
    let mut fields = certificate();
    fields["waypoints"] = waypoints.into();
    assert_eq!(run(fields, &[]), (2, "cannot check: there are over 65536 waypoints\n".into()));
}

#[test]
fn a_check_that_is_stopped_at_any_point_proves_nothing() {
    let certificate = Certificate::read(certificate().to_string()).unwrap();
    let stopped_at = |stop: usize| {
        let (calls, most_held) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let outcome = certificate.check_watched(Selection::default(), |held| {
            most_held.fetch_max(held, Relaxed);
            if calls.fetch_add(1, Relaxed) == stop {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        (outcome.map(|coverage| coverage.checked), calls.into_inner(), most_held.into_inner())
    };
    let (outcome, calls, most_held) = stopped_at(usize::MAX);
    assert_eq!(outcome, Ok(certificate.segments()));
    assert!(calls > certificate.segments() && most_held < certificate.segments());
    (0..calls).for_each(|stop| assert_eq!(stopped_at(stop).0, Err(Error::Stopped)));
}

#[test]
fn a_false_claim_exits_with_1() {
    let expected = "rejected: heaps 17 and 51 differ in value\n";
    assert_eq!(run(with(&certificate(), json!({"preperiod": 17})), &[]), (1, expected.into()));
}

#[test]
fn a_bad_file_or_argument_exits_with_2() {
    for [flag, value] in
        [["--shard", "0/2"], ["--shard", "3/2"], ["--shard", "2"], ["--sample", "0"], ["--threads", "0"]]
    {
        let (status, output) = run(certificate(), &[flag, value]);
        assert!(status == 2 && output.contains(flag), "{output}");
    }
    let (status, output) = run(&certificate().to_string()[..50], &[]);
    assert!(status == 2 && output.contains("EOF"), "{output}");
    let missing = cargo_bin_cmd!("grundy-verify").arg("missing.json").output().unwrap();
    assert_eq!(missing.status.code(), Some(2));
    assert!(missing.stderr.starts_with(b"cannot check: missing.json: "));
}

use std::fmt;
use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use grundy::{CheckpointFault, Error, Options};
use tempfile::TempDir;

use super::*;

fn scratch() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table.grundy");
    (folder, path)
}

fn load(rule: &str, path: &Path) -> grundy::Result<GrundyTable<Ruleset>> {
    GrundyTable::load(game(rule), path, &Options::new())
}

fn resume(rule: &str, path: &Path) -> grundy::Result<GrundyTable<Ruleset>> {
    GrundyTable::resume(game(rule), path, Duration::ZERO, &Options::new())
}

/// Loading, resuming and saving must all refuse the file, and leave it as it is.
fn refusal(rule: &str, path: &Path, bytes: &[u8]) -> CheckpointFault {
    fs::write(path, bytes).unwrap();
    let errors = [
        load(rule, path).unwrap_err(),
        resume(rule, path).unwrap_err(),
        table(rule, 99).save(path).unwrap_err(),
    ];
    assert_eq!(fs::read(path).unwrap(), bytes);
    let [fault, ..] = errors.map(|error| match error {
        Error::Checkpoint { fault, path: named, .. } if named == path => fault,
        other => panic!("{other}"),
    });
    fault
}

fn saved_twice(path: &Path) -> (Vec<u8>, Vec<u8>) {
    let [first, second] = [20, 50].map(|len| {
        table("0.6", len).save(path).unwrap();
        fs::read(path).unwrap()
    });
    (first, second)
}

/// Changes a header and mends its checksum.
fn forged(bytes: &[u8], start: usize, field: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[start..start + field.len()].copy_from_slice(field);
    let checksum = crc32fast::hash(&bytes[..44]);
    bytes[44..48].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn the_version_1_file_opens_for_good() {
    let table = load("nondivisor", &sample("version-1.grundy")).unwrap();
    assert_eq!(numbers(&table), by_definition("nondivisor", 601));
}

#[test]
fn the_version_2_file_opens_for_good() {
    let (_folder, path) = scratch();
    fs::copy(sample("version-2.grundy"), &path).unwrap();
    let expected = table("0.454", 2_300_000);
    assert!(load("0.454", &path).unwrap().values().eq(expected.values_in(..=2_200_000).unwrap()));

    let mut stream = GrundyTable::resume(game("0.454"), &path, Duration::MAX, &Options::new()).unwrap();
    assert_eq!(stream.len(), 2_200_001);
    stream.grow_until_periodic(2_300_000, &Options::new()).unwrap();
    assert!(stream.values().eq(expected.values()));
    assert_eq!(stream.values().summary(), expected.values().summary());
}

#[test]
fn a_stream_goes_on_from_a_tables_file_even_if_that_does_not_fit() {
    let expected = table("0.104", 4_000_000);
    for options in [Options::new(), Options::new().memory_limit(4 << 20)] {
        let (_folder, path) = scratch();
        table("0.104", 1_500_000).save(&path).unwrap();
        let resume = || GrundyTable::resume(game("0.104"), &path, Duration::ZERO, &options).unwrap();
        resume().grow_until_periodic(4_000_000, &options).unwrap();
        assert_eq!(fs::read(&path).unwrap()[8], 2);
        assert!(resume().values().eq(expected.values()));
        assert_eq!(resume().values().summary(), expected.values().summary());
    }
}

#[test]
fn damage_to_a_streams_state_is_refused_and_forgery_is_no_panic() {
    let ((_folder, path), whole) = (scratch(), fs::read(sample("version-2.grundy")).unwrap());
    let resume = || GrundyTable::resume(game("0.454"), &path, Duration::MAX, &Options::new());
    let trailer = whole.len() - 20;
    let start = trailer - u64::from_le_bytes(whole[trailer + 8..][..8].try_into().unwrap()) as usize;
    let places =
        (start..whole.len()).filter(|&place| place < start + 110 || place >= trailer || place % 97 == 0);
    let mut refused = 0;
    for place in places {
        let mut bytes = whole.clone();
        bytes[place] ^= 0x11;
        fs::write(&path, &bytes).unwrap();
        assert!(
            matches!(resume(), Err(Error::Checkpoint { fault: CheckpointFault::Damaged(_), .. })),
            "{place}"
        );
        assert_eq!(fs::read(&path).unwrap(), bytes);

        let checksum = crc32fast::hash(&[b"0.454", &bytes[start..trailer + 16]].concat());
        bytes[trailer + 16..].copy_from_slice(&checksum.to_le_bytes());
        fs::write(&path, &bytes).unwrap();
        let options = Options::new().memory_limit(32 << 20);
        let outcome = resume().and_then(|mut stream| stream.grow_until_periodic(2_201_000, &options));
        refused += usize::from(outcome.is_err());
    }
    assert!(refused > 50, "{refused}");
}

#[test]
fn a_resumed_run_has_the_values_of_an_unbroken_one() {
    for (rule, len) in [
        ("0.6", 30_000),
        ("sub:squares", 70_000),
        ("nondivisor", 600_001),
        ("sub:primes", 70_000),
        ("0.F6", 500),
        ("nim", 300_000),
    ] {
        let (_folder, path) = scratch();
        let cancelled =
            resume(rule, &path).unwrap().grow(len, &Options::new().on_progress(|_| ControlFlow::Break(())));
        assert!(
            matches!(cancelled, Err(Error::Cancelled { done, .. }) if done == load(rule, &path).unwrap().len()),
            "{rule}"
        );
        resume(rule, &path).unwrap().grow(len, &Options::new().threads(1)).unwrap();
        assert_eq!(numbers(&load(rule, &path).unwrap()), numbers(&table(rule, len)), "{rule}");
    }
}

#[test]
fn a_save_writes_only_the_new_values_and_never_shortens() {
    let (_folder, path) = scratch();
    let (first, second) = saved_twice(&path);
    assert_eq!((&second[48..first.len()], second.len()), (&first[48..], first.len() + 12 + 30));
    table("0.6", 30).save(&path).unwrap();
    assert_eq!(fs::read(&path).unwrap(), second);
}

#[test]
fn a_save_cut_off_at_any_byte_leaves_the_state_before() {
    let (_folder, path) = scratch();
    let (first, second) = saved_twice(&path);
    for end in first.len()..=second.len() {
        fs::write(&path, [&first, &second[first.len()..end]].concat()).unwrap();
        let mut table = resume("0.6", &path).unwrap();
        assert_eq!(table.len(), 20);
        table.grow(50, &Options::new()).unwrap();
        assert_eq!(fs::read(&path).unwrap(), second);
    }
}

#[test]
fn any_changed_byte_and_any_cut_is_refused() {
    let (_folder, path) = scratch();
    let (_, whole) = saved_twice(&path);
    for place in 0..whole.len() {
        let mut changed = whole.clone();
        changed[place] ^= 1 << (place % 8);
        for bytes in [&changed, &whole[..place.max(1)]] {
            assert!(matches!(
                refusal("0.6", &path, bytes),
                CheckpointFault::Damaged(_) | CheckpointFault::NotACheckpoint
            ));
        }
    }
}

#[test]
fn other_files_games_and_versions_are_refused_by_name() {
    let (_folder, path) = scratch();
    let (_, whole) = saved_twice(&path);
    assert_eq!(refusal("0.6", &path, b"0 0\n1 1\n"), CheckpointFault::NotACheckpoint);
    assert_eq!(refusal("0.77", &path, &whole), CheckpointFault::OtherGame("0.6".to_owned()));
    assert_eq!(refusal("0.6", &path, &forged(&whole, 8, &[3])), CheckpointFault::NewerVersion(3));
}

#[test]
fn a_header_that_claims_too_much_allocates_nothing() {
    let (_folder, path) = scratch();
    let (_, whole) = saved_twice(&path);
    for (start, len) in [(16, 4), (24, 8), (32, 8)] {
        assert!(matches!(
            refusal("0.6", &path, &forged(&whole, start, &vec![0xFF; len])),
            CheckpointFault::Damaged(_)
        ));
    }
}

#[test]
fn a_file_in_use_is_refused_until_its_table_is_dropped() {
    let (_folder, path) = scratch();
    let mut holder = resume("0.6", &path).unwrap();
    holder.grow(40, &Options::new()).unwrap();
    holder.save(&path).unwrap();
    assert!(holder.has_locked_checkpoint() && !table("0.6", 9).has_locked_checkpoint());
    for outcome in [load("0.6", &path), resume("0.6", &path)] {
        assert!(matches!(outcome, Err(Error::Checkpoint { fault: CheckpointFault::InUse, .. })));
    }
    drop(holder);
    assert_eq!(load("0.6", &path).unwrap().len(), 40);
}

impl fmt::Display for Plain {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("0.6")
    }
}

#[test]
fn a_game_that_only_prints_like_another_does_not_pass_for_it() {
    let (_folder, path) = scratch();
    GrundyTable::new(Plain(game("0.77")), 500).unwrap().save(&path).unwrap();
    assert_eq!(GrundyTable::load(Plain(game("0.77")), &path, &Options::new()).unwrap().len(), 500);
    let changed_rules = GrundyTable::new(Plain(game("0.07")), 600).unwrap().save(&path);
    assert!(matches!(changed_rules, Err(Error::Checkpoint { fault: CheckpointFault::OtherGame(_), .. })));
    assert!(matches!(refusal("0.6", &path, &fs::read(&path).unwrap()), CheckpointFault::OtherGame(_)));
}

/// Take 1 or 2, and from some heap on also 3.
struct TakeMore(u64);

impl Game for TakeMore {
    type Position = u64;

    fn moves(&self, &heap: &u64, moves: &mut impl Moves<u64>) {
        (1..=heap.min(2 + u64::from(heap >= self.0))).for_each(|taken| moves.to(heap - taken));
    }
}

impl fmt::Display for TakeMore {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("my game")
    }
}

#[test]
fn a_checkpoint_is_refused_once_the_rules_have_changed() {
    let (_folder, path) = scratch();
    GrundyTable::new(TakeMore(u64::MAX), 50_000).unwrap().save(&path).unwrap();
    let resume = |from: u64| {
        GrundyTable::resume(TakeMore(from), &path, Duration::ZERO, &Options::new()).map(|table| table.len())
    };
    for from in [0, 20_000, 49_990] {
        assert!(
            matches!(resume(from), Err(Error::Checkpoint { fault: CheckpointFault::OtherGame(_), .. })),
            "{from}"
        );
    }
    assert_eq!(resume(50_000).unwrap(), 50_000);
}

#[test]
fn the_start_of_a_set_opens_the_checkpoint_of_its_members() {
    let (_folder, path) = scratch();
    table("sub:1,4,9", 500).save(&path).unwrap();
    assert_eq!(numbers(&resume("sub:1,4,9/upto:9", &path).unwrap()), by_definition("sub:squares", 10));
    assert_eq!(load("sub:1,4,9", &path).unwrap().len(), 500);
}

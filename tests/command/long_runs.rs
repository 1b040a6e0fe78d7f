use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;

use grundy::{GrundyTable, Options, Ruleset};

use super::*;

fn saved(shell: &Shell, rule: &str) -> GrundyTable<Ruleset> {
    GrundyTable::load(rule.parse().unwrap(), shell.path("run"), &Options::new()).unwrap()
}

fn assert_is_a_prefix(table: &GrundyTable<Ruleset>) {
    assert!(table.values().eq(GrundyTable::new(table.game(), table.len()).unwrap().values()));
}

/// Starts the script, and returns once a file in the folder has grown beyond `bytes`.
fn started(shell: &Shell, script: &str, bytes: u64) -> Child {
    let mut child = shell
        .command(&format!("exec {script}"))
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    while !shell.files().iter().any(|name| shell.path(name).metadata().is_ok_and(|file| file.len() > bytes)) {
        assert_eq!(child.try_wait().unwrap(), None, "{script}");
        sleep(Duration::from_millis(1));
    }
    child
}

fn interrupted(shell: &Shell, child: Child) -> String {
    shell.run(&format!("kill -INT {}", child.id())).success();
    String::from_utf8(child.wait_with_output().unwrap().assert().code(130).get_output().stderr.clone())
        .unwrap()
}

#[test]
fn a_run_that_is_killed_again_and_again_loses_nothing() {
    let (shell, mut heaps) = (Shell::new(), 0);
    for round in 0..12 {
        let bytes = shell.path("run").metadata().map_or(0, |file| file.len());
        let mut child =
            started(&shell, "grundy stats 0.161 --to 1e8 --checkpoint run --checkpoint-every 0s", bytes);
        sleep(Duration::from_micros(700 * round));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(saved(&shell, "0.161").len() >= heaps);
        heaps = saved(&shell, "0.161").len();
    }
    assert!(heaps > 0);
    assert_is_a_prefix(&saved(&shell, "0.161"));
    let script = format!("grundy stats 0.161 --to {} --json", heaps + 5_000);
    assert_eq!(shell.stdout(&format!("{script} --checkpoint run --threads 1")), shell.stdout(&script));
}

#[test]
fn a_full_disk_leaves_the_last_good_state() {
    let shell = Shell::new();
    shell.run("grundy stats 0.161 --to 999 --checkpoint run").success();
    shell.fails(
        "trap '' XFSZ; ulimit -f 8; grundy stats 0.161 --to 99999 --checkpoint run",
        1,
        "run: File too large",
    );
    assert_eq!(saved(&shell, "0.161").len(), 1_000);
    assert_is_a_prefix(&saved(&shell, "0.161"));
}

#[test]
fn ctrl_c_saves_and_says_how_far_the_run_got() {
    let shell = Shell::new();
    let child = started(&shell, "grundy stats 0.6 --to 1e8 --checkpoint run --checkpoint-every 0.1s", 100);
    shell.fails("grundy stats 0.6 --to 9 --checkpoint run", 1, "run is in use");
    let message = interrupted(&shell, child);
    assert!(
        message.contains(&format!("after {} heaps, which are saved in run", saved(&shell, "0.6").len())),
        "{message}"
    );
    assert_is_a_prefix(&saved(&shell, "0.6"));
}

#[test]
fn ctrl_c_while_writing_leaves_no_file() {
    for script in ["grundy table 0.77 --to 1e18 -o out", "grundy sweep subsets:40 --to 999 -o out"] {
        let shell = Shell::new();
        assert!(interrupted(&shell, started(&shell, script, 0)).contains("interrupted"));
        assert_eq!(shell.files(), [""; 0]);
    }
}

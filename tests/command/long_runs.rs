use std::os::unix::process::ExitStatusExt;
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

/// Sends the signal, and returns what the run said. The process must end by that signal.
fn ended_by(signal: &str, shell: &Shell, child: Child) -> String {
    let number =
        shell.stdout(&format!("kill -{signal} {}; kill -l {signal}", child.id())).trim().parse().ok();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.status.signal()), (None, number));
    String::from_utf8(output.stderr).unwrap()
}

/// Those that the command listens for. Whoever started the tests may have turned some off.
fn signals() -> Vec<&'static str> {
    let (shell, all) = (
        Shell::new(),
        if cfg!(target_os = "linux") { &["INT", "TERM", "HUP", "USR1"][..] } else { &["INT", "TERM"] },
    );
    let is_on = |signal: &&str| {
        shell.command(&format!("trap 'exit 7' {signal}; kill -{signal} $$")).status().unwrap().code()
            == Some(7)
    };
    let signals: Vec<&str> = all.iter().copied().filter(is_on).collect();
    assert!(signals.contains(&"TERM"));
    signals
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
fn a_signal_saves_and_says_how_far_the_run_got() {
    for signal in signals() {
        let shell = Shell::new();
        let child =
            started(&shell, "grundy stats 0.6 --to 1e8 --checkpoint run --checkpoint-every 0.1s", 100);
        shell.fails("grundy stats 0.6 --to 9 --checkpoint run", 1, "run is in use");
        let message = ended_by(signal, &shell, child);
        let expected = format!("after {} heaps, which are saved in run", saved(&shell, "0.6").len());
        assert!(message.contains(&expected), "{message}");
        assert_is_a_prefix(&saved(&shell, "0.6"));
    }
}

#[test]
fn a_signal_while_writing_leaves_no_file() {
    for signal in signals() {
        let shell = Shell::new();
        assert!(
            ended_by(signal, &shell, started(&shell, "grundy table 0.77 --to 1e18 -o out", 0))
                .contains("interrupted")
        );
        assert_eq!(shell.files(), [""; 0]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    let shell = Shell::new();
    let script = "bash -c \"trap '' HUP INT; exec grundy stats 0.6 --to 1e8 --checkpoint run --checkpoint-every 0.1s\"";
    let mut child = started(&shell, script, 100);
    shell.run(&format!("kill -HUP {0}; kill -INT {0}", child.id())).success();
    for _ in 0..3 {
        let bytes = shell.path("run").metadata().unwrap().len();
        while shell.path("run").metadata().unwrap().len() == bytes {
            assert_eq!(child.try_wait().unwrap(), None);
            sleep(Duration::from_millis(1));
        }
    }
    ended_by("TERM", &shell, child);
}

#[test]
fn a_stopped_sweep_keeps_its_records_and_resumes_to_the_same_file() {
    for (signal, format) in signals().into_iter().chain(["KILL"]).zip(["csv", "jsonl"].into_iter().cycle()) {
        let shell = Shell::new();
        // The first run cannot finish, since its family never ends.
        let sweep = format!("grundy sweep @- --to 999 --format {format}");
        let rules = "<(yes $'kayles\\n=bad\\nsub:2,5')";
        let message = ended_by(signal, &shell, started(&shell, &format!("{sweep} -o out < {rules}"), 2_000));
        let [kept] = &shell.files()[..] else { panic!("{:?}", shell.files()) };
        assert!(
            signal == "KILL" || message.contains(kept.as_str()) && message.contains("--resume"),
            "{message}"
        );

        let lines = shell
            .stdout(&format!("printf '\"half a rec' >> {kept}; wc -l < {kept}"))
            .trim()
            .parse::<u64>()
            .unwrap();
        shell.run(&format!("head -n {} {rules} > list", lines + 50)).success();
        shell.fails(&format!("echo 0.6 | {sweep} -o out --resume"), 2, "other rules");
        shell.fails(&format!("{sweep} -o out --resume --outcomes < list"), 0, "no stopped run");
        let resumed = format!("resuming after {} rules", lines - u64::from(format == "csv"));
        shell.fails(&format!("{sweep} -o out --resume < list"), 0, &resumed);
        shell.run(&format!("{sweep} < list | cmp - out")).success();
        assert_eq!(shell.files(), ["list", "out"]);
    }
}

#[test]
fn a_second_run_leaves_an_output_that_is_in_use_alone() {
    let (shell, sweep) = (Shell::new(), "grundy sweep @- --to 999 -o out.csv --resume");
    let child = started(&shell, &format!("{sweep} < <(yes kayles)"), 2_000);
    let files = shell.files();
    shell.fails(&format!("echo kayles | {sweep}"), 1, "in use by another run");
    shell.fails("grundy table kayles --to 9 -o out.csv", 1, "in use by another run");
    assert_eq!(shell.files(), files);
    ended_by("TERM", &shell, child);
}

#[test]
fn the_next_run_removes_what_a_killed_one_left() {
    let shell = Shell::new();
    ended_by("KILL", &shell, started(&shell, "grundy table 0.77 --to 1e18 -o out", 0));
    assert_eq!(shell.files().len(), 1);
    shell
        .run("touch out.values-to-9.aB3xY9.partial .out.notes.txt; grundy table 0.77 --to 9 -o out")
        .success();
    assert_eq!(shell.files(), [".out.notes.txt", "out"]);
}

//! `--certificate`, written and read.

use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use super::*;

const PROVE: &str = "grundy period 0.3546 --to 1e9 --json";

#[test]
fn a_run_that_is_killed_at_random_moments_resumes_to_the_same_certificate() {
    let (shell, mut kills) = (Shell::new(), 0);
    let report = shell.stdout(&format!("{PROVE} --certificate unbroken.json"));
    let script = format!("exec {PROVE} --certificate resumed.json --checkpoint run --checkpoint-every 0s");
    for round in 1_u64.. {
        let mut command = shell.command(&format!("{script} --threads {}", 1 + round % 2));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        // The moments are scattered, and ever later, so that the slowest machine gets to the end.
        sleep(Duration::from_micros(round * 7_919 % 20_011 + round * round * 100));
        child.kill().unwrap();
        match child.wait().unwrap().code() {
            None => kills += 1,
            Some(status) => {
                assert_eq!(status, 0);
                break;
            }
        }
    }
    assert!(kills >= 5, "{kills}");
    shell.run("cmp unbroken.json resumed.json").success();
    assert_eq!(shell.stdout(&script), report);
    assert!(shell.path("run").metadata().unwrap().len() < 1_000_000);
}

#[test]
fn values_and_moves_from_a_certificate_are_those_of_the_run() {
    let shell = Shell::new();
    for rule in ["0.354", "0.137", "sub:2,5,7", "0.303"] {
        shell.run(&format!("grundy period {rule} --to 1e8 --certificate proof.json")).success();
        for call in ["value RULE 0 77 10061915 1e30", "move RULE 1e30 12 --json", "move RULE 300 41 --all"] {
            let call = format!("grundy {}", call.replace("RULE", rule));
            assert_eq!(
                shell.stdout(&format!("{call} --certificate proof.json")),
                shell.stdout(&format!("{call} --to 3e7"))
            );
        }
    }
}

#[test]
fn without_a_plain_period_there_is_no_file() {
    let shell = Shell::new();
    shell.fails("grundy period 0.106 --to 999 --certificate proof.json", 1, "no period is proved");
    shell.fails("grundy period nim --certificate proof.json", 1, "without a saltus");
    shell.fails("grundy period 0.137 --outcomes --certificate proof.json", 2, "--outcomes");
    shell.fails("grundy period 0.137 --certificate -", 2, "needs a file");
    shell.fails("grundy period 0.137 --certificate missing/proof.json", 1, "missing");
    assert_eq!(shell.files(), [""; 0]);
}

#[test]
fn a_certificate_of_another_game_or_none_is_a_wrong_call() {
    let shell = Shell::new();
    shell.run("grundy period kayles --certificate proof.json; echo '[1, 2]' > list.json").success();
    assert_eq!(
        shell.stdout("grundy value Kayles 1e18 --certificate proof.json"),
        shell.stdout("grundy value 0.77 1e18")
    );
    shell.fails("grundy value 0.137 5 --certificate proof.json", 2, "of 0.77, not of 0.137");
    shell.fails("grundy move 0.137 5 --certificate list.json", 2, "not a certificate");
    shell.fails("grundy value 0.137 5 --certificate missing.json", 2, "missing.json");
}

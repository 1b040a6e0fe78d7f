use super::*;

#[test]
fn a_wrong_call_exits_2_and_names_the_cause() {
    let shell = Shell::new();
    for (script, cause) in [
        ("grundy table 4,7 --to 3", "sub:4,7"),
        ("grundy table 0.6 --to 2^64", "18446744073709551615"),
        ("grundy table 0.6 --to 1.5", "whole number"),
        ("grundy table 0.6 --to 3 --from 4", "beyond --to"),
        ("grundy table 0.6 --to 3 --step 0", "at least 1"),
        ("grundy table 0.6 --to 3 --offset 1", "--format bfile"),
        ("grundy table 0.6 --to 3 --threads 5000", "4096"),
        ("grundy table 0.6 --to 3 --memory-limit lots", "500MB"),
        ("grundy table 0.6 --to 3 --checkpoint c --checkpoint-every 5", "30s"),
        ("grundy table 0.6 --to 3 --checkpoint c -o ./c", "same file"),
        ("grundy table sub:@missing --to 3", "missing"),
        ("grundy check 0.6 missing", "missing"),
        ("grundy check 0.6 /dev/null", "no terms"),
        ("grundy check 0.6 /dev/zero", "not a text file"),
        ("grundy sweep subsets:4 --to 9 --shard 0/2", "count from 1"),
        ("grundy sweep @- --to 9 </dev/null", "no rules"),
        ("grundy plot 0.6 --to 9 -o picture.gif", ".png or .svg"),
        ("grundy value 0.77 1e200000", "200000 digits"),
    ] {
        shell.fails(script, 2, cause);
    }
    assert_eq!(shell.files(), [""; 0]);
}

#[test]
fn what_cannot_fit_is_refused_with_its_size() {
    let shell = Shell::new();
    for script in ["stats 0.6", "zeros sub:squares", "table nondivisor", "period 0.3F --outcomes"] {
        shell.fails(&format!("grundy {script} --to 2^64-1"), 1, "EB of memory");
    }
    shell.fails("grundy stats nondivisor --to 1e9 --memory-limit 100MB", 1, "2.5 GB");
    shell.fails("grundy value 0.6 1e30 --to 500", 1, "prove no period");
    shell.fails("grundy move 0.77 1e30 --all", 1, "1000000");
}

#[test]
#[cfg(target_os = "linux")]
fn a_small_address_space_gives_messages() {
    let shell = Shell::new();
    for (script, status, cause) in [
        ("grundy stats nondivisor --to 1e9", 1, "of memory"),
        ("grundy stats nondivisor --to 1e9 --memory-limit 1TB", 1, "the system refused"),
        ("grundy stats nim --to 1e9 --histogram --memory-limit 1TB", 1, "the system refused"),
        ("grundy table sub:1..1e18 --to 9", 2, "1000000 members"),
        ("grundy check 0.6 <(yes 1 | tr -d '\\n')", 2, "33554432"),
        ("grundy sweep subsets:64 --to 9", 2, "1099511627776"),
    ] {
        shell.fails(&format!("ulimit -v 400000; {script}"), status, cause);
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    for script in ["table 0.77 --to 1e18", "zeros 0.07 --to 2^64-1", "sweep subsets:40 --to 999"] {
        Shell::new().run(&format!("grundy {script} | head -n 1")).success().stderr("");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported() {
    for script in
        ["table 0.77 --to 9 >", "table 0.77 --to 9 -o", "games >", "completions zsh >", "sweep 0.? --to 9 >"]
    {
        Shell::new().fails(&format!("grundy {script} /dev/full"), 1, "No space left");
    }
    Shell::new().run("grundy table kayles --to 9 2>/dev/full").success();
}

#[test]
fn a_file_appears_whole_or_not_at_all() {
    let shell = Shell::new();
    shell.fails(
        "echo old > out; trap '' XFSZ; ulimit -f 8; grundy table 0.77 --to 1e6 -o out",
        1,
        "cannot write",
    );
    shell.fails("grundy table sub:squares --to 1e18 -o out", 1, "of memory");
    assert_eq!((shell.files(), shell.stdout("cat out")), (vec!["out".to_owned()], "old\n".to_owned()));
}

#[test]
fn an_output_path_is_tried_before_the_work() {
    // The work would be refused for its size, so the message shows which came first.
    for path in ["missing/out", "missing/", "."] {
        Shell::new().fails(&format!("grundy table sub:squares --to 1e18 -o {path}"), 1, "cannot write");
    }
}

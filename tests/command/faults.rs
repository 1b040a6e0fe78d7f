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
    for script in ["stats 0.007", "zeros sub:squares", "table nondivisor", "period 0.F6 --outcomes"] {
        shell.fails(&format!("grundy {script} --to 2^64-1"), 1, "EB of memory");
    }
    shell.fails("grundy stats 0.106 --to 2^64-1", 1, "the limit of 100000000000000");
    shell.fails("grundy stats nondivisor --to 1e9 --memory-limit 100MB", 1, "2.4 GB");
    shell.fails("grundy value sub:squares 1e18", 1, "error: no period of sub:squares can be proved");
    shell.fails("grundy value 0.007 1e18", 1, "error: no period of 0.007 is proved in the first");
    shell.fails("grundy move 0.77 1e6 --all --memory-limit 10MB", 1, "more than the 10.0 MB");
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
    shell.run("yes 1, | tr -d '\\n' | head -c 30000000 > line; true").success();
    for script in ["move 0.77 1e7 --all", "check 0.6 line", "value sub:@line 1", "sweep @line --to 9"] {
        shell.fails(&format!("ulimit -v 102400; grundy {script}"), 1, "of memory");
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    for script in [
        "table 0.77 --to 1e18",
        "zeros 0.07 --to 2^64-1",
        "sweep subsets:40 --to 999",
        "sweep subsets:40 --to 999 --format csv",
    ] {
        Shell::new().run(&format!("grundy {script} | head -n 1")).success().stderr("");
    }
}

#[test]
fn a_full_disk_is_reported() {
    let full = "trap '' XFSZ; ulimit -f 0;";
    for script in [
        "table 0.77 --to 9 >",
        "table 0.77 --to 9 -o",
        "games >",
        "completions zsh >",
        "sweep 0.? --to 9 >",
        "sweep 0.? --to 9 --format csv >",
    ] {
        Shell::new().fails(&format!("{full} grundy {script} out"), 1, "File too large");
    }
    Shell::new().run(&format!("{full} grundy table kayles --to 9 2> errors")).success();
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

#[test]
fn an_output_never_replaces_an_input_or_a_checkpoint() {
    let shell = Shell::new();
    shell.run("echo 2,5,7 > set; ln set hard; ln -s set soft; echo sub:@set > list; grundy value 0.6 9 --checkpoint run").success();
    let contents = || (shell.files(), ["set", "list", "run"].map(|name| fs::read(shell.path(name)).unwrap()));
    let before = contents();
    for (script, cause) in [
        ("table sub:@set --to 9 -o set", "the set"),
        ("zeros sub:@soft --to 9 -o hard", "the set"),
        ("sweep @list --to 9 -o ./list", "the list"),
        ("sweep @- --to 9 -o list < list", "the list"),
        ("sweep @list --to 9 -o soft", "a set in the list"),
        ("table 0.77 --to 9 -o run", "is a checkpoint"),
        ("sweep 0.? --to 9 -o run", "is a checkpoint"),
    ] {
        shell.fails(&format!("grundy {script}"), 2, cause);
    }
    assert_eq!(contents(), before);
}

#[test]
fn an_output_is_written_through_links() {
    let (shell, table) = (Shell::new(), "grundy table 0.77 --terms 3 --format oeis");
    let script = format!(
        "mkdir d; ln -s ../far d/near; ln -s d/near out; {table} -o out; test -L out -a -L d/near && cat far"
    );
    assert_eq!(shell.stdout(&script), "0, 1, 2\n");
    shell.fails(&format!("ln -s loop loop; {table} -o loop"), 1, "cannot write loop");
    if cfg!(target_os = "linux") {
        // The link leads to the command's own standard output: a file in this folder, deleted or not.
        for removal in ["rm held", "true"] {
            let script = format!(
                "ln -sf /proc/self/fd/1 own; echo an older and longer line > held; exec 3>> held 4< held; {removal}; {table} -o own >&3; test -L own && cat <&4"
            );
            assert_eq!(shell.stdout(&script), "0, 1, 2\n");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_checkpoint_works_where_files_cannot_be_locked() {
    let shell = Shell::new();
    fs::write(
        shell.path("no.c"),
        "#include <errno.h>\nint flock(int file, int how) { errno = ENOSYS; return -1; }",
    )
    .unwrap();
    shell.run("cc -shared -fPIC no.c -o no.so").success();
    shell.fails("LD_PRELOAD=./no.so grundy value 0.6 99 --checkpoint run", 0, "run is not locked");
    shell.fails("LD_PRELOAD=./no.so grundy value 0.6 99 --checkpoint run", 0, "resuming with 100 heaps");
}

#[test]
fn a_sweep_in_which_no_rule_ran_fails() {
    let shell = Shell::new();
    shell.fails("echo kayels | grundy sweep @- --to 9 -o out", 1, "no rule ran");
    assert_eq!(shell.json("cat out")["status"], "error");
    shell.fails("printf 'kayels\\nkayles' | grundy sweep @- --to 9", 0, "1 rule(s) gave an error");
}

#[test]
fn what_the_command_prints_is_read_back() {
    let shell = Shell::new();
    for call in ["period 0.137", "period 0.137 --outcomes", "table 0.137 --from 5 --step 3 --to 99"] {
        assert!(shell.stdout(&format!("grundy {call} | grundy check 0.137 -")).starts_with("All "));
    }
    shell.run("printf 'n,a,b\\n1,2,3\\n2,5,4\\n' > set").success();
    assert_eq!(shell.json("grundy info sub:@set --column a --json")["rule"], "sub:2,5");
    shell.fails("grundy info sub:@set", 2, "--column one of n, a, b");
}

#[test]
fn the_genera_before_a_limit_are_printed() {
    let output =
        Shell::new().command("grundy misere genus 0.77 --to 200 --memory-limit 1MB").output().unwrap();
    let last = output.stdout.iter().filter(|&&byte| byte == b'\n').count() - 1;
    assert!(last > 20 && String::from_utf8_lossy(&output.stderr).contains(&format!("stop at heap {last}.")));
    assert_eq!(output.status.code(), Some(1));
}

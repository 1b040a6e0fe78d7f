//! `grundy graph`

use serde_json::json;

use super::Shell;

#[test]
fn a_record_has_the_files_own_labels() {
    let record =
        Shell::new().json(r#"printf 'x "y z"\n007 x\n5 6\n' | grundy graph arc-kayles @- --moves --json"#);
    let expected = json!({"game": "arc-kayles", "graph": "standard input", "vertices": 5, "value": 0, "outcome": "P", "winning": []});
    assert_eq!(record, expected);
    let record =
        Shell::new().json(r"printf '007 x\n5 x\n' | grundy graph arc-kayles @- --outcome --moves --json");
    assert_eq!((&record["value"], &record["winning"]), (&json!(null), &json!([[5, "x"], ["007", "x"]])));
}

#[test]
fn a_list_is_answered_as_it_comes_and_ends_at_a_bad_line() {
    let shell = Shell::new();
    // The second line is written only once the first has been answered.
    let script = "mkfifo in out; grundy graph node-kayles @in >out & exec 4<out 3>in; \
                   echo Bw >&3; read line <&4; echo $line; echo Bg >&3; exec 3>&-; cat <&4";
    assert_eq!(
        shell.stdout(script).lines().map(|line| &line[..21]).collect::<Vec<_>>(),
        ["g6:Bw: the value is 1", "g6:Bg: the value is 2"]
    );
    shell.fails("printf 'Bw\\nIheA@\\n' | grundy graph node-kayles @-", 2, "standard input, line 2");
    shell.fails("grundy graph node-kayles grid:9x9 @missing", 2, "missing");
    shell.fails("grundy graph kayles path:3", 2, "node-kayles, arc-kayles and poset");
}

#[test]
fn an_interrupted_search_is_saved() {
    let shell = Shell::new();
    let script = "timeout --preserve-status -s TERM 1 grundy graph node-kayles grid:11x11 --checkpoint run";
    shell.fails(script, 143, "the work is saved in run");
    assert!(shell.path("run").metadata().unwrap().len() > 10_000);
    assert_eq!(shell.json("grundy graph node-kayles grid:5x5 --checkpoint run --json")["value"], 3);
    shell.fails("grundy graph cram 3x3 --checkpoint run", 1, "another game, node-kayles");
}

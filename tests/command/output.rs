use serde_json::json;

use super::*;

#[test]
fn json_has_the_fields_of_the_contract() {
    let shell = Shell::new();
    assert_eq!(
        shell.json("grundy table kayles --from 2 --to 7 --step 2 --format json"),
        json!({"rule": "0.77", "from": 2, "step": 2, "values": [2, 1, 3]})
    );
    assert_eq!(
        shell.json("grundy period 0.6 --to 99 --json"),
        json!({"rule": "0.6", "status": "none", "preperiod": null, "period": null, "saltus": null,
               "exception_count": null, "exceptions": [], "heaps": 100})
    );
    assert_eq!(
        shell.json("grundy stats sub:squares --to 4 --histogram --json"),
        json!({"rule": "sub:squares", "to": 4, "sum": 4, "max": 2, "max_at": 4, "zeros": 2, "last_zero": 2,
               "histogram": [2, 2, 1], "first": [0, 1, 4]})
    );
    assert_eq!(shell.json("grundy move 0.137 14 --json"), json!({"value": 0, "moves": []}));
    assert_eq!(shell.json("grundy games --json")[1], json!({"name": "Kayles", "rule": "0.77", "oeis": null}));
}

#[test]
fn the_rule_as_understood_goes_to_standard_error_unless_quiet() {
    Shell::new().run("grundy value kayles 3").stdout("3\n").stderr("rule: 0.77\n");
    Shell::new().run("grundy value kayles 3 --quiet").stdout("3\n").stderr("");
}

#[test]
fn what_is_written_passes_the_check() {
    let shell = Shell::new();
    shell
        .run("grundy table 0.6 --from 6 --step 3 --to 999 --format bfile | grundy check 0.6 - --step 3")
        .success();
    shell.run("grundy table 0.6 --to 999 | grundy check 0.6 -").success();
    shell.run("grundy table 0.6 --to 999 -o t.csv && grundy check 0.6 t.csv").success();
    shell.run("grundy zeros sub:cubes --to 999 --format bfile | grundy check sub:cubes - --zeros").success();
    shell
        .run("grundy zeros sub:cubes --to 999 | tail -n +3 | grundy check sub:cubes - --zeros")
        .code(1)
        .stdout("a(0) is 4, but the zero in that place is 0.\nEvery term agrees with --shift 2\n");
}

#[test]
fn zeros_are_the_same_with_a_checkpoint() {
    let shell = Shell::new();
    let script = "grundy zeros sub:squares --to 9999";
    assert_eq!(shell.stdout(&format!("{script} --checkpoint run")), shell.stdout(script));
}

#[test]
fn a_users_text_stays_text_in_csv_and_json() {
    let shell = Shell::new();
    fs::write(shell.path("rules"), "=cmd|\"x\",1\n0.77\n").unwrap();
    let csv = shell.stdout("grundy sweep @rules --to 999 --format csv");
    assert!(csv.lines().nth(1).unwrap().starts_with(r#""'=cmd|""x"",1",error,"#), "{csv}");
    assert!(csv.lines().nth(2).unwrap().starts_with(r#""0.77",proved,71,12,"#), "{csv}");
    assert_eq!(shell.json("grundy sweep @rules --to 999 --shard 1/2")["rule"], "=cmd|\"x\",1");
}

#[test]
fn every_kind_of_picture_is_drawn_at_any_size() {
    let shell = Shell::new();
    for subject in ["0.0 --to 0", "0.137 --to 200", "nondivisor --to 50000", "0.77 --to 2^64-1"] {
        for kind in ["values", "histogram", "records"] {
            shell.run(&format!("grundy plot {subject} --kind {kind} -o p.svg")).success();
            let svg = fs::read_to_string(shell.path("p.svg")).unwrap();
            assert!(
                svg.len() < 1 << 20 && svg.ends_with("</svg>\n") && svg.contains("heap"),
                "{subject} {kind}"
            );
            assert!(
                svg.contains("z\"/>") || (subject, kind) == ("0.0 --to 0", "records"),
                "{subject} {kind}"
            );
        }
    }
    assert!(
        shell
            .stdout("grundy plot 0.137 --to 200 -o p.svg; cat p.svg")
            .contains("period 34 proved from heap 52")
    );
    shell.run("grundy plot nim --to 1e18 -o p.png").success();
    assert!(fs::read(shell.path("p.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_picture_names_its_game_by_the_canonical_rule_alone() {
    let svg = Shell::new().stdout("echo 2,5,7 > '<b>&'; grundy plot 'sub:@<b>&' --to 99 -o p.svg; cat p.svg");
    assert!(svg.contains("sub:2,5,7") && !svg.contains("<b>"));
}

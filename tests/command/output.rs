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
               "exception_count": null, "exceptions": [], "heaps": 100, "theorem": null})
    );
    assert_eq!(
        shell.json("grundy stats sub:squares --to 4 --histogram --json"),
        json!({"rule": "sub:squares", "to": 4, "sum": 4, "max": 2, "max_at": 4, "zeros": 2, "last_zero": 2,
               "histogram": [2, 2, 1], "first": [0, 1, 4]})
    );
    assert_eq!(shell.json("grundy move 0.137 14 --json"), json!({"value": 0, "moves": []}));
    assert_eq!(
        shell.json("grundy games --json")[1],
        json!({"name": "Kayles", "rule": "0.77", "oeis": "A002186"})
    );
    assert_eq!(
        shell.json("grundy move nim 2^60+1 2^60 --json")["moves"],
        json!([{"index": 0, "heap": (1_u64 << 60) + 1, "to": [1_u64 << 60],
                "heap_text": "1152921504606846977", "to_text": ["1152921504606846976"]}])
    );
    shell
        .run("echo 1, 2, 9, 1, 9 | grundy check 0.77 - --json --offset 1")
        .code(1)
        .stdout("{\"terms\":5,\"differences\":2,\"first\":3}\n");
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
    for format in ["text", "csv", "json"] {
        shell
            .run(&format!(
                "grundy table 0.6 --from 5 --step 3 --to 999 --format {format} | grundy check 0.6 -"
            ))
            .success();
    }
    shell.run("grundy table 0.6 --to 1e18 --format oeis | grundy check 0.6 -").success();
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
fn each_cell_of_a_sweep_has_the_field_that_its_column_names() {
    let shell = Shell::new();
    let rules = ["0.77", "0.07", "0.6", "0.[3]", "sub:2,5,7", "sub:primes", "0.9?"];
    std::fs::write(shell.path("rules"), rules.join("\n")).unwrap();
    for question in ["--to 999", "--to 20 --misere"] {
        let sweep = |format: &str| shell.stdout(&format!("grundy sweep @rules {question} --format {format}"));
        let (csv, lines) = (sweep("csv"), sweep("jsonl"));
        let mut reader = csv::Reader::from_reader(csv.as_bytes());
        let (columns, rows) = (reader.headers().unwrap().clone(), Vec::from_iter(reader.records().flatten()));
        assert_eq!((rows.len(), lines.lines().count()), (rules.len(), rules.len()));
        for (row, line) in rows.iter().zip(lines.lines()) {
            let fields: serde_json::Value = serde_json::from_str(line).unwrap();
            for (column, cell) in columns.iter().zip(row) {
                let field = &fields[column];
                let numbers = field.to_string().replace("null", "").replace(['[', ']'], "").replace(',', " ");
                assert_eq!(cell, field.as_str().unwrap_or(&numbers), "{column} in {line}");
            }
        }
    }
}

#[test]
fn a_users_text_stays_text_in_csv_and_json() {
    let shell = Shell::new();
    fs::write(shell.path("rules"), "=cmd|\"x\",1\n0.77\n").unwrap();
    let csv = shell.stdout("grundy sweep @rules --to 999 --format csv");
    assert!(csv.lines().nth(1).unwrap().starts_with(r#""'=cmd|""x"",1",error,"#), "{csv}");
    assert!(csv.lines().nth(2).unwrap().starts_with("0.77,proved,71,12,"), "{csv}");
    assert_eq!(shell.json("grundy sweep @rules --to 999 --shard 1/2; true")["rule"], "=cmd|\"x\",1");
}

#[test]
fn every_kind_of_picture_is_drawn_at_any_size() {
    let shell = Shell::new();
    for subject in [
        "0.0 --to 0",
        "0.137 --to 200",
        "nondivisor --from 2 --step 2 --to 50000",
        "0.77 --to 2^64-1",
        "0.77 --from 2^64-99 --to 2^64-1",
    ] {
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

#[test]
fn terms_may_be_counted_and_a_bfile_is_known_by_its_name() {
    let shell = Shell::new();
    assert_eq!(
        shell.stdout("grundy table 0.77 --from 2 --step 2 --terms 3 -o b012345.txt; cat b012345.txt"),
        "1 2\n2 1\n3 3\n"
    );
    assert_eq!(
        shell.stdout("grundy zeros sub:squares --terms 3 -o b030193.txt; cat b030193.txt"),
        "0 0\n1 2\n2 5\n"
    );
    assert_eq!(shell.stdout("grundy zeros 0.07 --terms 4 --format oeis --checkpoint run"), "0, 1, 5, 9\n");
    assert_eq!(shell.stdout("grundy table 0.0 --terms 99 --format oeis").len(), 87 * 3 - 2 + 1);
    shell
        .run("grundy zeros 0.77 --terms 3")
        .stdout("0\n")
        .stderr("it is proved that there are only 1 below heap 2^64 − 1\n");
    shell.fails("grundy zeros nondivisor --terms 9", 1, "only 3 zeros");
    assert_eq!(shell.json("grundy stats nondivisor --from 2 --step 2 --to 20 --json")["sum"], 35);
}

#[test]
fn a_longer_checkpoint_changes_no_answer() {
    let shell = Shell::new();
    shell.run("grundy period 0.137 --checkpoint run").success();
    for script in
        ["period 0.137 --to 99 --json", "period 0.137 --to 99 --outcomes", "plot 0.137 --to 99 -o p.svg"]
    {
        let run = |more: &str| shell.stdout(&format!("touch p.svg; grundy {script} {more}; cat p.svg"));
        assert_eq!(run("--checkpoint run"), run(""), "{script}");
    }
    assert_eq!(shell.json("grundy period 0.137 --checkpoint run --json")["status"], "proved");
}

#[test]
fn a_closed_form_answers_beyond_any_table() {
    let shell = Shell::new();
    assert_eq!(
        shell.stdout("grundy value saliquant 18 1000000000001 2^40"),
        "4\n500000000000\n549755813887\n"
    );
    assert_eq!(shell.json("grundy move saliquant 10^30+1 18 --json")["moves"][0]["to"], json!([9]));
}

#[test]
fn the_start_of_a_set_answers_only_as_far_as_it_goes() {
    let shell = Shell::new();
    shell
        .run("printf '0 0\\n1 1\\n2 4\\n3 9\\n' > start; echo 1, 2, 100000000000000000000 > large")
        .success();
    assert_eq!(shell.stdout("grundy value sub:@start 9"), shell.stdout("grundy value sub:squares 9"));
    for call in [
        "value sub:@start 10",
        "move sub:@start 1e30",
        "period sub:@start --to 99",
        "misere move sub:@start 10",
    ] {
        shell.fails(&format!("grundy {call}"), 1, "known only up to 9");
    }
    assert_eq!(shell.json("grundy period sub:@large --json")["status"], "observed");
}

#[test]
fn one_wrong_term_starts_no_long_search_for_an_alignment() {
    let shell = Shell::new();
    let script = "grundy table 0.6 --from 9000 --to 9099 --format bfile | sed '50s/ .*/ 999/' | grundy check 0.6 - --checkpoint run";
    shell.fails(script, 1, "does not match");
    let saved = grundy::GrundyTable::load(
        "0.6".parse::<grundy::Ruleset>().unwrap(),
        shell.path("run"),
        &grundy::Options::new(),
    );
    assert!(saved.unwrap().len() < 10_100);
    let script = "grundy table 0.6 --from 9000 --step 2 --to 9099 --format bfile | grundy check 0.6 -";
    let printed = shell.run(script).code(1).get_output().stdout.clone();
    assert!(printed.ends_with(b"Every term agrees with --step 2 --shift 0\n"));
}

#[test]
fn a_sweep_takes_sizes_letters_and_standard_forms() {
    let shell = Shell::new();
    let rules = |family: &str| {
        shell.stdout(&format!("grundy sweep {family} --to 99 | cut -d '\"' -f 4 | paste -s -d ' '"))
    };
    assert_eq!(rules("subsets:99 --size 2 --shard 2/50"), "sub:2,99 sub:52,99\n");
    assert_eq!(rules("sub:a,2b --max 3"), "sub:1,4 sub:1,6 sub:2,6\n");
    assert_eq!(rules("0.0? --distinct --shard 1/3"), "0.0 0.04 0.07\n");
    shell.fails("grundy sweep sub:a,b --to 9", 2, "maximum");
    shell.fails("grundy sweep 0.x --size 2 --to 9", 2, "subsets:M");
    shell.fails("grundy sweep subsets:3 --size 4 --to 9", 2, "no set of 4 members");
    shell.fails("grundy sweep subsets:3 --max 4 --to 9", 2, "sub:a,b,a+b");
}

#[test]
fn a_period_says_when_the_automaton_refuted_it_or_gave_up() {
    let shell = Shell::new();
    let refuted = shell.json("grundy period 0.F6 --to 1900 --json");
    assert!(refuted["status"] == "none" && refuted["refuted_by"].as_u64() >= Some(1_929), "{refuted}");
    let open = shell.json("grundy period 0.7B8 --to 1900 --json");
    assert!(open["status"] == "observed" && open["gave_up"] == true, "{open}");
    assert!(shell.stdout("grundy period 0.7B8 --to 1900").contains("The automaton gave up"));
    shell.fails("grundy table '4.[3]' --from 2^64-2 --to 2^64-1", 1, "the value of a heap is over the limit");
}

#[test]
fn a_misere_move_falls_back_on_a_search_and_says_when_neither_reaches() {
    let shell = Shell::new();
    for limit in ["--max-row 1", "--to 3"] {
        assert_eq!(
            shell.stdout(&format!("grundy misere move 0.77 9 12 --all {limit}")),
            shell.stdout("grundy misere move 0.77 9 12 --all")
        );
    }
    assert!(shell.stdout("grundy misere move 0.07 1 1").contains("has no move, and so wins"));
    shell.fails("grundy misere move 0.07 1e30", 1, "known only up to heap 33");
    shell.fails("grundy misere move 0.07 1e6 --memory-limit 50MB", 1, "--max-row");
    shell.fails("grundy misere genus sub:2,3/seed:0 --to 9", 2, "only by its value");
    shell.fails("grundy sweep 0.? --to 9 --max-row 9", 2, "--misere");
    assert!(
        shell
            .stdout("echo =bad | grundy sweep @- --to 9 --misere --format csv; true")
            .contains("\n'=bad,error,,,,,,,\"")
    );
}

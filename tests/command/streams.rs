//! The command streams by itself, with the answers of a table.

use grundy::{GrundyTable, Options, Ruleset};
use serde_json::json;

use super::*;

/// A table of these heaps needs over twice the limit.
const LAST: u64 = 6_000_000;
const LIMIT: &str = "--memory-limit 8MB";

#[test]
fn each_subcommand_answers_where_no_table_fits() {
    let shell = Shell::new();
    for rule in ["0.106", "0.167"] {
        let table = GrundyTable::new(rule.parse::<Ruleset>().unwrap(), LAST + 1).unwrap();
        let run = |call: &str| {
            format!("grundy {call} {LIMIT}").replace("RULE", rule).replace("LAST", &LAST.to_string())
        };
        shell.fails(&run("period RULE --outcomes --to LAST"), 1, "needs");
        let answer = shell.json(&run("move RULE LAST 5 --json"));
        let mut after: Vec<u64> = serde_json::from_value(answer["moves"][0]["to"].clone()).unwrap();
        after.push(if answer["moves"][0]["index"] == 0 { 5 } else { LAST });
        assert_eq!(table.value_of_sum(&after).unwrap().0, 0);

        let (stats, summary) =
            (shell.json(&run("stats RULE --to LAST --json --histogram")), table.values().summary());
        let histogram = json!(table.values().histogram(&Options::new()).unwrap());
        assert_eq!([&stats["sum"], &stats["max_at"]], [&json!(summary)["sum"], &json!(summary)["max_at"]]);
        assert_eq!([&stats["histogram"], &stats["first"]], [&histogram["histogram"], &histogram["first"]]);

        let zeros: String = table.values().zeros().map(|heap| format!("{heap}\n")).collect();
        assert!(shell.stdout(&run("zeros RULE --to LAST")) == zeros);
        let values = table.values_in(7..).unwrap().every(4_999.try_into().unwrap());
        assert_eq!(
            shell.json(&run("table RULE --from 7 --step 4999 --to LAST --format json"))["values"],
            json!(values)
        );
        assert_eq!(shell.stdout(&run("value RULE LAST")), format!("{}\n", table.value(LAST).unwrap()));

        let report = shell.json(&run("period RULE --to LAST --json"));
        assert_eq!(
            [&report["status"], &report["heaps"], &report["theorem"]],
            [&json!("none"), &json!(LAST + 1), &json!(null)]
        );
        let record = shell.json(&format!("echo {rule} | {}", run("sweep @- --to LAST")));
        assert!(report.as_object().unwrap().iter().all(|(field, value)| record[field] == *value), "{record}");

        // A checkpoint that has all the heaps is read as a table.
        table.save(shell.path(rule)).unwrap();
        shell.run(&run("plot RULE --to LAST -o streamed.png")).success();
        shell
            .run(&format!("grundy plot {rule} --to {LAST} --checkpoint {rule} -o table.png; cmp *.png"))
            .success();
    }
}

#[test]
fn a_run_that_outgrows_its_memory_says_where_and_keeps_what_came_before() {
    let shell = Shell::new();
    let stats = "grundy stats 0.5242 --to 7e6 --json";
    let failed = shell.run(&format!("{stats} --memory-limit 8MB --checkpoint run")).code(1);
    let message = String::from_utf8_lossy(&failed.get_output().stderr);
    let reached = message.split("in the first ").nth(1).unwrap().split(' ').next().unwrap();
    shell.fails("grundy value 0.5242 719258 --checkpoint run", 0, &format!("resuming with {reached} heaps"));
    assert_eq!(shell.stdout(&format!("{stats} --checkpoint run")), shell.stdout(stats));
}

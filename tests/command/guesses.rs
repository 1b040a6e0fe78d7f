//! `grundy guess`

use serde_json::{Value, json};

use super::Shell;

#[test]
fn a_rule_and_a_file_of_its_values_give_the_same_guess() {
    let shell = Shell::new();
    shell.run("grundy table 0.2048 --to 500 -o values.csv").success();
    let found = shell.json("grundy guess 0.2048 --to 400 --json");
    assert_eq!((&found["near_period"]["period"], &found["near_period"]["saltus"]), (&json!(13), &json!(4)));
    assert_eq!((&found["period"], &found["status"]), (&Value::Null, &json!("observed")));
    assert_eq!(shell.json("grundy guess @values.csv --to 400 --json"), found);
    assert_eq!(shell.json("grundy guess @- --column value --to 400 --json < values.csv"), found);
}

#[test]
fn a_files_own_indices_count() {
    let shell = Shell::new();
    let text = shell.stdout("for n in $(seq 300); do echo $n $((n & -n)); done | grundy guess @-");
    assert!(text.contains("g(2n) = 2g(n): confirmed on 75 terms") && text.contains("2-regular"), "{text}");
    assert_eq!(shell.stdout("echo 1,2,3 | grundy guess @-"), "No pattern shows in 3 terms.\n");
    shell.fails("grundy guess @absent.txt", 2, "absent.txt");
    shell.fails("grundy guess 0.6 --to 1e9", 1, "error: the number of terms");
}

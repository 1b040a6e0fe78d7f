//! The library and the command get the same questions. The Python package's tests ask them too.

use grundy::{GrundyTable, Natural, Options, Ruleset, misere};
use serde::Deserialize;
use serde_json::{Value, json};

use super::*;

#[derive(Debug, Deserialize)]
struct Question {
    ask: String,
    rule: Ruleset,
    #[serde(default)]
    heaps: Vec<Natural>,
    answer: Option<String>,
    refusal: Option<String>,
}

impl Question {
    fn of_library(&self) -> grundy::Result<Value> {
        let (mut table, options) = (GrundyTable::empty(&self.rule), Options::new());
        Ok(match self.ask.as_str() {
            "period" => json!(table.search_period(None, &options)?),
            "value" => {
                table.reach(&self.heaps, &options)?;
                json!(table.value_of_sum(&self.heaps)?)
            }
            _ => json!({"outcome": misere::Player::new(&self.rule).play(&self.heaps, &options)?.0}),
        })
    }

    fn of_command(&self) -> Result<Value, String> {
        let heaps: String = self.heaps.iter().map(|heap| format!(" {heap}")).collect();
        let call = match self.ask.as_str() {
            "period" => "period --json",
            "value" => "move",
            _ => "misere move --json",
        };
        let output = Shell::new().command(&format!("grundy {call} '{}'{heaps}", self.rule)).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        match text.strip_prefix("The value is ") {
            Some(rest) => Ok(rest.split(',').next().into()),
            None => serde_json::from_str(&text).map_err(|_| String::from_utf8(output.stderr).unwrap()),
        }
    }
}

fn in_words(record: &Value) -> String {
    let number = |field: &str| record[field].as_u64().unwrap_or(0);
    match record["status"].as_str() {
        Some(status) => format!("{status} {} {} {}", number("preperiod"), number("period"), number("heaps")),
        None => record.as_str().or(record["outcome"].as_str()).unwrap().to_owned(),
    }
}

#[test]
fn the_library_and_the_command_answer_and_refuse_alike() {
    for question in serde_json::from_str::<Vec<Question>>(include_str!("../questions.json")).unwrap() {
        for outcome in [question.of_library().map_err(|error| error.to_string()), question.of_command()] {
            match outcome {
                Ok(record) => assert_eq!(Some(in_words(&record)), question.answer, "{question:?}"),
                Err(message) => assert!(
                    question.refusal.as_ref().is_some_and(|cause| message.contains(cause)),
                    "{question:?}: {message}"
                ),
            }
        }
    }
}

//! A file with a rule on each line, or a table with a column of them.

use std::io::Read;
use std::path::Path;

use crate::error::Result;
use crate::games::spelling;
use crate::text::lines::{Lines, decoded};
use crate::text::records;

/// The last word in the name of a column of rules, as in "rule" or "Octal codes".
const COLUMN_NAMES: [&str; 6] = ["rule", "ruleset", "code", "game", "set", "name"];

/// What a spreadsheet puts around a cell that is alone in its row.
const PADDING: [char; 4] = [',', ';', '\t', ' '];

pub(super) struct List {
    lines: Lines<Box<dyn Read + Send + Sync>>,
    /// The place of the rules, if a header names several columns.
    column: Option<usize>,
    /// Whether a line has been a valid rule. Until then, a header may still follow a title.
    has_begun: bool,
    /// The rules so far.
    read: u64,
}

impl List {
    pub(super) fn new(reader: impl Read + Send + Sync + 'static, name: &Path) -> Self {
        Self { lines: Lines::new(Box::new(decoded(reader)), name), column: None, has_begun: false, read: 0 }
    }

    /// The rule at `index`, which is past those that were read.
    pub(super) fn rule(&mut self, index: u64) -> Result<Option<String>> {
        while let Some(line) = self.lines.next_line()? {
            if line.trim_matches(PADDING).is_empty() || !self.has_begun && self.take_header(&line) {
                continue;
            }
            self.has_begun = self.has_begun || spelling::parse(&self.rule_in(&line)).is_ok();
            self.read += 1;
            if self.read > index {
                return Ok(Some(self.rule_in(&line)));
            }
        }
        if self.read == 0 { Err(self.lines.fault_at(None, "the file holds no rules")) } else { Ok(None) }
    }

    /// Whether the line is a header. A faulty rule is none, since it must get its record.
    fn take_header(&mut self, line: &str) -> bool {
        let names =
            if line.contains([',', ';', '\t']) { records::cells(line) } else { vec![line.replace('"', "")] };
        let names_rules = |name: &String| {
            let name = name.to_lowercase();
            let last = name.rsplit([' ', '_']).next().unwrap_or("").trim_end_matches('s');
            COLUMN_NAMES.contains(&last)
                && name.chars().all(|symbol| symbol.is_alphabetic() || " _".contains(symbol))
        };
        let place = names.iter().position(names_rules).filter(|_| spelling::parse(&names[0]).is_err());
        self.column = place.filter(|_| names.len() > 1).or(self.column);
        place.is_some()
    }

    /// Without columns, the commas of `sub:2,5,7` part no cells, and only those around the rule go.
    fn rule_in(&self, line: &str) -> String {
        let bare = line.trim_matches(PADDING);
        let cell = match self.column {
            Some(place) => records::cells(line).into_iter().nth(place),
            None if bare.starts_with('"') => {
                <[String; 1]>::try_from(records::cells(bare)).ok().map(|[cell]| cell)
            }
            None => None,
        };
        cell.unwrap_or_else(|| bare.to_owned())
    }
}

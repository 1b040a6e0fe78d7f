//! Files of graphs: graph6 or sparse6 with a graph on each line, or one graph as a list of edges.

use std::io::Read;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::data::{Graph, Pairs, admit};
use super::graph6;
use super::rules::layout::sorted;
use crate::error::{Result, excerpt};
use crate::text::lines::{Lines, NOT_TEXT, content, decoded, open};
use crate::text::records;

/// The names that programs give to the two columns, without any number at their ends.
const HEADERS: [[&str; 2]; 9] = [
    ["source", "target"],
    ["src", "dst"],
    ["from", "to"],
    ["start", "end"],
    ["tail", "head"],
    ["parent", "child"],
    ["node", "node"],
    ["vertex", "vertex"],
    ["label", "label"],
];

/// The graphs in a file, which is read as they are needed. An error ends them.
///
/// The file has a graph on each line, in graph6 or sparse6. Or it is one graph, with the two labels of an edge on each line;
/// the vertices are then numbered in the order of their labels. Blank lines and `#` comments are skipped.
///
/// ```
/// use grundy::graph::Graphs;
///
/// let graphs: Vec<_> = Graphs::from_reader("Bw\nCF\n".as_bytes(), "two graphs").collect::<Result<_, _>>()?;
/// assert_eq!((graphs[1].to_string(), graphs[1].edges().len()), ("g6:CF".to_owned(), 3));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(derive_more::Debug)]
#[debug("Graphs({name})")]
pub struct Graphs {
    /// `None` after the last graph or an error.
    lines: Option<Lines<Box<dyn Read + Send + Sync>>>,
    name: String,
    has_begun: bool,
}

impl Graphs {
    /// Opens a file.
    ///
    /// # Errors
    /// [`Error::Io`](crate::Error::Io). Later errors come from the iterator, and name their line.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::from_reader(open(path.as_ref())?, path))
    }

    /// Reads from anywhere. Errors, and a list of edges, call the source by `name`.
    pub fn from_reader(reader: impl Read + Send + Sync + 'static, name: impl AsRef<Path>) -> Self {
        let lines = Lines::new(Box::new(decoded(reader)) as Box<_>, name.as_ref());
        Self { lines: Some(lines), name: name.as_ref().display().to_string(), has_begun: false }
    }

    fn read(&mut self, lines: &mut Lines<impl Read>) -> Result<Option<Graph>> {
        while let Some(line) = lines.next_raw_line()? {
            // The bar of a table's edge is a character of graph6, so the line is not trimmed as others are.
            let word =
                line.split('#').next().unwrap_or("").trim().trim_matches(['"', ',', '\u{FEFF}', '\u{1A}']);
            let word =
                word.trim_end_matches(';').trim_start_matches(">>graph6<<").trim_start_matches(">>sparse6<<");
            if content(&line).is_empty() && !word.contains('|') || word.is_empty() {
                continue;
            }
            if !std::mem::replace(&mut self.has_begun, true) && word.contains([' ', '\t', ',', ';', '\u{A0}'])
            {
                return edge_list(lines, content(&line).to_owned(), &self.name).map(Some);
            }
            let graph = graph6::parse(word.strip_prefix("g6:").unwrap_or(word))
                .map_err(|error| lines.fault(error.to_string()))?;
            let refuse = |reason| {
                lines.fault(format!("{:?} is no graph in graph6 or sparse6: {reason}", excerpt(word)))
            };
            return graph.map(Some).map_err(refuse);
        }
        if self.has_begun { Ok(None) } else { Err(lines.fault_at(None, "the file holds no graph")) }
    }
}

impl Iterator for Graphs {
    type Item = Result<Graph>;

    fn next(&mut self) -> Option<Result<Graph>> {
        let mut lines = self.lines.take()?;
        let graph = self.read(&mut lines).transpose()?;
        self.lines = graph.is_ok().then_some(lines);
        Some(graph)
    }
}

fn edge_list(lines: &mut Lines<impl Read>, first: String, name: &str) -> Result<Graph> {
    let (first_line, first) = (lines.number(), ends(&first).map_err(|reason| lines.fault(reason))?);
    let (mut numbers, mut pairs) = (FxHashMap::default(), rustc_hash::FxHashSet::default());
    let mut add = |ends: [String; 2], numbers: &mut FxHashMap<String, u32>| {
        pairs.insert(ends.map(|label| {
            let next = numbers.len() as u32;
            *numbers.entry(label).or_insert(next)
        }));
        admit(numbers.len() as u128)
    };
    let mut edges = 0;
    while let Some(line) = lines.next_line()? {
        if !line.chars().all(|symbol| "-=:|,;\t ".contains(symbol)) {
            add(ends(&line).map_err(|reason| lines.fault(reason))?, &mut numbers)
                .map_err(|error| lines.fault(error.to_string()))?;
            edges += 1;
        }
    }
    if is_edge(&first, &numbers, edges).map_err(|reason| lines.fault_at(Some(first_line), reason))? {
        add(first, &mut numbers).map_err(|error| lines.fault_at(None, error.to_string()))?;
    }
    if numbers.is_empty() {
        return Err(lines.fault_at(None, "the file holds no edge"));
    }
    // Numbers come in their own order, and before any other labels.
    let mut labels: Vec<(String, u32)> = numbers.into_iter().collect();
    labels
        .sort_by_cached_key(|(label, _)| (label.parse::<i64>().map_or(i128::MAX, i128::from), label.clone()));
    let mut places = vec![0; labels.len()];
    (0..).zip(&labels).for_each(|(place, &(_, number))| places[number as usize] = place);
    Ok(Graph {
        name: name.to_owned(),
        vertices: labels.len() as u32,
        pairs: sorted(pairs.into_iter().map(|pair| pair.map(|end| places[end as usize]))),
        meaning: Pairs::Listed,
        labels: labels.into_iter().map(|(label, _)| label).collect(),
    })
}

/// The two labels on a line. networkx writes `{}` after them, and a spreadsheet or NumPy may write 3 as `3.0` or `3.0e+00`.
fn ends(line: &str) -> Result<[String; 2], String> {
    if line.contains(char::REPLACEMENT_CHARACTER) {
        return Err(NOT_TEXT.to_owned());
    }
    let line = line.trim_end_matches("{}").trim_matches([' ', ',', ';', '\t']);
    let line = line
        .strip_prefix('(')
        .and_then(|pair| pair.strip_suffix(')'))
        .filter(|pair| !pair.contains('('))
        .unwrap_or(line);
    let plain = |label: String| {
        let is_decimal =
            label.ends_with(".0") || label.ends_with(".00") || label.to_lowercase().contains("e+");
        let whole = label
            .parse::<f64>()
            .ok()
            .filter(|number| is_decimal && number.fract() == 0.0 && number.abs() < 1e15);
        whole.map_or(label, |number| (number as i64).to_string())
    };
    let cells: Vec<String> =
        records::cells(line).into_iter().filter(|cell| !cell.is_empty()).map(plain).collect();
    cells.try_into().map_err(|cells: Vec<String>| {
        format!(
            "an edge is two labels, but {:?} has {}; a vertex without an edge is written as a a",
            excerpt(line),
            cells.len()
        )
    })
}

/// Whether the first row is an edge, and not a header, given the labels and the number of the other rows.
fn is_edge(first: &[String; 2], labels: &FxHashMap<String, u32>, edges: usize) -> Result<bool, String> {
    let stems = first.clone().map(|name| {
        name.to_lowercase()
            .trim_end_matches(|symbol: char| symbol.is_numeric() || " _".contains(symbol))
            .to_owned()
    });
    let is_number = |label: &String| label.parse::<i64>().is_ok();
    let is_new = first.iter().all(|label| !labels.contains_key(label));
    let is_numbered = |label: &String| label.to_lowercase().starts_with(&stems[0]);
    if is_new
        && HEADERS.iter().any(|names| *names == stems)
        && !(stems[0] == stems[1] && labels.keys().any(is_numbered))
    {
        return Ok(false);
    }
    let are_numbers = edges > 0 && labels.keys().all(is_number);
    let other_reading = match first.clone().map(|label| label.parse::<usize>()) {
        [Err(_), Err(_)] if are_numbers && !first.iter().any(is_number) => "a header",
        [Ok(vertices), Ok(count)] if are_numbers && count == edges && vertices == labels.len() => {
            "the numbers of vertices and of edges"
        }
        _ => return Ok(true),
    };
    Err(format!(
        "this line could be an edge or {other_reading}; put # before it, or move the edge further down"
    ))
}

//! Makes `graphs.csv`: `cargo run --release --example graph_atlas -- FILE SECONDS [GRAPH]`.
//!
//! Each family goes on to larger graphs until one takes more than SECONDS. Rows that FILE has are kept, so a run with more time
//! extends it. With GRAPH, only that is tried. A value without a source is computed twice.

use std::collections::BTreeSet;
use std::error::Error;
use std::fs::OpenOptions;
use std::ops::{ControlFlow, RangeInclusive};
use std::time::{Duration, Instant};

use grundy::graph::{Graph, Rule, Solver};
use grundy::{Nimber, Options};
use xxhash_rust::xxh3::xxh3_64;

/// The game, the spelling with `n` for the size, the sizes, the last that is published, and where.
type Family = (Rule, &'static str, RangeInclusive<u32>, u32, &'static str);

const GRIDS: &str = "the repository yuzhouren2000/nodekayles";
const RUDD: &str = "Tavis Rudd's notes";
const DIVISORS: &str = "OEIS A393927";
const BELING: &str = "Beling's table of Cram";

const FAMILIES: [Family; 27] = [
    (Rule::NodeKayles, "petersen:n,2", 5..=40, 26, "OEIS A316533"),
    (Rule::NodeKayles, "king:nxn", 1..=12, 5, RUDD),
    (Rule::NodeKayles, "knight:nxn", 1..=12, 6, RUDD),
    (Rule::NodeKayles, "bishop:nxn", 1..=20, 6, RUDD),
    (Rule::NodeKayles, "queen:nxn", 1..=13, 13, "OEIS A344227"),
    (Rule::NodeKayles, "queen:nxn", 14..=17, 17, RUDD),
    (Rule::NodeKayles, "rook:nxn", 5..=5, 5, RUDD),
    (Rule::NodeKayles, "path:n", 200..=200, 200, "OEIS A002187"),
    (Rule::NodeKayles, "grid:3xn", 1..=35, 34, "OEIS A316632"),
    (Rule::NodeKayles, "grid:5xn", 5..=13, 13, GRIDS),
    (Rule::NodeKayles, "grid:6xn", 6..=10, 10, GRIDS),
    (Rule::NodeKayles, "grid:7xn", 7..=10, 9, GRIDS),
    (Rule::NodeKayles, "grid:8xn", 9..=9, 0, ""),
    (Rule::ArcKayles, "path:n", 86..=86, 86, "Dawson's Kayles"),
    (Rule::ArcKayles, "grid:2xn", 3..=3, 0, ""),
    (Rule::ArcKayles, "grid:2xn", 17..=17, 17, "the tests of MCGS"),
    (Rule::ArcKayles, "grid:3xn", 3..=20, 20, BELING),
    (Rule::ArcKayles, "grid:4xn", 4..=15, 15, BELING),
    (Rule::ArcKayles, "grid:5xn", 5..=12, 12, BELING),
    (Rule::ArcKayles, "grid:6xn", 6..=9, 9, BELING),
    (Rule::Poset, "divisors:n", 28..=28, 28, DIVISORS),
    (Rule::Poset, "divisors:n", 35..=35, 35, DIVISORS),
    (Rule::Poset, "divisors:n", 66..=66, 66, DIVISORS),
    (Rule::Poset, "divisors:n", 20..=29, 0, ""),
    (Rule::Poset, "chomp:4xn", 7..=7, 0, ""),
    (Rule::NodeKayles, "g6:DgC", 1..=1, 0, ""),
    (Rule::NodeKayles, "g6:IheA@GUAo", 0..=0, 0, "OEIS A316533"),
];

/// A family ends after so many graphs in a row that take too long. A large value is dear, so the next graph may be quicker.
const MISSES: u32 = 2;

/// The second computation has no symmetry to help it, so it gets this many times as long.
const CHECK_TIME: u32 = 8;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, path, seconds, chosen @ ..] = &Vec::from_iter(std::env::args())[..] else {
        return Err("give a file and seconds".into());
    };
    let time = Duration::try_from_secs_f64(seconds.parse()?)?;
    let file = OpenOptions::new().create(true).append(true).read(true).open(path)?;
    let mut done = BTreeSet::new();
    for row in csv::Reader::from_reader(&file).into_records() {
        done.insert(row?.iter().take(2).map(str::to_owned).collect::<Vec<_>>());
    }
    let mut writer = csv::Writer::from_writer(&file);
    if file.metadata()?.len() == 0 {
        writer.write_record(["game", "graph", "value", "seconds", "source"])?;
    }
    for (rule, spelling, sizes, published, source) in FAMILIES {
        let ((family, shape), mut misses) = (spelling.split_once(':').ok_or("no family")?, 0);
        for size in sizes {
            let graph: Graph = format!("{family}:{}", shape.replace('n', &size.to_string())).parse()?;
            let names = vec![rule.to_string(), graph.to_string()];
            if done.contains(&names) || !(chosen.is_empty() || chosen.contains(&names[1])) {
                misses = 0;
            } else if let Some((value, took)) = checked(rule, &graph, size > published, time)? {
                let source = if size > published { "" } else { source };
                writer.write_record([
                    &names[0],
                    &names[1],
                    &value.to_string(),
                    &format!("{took:.3}"),
                    source,
                ])?;
                writer.flush()?;
                done.insert(names);
                misses = 0;
            } else {
                eprintln!("{rule} {graph} takes too long");
                misses += 1;
            }
            if misses == MISSES {
                break;
            }
        }
    }
    Ok(())
}

/// The value and the seconds that it took, unless that is too long.
fn checked(
    rule: Rule,
    graph: &Graph,
    is_new: bool,
    time: Duration,
) -> Result<Option<(Nimber, f64)>, Box<dyn Error>> {
    let started = Instant::now();
    let Some(first) = value(rule, graph, time)? else { return Ok(None) };
    let took = started.elapsed().as_secs_f64();
    match if is_new { value(rule, &shuffled(graph)?, CHECK_TIME * time)? } else { Some(first) } {
        Some(second) if second != first => {
            Err(format!("{rule} {graph} gave {first}, and then {second}").into())
        }
        second => Ok(second.map(|value| (value, took))),
    }
}

/// On one thread, and from an empty table.
fn value(rule: Rule, graph: &Graph, time: Duration) -> grundy::Result<Option<Nimber>> {
    let stop = move |progress: grundy::Progress| {
        if progress.elapsed > time { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    match Solver::new(rule, &Options::new().threads(1).on_progress(stop)).value(graph) {
        Err(grundy::Error::Cancelled { .. }) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// The same graph with its vertices in a scrambled order. The search lists the moves, and breaks ties, by that order.
fn shuffled(graph: &Graph) -> grundy::Result<Graph> {
    let mut places = Vec::from_iter(0..graph.vertices());
    places.sort_by_key(|vertex| xxh3_64(&vertex.to_le_bytes()));
    Graph::new(graph.vertices(), graph.edges().map(|(from, to)| (places[from], places[to])))
}

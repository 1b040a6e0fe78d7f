//! `grundy graph`

use std::io::{self, Write, stdin};

use clap::Args;
use grundy::graph::{Graph, Graphs, Move, Rule, Solver};
use grundy::{Error, Nimber, Options, search};
use serde::Serialize;
use serde_json::Value;

use crate::failure::{Failure, Outcome};
use crate::heaps::Saving;
use crate::output::{Output, write_json, write_list};
use crate::run::{Run, shortened};
use crate::signals;

#[derive(Args)]
pub struct Arguments {
    /// node-kayles, arc-kayles, poset, or cram with boards such as 5x7
    game: String,
    /// grid:RxC, king:RxC, queen:RxC, rook:RxC, bishop:RxC, knight:RxC, path:N, cycle:N, complete:N, hypercube:D,
    /// petersen:N,K, g6:TEXT; for poset, divisors:N or chomp:RxC; or @FILE (@- for standard input) with graph6, sparse6
    /// or a list of edges
    #[arg(value_name = "GRAPH", required = true)]
    graphs: Vec<String>,
    /// Find only who wins, which is often much quicker
    #[arg(long)]
    outcome: bool,
    /// List every winning move
    #[arg(long)]
    moves: bool,
    /// Print a line of JSON for each graph
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    saving: Saving,
}

#[derive(Serialize)]
struct Record {
    game: String,
    graph: String,
    vertices: usize,
    value: Option<Nimber>,
    outcome: search::Outcome,
    #[serde(skip_serializing_if = "Option::is_none")]
    winning: Option<Vec<Value>>,
}

type Source = Box<dyn Iterator<Item = grundy::Result<Graph>>>;

impl Arguments {
    pub fn run(self, run: &Run) -> Outcome {
        if run.take_column().is_some() {
            return Err(Failure::call("a file of graphs has no columns to choose from"));
        }
        let is_cram = self.game.eq_ignore_ascii_case("cram");
        let rule = if is_cram { Rule::ArcKayles } else { self.game.parse()? };
        // Every argument is read before the work starts, so that a mistake in the last costs nothing.
        let sources = self.graphs.iter().map(|text| source(text, is_cram).map_err(Failure::input));
        let sources: Vec<Source> = sources.collect::<Outcome<_>>()?;
        run.with_bar(Some("positions"), |options, bar| {
            let mut solver = self.solver(rule, run, options)?;
            for graph in sources.into_iter().flatten() {
                let graph = graph.map_err(Failure::input)?;
                let solve = || self.solve(rule, &graph, &mut solver);
                let record = signals::shielded(self.saving.checkpoint.is_some(), solve)
                    .map_err(|error| self.failure(error, &graph))?;
                bar.clear();
                Output::Standard.write(|writer| {
                    if self.json { write_json(writer, &record) } else { record.describe(writer) }
                })?;
            }
            Ok(())
        })
    }

    fn solver(&self, rule: Rule, run: &Run, options: &Options) -> Outcome<Solver> {
        let solver = Solver::new(rule, options);
        let Some(path) = &self.saving.checkpoint else { return Ok(solver) };
        let solver = solver.resume(path, self.saving.checkpoint_every)?;
        run.note_lock(path, solver.has_locked_checkpoint());
        Ok(solver)
    }

    fn solve(&self, rule: Rule, graph: &Graph, solver: &mut Solver) -> grundy::Result<Record> {
        let value = if self.outcome { None } else { Some(solver.value(graph)?) };
        let outcome = value.map_or_else(|| solver.outcome(graph), |value| Ok(value.into()))?;
        // A label is a number in JSON if that prints as the label does.
        let label = |vertex: usize| {
            let label = graph.label(vertex);
            label
                .parse::<i64>()
                .ok()
                .filter(|number| number.to_string() == label)
                .map_or(label.into(), Value::from)
        };
        let labelled = |found: Move| match found {
            Move::Vertex(vertex) => label(vertex),
            Move::Edge(one, other) => [label(one), label(other)].into(),
        };
        let winning = self.moves.then(|| solver.winning_moves(graph)).transpose()?;
        Ok(Record {
            game: rule.to_string(),
            graph: graph.to_string(),
            vertices: graph.vertices(),
            value: value.or((outcome == search::Outcome::Previous).then_some(Nimber::ZERO)),
            outcome,
            winning: winning.map(|moves| moves.into_iter().map(labelled).collect()),
        })
    }

    fn failure(&self, error: Error, graph: &Graph) -> Failure {
        let Error::Cancelled { done, .. } = error else { return error.into() };
        let saved =
            self.saving.checkpoint.as_ref().map(|path| format!("; the work is saved in {}", path.display()));
        Failure::interrupted(format!(
            "at {}, after {done} positions{}",
            shortened(graph),
            saved.unwrap_or_default()
        ))
    }
}

fn source(text: &str, is_cram: bool) -> grundy::Result<Source> {
    Ok(match text.strip_prefix('@') {
        Some("-") => Box::new(Graphs::from_reader(stdin(), "standard input")),
        Some(path) => Box::new(Graphs::from_file(path)?),
        None if is_cram && !text.contains(':') => Box::new([Ok(format!("grid:{text}").parse()?)].into_iter()),
        None => Box::new([Ok(text.parse()?)].into_iter()),
    })
}

impl Record {
    fn describe(&self, writer: &mut dyn Write) -> io::Result<()> {
        let value = self.value.map(|value| format!("the value is {value}, so ")).unwrap_or_default();
        let verdict = if self.outcome == search::Outcome::Previous { "loses" } else { "wins" };
        write!(writer, "{}: {value}the player to move {verdict}", self.graph)?;
        if let Some(moves) = self.winning.as_ref().filter(|moves| !moves.is_empty()) {
            write!(writer, ", by ")?;
            write_list(writer, moves, ", ")?;
        }
        writeln!(writer)
    }
}

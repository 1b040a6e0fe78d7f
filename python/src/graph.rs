//! Games on graphs.

use std::path::PathBuf;

use grundy::graph::{Graph, Graphs, Move, Rule, Solver};
use grundy::search::Outcome;
use pyo3::prelude::*;

use crate::convert::exception;
use crate::period::CHECKPOINT_INTERVAL;
use crate::run::Run;

#[derive(FromPyObject, IntoPyObject)]
pub enum Source {
    Spelling(String),
    /// The number of vertices, and the edges.
    Edges((usize, Vec<(usize, usize)>)),
}

/// A graph's name, the graph as `solve_graphs` takes it, and the label of each vertex.
type Described = (String, Source, Vec<String>);

/// The value if it is known, the outcome, and the vertices of each winning move.
type Solved = (Option<u64>, String, Vec<Vec<usize>>);

/// The canonical name.
#[pyfunction]
pub fn graph_game(game: &str) -> PyResult<String> {
    game.parse::<Rule>().map(|rule| rule.to_string()).map_err(exception)
}

/// The graph with a spelling, or those in a file.
#[pyfunction]
pub fn read_graphs(
    py: Python<'_>,
    spelling: Option<String>,
    path: Option<PathBuf>,
) -> PyResult<Vec<Described>> {
    let describe = |graph: grundy::Result<Graph>| {
        let graph = graph?;
        let (name, labels) =
            (graph.to_string(), (0..graph.vertices()).map(|vertex| graph.label(vertex)).collect());
        // A spelling also says whether the graph is directed. Only a list of edges has none, and is named after its file.
        let is_listed = path.as_ref().is_some_and(|path| path.display().to_string() == name);
        let source = if is_listed {
            Source::Edges((graph.vertices(), graph.edges().collect()))
        } else {
            Source::Spelling(name.clone())
        };
        Ok((name, source, labels))
    };
    let read = || {
        let in_file = path.as_ref().map(Graphs::from_file).transpose()?.into_iter().flatten();
        spelling
            .iter()
            .map(|spelling| spelling.parse())
            .chain(in_file)
            .map(describe)
            .collect::<grundy::Result<_>>()
    };
    py.detach(read).map_err(exception)
}

/// The graphs share one table. Also returns whether a checkpoint could be locked.
#[pyfunction]
pub fn solve_graphs(
    py: Python<'_>,
    game: &str,
    graphs: Vec<Source>,
    question: (bool, bool),
    checkpoint: Option<PathBuf>,
    run: Run,
) -> PyResult<(Vec<Solved>, bool)> {
    let (rule, (wants_value, wants_moves)) = (game.parse::<Rule>().map_err(exception)?, question);
    run.beside(py, move |options| {
        let mut solver = Solver::new(rule, options);
        if let Some(path) = checkpoint {
            solver = solver.resume(path, CHECKPOINT_INTERVAL)?;
        }
        let solve = |source: Source| {
            let graph = match source {
                Source::Spelling(spelling) => spelling.parse()?,
                Source::Edges((vertices, edges)) => Graph::new(vertices, edges)?,
            };
            let value = wants_value.then(|| solver.value(&graph)).transpose()?;
            let outcome = value.map_or_else(|| solver.outcome(&graph), |value| Ok(value.into()))?;
            let moves = if wants_moves { solver.winning_moves(&graph)? } else { Vec::new() };
            let vertices = |found: Move| match found {
                Move::Vertex(vertex) => vec![vertex],
                Move::Edge(one, other) => vec![one, other],
            };
            let value = value.map(u64::from).or((outcome == Outcome::Previous).then_some(0));
            Ok((value, outcome.to_string(), moves.into_iter().map(vertices).collect()))
        };
        Ok((graphs.into_iter().map(solve).collect::<grundy::Result<_>>()?, solver.has_locked_checkpoint()))
    })
}

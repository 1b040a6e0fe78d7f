//! What callers ask about graphs.

use std::path::Path;
use std::time::Duration;

use fearless_simd::Level;

use super::data::Graph;
use super::rule::Rule;
use super::rules::Board;
use super::rules::cram::Cram;
use super::rules::induced::Induced;
use super::rules::layout::Layout;
use super::rules::set::{Set, Wide};
use crate::error::Result;
use crate::formats::checkpoint::Identity;
use crate::limits::GRAPH_VERTICES;
use crate::number::nimber::Nimber;
use crate::run::options::Options;
use crate::search::known::Question;
use crate::search::line::Sum;
use crate::search::outcome::Outcome;
use crate::search::solver::{Answer, TableSolver};

/// A move on a graph, by the numbers of its vertices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// In Node-Kayles or a poset game.
    Vertex(usize),
    /// In Arc-Kayles. The smaller end comes first.
    Edge(usize, usize),
}

/// Solves one game on any number of graphs. They share a table, so a component is solved once for all of them.
///
/// It runs on all cores. When the table has filled the memory limit, it forgets what was least work, and goes on. Progress
/// counts the positions whose moves were listed.
#[derive(derive_more::Debug)]
#[debug("Solver({rule}, {} positions)", search.searched)]
pub struct Solver {
    rule: Rule,
    pub(super) search: TableSolver,
    pub(super) level: Level,
}

/// A question about the graph without some vertices.
type Ask<'a> = dyn FnMut(&[u32], Question) -> Result<Answer> + 'a;

impl Solver {
    /// A solver whose every call keeps to these options.
    pub fn new(rule: Rule, options: &Options) -> Self {
        Self { rule, search: TableSolver::new(options), level: Level::new() }
    }

    /// Reads a checkpoint, or starts one if the file is missing or empty. From then on the solver saves to it every
    /// `interval`, and when a long question ends or is cancelled. The file serves any graph in the same game.
    ///
    /// # Errors
    /// [`Error::Checkpoint`](crate::Error::Checkpoint) if the file is damaged, another game's or in use, and
    /// [`Error::Io`](crate::Error::Io).
    pub fn resume(mut self, path: impl AsRef<Path>, interval: Duration) -> Result<Self> {
        self.search.resume(
            path.as_ref(),
            &Identity { rule: self.rule.to_string(), is_built_in: true },
            interval,
        )?;
        Ok(self)
    }

    /// Whether the solver saves to a checkpoint that it holds a lock on. Some file systems have no locks.
    pub fn has_locked_checkpoint(&self) -> bool {
        self.search.has_locked_checkpoint()
    }

    /// The value of the game on a graph.
    ///
    /// # Errors
    /// - [`Error::InvalidArgument`](crate::Error::InvalidArgument) if the graph does not suit the game: an undirected graph or
    ///   a cycle in a poset game, a directed graph in another, or a loop in Arc-Kayles.
    /// - [`Error::Cancelled`](crate::Error::Cancelled), [`Error::OutOfMemory`](crate::Error::OutOfMemory) under a limit of a
    ///   few kilobytes, and [`Error::Io`](crate::Error::Io) if the checkpoint cannot be written.
    pub fn value(&mut self, graph: &Graph) -> Result<Nimber> {
        let answer = self.ask(graph, &graph.arcs(self.rule)?, |ask| ask(&[], Question::Value))?;
        Ok(Nimber(answer.expect("the value was asked for").into()))
    }

    /// Who wins. This is often much quicker than the value.
    ///
    /// # Errors
    /// As for [`value`](Self::value).
    pub fn outcome(&mut self, graph: &Graph) -> Result<Outcome> {
        let answer = self.ask(graph, &graph.arcs(self.rule)?, |ask| ask(&[], Question::Is(0)))?;
        Ok(Outcome::of(answer == Some(0)))
    }

    /// Every winning move, ascending. Each move needs a search of its own, so this can take far longer than the outcome.
    ///
    /// # Errors
    /// As for [`value`](Self::value).
    pub fn winning_moves(&mut self, graph: &Graph) -> Result<Vec<Move>> {
        let arcs = graph.arcs(self.rule)?;
        let by_vertex = |vertex: u32| {
            let own = &arcs
                [arcs.partition_point(|arc| arc[0] < vertex)..arcs.partition_point(|arc| arc[0] <= vertex)];
            (Move::Vertex(vertex as usize), own.iter().map(|arc| arc[1]).chain([vertex]).collect())
        };
        let by_edge = |&[from, to]: &[u32; 2]| {
            (from < to).then(|| (Move::Edge(from as usize, to as usize), vec![from, to]))
        };
        let moves: Vec<(Move, Vec<u32>)> = match self.rule {
            Rule::ArcKayles => arcs.iter().filter_map(by_edge).collect(),
            Rule::NodeKayles | Rule::Poset => (0..graph.vertices).map(by_vertex).collect(),
        };
        self.ask(graph, &arcs, |ask| {
            let mut winning = Vec::new();
            if ask(&[], Question::Is(0))? != Some(0) {
                for (found, taken) in &moves {
                    winning.extend((ask(taken, Question::Is(0))? == Some(0)).then_some(*found));
                }
            }
            Ok(winning)
        })
    }

    /// Lays the graph out in the narrowest sets that hold it, and lets `work` ask about it.
    fn ask<T>(
        &mut self,
        graph: &Graph,
        arcs: &[[u32; 2]],
        work: impl FnOnce(&mut Ask<'_>) -> Result<T>,
    ) -> Result<T> {
        let layout = Layout::new(graph.vertices, arcs);
        let cells = layout.vertices + layout.vertices / layout.period;
        // A larger board is within reach only if it is narrow or symmetric, and there the rules for any graph are faster.
        let is_cram = self.rule == Rule::ArcKayles && layout.is_grid() && cells <= 256;
        work(&mut match if is_cram { cells } else { layout.vertices } {
            ..=64 => self.asker(self.board::<u64>(&layout, is_cram), layout),
            65..=128 => self.asker(self.board::<u128>(&layout, is_cram), layout),
            129..=256 => self.asker(self.board::<Wide<4>>(&layout, is_cram), layout),
            _ => self.asker::<Wide<{ GRAPH_VERTICES / 64 }>>(
                Box::new(Induced::new(self.rule, &layout, self.level)),
                layout,
            ),
        })
    }

    fn board<S: Set + 'static>(&self, layout: &Layout, is_cram: bool) -> Box<dyn Board<S>> {
        match is_cram {
            true => Box::new(Cram::new(layout.period, self.level)),
            false => Box::new(Induced::new(self.rule, layout, self.level)),
        }
    }

    fn asker<S: Set + 'static>(&mut self, board: Box<dyn Board<S>>, layout: Layout) -> Box<Ask<'_>> {
        Box::new(move |taken, question| {
            let cells = |vertices: &mut dyn Iterator<Item = u32>| {
                S::of(vertices.map(|vertex| board.cell(layout.place(vertex))))
            };
            let mut parts = Vec::new();
            let nimber = board
                .components(cells(&mut (0..layout.vertices)) ^ cells(&mut taken.iter().copied()), &mut parts);
            self.search.solve(&*board, Sum { parts, nimber }, question)
        })
    }
}

//! A graph as plain data.

use std::fmt;

use super::rule::Rule;
use super::rules::layout::sorted;
use crate::error::{Error, Result, excerpt};
use crate::limits::GRAPH_VERTICES;

/// What the pairs of a graph mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Pairs {
    Edges,
    Arcs,
    /// Edges in Node-Kayles and Arc-Kayles, and arcs in a poset game.
    Listed,
}

/// A graph of up to 1,024 vertices, which are numbered from 0.
///
/// It parses from a spelling such as `grid:3x5`, `petersen:11,2`, `divisors:20` or `g6:IheA@GUAo`. `docs/graphs.md` lists
/// them. With the feature `petgraph`, a `petgraph::Graph` converts by `try_from`.
#[derive(Clone, PartialEq, Eq, Hash, derive_more::Debug)]
#[debug("Graph({name}, {vertices} vertices)")]
pub struct Graph {
    pub(super) name: String,
    pub(super) vertices: u32,
    pub(super) pairs: Vec<[u32; 2]>,
    pub(super) meaning: Pairs,
    /// Empty if each vertex is called by its number.
    pub(super) labels: Vec<String>,
}

/// Refuses too many vertices. It is called before any edge is made.
pub(super) fn admit(vertices: u128) -> Result<u32> {
    let too_many = Error::limit("the number of vertices in the graph", GRAPH_VERTICES as u64);
    u32::try_from(vertices).ok().filter(|&vertices| vertices as usize <= GRAPH_VERTICES).ok_or(too_many)
}

impl Graph {
    /// The graph with these edges. In a poset game, the first vertex of each pair takes the second with it.
    ///
    /// # Errors
    /// [`Error::LimitExceeded`] for over 1,024 vertices, and [`Error::InvalidArgument`] for an end that is no vertex.
    pub fn new(vertices: usize, edges: impl IntoIterator<Item = (usize, usize)>) -> Result<Self> {
        let count = admit(vertices as u128)?;
        let pair = |(from, to): (usize, usize)| match from.max(to) < vertices {
            true => Ok([from as u32, to as u32]),
            false => Err(Error::argument(format!(
                "the edge ({from}, {to}) has an end beyond the {vertices} vertices"
            ))),
        };
        let pairs = edges.into_iter().map(pair).collect::<Result<_>>()?;
        Ok(Self {
            name: "the graph".to_owned(),
            vertices: count,
            pairs,
            meaning: Pairs::Listed,
            labels: Vec::new(),
        })
    }

    /// The number of vertices.
    pub fn vertices(&self) -> usize {
        self.vertices as usize
    }

    /// The edges or the arcs, as they were given.
    pub fn edges(&self) -> impl ExactSizeIterator<Item = (usize, usize)> + Clone {
        self.pairs.iter().map(|&[from, to]| (from as usize, to as usize))
    }

    /// What a vertex is called: its label in a file, the number that it stands for in `divisors:N`, its square in
    /// `chomp:RxC`, and else its own number.
    pub fn label(&self, vertex: usize) -> String {
        self.labels.get(vertex).cloned().unwrap_or_else(|| vertex.to_string())
    }

    /// The arcs of a game on the graph, ascending: both ways for an edge, and from each element of a poset to all that go
    /// with it.
    pub(super) fn arcs(&self, rule: Rule) -> Result<Vec<[u32; 2]>> {
        let refuse = |reason: String| Err(Error::argument(format!("{} {reason}", excerpt(&self.name))));
        let (loops, pairs) = (
            self.pairs.iter().find(|[from, to]| from == to),
            self.pairs.iter().filter(|[from, to]| from != to),
        );
        match (rule, self.meaning, loops) {
            (Rule::Poset, Pairs::Edges, _) => refuse(
                "is undirected, but a poset needs to know which end takes the other with it".to_owned(),
            ),
            (Rule::Poset, ..) => closure(self.vertices as usize, pairs).or_else(|vertex| {
                refuse(format!("has a cycle through {}, so it is no order", excerpt(&self.label(vertex))))
            }),
            (_, Pairs::Arcs, _) => refuse(format!("is directed, which suits poset but not {rule}")),
            (Rule::ArcKayles, _, Some(&[vertex, _])) => refuse(format!(
                "has a loop at {}, but a move of {rule} takes two vertices",
                excerpt(&self.label(vertex as usize))
            )),
            _ => Ok(sorted(pairs.flat_map(|&[from, to]| [[from, to], [to, from]]))),
        }
    }
}

/// Its spelling, or the name of its file.
impl fmt::Display for Graph {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.name)
    }
}

/// The transitive closure, by Warshall's method. The error is a vertex on a cycle.
fn closure<'a>(vertices: usize, arcs: impl Iterator<Item = &'a [u32; 2]>) -> Result<Vec<[u32; 2]>, usize> {
    let mut rows = vec![vec![0_u64; vertices.div_ceil(64)]; vertices];
    let has = |row: &[u64], vertex: usize| row[vertex / 64] >> (vertex % 64) & 1 == 1;
    arcs.for_each(|&[from, to]| rows[from as usize][to as usize / 64] |= 1 << (to % 64));
    for middle in 0..vertices {
        let beyond = rows[middle].clone();
        for row in rows.iter_mut().filter(|row| has(row, middle)) {
            row.iter_mut().zip(&beyond).for_each(|(word, beyond)| *word |= beyond);
        }
    }
    let pairs = (0..vertices).flat_map(|from| (0..vertices).map(move |to| (from, to)));
    let arcs = pairs.filter(|&(from, to)| has(&rows[from], to));
    arcs.map(|(from, to)| if from == to { Err(from) } else { Ok([from as u32, to as u32]) }).collect()
}

/// The vertices keep their indices. A directed graph is for a poset game, and an undirected one for the others.
#[cfg(feature = "petgraph")]
impl<N, E, T: petgraph::EdgeType, I: petgraph::graph::IndexType> TryFrom<&petgraph::Graph<N, E, T, I>>
    for Graph
{
    type Error = Error;

    fn try_from(graph: &petgraph::Graph<N, E, T, I>) -> Result<Self> {
        let edges = graph.raw_edges().iter().map(|edge| (edge.source().index(), edge.target().index()));
        let meaning = if graph.is_directed() { Pairs::Arcs } else { Pairs::Edges };
        Ok(Self { meaning, ..Self::new(graph.node_count(), edges)? })
    }
}

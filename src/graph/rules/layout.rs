//! The numbering under which a graph is searched, and the symmetries that this numbering shows.
//!
//! On a board that is numbered a column at a time, taking one column's worth from each number moves a shape to the left.
//! The shape keeps its graph, so one key serves it wherever it lies. The same holds for paths and generalised Petersen graphs.

use xxhash_rust::xxh3::xxh3_128_with_seed;

/// A graph's arcs under that numbering.
pub(in crate::graph) struct Layout {
    pub(in crate::graph) vertices: u32,
    /// Ascending. An undirected edge is two arcs.
    pub(in crate::graph) arcs: Vec<[u32; 2]>,
    /// Whether the graph's own numbers run along the rows, so that rows and columns were exchanged.
    is_transposed: bool,
    /// Taking this from the numbers of some vertices keeps the arcs among them.
    pub(in crate::graph) period: u32,
    /// Whether reversing the numbers keeps all arcs.
    pub(in crate::graph) is_reversible: bool,
}

impl Layout {
    /// The layout with the least period, of those that take the vertices as a board.
    pub(in crate::graph) fn new(vertices: u32, arcs: &[[u32; 2]]) -> Self {
        let periods = (1..=vertices.max(1)).filter(|period| vertices.is_multiple_of(*period));
        let mut layouts =
            periods.flat_map(|period| [(period, false), (period, true)]).map(|(period, is_transposed)| {
                let mut layout =
                    Self { vertices, arcs: Vec::new(), is_transposed, period, is_reversible: false };
                layout.arcs = sorted(arcs.iter().map(|arc| arc.map(|end| layout.place(end))));
                layout
            });
        let layout = layouts.find(Self::has_its_period).expect("no arc lies a whole graph further on");
        let is_reversible = layout
            .arcs
            .iter()
            .rev()
            .map(|arc| arc.map(|end| vertices - 1 - end))
            .eq(layout.arcs.iter().copied());
        Self { is_reversible, ..layout }
    }

    /// The number of a vertex of the graph.
    pub(in crate::graph) fn place(&self, vertex: u32) -> u32 {
        let columns = self.vertices / self.period;
        if self.is_transposed { vertex % columns * self.period + vertex / columns } else { vertex }
    }

    fn has_its_period(&self) -> bool {
        let later = self.arcs.iter().filter(|arc| arc.iter().all(|&end| end >= self.period));
        let earlier = self.arcs.iter().filter(|arc| arc.iter().all(|&end| end + self.period < self.vertices));
        later.map(|arc| arc.map(|end| end - self.period)).eq(earlier.copied())
    }

    /// Whether it is the grid whose columns are one period high.
    pub(in crate::graph) fn is_grid(&self) -> bool {
        let (height, width) = (self.period, self.vertices / self.period);
        let is_step = |&[from, to]: &[u32; 2]| {
            from.abs_diff(to) == height || from.abs_diff(to) == 1 && from / height == to / height
        };
        width > 0
            && self.arcs.len() as u32 == 2 * (2 * self.vertices - height - width)
            && self.arcs.iter().all(is_step)
    }

    /// What is added to a set of vertices to make its key, so that many graphs can share a table.
    pub(in crate::graph) fn salt(&self, seed: u64) -> u128 {
        let numbers = [self.vertices].into_iter().chain(self.arcs.as_flattened().iter().copied());
        xxh3_128_with_seed(&Vec::from_iter(numbers.flat_map(u32::to_le_bytes)), !seed)
    }
}

pub(in crate::graph) fn sorted(arcs: impl Iterator<Item = [u32; 2]>) -> Vec<[u32; 2]> {
    let mut arcs: Vec<[u32; 2]> = arcs.collect();
    arcs.sort_unstable();
    arcs.dedup();
    arcs
}

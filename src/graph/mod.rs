//! Node-Kayles, Arc-Kayles and poset games, and so Cram and Chomp.
//!
//! ```
//! use grundy::graph::{Graph, Move, Rule, Solver};
//! use grundy::{Nimber, Options};
//!
//! let mut node_kayles = Solver::new(Rule::NodeKayles, &Options::new());
//! assert_eq!(node_kayles.value(&"grid:3x12".parse()?)?, Nimber(5));
//! assert_eq!(node_kayles.winning_moves(&Graph::new(3, [(0, 1), (1, 2)])?)?, [Move::Vertex(1)]);
//!
//! let mut cram = Solver::new(Rule::ArcKayles, &Options::new());
//! assert_eq!(cram.value(&"grid:4x7".parse()?)?, Nimber(3));
//! # Ok::<(), grundy::Error>(())
//! ```

mod data;
mod families;
mod file;
mod graph6;
mod rule;
mod rules;
mod solver;
#[cfg(test)]
mod tests;

pub use data::Graph;
pub use file::Graphs;
pub use rule::Rule;
pub use solver::{Move, Solver};

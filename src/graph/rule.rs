//! The games that can be played on a graph.

use std::str::FromStr;

use crate::error::{Error, Result};

/// A game on a graph. It prints and parses as `node-kayles`, `arc-kayles` or `poset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[non_exhaustive]
pub enum Rule {
    /// Choose a vertex, and remove it with its neighbours.
    #[display("{}", "node-kayles")]
    NodeKayles = 0,
    /// Choose an edge, and remove both its ends. On a grid this is Cram.
    #[display("{}", "arc-kayles")]
    ArcKayles = 1,
    /// Choose a vertex, and remove it with all that arcs lead to from there. On a rectangle this is Chomp.
    #[display("{}", "poset")]
    Poset = 2,
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let folded = |name: &str| name.to_lowercase().replace(['-', '_', ' '], "");
        let rule = [Self::NodeKayles, Self::ArcKayles, Self::Poset]
            .into_iter()
            .find(|rule| folded(&rule.to_string()) == folded(text));
        rule.ok_or_else(|| Error::rule(text, "the games on graphs are node-kayles, arc-kayles and poset"))
    }
}

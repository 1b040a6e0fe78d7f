//! The three games, on sets of vertices.
//!
//! | File | Job |
//! |---|---|
//! | `set` | Sets of vertices, as bits |
//! | `layout` | The numbering, and the shifts and the half turn that give a shape its key |
//! | `induced`, `cram` | Moves and components: on any graph, and for Arc-Kayles on a grid |
//! | `relabel` | One class for isomorphic components |

pub(super) mod cram;
pub(super) mod induced;
pub(super) mod layout;
mod relabel;
pub(super) mod set;

use super::rule::Rule;
use crate::search::listing::{Listing, Rules};
use set::Set;

/// Takes the components that a move leaves, each with its key.
trait Parts<S> {
    fn add(&mut self, component: S, key: u128);
}

impl<S: Set> Parts<S> for Listing<'_, '_, S> {
    #[inline(always)]
    fn add(&mut self, component: S, key: u128) {
        self.part(component, key);
    }
}

impl<S> Parts<S> for Vec<(S, u128)> {
    fn add(&mut self, component: S, key: u128) {
        self.push((component, key));
    }
}

/// A game on one graph.
pub(super) trait Board<S>: Rules<S> + Sync {
    /// The bit of a vertex of the layout.
    fn cell(&self, vertex: u32) -> u32;

    /// Appends the components of a set of cells. Returns the value of those that need no search.
    fn components(&self, cells: S, parts: &mut Vec<(S, u128)>) -> u32;
}

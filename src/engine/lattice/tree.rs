//! Cones as a tree of generators, as Horner's rule makes one of a polynomial.
//!
//! Each node has a set N(x) for each cell x. With the node's generator g, it is the union of N(x − g), of the cells x − b for
//! its bases b, and of its branches' sets at x. The root has no generator, and its set holds the options of x.

use std::collections::{BTreeMap, BTreeSet};

use crate::spec::cone::{Cone, Vector};

#[derive(Default)]
pub(super) struct Node {
    /// Empty at the root.
    pub(super) generator: Vector,
    pub(super) bases: BTreeSet<Vector>,
    /// They come after it in the list.
    pub(super) branches: Vec<usize>,
}

/// Which of a cone's generators is nearest the root.
#[derive(Clone, Copy)]
pub(super) enum Order {
    FirstAxisFirst,
    LastAxisFirst,
}

/// The root is first. Cones whose generators start alike share those nodes.
pub(super) fn tree<'a>(cones: impl IntoIterator<Item = &'a Cone>, order: Order) -> Vec<Node> {
    let (mut nodes, mut places) = (vec![Node::default()], BTreeMap::new());
    for cone in cones {
        let mut generators = Vec::from_iter(&cone.generators);
        if let Order::LastAxisFirst = order {
            generators.reverse();
        }
        let end = generators.into_iter().fold(0, |parent, generator| {
            *places.entry((parent, generator)).or_insert_with(|| {
                let place = nodes.len();
                nodes[parent].branches.push(place);
                nodes.push(Node { generator: generator.clone(), ..Node::default() });
                place
            })
        });
        nodes[end].bases.insert(cone.base.clone());
    }
    nodes
}

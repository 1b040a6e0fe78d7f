//! Node-Kayles, Arc-Kayles and poset games on any graph. A position is a set of vertices that is connected.

use fearless_simd::Level;

use super::layout::Layout;
use super::relabel::{RELABELLER, Relabeller};
use super::set::Set;
use super::{Board, Parts, Rule};
use crate::engine::kernels::with_bit_instructions;
use crate::limits::GRAPH_VERTICES;
use crate::search::listing::{Listing, Rules};

#[derive(Clone, Copy)]
struct Vertex<S> {
    /// In a poset, those above it and those below.
    neighbours: S,
    /// What goes when it is chosen, itself included.
    taken: S,
    /// The neighbours of those. Each component that the move leaves has one of them.
    border: S,
    /// The ends of its arcs. An undirected edge counts from its greater end.
    targets: S,
    /// The first vertex of its column.
    column: u32,
}

pub(in crate::graph) struct Induced<S> {
    rule: Rule,
    vertices: Vec<Vertex<S>>,
    is_reversible: bool,
    salt: u128,
    level: Level,
}

impl<S: Set> Induced<S> {
    pub(in crate::graph) fn new(rule: Rule, layout: &Layout, level: Level) -> Self {
        let empty = |vertex: u32| {
            let (taken, column) = (S::single(vertex), vertex - vertex % layout.period);
            Vertex { neighbours: S::EMPTY, taken, border: S::EMPTY, targets: S::EMPTY, column }
        };
        let mut vertices: Vec<Vertex<S>> = (0..layout.vertices).map(empty).collect();
        for &[from, to] in &layout.arcs {
            vertices[to as usize].neighbours = vertices[to as usize].neighbours | S::single(from);
            let own = &mut vertices[from as usize];
            own.neighbours = own.neighbours | S::single(to);
            if rule != Rule::ArcKayles {
                own.taken = own.taken | S::single(to);
            }
            if rule == Rule::Poset || to < from {
                own.targets = own.targets | S::single(to);
            }
        }
        for index in 0..vertices.len() {
            let taken = vertices[index].taken.members();
            vertices[index].border =
                taken.fold(S::EMPTY, |border, other| border | vertices[other as usize].neighbours);
        }
        Self { rule, vertices, is_reversible: layout.is_reversible, salt: layout.salt(rule as u64), level }
    }

    #[inline(always)]
    fn at(&self, vertex: u32) -> &Vertex<S> {
        &self.vertices[vertex as usize]
    }

    /// Hands on the components of `rest`, each of which has a vertex of the `border`. Returns the value of those that are
    /// not handed on.
    ///
    /// The component that has all that is left of the border is all that is left, so the largest is seldom walked.
    #[inline(always)]
    fn split(&self, mut rest: S, border: S, from_above: bool, parts: &mut impl Parts<S>) -> u32 {
        let mut nimber = 0;
        while !rest.is_empty() {
            let border = border & rest;
            let mut component = S::single(if from_above { border.last() } else { border.first() });
            let mut frontier = component;
            while !frontier.is_empty() && !(border & !component).is_empty() {
                let mut reached = S::EMPTY;
                for vertex in frontier.members() {
                    reached = reached | self.at(vertex).neighbours;
                }
                frontier = reached & rest & !component;
                component = component | frontier;
            }
            if !frontier.is_empty() {
                component = rest;
            }
            rest = rest ^ component;
            nimber ^= self.hand_on(component, parts);
        }
        nimber
    }

    #[inline(always)]
    fn hand_on(&self, component: S, parts: &mut impl Parts<S>) -> u32 {
        if component.without_first().without_first().is_empty() {
            return match self.rule {
                Rule::NodeKayles => 1,
                Rule::ArcKayles => component.len() - 1,
                Rule::Poset => component.len(),
            };
        }
        let mut least = component >> self.at(component.first()).column;
        if self.is_reversible {
            let first = self.vertices.len() as u32 - 1 - component.last();
            let turned =
                component.reversed() >> (S::BITS - self.vertices.len() as u32 + self.at(first).column);
            if turned == least && self.is_mirrored(component) {
                return 0;
            }
            least = least.min(turned);
        }
        parts.add(component, least.key() ^ self.salt);
        0
    }

    /// Whether, in a component that looks the same when turned, each move can be answered by its image. The value is then 0.
    #[inline(always)]
    fn is_mirrored(&self, component: S) -> bool {
        let ends = component.first() + component.last();
        let meets_its_image =
            |vertex: u32| ends == 2 * vertex || self.at(vertex).neighbours.has(ends - vertex);
        !component.members().any(meets_its_image)
    }

    /// Of several leaves at one vertex, all but one are as good as none in Arc-Kayles. Only the border has new leaves.
    #[inline(always)]
    fn without_spare_leaves(&self, mut rest: S, border: S) -> S {
        let is_leaf = |vertex: u32, rest: S| (self.at(vertex).neighbours & rest).len() == 1;
        for leaf in (border & rest).members() {
            if is_leaf(leaf, rest) {
                let others =
                    self.at((self.at(leaf).neighbours & rest).first()).neighbours & rest & !S::single(leaf);
                if others.members().any(|other| is_leaf(other, rest)) {
                    rest = rest & !S::single(leaf);
                }
            }
        }
        rest
    }

    #[inline(always)]
    fn relabel(&self, position: S, relabeller: &mut Relabeller) -> u128 {
        let (vertices, mut arcs) = (position.len() as usize, 0);
        for (number, vertex) in (0..).zip(position.members()) {
            relabeller.numbers[vertex as usize % GRAPH_VERTICES] = number;
        }
        relabeller.arcs.resize(relabeller.arcs.len().max(vertices * vertices / 2 + 2), [0; 2]);
        for (number, vertex) in (0..).zip(position.members()) {
            let mut targets = self.at(vertex).targets & position;
            // Two arcs are written whether or not they exist. That spares most vertices a branch which is hard to predict.
            loop {
                for _ in 0..2 {
                    relabeller.arcs[arcs] =
                        [number, relabeller.numbers[targets.first() as usize % GRAPH_VERTICES]];
                    arcs += usize::from(!targets.is_empty());
                    targets = targets.without_first();
                }
                if targets.is_empty() {
                    break;
                }
            }
        }
        relabeller.class(vertices, arcs, self.rule == Rule::Poset, self.rule as u64)
    }

    #[inline(always)]
    fn list_moves(&self, from: S, listing: &mut Listing<'_, '_, S>) {
        let half = from.len() / 2;
        for (index, vertex) in (0..).zip(from.members()) {
            let own = self.at(vertex);
            if self.rule == Rule::ArcKayles {
                for other in (own.targets & from).members() {
                    let border = own.border | self.at(other).border;
                    let rest = self.without_spare_leaves(from & !own.taken & !S::single(other), border);
                    // A leaf that went may have been its component's only vertex of the border, so the border is of no use here.
                    let nimber = self.split(rest, rest, index > half, listing);
                    listing.end(nimber);
                }
            } else {
                let nimber = self.split(from & !own.taken, own.border, index > half, listing);
                listing.end(nimber);
            }
            if listing.has_enough() {
                return;
            }
        }
    }
}

impl<S: Set> Rules<S> for Induced<S> {
    fn list(&self, &from: &S, listing: &mut Listing<'_, '_, S>) {
        with_bit_instructions(
            self.level,
            #[inline(always)]
            || self.list_moves(from, listing),
        );
    }

    /// The number of moves.
    fn difficulty(&self, &position: &S) -> f32 {
        let edges = |vertex: u32| (self.at(vertex).targets & position).len();
        (if self.rule == Rule::ArcKayles { position.members().map(edges).sum() } else { position.len() })
            as f32
    }

    fn class(&self, &position: &S) -> Option<u128> {
        let class = |relabeller: &mut Box<Relabeller>| {
            with_bit_instructions(
                self.level,
                #[inline(always)]
                || self.relabel(position, relabeller),
            )
        };
        Some(RELABELLER.with_borrow_mut(class))
    }
}

impl<S: Set> Board<S> for Induced<S> {
    fn cell(&self, vertex: u32) -> u32 {
        vertex
    }

    fn components(&self, cells: S, parts: &mut Vec<(S, u128)>) -> u32 {
        self.split(cells, cells, false, parts)
    }
}

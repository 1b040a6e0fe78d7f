//! A quotient as a monoid: the shifts of the set of lost positions, their products, and a presentation.
//!
//! Words are ordered by their last generator's exponent first, as by Plambeck and Siegel. Each element is named by its least
//! word, whose divisors are least words too, and elements are numbered in that order.

use std::hash::{Hash, Hasher};
use std::ops::Mul;

use rustc_hash::FxHashMap;

use super::diagram::{Diagram, Level, Node};
use super::limits::Step;
use crate::search::outcome::Outcome;

pub(super) type Class = u32;

pub(super) const IDENTITY: Class = 0;

#[derive(Clone)]
pub(super) struct Monoid {
    /// For each element after the identity: its word without the last generator, and that generator.
    parents: Vec<(Class, usize)>,
    /// For each generator, its product with each element.
    actions: Vec<Vec<Class>>,
    is_lost: Vec<bool>,
}

/// A monoid, with the node of each element and the class of each level from 0, which stands for no heap.
pub(super) struct Shifts {
    pub(super) monoid: Monoid,
    pub(super) nodes: Vec<Node>,
    pub(super) levels: Vec<Class>,
}

impl Shifts {
    pub(super) fn of(diagram: &mut Diagram<'_>, lost: Node, levels: Level) -> Step<Self> {
        let (mut monoid, mut nodes, mut classes) = (Monoid::trivial(), vec![lost], vec![IDENTITY]);
        let mut numbers = FxHashMap::from_iter([(lost, IDENTITY)]);
        for level in 1..=levels {
            let node = diagram.shift(lost, level)?;
            if !numbers.contains_key(&node) {
                let (known, generator, mut action) = (nodes.len(), monoid.actions.len(), Vec::new());
                while let Some(&node) = nodes.get(action.len()) {
                    let node = diagram.shift(node, level)?;
                    let product = *numbers.entry(node).or_insert_with(|| {
                        monoid.parents.push((action.len() as Class, generator));
                        nodes.push(node);
                        nodes.len() as Class - 1
                    });
                    action.push(product);
                }
                diagram.meter.spend(nodes.len() * (1 + generator / 8))?;
                let bytes = nodes.len() * size_of::<Class>() * (2 * generator + 16);
                diagram.meter.budget.admit(u128::from(diagram.meter.budget.used()) + bytes as u128)?;
                for earlier in &mut monoid.actions {
                    for &(parent, _) in &monoid.parents[known - 1..] {
                        earlier.push(action[earlier[parent as usize] as usize]);
                    }
                }
                monoid.actions.push(action);
            }
            classes.push(numbers[&node]);
        }
        monoid.is_lost = nodes.iter().map(|&node| diagram.holds_empty_position(node)).collect();
        Ok(Self { monoid, nodes, levels: classes })
    }
}

impl Monoid {
    pub(super) fn trivial() -> Self {
        Self { parents: Vec::new(), actions: Vec::new(), is_lost: vec![false] }
    }

    pub(super) fn order(&self) -> usize {
        self.parents.len() + 1
    }

    pub(super) fn is_lost(&self, class: Class) -> bool {
        self.is_lost[class as usize]
    }

    pub(super) fn element(&self, class: Class) -> Element<'_> {
        Element { monoid: self, class }
    }

    fn parent(&self, class: Class) -> Option<(Class, usize)> {
        Some(self.parents[(class as usize).checked_sub(1)?])
    }

    /// The generators of its word, descending.
    fn word(&self, class: Class) -> impl Iterator<Item = usize> {
        std::iter::successors(self.parent(class), |&(parent, _)| self.parent(parent))
            .map(|(_, generator)| generator)
    }

    fn times_word(&self, class: Class, word: impl Iterator<Item = usize>) -> Class {
        word.fold(class, |class, generator| self.actions[generator][class as usize])
    }

    pub(super) fn product(&self, left: Class, right: Class) -> Class {
        self.times_word(left, self.word(right))
    }

    /// Appends an element's product with each element.
    pub(super) fn extend_with_multiples(&self, multiples: &mut Vec<Class>, class: Class) {
        let first = multiples.len();
        multiples.push(class);
        for &(parent, generator) in &self.parents {
            multiples.push(self.actions[generator][multiples[first + parent as usize] as usize]);
        }
    }

    /// Its relations rewrite each word that is not least, though all its divisors are.
    pub(super) fn presentation(&self) -> String {
        let mut relations = Vec::new();
        for (generator, action) in self.actions.iter().enumerate() {
            let is_least = |class: Class| self.parent(action[class as usize]) == Some((class, generator));
            let classes =
                (0..self.order() as Class).take_while(|&class| self.word(class).next() <= Some(generator));
            for class in classes.filter(|&class| !is_least(class)) {
                let word: Vec<usize> = self.word(class).collect();
                let without = |place: usize| {
                    self.times_word(IDENTITY, word[..place].iter().chain(&word[place + 1..]).copied())
                };
                if (0..word.len())
                    .filter(|&place| word.get(place + 1) != Some(&word[place]))
                    .all(|place| is_least(without(place)))
                {
                    relations.push(format!(
                        "{}={}",
                        spelt([&[generator], &word[..]].concat()),
                        self.element(action[class as usize])
                    ));
                }
            }
        }
        let generators: Vec<String> = (0..self.actions.len()).map(name).collect();
        format!("<{} | {}>", generators.join(","), relations.join(", "))
    }
}

/// a to z, then a_1 to z_1, and so on.
fn name(generator: usize) -> String {
    let letter = char::from(b'a' + (generator % 26) as u8);
    if generator < 26 { letter.into() } else { format!("{letter}_{}", generator / 26) }
}

/// The generators descend.
fn spelt(word: Vec<usize>) -> String {
    let power =
        |run: &[usize]| if run.len() == 1 { name(run[0]) } else { format!("{}^{}", name(run[0]), run.len()) };
    if word.is_empty() { "1".to_owned() } else { word.chunk_by(usize::eq).rev().map(power).collect() }
}

/// An element of a [`Quotient`](super::Quotient): a class of sums that no other sum tells apart.
///
/// It prints as a word in the generators, such as `ab^2`. The product of two is the class of the sum of their sums.
#[derive(Clone, Copy, derive_more::Debug, derive_more::Display)]
#[debug("{self}")]
#[display("{}", spelt(monoid.word(*class).collect()))]
pub struct Element<'a> {
    monoid: &'a Monoid,
    class: Class,
}

impl Element<'_> {
    /// Who wins its sums.
    pub fn outcome(self) -> Outcome {
        Outcome::of(self.monoid.is_lost(self.class))
    }
}

/// It panics for elements of different quotients, which have nothing to do with each other.
impl Mul for Element<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        assert!(std::ptr::eq(self.monoid, other.monoid), "the elements are of different quotients");
        self.monoid.element(self.monoid.product(self.class, other.class))
    }
}

impl PartialEq for Element<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.monoid, other.monoid) && self.class == other.class
    }
}

impl Eq for Element<'_> {}

impl Hash for Element<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.class.hash(state);
    }
}

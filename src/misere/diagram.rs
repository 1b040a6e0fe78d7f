//! Sets of positions, as diagrams in which equal sets are one node.
//!
//! Some heaps are *levels*, numbered from 1. A node is none or all of the positions, or it has a level and an eventually
//! periodic *row* of lower nodes: entry k is the set that remains, given exactly k copies of that level's heap.

use std::cmp::Ordering;
use std::rc::Rc;

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::limits::{ENTRY_BYTES, Meter, Step};
use crate::spec::least_period;

pub(super) type Node = u32;
pub(super) type Level = u32;

pub(super) const NONE: Node = 0;
pub(super) const ALL: Node = 1;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Row {
    level: Level,
    preperiod: u32,
    /// To the end of the first period, both the least.
    entries: Rc<[Node]>,
}

pub(super) struct Diagram<'a> {
    pub(super) meter: Meter<'a>,
    rows: Vec<Row>,
    nodes: FxHashMap<Row, Node>,
    shifted: FxHashMap<(Node, Level), Node>,
    disjoint: FxHashMap<(Node, Node), bool>,
}

impl<'a> Diagram<'a> {
    pub(super) fn new(meter: Meter<'a>) -> Self {
        let rows = [NONE, ALL].map(|node| Row { level: 0, preperiod: 0, entries: Rc::new([node]) }).into();
        Self {
            meter,
            rows,
            nodes: FxHashMap::default(),
            shifted: FxHashMap::default(),
            disjoint: FxHashMap::default(),
        }
    }

    pub(super) fn clear(&mut self) {
        self.rows.truncate(2);
        self.rows.shrink_to_fit();
        (self.nodes, self.shifted, self.disjoint) = Default::default();
        self.meter.forget();
    }

    /// The node whose row repeats these entries from `preperiod` on.
    pub(super) fn node(&mut self, level: Level, mut entries: Vec<Node>, mut preperiod: usize) -> Step<Node> {
        entries.truncate(preperiod + least_period(&entries[preperiod..]));
        while preperiod > 0 && entries[preperiod - 1] == entries[entries.len() - 1] {
            entries.pop();
            preperiod -= 1;
        }
        if let [constant] = entries[..] {
            return Ok(constant);
        }
        let row = Row { level, preperiod: preperiod as u32, entries: entries.into() };
        if let Some(&node) = self.nodes.get(&row) {
            return Ok(node);
        }
        self.meter.keep(3 * ENTRY_BYTES + size_of_val(&*row.entries))?;
        self.nodes.insert(row.clone(), self.rows.len() as Node);
        self.rows.push(row);
        Ok(self.rows.len() as Node - 1)
    }

    /// The preperiod and the period that these nodes' rows have together. Above its own level, a node's row is constant.
    pub(super) fn cycle(&self, nodes: &[Node], level: Level) -> (usize, usize) {
        let rows = nodes.iter().map(|&node| &self.rows[node as usize]).filter(|row| row.level == level);
        rows.fold((0, 1), |(preperiod, period), row| {
            let own = row.entries.len() - row.preperiod as usize;
            (preperiod.max(row.preperiod as usize), (period / period.gcd(&own)).saturating_mul(own))
        })
    }

    #[inline]
    pub(super) fn entry(&self, node: Node, level: Level, copies: usize) -> Node {
        let Row { level: own, preperiod, entries } = &self.rows[node as usize];
        let (preperiod, len) = (*preperiod as usize, entries.len());
        match copies {
            _ if *own < level => node,
            copies if copies < len => entries[copies],
            copies => entries[preperiod + (copies - preperiod) % (len - preperiod)],
        }
    }

    pub(super) fn holds_empty_position(&self, mut node: Node) -> bool {
        while node > ALL {
            node = self.rows[node as usize].entries[0];
        }
        node == ALL
    }

    /// The positions that are in the set once this level's heap is added.
    pub(super) fn shift(&mut self, node: Node, level: Level) -> Step<Node> {
        let order = self.rows[node as usize].level.cmp(&level);
        if order == Ordering::Less {
            return Ok(node);
        }
        if let Some(&shifted) = self.shifted.get(&(node, level)) {
            return Ok(shifted);
        }
        let row = self.rows[node as usize].clone();
        self.meter.spend(row.entries.len())?;
        let mut entries = Vec::with_capacity(row.entries.len());
        for (copies, &entry) in row.entries.iter().enumerate() {
            entries.push(if order == Ordering::Equal {
                self.entry(node, level, copies + 1)
            } else {
                self.shift(entry, level)?
            });
        }
        let shifted = self.node(row.level, entries, row.preperiod as usize)?;
        self.meter.keep(0)?;
        self.shifted.insert((node, level), shifted);
        Ok(shifted)
    }

    pub(super) fn are_disjoint(&mut self, left: Node, right: Node) -> Step<bool> {
        let pair @ (left, right) = (left.min(right), left.max(right));
        if left <= ALL || left == right {
            return Ok(left == NONE);
        }
        if let Some(&known) = self.disjoint.get(&pair) {
            return Ok(known);
        }
        let level = self.rows[left as usize].level.max(self.rows[right as usize].level);
        let (preperiod, period) = self.cycle(&[left, right], level);
        let mut copies = 0;
        while copies < preperiod + period
            && self.are_disjoint(self.entry(left, level, copies), self.entry(right, level, copies))?
        {
            copies += 1;
        }
        self.meter.spend(copies)?;
        self.meter.keep(0)?;
        self.disjoint.insert(pair, copies == preperiod + period);
        Ok(copies == preperiod + period)
    }
}

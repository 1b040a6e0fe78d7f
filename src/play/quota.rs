//! How many moves a search is to find, and what they may cost.

use std::collections::BTreeSet;

use num_bigint::BigUint;

use crate::error::{Error, Result};
use crate::limits::LISTED_MOVES;
use crate::run::budget::Budget;

/// Upper bounds on what a listed move holds on its way through a set and two lists: for itself, and for each position
/// in it beyond that position's own bytes.
const BYTES_PER_MOVE: usize = 128;
const BYTES_PER_POSITION: usize = 80;

/// Counts the moves that a search keeps.
#[derive(Clone)]
pub(crate) struct Quota {
    /// `None` if one move is enough, which is never refused.
    budget: Option<Budget>,
    count: usize,
}

impl Quota {
    pub(crate) fn one() -> Self {
        Self { budget: None, count: 0 }
    }

    pub(crate) fn all(budget: Budget) -> Self {
        Self { budget: Some(budget), count: 0 }
    }

    pub(crate) fn wants_all(&self) -> bool {
        self.budget.is_some()
    }

    pub(crate) fn is_met(&self) -> bool {
        !self.wants_all() && self.count > 0
    }

    /// Counts a move that leaves this many parts, where a position takes up to `bytes`.
    pub(crate) fn count(&mut self, parts: usize, bytes: usize) -> Result<()> {
        self.count += 1;
        if self.count > LISTED_MOVES {
            return Err(too_many_moves());
        }
        let cost = BYTES_PER_MOVE + (1 + parts) * (BYTES_PER_POSITION + bytes);
        self.budget.as_mut().map_or(Ok(()), |budget| budget.charge(cost as u128))
    }

    /// Adds the option that leaves these heaps, and counts it if it is new.
    pub(crate) fn keep(&mut self, found: &mut BTreeSet<Vec<u64>>, mut heaps: Vec<u64>) -> Result<()> {
        heaps.sort_unstable();
        let parts = heaps.len();
        if !self.is_met() && found.insert(heaps) { self.count(parts, size_of::<u64>()) } else { Ok(()) }
    }
}

pub(super) fn too_many_moves() -> Error {
    Error::limit("the number of moves to list", LISTED_MOVES as u64)
}

/// The distinct options found for one heap, which takes `bytes`.
pub(super) struct Listed<'a> {
    pub(super) found: BTreeSet<Vec<BigUint>>,
    pub(super) quota: &'a mut Quota,
    bytes: usize,
}

impl<'a> Listed<'a> {
    pub(super) fn new(heap: &BigUint, quota: &'a mut Quota) -> Self {
        Self { found: BTreeSet::new(), quota, bytes: heap.bits().div_ceil(8) as usize }
    }

    pub(super) fn add(&mut self, parts: Vec<BigUint>) -> Result<()> {
        let count = parts.len();
        if !self.quota.is_met() && self.found.insert(parts) {
            self.quota.count(count, self.bytes)
        } else {
            Ok(())
        }
    }
}

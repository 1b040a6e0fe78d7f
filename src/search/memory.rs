//! Where a search keeps what it has learned.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::known::Known;
use super::table::{Buckets, Entry};
use crate::error::Result;
use crate::run::budget::Budget;

/// One component of a sum.
#[derive(Clone)]
pub(super) struct Part<P> {
    pub(super) position: P,
    /// 0 if the game has no keys.
    pub(super) key: u128,
    pub(super) known: Known,
    /// NaN until it is needed.
    pub(super) difficulty: f32,
}

pub(super) enum Memory<'a, P> {
    /// By key. It counts the entries that this thread has added.
    Table(Buckets<'a>, usize),
    /// By position, on one thread.
    Map(&'a mut FxHashMap<P, Known>),
}

impl<P: Clone + Eq + Hash> Memory<'_, P> {
    /// Brings the part's knowledge up to date.
    #[inline(always)]
    pub(super) fn recall(&self, part: &mut Part<P>) -> Known {
        part.known = part.known.and(match self {
            Self::Table(buckets, _) => buckets.recall(part.key),
            Self::Map(map) => map.get(&part.position).copied().unwrap_or_default(),
        });
        part.known
    }

    /// The knowledge under the key of a class of positions. Only a table has those.
    #[inline]
    pub(super) fn recall_class(&self, class: u128) -> Known {
        if let Self::Table(buckets, _) = self { buckets.recall(class) } else { Known::default() }
    }

    /// Keeps what is known of a part, and of its class, after so many positions were searched for it.
    #[inline]
    pub(super) fn record(
        &mut self,
        part: Part<P>,
        class: Option<u128>,
        work: u64,
        budget: &mut Budget,
    ) -> Result<()> {
        match self {
            _ if part.known == Known::default() => {}
            Self::Table(buckets, added) => {
                let entry =
                    Entry { key: part.key, known: part.known, work: u64::BITS - work.leading_zeros() };
                *added += usize::from(buckets.record(entry));
                *added += usize::from(class.is_some_and(|key| buckets.record(Entry { key, ..entry })));
            }
            Self::Map(map) => {
                budget.reserve_entry(map)?;
                let known = map.entry(part.position).or_default();
                *known = known.and(part.known);
            }
        }
        Ok(())
    }
}

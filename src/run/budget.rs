//! Memory accounting. Whatever grows with the input is reserved here, so running out is an error.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash};

use super::memory::free_memory;
use crate::error::{Error, Result};

/// Below this many bytes the machine is not asked what it has free, which would slow a sweep of small games.
const SMALL: u128 = 16 << 20;

#[derive(Clone, Debug, Default)]
pub(crate) struct Budget {
    used: u64,
    limit: Option<u64>,
}

impl Budget {
    /// `used` bytes are held already. Without a limit, the machine's free memory is the limit.
    pub(crate) fn new(limit: Option<u64>, used: u64) -> Self {
        Self { used, limit }
    }

    pub(crate) fn used(&self) -> u64 {
        self.used
    }

    /// `None` while there is no limit, and too little is used to look for one.
    pub(crate) fn left(&self) -> Option<u64> {
        self.limit.map(|limit| limit.saturating_sub(self.used))
    }

    /// Whether `needed` bytes in all would be within the limit.
    pub(crate) fn admit(&mut self, needed: u128) -> Result<()> {
        if self.limit.is_none() && needed > SMALL {
            self.limit = Some(free_memory().saturating_add(self.used).max(SMALL as u64));
        }
        match self.limit {
            Some(limit) if needed > u128::from(limit) => {
                Err(Error::OutOfMemory { needed, limit: Some(limit) })
            }
            _ => Ok(()),
        }
    }

    /// Accounts for memory that the caller is about to allocate.
    pub(crate) fn charge(&mut self, bytes: u128) -> Result<()> {
        self.admit(u128::from(self.used) + bytes)?;
        self.used += bytes as u64;
        Ok(())
    }

    /// Accounts for a little memory that is allocated already.
    pub(crate) fn count(&mut self, bytes: usize) {
        self.used += bytes as u64;
    }

    pub(crate) fn release(&mut self, bytes: usize) {
        self.used = self.used.saturating_sub(bytes as u64);
    }

    /// Makes room for exactly `capacity` items in all.
    pub(crate) fn reserve<T>(&mut self, items: &mut Vec<T>, capacity: usize) -> Result<()> {
        let bytes = capacity.saturating_sub(items.capacity()) as u128 * size_of::<T>() as u128;
        if bytes == 0 {
            return Ok(());
        }
        self.charge(bytes)?;
        items.try_reserve_exact(capacity - items.len()).map_err(|_| {
            let needed = self.used.into();
            self.used -= bytes as u64;
            Error::OutOfMemory { needed, limit: None }
        })
    }

    /// Makes room for `more` further items, with a little to spare for a list that grows bit by bit.
    #[inline]
    pub(crate) fn reserve_more<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<()> {
        if more <= items.capacity() - items.len() {
            return Ok(());
        }
        self.reserve(items, items.len().saturating_add(more.max(items.len() / 4).max(16)))
    }

    /// A hash table's size: its buckets, which are at most seven eighths full, and a control byte for each.
    pub(crate) fn bytes_of<K, V, S>(table: &HashMap<K, V, S>) -> u64 {
        table.capacity() as u64 * 8 / 7 * (size_of::<(K, V)>() as u64 + 1)
    }

    /// Makes room for one more entry. While a table doubles, the old one is held too.
    #[inline]
    pub(crate) fn reserve_entry<K: Eq + Hash, V, S: BuildHasher>(
        &mut self,
        table: &mut HashMap<K, V, S>,
    ) -> Result<()> {
        if table.len() < table.capacity() {
            return Ok(());
        }
        let old = Self::bytes_of(table);
        self.charge(2 * u128::from(old))?;
        table.try_reserve(1).map_err(|_| Error::OutOfMemory { needed: self.used.into(), limit: None })?;
        self.used = (self.used + Self::bytes_of(table)).saturating_sub(3 * old);
        Ok(())
    }

    /// Lengthens `items` to at least `len`.
    pub(crate) fn lengthen<T: Clone>(&mut self, items: &mut Vec<T>, len: usize, fill: T) -> Result<()> {
        if len > items.len() {
            self.reserve_more(items, len - items.len())?;
            items.resize(len, fill);
        }
        Ok(())
    }
}

//! A table of bounded size, which threads share. It may forget an entry, but it never mixes up two keys.
//!
//! A *bucket* is one line of the cache, with three entries and a version. A writer makes the version odd while it works. A
//! reader that sees the version change has learned nothing, which is always safe.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize, fence};

use memmap2::MmapMut;
use prefetch_index::prefetch_index;
use zerocopy::FromBytes;

use super::known::{KNOWN_BITS, Known};
use crate::error::{Error, Result};
use crate::run::budget::Budget;
use crate::run::workers::Workers;

const WAYS: usize = 3;

/// Two words for each key. The last two words hold each entry's knowledge and work, and then the version.
type Bucket = [AtomicU64; 2 * WAYS + 2];

const VERSION_STEP: u64 = 1 << 32;

/// A table starts this small, so that a small question is quick.
const FIRST_BYTES: usize = 1 << 16;

/// Up to this size a table grows fourfold, since each growth copies it. Beyond, it doubles, to make use of the memory.
const QUICK_GROWTH: usize = 1 << 26;

/// The buckets that one thread copies while the table grows. They fill whole huge pages of the new one.
const COPIED_AT_ONCE: usize = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) key: u128,
    pub(super) known: Known,
    /// The bits in the number of positions that were searched for it. The entries with the least are forgotten first.
    pub(super) work: u32,
}

impl Entry {
    #[inline]
    pub(super) fn of(key: u128, fact: u32) -> Self {
        Self { key, known: Known(fact % (1 << KNOWN_BITS)), work: fact >> KNOWN_BITS }
    }

    /// The work and the knowledge, in one number.
    #[inline]
    pub(super) fn fact(self) -> u32 {
        self.work << KNOWN_BITS | self.known.0
    }
}

pub(super) struct Table {
    memory: MmapMut,
    /// The entries that were added and are not known to be forgotten.
    pub(super) len: usize,
    /// Whether the memory has no room for a larger one.
    pub(super) is_largest: bool,
}

impl Table {
    pub(super) fn new(budget: &mut Budget) -> Result<Self> {
        let room = budget.left().map_or(FIRST_BYTES, |left| (left / 4).min(FIRST_BYTES as u64) as usize);
        Self::of_size((room / 2 + 1).next_power_of_two().max(size_of::<Bucket>()), budget)
    }

    pub(super) fn of_size(bytes: usize, budget: &mut Budget) -> Result<Self> {
        budget.admit(u128::from(budget.used()) + bytes as u128)?;
        let memory = MmapMut::map_anon(bytes);
        let memory = memory.map_err(|_| Error::OutOfMemory { needed: bytes as u128, limit: None })?;
        // With small pages, each look-up would also miss the cache of addresses. The system may say no.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        budget.charge(bytes as u128).map(|()| Self { memory, len: 0, is_largest: false })
    }

    /// The entries that may be added before the table should grow.
    pub(super) fn room(&self) -> usize {
        let half = self.memory.len() / size_of::<Bucket>() * WAYS / 2;
        if self.is_largest { usize::MAX } else { half.saturating_sub(self.len) }
    }

    pub(super) fn grow_if_due(&mut self, budget: &mut Budget, (threads, workers): (usize, &Workers)) {
        let bytes = self.memory.len();
        if self.room() > 0 {
            return;
        }
        let factors = if bytes < QUICK_GROWTH { &[4, 2][..] } else { &[2] };
        let larger =
            factors.iter().find_map(|factor| Self::of_size(bytes.checked_mul(*factor)?, budget).ok());
        let Some(mut larger) = larger else { return self.is_largest = true };
        let (buckets, len) = (larger.buckets(), AtomicUsize::new(0));
        workers.share(threads, self.buckets().0.chunks(COPIED_AT_ONCE), |old| {
            len.fetch_add(Buckets(old).entries().filter(|&entry| buckets.record(entry)).count(), Relaxed);
        });
        larger.len = len.into_inner();
        budget.release(bytes);
        *self = larger;
    }

    pub(super) fn buckets(&mut self) -> Buckets<'_> {
        Buckets(<[Bucket]>::mut_from_bytes(&mut self.memory).expect("a mapping is whole, aligned buckets"))
    }

    /// At most so many entries, those that took the most work.
    pub(super) fn dearest(&mut self, most: usize) -> Vec<Entry> {
        let (mut entries, mut least) = (Vec::new(), 0);
        for entry in self.buckets().entries() {
            entries.extend((entry.work >= least).then_some(entry));
            if entries.len() > most + most / 2 {
                least = entries.select_nth_unstable_by_key(most, |entry| Reverse(entry.work)).1.work + 1;
                entries.truncate(most);
            }
        }
        entries.sort_unstable_by_key(|entry| Reverse(entry.work));
        entries.truncate(most);
        entries
    }
}

#[derive(Clone, Copy)]
pub(super) struct Buckets<'a>(&'a [Bucket]);

impl Buckets<'_> {
    /// Keys may be as regular as bitboards are. The top bits of the product count, so that growth keeps the order.
    #[inline]
    fn index(self, key: u128) -> usize {
        let folded = (key as u64) ^ ((key >> 64) as u64).wrapping_mul(0xd6e8_feb8_6659_fd93);
        let mixed = (folded ^ folded >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((u128::from(mixed) * self.0.len() as u128) >> 64) as usize
    }

    #[inline]
    pub(super) fn prefetch(self, key: u128) {
        prefetch_index(self.0, self.index(key));
    }

    #[inline]
    pub(super) fn recall(self, key: u128) -> Known {
        let bucket = &self.0[self.index(key)];
        let last = bucket[2 * WAYS + 1].load(Acquire);
        let (facts, mut found) = (facts(bucket, last), 0);
        for (way, fact) in facts.into_iter().enumerate() {
            found |= fact & u32::from(key_at(bucket, way) == key).wrapping_neg();
        }
        fence(Acquire);
        let is_steady = (bucket[2 * WAYS + 1].load(Relaxed) ^ last) | last & VERSION_STEP == 0;
        Known(if is_steady { found % (1 << KNOWN_BITS) } else { 0 })
    }

    /// Returns whether the table has one entry more. While another thread writes to the bucket, the entry is dropped.
    #[inline]
    pub(super) fn record(self, Entry { key, mut known, mut work }: Entry) -> bool {
        let bucket = &self.0[self.index(key)];
        let last = bucket[2 * WAYS + 1].load(Relaxed) & !VERSION_STEP;
        if bucket[2 * WAYS + 1].compare_exchange(last, last | VERSION_STEP, Acquire, Relaxed).is_err() {
            return false;
        }
        fence(Release);
        let mut facts = facts(bucket, last);
        let own = (0..WAYS).find(|&way| key_at(bucket, way) == key);
        if let Some(old) = own.map(|way| Entry::of(key, facts[way])) {
            (known, work) = (known.and(old.known), work.max(old.work));
        }
        let way = own.or_else(|| (0..WAYS).min_by_key(|&way| facts[way])).unwrap_or(0);
        let was_empty = std::mem::replace(&mut facts[way], Entry { key, known, work }.fact()) == 0;
        bucket[2 * way].store(key as u64, Relaxed);
        bucket[2 * way + 1].store((key >> 64) as u64, Relaxed);
        bucket[2 * WAYS].store(u64::from(facts[1]) << 32 | u64::from(facts[0]), Relaxed);
        let version = (last / VERSION_STEP * VERSION_STEP).wrapping_add(2 * VERSION_STEP);
        bucket[2 * WAYS + 1].store(version | u64::from(facts[2]), Release);
        was_empty
    }

    /// No thread may be writing.
    fn entries(self) -> impl Iterator<Item = Entry> {
        self.0.iter().flat_map(|bucket| {
            let facts = facts(bucket, bucket[2 * WAYS + 1].load(Relaxed));
            (0..WAYS)
                .filter(move |&way| facts[way] != 0)
                .map(move |way| Entry::of(key_at(bucket, way), facts[way]))
        })
    }
}

#[inline]
fn key_at(bucket: &Bucket, way: usize) -> u128 {
    u128::from(bucket[2 * way + 1].load(Relaxed)) << 64 | u128::from(bucket[2 * way].load(Relaxed))
}

/// The fact of each entry, or 0 where there is none.
#[inline]
fn facts(bucket: &Bucket, last: u64) -> [u32; WAYS] {
    let first = bucket[2 * WAYS].load(Relaxed);
    [first as u32, (first >> 32) as u32, last as u32]
}

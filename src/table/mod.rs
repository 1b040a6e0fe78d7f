//! The one type for heap games.
//!
//! | File | Job |
//! |---|---|
//! | `grow`, `periods`, `moves`, `zeros`, `checkpoints` | What callers ask |
//! | `core` | What a table holds besides its game |
//! | `method` | Growing towards a period: when to store the values, and when to stream them |
//! | `storing`, `stream/` | The two ways |
//! | `findings` | The periods that the values show or prove |
//! | `autosave` | Saving during growth |

mod autosave;
mod checkpoints;
mod core;
mod findings;
mod grow;
mod method;
mod moves;
mod periods;
mod storing;
pub(crate) mod stream;
#[cfg(test)]
mod tests;
pub(crate) mod zeros;

use std::ops::RangeBounds;
use std::sync::Arc;

use self::core::Core;
use crate::engine;
#[cfg(doc)]
use crate::error::Error;
use crate::error::{Result, VALUE_TOO_LARGE};
use crate::game::{Game, Heap, Seal, spec_of};
use crate::number::natural::Natural;
use crate::number::nimber::Nimber;
use crate::play::{AnyHeap, Player};
use crate::replay::store::Store;
use crate::run::options::Options;
use crate::values::{Values, bounds};

/// The values of heaps 0, 1, 2, … of a game whose every move leaves smaller heaps.
///
/// A built-in game runs on its tuned engine, and any other on the generic one. [`new`](Self::new) and [`grow`](Self::grow)
/// store each value, in one, two or four bytes. [`grow_until_periodic`](Self::grow_until_periodic) *streams* where the game
/// allows and the heaps are many. The table then takes some twenty megabytes at any length, and gives the same answers.
///
/// After an error, a cancellation or a panic in your game, the table holds a correct prefix and can grow on.
///
/// ```
/// use grundy::{GrundyTable, Nimber, Octal, Options};
///
/// let mut table = GrundyTable::new("Kayles".parse::<Octal>()?, 20)?;
/// assert_eq!(table.get(11), Some(Nimber(6)));
/// assert_eq!(table.winning_move(&[1, 11])?.unwrap().to, [3, 7]);
///
/// assert!(table.grow_until_periodic(1_000_000, &Options::new())?);
/// assert_eq!(table.proved_period().unwrap().period(), 12);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(derive_more::Debug)]
#[debug("GrundyTable({game:?}, {} heaps)", self.len())]
pub struct GrundyTable<G> {
    game: G,
    pub(crate) core: Core,
}

impl<G: Game<Position: Heap>> GrundyTable<G> {
    /// The values of heaps `0..len`, computed with the default [`Options`].
    ///
    /// # Errors
    /// As for [`grow`](Self::grow).
    pub fn new(game: G, len: u64) -> Result<Self> {
        let mut table = Self::empty(game);
        table.grow(len, &Options::new())?;
        Ok(table)
    }

    /// A table with no values yet.
    pub fn empty(game: G) -> Self {
        let spec = spec_of(&game);
        let store = Store::Stored(Arc::new(engine::cells_for(spec.as_ref())));
        Self { game, core: Core::new(spec, store) }
    }
}

impl<G> GrundyTable<G> {
    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The number of heaps whose values have been computed.
    pub fn len(&self) -> u64 {
        self.core.store.len() as u64
    }

    /// Whether no value has been computed.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value of a heap, or `None` beyond the table.
    ///
    /// A table that streams makes the value again. That is quick for heaps in order, and can take a second for a heap far
    /// from the last one.
    #[inline]
    pub fn get(&self, heap: u64) -> Option<Nimber> {
        (heap < self.len()).then(|| Nimber(self.core.store.get(heap as usize).into()))
    }

    /// The value of a heap, given as a `u64` or a [`Natural`]: one that is computed, any through a proved period, and one
    /// with a closed form. For [`Nondivisor`](crate::Nondivisor) those are the odd heaps and the powers of two.
    ///
    /// ```
    /// use grundy::{GrundyTable, Nimber, Nondivisor, Octal};
    ///
    /// assert_eq!(GrundyTable::new("Kayles".parse::<Octal>()?, 200)?.value(1_000_000_000_000)?, Nimber(1));
    /// assert_eq!(GrundyTable::empty(Nondivisor).value(1_000_001)?, Nimber(500_000));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::BeyondTable`] for any other heap, and [`Error::LimitExceeded`] if a `u64` has a value beyond `u64`.
    #[inline]
    pub fn value<H: AnyHeap>(&self, heap: H) -> Result<H::Value> {
        match heap.small(Seal).and_then(|heap| self.get(heap)) {
            Some(value) => Ok(value.into()),
            None => H::value(Natural(self.player(None).value(&heap.to_natural(Seal).0)?), Seal),
        }
    }

    /// All the values that have been computed, from heap 0.
    pub fn values(&self) -> Values<'_> {
        Values::new(&self.core.store, None, self.core.spec.as_ref(), (0, self.len().into()))
    }

    /// The values of a range of heaps. It may go beyond the table if the table proves a period. An open range ends
    /// with the table.
    ///
    /// # Errors
    /// [`Error::BeyondTable`] if the range goes beyond the table and no period is proved, and
    /// [`Error::LimitExceeded`] if it reaches a heap whose value is beyond `u64`.
    pub fn values_in(&self, heaps: impl RangeBounds<u64>) -> Result<Values<'_>> {
        let (start, end) = bounds(heaps, self.len().into());
        let is_beyond = end > start.max(self.len().into());
        let beyond = || self.player(None).beyond(&(end - 1).into());
        let shape = is_beyond
            .then(|| self.core.argument().map(|proof| proof.shape).ok_or_else(beyond))
            .transpose()?;
        if shape.is_some_and(|shape| end > shape.first_overflow(self.core.store.cells())) {
            return Err(VALUE_TOO_LARGE);
        }
        Ok(Values::new(&self.core.store, shape, self.core.spec.as_ref(), (start, end)))
    }

    /// What answers for heaps up to `largest`, or of any size. A proof is sought only if they are beyond the table.
    pub(crate) fn player(&self, largest: Option<u64>) -> Player<'_> {
        let proof =
            largest.is_none_or(|largest| largest >= self.len()).then(|| self.core.argument()).flatten();
        Player { spec: self.core.spec.as_ref(), store: &self.core.store, proof }
    }
}

/// A clone shares the values until either table grows. It does not save to the original's checkpoint.
impl<G: Clone> Clone for GrundyTable<G> {
    fn clone(&self) -> Self {
        Self { game: self.game.clone(), core: Core::new(self.core.spec.clone(), self.core.store.clone()) }
    }
}

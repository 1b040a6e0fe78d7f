//! Values without a table, and certificates of periods that others can check.
//!
//! A table takes about three bytes a heap. A [`Stream`] takes some twenty megabytes for any number of heaps, and is several
//! times as fast, in a finite subtraction game, a finite code without splits, or a finite code whose rare heaps come
//! to an end. Each value that it gives is exact.
//!
//! ```
//! use grundy::{Nimber, Octal, Options, Theorem, stream};
//!
//! let game: Octal = "0.3546".parse()?;
//! let certificate = stream::prove(&game, 1 << 40, &Options::new())?.unwrap();
//! assert_eq!((certificate.preperiod(), certificate.period()), (16_987_457, 6_792_014));
//! assert_eq!(certificate.theorem(), Theorem::SparseSpace);
//! assert_eq!(certificate.value(u64::MAX)?, certificate.value(u64::MAX - 6_792_014)?);
//! # Ok::<(), grundy::Error>(())
//! ```

mod certificate;
#[cfg(feature = "serde")]
mod file;
mod grow;
mod play;
mod report;
#[cfg(test)]
mod tests;

use std::fmt::{self, Display};
use std::ops::RangeBounds;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::engine::moves::Moves;
use crate::engine::stream::Tuning;
use crate::engine::stream::course::Course;
use crate::error::{Error, Result};
use crate::game::{Game, Heap, Seal};
use crate::number::natural::Natural;
use crate::number::nimber::Nimber;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::table::GrundyTable;
use crate::values::{Values, bounds};
pub use certificate::Certificate;

/// Seeks a proof of a plain period among the first `len` heaps, and returns its certificate if there is one.
///
/// # Errors
/// As for [`Stream::grow_until_periodic`].
pub fn prove<G: Game<Position: Heap> + Display>(
    game: G,
    len: u64,
    options: &Options,
) -> Result<Option<Certificate>> {
    let mut stream = Stream::new(game);
    stream.grow_until_periodic(len, options)?;
    stream.certificate(options)
}

/// The values of heaps 0, 1, 2, …, computed once and kept in as little memory as the game allows.
///
/// A stream starts as a [`GrundyTable`], and gives the same answers. Once the rare heaps seem to have ended, and if
/// many more heaps are wanted, it keeps only some totals and a few thousand short windows of values, from which it
/// makes any others again. Any other game stays a table, your own too.
///
/// ```
/// use grundy::stream::Stream;
/// use grundy::{Nimber, Octal, Options};
///
/// let mut stream = Stream::new("0.106".parse::<Octal>()?);
/// stream.grow_until_periodic(10_000_000, &Options::new().memory_limit(16 << 20))?;
/// assert_eq!(stream.values().rare_values().unwrap().last, Some(1_103));
/// assert_eq!(stream.values_in(9_999_990..)?.count(), 10);
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Stream<G> {
    /// It has the game and the checkpoint, and the values until there is a course.
    pub(crate) table: GrundyTable<G>,
    /// Shared with the zeros that were handed out.
    pub(crate) course: Option<Arc<Course>>,
    tuning: Tuning,
}

impl<G: Game<Position: Heap>> Stream<G> {
    /// A stream with no values yet.
    pub fn new(game: G) -> Self {
        Self { table: GrundyTable::empty(game), course: None, tuning: Tuning::default() }
    }

    /// [`GrundyTable::large_value`]: the value of a sum of heaps of any size.
    ///
    /// # Errors
    /// As for [`GrundyTable::large_value`].
    pub fn large_value(&self, sum: &[Natural]) -> Result<Natural> {
        let Some(course) = &self.course else { return self.table.large_value(sum) };
        let value = |heap: &Natural| match course.proved() {
            Some(shape) => self.value(shape.large_counterpart(&heap.0) as u64),
            None => self.value(heap.to_u64().unwrap_or(u64::MAX)),
        };
        Ok(sum.iter().map(value).sum::<Result<Nimber>>()?.0.into())
    }
}

impl<G: Game<Position: Heap> + Display> Stream<G> {
    /// [`GrundyTable::resume`]: reads a checkpoint, a table's or a stream's, or starts one. A stream's takes a few
    /// megabytes. Of a table's that would not fit in memory only the start is read, and the rest is computed again.
    ///
    /// # Errors
    /// As for [`GrundyTable::load`].
    pub fn resume(game: G, path: impl AsRef<Path>, interval: Duration, options: &Options) -> Result<Self> {
        let may_stream = game.spec(Seal).as_ref().and_then(Moves::of).is_some();
        let bytes = path.as_ref().metadata().map_or(0, |metadata| metadata.len());
        let most = match Budget::new(options.memory_limit, 0).admit(u128::from(bytes) * grow::BYTES_PER_HEAP)
        {
            Err(Error::OutOfMemory { limit, .. }) if may_stream => {
                limit.map(|limit| limit / grow::BYTES_PER_HEAP as u64)
            }
            _ => None,
        };
        let (table, course) = GrundyTable::resume_with_course(game, path.as_ref(), interval, most, options)?;
        Ok(Self { table, course: course.map(Arc::new), tuning: Tuning::default() })
    }

    /// As [`GrundyTable::has_locked_checkpoint`].
    pub fn has_locked_checkpoint(&self) -> bool {
        self.table.has_locked_checkpoint()
    }
}

impl<G> Stream<G> {
    /// The game.
    pub fn game(&self) -> &G {
        self.table.game()
    }

    /// The number of heaps whose values have been computed.
    pub fn len(&self) -> u64 {
        self.course.as_ref().map_or(self.table.len(), |course| course.len() as u64)
    }

    /// Whether no value has been computed.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value of a heap that has been computed, or of any through a proved period.
    ///
    /// # Errors
    /// As for [`GrundyTable::value`].
    pub fn value(&self, heap: u64) -> Result<Nimber> {
        match self.course {
            Some(_) => Ok(self.values_in(heap..=heap)?.sum()),
            None => self.table.value(heap),
        }
    }

    /// All the values that have been computed, from heap 0. Their statistics are at hand, and take no time.
    pub fn values(&self) -> Values<'_> {
        self.values_in(..).expect("an open range ends with the stream")
    }

    /// The values of a range of heaps, as from [`GrundyTable::values_in`]. Each pass over them makes them again, on
    /// one thread.
    ///
    /// # Errors
    /// As for [`GrundyTable::values_in`].
    pub fn values_in(&self, heaps: impl RangeBounds<u64>) -> Result<Values<'_>> {
        let Some(course) = &self.course else { return self.table.values_in(heaps) };
        let (start, end) = bounds(heaps, self.len().into());
        let beyond = || Error::BeyondTable { heap: (end - 1) as u64, len: self.len() };
        let shape =
            (end > start.max(self.len().into())).then(|| course.proved().ok_or_else(beyond)).transpose()?;
        Ok(Values::of_course(course, shape, self.table.spec.as_ref(), (start, end)))
    }
}

impl<G: fmt::Debug> fmt::Debug for Stream<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Stream")
            .field("game", self.game())
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}

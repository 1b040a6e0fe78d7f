//! What holds a run's values: a stream where only values are wanted, and a table for moves, outcomes and files.

use std::ops::RangeBounds;
use std::path::Path;
use std::time::Duration;

use grundy::{GrundyTable, Natural, Options, Result, Ruleset, Values};

pub type Table = GrundyTable<Ruleset>;
pub type Stream = grundy::stream::Stream<Ruleset>;

/// The methods that the two have in common.
pub trait Store: Sized {
    fn empty(game: Ruleset) -> Self;
    fn resume(game: Ruleset, path: &Path, interval: Duration, options: &Options) -> Result<Self>;
    fn has_locked_checkpoint(&self) -> bool;
    fn game(&self) -> &Ruleset;
    fn len(&self) -> u64;
    fn grow_until_periodic(&mut self, len: u64, options: &Options) -> Result<bool>;
    fn values_in(&self, heaps: impl RangeBounds<u64>) -> Result<Values<'_>>;
    fn large_value(&self, sum: &[Natural]) -> Result<Natural>;
}

macro_rules! store {
    ($($kind:ty: $empty:ident),*) => {$(
        impl Store for $kind {
            fn empty(game: Ruleset) -> Self {
                Self::$empty(game)
            }

            fn resume(game: Ruleset, path: &Path, interval: Duration, options: &Options) -> Result<Self> {
                Self::resume(game, path, interval, options)
            }

            fn has_locked_checkpoint(&self) -> bool {
                self.has_locked_checkpoint()
            }

            fn game(&self) -> &Ruleset {
                self.game()
            }

            fn len(&self) -> u64 {
                self.len()
            }

            fn grow_until_periodic(&mut self, len: u64, options: &Options) -> Result<bool> {
                self.grow_until_periodic(len, options)
            }

            fn values_in(&self, heaps: impl RangeBounds<u64>) -> Result<Values<'_>> {
                self.values_in(heaps)
            }

            fn large_value(&self, sum: &[Natural]) -> Result<Natural> {
                self.large_value(sum)
            }
        }
    )*};
}

store!(Table: empty, Stream: new);

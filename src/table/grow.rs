//! The ways in which a table grows.

use super::GrundyTable;
use super::storing::Goal;
#[cfg(doc)]
use crate::error::Error;
use crate::error::Result;
use crate::game::{Game, Heap, Seal};
use crate::play::AnyHeap;
use crate::run::options::Options;

/// From this heap on, a closed form is used in place of a table.
const CLOSED_FORMS_FROM: u64 = 1 << 16;

impl<G: Game<Position: Heap>> GrundyTable<G> {
    /// Extends the table to heaps `0..len`, and stores each value, so that any is at hand at once. It never shrinks.
    ///
    /// # Errors
    /// - [`Error::OutOfMemory`], before the work starts if the table cannot fit even in the narrowest cells.
    /// - [`Error::MoveDoesNotShrink`] if a move leaves a heap that is no smaller.
    /// - [`Error::Cancelled`] if the progress callback asks for it.
    /// - [`Error::LimitExceeded`] if a heap does not fit the position type, or a value does not fit 32 bits.
    /// - [`Error::BeyondSet`] past the start of an infinite set.
    /// - [`Error::InvalidArgument`] for over 4,096 threads.
    /// - [`Error::Io`] if the checkpoint cannot be written.
    pub fn grow(&mut self, len: u64, options: &Options) -> Result<()> {
        if len < self.len() {
            Ok(())
        } else {
            self.core.store_towards(&self.game, Goal::Length, len, options).map(drop)
        }
    }

    /// Extends the table until it proves a period, with or without a saltus, or has `len` heaps. Returns whether it proves
    /// one. Either way, [`values_in`](Self::values_in) then answers for all of `0..len`.
    ///
    /// It streams where that pays, which takes a finite set, or a finite code whose rare heaps come to an end. The table
    /// may end up somewhat longer than the proof needs. If `len` heaps are out of reach, a proof is sought for a fixed amount
    /// of work, a few seconds, before the call is refused.
    ///
    /// # Errors
    /// Those of [`grow`](Self::grow), and [`Error::LimitExceeded`] for over 10^14 heaps without a proof.
    pub fn grow_until_periodic(&mut self, len: u64, options: &Options) -> Result<bool> {
        self.core.grow_until_periodic(&self.game, len, options)
    }

    /// Grows the table until it answers for each heap of the sum: by a computed value, through a proof, or by a closed form.
    ///
    /// ```
    /// use grundy::{GrundyTable, Natural, Octal, Options};
    ///
    /// let (mut table, sum) = (GrundyTable::empty("Kayles".parse::<Octal>()?), ["1e100".parse::<Natural>()?]);
    /// table.reach(&sum, &Options::new())?;
    /// assert!(table.winning_move(&sum)?.is_some());
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`grow_until_periodic`](Self::grow_until_periodic).
    pub fn reach<H: AnyHeap<G::Position>>(&mut self, sum: &[H], options: &Options) -> Result<()> {
        self.reach_within(sum, u64::MAX, options)
    }

    /// The same, but it computes at most `len` heaps. So it seeks a proof among those for as long as that takes.
    ///
    /// # Errors
    /// Also [`Error::BeyondTable`], if those heaps do not answer.
    pub fn reach_within<H: AnyHeap<G::Position>>(
        &mut self,
        sum: &[H],
        len: u64,
        options: &Options,
    ) -> Result<()> {
        let is_answered =
            |table: &Self, heap: &H| table.player(heap.small(Seal)).value(&heap.to_natural(Seal).0).map(drop);
        let open = sum.iter().map(|heap| (heap.small(Seal).unwrap_or(u64::MAX), heap));
        let open = open.filter(|&(size, heap)| {
            size >= self.len() && (size < CLOSED_FORMS_FROM || is_answered(self, heap).is_err())
        });
        if let Some(largest) = open.map(|(size, _)| size).max() {
            self.grow_until_periodic(len.min(largest.saturating_add(1)), options)?;
        }
        sum.iter().try_for_each(|heap| is_answered(self, heap))
    }

    /// Forgets the heaps from `len` on, so that the table answers as one of that length would. Its checkpoint, if it has
    /// one, keeps them. A table that streams cannot take its totals apart, so it forgets all heaps: grow it again.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`] if a proof or a clone shares the values, and they cannot be copied.
    pub fn truncate(&mut self, len: u64) -> Result<()> {
        self.core.truncate(len)
    }
}

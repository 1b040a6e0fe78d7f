//! An independent checker of period certificates. The README says why these checks suffice.
//!
//! ```
//! use grundy_verify::{Certificate, Selection};
//!
//! let kayles = r#"{"format": "grundy-certificate", "version": 1, "rule": "0.77",
//!     "theorem": "guy-smith", "preperiod": 71, "period": 12, "waypoints": []}"#;
//! assert!(Certificate::read(kayles)?.check(Selection::default())?.is_complete());
//! # Ok::<(), grundy_verify::Error>(())
//! ```

/// Returns the given kind of [`Error`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        if !$condition {
            return Err(crate::Error::$kind(format!($($message)+)));
        }
    };
}

mod audit;
mod certificate;
mod proof;
mod rule;
mod spine;
mod table;

pub use certificate::Certificate;
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{num::NonZeroUsize, ops::ControlFlow};

const _: () = assert!(usize::BITS == 64, "heaps are held in usize");

/// Every value is below this, so it fits a `u16`.
const VALUE_LIMIT: usize = 1 << 16;

/// Is called between stretches of work, and its error ends the check.
type Pause<'a> = &'a (dyn Fn() -> Result<(), Error> + Sync);

/// Why a certificate was not accepted.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The claim is false or not the least, or the theorem or a waypoint does not bear it out.
    #[error("rejected: {0}")]
    Rejected(String),
    /// The text is no certificate, or is past a limit. Nothing is said of the claim.
    #[error("cannot check: {0}")]
    Unreadable(String),
    /// The caller asked to stop. Nothing is said of the claim.
    #[error("stopped")]
    Stopped,
}

/// Which segments to check; by default, all.
#[derive(Clone, Copy, Debug, Default)]
pub struct Selection {
    /// (I, K): every Kth segment, from the Ith.
    pub shard: Option<(NonZeroUsize, NonZeroUsize)>,
    /// At most this many of those: the last, where the cycle closes, and others at random.
    pub sample: Option<NonZeroUsize>,
    /// The same seed draws the same sample.
    pub seed: u64,
}

/// How much was checked and found to hold.
#[derive(Debug, PartialEq, Eq)]
pub struct Coverage {
    /// The segments that were checked.
    pub checked: usize,
    /// All segments.
    pub segments: usize,
}

impl Coverage {
    /// Whether everything was checked, so that the claim is proved.
    pub fn is_complete(&self) -> bool {
        self.checked == self.segments
    }
}

impl Certificate {
    /// Checks the claim, on the current rayon pool.
    ///
    /// # Errors
    ///
    /// With the first fault found, which does not depend on the number of threads.
    pub fn check(&self, selection: Selection) -> Result<Coverage, Error> {
        self.check_watched(selection, |_| ControlFlow::Continue(()))
    }

    /// The same, while `watch` is told, often and on any thread, how many segments have held so far.
    ///
    /// # Errors
    ///
    /// Also [`Error::Stopped`], if it returns `Break`.
    pub fn check_watched(
        &self,
        selection: Selection,
        watch: impl Fn(usize) -> ControlFlow<()> + Sync,
    ) -> Result<Coverage, Error> {
        let held = AtomicUsize::new(0);
        let pause = || watch(held.load(Relaxed)).continue_value().ok_or(Error::Stopped);
        let proof = proof::Proof::start(self, &pause)?;
        // This relies on the waypoints, but is quick, so it comes before the segments that establish them.
        proof.check_period()?;

        let segments = self.segments();
        let (shard, shards) = selection.shard.map_or((1, 1), |(shard, shards)| (shard.get(), shards.get()));
        let mut chosen: Vec<usize> = (shard - 1..segments).step_by(shards).collect();
        let others = chosen.len().saturating_sub(1);
        fastrand::Rng::with_seed(selection.seed).shuffle(&mut chosen[..others]);
        let checked = selection.sample.map_or(usize::MAX, NonZeroUsize::get).min(chosen.len());
        chosen.drain(..chosen.len() - checked);
        chosen.sort_unstable();
        // One segment a task, since their lengths differ and each is long.
        let chosen = chosen.into_par_iter().with_max_len(1);
        let check = |segment| proof.check_segment(segment).map(|()| held.fetch_add(1, Relaxed));
        let fault = chosen.find_map_first(|segment| check(segment).err());
        fault.map_or(Ok(Coverage { checked, segments }), Err)
    }
}

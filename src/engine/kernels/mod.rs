//! The inner loops, and the only place for SIMD. Each kernel gives the same answer at every level.

mod chain;
mod cover;
mod marks;
mod overlay;
mod scan;
mod sieve;
mod translate;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

pub(crate) use chain::{Chain, Help};
pub(crate) use cover::{Anchor, LANES, PAGE, PLANE, Partners, Roster, STRIP, cover, cover_cycles, holes};
pub(crate) use marks::{Marks, pack, scatter};
pub(crate) use overlay::{OVERLAY_BYTES, overlay};
pub(crate) use scan::{SLATE, count_ranks, find_pair, first_and_last, largest, last_byte_pair, vote, winner};
pub(crate) use sieve::{LINE, NEAR, Scratch, Sieve, fill_hole};
pub(crate) use translate::Translation;

/// The bytes in the level's widest vector.
pub(crate) fn vector_bytes(level: Level) -> usize {
    fn of<S: Simd>(_: S) -> usize {
        S::u8s::LEN
    }
    dispatch!(level, simd => of(simd))
}

/// Runs plain loops with the level's instructions. `work` must be inlined, and so be all that it calls.
#[inline(always)]
pub(crate) fn vectorized<T>(level: Level, work: impl FnOnce() -> T) -> T {
    dispatch!(level, _ => work())
}

/// The same for work on bits, such as counting them. Only AVX2 brings instructions for that, so the work is compiled just twice.
#[inline(always)]
pub(crate) fn with_bit_instructions<T>(level: Level, work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = level.as_avx2() {
        return avx2.vectorize(work);
    }
    let _ = level;
    work()
}

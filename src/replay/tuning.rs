//! The sizes of a stream.

use fearless_simd::Level;

use crate::run::workers::Workers;

/// The sizes that trade time for memory. The tests make them tiny.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    pub(crate) level: Level,
    pub(crate) workers: fn(usize) -> Workers,
    /// The small parts that the audit tries. More leave fewer heaps open, and take longer to give up on one.
    pub(crate) horizon: usize,
    /// The small parts that are held for deep witnesses, at most. More spare later ones a replay, and take memory.
    pub(crate) history: usize,
    /// The heaps between the first waypoints. Fewer make a replay quicker, and a checkpoint larger.
    pub(crate) spacing: usize,
    /// The waypoints that are kept. Beyond that, every other one goes.
    pub(crate) waypoints: usize,
    /// The heaps that a thread audits at once. More waste less on the horizon before them, until the cache is full.
    pub(crate) piece: usize,
    /// The steps of work in a segment of a certificate. Fewer make a value quicker to look up, and the file larger.
    #[cfg_attr(not(feature = "serde"), allow(dead_code))]
    pub(crate) segment: usize,
    /// The heaps up to which a table is quick and small enough, and its proof is the classical one.
    pub(crate) short: usize,
    /// After a late rare heap, a table that fits is kept up to this many times that heap. A stream would then need long
    /// waypoints, so it would be slower and hardly smaller.
    pub(crate) past_late_rare: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            level: Level::new(),
            workers: Workers::new,
            horizon: 1 << 16,
            history: 1 << 24,
            spacing: 1 << 16,
            waypoints: 1 << 12,
            piece: 1 << 16,
            segment: 1 << 28,
            short: 1 << 21,
            past_late_rare: 64,
        }
    }
}

/// The rungs are the numbers with at most three significant bits, so each is at most a quarter more than the last.
pub(crate) fn rung_below(len: usize) -> usize {
    let step = 1 << len.max(4).ilog2() >> 2;
    len / step * step
}

pub(crate) fn rung_above(len: usize) -> usize {
    rung_below(len) + (1 << len.max(4).ilog2() >> 2)
}

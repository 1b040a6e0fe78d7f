//! The small parts, in the portions that the sieve takes them.

/// The small parts in a block, and the most blocks in a tile. A tile stays in the L1 cache while several sums use it.
pub(super) const BLOCK: usize = 256;
pub(super) const TILE: usize = 16;

/// The small parts, descending, so that their large parts ascend.
#[repr(align(64))]
pub(super) struct Block {
    pub(super) places: [u8; BLOCK],
    pub(super) bits: [u8; BLOCK],
    pub(super) values: [u16; BLOCK],
}

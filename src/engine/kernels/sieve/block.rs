//! The small parts, in the portions that the sieve takes them.

use num_integer::gcd;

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

/// The values of a block, and those of the large parts that go with them in some sum.
pub(super) type Pairs<'a> = [&'a [u16; BLOCK]; 2];

/// The numbers below `count`. The first two tiles are spread over the whole range, by steps near the golden section. The
/// others are in order, which suits the cache.
pub(super) fn spread(count: usize) -> Vec<usize> {
    let step = (count * 987 / 1597..count).find(|&step| gcd(step, count) == 1).unwrap_or(1);
    let mut blocks = Vec::from_iter((0..count).map(|index| index * step % count));
    blocks[count.min(2 * TILE)..].sort_unstable();
    blocks
}

//! An anchor, and the sizes in which anchors are covered.

/// Sums covered at once.
pub(crate) const LANES: usize = 32;

/// Values covered in one pass over the anchors: eight accumulators, and one word of a row.
pub(crate) const PAGE: usize = 64;

// The kernels take the lanes as two vectors of 16 tags, and a page as one word.
const _: () = assert!(LANES == 32 && PAGE == u64::BITS as usize);

/// Shuffle tables that turn a rank into a bit: one for the ranks below 8, and one for the next eight.
pub(super) const ONE_HOT: [[u8; 16]; 2] = [
    [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0],
    [0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128],
];

/// One part of a split, fixed across the lanes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    pub(crate) heap: usize,
    /// The key twice over, since a 32-bit broadcast from memory needs no shuffle.
    pub(super) keys: u32,
}

impl Anchor {
    pub(crate) fn new(heap: usize, key: u16) -> Self {
        Self { heap, keys: u32::from(key) * 0x1_0001 }
    }

    pub(crate) fn key(self) -> u16 {
        self.keys as u16
    }

    /// The tags that the lanes pair it with. An anchor larger than every sum gets the padding.
    #[inline(always)]
    pub(super) fn partners(self, tags: &[u16], first: usize) -> &[u16] {
        let start = first.saturating_sub(self.heap);
        &tags[start..start + LANES]
    }
}

//! For each rank, what the near anchors give to the rows after a heap of that rank.

use crate::engine::kernels::cover::{Anchor, LANES, PAGE};

/// The key of a near anchor is the rank of a heap below 32, or 0, so it is below 32. A rank from 32 on therefore sets no
/// bit in a packed row.
pub(super) const CARRIED_RANKS: usize = 32;

/// Rows up to this wide are several to a word.
pub(super) const WIDEST_PACKED: usize = 32;

/// The bytes of a vector, and of a wide carry: a block of rows, with room on both sides.
pub(super) const VECTOR: usize = 32;
pub(super) const WIDE_CARRY: usize = 8 * LANES + 2 * VECTOR;

#[derive(Clone)]
pub(super) enum Carries {
    Packed(Box<Packed>),
    Wide(Wide),
}

impl Carries {
    pub(super) fn new(near: &[Anchor], width: usize) -> Self {
        if width <= WIDEST_PACKED {
            Self::Packed(Packed::new(near, width))
        } else {
            Self::Wide(Wide::new(near))
        }
    }
}

/// What the near anchors take out of the rows after a heap. Each table goes by the heap's place in its word, and then by its rank.
#[derive(Clone)]
#[repr(C, align(64))]
pub(super) struct Packed {
    /// Rows of 32 bits have two places in a word, and two vectors for each.
    pub(super) later: [[[u64; 8]; CARRIED_RANKS + 1]; 4],
    pub(super) present: [[u64; CARRIED_RANKS + 1]; 4],
    pub(super) next: [[u64; CARRIED_RANKS + 1]; 4],
}

impl Packed {
    fn new(near: &[Anchor], width: usize) -> Box<Self> {
        let mut carries = Box::new(Self { later: [[[0; 8]; _]; 4], present: [[0; _]; 4], next: [[0; _]; 4] });
        let groups = width / 16;
        for (place, rank) in
            (0..4 / groups).flat_map(|place| (0..=CARRIED_RANKS).map(move |rank| (place, rank)))
        {
            let mut words = [0; 18];
            for anchor in near {
                mark(&mut words, (place + anchor.heap) * width, rank ^ usize::from(anchor.key()), width);
            }
            let [present, next, later @ ..] = words.map(|word| !word);
            (carries.present[place][rank], carries.next[place][rank]) = (present, next);
            for (vector, words) in later.as_chunks().0[..groups].iter().enumerate() {
                carries.later[groups * place + vector][rank] = *words;
            }
        }
        carries
    }
}

/// For each rank, the bits that the near anchors set in the rows after a heap of that rank. Each entry starts with a
/// vector of zeros, so that loading it from an earlier address shifts it to a later heap.
///
/// A near key is below 64, so it never moves a rank to another word. One word's carries then serve every word.
#[derive(Clone)]
pub(super) struct Wide(pub(super) Vec<u8>);

impl Wide {
    fn new(near: &[Anchor]) -> Self {
        let mut words = vec![0; PAGE * WIDE_CARRY / 8];
        for (rank, carry) in words.chunks_exact_mut(WIDE_CARRY / 8).enumerate() {
            for anchor in near {
                mark(carry, 8 * VECTOR + anchor.heap * PAGE, rank ^ usize::from(anchor.key()), PAGE);
            }
        }
        Self(words.into_iter().flat_map(u64::to_le_bytes).collect())
    }
}

/// Sets a rank's bit in the row that starts at bit `row`, if the row is wide enough.
#[inline]
pub(super) fn mark(words: &mut [u64], row: usize, rank: usize, width: usize) {
    if rank < width {
        words[(row + rank) / 64] |= 1 << ((row + rank) % 64);
    }
}

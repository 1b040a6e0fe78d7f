//! Adding a nimber to every member of a set.

use std::array::from_fn;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x32, u64x4};

/// Moves bit i of a word to bit i ^ nimber: shuffles do it within each byte, and then among the bytes.
#[derive(Clone)]
pub(crate) struct Translation {
    /// The image of a byte's low half, and of its high half.
    halves: [[u8; 64]; 2],
    bytes: [u8; 32],
}

impl Translation {
    pub(crate) fn new(nimber: usize) -> Self {
        assert!(nimber < 64, "the image must stay within the word");
        let image = |byte: usize| {
            (0..8).fold(0, |image, bit| image | (byte >> bit & 1) << (bit ^ (nimber % 8))) as u8
        };
        let halves = [0, 4].map(|shift| from_fn(|half| image((half % 16) << shift)));
        Self { halves, bytes: from_fn(|byte| ((byte % 16) ^ (nimber / 8)) as u8) }
    }

    /// ORs the image of each source word into its target. The slices are equally long.
    pub(crate) fn or_into(&self, level: Level, targets: &mut [u64], sources: &[u64]) {
        dispatch!(level, simd => {
            let ((targets, last_targets), (sources, last_sources)) =
                (targets.as_chunks_mut::<4>(), sources.as_chunks::<4>());
            for (targets, sources) in targets.iter_mut().zip(sources) {
                (u64x4::from_slice(simd, targets) | self.image(simd, sources)).store_slice(targets);
            }
            let last = self.image(simd, &from_fn(|index| last_sources.get(index).copied().unwrap_or(0)));
            last_targets.iter_mut().zip(last.as_slice()).for_each(|(target, word)| *target |= word);
        });
    }

    #[inline(always)]
    fn image<S: Simd>(&self, simd: S, words: &[u64; 4]) -> u64x4<S> {
        let bytes: u8x32<S> = u64x4::from_slice(simd, words).bitcast();
        self.of_bytes(simd, bytes).swizzle_dyn_within_blocks(u8x32::from_slice(simd, &self.bytes)).bitcast()
    }

    /// The move within each byte.
    #[inline(always)]
    pub(super) fn of_bytes<S: Simd, V: SimdInt<S, Element = u8, ByteVector = V>>(
        &self,
        simd: S,
        bytes: V,
    ) -> V {
        let low = V::from_slice(simd, &self.halves[0][..V::LEN]).swizzle_dyn_within_blocks(bytes & 15);
        low | V::from_slice(simd, &self.halves[1][..V::LEN]).swizzle_dyn_within_blocks(bytes >> 4)
    }
}

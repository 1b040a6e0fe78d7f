//! Adding a nimber to every member of a set.

use fearless_simd::{Level, dispatch};

/// For each of the six bits of an index, the places in a word where that bit is clear.
const LOW_HALVES: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0F0F_0F0F_0F0F_0F0F,
    0x00FF_00FF_00FF_00FF,
    0x0000_FFFF_0000_FFFF,
    0x0000_0000_FFFF_FFFF,
];

/// ORs each source word into its target, with bit i moved to bit i ^ `nimber`, where `nimber` is below 64.
pub(crate) fn or_translated(level: Level, targets: &mut [u64], sources: &[u64], nimber: usize) {
    dispatch!(level, _ => translate(targets, sources, nimber));
}

/// Free of branches, so that the compiler vectorises it.
#[inline(always)]
fn translate(targets: &mut [u64], sources: &[u64], nimber: usize) {
    let swapped: [u64; 6] =
        std::array::from_fn(|bit| if nimber >> bit & 1 == 1 { LOW_HALVES[bit] } else { 0 });
    for (target, &source) in targets.iter_mut().zip(sources) {
        let mut word = source;
        for (bit, swapped) in swapped.into_iter().enumerate() {
            let difference = (word ^ (word >> (1 << bit))) & swapped;
            word ^= difference ^ (difference << (1 << bit));
        }
        *target |= word;
    }
}

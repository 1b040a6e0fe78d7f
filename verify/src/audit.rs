//! The audit: each rare value below a heap's own must be the value of a short move, its witness.
//!
//! A bitmap for each value marks the heaps that have it. A split whose small part and taken tokens add up to
//! a multiple of 8 then serves a block of heaps with one slice of a bitmap. The few heaps that no such split
//! serves are searched one by one.

#[cfg(test)]
mod tests;

use crate::rule::{Classes, Rule};
use crate::{Error, certificate::Stretch};
use std::cmp::Reverse;

/// Bytes of a bitmap, at 8 heaps each, served at once. Fewer cost more set-up; more wait longer for the last.
const BLOCK_BYTES: usize = 128;
type Block = [u8; BLOCK_BYTES];

/// The furthest that the bitmaps look back, which bounds their size.
const MAX_REACH: usize = 1 << 16;

pub struct Audit {
    classes: Classes,
    /// The values of the heaps up to the depth.
    small: Vec<u16>,
    /// How far the bitmaps look back: a multiple of 8, within the window.
    reach: usize,
    /// By the value of the small part: (small part + tokens taken) / 8, where that is whole and within reach.
    offsets: Vec<Vec<usize>>,
}

impl Audit {
    pub fn new(rule: &Rule, classes: Classes, small: &[u16]) -> Self {
        let reach = (small.len() - 1 + rule.largest_take()).min(MAX_REACH) / 8 * 8;
        let mut offsets = vec![vec![]; small.iter().max().map_or(0, |&largest| usize::from(largest) + 1)];
        for (part, &value) in small.iter().enumerate().take(reach + 1).skip(1) {
            let distances = rule.takes[2].iter().map(|take| part + take);
            let aligned = distances.filter(|&distance| distance % 8 == 0 && distance <= reach);
            offsets[usize::from(value)].extend(aligned.map(|distance| distance / 8));
        }
        Self { classes, small: small.to_vec(), reach, offsets }
    }

    /// Audits the heaps of `stretch` that follow its first `window`.
    pub fn check(&self, rule: &Rule, stretch: &Stretch, window: usize) -> Result<(), Error> {
        let Some(largest) = stretch.values.iter().skip(window).copied().max() else { return Ok(()) };
        // Bit i of a bitmap stands for heap `first + i`.
        let (first, mapped) = (stretch.heap + window - self.reach, &stretch.values[window - self.reach..]);
        let mut bitmaps = vec![vec![0u8; mapped.len() / 8 + BLOCK_BYTES]; usize::from(largest) + 1];
        for (index, &value) in mapped.iter().enumerate().filter(|&(_, &value)| value <= largest) {
            bitmaps[usize::from(value)][index / 8] |= 1 << (index % 8);
        }
        // The order changes only the speed, so a sample decides it.
        let count = |value: &usize| bitmaps[*value].iter().take(1 << 12).map(|bits| bits.count_ones()).sum();
        let mut by_frequency: Vec<usize> = (0..bitmaps.len()).collect();
        by_frequency.sort_by_cached_key(|value| Reverse::<u32>(count(value)));

        // The heaps whose value is above `wanted`.
        let mut above = vec![0u8; bitmaps[0].len()];
        for wanted in (0..usize::from(largest)).rev() {
            above.iter_mut().zip(&bitmaps[wanted + 1]).for_each(|(above, bits)| *above |= bits);
            let rare: u8 = (0..8).map(|bit| u8::from(self.classes.is_rare(first + bit, wanted)) << bit).sum();
            let split = |&large: &usize| Some((&bitmaps[large][..], &self.offsets.get(wanted ^ large)?[..]));
            let splits: Vec<_> = by_frequency.iter().filter_map(split).collect();
            for byte in (self.reach / 8..mapped.len().div_ceil(8)).step_by(BLOCK_BYTES) {
                let needy = std::array::from_fn(|at| above[byte..][..BLOCK_BYTES][at] & rare);
                let Some(left) = unserved(needy, byte, &splits) else { continue };
                for bit in (0..8 * BLOCK_BYTES).filter(|bit| left[bit / 8] >> (bit % 8) & 1 == 1) {
                    let heap = first + 8 * byte + bit;
                    let found = self.has_witness(rule, &stretch.values[..heap - stretch.heap], wanted as u16);
                    ensure!(found, Rejected, "heap {heap} has no short move to the rare value {wanted}");
                }
            }
        }
        Ok(())
    }

    /// Whether the heap that follows `before` has a short move to `wanted`.
    fn has_witness(&self, rule: &Rule, before: &[u16], wanted: u16) -> bool {
        let leaves_one = |take: &usize| before[before.len() - take] == wanted;
        let leaves_two = |take: &usize| {
            let large = before[..before.len() - take].iter().rev();
            self.small[1..].iter().zip(large).any(|(small, large)| small ^ large == wanted)
        };
        rule.takes[1].iter().any(leaves_one) || rule.takes[2].iter().any(leaves_two)
    }
}

/// Those of `heaps`, the block at `byte`, whose large part is in none of the bitmaps at any of its offsets.
/// `None` means that there are none.
fn unserved(mut heaps: Block, byte: usize, splits: &[(&[u8], &[usize])]) -> Option<Block> {
    for (bitmap, offsets) in splits {
        for offsets in offsets.chunks(8) {
            if heaps.iter().fold(0, |any, bits| any | bits) == 0 {
                return None;
            }
            for offset in offsets {
                let served = &bitmap[byte - offset..][..BLOCK_BYTES];
                (0..BLOCK_BYTES).for_each(|at| heaps[at] &= !served[at]);
            }
        }
    }
    Some(heaps)
}

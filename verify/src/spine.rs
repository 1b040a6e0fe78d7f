//! The spine: from a waypoint on, each heap gets the least common value that is not the value of a move to
//! one heap, or of a split that leaves a rare heap.

#[cfg(test)]
mod tests;

use crate::certificate::Stretch;
use crate::rule::{Classes, Rule};
use crate::{Error, VALUE_LIMIT};
use fearless_simd::{Level, dispatch};
use std::array::from_fn;

/// Heaps added at once. Fewer repeat the set-up too often; more push the audit's bitmaps out of the cache.
const CHUNK_LEN: usize = 1 << 18;

/// A rare heap of at least this size is paired with this many heaps at once. A power of 2.
const BLOCK_LEN: usize = 16;

/// Where a set is a word: the heaps that a long move is tried for at once, and the most moves for which that pays.
const LANES: usize = 8;
const FEW_MOVES: usize = 128;

/// A set of values: a byte for each, `MEMBER` or 0. One store adds a member, and a `u128` holds 16.
/// The padding keeps neighbouring sets from competing for the same lines of the cache.
type Set = [u8; VALUE_LIMIT + 256];
static EMPTY: Set = [0; size_of::<Set>()];
const MEMBER: u8 = 0xff;

pub struct Spine {
    pub rule: Rule,
    /// The nonempty rare heaps, ascending, with their values.
    rare_heaps: Vec<(usize, u16)>,
    /// The rare values of even heaps and of odd ones.
    rare_values: Vec<Set>,
    /// L: how many values a replay keeps behind it.
    pub window: usize,
    /// How many values decide all later ones: the last rare heap + t.
    pub state_len: usize,
    /// The cost of a heap, in moves tried.
    pub steps: usize,
}

impl Spine {
    /// `small` has the values of the heaps up to the depth. Without `classes`, every heap is common.
    pub fn new(rule: Rule, classes: Option<Classes>, small: &[u16]) -> Self {
        let is_rare = |heap, value| classes.is_some_and(|classes| classes.is_rare(heap, value));
        let heaps = small.iter().copied().enumerate().skip(1);
        let set = |heap| from_fn(|value| if is_rare(heap, value) { MEMBER } else { 0 });
        let rare_heaps: Vec<_> = heaps.filter(|&(heap, value)| is_rare(heap, value.into())).collect();
        let state_len = rare_heaps.last().map_or(0, |&(heap, _)| heap) + rule.largest_take();
        let window = small.len() - 1 + rule.largest_take();
        let steps = 16 + rare_heaps.len() + rule.takes[1].len() + rule.takes[2].len();
        Self { rule, rare_heaps, rare_values: (0..2).map(set).collect(), state_len, window, steps }
    }

    /// Forgets all of `stretch` but a window, and continues it by a chunk, though not past `end`.
    pub fn advance(&self, stretch: &mut Stretch, end: usize) -> Result<(), Error> {
        let end = end.min(stretch.end() + CHUNK_LEN);
        stretch.heap += stretch.values.drain(..stretch.values.len().saturating_sub(self.window)).len();
        let moves = self.rule.takes[1].len() + self.rule.takes[2].len() * self.rare_heaps.len();
        if moves <= FEW_MOVES && self.all_bits(stretch) < 64 {
            // This compiles the same loops again for wider registers, and runs the best that the processor has.
            dispatch!(Level::new(), _ => self.by_words(stretch, end));
        }
        if stretch.end() < end { self.by_bytes(stretch, end) } else { Ok(()) }
    }

    /// No nim-sum of the values so far exceeds this.
    fn all_bits(&self, stretch: &Stretch) -> u16 {
        self.rare_heaps.iter().map(|(_, value)| value).chain(&stretch.values).fold(0, |all, bits| all | bits)
    }

    /// Goes on towards `end` for as long as the values are below 64, so that a set of them is one word.
    #[inline(always)]
    fn by_words(&self, stretch: &mut Stretch, end: usize) {
        // For each move: how far back its large part is, and the value of its small part.
        let splits = |take| self.rare_heaps.iter().map(move |&(heap, value)| (heap + take, value));
        let singles = self.rule.takes[1].iter().map(|&take| (take, 0));
        let moves = singles.chain(self.rule.takes[2].iter().flat_map(splits));
        let (near, far): (Vec<_>, Vec<_>) = moves.partition(|&(back, _)| back < LANES);
        let word = |set: &Set| (0..64).map(|value| u64::from(set[value] == MEMBER) << value).sum();
        let rare: [u64; LANES] = from_fn(|lane| word(&self.rare_values[(stretch.end() + lane) % 2]));
        let known = stretch.values.len();
        stretch.values.resize(known + end.saturating_sub(stretch.end()) / LANES * LANES, 0);
        let values = stretch.values.as_mut_slice();
        for start in (known..values.len()).step_by(LANES) {
            let mut words = rare;
            for &(back, value) in &far {
                let others = &values[start - back..][..LANES];
                // The remainder changes nothing, but lets the compiler shift all lanes at once.
                for lane in 0..LANES {
                    words[lane] |= 1 << ((u64::from(value) ^ u64::from(others[lane])) % 64);
                }
            }
            for (index, mut barred) in (start..).zip(words) {
                near.iter().for_each(|&(back, value)| barred |= 1 << (value ^ values[index - back]));
                if barred == u64::MAX {
                    return stretch.values.truncate(index);
                }
                values[index] = barred.trailing_ones() as u16;
            }
        }
    }

    /// Goes on to `end`, for any values.
    fn by_bytes(&self, stretch: &mut Stretch, end: usize) -> Result<(), Error> {
        let (mut all_bits, first, values) = (self.all_bits(stretch), stretch.heap, &mut stretch.values);
        let (singles, splits) = (&self.rule.takes[1], &self.rule.takes[2]);
        let (near, far): (Vec<_>, Vec<_>) = self.rare_heaps.iter().partition(|(heap, _)| *heap < BLOCK_LEN);

        // `sums[step & ring]` has the nim-sums of a rare heap and another, with `first + index` tokens in all.
        // The digit at place j reads it j steps later, so the first `behind` steps only fill it.
        let behind = splits.last().copied().unwrap_or(0);
        let (start, ring) = (values.len() - behind, (behind + BLOCK_LEN).next_power_of_two() - 1);
        let (mut sums, mut unsplit) = (vec![EMPTY; ring + 1], Box::new(EMPTY));
        for (step, index) in (start..end - first).enumerate() {
            if step % BLOCK_LEN == 0 {
                let sets = &mut sums[step & ring..][..BLOCK_LEN];
                sets.iter_mut().for_each(|set| set[..=all_bits.into()].fill(0));
                for &(heap, value) in &far {
                    let others = &values[index - heap..][..BLOCK_LEN];
                    (0..BLOCK_LEN).for_each(|lane| sets[lane][usize::from(value ^ others[lane])] = MEMBER);
                }
            }
            let set = &mut sums[step & ring];
            near.iter().for_each(|&(heap, value)| set[usize::from(value ^ values[index - heap])] = MEMBER);
            if step < behind {
                continue;
            }

            let single = |take: &usize| usize::from(values[index - take]);
            singles.iter().for_each(|take| unsplit[single(take)] = MEMBER);
            let rare_values = &self.rare_values[(first + index) % 2];
            let least = (0..VALUE_LIMIT / 16).find_map(|group| {
                let members = |set: &Set| u128::from_le_bytes(set.as_chunks().0[group]);
                let split = splits.iter().fold(0, |all, take| all | members(&sums[(step - take) & ring]));
                let barred = split | members(&unsplit) | members(rare_values);
                (barred != u128::MAX).then(|| 16 * group as u16 + barred.trailing_ones() as u16 / 8)
            });
            singles.iter().for_each(|take| unsplit[single(take)] = 0);
            let none_left = || format!("heap {} has no common value below {VALUE_LIMIT}", first + index);
            let value = least.ok_or_else(|| Error::Rejected(none_left()))?;
            values.push(value);
            all_bits |= value;
        }
        Ok(())
    }
}

//! The ranks that stand for the values of a code.

use crate::cells::rarity::Rarity;

/// A value's rank is the value without the mask's lowest bit, which its class and its other bits decide. Ranks keep
/// the order of a class and add as the values do, so the spine needs to know nothing else.
///
/// Without splits there are no classes, and a value is its own rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ranking(pub(crate) Option<Rarity>);

impl Ranking {
    /// The bit that a rank leaves out. So many ranks in a row share all the bits above it.
    #[inline]
    pub(crate) fn dropped_bit(self) -> u32 {
        self.0.map_or(1 << 16, |rarity| 1 << rarity.mask.trailing_zeros())
    }

    #[inline]
    pub(crate) fn rank(self, value: u32) -> u16 {
        let below = self.dropped_bit() - 1;
        (value & below | value >> 1 & !below) as u16
    }

    /// The common value of a rank. The rare one differs in the dropped bit.
    #[inline]
    pub(crate) fn value(self, heap: usize, rank: u16) -> u32 {
        let (bit, rank) = (self.dropped_bit(), u32::from(rank));
        let spread = rank & (bit - 1) | (rank & !(bit - 1)) << 1;
        spread | if self.is_rare(heap, spread) { bit } else { 0 }
    }

    /// The same for a run of heaps, in steps that the compiler makes vectors of.
    #[inline(always)]
    pub(crate) fn extend_with_values(self, values: &mut Vec<u16>, first: usize, ranks: &[u16]) {
        let known = values.len();
        values.extend(ranks);
        let Some(Rarity { mask, parity }) = self.0 else { return };
        let bit = self.dropped_bit() as u16;
        let (mask, alternates) = (mask as u16, u16::from(parity.is_some()));
        let mut shift = (first + parity.unwrap_or(0)) as u16;
        for value in &mut values[known..] {
            let spread = *value + (*value & !(bit - 1));
            let class = [8, 4, 2, 1].iter().fold(spread & mask, |bits, half| bits ^ bits >> half);
            *value = spread | ((class ^ shift & alternates) & 1).wrapping_sub(1) & bit;
            shift = shift.wrapping_add(1);
        }
    }

    /// The number of rare values below a common one. Their ranks are the first so many.
    #[inline(always)]
    pub(crate) fn rare_values_below(self, value: u16) -> u16 {
        let bit = self.dropped_bit() as u16;
        (value >> 1 & !(bit - 1)) + (value & bit)
    }

    #[inline]
    pub(crate) fn is_rare(self, heap: usize, value: u32) -> bool {
        self.0.is_some_and(|rarity| rarity.is_rare(heap, value))
    }

    pub(crate) fn has_parity(self) -> bool {
        self.0.is_some_and(|rarity| rarity.parity.is_some())
    }

    /// Whether a common value is still common in a heap that is `taken` larger.
    pub(crate) fn keeps_class(self, taken: usize) -> bool {
        !self.has_parity() || taken.is_multiple_of(2)
    }
}

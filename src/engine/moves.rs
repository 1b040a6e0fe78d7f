//! A game's moves as the spine and its audit see them, and the ranks that stand for its values.

use fearless_simd::Level;

use super::kernels::{Anchor, Chain};
use crate::cells::rarity::Rarity;
use crate::period::Shape;
use crate::spec::{Code, Spec};

/// A place whose digit leaves two heaps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Split {
    pub(crate) taken: usize,
    pub(crate) unequal: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Moves {
    /// What the moves that leave one heap take, ascending.
    pub(crate) singles: Vec<usize>,
    pub(crate) splits: Vec<Split>,
    /// The most that any move takes, and at least 1.
    pub(crate) most_taken: usize,
    /// The parity that the places of all splits share.
    pub(crate) split_parity: Option<usize>,
    /// The first heap that a proof may rest on. A code treats the empty heap differently from any other.
    first_heap: usize,
}

impl Moves {
    /// `None` unless the moves are finitely many, the same for all heaps, and leave at most two heaps.
    pub(crate) fn of(spec: &Spec) -> Option<Self> {
        if let Spec::Code(code) = spec {
            return (code.repeating.is_empty() && code.most_parts() <= 2).then(|| Self::of_code(code));
        }
        let fitting = |&member: &u64| usize::try_from(member).ok().filter(|&taken| taken < usize::MAX / 16);
        let singles: Vec<usize> = spec.finite_members()?.iter().map(fitting).collect::<Option<_>>()?;
        let most_taken = singles.last().copied().unwrap_or(1);
        Some(Self { singles, splits: Vec::new(), most_taken, split_parity: None, first_heap: 0 })
    }

    pub(super) fn of_code(code: &Code) -> Self {
        Self {
            singles: code.places_leaving(1).collect(),
            splits: code
                .places_leaving(2)
                .map(|taken| Split { taken, unequal: code.digit(taken).unequal })
                .collect(),
            most_taken: (code.digits.len() - 1).max(1),
            split_parity: code.split_parity(),
            first_heap: 1,
        }
    }

    /// The heaps before its own that an audit reads, for small parts up to `window`.
    pub(super) fn history(&self, window: usize) -> usize {
        if self.splits.is_empty() { 0 } else { window + self.most_taken }
    }

    /// The spine's recurrence, given every rare heap with its rank as the key, ascending.
    pub(super) fn chain(&self, level: Level, ranking: Ranking, rare_heaps: &[Anchor]) -> Chain {
        let singles: Vec<usize> =
            self.singles.iter().copied().filter(|&taken| ranking.keeps_class(taken)).collect();
        let splits: Vec<usize> = self.splits.iter().map(|split| split.taken).collect();
        Chain::new(level, &singles, rare_heaps, &splits)
    }

    /// The values that the sparse-space criterion rests on: n0 + p + K + t. Without splits, the depth K is 0 and that
    /// is the window argument.
    pub(crate) fn heaps_for_proof(&self, shape: Shape, depth: usize) -> usize {
        shape.preperiod.max(depth + self.first_heap) + shape.period + depth + self.most_taken
    }
}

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
    pub(super) fn rare_values_below(self, value: u16) -> u16 {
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

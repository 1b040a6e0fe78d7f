//! The moves of a finite code or set, by the number of tokens that they take.

use fearless_simd::Level;

use super::ranking::Ranking;
use crate::engine::kernels::{Anchor, Chain};
use crate::period::Shape;
use crate::period::theorem::Theorem;
use crate::spec::{Code, Spec};

/// A place whose digit leaves two heaps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Split {
    pub(crate) taken: usize,
    pub(crate) unequal: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Places {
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

impl Places {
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

    pub(crate) fn of_code(code: &Code) -> Self {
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

    /// The last place that splits a heap, or 0.
    #[inline]
    pub(crate) fn last_split(&self) -> usize {
        self.splits.last().map_or(0, |split| split.taken)
    }

    /// The heaps before its own that an audit reads, for small parts up to `horizon`.
    pub(crate) fn history(&self, horizon: usize) -> usize {
        if self.splits.is_empty() { 0 } else { horizon + self.most_taken }
    }

    /// The spine's recurrence, given every rare heap with its rank as the key, ascending.
    pub(crate) fn chain(&self, level: Level, ranking: Ranking, rare_heaps: &[Anchor]) -> Chain {
        let singles: Vec<usize> =
            self.singles.iter().copied().filter(|&taken| ranking.keeps_class(taken)).collect();
        let splits: Vec<usize> = self.splits.iter().map(|split| split.taken).collect();
        Chain::new(level, &singles, rare_heaps, &splits)
    }

    /// The theorem by which a stream proves a period.
    pub(crate) fn theorem(&self) -> Theorem {
        if self.splits.is_empty() { Theorem::Window } else { Theorem::SparseSpace }
    }

    /// The values that the sparse-space criterion rests on: n0 + p + K + t. Without splits, the depth K is 0 and that
    /// is the window argument.
    pub(crate) fn heaps_for_criterion(&self, shape: Shape, depth: usize) -> usize {
        shape.preperiod.max(depth + self.first_heap) + shape.period + depth + self.most_taken
    }
}

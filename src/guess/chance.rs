//! Whether a pattern could be chance.
//!
//! Suppose that each term were drawn at random, as often as it occurs in the sequence, or that each step from one term to the next were.
//! The *surprise* of a right prediction is −ln of its probability then. A pattern counts if the surprises add up to enough.

use std::f64::consts::LN_2;

use rustc_hash::FxHashMap;

/// Chance gives this much about once in a million tries.
const ENOUGH: f64 = 14.0;

/// A period that starts within this part of the terms is believed even if they hardly vary.
const EARLY: usize = 8;

pub(super) struct Chance {
    /// For each term, its share among the terms.
    of_term: Vec<f32>,
    /// The same, or the share of the step that leads to it if that is more.
    of_either: Vec<f32>,
    /// How often a prediction is right by chance.
    pub(super) rate: f64,
}

impl Chance {
    pub(super) fn of(terms: &[u64]) -> Self {
        let of_term = shares(terms.iter().copied());
        let steps = (0..terms.len()).map(|index| terms[index].wrapping_sub(terms[index.saturating_sub(1)]));
        let mut of_either = shares(steps);
        of_either.iter_mut().zip(&of_term).for_each(|(step, term)| *step = step.max(*term));
        let rate = of_either.iter().map(|&share| f64::from(share)).sum::<f64>() / terms.len() as f64;
        Self { of_term, of_either, rate }
    }

    /// For a period that predicts all the terms from `start` on.
    pub(super) fn rules_out_period(&self, start: usize) -> bool {
        let least = if start * EARLY <= self.of_term.len() { LN_2 } else { 0.0 };
        let surprises = self.of_either[start..].iter().map(|&share| surprise(share).max(least));
        is_enough(surprises, (start as f64).powi(2))
    }

    /// For one of so many `tries` at a pattern, which is right for this share of `count` terms. This is Chernoff's bound.
    pub(super) fn rules_out_share(&self, share: f64, count: usize, tries: usize) -> bool {
        let part = |share: f64, rate: f64| if share > 0.0 { share * (share / rate).ln() } else { 0.0 };
        let divergence = part(share, self.rate) + part(1.0 - share, 1.0 - self.rate);
        share > self.rate && is_enough([divergence * count as f64], tries as f64)
    }

    /// For one of so many `tries` at a pattern, which predicts the terms at these places. Steps matter only if it reads nearby terms.
    pub(super) fn rules_out_terms(
        &self,
        places: impl Iterator<Item = usize>,
        reads_nearby: bool,
        tries: usize,
    ) -> bool {
        let shares = if reads_nearby { &self.of_either } else { &self.of_term };
        is_enough(places.map(|place| surprise(shares[place])), tries as f64)
    }
}

fn shares(items: impl ExactSizeIterator<Item = u64> + Clone) -> Vec<f32> {
    let (mut counts, len) = (FxHashMap::<u64, u32>::default(), items.len() as f32);
    items.clone().for_each(|item| *counts.entry(item).or_default() += 1);
    items.map(|item| counts[&item] as f32 / len).collect()
}

fn surprise(share: f32) -> f64 {
    -f64::from(share).ln()
}

fn is_enough(surprises: impl IntoIterator<Item = f64>, tries: f64) -> bool {
    let mut lacking = ENOUGH + tries.ln();
    surprises.into_iter().any(|surprise| {
        lacking -= surprise;
        lacking <= 0.0
    })
}

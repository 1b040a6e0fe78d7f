//! A period that holds for most terms.
//!
//! Each length is tried on a sample of the first half. The first that passes is then counted on all the terms.

use super::chance::Chance;

/// The greatest share of exceptions. One odd term makes two: with the term a period before it, and with that after.
const MOST_EXCEPTIONS: f64 = 0.15;

/// The terms that a length is tried on, and the first of those, whose vote gives the saltus.
const SAMPLE_LEN: usize = 4_096;
const VOTERS: usize = 32;

/// The lengths that are counted in full before the search gives up.
const COUNTS: usize = 32;

/// The exceptions that are listed.
const LISTED: usize = 1_000;

/// g(n + period) = g(n) + saltus for most n: at least 85% in each half of the terms.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct NearPeriod {
    /// The length of one cycle.
    pub period: u64,
    /// The rise over one period.
    pub saltus: u64,
    /// The share of all n for which it holds, up to 1.
    pub share: f64,
    /// The number of n for which it fails.
    pub exception_count: u64,
    /// The first 1,000 of those.
    pub exceptions: Vec<u64>,
    /// The terms of the second half that it predicts.
    pub confirmed: u64,
}

/// The least one, up to the `longest`. The terms start with g(first).
pub(super) fn find(terms: &[u64], first: u64, longest: usize, chance: &Chance) -> Option<NearPeriod> {
    // It must at least halve the mistakes that chance makes.
    let (half, allowed) = (terms.len() / 2, MOST_EXCEPTIONS.min((1.0 - chance.rate) / 2.0));
    let fitted = (1..=longest.min(half / 2))
        .filter_map(|period| Some((period, fit(&terms[..half], period, allowed)?)));
    fitted.take(COUNTS).find_map(|(period, saltus)| {
        let fails = |&place: &usize| terms[place + period].checked_sub(terms[place]) != Some(saltus);
        let (early, late) = (0..half - period, half - period..terms.len() - period);
        let [early_failures, late_failures] =
            [&early, &late].map(|places| places.clone().filter(fails).count());
        let share = |failures: usize, count: usize| 1.0 - failures as f64 / count as f64;
        let late_share = share(late_failures, late.len());
        let holds = share(early_failures, early.len()).min(late_share) >= 1.0 - allowed;
        (holds && chance.rules_out_share(late_share, late.len(), COUNTS)).then(|| NearPeriod {
            period: period as u64,
            saltus,
            share: share(early_failures + late_failures, late.end),
            exception_count: (early_failures + late_failures) as u64,
            exceptions: (0..late.end).filter(fails).take(LISTED).map(|place| first + place as u64).collect(),
            confirmed: (late.len() - late_failures) as u64,
        })
    })
}

/// The saltus, unless a sample shows too many exceptions.
fn fit(terms: &[u64], period: usize, allowed: f64) -> Option<u64> {
    // Multiples of the golden ratio spread evenly over any length, and keep step with no period.
    let count = terms.len() - period;
    let place = |draw: u32| ((u64::from(draw.wrapping_mul(0x9E37_79B9)) * count as u64) >> 32) as usize;
    let rises = (0..count.min(SAMPLE_LEN) as u32)
        .map(place)
        .map(|place| terms[place + period].checked_sub(terms[place]));

    // Boyer and Moore's vote finds the majority, if there is one.
    let vote = |(leader, lead), rise| {
        if lead == 0 || rise == leader { (rise, lead + 1) } else { (leader, lead - 1) }
    };
    let saltus = rises.clone().take(VOTERS).fold((None, 0), vote).0?;
    let mut failures = 0.0;
    for (seen, rise) in (1_u32..).zip(rises) {
        failures += f64::from(rise != Some(saltus));
        // Four standard deviations leave room for an unlucky sample.
        let expected = allowed * f64::from(seen);
        if failures > expected + 4.0 * expected.sqrt() + 1.0 {
            return None;
        }
    }
    Some(saltus)
}

//! The sets of so many of the numbers below a bound, by their index.

use crate::limits::FAMILY_RULES;

/// The number of sets, or anything over the limit on a family if it is.
pub(super) fn count(bound: u64, size: u64) -> u64 {
    let Some(others) = bound.checked_sub(size) else { return 0 };
    // Up to the middle the binomial coefficients rise.
    let next = |count: u64, step: u64| {
        let count = u128::from(count) * u128::from(bound - step) / u128::from(step + 1);
        u64::try_from(count).ok().filter(|&count| count <= FAMILY_RULES)
    };
    (0..size.min(others)).try_fold(1, next).unwrap_or(u64::MAX)
}

/// The members, descending, of the set at `index` in binary order. The index is below the count.
pub(super) fn members(mut bound: u64, size: u64, mut index: u64) -> impl Iterator<Item = u64> {
    (1..=size).rev().map(move |place| {
        // The largest member is the largest that has at most `index` sets wholly below it.
        let mut member = place - 1;
        while bound - member > 1 {
            let middle = member.midpoint(bound);
            *if count(middle, place) <= index { &mut member } else { &mut bound } = middle;
        }
        (index, bound) = (index - count(member, place), member);
        member
    })
}

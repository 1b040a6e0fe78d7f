//! Whether the last column of a matrix is a rational combination of the others.
//!
//! The elimination works modulo a prime, so that no number grows. The small fractions are then recovered from their residues.
//! The caller checks them in whole numbers, so the prime can only lose a combination, and never invent one.

use num_integer::Integer;

const PRIME: i128 = (1 << 61) - 1;

/// The largest numerator and denominator. Below the root of half the prime, a residue has at most one such fraction.
const LARGEST: i128 = 1 << 24;

/// Whole numbers, one for each column, that combine each of the rows to 0. The last is positive.
///
/// Where there are several, it takes one on the earliest columns.
pub(super) fn relation(
    columns: usize,
    rows: impl Iterator<Item = u64> + Clone,
    entry: impl Fn(u64, usize) -> u64,
) -> Option<Vec<i128>> {
    // These vectors span all that combine the rows so far to 0. The last one alone uses the last column.
    let mut vectors = Vec::from_iter(
        (0..columns).map(|one| Vec::from_iter((0..columns).map(|column| i128::from(column == one)))),
    );
    let combine = |vector: &[i128], row: u64| {
        let used = vector.iter().enumerate().filter(|(_, factor)| **factor != 0);
        used.fold(0, |sum, (column, factor)| reduced(sum + factor * i128::from(entry(row, column))))
    };
    while let Some(row) = rows.clone().find(|&row| combine(&vectors[vectors.len() - 1], row) != 0) {
        let pivot = vectors[..vectors.len() - 1].iter().position(|vector| combine(vector, row) != 0)?;
        let pivot = vectors.remove(pivot);
        let scale = combine(&pivot, row);
        for vector in &mut vectors {
            let excess = PRIME - combine(vector, row);
            vector
                .iter_mut()
                .zip(&pivot)
                .for_each(|(own, other)| *own = reduced(*own * scale + other * excess));
        }
    }
    let last = vectors.pop()?;
    let inverse = last[columns - 1].extended_gcd(&PRIME).x.rem_euclid(PRIME);
    let fractions =
        last.iter().map(|factor| fraction(reduced(factor * inverse))).collect::<Option<Vec<_>>>()?;
    let common = fractions.iter().try_fold(1, |common: i128, (_, below)| {
        Some(common.lcm(below)).filter(|&common| common <= LARGEST)
    })?;
    Some(fractions.iter().map(|(above, below)| above * (common / below)).collect())
}

/// Of a number that is not negative. 2^61 is 1 modulo the prime, which spares a division.
fn reduced(number: i128) -> i128 {
    let fold = |number: i128| (number & PRIME) + (number >> 61);
    let small = fold(fold(number));
    if small >= PRIME { small - PRIME } else { small }
}

/// The numerator and the positive denominator that have this residue, by Euclid's algorithm.
fn fraction(residue: i128) -> Option<(i128, i128)> {
    let (mut before, mut now) = ((PRIME, 0_i128), (residue, 1));
    while now.0 > LARGEST {
        let times = before.0 / now.0;
        (before, now) = (now, (before.0 - times * now.0, before.1 - times * now.1));
    }
    (now.1.abs() <= LARGEST).then(|| (now.0 * now.1.signum(), now.1.abs()))
}

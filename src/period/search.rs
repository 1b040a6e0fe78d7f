//! The least shift under which the end of a sequence repeats, in linear time and constant space.
//!
//! Read backwards, that is the search for a prefix within the text itself. Most shifts fail at once, so they are
//! simply tried; if that takes too long, Crochemore and Perrin's two-way matching takes over.

use std::cmp::Ordering;

use super::Shape;

/// The least period of the last `matched` + period terms, with the least preperiod that it holds from.
#[inline]
pub(crate) fn repeating_end<T: Ord>(len: usize, matched: usize, term: impl Fn(usize) -> T) -> Option<Shape> {
    let last_shift = len.checked_sub(matched).filter(|_| matched > 0)?;
    let backwards = |index: usize| term(len - 1 - index);
    let period = by_trial(matched, last_shift, &backwards, 4 * len)?;
    let unmatched = len - matched - period;
    let preperiod =
        (0..unmatched).rfind(|&index| term(index) != term(index + period)).map_or(0, |last| last + 1);
    Some(Shape { preperiod, period, saltus: 0 })
}

fn by_trial<T: Ord>(
    needle: usize,
    last_shift: usize,
    text: &impl Fn(usize) -> T,
    mut patience: usize,
) -> Option<usize> {
    // A large term is usually an unusual one, so looking for it first dismisses most shifts in one comparison.
    let probe = (0..needle.min(needle / 16 + 8).min(1024)).max_by_key(|&index| text(index))?;
    let (mut shift, wanted) = (1, text(probe));
    loop {
        shift = (shift..last_shift + 1).find(|shift| text(shift + probe) == wanted)?;
        let Some(agreed) = (0..needle).find(|&index| text(index) != text(index + shift)) else {
            return Some(shift);
        };
        // By Fine and Wilf's lemma, no shift up to the length that agreed can get past this mismatch.
        shift = shift.max(agreed) + 1;
        patience = patience.saturating_sub(agreed);
        if patience == 0 {
            return two_way(needle, shift, last_shift, text);
        }
    }
}

fn two_way<T: Ord>(
    needle: usize,
    mut shift: usize,
    last_shift: usize,
    text: &impl Fn(usize) -> T,
) -> Option<usize> {
    let (cut, period) =
        maximal_suffix(needle, text, Ordering::Less).max(maximal_suffix(needle, text, Ordering::Greater));
    let is_periodic = (0..cut).all(|index| text(index) == text(index + period));
    let jump = if is_periodic { period } else { cut.max(needle - cut) + 1 };
    while shift <= last_shift {
        let differs = |&index: &usize| text(index) != text(index + shift);
        shift += match (cut..needle).find(differs) {
            Some(index) => index - cut + 1,
            None if (0..cut).rfind(differs).is_some() => jump,
            None => return Some(shift),
        };
    }
    None
}

/// The start and the period of the needle's greatest suffix, in the order where `lesser` means smaller.
fn maximal_suffix<T: Ord>(needle: usize, text: &impl Fn(usize) -> T, lesser: Ordering) -> (usize, usize) {
    let (mut start, mut period, mut index) = (0, 1, 1);
    while index < needle {
        match text(index).cmp(&text(index - period)) {
            Ordering::Equal => {}
            order if order == lesser => period = index + 1 - start,
            _ => {
                start = index - (index - start) % period;
                (period, index) = (1, start);
            }
        }
        index += 1;
    }
    (start, period)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_searches_find_the_least_shift_in_every_short_text() {
        for (letters, longest) in [(2_usize, 13), (3, 8)] {
            for (len, number) in
                (1..=longest).flat_map(|len| (0..letters.pow(len)).map(move |number| (len, number)))
            {
                let word: Vec<usize> = (0..len).map(|place| number / letters.pow(place) % letters).collect();
                let text = |index: usize| word[index];
                for needle in 1..word.len() {
                    let last = word.len() - needle;
                    let least = (1..=last).find(|&shift| word[shift..].starts_with(&word[..needle]));
                    assert_eq!(two_way(needle, 1, last, &text), least, "{word:?} {needle}");
                    assert_eq!(by_trial(needle, last, &text, usize::MAX), least, "{word:?} {needle}");
                    assert_eq!(by_trial(needle, last, &text, 1), least, "{word:?} {needle}");
                }
            }
        }
    }

    #[test]
    fn comparisons_stay_linear_where_trial_alone_is_quadratic() {
        let len = 100_000;
        let reads = std::cell::Cell::new(0);
        let term = |index: usize| {
            reads.set(reads.get() + 1);
            index == len - 5_000
        };
        assert_eq!(repeating_end(len, len / 2, term), None);
        assert!(reads.get() < 40 * len, "{} reads", reads.get());
    }
}

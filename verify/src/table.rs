//! The values of the first heaps, by the definition.
//!
//! There is one short cut: splits into two common heaps have rare values, so they are left untried once the
//! least value not yet seen is common. The result is the same for any classes.

#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use crate::rule::{Classes, Rule};
use crate::{Error, Pause, VALUE_LIMIT};

/// At two bytes each, and three copies while the period is compared.
const MAX_HEAPS: usize = 1 << 28;

/// Small parts tried between looks at the mex. Fewer look too often; more go on after the last witness.
const BATCH_LEN: usize = 64;

/// Moves tried for one table: some minutes of work.
const MAX_STEPS: usize = 1 << 38;

pub fn table(rule: &Rule, classes: Classes, len: usize, pause: Pause<'_>) -> Result<Vec<u16>, Error> {
    ensure!(len <= MAX_HEAPS, Unreadable, "{len} heaps are needed in a table; the limit is {MAX_HEAPS}");
    let options: BTreeSet<usize> = rule.seed_options(0).collect();
    let first = options.into_iter().zip(0..).take_while(|(option, value)| option == value).count();
    ensure!(first < VALUE_LIMIT, Unreadable, "the value of heap 0 is not below {VALUE_LIMIT}");
    let (mut values, mut rare_heaps, mut steps) = (vec![first as u16], Vec::new(), 0);
    let mut partitions = Sums::default();
    // `seen[value] == heap` says that `value` is an option of `heap`.
    let mut seen = vec![0; VALUE_LIMIT + 1];
    for heap in 1..len {
        pause()?;
        // The tokens that remain after each move that leaves so many heaps.
        let rests =
            |heaps: usize| rule.takes[heaps].iter().filter(|&&take| take < heap).map(|take| heap - take);
        let mut routine_steps = 1 + rule.takes[1].len() + rule.takes[2].len() * rare_heaps.len();
        if rule.takes[0].binary_search(&heap).is_ok() {
            seen[usize::from(values[0])] = heap;
        }
        rule.seed_options(heap).for_each(|value| seen[value.min(VALUE_LIMIT)] = heap);
        rests(1).for_each(|rest| seen[usize::from(values[rest])] = heap);
        if rule.most_heaps() > 2 {
            routine_steps += extend(&mut partitions, &values, rule.most_heaps());
            for heaps in [3, 4] {
                let sums = rests(heaps).flat_map(|rest| &partitions[heaps][rest]);
                routine_steps += sums.map(|&sum| seen[usize::from(sum)] = heap).count();
            }
        }
        for rest in rests(2) {
            let unequal = rule.unequal.contains(&(heap - rest));
            for &part in rare_heaps.iter().filter(|&&part| part < rest && !(unequal && 2 * part == rest)) {
                seen[usize::from(values[part] ^ values[rest - part])] = heap;
            }
        }

        // Every common option has been seen. Try the other splits for as long as they could matter.
        let (mut mex, mut tried) = (0, 0);
        loop {
            mex += seen[mex..].iter().take_while(|&&seen| seen == heap).count();
            if !classes.is_rare(heap, mex) || tried >= heap / 2 || rule.takes[2].is_empty() {
                break;
            }
            for rest in rests(2) {
                let largest = (rest - usize::from(rule.unequal.contains(&(heap - rest)))) / 2;
                for part in tried + 1..largest.min(tried + BATCH_LEN) + 1 {
                    seen[usize::from(values[part] ^ values[rest - part])] = heap;
                }
            }
            tried += BATCH_LEN;
        }
        ensure!(mex < VALUE_LIMIT, Unreadable, "the value of heap {heap} is not below {VALUE_LIMIT}");
        values.push(mex as u16);
        if classes.is_rare(heap, mex) && !rule.takes[2].is_empty() {
            rare_heaps.push(heap);
        }

        // The routine steps hardly fall from heap to heap, so a hopeless table is refused early.
        steps += routine_steps + tried * rule.takes[2].len();
        let foreseen = steps + routine_steps * (len - heap);
        ensure!(foreseen <= MAX_STEPS, Unreadable, "a table of {len} heaps takes over {MAX_STEPS} steps");
    }
    Ok(values)
}

/// `sums[k][m]`: the nim-sums of k nonempty heaps with m tokens in all.
type Sums = [Vec<Vec<u16>>; 5];

/// Lists the sums for m = `values.len()`, or for m - 1 where k = 1, and returns the steps taken.
fn extend(sums: &mut Sums, values: &[u16], most_heaps: usize) -> usize {
    let (tokens, mut steps) = (values.len(), 0);
    let width = values.iter().max().map_or(0, |&largest| usize::from(largest) + 1).next_power_of_two();
    sums[1].push(if tokens > 1 { vec![values[tokens - 1]] } else { vec![] });
    for heaps in 2..=most_heaps {
        let mut found = vec![false; width];
        for smallest in 1..=tokens / heaps {
            let others = &sums[heaps - 1][tokens - smallest];
            others.iter().for_each(|sum| found[usize::from(sum ^ values[smallest])] = true);
            steps += 1 + others.len();
        }
        sums[heaps].resize(tokens, vec![]);
        sums[heaps].push((0..width).filter(|&sum| found[sum]).map(|sum| sum as u16).collect());
    }
    steps
}

//! Counts the triples of heaps a ≤ b ≤ c ≤ n that the player to move loses in subtract-a-square.
//! Only the histogram of the values matters, so the count takes no time beside the table.

use grundy::{GrundyTable, Options, Result, Subtraction};

fn losing_triples(counts: &[u128]) -> u128 {
    let count = |value: usize| counts.get(value).copied().unwrap_or(0);
    let values = 0..counts.len();
    let pairs = values.clone().flat_map(|first| values.clone().map(move |second| (first, second)));
    let ordered: u128 =
        pairs.map(|(first, second)| count(first) * count(second) * count(first ^ second)).sum();
    // Burnside's lemma. A swap fixes the triples (a, a, c), which lose if c has value 0; a rotation fixes (a, a, a).
    let heaps: u128 = counts.iter().sum();
    (ordered + 3 * heaps * count(0) + 2 * count(0)) / 6
}

fn main() -> Result<()> {
    let table = GrundyTable::new(Subtraction::squares(), 100_001)?;
    for (last, known) in [(29, 1_160), (100_000, 2_586_528_661_783)] {
        let triples = losing_triples(&table.values_in(..=last)?.histogram(&Options::new())?.counts);
        assert_eq!(triples, known);
        println!("{triples} losing triples up to {last}");
    }
    Ok(())
}

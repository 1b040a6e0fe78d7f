//! A game of your own: take one or two tokens, or split an even heap into its halves.

use grundy::{Game, GrundyTable, Moves, Result};

struct TakeOrHalve;

impl Game for TakeOrHalve {
    type Position = u32;

    fn moves(&self, &heap: &u32, moves: &mut impl Moves<u32>) {
        for taken in 1..=heap.min(2) {
            moves.to(heap - taken);
        }
        if heap > 0 && heap % 2 == 0 {
            moves.to_sum(&[heap / 2, heap / 2]);
        }
    }
}

fn main() -> Result<()> {
    let table = GrundyTable::new(TakeOrHalve, 10_000)?;
    println!("values: {:?}", table.values().take(24).map(u64::from).collect::<Vec<u64>>());
    // No theorem knows these rules, so a period can only be observed.
    if let Some(period) = table.observed_period() {
        println!("observed: period {} from heap {}", period.period(), period.preperiod());
    }
    for winning in table.winning_moves(&[10, 7, 4])? {
        println!("from 10 + 7 + 4, turn {} into {:?}", winning.from, winning.to);
    }
    Ok(())
}

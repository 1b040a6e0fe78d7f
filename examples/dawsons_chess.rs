//! Dawson's Chess: prove its period, and play a heap far beyond the table.

use grundy::{Octal, ProvedPeriod, Result};

fn main() -> Result<()> {
    let period =
        ProvedPeriod::find("0.137".parse::<Octal>()?, 1_000_000)?.expect("Guy and Smith proved this in 1956");

    println!("period {} from heap {}, by {}", period.period(), period.preperiod(), period.theorem());
    println!("exceptions: {:?}", period.exceptions().collect::<Vec<u64>>());

    let heap = 1_000_000_000_000_000_001;
    println!("heap {heap} has value {}", period.value(heap));
    if let Some(winning) = period.winning_move(&[heap]) {
        println!("win by leaving {:?}", winning.to);
    }
    Ok(())
}

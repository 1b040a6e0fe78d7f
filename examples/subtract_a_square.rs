//! Subtract-a-square: how fast do its values grow, and how do its losing heaps thin out?

use grundy::{GrundyTable, Options, Result, Subtraction, Zeros};

fn main() -> Result<()> {
    let table = GrundyTable::new(Subtraction::squares(), 1 << 18)?;
    for (heap, value) in table.values().records().step_by(10) {
        println!("value {value:3} first occurs at heap {heap}");
    }

    // The zeros alone reach much further than the values.
    let zeros = Zeros::new(Subtraction::squares(), 10_000_000, &Options::new())?;
    for limit in (2..=7).map(|power| 10_u64.pow(power)) {
        let count = zeros.iter().take_while(|&heap| heap < limit).count();
        println!("{count:5} losing heaps below {limit:8}: n^{:.3}", (count as f64).log(limit as f64));
    }
    Ok(())
}

//! SALIQUANT: an even heap n has value (n − d − 1)/2 for one of its odd divisors d. How often is it each?

use std::num::NonZero;

use grundy::{GrundyTable, Nondivisor, Result};

const DIVISORS: [u64; 5] = [1, 3, 5, 7, 9];

fn main() -> Result<()> {
    let table = GrundyTable::new(Nondivisor, 10_000_001)?;
    println!("{:>9}{}  larger", "n up to", DIVISORS.map(|divisor| format!("   d = {divisor}")).concat());
    for last in (2..=7).map(|power| 10_u64.pow(power)) {
        let even_heaps = table.values_in(2..=last)?.every(NonZero::new(2).expect("2 is not 0"));
        let mut counts = [0_u64; DIVISORS.len() + 1];
        for (heap, value) in even_heaps.with_heaps() {
            let divisor = heap - 2 * value.0 - 1;
            counts[DIVISORS.iter().position(|&listed| listed == divisor).unwrap_or(DIVISORS.len())] += 1;
        }
        let shares = counts.map(|count| format!("{:7.2}%", 100.0 * count as f64 / (last / 2) as f64));
        println!("{last:9}{}", shares.concat());
    }
    Ok(())
}

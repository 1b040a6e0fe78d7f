//! SALIQUANT: an even heap n has value (n − d − 1)/2 for one of its odd divisors d. Which, and how often?
//! Each fixed d fades as n grows. What lasts is the quotient n/d, which draws the rays in the game's picture.

use std::num::NonZero;

use grundy::{GrundyTable, Nondivisor, Result};

const DIVISORS: [u64; 3] = [1, 3, 5];
const QUOTIENTS: [u64; 5] = [2, 4, 6, 8, 10];

fn main() -> Result<()> {
    let table = GrundyTable::new(Nondivisor, 10_000_001)?;
    let fixed = DIVISORS.map(|divisor| format!("{:>10}", format!("d = {divisor}")));
    let proportional = QUOTIENTS.map(|quotient| format!("{:>10}", format!("d = n/{quotient}")));
    println!("{:>9}{}{}", "n up to", fixed.concat(), proportional.concat());

    for last in (2..=7).map(|power| 10_u64.pow(power)) {
        let even_heaps = table.values_in(2..=last)?.every(NonZero::new(2).expect("2 is not 0"));
        let pairs = even_heaps.with_heaps().map(|(heap, value)| (heap, heap - 2 * value.0 - 1));
        let share = |count: usize| format!("{:9.3}%", 100.0 * count as f64 / (last / 2) as f64);
        let fixed =
            DIVISORS.map(|wanted| share(pairs.clone().filter(|&(_, divisor)| divisor == wanted).count()));
        let proportional = QUOTIENTS
            .map(|wanted| share(pairs.clone().filter(|&(heap, divisor)| heap == wanted * divisor).count()));
        println!("{last:9}{}{}", fixed.concat(), proportional.concat());
    }
    Ok(())
}

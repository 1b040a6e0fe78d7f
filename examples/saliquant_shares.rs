//! SALIQUANT: an even heap n has value (n − d − 1)/2 for one of its odd divisors d. For each power of ten, this prints as CSV
//! the share of the even heaps up to it where (odd part of n)/d is 1, 3, 5, …, 19.
//!
//! `cargo run --release --example saliquant_shares -- 9` goes to 10^9, in 2.5 GB.

use std::env;
use std::error::Error;

use grundy::{GrundyTable, Nondivisor};

const QUOTIENTS: usize = 10;

fn main() -> Result<(), Box<dyn Error>> {
    let powers: u32 = env::args().nth(1).map_or(Ok(6), |power| power.parse())?;
    let last = 10_u64.checked_pow(powers).ok_or("the power of ten is too large")?;
    let table = GrundyTable::new(Nondivisor, last + 1)?;
    println!("to{}", (0..QUOTIENTS).map(|index| format!(",{}", 2 * index + 1)).collect::<String>());

    let mut counts = [0_u64; QUOTIENTS];
    for last in (1..=powers).map(|power| 10_u64.pow(power)) {
        for heap in ((last / 10 + 1).next_multiple_of(2)..=last).step_by(2) {
            let divisor = heap - 2 * table.value(heap)?.0 - 1;
            let quotient = (heap >> heap.trailing_zeros()) / divisor;
            if let Some(count) = counts.get_mut(quotient as usize / 2) {
                *count += 1;
            }
        }
        println!(
            "{last}{}",
            counts.map(|count| format!(",{:.9}", count as f64 / (last / 2) as f64)).concat()
        );
    }
    Ok(())
}

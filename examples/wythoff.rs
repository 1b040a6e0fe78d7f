//! Wythoff's game: take any number from one heap, or the same number from both.
//!
//! `cargo run --release --example wythoff -- N` prints the sum of the values of the pairs below N.

use grundy::grid::{GrundyGrid, Rules};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let len = std::env::args()
        .nth(1)
        .map_or(Ok(100), |text| text.parse())
        .map_err(|_| "N must be a whole number")?;
    let wythoff = Rules::new().ray(1, 0).ray(0, 1).ray(1, 1);
    let grid = GrundyGrid::new(wythoff, [len, len]).map_err(|error| error.to_string())?;
    println!("{}", grid.values().map(u64::from).sum::<u64>());
    Ok(())
}

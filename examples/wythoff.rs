//! Wythoff's game, on a map: take any number from one heap, or the same number from both.
//! Its losing pairs are (⌊kφ⌋, ⌊kφ⌋ + k), where φ is the golden ratio.

use grundy::{GrundyMap, Nimber, Result, from_fn};

fn main() -> Result<()> {
    let mut map = GrundyMap::new(from_fn(|(left, right): (u32, u32)| {
        let from_left = (0..left).map(move |rest| [(rest, right)]);
        let from_right = (0..right).map(move |rest| [(left, rest)]);
        let from_both = (1..=left.min(right)).map(move |taken| [(left - taken, right - taken)]);
        from_left.chain(from_right).chain(from_both)
    }));

    let golden = (1.0 + 5_f64.sqrt()) / 2.0;
    for difference in 0..20 {
        let mut smaller = 0;
        while map.value(&(smaller, smaller + difference))? != Nimber::ZERO {
            smaller += 1;
        }
        assert_eq!(smaller, (f64::from(difference) * golden) as u32);
        println!("({smaller}, {}) loses", smaller + difference);
    }

    // The values, not just the outcomes, are what a sum of two boards needs.
    for winning in map.winning_moves(&[(20, 31), (9, 14)])? {
        println!("in (20, 31) + (9, 14), move {:?} to {:?}", winning.from, winning.to[0]);
    }
    Ok(())
}

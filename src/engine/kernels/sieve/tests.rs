//! The sieve against a look at every pair, on values that no game need have.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::engine::tests::{check, levels};

#[test]
fn the_holes_are_the_values_that_no_split_leaves() {
    // Most values are small, so that large ones turn up in every tile.
    let bits = prop_oneof![2 => 3..15_u32, 1 => 15..=16_u32];
    let values = (bits, prop_oneof![200..1_500_usize, 1_500..24_000_usize]).prop_flat_map(|(bits, len)| {
        let value = (any::<u16>(), 0..bits.pow(2))
            .prop_map(move |(value, shift)| value >> (16 - bits) >> shift.isqrt());
        vec(value, len)
    });
    let lines = prop_oneof![4 => 1..5_usize, 1 => 5..40_usize];
    let cases = (values, lines, (1..NEAR - 3, any::<bool>()), select(levels()));
    let tiles = [("near", 3), ("one tile", 5), ("three tiles", 10), ("one block more", 20)];
    let wanted = [tiles, [("sifted", 20), ("wide", 10), ("full", 5), ("wrapped", 5)]].concat();
    check(150, &wanted, cases, |(mut values, lines, (ahead, is_cut), level)| {
        // The last two sums then have a block more than the first two.
        if is_cut && values.len() > 4 * BLOCK {
            values.truncate(values.len() / (2 * BLOCK) * 2 * BLOCK + 1 - BLOCK - ahead);
        }
        let (mut sieve, sums) = (Sieve::new(level), values.len() + ahead - 1..values.len() + ahead + 3);
        sieve.values = values.clone();
        sieve.catch_up();
        let mut rows = vec![u8::MAX; sums.len() * lines * LINE];
        sieve.sift(sums.clone(), &mut rows, &mut Scratch::new());
        for (sum, row) in sums.clone().zip(rows.chunks(lines * LINE)) {
            let mut expected = vec![u8::MAX; 1 << 13];
            for small in Sieve::near_parts(sum) + 1..=sum / 2 {
                let value = values[small] ^ values[sum - small];
                expected[usize::from(value / 8)] &= !(1 << (value % 8));
            }
            assert_eq!(row, &expected[..row.len()], "the sum {sum}");
        }
        let (blocks, vector) = (blocks_of(sums.start), vector_bytes(level));
        let is_narrow = lines * LINE <= vector * vector / 4;
        let events = [
            (blocks == 0, "near"),
            (blocks == 1 || blocks == 2, "one tile"),
            (blocks > 2 * TILE, "three tiles"),
            (blocks < blocks_of(sums.end - 1), "one block more"),
            (blocks > TILE && is_narrow, "sifted"),
            (blocks > TILE && !is_narrow, "wide"),
            (rows[..vector].iter().all(|&byte| byte == 0), "full"),
            (
                blocks > TILE && is_narrow && values.iter().any(|&value| usize::from(value) >= 256 * vector),
                "wrapped",
            ),
        ];
        events.into_iter().filter_map(|(happened, event)| happened.then_some(event)).collect()
    });
}

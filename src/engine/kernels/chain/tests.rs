//! The chain against its definition, on anchors that no game need have.

use proptest::collection::{btree_map, btree_set};
use proptest::prelude::*;
use proptest::sample::select;

use super::carries::WIDEST_PACKED;
use super::*;
use crate::engine::tests::{check, levels};
use crate::run::workers::Workers;

#[test]
fn blocks_and_rounds_give_the_ranks_of_the_definition() {
    const FIRST: usize = 2_100;
    let parts = (0..11_u32, 4..8_u32)
        .prop_flat_map(|(count, bits)| btree_map(1..2_000_usize, 0..1_u16 << bits, 1..=1 << count));
    let moves = (btree_set(1..70_usize, 0..4), parts, btree_set(prop_oneof![0..8_usize, 0..70_usize], 1..4));
    let wanted =
        [("packed", 15), ("wide", 5), ("rounds", 5), ("helped", 10), ("shared", 10), ("unshared", 5)];
    let cases = (moves, 1..50_usize, select(levels()), any::<bool>());
    check(150, &wanted, cases, |((singles, parts, splits), blocks, level, is_helped)| {
        let parts =
            parts.into_iter().map(|(heap, key)| Anchor::new(heap, if heap < LANES { key % 32 } else { key }));
        let mut chain =
            Chain::new(level, &Vec::from_iter(singles), &Vec::from_iter(parts), &Vec::from_iter(splits));
        let mut expected: Vec<u16> = (0..FIRST as u16).map(|heap| heap % 61).collect();
        for heap in FIRST..FIRST + 2 * blocks * LANES {
            expected.push(chain.by_definition(&expected, heap));
        }

        let mut workers = Workers::eager(3);
        let threads = workers.worth(usize::MAX);
        let (help, middle) = (is_helped.then_some((threads, &workers)), FIRST + blocks * LANES);
        let mut ranks = expected.clone();
        ranks[FIRST..].fill(0);
        // The first call finds its rows too narrow, and fits them for the second.
        chain.advance(&mut ranks[..middle], FIRST, help);
        let has_rounds = matches!(&chain.carries, Carries::Wide(carries)
            if chain.advance_in_rounds(carries, &mut ranks.clone(), middle, help).is_some());
        chain.advance(&mut ranks, middle, help);
        assert_eq!(ranks, expected);
        match (has_rounds, chain.shared.is_empty()) {
            (false, _) => vec![if chain.width <= WIDEST_PACKED { "packed" } else { "wide" }],
            (true, is_unshared) => vec![
                if is_helped { "helped" } else { "rounds" },
                if is_unshared { "unshared" } else { "shared" },
            ],
        }
    });
}

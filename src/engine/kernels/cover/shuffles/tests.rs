//! The cover against its definition, on tags that no game need have.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::engine::tests::{check, levels};

#[test]
fn a_row_has_just_the_ranks_that_the_anchors_give() {
    const FIRST: usize = 200;
    const STRIDE: usize = 10;
    let tag = || prop_oneof![8 => 0..512_u16, 1 => any::<u16>()];
    let ranges = prop_oneof![(Just(0), 1..=4 * STRIDE), (0..STRIDE, 1..=4_usize)];
    let cases = (vec(tag(), FIRST + LANES), vec((1..FIRST + 9, tag()), 1..40), ranges, select(levels()));
    let wanted = [("one page", 50), ("a few pages", 10), ("several passes", 50)];
    check(400, &wanted, cases, |(tags, anchors, (page, groups), level)| {
        let anchors: Vec<Anchor> = anchors.into_iter().map(|(heap, key)| Anchor::new(heap, key)).collect();
        let values = page * PAGE..page * PAGE + 16 * groups;
        let (mut rows, mut expected) = ([0; LANES * STRIDE], [0; LANES * STRIDE]);
        cover(level, &tags, FIRST, &anchors, values.clone(), &mut rows, STRIDE);
        for anchor in &anchors {
            let ranks = anchor.partners(&tags, FIRST).iter().map(|tag| usize::from(tag ^ anchor.key()));
            for (lane, rank) in ranks.enumerate().filter(|(_, rank)| values.contains(rank)) {
                expected[lane * STRIDE + rank / PAGE] |= 1 << (rank % PAGE);
            }
        }
        assert_eq!(rows, expected);
        vec![match values.len().div_ceil(PAGE) {
            1 => "one page",
            2 | 3 => "a few pages",
            _ => "several passes",
        }]
    });
}

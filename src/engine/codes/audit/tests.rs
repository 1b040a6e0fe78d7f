//! The audit against a search of every pair, on ranks that no game need have.

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::cells::rarity::Rarity;
use crate::engine::codes::ranking::Ranking;
use crate::engine::tests::{check, levels};
use crate::games::spelling::code;

const HORIZON: usize = 20_000;
const START: usize = 1 << 20;

#[test]
fn whichever_anchors_are_elected_the_open_heaps_are_those_without_a_witness() {
    // So few small parts are common that the first ones do not suffice, and some heaps have no witness at all.
    let ranks = (3..6_u32).prop_flat_map(|bits| {
        // A rank from 256 on matches only in its low byte.
        let rank = prop_oneof![4 => 0..1_u16 << bits, 1 => 256..256 + (1_u16 << bits)];
        let parts = btree_map(1..=HORIZON, rank, 2 << bits..11 << bits);
        (parts, vec(0..1_u16 << bits, HORIZON + 100..HORIZON + 2_000))
    });
    let cases = ("0\\.[04]{0,2}4", ranks, select(levels()), 10..30_u32);
    let wanted = [("deep anchor", 5), ("shallow anchors", 5), ("open", 10), ("stop", 3), ("passed", 5)];
    check(60, &wanted, cases, |(rule, (parts, ranks), level, term)| {
        let (places, mut small) = (Places::of_code(&code::parse(&rule).unwrap()), vec![NO_PART; HORIZON + 1]);
        parts.iter().for_each(|(&part, &rank)| small[part] = rank);
        // The even values are rare, so a heap wants each rank up to its own.
        let ranking = Ranking(Some(Rarity { mask: 1, parity: None }));
        let (witnesses, history) =
            (Witnesses { places: &places, ranking, small: &small, level }, places.history(HORIZON));
        // The buffers hold what another piece has left in them.
        let (heaps, mut buffers) = (START..START + ranks.len() - history, Buffers::new(level));
        Piece::new(
            witnesses,
            &Vec::from_iter(ranks.iter().map(|rank| rank ^ 9)),
            heaps.clone(),
            HORIZON,
            &mut buffers,
        );
        let piece = Piece::new(witnesses, &ranks, heaps, HORIZON, &mut buffers);
        let anchors: Vec<_> =
            piece.planes().map(|first| election::hold(&piece, first, HORIZON, 1 << term)).collect();
        let Findings { mut open, stop } = piece.audit(&anchors);

        let mut expected = Vec::new();
        for (heap, place) in (START..stop.unwrap_or(usize::MAX)).zip(history..ranks.len()) {
            let sums = places.splits.iter().map(|split| place - split.taken);
            let pairs = sums.flat_map(|sum| parts.iter().map(move |(part, rank)| (sum - part, rank)));
            let reached = pairs.fold(0_u32, |reached, (large, rank)| {
                reached | 1_u32.unbounded_shl((ranks[large] ^ rank).into())
            });
            expected
                .extend((0..=ranks[place]).filter(|rank| reached >> rank & 1 == 0).map(|rank| (heap, rank)));
        }
        open.retain(|&(heap, _)| stop.is_none_or(|stop| heap < stop));
        open.sort_unstable();
        assert_eq!(open, expected);
        let is_deep = anchors.iter().flatten().any(|&part| part > election::SHALLOW);
        vec![
            if is_deep { "deep anchor" } else { "shallow anchors" },
            if stop.is_some() {
                "stop"
            } else if open.is_empty() {
                "passed"
            } else {
                "open"
            },
        ]
    });
}

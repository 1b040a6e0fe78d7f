use grundy::{Error, GrundyMap, Nimber, Options, from_fn};
use proptest::prelude::*;

use super::*;

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_map_agrees_with_a_table(rule in ANY_RULE, first in 0..30_u64, second in 0..30_u64) {
        let (mut map, table) = (GrundyMap::new(game(&rule)), table(&rule, 30));
        prop_assert_eq!(Some(map.value(&first)?), table.get(first));
        prop_assert_eq!(Some(map.value(&second)?), table.get(second));
    }
}

#[test]
fn a_chain_a_million_deep_needs_no_stack() {
    let mut map = GrundyMap::new(from_fn(|heap: u32| heap.checked_sub(1).map(|rest| [rest])));
    assert_eq!(map.value(&1_000_001).unwrap(), Nimber(1));
}

#[test]
fn a_cycle_is_an_error_and_spoils_nothing() {
    let mut map = GrundyMap::new(from_fn(|place: u8| match place {
        0 => vec![],
        1 => vec![[0]],
        2 => vec![[1], [4]],
        _ => vec![[place - 1]],
    }));
    for _ in 0..2 {
        assert!(matches!(map.value(&9), Err(Error::Cycle { moves: 3, .. })));
    }
    assert_eq!((map.get(&1), map.get(&2)), (Some(Nimber(1)), None));
}

#[test]
fn an_endless_game_meets_the_memory_limit() {
    let options = Options::new().memory_limit(1 << 20);
    let mut map = GrundyMap::with_options(from_fn(|place: u64| [[place + 1]]), &options);
    assert!(matches!(map.value(&0), Err(Error::OutOfMemory { limit: Some(1_048_576), .. })));
}

#[test]
fn moves_that_differ_only_in_order_count_once() {
    let mut map = GrundyMap::new(from_fn(
        |word: &'static str| if word == "ab" { vec![["a", "b"], ["b", "a"]] } else { vec![] },
    ));
    assert_eq!(map.winning_moves(&["ab"]).unwrap().len(), 1);
}

#[test]
fn positions_that_are_equal_only_to_themselves_have_values_and_moves() {
    // Each listing makes new positions of Nim, or of a star with more moves than a position keeps at first.
    let made = Cell::new(0);
    let fresh = |heap: u32| [(heap, made.replace(made.get() + 1))];
    let nim = from_fn(|(heap, _): (u32, u64)| {
        (0..heap).map(|rest| fresh(if heap > 99 { rest % 3 } else { rest })).collect::<Vec<_>>()
    });
    let mut map = GrundyMap::new(nim);
    assert_eq!([1, 6, 20_000].map(|heap| map.value(&fresh(heap)[0]).unwrap().0), [1, 6, 3]);
    assert_eq!(map.winning_move(&[fresh(5)[0], fresh(3)[0]]).unwrap().unwrap().to[0].0, 3);
}

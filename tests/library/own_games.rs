//! Generated games, as callers define them: any moves to smaller heaps, from heap 0 too.

use std::collections::BTreeSet;
use std::fmt;

use grundy::{Error, GrundyMap, Move, Nimber, Options, from_fn};
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;

/// For each heap, its moves.
#[derive(Clone, Debug)]
struct Listed(Vec<Vec<Vec<u64>>>);

impl Game for Listed {
    type Position = u64;

    fn moves(&self, &heap: &u64, moves: &mut impl Moves<u64>) {
        self.0[heap as usize].iter().for_each(|parts| moves.to_sum(parts));
    }
}

impl fmt::Display for Listed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a listed game")
    }
}

fn games() -> impl Strategy<Value = Listed> {
    vec(vec(vec(any::<u64>(), 0..4), 0..12), 1..40).prop_map(|mut heaps| {
        for (heap, moves) in (0..).zip(&mut heaps) {
            for parts in moves {
                *parts = parts.iter().filter_map(|part| part.checked_rem(heap)).collect();
            }
        }
        Listed(heaps)
    })
}

fn nim_sum(parts: &[u64], values: &[u64]) -> u64 {
    parts.iter().fold(0, |sum, &part| sum ^ values[part as usize])
}

fn naive_values(game: &Listed) -> Vec<u64> {
    let mut values = Vec::new();
    for moves in &game.0 {
        values.push((0..).find(|&value| moves.iter().all(|parts| nim_sum(parts, &values) != value)).unwrap());
    }
    values
}

#[test]
fn tables_maps_and_checkpoints_have_the_values_of_the_definition() {
    check(100, 50, games(), |game| {
        let (expected, len) = (naive_values(&game), game.0.len() as u64);
        let folder = tempfile::tempdir()?;
        GrundyTable::new(&game, len / 2)?.save(folder.path().join("run"))?;
        let mut table = GrundyTable::load(&game, folder.path().join("run"), &Options::new())?;
        table.grow(len, &Options::new())?;
        prop_assert_eq!(&numbers(&table), &expected);

        let mut map = GrundyMap::new(&game);
        map.value_of_sum(&(0..len).rev().collect::<Vec<_>>())?;
        let held: BTreeSet<(u64, u64)> = map.iter().map(|(&heap, value)| (heap, value.0)).collect();
        prop_assert!(held.into_iter().eq((0..).zip(expected.iter().copied())));
        Ok(expected[0] == 1 && len > 1)
    });
}

#[test]
fn every_winning_move_is_listed_and_wins_whatever_heap_0_is_worth() {
    check(300, 30, (games(), vec(any::<u64>(), 1..4)), |(game, sum)| {
        let (values, len) = (naive_values(&game), game.0.len() as u64);
        let sum: Vec<u64> = sum.iter().map(|heap| heap % len).collect();
        let tidy = |parts: &[u64]| {
            let mut parts: Vec<u64> =
                parts.iter().copied().filter(|&part| part > 0 || values[0] > 0).collect();
            parts.sort();
            parts
        };
        let mut expected = BTreeSet::new();
        for (index, &heap) in sum.iter().enumerate() {
            let target = nim_sum(&sum, &values) ^ values[heap as usize];
            let winning = game.0[heap as usize].iter().filter(|parts| nim_sum(parts, &values) == target);
            expected.extend(winning.map(|parts| (index, tidy(parts))));
        }
        let table = GrundyTable::new(&game, len)?;
        let listed: Vec<_> =
            table.winning_moves(&sum)?.into_iter().map(|found| (found.index, found.to)).collect();
        prop_assert_eq!(&listed, &expected.iter().cloned().collect::<Vec<_>>());
        let tidied = |found: &Move<u64>| (found.index, tidy(&found.to));
        prop_assert_eq!(
            &GrundyMap::new(&game).winning_moves(&sum)?.iter().map(tidied).collect::<BTreeSet<_>>(),
            &expected
        );
        if let Some(found) = table.winning_move(&sum)? {
            prop_assert_eq!(table.value_of_sum(&found.apply(&sum))?, Nimber::ZERO);
        }
        Ok(listed.iter().any(|(_, parts)| parts.contains(&0)))
    });
}

#[test]
fn turning_turtles_from_coin_0_keeps_that_coin() {
    let turtles = from_fn(|coin: u64| (0..coin).map(|other| vec![other]).chain([vec![]]));
    assert_eq!(GrundyTable::new(turtles, 2).unwrap().winning_move(&[1, 0]).unwrap().unwrap().to, [0]);
}

#[test]
fn a_maps_memory_follows_its_positions_in_any_order_of_moves() {
    let options = Options::new().memory_limit(300 * 2_000);
    let downwards = from_fn(|heap: u64| (0..heap).rev().map(|rest| [rest]));
    let upwards = from_fn(|heap: u64| (0..heap).map(|rest| [rest]));
    assert_eq!(GrundyMap::with_options(downwards, &options).value(&2_000).unwrap(), Nimber(2_000));
    assert_eq!(GrundyMap::with_options(upwards, &options).value(&2_000).unwrap(), Nimber(2_000));
}

#[test]
fn a_position_with_very_many_options_lists_them_only_a_few_times() {
    let listings = Cell::new(0);
    let star = from_fn(|place: u64| {
        listings.set(listings.get() + u32::from(place == 0));
        (1..if place == 0 { 100_000 } else { 0 }).map(|leaf| [leaf])
    });
    assert_eq!(GrundyMap::new(star).value(&0).unwrap(), Nimber(1));
    assert!(listings.get() < 10, "{} listings", listings.get());
}

#[test]
fn a_maps_list_of_moves_keeps_to_its_memory_limit() {
    let game = from_fn(|place: u64| {
        (1..if place == 0 { 100 } else { 0 }).flat_map(|first| (1..100).map(move |second| [first, second]))
    });
    let mut map = GrundyMap::with_options(&game, &Options::new().memory_limit(100_000));
    assert!(map.winning_move(&[0]).unwrap().is_some());
    assert!(matches!(map.winning_moves(&[0]), Err(Error::OutOfMemory { .. })));
    assert_eq!(GrundyMap::new(&game).winning_moves(&[0]).unwrap().len(), 99 * 100 / 2);
}

//! The search against the map, on random games: with each hint on and off, in tables far too small, and on several threads.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::known::{Known, SMALL_VALUES};
use super::questions::Solver;
use super::table::{Entry, Table};
use super::{Outcome, Search};
use crate::engine::tests::check;
use crate::error::Error;
use crate::game::{Game, Moves};
use crate::map::GrundyMap;
use crate::number::nimber::Nimber;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::workers::Workers;

/// For each position, its moves: the parts, taken modulo the position, or else a value. Each position has a twin.
#[derive(Debug)]
struct Random(Vec<Vec<(Vec<u16>, Option<u64>)>>);

impl Game for Random {
    type Position = (u16, bool);

    fn moves(&self, &(from, _): &(u16, bool), moves: &mut impl Moves<(u16, bool)>) {
        for (parts, value) in &self.0[usize::from(from)] {
            let parts: Vec<(u16, bool)> =
                parts.iter().filter_map(|part| Some((part.checked_rem(from)?, part % 7 == 0))).collect();
            match (value, &parts[..]) {
                (&Some(value), _) => moves.to_value(Nimber(value)),
                (None, &[part]) => moves.to(part),
                (None, parts) => moves.to_sum(parts),
            }
        }
    }
}

/// In some, every position moves to all the nearest ones, so that the values grow large.
fn games() -> impl Strategy<Value = Random> {
    let value = proptest::option::weighted(0.03, prop_oneof![0..4_u64, 20..40_u64, any::<u64>()]);
    let moves = vec((vec(any::<u16>(), 0..4), value), 0..9);
    (vec(moves, 1..120), select(&[0, 0, 2, 45_u16][..])).prop_map(|(mut positions, nearest)| {
        for (from, moves) in (0_u16..).zip(&mut positions) {
            moves.extend((from.saturating_sub(nearest)..from).map(|part| (vec![part], None)));
        }
        Random(positions)
    })
}

#[test]
fn values_outcomes_and_moves_are_those_of_the_map() {
    let wanted = [
        ("large value", 20),
        ("lost", 20),
        ("several moves", 50),
        ("threads", 30),
        ("small table", 20),
        ("no hint", 10),
    ];
    let cases = (games(), any::<[bool; 4]>(), select(&[1, 3][..]), vec(any::<(u16, bool)>(), 1..4));
    check(400, &wanted, cases, |(game, [canonical, difficulty, key, is_small], threads, sum)| {
        let len = game.0.len() as u16;
        let sum: Vec<(u16, bool)> =
            sum.into_iter().map(|(from, twin)| (len - 1 - from % len.min(20), twin)).collect();
        let mut search = Search::new(&game);
        search = if canonical { search.canonical(|&(from, _)| (from, false)) } else { search };
        search = if difficulty {
            search.difficulty(|&(from, twin)| u32::from(from % 11) + u32::from(twin))
        } else {
            search
        };
        search =
            if key { search.key(|&(from, twin)| u128::from(from) << 70 | u128::from(twin)) } else { search };
        if let Solver::Table(solver, _) = &mut search.solver {
            solver.rig(threads, is_small.then_some(usize::from(len).next_power_of_two() * 32));
        }

        let mut map = GrundyMap::new(&game);
        let (value, all) = (map.value_of_sum(&sum).unwrap(), map.winning_moves(&sum).unwrap());
        assert_eq!(search.outcome(&sum).unwrap(), value.into());
        let found = search.winning_move(&sum).unwrap();
        assert!(found.as_ref().map_or(all.is_empty(), |found| all.contains(found)));
        assert_eq!((search.value_of_sum(&sum).unwrap(), &search.winning_moves(&sum).unwrap()), (value, &all));
        assert!(map.iter().all(|(position, value)| search.value(position).unwrap() == value));
        let events = [
            map.iter().any(|(_, value)| value.0 > SMALL_VALUES.into()),
            value == Nimber::ZERO,
            all.len() > 1,
            key && threads > 1,
            key && is_small && map.len() > 60,
            !(canonical || difficulty || key),
        ];
        wanted.iter().zip(events).filter_map(|(&(event, _), happened)| happened.then_some(event)).collect()
    });
}

#[test]
fn a_cancelled_search_keeps_what_it_has_learned() {
    for has_key in [false, true] {
        let reports = AtomicU32::new(0);
        let options = Options::new().on_progress(move |_| match reports.fetch_add(1, Relaxed) % 40 {
            39 => std::ops::ControlFlow::Break(()),
            _ => std::ops::ControlFlow::Continue(()),
        });
        let kayles: crate::games::Octal = "0.77".parse().unwrap();
        let search = Search::with_options(kayles, &options).difficulty(|&heap| heap as u32);
        let (mut search, mut stops) = (if has_key { search.key(|&heap| heap.into()) } else { search }, 0);
        while let Err(error) = search.value(&1_500) {
            assert!(matches!(error, Error::Cancelled { .. }) && stops < 1_000);
            stops += 1;
        }
        assert_eq!((search.outcome(&[1_500, 4]).unwrap(), stops > 0), (Outcome::Next, true));
        assert_eq!(search.value(&1_500).unwrap(), Nimber(4));
    }
}

/// Each key has one right value, and the threads fight over a single bucket.
#[test]
fn a_table_never_gives_one_key_what_belongs_to_another() {
    let (mut table, hits) = (Table::of_size(64, &mut Budget::default()).unwrap(), AtomicUsize::new(0));
    let buckets = table.buckets();
    Workers::eager(3).share(3, 0..3_u32, |thread| {
        for round in 0..300_000 {
            let entry = |number: u32| Entry {
                key: u128::from(number % 3) << 64 | u128::from(number / 3),
                known: Known::exactly(number),
                work: round % 2,
            };
            buckets.record(entry((round * 7 + thread) % 9));
            let wanted = entry((round + thread) % 9);
            let found = buckets.recall(wanted.key);
            assert!([wanted.known, Known::default()].contains(&found));
            hits.fetch_add(usize::from(found == wanted.known), Relaxed);
        }
    });
    assert!(hits.into_inner() > 1_000);
}

#[test]
fn a_table_grows_to_its_limit_and_saves_the_dearest_entries() {
    let mut budget = Budget::new(Some(1 << 20), 0);
    let mut table = Table::new(&mut budget).unwrap();
    for key in 0..100_000 {
        let work = if key % 1_000 == 0 { 30 } else { key as u32 % 7 };
        table.len += usize::from(table.buckets().record(Entry { key, known: Known::exactly(1), work }));
        table.grow_if_due(&mut budget, (2, &Workers::new(1)));
    }
    assert_eq!((budget.used(), table.room()), (1 << 19, usize::MAX));
    let mut keys: Vec<u128> = table.dearest(100).into_iter().map(|entry| entry.key).collect();
    keys.sort_unstable();
    assert!(keys.into_iter().eq((0..100_000).step_by(1_000)));
}

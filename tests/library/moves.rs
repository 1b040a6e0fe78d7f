use std::collections::{BTreeSet, HashMap};

use grundy::{Error, GrundyMap, Move, Natural, Nimber};
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;

type Listed = (usize, Vec<u64>);

fn tidy(parts: &[u64]) -> Vec<u64> {
    let mut parts: Vec<u64> = parts.iter().copied().filter(|&part| part > 0).collect();
    parts.sort();
    parts
}

fn legal_moves(game: &Ruleset, sum: &[u64]) -> BTreeSet<Listed> {
    let mut all = BTreeSet::new();
    for (index, heap) in sum.iter().enumerate() {
        game.moves(heap, &mut |parts: &[u64]| all.extend([(index, tidy(parts))]));
    }
    all
}

fn after(sum: &[u64], (index, parts): &Listed) -> Vec<u64> {
    tidy(&[&sum[..*index], parts, &sum[index + 1..]].concat())
}

/// A search of the whole sum, which knows nothing of nimbers.
fn first_player_wins(game: &Ruleset, sum: Vec<u64>, known: &mut HashMap<Vec<u64>, bool>) -> bool {
    if !known.contains_key(&sum) {
        let wins =
            legal_moves(game, &sum).iter().any(|option| !first_player_wins(game, after(&sum, option), known));
        known.insert(sum.clone(), wins);
    }
    known[&sum]
}

fn listed(moves: impl IntoIterator<Item = Move<u64>>) -> Vec<Listed> {
    let mut moves: Vec<Listed> = moves.into_iter().map(|found| (found.index, tidy(&found.to))).collect();
    moves.sort();
    moves
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn winning_moves_are_those_of_a_plain_search(rule in ANY_RULE, sum in vec(0..9_u64, 0..4)) {
        let (game, table, mut known) = (game(&rule), table(&rule, 9), HashMap::new());
        let mut winning: Vec<Listed> = legal_moves(&game, &sum).into_iter().collect();
        winning.retain(|option| !first_player_wins(&game, after(&sum, option), &mut known));
        prop_assert_eq!(table.value_of_sum(&sum)? != Nimber::ZERO, !winning.is_empty());
        prop_assert_eq!(&listed(table.winning_moves(&sum)?), &winning);
        prop_assert_eq!(&listed(GrundyMap::new(&game).winning_moves(&sum)?), &winning);
        let one = listed(table.winning_move(&sum)?);
        prop_assert!(one.len() == winning.len().min(1) && one.iter().all(|found| winning.contains(found)));
    }

    #[test]
    fn a_move_to_a_value_is_found_whenever_there_is_one(rule in ANY_RULE, sum in vec(0..25_u64, 1..3), goal in 0..12_u64) {
        let table = table(&rule, 25);
        let reaches = |option: &Listed| table.value_of_sum(&after(&sum, option)).unwrap() == Nimber(goal);
        let fitting: Vec<Listed> = legal_moves(table.game(), &sum).into_iter().filter(reaches).collect();
        let found = listed(table.move_to(&sum, Nimber(goal))?);
        prop_assert!(found.len() == fitting.len().min(1) && found.iter().all(|found| fitting.contains(found)));
    }

    #[test]
    fn a_proof_gives_the_moves_of_a_long_table(rule in PROVABLE, sum in vec(0..700_u64, 1..3), goal in 0..6_u64) {
        let mut short = table(&rule, 0);
        prop_assume!(short.grow_until_periodic(300, &grundy::Options::new())?);
        let sum: Vec<u64> = sum.into_iter().map(|heap| if rule.ends_with(['A', 'B', 'G']) { heap / 4 } else { heap }).collect();
        let long = table(&rule, 700);
        let all = listed(long.winning_moves(&sum)?);
        prop_assert_eq!(&listed(short.winning_moves(&sum)?), &all);
        let found = short.move_to(&sum, Nimber(goal))?;
        prop_assert_eq!(found.is_some(), long.move_to(&sum, Nimber(goal))?.is_some());
        if let Some(found) = found {
            prop_assert_eq!(long.value_of_sum(&found.apply(&sum))?, Nimber(goal));
            prop_assert!(legal_moves(long.game(), &sum).contains(&(found.index, found.to)));
        }
    }
}

#[test]
fn proofs_for_unequal_and_three_way_splits_give_every_move() {
    let mut proved = 0;
    for rule in
        ["4!", "8", "C"].iter().flat_map(|first| (0..256).map(move |digits| format!("{first}.{digits:02X}")))
    {
        let Some(period) = table(&rule, 60).proved_period() else { continue };
        proved += 1;
        let long = table(&rule, 150);
        for sum in (135..150).map(|heap| [heap, heap % 7]) {
            assert_eq!(
                listed(period.winning_moves(&sum).unwrap()),
                listed(long.winning_moves(&sum).unwrap()),
                "{rule} {sum:?}"
            );
        }
    }
    assert!(proved >= 10, "only {proved} were proved");
}

#[test]
fn huge_heaps_have_a_winning_move_but_too_many_to_list() {
    let period = table("0.77", 200).proved_period().unwrap();
    let found = period.winning_move(&[u64::MAX]).unwrap();
    assert_eq!(period.value_of_sum(&found.to), Nimber::ZERO);
    assert!((1..=2).contains(&(u64::MAX - found.to.iter().sum::<u64>())));
    assert!(matches!(period.winning_moves(&[u64::MAX]), Err(Error::LimitExceeded { .. })));

    let nim = table("nim", 10).proved_arithmetic_period().unwrap();
    let sum: [Natural; 2] = ["1e100".parse().unwrap(), "1e50".parse().unwrap()];
    assert_eq!(nim.large_winning_moves(&sum).unwrap()[0].to, sum[1..]);
}

#[test]
fn a_heap_beyond_an_unproved_table_is_an_error() {
    assert!(matches!(
        table("0.6", 50).winning_move(&[3, 50]),
        Err(Error::BeyondTable { heap: 50, len: 50, .. })
    ));
}

use std::collections::{BTreeSet, HashMap};

use grundy::{Error, GrundyMap, Move, Natural, Nimber, Options, from_fn};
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
        prop_assume!(short.grow_until_periodic(300, &Options::new())?);
        let sum: Vec<u64> = sum.into_iter().map(|heap| if rule.ends_with(['A', 'B', 'F', 'G']) { heap / 4 } else { heap }).collect();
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

    let nim = table("nim", 10).proof().unwrap();
    let sum: [Natural; 2] = ["1e100".parse().unwrap(), "1e50".parse::<Natural>().unwrap()];
    assert_eq!(nim.winning_moves(&sum).unwrap()[0].to, sum[1..]);
}

#[test]
fn a_heap_beyond_an_unproved_table_is_an_error() {
    assert!(matches!(
        table("0.6", 50).winning_move(&[3, 50]),
        Err(Error::BeyondTable { heap: 50, len: 50, .. })
    ));
}

fn naturals(sum: &[u64]) -> Vec<Natural> {
    sum.iter().map(|&heap| heap.into()).collect()
}

#[test]
fn a_table_answers_for_heaps_of_any_size_as_for_small_ones() {
    check(150, 30, (PROVABLE, vec(0..150_u64, 1..3)), |(rule, sum)| {
        let (short, long) = (table(&rule, 70), table(&rule, 150));
        let Ok(value) = short.value_of_sum(&naturals(&sum)) else { return Ok(false) };
        prop_assert_eq!(value, long.value_of_sum(&sum)?);
        let moves = short.winning_moves_within(&naturals(&sum), &Options::new())?;
        let expected = long.winning_moves(&sum)?;
        prop_assert!(
            moves
                .iter()
                .map(|found| (found.index, found.to.clone()))
                .eq(expected.iter().map(|found| (found.index, naturals(&found.to))))
        );
        prop_assert_eq!(
            short.winning_move(&naturals(&sum))?.map(|found| moves.contains(&found)),
            (!moves.is_empty()).then_some(true)
        );
        Ok(!moves.is_empty() && sum.iter().any(|&heap| heap >= 70))
    });
}

#[test]
fn saliquants_closed_forms_give_the_values_and_moves_of_its_table() {
    let (short, long) = (table("nondivisor", 20), table("nondivisor", 300));
    let has_value = |heap: u64| heap < 20 || heap % 2 == 1 || heap.is_power_of_two();
    for heap in 0..300 {
        assert_eq!(short.value(heap).ok(), long.get(heap).filter(|_| has_value(heap)));
        for (other, goal) in [(0, 0), (18, 0), (64, 5), (255, 200)].into_iter().filter(|_| has_value(heap)) {
            let (sum, goal) = ([heap, other], Nimber(goal));
            let found = short.move_to(&sum, goal).unwrap();
            assert_eq!(found.is_some(), long.move_to(&sum, goal).unwrap().is_some());
            if let Some(found) = found {
                assert_eq!(long.value_of_sum(&found.apply(&sum)).unwrap(), goal);
                assert!(legal_moves(long.game(), &sum).contains(&(found.index, found.to)));
            }
        }
    }
    assert_eq!(short.winning_moves(&[21, 255]).unwrap(), long.winning_moves(&[21, 255]).unwrap());
    assert!(matches!(short.winning_moves(&[22]), Err(Error::BeyondTable { heap: 22, .. })));
    assert_eq!(
        short.value_of_sum(&["2^100".parse::<Natural>().unwrap()]).unwrap(),
        "2^99-1".parse::<Natural>().unwrap()
    );
}

#[test]
fn a_list_of_moves_keeps_to_the_memory_limit() {
    let options = Options::new().memory_limit(1 << 20);
    for table in [table("0.77", 200), table("0.77", 100_001)] {
        assert!(table.winning_moves_within(&[10_000], &options).unwrap().len() > 500);
        let outcome = table.winning_moves_within(&[100_000], &options);
        assert!(matches!(outcome, Err(Error::OutOfMemory { limit: Some(1_048_576), .. })));
    }
    // Few moves, but each holds long numbers.
    let odd_takes =
        table(&format!("sub:{}", (0..99).map(|half| format!("{},", 2 * half + 1)).collect::<String>()), 300);
    assert_eq!(
        odd_takes.winning_moves_within(&["10^30+1".parse::<Natural>().unwrap()], &options).unwrap().len(),
        99
    );
    let outcome = odd_takes.winning_moves_within(&["10^30000+1".parse::<Natural>().unwrap()], &options);
    assert!(matches!(outcome, Err(Error::OutOfMemory { .. })));
}

#[test]
fn an_all_but_proof_never_takes_a_barred_amount() {
    for rule in ["allbut:1", "allbut:2,3,7", "allbut:1,4,9"] {
        let long = table(rule, 200);
        let proof = long.proof().unwrap();
        for sum in (0..200).flat_map(|heap| (heap.max(12) - 12..heap).map(move |other| [heap, other])) {
            assert_eq!(
                proof.winning_moves(&sum).unwrap(),
                long.winning_moves(&sum).unwrap(),
                "{rule} {sum:?}"
            );
        }
    }
}

#[test]
fn a_heap_beyond_u64_has_the_value_of_its_place_in_the_period() {
    // 10^30 is a multiple of 20.
    let proof = table("0.05!", 200).proved_period().unwrap();
    assert_eq!((proof.preperiod(), proof.period()), (13, 20));
    for heap in 20..40 {
        assert_eq!(
            proof.value_of_sum(&[format!("10^30+{heap}").parse::<Natural>().unwrap()]),
            proof.value(heap)
        );
    }
}

#[test]
fn a_million_moves_are_listed_and_one_more_is_too_many() {
    let with_moves = |count: usize| {
        let pairs = || (1..1_500).flat_map(|first| (first..1_500).map(move |second| [first, second]));
        GrundyTable::new(from_fn(move |heap: u64| pairs().take(if heap == 1_500 { count } else { 0 })), 1_501)
            .unwrap()
    };
    assert_eq!(with_moves(1_000_000).winning_moves(&[1_500]).unwrap().len(), 1_000_000);
    assert!(matches!(with_moves(1_000_001).winning_moves(&[1_500]), Err(Error::LimitExceeded { .. })));
    assert_eq!(with_moves(1_000_001).winning_move(&[1_500]).unwrap().unwrap().to, [1, 1]);
}

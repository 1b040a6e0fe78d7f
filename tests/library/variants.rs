//! Seeds, expansions, codes by residue, conditions and rules that read values.

use grundy::variants::{ByResidue, ByValue, Seeded, Splits};
use grundy::{
    Error, Family, Finding, GrundyMap, Nimber, Octal, Options, ProvedPeriod, Subtraction, TakeAndBreak,
    Theorem, mex,
};
use proptest::collection::{btree_set, vec};
use proptest::prelude::*;

use super::*;

/// Small sets, large scattered ones and runs, which have three different engines.
fn seeded_sets() -> impl Strategy<Value = (Vec<u64>, Vec<u64>)> {
    let small = || btree_set(1..16_u64, 1..5);
    let sets = prop_oneof![
        small(),
        small(),
        btree_set(1..400_u64, 64..99),
        (1..50_u64, 64..99_u64).prop_map(|(first, len)| (first..first + len).collect())
    ];
    sets.prop_flat_map(|set| {
        let seed = vec(prop_oneof![9 => 0..4_u64, 1 => any::<u64>()], 1..=*set.last().unwrap() as usize);
        (Just(Vec::from_iter(set)), seed)
    })
}

fn with_seed(set: &[u64], seed: &[u64]) -> Seeded {
    Subtraction::new(set.iter().copied()).unwrap().with_seed(seed.iter().copied()).unwrap()
}

fn seeded_by_hand(set: &[u64], seed: &[u64], len: usize) -> Vec<u64> {
    let mut values = seed.to_vec();
    for _ in 0..len {
        values.push(
            mex(set.iter().filter_map(|&taken| Some(values[values.len().checked_sub(taken as usize)?]))).0,
        );
    }
    values.split_off(seed.len())
}

#[test]
fn a_seed_gives_the_same_values_in_a_table_a_map_and_by_hand() {
    check(150, 50, seeded_sets(), |(set, seed)| {
        let (seeded, expected) = (with_seed(&set, &seed), seeded_by_hand(&set, &seed, 3_000));
        let rule = seeded.to_string();
        prop_assert_eq!(&numbers(&table(&rule, 3_000)), &expected);
        prop_assert_eq!(&by_definition(&rule, 3_000), &expected);
        prop_assert_eq!(GrundyMap::new(&seeded).value(&450)?.0, expected[450]);

        let short = table(&rule, 500);
        if let Finding::Proved(pattern, _) = outcome_report(&short).finding {
            let loses: Vec<bool> =
                expected[pattern.preperiod() as usize..].iter().map(|&value| value == 0).collect();
            prop_assert!(
                loses[pattern.period() as usize..]
                    .iter()
                    .eq(&loses[..loses.len() - pattern.period() as usize])
            );
        }
        let Some(period) = short.proved_period() else { return Ok(false) };
        prop_assert_eq!(period.values_in(..3_000)?.to_vec()?, expected);
        Ok(true)
    });
}

/// The sum after a move, without what is known only by its value.
fn known_part(found: &grundy::Move<u64>, sum: &[u64]) -> Vec<u64> {
    [&sum[..found.index], &found.to, &sum[found.index + 1..]].concat()
}

#[test]
fn a_winning_move_may_end_in_the_seed() {
    check(300, 15, (seeded_sets(), vec(0..12_u64, 2)), |((set, seed), sum)| {
        let seeded = with_seed(&set, &seed);
        let table = GrundyTable::new(&seeded, 12)?;
        let moves = table.winning_moves(&sum)?;
        prop_assert_eq!(moves.is_empty(), table.value_of_sum(&sum)? == Nimber::ZERO);
        for found in &moves {
            prop_assert_eq!(table.value_of_sum(&known_part(found, &sum))?, found.to_value);
        }
        let given = |moves: &[grundy::Move<u64>]| {
            moves.iter().filter(|found| found.to_value.0 > 0).cloned().collect::<Vec<_>>()
        };
        prop_assert_eq!(given(&GrundyMap::new(&seeded).winning_moves(&sum)?), given(&moves));
        Ok(!given(&moves).is_empty())
    });
}

#[test]
fn a_seeded_game_streams_where_no_table_fits_and_resumes() {
    let (rule, folder) = ("sub:2,16,61,75,77/seed:1,0,3", tempfile::tempdir().unwrap());
    let (options, path) = (Options::new().memory_limit(8 << 20), folder.path().join("run"));
    let open = || GrundyTable::resume(game(rule), &path, std::time::Duration::MAX, &options).unwrap();
    open().grow_until_periodic(10_000_000, &options).unwrap();
    let mut stream = open();
    stream.grow_until_periodic(30_000_000, &options).unwrap();
    let table = table(rule, 30_000_000);
    assert_eq!(stream.values_in(..30_000_000).unwrap().summary(), table.values().summary());
}

#[test]
fn seeds_are_spelt_swept_and_refused() {
    for spelling in ["sub:2,5/seed:0,1", "S(5, 2) / Seed = [0, 1]", "2,5/seed: 0 1"] {
        assert_eq!(game(spelling), with_seed(&[2, 5], &[0, 1]).into(), "{spelling}");
    }
    let family = "sub:2,3/seed:?,7,?".parse::<Family>().unwrap().map(Result::unwrap);
    assert!(family.eq(["0,7,0", "0,7,1", "1,7,0", "1,7,1"].map(|seed| format!("sub:2,3/seed:{seed}"))));
    for (rule, cause) in [
        ("sub:2,3/seed:0,0,0,0", "too long"),
        ("sub:2,3/seed:", "empty"),
        ("sub:2,3/seed:0,,1", "lacks a value"),
        ("sub:2,3/seed:010", "commas"),
        ("sub:2,3/seed:-1", "the seed's value"),
        ("sub:squares/seed:1", "finite"),
        ("0.77/seed:1", "finite"),
        ("sub:2/seed:1/seed:1", "finite"),
    ] {
        assert!(rule.parse::<Ruleset>().unwrap_err().to_string().contains(cause), "{rule}");
    }
    assert!(
        Subtraction::new([u64::MAX])
            .unwrap()
            .with_seed(std::iter::repeat(0))
            .unwrap_err()
            .to_string()
            .contains("limit")
    );
    assert_eq!(numbers(&table("sub:1,2^64-1/seed:5", 4)), [0, 1, 0, 1]);
}

#[test]
fn the_expansion_has_just_the_moves_that_change_no_value() {
    check(100, 30, (btree_set(1..12_u64, 1..4), vec(0..3_u64, 0..4)), |(set, mut seed)| {
        let set = Vec::from_iter(set);
        seed.truncate(set[set.len() - 1] as usize);
        let rule: Ruleset = if seed.is_empty() {
            Subtraction::new(set.clone())?.into()
        } else {
            with_seed(&set, &seed).into()
        };
        let expansion = ProvedPeriod::find(rule, 1_000)?.unwrap().expansion(&Options::new())?;
        let values = seeded_by_hand(&set, &seed, 400);
        let expected: Vec<u64> = (1..150)
            .filter(|&taken| seeded_by_hand(&[&set[..], &[taken]].concat(), &seed, 400) == values)
            .collect();
        prop_assert_eq!(&expansion.iter().take_while(|&taken| taken < 150).collect::<Vec<_>>(), &expected);
        prop_assert!((0..150).filter(|&taken| expansion.contains(taken)).eq(expected.iter().copied()));
        Ok(!seed.is_empty() && expected.len() > set.len())
    });
    assert!(table("0.77", 200).proved_period().unwrap().expansion(&Options::new()).is_err());
}

#[test]
fn codes_by_residue_have_the_values_and_moves_of_the_definition() {
    let codes = prop_oneof![4 => vec("0\\.[0-37]{1,2}[0-3]?", 2..5), 4 => vec("[04]\\.([0-7]|[4-7]!){1,3}", 1..5), 1 => vec("0\\.[0-9A-F]{1,2}", 2..4)];
    check(500, 80, (codes, vec(0..260_u64, 1..3)), |(codes, sum)| {
        let rule =
            ByResidue::new(codes.iter().map(|code| code.parse::<TakeAndBreak>().unwrap()))?.to_string();
        let (long, short) = (GrundyTable::new(Plain(game(&rule)), 260)?, table(&rule, 100));
        prop_assert!(table(&rule, 260).values().eq(long.values()));
        let Some(period) = short.proved_period() else { return Ok(false) };
        prop_assert!(period.values_in(..260)?.eq(long.values()));
        prop_assert_eq!(period.winning_moves(&sum)?, long.winning_moves(&sum)?);
        prop_assert!(
            period.winning_move(&sum).is_none_or(|found| long.winning_moves(&sum).unwrap().contains(&found))
        );
        Ok(rule.contains(','))
    });
}

#[test]
fn a_heap_moves_by_the_code_of_its_own_residue() {
    let kayles = grundy::from_fn(|heap: u64| {
        let takes = 1..=heap.min(3 - heap % 2);
        takes.flat_map(move |taken| (0..=heap - taken).map(move |part| [part, heap - taken - part]))
    });
    assert_eq!(
        numbers(&table("residue:0.777, 0.77", 3_000)),
        numbers(&GrundyTable::new(kayles, 3_000).unwrap())
    );
    assert_eq!(game("residue:0.7,0.3,0.7,0.3").to_string(), "residue:0.7,0.3");
    assert_eq!(table("residue:0.77", 500).period_report().theorem(), Some(Theorem::GuySmith));
    for (rule, cause) in
        [("residue:0.7,0.[3]", "finite"), ("residue:", "point"), ("residue:0.7,,0.3", "point")]
    {
        assert!(rule.parse::<Ruleset>().unwrap_err().to_string().contains(cause), "{rule}");
    }
    assert!(ByResidue::new(std::iter::repeat("0.0".parse::<Octal>().unwrap())).is_err());
    #[cfg(feature = "serde")]
    assert!(
        table("residue:0.3,0.33", 999)
            .proof()
            .unwrap()
            .certificate(&Options::new())
            .unwrap_err()
            .to_string()
            .contains("no certificate")
    );
}

#[test]
fn grundys_game_by_a_condition_is_the_built_in_one_but_proves_nothing() {
    let split = || "4.0".parse::<Octal>().unwrap();
    let (own, built_in) = (
        GrundyTable::new(Splits::new(split(), |small, large| small < large).unwrap(), 100_000).unwrap(),
        table("4!.0", 100_000),
    );
    assert!(own.values().eq(built_in.values()));
    assert_eq!(own.winning_moves(&[99_999]).unwrap(), built_in.winning_moves(&[99_999]).unwrap());
    assert_eq!(own.values().rare_values(), built_in.values().rare_values());

    let periodic = GrundyTable::new(Splits::new(split(), |_, _| true).unwrap(), 500).unwrap();
    assert!(periodic.observed_period().is_some() && periodic.proved_period().is_none());
    for code in ["0.3", "0.F", "0.[7]"] {
        assert!(Splits::new(code.parse::<TakeAndBreak>().unwrap(), |_, _| true).is_err());
    }
}

#[test]
fn a_callers_game_has_the_rare_values_of_the_built_in_one() {
    for rule in ["0.16", "0.106", "0.1004"] {
        let own = GrundyTable::new(Plain(game(rule)), 3_000).unwrap().values().rare_values();
        assert_eq!(own, table(rule, 3_000).values().rare_values());
        assert!(own.is_some());
    }
}

#[test]
fn blocks_by_their_values_are_blocks_by_their_parts() {
    check(100, 35, btree_set(1..40_u64, 1..12), |lengths| {
        let starts = move |coin: u64| {
            lengths.iter().filter_map(|&len| (coin + 1).checked_sub(len)).collect::<Vec<_>>()
        };
        let by_parts = grundy::from_fn(|coin: u64| {
            starts(coin).into_iter().map(move |first| Vec::from_iter(first..coin))
        });
        let (expected, starts) = (GrundyTable::new(by_parts, 300)?, starts.clone());
        let by_value = ByValue::new(move |coin, earlier| {
            for first in starts(coin) {
                let others = earlier.sum(first..coin);
                earlier.move_to(others);
            }
        });
        let mut table = GrundyTable::new(&by_value, 100)?.clone();
        table.grow(300, &Options::new())?;
        prop_assert!(table.values().eq(expected.values()));
        prop_assert_eq!(Some(GrundyMap::new(&by_value).value(&299)?), expected.get(299));
        let found = table.winning_move(&[299, 150])?;
        prop_assert_eq!(found.is_some(), expected.winning_move(&[299, 150])?.is_some());
        prop_assert!(
            found.as_ref().is_none_or(|found| table.get([150, 299][found.index]) == Some(found.to_value))
        );
        Ok(found.is_some())
    });
}

#[test]
fn values_that_are_given_may_be_of_any_size_and_reading_ahead_is_an_error() {
    let triples = ByValue::new(|heap, earlier| {
        (0..3 * heap).rev().chain([u64::MAX]).for_each(|value| earlier.move_to(Nimber(value)))
    });
    assert_eq!(numbers(&GrundyTable::new(&triples, 5).unwrap()), [0, 3, 6, 9, 12]);
    assert_eq!(GrundyMap::new(triples).value(&4).unwrap(), Nimber(12));
    let ahead = ByValue::new(|heap, earlier| {
        let value = earlier.sum(0..heap + u64::from(heap == 7));
        earlier.move_to(value);
    });
    assert!(matches!(GrundyTable::new(&ahead, 9), Err(Error::MoveDoesNotShrink { heap: 7, part: 7, .. })));
    assert!(GrundyMap::new(ahead).value(&8).is_err());
}

#[test]
#[should_panic(expected = "known only by its value")]
fn a_closure_does_not_drop_a_move_into_a_seed() {
    game("sub:1,2/seed:1,0").moves(&0, &mut |_: &[u64]| ());
}

#[test]
fn a_move_into_a_seed_leaves_no_sum() {
    let found = table("sub:1,2/seed:0,1", 9).winning_move(&[0, 2]).unwrap().unwrap();
    assert_eq!((found.to_value.0, found.to.len()), (1, 0));
    assert!(found.try_apply(&[0, 2]).unwrap_err().to_string().contains("the value 1"));
}

#[test]
fn long_runs_with_a_seed_have_the_values_of_the_definition() {
    check(
        40,
        20,
        "sub:[1-9]\\.\\.[89][0-9](,1[01][0-9]\\.\\.1[6-9]0)?/seed:([0-4],|999,){0,70}[0-2]",
        |rule| {
            let values = by_definition(&rule, 700);
            assert_eq!(numbers(&table(&rule, 700)), values);
            Ok(values[0] > 0)
        },
    );
}

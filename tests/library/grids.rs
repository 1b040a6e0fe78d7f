//! Games on several heaps.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use grundy::grid::{GrundyGrid, MisereOutcomes, Outcomes, Remoteness, Rules};
use grundy::search::Outcome;
use grundy::{Error, GrundyMap, Nimber, Options, from_fn};
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;

/// Hides the rays, so that they run on the definition.
struct Listed(Rules);

impl Game for Listed {
    type Position = [u64; 2];

    fn moves(&self, from: &[u64; 2], moves: &mut impl Moves<[u64; 2]>) {
        self.0.moves(from, moves);
    }
}

fn wythoff() -> Rules {
    Rules::new().ray(1, 0).ray(0, 1).ray(1, 1)
}

fn rules() -> impl Strategy<Value = Rules> {
    let amounts =
        |most: u64| vec((0..most, 0..most).prop_filter("it must shrink", |&pair| pair != (0, 0)), 0..5);
    (amounts(4), amounts(70)).prop_map(|(rays, steps)| {
        let rules = rays.into_iter().fold(Rules::new(), |rules, (first, second)| rules.ray(first, second));
        steps.into_iter().fold(rules, |rules, (first, second)| rules.step(first, second))
    })
}

#[test]
fn rays_and_steps_give_the_values_of_the_definition() {
    let sizes = prop_oneof![[0..200_u64, 0..200], [1..60_u64, 600..1_200], [600..1_200_u64, 1..60]];
    check(90, 20, (rules(), sizes, any::<bool>()), |(rules, size, is_rook)| {
        let rules = if is_rook { rules.ray(1, 0).ray(0, 1) } else { rules };
        let grid = GrundyGrid::new(&rules, size)?;
        prop_assert!(grid.values().eq(GrundyGrid::new(Listed(rules.clone()), size)?.values()));
        // Such values fill a block of the sets.
        Ok(grid.values().any(|value| value > Nimber(600)))
    });
}

#[test]
fn a_grid_has_the_values_and_moves_of_a_map() {
    check(100, 50, (rules(), vec([0..30_u64, 0..20], 1..4), 0..9_u64), |(rules, sum, goal)| {
        let (grid, mut map) = (GrundyGrid::new(&rules, [30, 20])?, GrundyMap::new(&rules));
        prop_assert_eq!(grid.value_of_sum(&sum)?, map.value_of_sum(&sum)?);
        prop_assert_eq!(grid.winning_moves(&sum)?, map.winning_moves(&sum)?);
        prop_assert_eq!(grid.move_to(&sum, Nimber(goal))?, map.move_to(&sum, Nimber(goal))?);
        prop_assert!(grid.zeros().all(|pair| map.value(&pair).unwrap() == Nimber::ZERO));
        Ok(grid.winning_move(&sum)?.is_some())
    });
}

#[test]
fn each_measure_has_the_answers_and_moves_of_the_definition() {
    check(60, 30, (rules(), [0..14_u64, 0..17]), |(rules, from)| {
        let (listed, size, mut map) = (Listed(rules.clone()), [14, 17], GrundyMap::new(&rules));
        let (outcomes, misere) = (Outcomes::new(&rules, size)?, MisereOutcomes::new(&rules, size)?);
        prop_assert!(outcomes.values().eq(Outcomes::new(&listed, size)?.values()));
        prop_assert!(misere.zeros().eq(MisereOutcomes::new(&listed, size)?.zeros()));
        let left = |found: grundy::Move<[u64; 2]>| found.to[0];
        let mut options = BTreeSet::new();
        rules.moves(&from, &mut |parts: &[[u64; 2]]| options.extend(parts.iter().copied()));
        let wins = options.iter().copied().filter(|&rest| misere.get(rest) == Some(Outcome::Previous));
        prop_assert_eq!(
            BTreeSet::from_iter(misere.winning_moves(from)?.into_iter().map(left)),
            wins.collect()
        );

        let remoteness = Remoteness::new(&rules, size)?;
        prop_assert!(remoteness.values().eq(Remoteness::new(&listed, size)?.values()));
        prop_assert_eq!(remoteness.get(from), Some(map.remoteness(&[from])?));
        prop_assert_eq!(remoteness.best_move(from)?, map.best_move(&[from])?);
        prop_assert_eq!(remoteness.winning_moves(from)?, map.winning_moves(&[from])?);
        prop_assert_eq!(outcomes.winning_moves(from)?, map.winning_moves(&[from])?);
        let after_best =
            remoteness.best_move(from)?.map_or(0, |best| remoteness.get(left(best)).unwrap() + 1);
        prop_assert_eq!(remoteness.get(from), Some(after_best));
        Ok(outcomes.winning_move(from)?.is_some())
    });
}

#[test]
fn a_cone_takes_its_base_and_any_multiples_of_its_generators() {
    let amounts = || [0..3_i64, 0..3].prop_filter("it must shrink", |&amounts| amounts != [0, 0]);
    check(100, 30, (amounts(), vec(amounts(), 0..5)), |(base, generators)| {
        let mut taken = BTreeSet::from([base]);
        for _ in 0..20 {
            let more = taken
                .iter()
                .flat_map(|sum| generators.iter().map(|more| [sum[0] + more[0], sum[1] + more[1]]));
            taken.extend(Vec::from_iter(more.filter(|sum| sum[0] <= 9 && sum[1] <= 11)));
        }
        let mut listed = BTreeSet::new();
        let rules = Rules::new().cone(base, generators.clone())?;
        rules.moves(&[9, 11], &mut |parts: &[[u64; 2]]| {
            listed.extend([[9 - parts[0][0] as i64, 11 - parts[0][1] as i64]])
        });
        prop_assert_eq!(listed, taken);
        Ok(generators.len() > 2)
    });
}

#[test]
fn an_edge_changes_no_value_where_moves_add_to_a_heap() {
    let rules = Rules::new().rays([[1, -2, 0], [0, 1, -1], [0, 0, 1]]).unwrap().steps([[2, 1, -3]]).unwrap();
    let (grid, mut map) = (GrundyGrid::new(&rules, [5, 4, 6]).unwrap(), GrundyMap::new(&rules));
    assert_eq!(grid.value_counterexample(|heaps| map.value(heaps).unwrap().0), None);
    assert_eq!(grid.values().len(), 120);
    assert!(grid.zeros().all(|heaps| grid.get(heaps) == Some(Nimber::ZERO)) && grid.get([0, 4, 0]).is_none());
    let sum = [[4, 3, 5], [4, 3, 0], [3, 3, 3]];
    let moves = grid.winning_moves(&sum).unwrap();
    assert_eq!(moves, map.winning_moves(&sum).unwrap());
    assert!(moves.iter().any(|found| grid.get(found.to[0]).is_none()));
    assert!(grid.line(1, [4, 9, 2]).unwrap().eq((0..4).map(|heap| map.value(&[4, heap, 2]).unwrap())));
}

/// Project Euler 260 and 665, and Moore (1910).
#[test]
fn the_families_have_their_known_answers() {
    let three = Rules::wythoff(3).unwrap();
    for (last, known) in [(100, 173_895), (1_000, 167_542_057)] {
        let outcomes = Outcomes::new(three.clone(), [last + 1; 3]).unwrap();
        assert_eq!(outcomes.distinct_zeros().unwrap().flatten().sum::<u64>(), known);
    }
    let (values, remoteness) =
        (GrundyGrid::new(&three, [13; 3]).unwrap(), Remoteness::new(&three, [13; 3]).unwrap());
    assert_eq!((values.get([12; 3]), values.get([3, 5, 7])), (Some(Nimber(9)), Some(Nimber(10))));
    assert_eq!((remoteness.get([12; 3]), remoteness.get([3, 5, 7])), (Some(1), Some(5)));

    let five_rays = Outcomes::new(wythoff().ray(1, 2).ray(2, 1), [1_001; 2]).unwrap();
    let sum_to = |most: u64| {
        five_rays.distinct_zeros().unwrap().map(|[n, m]| n + m).filter(|&sum| sum <= most).sum::<u64>()
    };
    assert_eq!([10, 100, 1_000].map(sum_to), [21, 1_164, 117_002]);

    for touched in 1..=4 {
        let is_lost = |heaps: &Vec<u64>| {
            (0..4).all(|place| heaps.iter().map(|heap| heap >> place & 1).sum::<u64>() % (touched + 1) == 0)
        };
        let moore = Outcomes::new(Rules::moore(5, touched as usize).unwrap(), [12; 5]).unwrap();
        assert_eq!(moore.counterexample(is_lost), None);
        assert_eq!(moore.counterexample(|heaps| is_lost(heaps) || heaps[1] == 7).unwrap(), [0, 7, 0, 0, 0]);
    }
    assert_eq!(
        Outcomes::new(Rules::slow(4, 2..=4).unwrap(), [3; 4]).unwrap().get([0, 1, 2, 2]),
        Some(Outcome::Previous)
    );
    // With over half of the heaps in each move, the game lasts as long as the players like.
    let exact = GrundyGrid::new(Rules::exact(3, 3).unwrap(), [9; 3]).unwrap();
    assert_eq!(exact.value_counterexample(|heaps| *heaps.iter().min().unwrap()), None);
    // Opposite heaps of four in a circle are never taken together.
    let circular = Outcomes::new(Rules::circular(4, 2).unwrap(), [9; 4]).unwrap();
    assert_eq!(circular.counterexample(|heaps| heaps[..2] == heaps[2..]), None);
}

#[test]
fn zeros_that_a_symmetry_maps_to_each_other_are_listed_once() {
    let circle = |shift: usize, sign: usize| Vec::from_iter((0..6).map(|axis| (shift + sign * axis) % 6));
    let dihedral = Vec::from_iter((0..6).flat_map(|shift| [circle(shift, 1), circle(shift, 5)]));
    let two_pairs = Rules::new().rays([vec![1, 0, 0, 0]]).and_then(Rules::symmetric).unwrap();
    let two_pairs = two_pairs.rays([vec![1, 0, 1, 0], vec![0, 1, 0, 1]]).unwrap();
    let square =
        (0..4).flat_map(|shift| [1, 3].map(|sign| (0..4).map(|axis| (shift + sign * axis) % 4).collect()));
    for (rules, size, orders) in [
        (Rules::circular(6, 3).unwrap(), vec![4; 6], dihedral),
        (two_pairs, vec![7; 4], square.collect()),
        (Rules::wythoff(3).unwrap(), vec![9, 12, 9], vec![vec![0, 1, 2], vec![2, 1, 0]]),
    ] {
        let outcomes = Outcomes::new(rules, size).unwrap();
        let least = |heaps: Vec<u64>| {
            orders.iter().map(|order| Vec::from_iter(order.iter().map(|&axis| heaps[axis]))).min()
        };
        let expected = BTreeSet::from_iter(outcomes.zeros().filter_map(least));
        assert!(expected.len() < outcomes.zeros().count());
        assert!(outcomes.distinct_zeros().unwrap().eq(expected));
    }
}

#[test]
fn a_period_is_observed_along_any_axis() {
    let rules = Rules::new().rays([[0, 0, 1]]).unwrap().steps([[1, 0, 0], [2, 0, 0], [0, 3, 0]]).unwrap();
    let grid = GrundyGrid::new(&rules, [40; 3]).unwrap();
    let shown = |axis| grid.observed_period(axis, [1, 0, 0]).map(|found| (found.period(), found.saltus()));
    assert_eq!([0, 1, 2, 3].map(shown), [Some((3, 0)), Some((6, 0)), Some((2, 2)), None]);
    let found = Outcomes::new(&rules, [40; 3]).unwrap().observed_period(2, [1, 0, 0]).unwrap();
    assert_eq!((found.preperiod(), found.period()), (2, 1));
}

/// By the definition, on sorted lists of heaps.
fn lasts(game: &Ruleset, sum: &[u64]) -> u64 {
    let mut options = Vec::new();
    for (index, heap) in sum.iter().enumerate() {
        game.moves(heap, &mut |parts: &[u64]| {
            options.push([&sum[..index], parts, &sum[index + 1..]].concat())
        });
    }
    let all = Vec::from_iter(options.iter().map(|option| lasts(game, option)));
    let best = all.iter().filter(|&moves| moves % 2 == 0).min().or(all.iter().max());
    best.map_or(0, |moves| moves + 1)
}

#[test]
fn tables_and_maps_have_the_remoteness_of_sums() {
    for rule in ["0.77", "0.137", "sub:2,3", "4!.0"] {
        let (table, mut map) = (table(rule, 9), GrundyMap::new(game(rule)));
        let remoteness = table.remoteness(&Options::new()).unwrap();
        assert!(remoteness.values().eq((0..9).map(|heap| lasts(table.game(), &[heap]))), "{rule}");
        let best = remoteness.best_move(8_u64).unwrap().unwrap();
        assert_eq!(remoteness.get(8_u64), Some(lasts(table.game(), &best.to) + 1));
        assert_eq!(map.remoteness(&[3, 5]).unwrap(), lasts(table.game(), &[3, 5]));
        let after = map.best_move(&[3, 5]).unwrap().unwrap().apply(&[3, 5]);
        assert_eq!(lasts(table.game(), &after) + 1, lasts(table.game(), &[3, 5]));
    }
    assert_eq!(GrundyMap::new(game("sub:1")).remoteness(&[100, 200]).unwrap(), 300);
    let seeded = "sub:2/seed:1,1";
    assert!(
        table(seeded, 5).remoteness(&Options::new()).unwrap_err().to_string().contains("only by its value")
    );
    assert!(
        GrundyMap::new(game(seeded)).remoteness(&[4]).unwrap_err().to_string().contains("only by its value")
    );
    assert!(matches!(
        GrundyMap::new(from_fn(|heap: u8| [[heap, 0]])).remoteness(&[1]),
        Err(Error::Cycle { .. })
    ));
    let tight = Options::new().memory_limit(100_000);
    assert!(matches!(table("0.77", 99).remoteness(&tight), Err(Error::OutOfMemory { .. })));
}

#[test]
fn moves_to_sums_have_outcomes_but_no_misere_ones() {
    let outcomes = Outcomes::new(game("0.77"), [40]).unwrap();
    assert!(outcomes.zeros().eq([0]));
    assert_eq!(
        outcomes.winning_move(9_u64).unwrap().map(|found| table("0.77", 9).value_of_sum(&found.to).unwrap()),
        Some(Nimber::ZERO)
    );
    assert!(MisereOutcomes::new(game("0.77"), [9]).unwrap_err().to_string().contains("leaves a sum"));
    assert!(MisereOutcomes::new(game("0.33"), [9]).unwrap().zeros().eq([1, 4, 7]));
}

#[test]
fn bad_rules_and_sizes_are_refused_with_the_cause() {
    let rays = |rays: &[&[i64]]| Rules::new().rays(rays.iter().map(|ray| ray.to_vec()));
    let outcomes =
        |rules: grundy::Result<Rules<Vec<u64>>>, size: &[u64]| Outcomes::new(rules?, size).map(drop);
    for (result, cause) in [
        (outcomes(rays(&[&[1, 0], &[1, 0, 0]]), &[5, 5]), "it is for 3 heap(s), and the game has 2"),
        (outcomes(rays(&[&[1, 0]]), &[5, 5, 5]), "it is for 2 heap(s), and the game has 3"),
        (outcomes(rays(&[&[0, -1]]), &[5, 5]), "must take something"),
        (outcomes(rays(&[&[1, -1], &[-1, 1]]), &[5, 5]), "could cycle"),
        (outcomes(Rules::new().cone(vec![1, 0], [vec![0, 0]]), &[5, 5]), "must take something"),
        (outcomes(Rules::new().cone(vec![1, 0], [vec![1, -1]]), &[5, 5]), "negative amount"),
        (outcomes(Rules::new().cone(vec![1], (1..).map(|take| vec![take])), &[5]), "generators"),
        (outcomes(Rules::new().steps((1..).map(|take| vec![take])), &[5]), "100000"),
        (outcomes(Rules::moore(3, 4), &[5; 3]), "4 of 3 heaps"),
        (outcomes(Rules::wythoff(0), &[]), "of 0 heaps"),
        (outcomes(Rules::circular(usize::MAX, 2), &[5]), "number of heaps"),
        (outcomes(Rules::wythoff(20), &[2; 20]), "100000"),
        (outcomes(Ok(Rules::new()), &[]), "at least one heap"),
        (outcomes(Ok(Rules::new()), &[1; 33]), "number of heaps"),
        (outcomes(Rules::wythoff(2), &[1 << 24; 2]), "number of cells"),
        (outcomes(Rules::wythoff(3), &[1 << 30; 3]), "memory"),
        (outcomes(Rules::wythoff(3), &[2, 5_000_000, 5_000_000]), "memory"),
        (outcomes(rays(&[&[1, i64::MIN]]), &[5, 5]), "number of cells"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    assert!(matches!(
        GrundyMap::new(rays(&[&[1, -2]]).unwrap()).value(&vec![2, u64::MAX - 3]),
        Err(Error::Cycle { .. })
    ));
    assert!(matches!(GrundyGrid::new(game("sub:1,4/upto:6"), [9]), Err(Error::BeyondSet { .. })));
}

#[test]
fn a_grid_is_written_as_an_array_with_an_axis_for_each_heap() {
    let mut file = Vec::new();
    GrundyGrid::new(wythoff(), [2, 300]).unwrap().write_npy(&mut file).unwrap();
    assert!(
        String::from_utf8_lossy(&file[..128])
            .contains("{'descr': '<i8', 'fortran_order': False, 'shape': (2, 300), }")
    );
    assert_eq!(
        (file.len(), [0, 1, 2].map(|column| file[128 + 8 * (300 + column)])),
        (128 + 4_800, [1, 2, 0])
    );
    let mut file = Vec::new();
    Outcomes::new(Rules::<[u64; 32]>::new(), [1; 32]).unwrap().write_npy(&mut file).unwrap();
    assert_eq!((file.len(), file[8], file[191]), (192 + 8, 192 - 10, b'\n'));
}

#[test]
fn wrong_use_is_an_error_that_says_why() {
    for rules in [wythoff().ray(0, 0), wythoff().step(0, 0)] {
        assert!(GrundyGrid::new(&rules, [0, 0]).unwrap_err().to_string().contains("would not shrink"));
        assert!(matches!(GrundyMap::new(rules).value(&[1, 1]), Err(Error::Cycle { .. })));
    }
    assert!(matches!(GrundyGrid::new(wythoff(), [u64::MAX; 2]), Err(Error::OutOfMemory { .. })));
    let tight = Options::new().memory_limit(1_100_000);
    assert!(matches!(
        GrundyGrid::with_options(wythoff(), [1_000; 2], &tight),
        Err(Error::OutOfMemory { .. })
    ));
    let cancels = Options::new().on_progress(|_| ControlFlow::Break(()));
    assert!(matches!(
        GrundyGrid::with_options(wythoff(), [1_000; 2], &cancels),
        Err(Error::Cancelled { .. })
    ));

    let across =
        from_fn(|(first, second): (u32, u32)| first.checked_sub(1).map(|first| [(first, second + 1)]));
    let left = GrundyGrid::new(across, [3, 4]).unwrap_err();
    assert!(matches!(left, Error::MoveLeavesGrid { from, to, .. } if from == [1, 3] && to == [0, 4]));
    assert!(matches!(GrundyGrid::new(across, [1, 1 << 33]), Err(Error::LimitExceeded { .. })));
    let grid = GrundyGrid::new(wythoff().ray(u64::MAX, 1).step(7, u64::MAX), [3, 4]).unwrap();
    assert!(grid.winning_move(&[[3, 0]]).unwrap_err().to_string().contains("beyond the grid of 3 by 4"));
    assert!(grid.row(3).is_none() && grid.observed_row_period(3).is_none() && grid.get([0, 4]).is_none());
    assert_eq!(GrundyGrid::new(wythoff(), [u64::MAX, 0]).unwrap().zeros().count(), 0);
}

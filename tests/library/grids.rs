//! Games on pairs.

use std::ops::ControlFlow;

use grundy::grid::{GrundyGrid, Rules};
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
fn a_grid_is_written_as_a_two_dimensional_array() {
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
    assert!(matches!(
        GrundyGrid::new(across, [3, 4]),
        Err(Error::MoveLeavesGrid { from: [1, 3], to: [0, 4], .. })
    ));
    assert!(matches!(GrundyGrid::new(across, [1, 1 << 33]), Err(Error::LimitExceeded { .. })));
    let grid = GrundyGrid::new(wythoff().ray(u64::MAX, 1).step(7, u64::MAX), [3, 4]).unwrap();
    assert!(grid.winning_move(&[[3, 0]]).unwrap_err().to_string().contains("beyond the grid of 3 by 4"));
    assert!(grid.row(3).is_none() && grid.observed_row_period(3).is_none() && grid.get([0, 4]).is_none());
    assert_eq!(GrundyGrid::new(wythoff(), [u64::MAX, 0]).unwrap().zeros().count(), 0);
}

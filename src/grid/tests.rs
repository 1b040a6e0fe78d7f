//! The engines for cones against a map, at each SIMD level.

use proptest::collection::vec;
use proptest::prelude::*;

use super::layout::{cell_of, count, read_cell};
use super::rules::Rules;
use crate::cells::Cells;
use crate::engine::job::Job;
use crate::engine::lattice::numbers::{self, SHORT_RAY};
use crate::engine::lattice::outcomes::{SMALL_BOX, losing_positions};
use crate::engine::lattice::sets::{BestOptions, ValueSets};
use crate::engine::lattice::slab::MASK_WORDS;
use crate::engine::lattice::{Lattice, extent};
use crate::engine::tests::{check, levels};
use crate::game::{Game, Moves};
use crate::map::GrundyMap;
use crate::number::remoteness::{after_best, rank};
use crate::run::budget::Budget;
use crate::run::workers::Workers;
use crate::spec::cone::{Cone, leading_axis};

/// A game on fewer heaps leaves the last ones empty.
type Heaps = [u64; 5];

/// Where the game has no move, this has one that ends it. So its normal outcomes are the game's misère ones.
struct OneMore<'a>(&'a Rules<Heaps>);

impl Game for OneMore<'_> {
    type Position = Heaps;

    fn moves(&self, from: &Heaps, moves: &mut impl Moves<Heaps>) {
        let mut can_move = false;
        self.0.moves(from, &mut |parts: &[Heaps]| {
            can_move = true;
            moves.to_sum(parts);
        });
        if !can_move {
            moves.to_sum(&[]);
        }
    }
}

fn vector(axes: usize, amounts: impl Strategy<Value = i128>) -> impl Strategy<Value = Vec<i128>> {
    (vec(prop_oneof![Just(0), amounts], axes), 0..axes).prop_map(|(mut vector, axis)| {
        let lead = Some(leading_axis(&vector)).filter(|&lead| lead < vector.len()).unwrap_or(axis);
        vector[lead] = vector[lead].abs().max(1);
        vector.resize(5, 0);
        vector
    })
}

fn cone(axes: usize, most_generators: usize) -> impl Strategy<Value = Cone> {
    let small = move || vector(axes, 1..3_i128);
    prop_oneof![
        3 => small().prop_map(Cone::ray),
        1 => vector(axes, -2..3_i128).prop_map(Cone::ray),
        1 => vector(axes, -2..5_i128).prop_map(Cone::step),
        1 => vector(axes, 1..80_i128).prop_map(Cone::step),
        1 => vector(axes, 1..80_i128).prop_map(Cone::ray),
        3 => (small(), vec(small(), 1..=most_generators)).prop_map(|(base, generators)| Cone::new(base, generators)),
    ]
}

fn games(
    size: impl Strategy<Value = Vec<u64>>,
    most_generators: usize,
) -> impl Strategy<Value = (Vec<u64>, Vec<Cone>)> {
    size.prop_flat_map(move |size| (vec(cone(size.len(), most_generators), 1..6), Just(size))).prop_map(
        |(cones, mut size)| {
            size.resize(5, 1);
            (size, cones)
        },
    )
}

/// Returns what occurred.
fn assert_engines_are_exact((size, cones): (Vec<u64>, Vec<Cone>)) -> Vec<&'static str> {
    let extent = extent(&cones, &size);
    if count(&extent) > 30 * count(&size) {
        return Vec::new();
    }
    let rules = cones.iter().cloned().try_fold(Rules::<Heaps>::new(), Rules::with).unwrap();
    let (mut values, mut misere) = (GrundyMap::new(&rules), GrundyMap::new(OneMore(&rules)));
    let tuples = Vec::from_iter((0..count(&size) as usize).map(|cell| {
        let mut heaps = [0; 5];
        read_cell(cell, &size, &mut heaps);
        (heaps, values.value(&heaps).unwrap().0, misere.value(&heaps).unwrap().0)
    }));

    let lattice = Lattice::new(&cones, &Vec::from_iter(extent.iter().map(|&len| len as usize)));
    let mut remoteness = Vec::new();
    for level in levels() {
        let (mut budget, mut workers, mut watcher) =
            (Budget::default(), Workers::new(1), |_: usize, _: &Cells| Ok(()));
        let mut job = Job::new(&mut budget, &mut workers, &mut watcher);
        job.level = level;
        let [mut found, mut lasts] = [Cells::default(), Cells::default()];
        numbers::fill::<ValueSets>(&lattice, &mut found, &mut job).unwrap();
        numbers::fill::<BestOptions>(&lattice, &mut lasts, &mut job).unwrap();
        let [lost, misere_lost] =
            [false, true].map(|is_misere| losing_positions(&lattice, is_misere, &mut job).unwrap());
        for &(heaps, value, misere_value) in &tuples {
            let cell = cell_of(&heaps, &extent).unwrap();
            assert_eq!(
                (found.get(cell).into(), lost.contains(cell, &mut 0), misere_lost.contains(cell, &mut 0)),
                (value, value == 0, misere_value == 0),
                "{heaps:?} at {level:?}"
            );
        }
        assert!(lost.iter().eq((0..found.len()).filter(|&cell| found.get(cell) == 0)));
        remoteness.push(Vec::from_iter((0..lasts.len()).map(|cell| lasts.get(cell))));
    }
    // The map has each tuple that can be reached, so this checks them all by induction.
    let lasts = |heaps: &Heaps| remoteness[0][cell_of(heaps, &extent).unwrap()];
    for (heaps, _) in &values {
        let mut best = 0;
        rules.moves(heaps, &mut |parts: &[Heaps]| best = best.max(rank(lasts(&parts[0]))));
        assert_eq!(lasts(heaps), after_best(best), "{heaps:?}");
    }
    assert!(remoteness.iter().all(|other| *other == remoteness[0]));

    let lengths = Vec::from_iter(extent.iter().copied().filter(|&len| len > 1));
    let slab = count(lengths.get(1..).unwrap_or(&[])) as usize;
    let times = |vector: &Vec<i128>| {
        vector
            .iter()
            .zip(&extent)
            .filter_map(|(amount, len)| (len - 1).checked_div(amount.unsigned_abs() as u64))
            .min()
    };
    let rays = Vec::from_iter(
        cones.iter().filter(|cone| cone.generators.len() == 1).filter_map(|cone| times(&cone.generators[0])),
    );
    let events = [
        ("beyond the size", extent != size),
        ("several generators", cones.iter().any(|cone| cone.generators.len() > 1)),
        ("five axes", lengths.len() == 5),
        ("one axis", lengths.len() == 1),
        ("a small box", lengths.len() > 2 && slab <= SMALL_BOX),
        ("two levels", lengths.len() > 2 && slab > SMALL_BOX),
        ("three levels", lengths.len() > 3 && count(&lengths[2..]) as usize > SMALL_BOX),
        ("a mask that repeats", lengths.len() > 2 && slab > 2 * 64 * MASK_WORDS),
        (
            "a short ray",
            rays.iter().any(|&short| short > 0 && rays.iter().any(|&long| short * SHORT_RAY as u64 <= long)),
        ),
        ("values in several blocks", tuples.iter().any(|&(_, value, _)| value > 520)),
    ];
    events.into_iter().filter(|&(_, has_occurred)| has_occurred).map(|(event, _)| event).collect()
}

#[test]
fn cones_in_one_to_five_axes_give_the_answers_of_a_map() {
    let sizes = prop_oneof![
        vec(1..300_u64, 1),
        vec(1..30_u64, 2),
        vec(1..12_u64, 3),
        vec(1..7_u64, 4),
        vec(2..5_u64, 5)
    ];
    let wanted = [
        ("beyond the size", 15),
        ("several generators", 100),
        ("five axes", 30),
        ("one axis", 30),
        ("a small box", 50),
    ];
    check(400, &wanted, games(sizes, 4), assert_engines_are_exact);
}

#[test]
fn so_they_do_where_slabs_are_solved_in_turn() {
    let sizes = prop_oneof![
        [2..5_u64, 5..40, 20..40].prop_map(Vec::from),
        [2..4_u64, 2..4, 2..12, 60..140].prop_map(Vec::from),
        [2..4_u64, 2..4, 6..10, 8..11, 8..11].prop_map(Vec::from),
    ];
    check(
        60,
        &[("two levels", 30), ("three levels", 10), ("beyond the size", 5)],
        games(sizes, 2),
        assert_engines_are_exact,
    );
}

#[test]
fn so_they_do_in_long_rows_and_large_slabs() {
    let long =
        prop_oneof![[2..6_u64, 530..800].prop_map(Vec::from), [530..800_u64, 2..6].prop_map(Vec::from)];
    let with_nim = games(long, 1).prop_map(|(size, mut cones)| {
        cones.extend([vec![1, 0, 0, 0, 0], vec![0, 1, 0, 0, 0]].map(Cone::ray));
        (size, cones)
    });
    check(12, &[("a short ray", 6), ("values in several blocks", 6)], with_nim, assert_engines_are_exact);

    let steps = vec(vector(3, -2..4_i128).prop_map(Cone::step), 2..6);
    let large = ((185..200_u64, 185..200_u64), steps)
        .prop_map(|((rows, columns), steps)| (vec![3, rows, columns, 1, 1], steps));
    check(8, &[("a mask that repeats", 6)], large, assert_engines_are_exact);
}

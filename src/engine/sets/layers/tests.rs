//! Layers against the generic engine, with any modulus, and with tiles and blocks so small that there are many.

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::engine::tests::{by_definition, check, levels};
use crate::games::Subtraction;
use crate::run::workers::Workers;

#[test]
fn values_and_zeros_are_those_of_the_generic_engine_under_any_modulus() {
    let squares = (20..150_u64).prop_map(|roots| (1..roots).map(|root| root * root).collect());
    let sets = prop_oneof![squares, btree_set(1..20_000_u64, 20..150), btree_set(1..300_u64, 1..250)];
    let sizes = (
        vec(prop_oneof![1..14_usize, 60..70_usize], 3),
        prop_oneof![1..3_000_usize, Just(ROWS)],
        1..70_usize,
    );
    let cases = (sets, 1..40_000_usize, sizes, select(levels()), select(&[1, 3][..]));
    let wanted = [("dense", 30), ("sparse", 30), ("blocks", 5), ("looked back", 20), ("columns", 30)];
    check(150, &wanted, cases, |(set, len, (moduli, rows, granules), level, threads)| {
        let game = Subtraction::new(set).unwrap();
        let expected = by_definition(&game.clone().into(), len);
        let block = GRANULE * granules.pow(2).div_ceil(64);
        let engine = || Layers { rows, block, next_choice: usize::MAX, ..Layers::new(game.0.members()) };
        let (mut budget, mut workers, mut watcher) =
            (Budget::default(), Workers::eager(threads), |_: usize, _: &Cells| Ok(()));
        let mut job = Job::new(&mut budget, &mut workers, &mut watcher);
        job.level = level;

        let (mut layers, mut cells, mut events) = (engine(), Cells::default(), Vec::new());
        for (thirds, &modulus) in (1..).zip(&moduli) {
            layers.relist(modulus, job.budget).unwrap();
            let listed = layers.listed;
            layers.grow(&mut cells, len * thirds / 3, &mut job).unwrap();
            events.extend((layers.listed < cells.len()).then_some("looked back"));
            if layers.listed > listed {
                let tile = layers.tile(cells.len()..len + 1, job.budget).unwrap();
                let far = Far::new(&tile, &layers.classes, block, &layers.spare, level);
                for column in layers.layers.iter().flat_map(|layer| &layer.columns) {
                    events.push(if far.is_dense(column) { "dense" } else { "sparse" });
                    events.extend((far.is_dense(column) && far.sources.len() > block).then_some("blocks"));
                }
                events.extend((modulus > 1).then_some("columns"));
            }
        }
        assert!((0..len).map(|heap| cells.get(heap)).eq(expected.iter().copied()));

        let zeros = Layers { modulus: moduli[0], ..engine() }.zeros(|_| len, &mut job).unwrap();
        let expected: Vec<u64> = (0..len as u64).filter(|&heap| expected[heap as usize] == 0).collect();
        assert_eq!((zeros.last(), zeros.iter().collect()), (expected.last().copied(), expected));
        events
    });
}

#[test]
fn the_residues_of_the_squares_layers_are_found() {
    let (mut engine, mut cells) = (Layers::new(Subtraction::squares().0.members()), Cells::default());
    let (mut budget, mut workers) = (Budget::default(), Workers::new(1));
    engine.grow(&mut cells, 1 << 21, &mut Job::new(&mut budget, &mut workers, &mut |_, _| Ok(()))).unwrap();
    assert_eq!(engine.modulus, 5);
    for heap in (0..cells.len()).step_by(997) {
        let options: Vec<u32> = (1..=heap.isqrt()).map(|root| cells.get(heap - root * root)).collect();
        assert_eq!((0..).find(|value| !options.contains(value)), Some(cells.get(heap)));
    }
}

use std::cell::Cell;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use grundy::{Error, Nimber, Options, SubtractionSequence, Zeros, from_fn};
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_table_is_the_same_however_it_is_grown(rule in "[04]\\.[0-7]{1,2}|(sub|allbut):[1-9],1[0-9]|nondivisor", lens in vec(0..2_500_u64, 1..5)) {
        let mut table = GrundyTable::empty(game(&rule));
        for (step, &len) in lens.iter().enumerate() {
            if step % 2 == 1 {
                table.grow_until_periodic(len / 2, &Options::new())?;
            }
            table.grow(len, &Options::new())?;
        }
        prop_assert_eq!(numbers(&table), by_definition(&rule, lens.into_iter().max().unwrap()));
    }
}

#[test]
fn cells_widen_to_32_bits() {
    let nim = table("nim", 70_000);
    assert!(nim.values().eq((0..70_000).map(Nimber)));
}

#[test]
fn every_position_type_works() {
    let narrow = GrundyTable::new(from_fn(|heap: u32| (0..heap).map(|rest| [rest])), 300).unwrap();
    let native = GrundyTable::new(from_fn(|heap: usize| (0..heap).map(|rest| [rest])), 300).unwrap();
    assert_eq!((narrow.get(299), native.get(299)), (Some(Nimber(299)), Some(Nimber(299))));
    assert!(matches!(narrow.clone().grow((1 << 32) + 1, &Options::new()), Err(Error::LimitExceeded { .. })));
}

#[test]
fn a_move_that_does_not_shrink_names_its_heap() {
    let mut table = GrundyTable::empty(from_fn(|heap: u64| (heap == 7).then_some([3, 7])));
    assert!(matches!(
        table.grow(10, &Options::new()),
        Err(Error::MoveDoesNotShrink { heap: 7, part: 7, .. })
    ));
    assert_eq!(table.len(), 7);
}

#[test]
fn a_sequence_must_increase() {
    for terms in [vec![1, 5, 5], vec![0, 1], vec![3, 2]] {
        assert!(matches!(
            GrundyTable::new(SubtractionSequence::new(terms), 99),
            Err(Error::InvalidRule { .. })
        ));
    }
    let own = GrundyTable::new(SubtractionSequence::new((1..).map(|root| root * root)), 3_000).unwrap();
    assert_eq!(numbers(&own), by_definition("sub:squares", 3_000));
}

#[test]
fn a_table_that_cannot_fit_is_refused_before_any_work() {
    for rule in
        ["0.6", "0.77", "sub:squares", "sub:primes", "sub:1,2", "nondivisor", "nontotient", "0.3F", "nim"]
    {
        for (len, options) in [(u64::MAX, Options::new()), (1 << 30, Options::new().memory_limit(1 << 20))] {
            let mut table = GrundyTable::empty(game(rule));
            assert!(matches!(table.grow(len, &options), Err(Error::OutOfMemory { .. })), "{rule}");
            assert!(table.is_empty());
        }
    }
    assert!(matches!(
        Zeros::new(game("sub:squares"), u64::MAX, &Options::new()),
        Err(Error::OutOfMemory { .. })
    ));
}

#[test]
fn a_refusal_by_the_allocator_is_an_error() {
    let outcome =
        GrundyTable::empty(game("sub:squares")).grow(1 << 60, &Options::new().memory_limit(u64::MAX));
    assert!(matches!(outcome, Err(Error::OutOfMemory { limit: None, .. })));
}

#[test]
fn running_out_of_memory_on_the_way_leaves_a_prefix() {
    let mut table = GrundyTable::empty(game("0.3F"));
    assert!(matches!(table.grow(400, &Options::new().memory_limit(20_000)), Err(Error::OutOfMemory { .. })));
    assert!(!table.is_empty());
    table.grow(400, &Options::new()).unwrap();
    assert_eq!(numbers(&table), by_definition("0.3F", 400));
}

#[test]
fn members_near_the_end_of_u64_do_not_wrap() {
    let huge = u64::MAX;
    assert_eq!(numbers(&table(&format!("sub:1,{huge}"), 2_000)), by_definition("sub:1", 2_000));
    assert_eq!(numbers(&table(&format!("allbut:{huge}"), 2_000)), by_definition("nim", 2_000));
    assert!(table(&format!("sub:1,{huge}"), 2_000).proved_period().is_none());
    assert!(table(&format!("allbut:{huge}"), 2_000).proof().is_none());
}

#[test]
fn a_callback_that_cancels_or_panics_leaves_a_prefix() {
    for (rule, len) in [
        ("0.6", 20_000),
        ("sub:squares", 60_000),
        ("nondivisor", 99_000),
        ("sub:primes", 99_000),
        ("0.F6", 600),
    ] {
        let mut grown = GrundyTable::empty(game(rule));
        let outcome = grown.grow(len, &Options::new().on_progress(|_| ControlFlow::Break(())));
        assert!(
            matches!(outcome, Err(Error::Cancelled { done, .. }) if done == grown.len() && done < len),
            "{rule}"
        );
        let panics = Options::new().on_progress(|_| panic!("a caller's fault"));
        assert!(catch_unwind(AssertUnwindSafe(|| grown.grow(len, &panics))).is_err());
        grown.grow(len, &Options::new()).unwrap();
        assert_eq!(numbers(&grown), numbers(&table(rule, len)), "{rule}");
    }
}

#[test]
fn a_game_that_panics_leaves_a_prefix() {
    let is_broken = Cell::new(true);
    let nim = from_fn(|heap: u64| {
        (0..heap).map(|rest| [rest]).inspect(|&[rest]| assert!(rest < 300 || !is_broken.get()))
    });
    let mut table = GrundyTable::empty(nim);
    assert!(catch_unwind(AssertUnwindSafe(|| table.grow(400, &Options::new()))).is_err());
    assert!(table.values().eq((0..301).map(Nimber)));
    is_broken.set(false);
    table.grow(400, &Options::new()).unwrap();
    assert!(table.values().eq((0..400).map(Nimber)));
}

#[test]
fn too_many_threads_are_refused() {
    let message = table("0.6", 0).grow(9, &Options::new().threads(4_097)).unwrap_err().to_string();
    assert!(message.contains("4096"));
}

//! A heap with a state.

use grundy::grid::HeapWithState;
use grundy::{Error, GrundyMap, Natural, Nimber, Options};
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;

fn not_what_was_just_taken() -> HeapWithState {
    let moves = (0..=6).flat_map(|last| (1..=6).map(move |take| (last, take, take)));
    HeapWithState::new(moves.filter(|&(last, take, _)| take != last)).unwrap()
}

#[test]
fn a_proved_period_is_the_least_and_gives_the_values_and_moves_of_a_map() {
    let moves = vec((0..4_u64, 0..8_u64, 0..4_u64), 0..14);
    check(200, 50, moves, |mut moves| {
        moves.retain(|&(state, take, next)| take > 0 || next < state);
        let game = HeapWithState::new(moves)?;
        let (proof, mut map) = (game.prove_period(100_000, &Options::new())?.unwrap(), GrundyMap::new(&game));
        let (preperiod, period) = (proof.preperiod(), proof.period());
        let (len, mut least) = (3 * (preperiod + period) + 20, (0, 1));
        for state in 0..game.states() {
            let values = Vec::from_iter((0..len).map(|heap| map.value(&[heap, state]).unwrap()));
            prop_assert!((0..len).all(|heap| proof.value(heap, state).unwrap() == values[heap as usize]));
            let holds =
                |from: u64, by: u64| values[from as usize..].starts_with(&values[(from + by) as usize..]);
            let own = (1..).find(|&by| holds(preperiod, by)).unwrap();
            let from = (0..).find(|&from| holds(from, own)).unwrap();
            prop_assert_eq!(proof.period_of(state)?, (from, own));
            least = (from.max(least.0), num_integer::lcm(own, least.1));
            for heap in [3, len] {
                let moves = map
                    .winning_moves(&[[heap, state]])?
                    .into_iter()
                    .map(|found| (heap - found.to[0][0], found.to[0][1]));
                prop_assert_eq!(proof.winning_moves(heap, state)?, Vec::from_iter(moves));
            }
        }
        prop_assert_eq!((preperiod, period), least);
        Ok(preperiod > 0 && period > 1)
    });
}

#[test]
fn not_taking_what_was_just_taken_has_period_28() {
    let proof = not_what_was_just_taken().prove_period(1_000, &Options::new()).unwrap().unwrap();
    assert_eq!(proof.period(), 28);
    // 10^100 is 4 modulo 28.
    let (huge, small) = ("1e100".parse::<Natural>().unwrap(), 28 * 100 + 4);
    assert_eq!(proof.value(&huge, 2).unwrap(), proof.value(small, 2).unwrap());
    assert_eq!(proof.winning_moves(&huge, 2).unwrap(), proof.winning_moves(small, 2).unwrap());
    assert_eq!(proof.value(0, 6).unwrap(), Nimber::ZERO);
    assert!(proof.value(0, 7).unwrap_err().to_string().contains("no state 7"));
}

#[test]
fn too_few_heaps_prove_nothing_and_bad_rules_are_refused() {
    let options = Options::new();
    assert_eq!(not_what_was_just_taken().prove_period(30, &options).unwrap(), None);
    let far = HeapWithState::new([(0, 1, 0), (0, 1 << 50, 0)]).unwrap();
    assert_eq!(far.prove_period(1_000, &options).unwrap(), None);
    assert!(matches!(far.prove_period(u64::MAX, &options), Err(Error::OutOfMemory { .. })));
    assert!(HeapWithState::new([(1, 0, 1)]).unwrap_err().to_string().contains("could cycle"));
    assert!(matches!(HeapWithState::new([(0, 1, u64::MAX)]), Err(Error::LimitExceeded { .. })));
    assert!(matches!(HeapWithState::new((1..).map(|take| (0, take, 0))), Err(Error::LimitExceeded { .. })));
}

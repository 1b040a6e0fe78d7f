//! Misère play. The search is checked against Nim and a plain recursion, and all else against the search and against
//! Plambeck and Siegel's conditions.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;

use grundy::misere::{Element, Genera, Genus, Limit, Limits, Outcome, Quotient, Search, Status};
use grundy::{Error, Natural, Options, Sweep, from_fn};
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;

const RULES: &str = "[04]\\.[0-7]{1,4}|[04]\\.[0-7]{2,3}|(0|4!)\\.([0-3]|[4-7]!){1,3}|0\\.[0-9A-F]{2}|0\\.[0-7]?\\[[0-3]{2}\\]|\
                     sub:[1-9](,1?[1-9]){0,3}|residue:0\\.[1-7]{2},0\\.[1-7]|allbut:[1-5]|sub:squares|nondivisor";

fn quotient(rule: &str, len: u64) -> Quotient<Ruleset> {
    Quotient::solve(game(rule), len, &Options::new()).unwrap()
}

fn small_quotient(rule: &str, len: u64) -> Quotient<Ruleset> {
    Quotient::solve_within(game(rule), len, Limits::new().row(24).nodes(20_000), &Options::new()).unwrap()
}

fn options(game: &Ruleset, heap: u64) -> Vec<Vec<u64>> {
    let mut options = Vec::new();
    game.moves(&heap, &mut |parts: &[u64]| options.push(parts.to_vec()));
    options
}

/// With so many nim-heaps of size 1 and of size 2.
fn misere_value(
    game: &Ruleset,
    position: (Vec<u64>, [u64; 2]),
    known: &mut HashMap<(Vec<u64>, [u64; 2]), u64>,
) -> u64 {
    if let Some(&value) = known.get(&position) {
        return value;
    }
    let (sum, [ones, twos]) = position.clone();
    let mut after = Vec::new();
    after.extend((ones > 0).then(|| (sum.clone(), [ones - 1, twos])));
    after.extend((0..2).filter(|_| twos > 0).map(|left| (sum.clone(), [ones + left, twos - 1])));
    for (index, parts) in (0..sum.len())
        .flat_map(|index| options(game, sum[index]).into_iter().map(move |parts| (index, parts)))
    {
        let mut sum = [&sum[..index], &parts, &sum[index + 1..]].concat();
        sum.sort();
        after.push((sum, [ones, twos]));
    }
    let values: Vec<u64> = after.into_iter().map(|option| misere_value(game, option, known)).collect();
    *known.entry(position).or_insert(if values.is_empty() { 1 } else { grundy::mex(values).0 })
}

#[test]
fn the_search_plays_nim_as_bouton_does() {
    let mut search = Search::new(game("nim"));
    check(400, 15, vec(0..6_u64, 0..5), |sum| {
        let expected =
            sum.iter().fold(0, |total, heap| total ^ heap) == u64::from(sum.iter().all(|&heap| heap < 2));
        prop_assert_eq!(Search::new(game("nim")).outcome(&sum)? == Outcome::Previous, expected);
        Ok(expected)
    });
    assert_eq!((search.outcome(&[0]).unwrap(), search.winning_move(&[0]).unwrap()), (Outcome::Next, None));
}

#[test]
fn a_search_takes_any_positions_and_any_depth_and_finds_a_cycle() {
    let mut chain =
        Search::new(from_fn(|(name, left): (char, u32)| left.checked_sub(1).map(|left| [(name, left)])));
    assert_eq!(chain.outcome(&[('a', 200_001)]).unwrap(), Outcome::Previous);
    assert!(matches!(
        Search::new(from_fn(|state: u8| [[(state + 1) % 3]])).outcome(&[0]),
        Err(Error::Cycle { moves: 3, .. })
    ));
    let outcome = Search::with_options(game("0.07"), &Options::new().memory_limit(100_000)).outcome(&[80]);
    assert!(matches!(outcome, Err(Error::OutOfMemory { .. })));
}

#[test]
fn a_genus_has_the_values_of_the_definition() {
    check(250, 20, (RULES, 4..14_u64), |(rule, heap)| {
        let genera = Genera::new(game(&rule), heap + 1, &Options::new())?;
        let (genus, mut known) = (genera.get(heap).unwrap(), HashMap::new());
        for twos in 0..7 {
            prop_assert_eq!(
                genus.with_twos(twos),
                misere_value(&game(&rule), (vec![heap], [0, twos]), &mut known)
            );
        }
        prop_assert_eq!(Some(genus.normal_value()), table(&rule, heap + 1).get(heap));
        prop_assert_eq!(
            genus.misere_value() == 0,
            Search::new(game(&rule)).outcome(&[heap])? == Outcome::Previous
        );
        prop_assert_eq!(&genus.to_string().parse::<Genus>()?, genus);
        Ok(genera.is_tame(heap) == Some(false))
    });
}

#[test]
fn tame_heaps_add_as_in_nim() {
    check(200, 80, (RULES, vec(0..12_u64, 2..4)), |(rule, mut sum)| {
        let genera = Genera::new(game(&rule), 12, &Options::new())?;
        sum.retain(|&heap| genera.is_tame(heap) == Some(true));
        let pairs = || {
            sum.iter()
                .map(|&heap| genera.get(heap).unwrap())
                .map(|genus| (genus.normal_value().0, genus.misere_value()))
        };
        let is_fickle = pairs().all(|(normal, misere)| normal != misere);
        let is_lost = pairs().fold(0, |total, (normal, _)| total ^ normal) == u64::from(is_fickle);
        prop_assert_eq!(Search::new(game(&rule)).outcome(&sum)? == Outcome::Previous, is_lost);
        Ok(sum.len() > 1)
    });
}

#[test]
fn genera_are_those_of_cgsuite_and_are_spelt_both_ways() {
    for (rule, heap, expected) in [
        ("0.77", 0, "0^120"),
        ("0.77", 9, "4^046"),
        ("0.07", 10, "3^1431"),
        ("0.312", 4, "2^1420"),
        ("4!.0", 80, "5^64746"),
        ("nim", 10, "10^(10,8)"),
    ] {
        assert_eq!(
            Genera::new(game(rule), heap + 1, &Options::new()).unwrap().get(heap).unwrap().to_string(),
            expected
        );
    }
    assert_eq!(" 6^( 1, 9,10,8,10 )".parse::<Genus>().unwrap().to_string(), "6^(1,9,10,8)");
    assert_eq!("3^{1431}".parse::<Genus>().unwrap().to_string(), "3^1431");
    for text in ["", "3", "3^1", "^12", "3^1x", "3^(1,)", "-1^12"] {
        assert!(text.parse::<Genus>().unwrap_err().to_string().contains("not a genus"), "{text}");
    }
    // Its forms are as deep as its heaps.
    assert_eq!(Genera::new(game("sub:1,3,4"), 100_000, &Options::new()).unwrap().is_tame(99_999), Some(true));
}

fn class<'a>(quotient: &'a Quotient<Ruleset>, sum: &[u64]) -> Element<'a> {
    sum.iter()
        .fold(quotient.elements().next().unwrap(), |product, &heap| product * quotient.pretend(heap).unwrap())
}

/// The two conditions, for heaps below `len`; and that the monoid is generated by them, and reduced.
fn assert_is_the_quotient(quotient: &Quotient<Ruleset>, len: u64) {
    let elements: Vec<Element<'_>> = quotient.elements().collect();
    let numbers: HashMap<Element<'_>, usize> = elements.iter().copied().zip(0..).collect();
    let products: Vec<Vec<usize>> =
        elements.iter().map(|&x| elements.iter().map(|&y| numbers[&(x * y)]).collect()).collect();
    let is_lost = |x: usize| elements[x].outcome() == Outcome::Previous;
    let rows: BTreeSet<Vec<bool>> =
        products.iter().map(|row| row.iter().map(|&x| is_lost(x)).collect()).collect();
    assert!(rows.len() == elements.len() && !is_lost(0));

    let heap = |heap: u64| {
        let options = options(quotient.game(), heap);
        (
            numbers[&class(quotient, &[heap])],
            options.iter().map(|parts| numbers[&class(quotient, parts)]).collect(),
        )
    };
    let heaps: BTreeSet<(usize, BTreeSet<usize>)> = (0..len).map(heap).collect();
    for (x, options) in &heaps {
        assert!(!options.is_empty() || *x == 0);
        assert!(
            options
                .iter()
                .all(|&y| (0..elements.len()).all(|z| !is_lost(products[*x][z]) || !is_lost(products[y][z])))
        );
    }

    // For each class, the least sets of option classes that its sums with moves have.
    let heaps: Vec<_> = heaps.into_iter().filter(|(_, options)| !options.is_empty()).collect();
    let (mut least, mut queue) = (
        vec![Vec::<BTreeSet<usize>>::new(); elements.len()],
        std::collections::VecDeque::from(heaps.clone()),
    );
    while let Some((x, options)) = queue.pop_front() {
        if least[x].iter().any(|known| known.is_subset(&options)) {
            continue;
        }
        assert!(is_lost(x) || options.iter().any(|&y| is_lost(y)), "{:?} has no winning move", elements[x]);
        for (heap, moves) in &heaps {
            let moved =
                options.iter().map(|&y| products[y][*heap]).chain(moves.iter().map(|&y| products[x][y]));
            queue.push_back((products[x][*heap], moved.collect()));
        }
        least[x].push(options);
    }
    assert!(least[1..].iter().all(|sets| !sets.is_empty()));
}

#[test]
fn every_quotient_meets_the_conditions_of_plambeck_and_siegel() {
    let wild = Cell::new(0);
    check(400, 80, (RULES, 1..90_u64), |(rule, len)| {
        let mut quotient = small_quotient(&rule, len);
        if let Some(&(heap, _)) = quotient.growth().iter().find(|&&(_, order)| order > 90) {
            quotient = small_quotient(&rule, heap);
        }
        let is_solved = matches!(quotient.status(), Status::Solved { .. });
        assert_is_the_quotient(
            &quotient,
            if is_solved { 2 * quotient.heaps() + 9 } else { quotient.heaps() },
        );
        // Tame quotients have the orders 1, 2, 6, 10, 18, ….
        wild.set(wild.get() + u32::from(quotient.order() > 2 && !(quotient.order() - 2).is_power_of_two()));
        Ok(is_solved)
    });
    assert!(wild.get() > 60, "{wild:?}");
}

fn listed(moves: Vec<grundy::Move<u64>>) -> BTreeSet<(usize, Vec<u64>)> {
    moves
        .into_iter()
        .map(|found| (found.index, found.to.into_iter().filter(|&part| part > 0).collect()))
        .collect()
}

#[test]
fn a_quotient_gives_the_outcomes_and_moves_of_the_search() {
    let beyond = Cell::new(0);
    check(
        400,
        150,
        (RULES, prop_oneof![vec(0..11_u64, 0..6), vec(0..20_u64, 2), vec(20..32_u64, 1)]),
        |(rule, sum)| {
            let (quotient, mut search) = (small_quotient(&rule, 32), Search::new(game(&rule)));
            let Ok(outcome) = quotient.outcome(&sum) else { return Ok(false) };
            let (all, one) =
                (listed(search.winning_moves(&sum)?), listed(Vec::from_iter(quotient.winning_move(&sum)?)));
            prop_assert_eq!(outcome, search.outcome(&sum)?);
            prop_assert_eq!(&listed(quotient.winning_moves(&sum)?), &all);
            prop_assert!(one.len() == all.len().min(1) && one.is_subset(&all));
            beyond.set(beyond.get() + u32::from(sum.iter().any(|&heap| heap > quotient.heaps())));
            Ok(!all.is_empty())
        },
    );
    assert!(beyond.get() > 30, "{beyond:?}");
}

#[test]
fn the_relations_hold_and_leave_one_word_for_each_element() {
    check(100, 40, (RULES, 1..30_u64), |(rule, len)| {
        let quotient = small_quotient(&rule, len);
        let named: HashMap<String, Element<'_>> =
            quotient.elements().map(|element| (element.to_string(), element)).collect();
        let presentation = quotient.presentation();
        let (generators, relations) = presentation.trim_matches(['<', '>']).split_once(" | ").unwrap();
        let generators: Vec<&str> = generators.split_terminator(',').collect();
        prop_assume!(generators.len() <= 26);
        let exponent = |word: &str, generator: &str| {
            let digits = |rest: &str| rest.strip_prefix('^')?.split(char::is_alphabetic).next()?.parse().ok();
            word.split_once(generator).map_or(0, |(_, rest)| digits(rest).unwrap_or(1_usize))
        };
        let exponents =
            |word: &str| generators.iter().map(|generator| exponent(word, generator)).collect::<Vec<_>>();
        let mut reducible = Vec::new();
        for (left, right) in
            relations.split_terminator(", ").map(|relation| relation.split_once('=').unwrap())
        {
            let letters = generators
                .iter()
                .zip(exponents(left))
                .flat_map(|(&generator, times)| vec![named[generator]; times]);
            prop_assert_eq!(letters.fold(named["1"], std::ops::Mul::mul), named[right]);
            prop_assert!(exponents(right).iter().rev().lt(exponents(left).iter().rev()));
            reducible.push(exponents(left));
        }
        let (mut words, mut fresh) = (BTreeSet::new(), vec![exponents("1")]);
        while let Some(word) = fresh.pop().filter(|_| words.len() <= named.len()) {
            if !reducible.iter().any(|left| left.iter().zip(&word).all(|(least, own)| least <= own))
                && words.insert(word.clone())
            {
                fresh.extend(
                    (0..word.len())
                        .map(|place| [&word[..place], &[word[place] + 1], &word[place + 1..]].concat()),
                );
            }
        }
        prop_assert_eq!(words.len() as u64, quotient.order());
        Ok(generators.len() > 2)
    });
}

#[test]
fn solved_games_have_the_quotients_of_misere_solver() {
    for (rule, order, p_size, pattern) in [
        ("0.77", 40, 9, (71, 12)),
        ("0.15", 42, 12, (66, 10)),
        ("0.3171", 226, 48, (34, 12)),
        ("0.644", 172, 7, (3_256, 442)),
        ("sub:1,3,4", 6, 2, (0, 7)),
    ] {
        let found = quotient(rule, 10_000).overview();
        assert_eq!((found.order, found.p_size), (order, p_size), "{rule}");
        assert!(
            matches!(found.status, Status::Solved { preperiod, period, .. } if (preperiod, period) == pattern),
            "{rule}"
        );
        assert_eq!(
            (quotient(rule, found.heaps).overview(), quotient(rule, found.heaps - 1).status()),
            (found, Status::Partial)
        );
    }
}

#[test]
fn a_solved_game_has_moves_for_heaps_of_any_size() {
    let kayles = quotient("0.77", 1_000);
    for small in 0..40 {
        let sum: [Natural; 2] = ["7^300".parse().unwrap(), small.into()];
        let after =
            kayles.winning_move(&sum).unwrap().map(|found| kayles.outcome(&found.apply(&sum)).unwrap());
        assert_eq!(after, (kayles.outcome(&sum).unwrap() == Outcome::Next).then_some(Outcome::Previous));
    }
    assert!(matches!(kayles.winning_moves(&[u64::MAX]), Err(Error::LimitExceeded { .. })));
}

#[test]
fn a_limit_leaves_the_last_finished_quotient() {
    // Plambeck and Siegel's orders.
    let dawson = quotient("0.07", 41);
    assert_eq!((dawson.status(), dawson.heaps()), (Status::Limit(Limit::Row), 34));
    let order_at = |last: u64| dawson.growth().iter().rfind(|&&(heap, _)| heap <= last).unwrap().1;
    assert_eq!([24, 26, 30, 31, 33].map(order_at), [24, 144, 360, 520, 638]);
    assert!(matches!(dawson.outcome(&[34]), Err(Error::BeyondTable { heap: 34, len: 34, .. })));

    for (limits, options, limit) in [
        (Limits::new().row(3), Options::new(), Limit::Row),
        (Limits::new().nodes(3_000), Options::new(), Limit::Nodes),
        (Limits::new(), Options::new().memory_limit(200_000), Limit::Memory),
    ] {
        let cut = Quotient::solve_within(game("0.07"), 34, limits, &options).unwrap();
        assert_eq!(
            (cut.status(), cut.presentation()),
            (Status::Limit(limit), quotient("0.07", cut.heaps()).presentation())
        );
        assert_is_the_quotient(&cut, cut.heaps());
    }
    let cancels = Options::new().on_progress(|_| ControlFlow::Break(()));
    assert!(matches!(Quotient::solve(game("0.07"), 34, &cancels), Err(Error::Cancelled { .. })));
    assert!(matches!(Genera::new(game("0.07"), 34, &cancels), Err(Error::Cancelled { .. })));
}

#[test]
fn a_callers_game_has_a_quotient_but_is_not_solved() {
    let own = Quotient::solve(Plain(game("0.77")), 300, &Options::new()).unwrap();
    assert_eq!((own.status(), own.presentation()), (Status::Partial, quotient("0.77", 300).presentation()));
    // Coin 0 of Turning Turtles has a move.
    let turtles =
        from_fn(|coin: u32| (0..=coin).map(move |other| Vec::from_iter((other < coin).then_some(other))));
    let turtles = Quotient::solve(turtles, 4, &Options::new()).unwrap();
    assert_eq!((turtles.order(), turtles.winning_move(&[3]).unwrap().unwrap().to), (10, vec![0]));

    let stuck = from_fn(|heap: u64| (heap == 5).then_some([heap]));
    assert!(matches!(
        Quotient::solve(stuck, 9, &Options::new()),
        Err(Error::MoveDoesNotShrink { heap: 5, .. })
    ));
    let seeded = game("sub:2,3/seed:0");
    let errors = [
        Quotient::solve(&seeded, 9, &Options::new()).err(),
        Genera::new(&seeded, 9, &Options::new()).err(),
        Search::new(&seeded).outcome(&[3]).err(),
    ];
    assert!(
        errors
            .iter()
            .all(|error| error.as_ref().is_some_and(|error| error.to_string().contains("only by its value")))
    );
}

#[test]
fn a_sweep_has_each_games_overview() {
    let mut records = Vec::new();
    let receive = |record: grundy::misere::Record| {
        records.push(record.overview.ok());
        ControlFlow::Continue(())
    };
    Sweep::new(["Kayles", "1.7", "0.07"].into_iter().collect(), 200)
        .run_misere(Limits::new(), &Options::new(), receive)
        .unwrap();
    assert_eq!(
        records,
        [Some(quotient("0.77", 200).overview()), None, Some(quotient("0.07", 200).overview())]
    );
}

#[test]
fn the_deepest_recursion_fits_a_small_stack() {
    // A game with so many copies of one heap put in before another, which needs them all as levels.
    let padded = |rule: &'static str, (copied, before): (u64, u64), copies: u64| {
        let game = from_fn(move |heap: u64| {
            let own = if heap < before {
                heap
            } else {
                heap.checked_sub(copies).filter(|&own| own >= before).unwrap_or(copied)
            };
            options(&game(rule), own)
        });
        let solve = move || Quotient::solve(game, before + copies + 1, &Options::new()).unwrap().overview();
        std::thread::Builder::new().stack_size(1 << 20).spawn(solve).unwrap().join().unwrap()
    };
    let deep = padded("0.3122", (1, 7), 490);
    assert_eq!((deep.status, deep.heaps), (Status::Limit(Limit::Row), 497));
    // Heap 25 of Dawson's Kayles parts heap 22 from the class of heap 2.
    assert_eq!(padded("0.07", (22, 25), 600).status, Status::Limit(Limit::Levels));
}

#[test]
fn boutons_rule_gives_the_moves_of_a_search_in_every_subtraction_game() {
    let rules =
        "sub:[1-9](,1?[1-9]){0,3}|allbut:[1-9](,1?[1-9]){0,2}|nim|sub:(squares|primes|fibonacci)|0\\.0?303";
    check(200, 60, (rules, proptest::collection::vec(0..20_u64, 0..4)), |(rule, sum)| {
        let (mut search, player) =
            (Search::new(game(&rule)), grundy::misere::Player::new(game(&rule)).all_moves());
        let (outcome, moves) = player.play(&sum, &Options::new())?;
        let mut ours: Vec<_> =
            moves.iter().map(|found| (found.index, found.to.iter().sum::<u64>())).collect();
        let mut theirs: Vec<_> =
            search.winning_moves(&sum)?.iter().map(|found| (found.index, found.to.iter().sum())).collect();
        ours.sort_unstable();
        theirs.sort_unstable();
        assert_eq!((outcome, &ours), (search.outcome(&sum)?, &theirs), "{rule} {sum:?}");
        Ok(!ours.is_empty())
    });
}

#[test]
fn the_genera_before_a_limit_are_kept() {
    let (found, ending) =
        Genera::as_far_as_possible(game("0.77"), 200, &Options::new().memory_limit(1 << 20));
    assert!(matches!(ending, Err(Error::OutOfMemory { .. })) && found.iter().len() > 20);
    assert!(
        found
            .iter()
            .eq(Genera::new(game("0.77"), found.iter().len() as u64, &Options::new()).unwrap().iter())
    );
}

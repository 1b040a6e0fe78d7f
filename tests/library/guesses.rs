//! Guesses: planted patterns are found, and random sequences have none.

use grundy::guess::Guess;
use grundy::{Error, Options};
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;

fn texts(guess: &Guess) -> Vec<String> {
    guess.recurrences.iter().map(ToString::to_string).collect()
}

fn of(len: u64, term: impl Fn(u64) -> u64) -> Guess {
    Guess::new((0..len).map(term)).unwrap()
}

#[test]
fn random_sequences_have_no_pattern() {
    let lengths = prop_oneof![0..60_usize, 60..400_usize, 400..2_000_usize];
    let kinds = (prop::sample::select(vec![2, 3, 5, 16, 1_000, u64::MAX]), 0..4);
    check(
        1_000,
        300,
        (lengths.prop_flat_map(|len| vec(any::<[u64; 3]>(), len)), kinds),
        |(draws, (values, kind))| {
            let mut sum = 0;
            let terms = draws.iter().map(|draw| match kind {
                0 | 1 => draw[0] % values,
                2 => draw.iter().map(|number| number % values).min().unwrap(),
                _ => {
                    sum += draw[0] % values.min(1_000);
                    sum
                }
            });
            let guess = Guess::new(terms)?;
            prop_assert!(guess.is_empty(), "{guess:?}");
            Ok(draws.len() > 300)
        },
    );
}

#[test]
fn a_planted_period_is_found_and_so_it_is_among_odd_terms() {
    let odd_terms = vec((0..1_500_usize, 1..9_u64), 20..50);
    check(
        200,
        150,
        (vec(0..9_u64, 1..40), 0..4_u64, odd_terms, 0..5_u64),
        |(cycle, saltus, odd_terms, offset)| {
            let mut terms = Vec::from_iter(
                (0..1_500).map(|n| cycle[n % cycle.len()] + (n / cycle.len()) as u64 * saltus),
            );
            let exact = Guess::with_offset(terms.clone(), offset)?.period.unwrap();
            let cycles = cycle.len() as u64 / exact.period;
            prop_assert_eq!((exact.period * cycles, exact.saltus * cycles), (cycle.len() as u64, saltus));
            prop_assert_eq!((exact.preperiod, exact.confirmed), (offset, 750));

            odd_terms.iter().for_each(|&(place, more)| terms[place] += more);
            let guess = Guess::with_offset(terms.clone(), offset)?;
            // A constant with a few odd terms is what chance gives too.
            let Some(near) = guess.near_period.filter(|_| exact.period > 1) else {
                prop_assert!(exact.period == 1);
                return Ok(false);
            };
            let period = near.period as usize;
            let fails = (0..1_500 - period).filter(|&n| terms[n + period] != terms[n] + near.saltus);
            prop_assert_eq!(&near.exceptions, &Vec::from_iter(fails.map(|n| n as u64 + offset)));
            prop_assert_eq!(near.share, 1.0 - near.exception_count as f64 / (1_500 - period) as f64);
            prop_assert!(guess.period.is_none() && near.period <= exact.period && near.share >= 0.85);
            Ok((near.period, near.saltus) == (exact.period, exact.saltus))
        },
    );
}

#[test]
fn a_planted_recurrence_is_found() {
    check(150, 100, (2..4_u64, vec([0..3_u64, 0..3, 0..9], 3), 0..5_u64), |(base, factors, start)| {
        let mut terms = vec![start];
        for index in 1..3_000 {
            let (n, [of_term, of_index, constant]) = (index / base, factors[(index % base) as usize]);
            terms.push(of_term * terms[n as usize] + of_index * n + constant);
        }
        let guess = Guess::new(terms)?;
        prop_assert!(guess.period.is_some() || guess.regular_base == Some(base), "{guess:?}");
        for (found, [of_term, of_index, constant]) in guess.recurrences.iter().zip(factors) {
            let parts =
                [(of_term, "g(n)"), (of_index, "n"), (constant, "")].into_iter().filter(|part| part.0 > 0);
            let parts = parts.map(|(factor, name)| {
                if factor == 1 && !name.is_empty() { name.into() } else { format!("{factor}{name}") }
            });
            let right =
                Some(Vec::from_iter(parts).join(" + ")).filter(|sum| !sum.is_empty()).unwrap_or("0".into());
            let text = found.to_string();
            prop_assert_eq!(text.trim_end_matches(" for n >= 1").split(" = ").nth(1), Some(&right[..]));
            prop_assert_eq!(found.confirmed, 1_500 / base);
        }
        Ok(guess.period.is_none())
    });
}

#[test]
fn classic_sequences_have_their_recurrences() {
    assert_eq!(texts(&of(200, |n| n.count_ones().into())), ["g(2n) = g(n)", "g(2n+1) = g(n) + 1"]);
    assert_eq!(texts(&of(300, |n| (n.count_ones() % 2).into())), ["g(2n) = g(n)", "g(2n+1) = -g(n) + 1"]);
    let ruler = Guess::with_offset((1..500_u64).map(|n| n & n.wrapping_neg()), 1).unwrap();
    assert_eq!(texts(&ruler), ["g(2n) = 2g(n)", "g(2n+1) = 1"]);
    let length = of(1_000, |n| (64 - n.leading_zeros()).into());
    assert_eq!(texts(&length), ["g(2n) = g(n) + 1 for n >= 1", "g(2n+1) = g(n) + 1"]);

    fn stern(n: u64) -> u64 {
        if n < 2 { n } else { stern(n / 2) + if n % 2 == 1 { stern(n / 2 + 1) } else { 0 } }
    }
    let stern = of(1_000, stern);
    assert_eq!(texts(&stern), ["g(2n) = g(n)", "g(4n+1) = g(2n+1) + g(n)", "g(4n+3) = 2g(2n+1) - g(n)"]);
    assert_eq!(stern.regular_base, Some(2));

    fn halved(n: u64) -> u64 {
        if n == 0 { 1 << 62 } else { (halved(n / 2) + ((n % 2) << 20)) / 2 }
    }
    assert_eq!(texts(&of(1_000, halved)), ["g(2n) = g(n)/2 for n >= 1", "g(2n+1) = (g(n) + 1048576)/2"]);
}

#[test]
fn a_pattern_of_the_first_half_alone_is_no_guess() {
    let ones = |n: u64| u64::from(n.count_ones());
    let broken = of(1_000, |n| ones(n) + u64::from(n == 998));
    assert!(!texts(&broken).contains(&"g(2n) = g(n)".to_owned()) && broken.regular_base.is_none());
    assert!(of(1_000, |n| if n < 700 { n % 7 } else { n * n % 1_009 }).near_period.is_none());
}

#[test]
fn games_without_a_period_show_their_patterns() {
    let guess = |rule: &str, len: u64| Guess::of_table(&mut table(rule, 0), len, &Options::new()).unwrap();
    let near = guess("0.2048", 1_000).near_period.unwrap();
    assert_eq!((near.period, near.saltus), (13, 4));
    let saliquant = guess("nondivisor", 5_000);
    assert_eq!((&texts(&saliquant)[0][..], saliquant.regular_base), ("g(2n+1) = n", None));
    let chess = guess("0.137", 1_000).period.unwrap();
    assert_eq!((chess.preperiod, chess.period), (52, 34));
    assert!(guess("sub:squares", 20_000).is_empty());
}

#[test]
fn too_many_terms_are_refused() {
    assert!(matches!(Guess::new(0_u64..), Err(Error::LimitExceeded { .. })));
    assert!(matches!(
        Guess::of_table(&mut table("0.6", 0), u64::MAX, &Options::new()),
        Err(Error::LimitExceeded { .. })
    ));
    assert!(matches!(Guess::with_offset([1_u64, 2], u64::MAX), Err(Error::LimitExceeded { .. })));
    assert!(Guess::with_offset(0..99_u64, u64::MAX - 99).unwrap().period.is_some());
    assert!(Guess::with_offset((0..99_u64).map(|n| n * n), u64::MAX - 99).unwrap().is_empty());
}

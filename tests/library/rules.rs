use grundy::{AllBut, Error, Natural, Nondivisor, Nontotient, Octal, Subtraction, TakeAndBreak};
use proptest::prelude::*;

use super::*;

#[test]
fn every_spelling_gives_its_canonical_rule() {
    let spellings: [(&str, &[&str]); 21] = [
        (
            "0.137",
            &[
                ".137",
                "·137",
                "0⋅137",
                "0,137",
                "0.1370",
                " 0.137 ",
                "DAWSON’S CHESS",
                "dawsons_chess",
                "a002187",
                "0.137[0]",
            ],
        ),
        ("0.77", &["00.77", "0 · 77", "$0\\cdot77$", "\\mathbf{0.77}", "**0.77**", "A002186"]),
        (
            "sub:1,3,4",
            &["S({1,3,4})", "S{1,3,4}", "$S = \\{1, 3, 4\\}$", "Subtraction(1,3,4)", "SUB([1,3,4])"],
        ),
        ("sub:1,100,200", &["1, 100, 200", "sub:1,\n100,200"]),
        ("4.0", &["4.", "4.000", "4·"]),
        ("0.0", &["0.", ".0"]),
        ("0.3F", &[".3f", "0.3!F"]),
        ("4!.0", &["4!.", "Grundy's game"]),
        ("0.[3]", &["0.(3)", "0.3\u{307}", "0.3\u{305}", "0.33[333]", "nim"]),
        ("0.1[37]", &["0.13[73]", "0.13\u{307}7\u{307}", "0.1(3737)"]),
        ("0.[123]", &["0.1\u{307}23\u{307}"]),
        ("0.[F]", &["0.Ḟ"]),
        ("4.[3]", &["Lasker's Nim"]),
        (
            "sub:2,5,7",
            &["S(2,5,7)", "S = {2, 5, 7}", "[2,5,7]", "2,5,7", "7 5 2", "sub: 2;5;7;7", "SUB:{2,5,7}"],
        ),
        ("sub:1,2,3,4,9", &["sub:1..4,9", "1..4 9", "sub:1..=4,9"]),
        ("sub:4,7", &["4, 7", "{4,7}"]),
        ("sub:2,5", &["2,5"]),
        (
            "sub:squares",
            &["subtract-a-square", "Take a Square", "A014586", "sub:Squares", "subtract squares"],
        ),
        ("sub:powers-of-2", &["sub:powers of two", "take-a-power-of-2"]),
        ("allbut:2,3,7", &["all-but: {7, 3, 2}", "All-but(2,3,7)"]),
        ("nondivisor", &["SALIQUANT", "non-divisor"]),
    ];
    for (canonical, others) in spellings {
        for typed in others.iter().chain([&canonical]) {
            assert_eq!(game(typed).to_string(), canonical, "{typed}");
        }
    }
    for named in Ruleset::named() {
        assert!([named.name].into_iter().chain(named.oeis).all(|name| game(name).to_string() == named.rule));
    }
}

#[test]
fn two_readings_are_both_named() {
    for (typed, first, second) in [
        ("4", "0.4", "4.0"),
        ("137", "0.137", "sub:137"),
        ("4,7", "4.7", "sub:4,7"),
        ("0.6111...", "0.6[1]", "0.[6111]"),
    ] {
        let Err(Error::AmbiguousRule { readings, .. }) = typed.parse::<Ruleset>() else { panic!("{typed}") };
        assert!(
            readings.contains(&first.to_owned()) && readings.contains(&second.to_owned()),
            "{readings:?}"
        );
    }
}

#[test]
fn a_bad_rule_is_refused_with_its_cause() {
    let long_code = format!("0.{}", "7".repeat(10_001));
    for (typed, cause) in [
        ("", "empty"),
        (".", "no digits"),
        ("2.0", "shrink"),
        ("1.7", "shrink"),
        ("sub:0", "shrink"),
        ("allbut:0", "shrink"),
        ("sub:", "empty"),
        ("0.1W", "'W'"),
        ("0.[3]7", "must end"),
        ("0.3\u{307}7", "must end"),
        ("44.7", "one digit"),
        ("kayels", "Kayles"),
        ("sub:sqaures", "sub:squares"),
        ("3F", "0.3F"),
        ("sub:1,024", "1024"),
        ("sub:1, 32, 32,768", "write 32768, or 32, 768"),
        ("sub:1, 32, 32 768", "write 32768, or 32, 768"),
        ("S[1,3)", "brackets"),
        ("\u{FFFD}137", "UTF-8"),
        ("sub:1,4,9,...", "ellipsis"),
        ("sub:5..2", "backwards"),
        ("sub:-1", "whole number"),
        ("sub:1..18446744073709551615", "1000000 members"),
        ("sub:18446744073709551616", "18446744073709551615"),
        ("sub:@/etc/passwd", "opens no files"),
        (&long_code, "10000 digits"),
    ] {
        let message = typed.parse::<Ruleset>().unwrap_err().to_string();
        assert!(message.contains(cause), "{typed}: {message}");
    }
}

#[test]
fn each_family_takes_only_its_own_rules() {
    let accepted = |rule: &str| {
        [
            rule.parse::<Octal>().is_ok(),
            rule.parse::<TakeAndBreak>().is_ok(),
            rule.parse::<Subtraction>().is_ok(),
            rule.parse::<AllBut>().is_ok(),
            rule.parse::<Nondivisor>().is_ok(),
            rule.parse::<Nontotient>().is_ok(),
        ]
        .map(u8::from)
    };
    assert_eq!(accepted("kayles"), [1, 1, 0, 0, 0, 0]);
    assert_eq!(accepted("0.8"), [0, 1, 0, 0, 0, 0]);
    assert_eq!(accepted("A014586"), [0, 0, 1, 0, 0, 0]);
    assert_eq!(accepted("allbut:1"), [0, 0, 0, 1, 0, 0]);
    assert_eq!(accepted("saliquant"), [0, 0, 0, 0, 1, 0]);
    assert_eq!(accepted("nontotient"), [0, 0, 0, 0, 0, 1]);
}

#[test]
fn the_named_sets_start_as_they_should_and_end_with_u64() {
    for (set, start) in [
        (Subtraction::squares(), [1, 4, 9, 16, 25]),
        (Subtraction::cubes(), [1, 8, 27, 64, 125]),
        (Subtraction::triangular(), [1, 3, 6, 10, 15]),
        (Subtraction::fibonacci(), [1, 2, 3, 5, 8]),
        (Subtraction::factorials(), [1, 2, 6, 24, 120]),
        (Subtraction::primes(), [2, 3, 5, 7, 11]),
        (Subtraction::powers_of_two(), [1, 2, 4, 8, 16]),
    ] {
        assert!(set.members().take(5).eq(start), "{set}");
    }
    assert_eq!(
        [Subtraction::factorials(), Subtraction::fibonacci()].map(|set| set.members().count()),
        [20, 92]
    );
}

#[test]
fn counts_are_read_as_people_type_them() {
    for typed in [
        "1000000",
        "1_000_000",
        "1,000,000",
        "1e6",
        "1E+6",
        "10^6",
        "1M",
        "1000k",
        "0.001G",
        "2^20-48576",
        "0.1e7",
    ] {
        assert_eq!(typed.parse::<Natural>().unwrap().to_u64(), Some(1_000_000), "{typed}");
    }
    for typed in [
        "",
        "-1",
        "1.5",
        "1,5",
        "1,00",
        "0,100",
        "1.000",
        "1e-3",
        "1.25e1",
        "2^3-9",
        "e5",
        "9^9^9",
        "10^200000",
        "1e999999999999",
    ] {
        assert!(matches!(typed.parse::<Natural>(), Err(Error::InvalidNumber { .. })), "{typed}");
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn rules_print_and_parse_back(rule in ANY_RULE) {
        prop_assert_eq!(game(&game(&rule).to_string()), game(&rule));
    }

    #[test]
    fn a_code_has_one_shortest_form(fixed in "[0-37]{0,4}", block in "[037]{1,3}", unrolled in 0..3_usize, repeats in 1..3_usize) {
        let longer = format!("0.{fixed}{}[{}]", block.repeat(unrolled), block.repeat(repeats));
        prop_assert_eq!(game(&longer), game(&format!("0.{fixed}[{block}]")));
    }

    #[test]
    fn whatever_parses_prints_a_rule_that_parses(text in "(sub:|S|0)?[0-9a-fS.,;:·!()\\[\\]{}^ …\u{307}-]{0,8}") {
        if let Ok(parsed) = text.parse::<Ruleset>() {
            prop_assert_eq!(game(&parsed.to_string()), parsed);
        }
    }
}

#[test]
fn an_octal_code_goes_to_and_from_its_digits() {
    for (digits, rule) in [(&[0, 0, 7][..], "0.07"), (&[4], "4.0"), (&[0], "0.0")] {
        let game = Octal::from_digits(&[digits, &[0, 0]].concat()).unwrap();
        assert_eq!((game.digits().as_slice(), game), (digits, rule.parse().unwrap()));
    }
    for (digits, cause) in
        [(&[][..], "0 or 4"), (&[1, 3, 7], "before the point"), (&[0, 8], "0 to 7"), (&[4; 10_002], "10000")]
    {
        assert!(Octal::from_digits(digits).unwrap_err().to_string().contains(cause));
    }
}

/// A move marks a cell of a strip. A cell within two of a mark gives the opponent three in a row.
#[test]
fn treblecross_is_the_game_on_a_strip() {
    let strip = grundy::from_fn(|free: u64| {
        (0..free).map(move |cell| [cell.saturating_sub(2), (free - cell).saturating_sub(3)])
    });
    assert_eq!(numbers(&table("Treblecross", 300)), numbers(&GrundyTable::new(strip, 300).unwrap()));
}

#[test]
fn a_name_whose_heaps_no_code_has_is_refused_with_the_shift() {
    let message = "Couples-are-Forever".parse::<Ruleset>().unwrap_err().to_string();
    assert!(message.contains("heap n + 1 is heap n of Officers, 0.6"), "{message}");
    let couples =
        grundy::from_fn(|heap: u64| (1..heap).filter(move |_| heap > 2).map(move |part| [part, heap - part]));
    assert_eq!(numbers(&GrundyTable::new(couples, 200).unwrap())[1..], numbers(&table("Officers", 199)));
}

#[test]
fn the_spellings_of_cgsuite_are_read_or_named() {
    assert_eq!(game("Subtraction([2,3,7], allbut => true)"), game("allbut:2,3,7"));
    assert_eq!(game("Subtraction([2,3,7], allbut => false)"), game("sub:2,3,7"));
    for rule in ["{2+}!.0", "0.3{1,2}"] {
        assert!(rule.parse::<Ruleset>().unwrap_err().to_string().contains("digits in braces"), "{rule}");
    }
}

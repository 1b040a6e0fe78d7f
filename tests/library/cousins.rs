use std::collections::HashSet;

use grundy::{Family, Octal};
use proptest::prelude::*;

use super::*;

#[test]
fn a_code_has_the_values_of_its_standard_form_after_so_many_zeros() {
    let codes = "[048G]\\.0{0,2}[02468ACGU][0-9A-V]{0,2}|[04]\\.[0246]{0,2}\\[[0-9A-F]{1,3}\\]|4!\\.[0-7]";
    check(300, 150, codes, |rule| {
        let (standard, shift) = game(&rule).standard_form().unwrap();
        let (values, shift) = (by_definition(&rule, 45), shift as usize);
        prop_assert_eq!(&values[shift..], by_definition(&standard.to_string(), 45 - shift as u64));
        prop_assert!(values[..=shift].iter().all(|&value| value == 0));
        prop_assert!(values[shift + 1] == 1 || rule.contains('!') || standard.to_string() == "0.0");
        prop_assert_eq!(standard.standard_form(), Some((standard.clone(), 0)));
        Ok(shift > 0)
    });
}

#[test]
fn the_standard_forms_are_those_of_the_oeis() {
    // A002187, A071433, A071452 and A002186.
    for (rule, standard, shift) in
        [("0.4", "0.137", 2), ("0.6", "0.37", 1), ("0.045", "0.11377", 2), ("4.4", "0.77", 1)]
    {
        assert_eq!(rule.parse::<Octal>().unwrap().standard_form(), (standard.parse().unwrap(), shift));
    }
    assert_eq!(game("sub:2,3").standard_form(), None);
}

#[test]
fn a_distinct_family_has_the_first_code_of_each_standard_form() {
    let family = || "?.???".parse::<Family>().unwrap();
    let mut seen = HashSet::new();
    let mut expected: Vec<String> = family().map(Result::unwrap).collect();
    expected.retain(|rule| seen.insert(game(rule).standard_form().unwrap().0));
    // The game without a move is among them.
    assert_eq!(expected.len(), 559 + 1);
    assert!(family().distinct().map(Result::unwrap).eq(expected.clone()));
    assert!(
        family()
            .distinct()
            .shard(2, 3)
            .unwrap()
            .map(Result::unwrap)
            .eq(expected.into_iter().skip(1).step_by(3))
    );

    let listed: Family = ["0.07", "bad", "Dawson's Chess", "sub:2,1", "bad", "sub:1,2"].into_iter().collect();
    assert!(listed.distinct().map(Result::unwrap).eq(["0.07", "bad", "sub:2,1", "bad"]));
}

//! The moves of a built-in game, in words.

use super::Ruleset;
use super::spelling::names::set_name;
use crate::spec::{Code, Digit, MOST_PARTS, Set};

/// The numbers that are shown of a long list.
const SHOWN: usize = 12;

impl Ruleset {
    /// A sentence for each kind of move. It is for people, so its wording may change.
    ///
    /// ```
    /// use grundy::Ruleset;
    ///
    /// assert_eq!("0.07".parse::<Ruleset>()?.moves_in_words(), ["Take 2, and leave nothing, one heap or two heaps."]);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn moves_in_words(&self) -> Vec<String> {
        let amount = match self {
            Self::Octal(game) => return of_code(&game.0.0),
            Self::TakeAndBreak(game) => return of_code(&game.0),
            Self::ByResidue(game) => {
                let from = |residue: usize, sentence: String| {
                    format!("From a heap of {residue} modulo {}: {sentence}", game.0.len())
                };
                let codes = game.0.iter().enumerate();
                return codes
                    .flat_map(|(residue, code)| {
                        of_code(code).into_iter().map(move |sentence| from(residue, sentence))
                    })
                    .collect();
            }
            Self::Seeded(game) => {
                format!(
                    "{}, and end no lower than heap −{}, where the seed starts",
                    listed(game.0.members.iter().copied()),
                    game.0.seed.len()
                )
            }
            Self::Subtraction(game) => match &game.0 {
                Set::Finite(members) => listed(members.iter().copied()),
                Set::Start(members, last) => {
                    format!("{}, or an unknown number above {last}", listed(members.iter().copied()))
                }
                set => format!("one of the set `{}`: {}", set_name(set), listed(set.members())),
            },
            Self::AllBut(game) if game.0.is_empty() => "any number".to_owned(),
            Self::AllBut(game) => format!("any number but {}", listed(game.0.iter().copied())),
            Self::Nondivisor(_) => "a number that does not divide the heap".to_owned(),
            Self::Nontotient(_) => "φ(n) from a heap of n".to_owned(),
        };
        vec![format!("Take {amount}.")]
    }
}

fn of_code(code: &Code) -> Vec<String> {
    let mut digits: Vec<Digit> = Vec::new();
    for digit in code.all_digits().filter(|digit| digit.bits != 0) {
        digits.extend((!digits.contains(&digit)).then_some(digit));
    }
    let sentence = |digit: Digit| {
        let end = if code.repeating.contains(&digit) { usize::MAX } else { code.digits.len() };
        let places = (0..end).filter(|&place| code.digit(place) == digit).map(|place| place as u64);
        let heaps = ["nothing", "one heap", "two heaps", "three heaps", "four heaps"];
        let left = (0..=MOST_PARTS).filter(|&parts| digit.leaves(parts)).map(|parts| heaps[parts].to_owned());
        let unequal = if digit.unequal { ", all of different sizes" } else { "" };
        format!("Take {}, and leave {}{unequal}.", listed(places), either(left.collect()))
    };
    digits.into_iter().map(sentence).collect()
}

fn listed(numbers: impl Iterator<Item = u64>) -> String {
    let numbers: Vec<String> = numbers.take(SHOWN + 1).map(|number| number.to_string()).collect();
    if numbers.len() > SHOWN { numbers[..SHOWN].join(", ") + ", …" } else { either(numbers) }
}

fn either(choices: Vec<String>) -> String {
    match &choices[..] {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => choices.concat(),
    }
}

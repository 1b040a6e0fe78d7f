//! The names of games and of infinite sets, and suggestions for near misses.

use super::code;
use crate::spec::{Set, Spec};

/// A game that can be asked for by name. [`Ruleset::named`](crate::Ruleset::named) lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct NamedGame {
    /// The name, which parses in any case and with any apostrophes, hyphens or spaces.
    pub name: &'static str,
    /// The canonical rule.
    pub rule: &'static str,
    /// The OEIS entry that lists the values from heap 0, which parses too.
    pub oeis: Option<&'static str>,
}

const fn named(name: &'static str, rule: &'static str, oeis: Option<&'static str>) -> NamedGame {
    NamedGame { name, rule, oeis }
}

pub(crate) const GAMES: [NamedGame; 18] = [
    named("Nim", "0.[3]", None),
    named("Kayles", "0.77", Some("A002186")),
    named("Dawson's Chess", "0.137", Some("A002187")),
    named("Dawson's Kayles", "0.07", None),
    named("Treblecross", "0.11337", None),
    named("Officers", "0.6", Some("A046695")),
    named("Grundy's game", "4!.0", Some("A002188")),
    named("Lasker's Nim", "4.[3]", None),
    named("Subtract-a-square", "sub:squares", Some("A014586")),
    named("Subtract-a-cube", "sub:cubes", None),
    named("Subtract-a-triangular-number", "sub:triangular", Some("A019509")),
    named("Subtract-a-Fibonacci-number", "sub:fibonacci", Some("A014588")),
    named("Subtract-a-factorial", "sub:factorials", Some("A014587")),
    named("Subtract-a-prime", "sub:primes", Some("A014589")),
    named("Subtract-a-power-of-2", "sub:powers-of-2", None),
    named("SALIQUANT", "nondivisor", None),
    named("NONTOTIENT", "nontotient", None),
    named("Guiles", "0.15", None),
];

/// Each infinite set, its canonical name, and its other names as [`fold`] leaves them.
const SETS: [(Set, &str, &[&str]); 7] = [
    (Set::Squares, "squares", &["square"]),
    (Set::Cubes, "cubes", &["cube"]),
    (Set::Triangular, "triangular", &["triangle", "triangles"]),
    (Set::Fibonacci, "fibonacci", &[]),
    (Set::Factorials, "factorials", &["factorial"]),
    (Set::Primes, "primes", &["prime"]),
    (Set::PowersOfTwo, "powers-of-2", &["powerof2", "powersoftwo", "poweroftwo"]),
];

/// Lower case, without apostrophes, hyphens and spaces. No name is long, so a long text is cut.
pub(super) fn fold(text: &str) -> String {
    let ignored = |symbol: &char| symbol.is_whitespace() || "'’‘ʼ`´′-‐‑–—−_".contains(*symbol);
    text.chars().filter(|symbol| !ignored(symbol)).flat_map(char::to_lowercase).take(64).collect()
}

pub(crate) fn set_name(set: &Set) -> &'static str {
    SETS.iter().find(|(known, ..)| known == set).map_or("", |(_, name, _)| name)
}

fn find_set(folded: &str) -> Option<Set> {
    let stem = folded.trim_end_matches("numbers").trim_end_matches("number");
    SETS.into_iter()
        .find(|(_, name, others)| fold(name) == stem || others.contains(&stem))
        .map(|(set, ..)| set)
}

pub(super) fn set(text: &str) -> Result<Set, String> {
    let names = SETS.map(|(_, name, _)| name);
    find_set(&fold(text)).ok_or_else(|| match nearest(text, names) {
        Some(name) => format!("no set has that name; did you mean sub:{name}?"),
        None => format!("the named sets are {}", names.join(", ")),
    })
}

pub(super) fn game(text: &str) -> Result<Spec, String> {
    let folded = fold(text);
    match folded.as_str() {
        "nondivisor" => return Ok(Spec::Nondivisor),
        "nontotient" => return Ok(Spec::Nontotient),
        "a365533" => {
            return Err("A365533 lists only the even heaps of `nondivisor`; use that rule".to_owned());
        }
        "couplesareforever" => {
            return Err(
                "no code has its heaps; its heap n + 1 is heap n of Officers, 0.6, so use that rule \
                        with each heap one smaller"
                    .to_owned(),
            );
        }
        _ => {}
    }
    let taken =
        ["subtracta", "subtract", "takea", "take"].iter().filter_map(|verb| folded.strip_prefix(verb));
    if let Some(set) = taken.filter_map(find_set).next() {
        return Ok(Spec::Subtraction(set));
    }
    let as_code = format!("0.{text}");
    let suggestion = if let Some(set) = find_set(&folded) {
        Some(format!("sub:{}", set_name(&set)))
    } else if text.starts_with(|first: char| first.is_ascii_digit()) {
        code::parse(&as_code).ok().filter(|_| text.len() < 60).map(|_| as_code)
    } else {
        nearest(text, GAMES.iter().flat_map(|game| [game.name, game.rule])).map(str::to_owned)
    };
    Err(match suggestion {
        Some(name) => format!("no game has that name; did you mean {name}?"),
        None => "no game has that name; a rule looks like 0.137, sub:2,5,7, sub:squares or Kayles".to_owned(),
    })
}

/// The rule of the game with this name or OEIS number, unless the name is that rule already.
pub(super) fn rule(text: &str) -> Option<&'static str> {
    let is_named =
        |game: &&NamedGame| [game.name].into_iter().chain(game.oeis).any(|name| fold(name) == fold(text));
    GAMES.iter().find(is_named).map(|game| game.rule).filter(|&rule| rule != text)
}

fn nearest<'a>(text: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let folded = fold(text);
    let scored = names.into_iter().map(|name| (strsim::jaro_winkler(&folded, &fold(name)), name));
    scored
        .filter(|&(score, _)| score >= 0.8)
        .max_by(|left, right| left.0.total_cmp(&right.0))
        .map(|(_, name)| name)
}

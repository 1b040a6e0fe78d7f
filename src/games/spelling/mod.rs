//! From the text of a rule to its [`Spec`]. This file tells the kinds of rule apart; its children read them.

pub(crate) mod code;
pub(crate) mod names;
pub(crate) mod seed;
pub(crate) mod set;

use std::sync::Arc;

use crate::error::{Error, Result, excerpt};
use crate::limits::LINE_BYTES;
use crate::spec::{Set, Spec};
use crate::text::lines::NOT_TEXT;

pub(crate) fn parse(rule: &str) -> Result<Spec> {
    if rule.len() > LINE_BYTES {
        return Err(Error::rule(rule, format!("it is over the limit of {LINE_BYTES} bytes")));
    }
    if rule.contains(char::REPLACEMENT_CHARACTER) {
        return Err(Error::rule(rule, NOT_TEXT));
    }
    let text = rule.trim().trim_matches('$').trim();
    if let Some((set, seed)) = seed::split(text) {
        return seed::parse(finite_members(set)?, seed)
            .map(Spec::Seeded)
            .map_err(|reason| Error::rule(rule, reason));
    }
    if let Some((set, last)) = text.rsplit_once("/upto:") {
        return set::start(finite_members(set)?, last)
            .map(Spec::Subtraction)
            .map_err(|reason| Error::rule(rule, reason));
    }
    let spec = match text.split_once(':') {
        Some((family, body)) => prefixed(family, body.trim()),
        None => {
            if let Some(readings) = readings(text) {
                return Err(Error::AmbiguousRule { rule: excerpt(text), readings });
            }
            unprefixed(text)
        }
    };
    spec.map_err(|reason| Error::rule(rule, reason))
}

/// The members, if the rule is a finite set with nothing after it.
fn finite_members(rule: &str) -> Result<Option<Arc<[u64]>>> {
    Ok(match (!rule.contains('/')).then(|| parse(rule)).transpose()? {
        Some(Spec::Subtraction(Set::Finite(members))) => Some(members),
        _ => None,
    })
}

/// The path in `sub:@FILE`, and the name in `sub:@FILE/column:NAME`.
pub(crate) fn set_file(rule: &str) -> Option<(&str, Option<&str>)> {
    let (family, body) = rule.split_once(':')?;
    let file = body.trim().strip_prefix('@').filter(|_| names::fold(family) == "sub")?;
    Some(file.rsplit_once("/column:").map_or((file, None), |(path, column)| (path, Some(column))))
}

fn prefixed(family: &str, body: &str) -> Result<Spec, String> {
    match names::fold(family).as_str() {
        "sub" if body.starts_with('@') => Err("`parse` opens no files; use `Ruleset::resolve`".to_owned()),
        "sub" if body.starts_with(char::is_alphabetic) => names::set(body).map(Spec::Subtraction),
        "sub" => finite(body),
        "allbut" => set::parse(body).map(Spec::AllBut),
        "residue" => code::residues(body.split(',').map(|code| code::parse(code.trim()))).map(Spec::Residues),
        _ => Err("the prefixes are `sub:`, `allbut:` and `residue:`".to_owned()),
    }
}

fn finite(list: &str) -> Result<Spec, String> {
    set::parse(list).map(|members| Spec::Subtraction(Set::Finite(members)))
}

fn unprefixed(text: &str) -> Result<Spec, String> {
    if text.is_empty() {
        return Err("it is empty; try 0.137, sub:squares or nondivisor".to_owned());
    }
    let (name, list) =
        text.split_at(text.find(|symbol: char| !symbol.is_alphabetic() && symbol != '-').unwrap_or(0));
    let list = list.trim_start_matches([' ', '=']);
    if list.trim_start_matches('\\').starts_with(['(', '{', '[']) {
        match names::fold(name).as_str() {
            "" if list.starts_with('{')
                && code::has_point(list.rsplit('}').next().unwrap_or("").trim_end_matches('.')) =>
            {
                return Err(code::BRACES.to_owned());
            }
            "" | "s" | "sub" | "subtract" | "subtraction" => {
                let (list, is_all_but) = set::without_keyword(list);
                return if is_all_but { set::parse(&list).map(Spec::AllBut) } else { finite(&list) };
            }
            "allbut" => return set::parse(list).map(Spec::AllBut),
            _ => {}
        }
    }
    if let Some(code) = code::with_decimal_comma(text).filter(|code| code.starts_with('0')) {
        return code::parse(&code).map(Spec::Code);
    }
    if let Some(code) = code::without_markup(text) {
        return code::parse(&code).map(Spec::Code);
    }
    if code::has_point(text) && !text.contains("..") {
        return code::parse(text).map(Spec::Code);
    }
    if text.starts_with(|first: char| first.is_ascii_digit()) && !text.chars().all(char::is_alphanumeric) {
        return finite(text);
    }
    names::rule(text).map_or_else(|| names::game(text), |rule| parse(rule).map_err(|error| error.to_string()))
}

/// The games that a text with more than one reading could mean.
fn readings(text: &str) -> Option<Vec<String>> {
    let candidates = if let Some(digits) = text.strip_suffix("...").or_else(|| text.strip_suffix('…')) {
        code::continuations(digits)
    } else if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit()) {
        vec![format!("0.{text}"), format!("{text}.0"), format!("sub:{text}")]
    } else {
        vec![code::with_decimal_comma(text)?, format!("sub:{text}")]
    };
    let mut readings: Vec<String> = Vec::new();
    for candidate in candidates {
        let reading = match candidate.strip_prefix("sub:") {
            Some(list) => set::parse(list).map(|_| excerpt(&candidate)),
            None => code::parse(&candidate).map(|code| excerpt(&code::print(&code))),
        };
        readings.extend(reading.ok().filter(|reading| !readings.contains(reading)));
    }
    (readings.len() > 1).then_some(readings)
}

/// Implements `FromStr` for a family, which takes the rules that match a pattern and is called `$what` in the error.
macro_rules! parse_family {
    ($family:ty, $what:literal, $spec:pat $(if $guard:expr)? => $game:expr) => {
        impl std::str::FromStr for $family {
            type Err = $crate::error::Error;

            fn from_str(rule: &str) -> $crate::error::Result<Self> {
                match $crate::games::spelling::parse(rule)? {
                    $spec $(if $guard)? => Ok($game),
                    _ => Err(Self::Err::rule(rule, concat!("it is not ", $what, "; a `Ruleset` takes any built-in game"))),
                }
            }
        }
    };
}
pub(super) use parse_family;

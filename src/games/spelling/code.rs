//! Reading and printing take-and-break codes.

use std::sync::Arc;

use crate::limits::CODE_DIGITS;
use crate::spec::{Code, Digit, least_period};

/// The full stop, and the centred dots that books and their PDFs use.
const POINTS: [char; 9] = ['.', '·', '⋅', '∙', '•', '‧', '・', '⸱', '\u{387}'];

/// The combining macron, overline and dot above.
const REPEAT_MARKS: [char; 3] = ['\u{304}', '\u{305}', '\u{307}'];

/// Letters that Unicode composes with their dot or bar, and the same letters bare.
const MARKED_LETTERS: (&str, &str) =
    ("ȦḂĊḊĖḞĠḢİṀṄȮṖṘṠṪĀĒḠĪŌŪȧḃċḋėḟġḣṁṅȯṗṙṡṫāēḡīōū", "ABCDEFGHIMNOPRSTAEGIOUabcdefghmnoprstaegiou");

pub(super) const BRACES: &str = "CGSuite's digits in braces are not read; a move here leaves at most four heaps, \
                                 and a digit is the sum of 1, 2, 4, 8 and 16 for none to four";

const RADIX: u32 = 32;

pub(super) fn has_point(text: &str) -> bool {
    text.contains(POINTS)
}

/// `0,137` as `0.137`, if the text has that shape.
pub(super) fn with_decimal_comma(text: &str) -> Option<String> {
    let (before, after) = text.split_once(',')?;
    let one_list = after.is_empty() || after.contains([',', ';', ' ', '.']);
    (before.len() == 1 && !one_list).then(|| format!("{before}.{after}"))
}

/// A code without the bold face and the point that TeX or Markdown give it, if it has either.
pub(super) fn without_markup(text: &str) -> Option<String> {
    let wrappers = [("\\mathbf{", "}"), ("\\textbf{", "}"), ("**", "**")];
    let inner = wrappers.into_iter().find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close));
    (inner.is_some() || text.contains("\\cdot"))
        .then(|| inner.unwrap_or(text).replace("{\\cdot}", ".").replace("\\cdot", "."))
}

/// What `digits…` might go on as: its last digit repeating, its last two, all of them, or none.
pub(super) fn continuations(digits: &str) -> Vec<String> {
    let Some((before, after)) = digits.split_once(POINTS).filter(|(_, after)| after.is_ascii()) else {
        return Vec::new();
    };
    let starts = [after.len().saturating_sub(1), after.len().saturating_sub(2), 0];
    let repeating = starts.map(|start| format!("{before}.{}[{}]", &after[..start], &after[start..]));
    repeating.into_iter().chain([digits.to_owned()]).collect()
}

pub(crate) fn parse(text: &str) -> Result<Code, String> {
    let (before, after) = text.split_once(POINTS).ok_or("a code has a point, as in 0.137")?;
    // Tables pad the digit before the point with zeros, and typesetters put space around the point.
    let (before, after) = (before.trim_end(), after.trim_start());
    if before.is_empty() && after.is_empty() {
        return Err("it has no digits".to_owned());
    }
    let first = match read(before)? {
        (digits, None) if digits.iter().rev().skip(1).all(|digit| digit.bits == 0) => {
            digits.last().copied().unwrap_or_default()
        }
        _ => return Err("one digit stands before the point, as in 0.137 or 4.0".to_owned()),
    };
    if first.leaves(0) || first.leaves(1) {
        return Err("the digit before the point takes no tokens, so it must split the heap or the game \
                    would not shrink: use 0, 4, 8, C, G, K, O or S"
            .to_owned());
    }
    let (mut digits, repeating) = match after.split_once(['[', '(']) {
        Some((fixed, rest)) => {
            let close = if after[fixed.len()..].starts_with('[') { ']' } else { ')' };
            let block =
                rest.strip_suffix(close).ok_or("the repeating digits must end the code, as in 0.1[37]")?;
            match (read(fixed)?, read(block)?) {
                ((fixed, None), (block, None)) if !block.is_empty() => (fixed, block),
                _ => return Err("the brackets must hold the repeating digits, and only they".to_owned()),
            }
        }
        None => {
            let (mut digits, first_marked) = read(after)?;
            let repeating = digits.split_off(first_marked.unwrap_or(digits.len()));
            (digits, repeating)
        }
    };
    digits.insert(0, first);
    shortest(digits, repeating)
}

/// The digits, and the index of the first with a dot or bar above it.
fn read(text: &str) -> Result<(Vec<Digit>, Option<usize>), String> {
    let mut digits: Vec<Digit> = Vec::new();
    let mut marked: Option<(usize, usize)> = None;
    for symbol in text.chars() {
        let bare = MARKED_LETTERS.0.chars().zip(MARKED_LETTERS.1.chars()).find(|pair| pair.0 == symbol);
        match (bare.map_or(symbol, |pair| pair.1).to_digit(RADIX), digits.last_mut()) {
            (Some(bits), _) => digits.push(Digit { bits: bits as u8, unequal: false }),
            // With at most one heap left, "all different" says nothing.
            (None, Some(last)) if symbol == '!' => last.unequal = last.most_parts() >= 2,
            (None, Some(_)) if REPEAT_MARKS.contains(&symbol) => {}
            _ if symbol == '{' => return Err(BRACES.to_owned()),
            _ => return Err(format!("{symbol:?} is not a digit; the digits are 0 to 9 and A to V")),
        }
        if bare.is_some() || REPEAT_MARKS.contains(&symbol) {
            marked = Some((marked.map_or(digits.len() - 1, |(first, _)| first), digits.len()));
        }
        if digits.len() > CODE_DIGITS {
            return Err(too_long());
        }
    }
    match marked {
        Some((_, end)) if end < digits.len() => Err("the repeating digits must end the code".to_owned()),
        _ => Ok((digits, marked.map(|(first, _)| first))),
    }
}

fn too_long() -> String {
    format!("it is over the limit of {CODE_DIGITS} digits")
}

/// `digits` starts before the point.
pub(crate) fn shortest(digits: Vec<Digit>, repeating: Vec<Digit>) -> Result<Code, String> {
    if digits.len() - 1 + repeating.len() > CODE_DIGITS {
        return Err(too_long());
    }
    Ok(Code::new(digits, repeating))
}

/// The codes of a game by residue, with the least modulus.
pub(crate) fn residues(codes: impl Iterator<Item = Result<Code, String>>) -> Result<Arc<[Code]>, String> {
    let mut digits = 0;
    let checked = codes.map(|code| {
        let code = code?;
        digits += (code.digits.len() - 1).max(1);
        match code.repeating.len() {
            0 if digits > CODE_DIGITS => Err(too_long()),
            0 => Ok(code),
            _ => Err("the code of a residue must be finite".to_owned()),
        }
    });
    let codes: Vec<Code> = checked.collect::<Result<_, _>>()?;
    if codes.is_empty() { Err("it has no code".to_owned()) } else { Ok(codes[..least_period(&codes)].into()) }
}

/// A code's canonical spelling.
pub(crate) fn print(Code { digits, repeating }: &Code) -> String {
    let spell = |digits: &[Digit]| -> String {
        let symbols =
            |digit: &Digit| [char::from_digit(digit.bits.into(), RADIX), digit.unequal.then_some('!')];
        digits.iter().flat_map(symbols).flatten().map(|symbol| symbol.to_ascii_uppercase()).collect()
    };
    let end = match (repeating.len(), digits.len()) {
        (0, 1) => "0".to_owned(),
        (0, _) => String::new(),
        _ => format!("[{}]", spell(repeating)),
    };
    format!("{}.{}{end}", spell(&digits[..1]), spell(&digits[1..]))
}

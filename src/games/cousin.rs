//! Cousins and standard forms, after Guy and Smith. `docs/proofs.md` has the argument.
//!
//! If a single token has no move, every heap can be counted as one smaller. A move that leaves k heaps then takes k − 1
//! more tokens, and any of those heaps may be empty.

use crate::spec::{Code, Digit, MOST_PARTS};

/// The standard form and the shift. A code with `!` or without a move is its own.
pub(super) fn standard_form(code: &Code) -> (Code, u64) {
    let (mut code, mut shift) = (code.clone(), 0);
    if code.all_digits().any(|digit| digit.bits != 0) && !code.all_digits().any(|digit| digit.unequal) {
        while !code.digit(1).leaves(0) {
            (code, shift) = (cousin(&code), shift + 1);
        }
    }
    (code, shift)
}

fn cousin(code: &Code) -> Code {
    let digit = |place: usize| {
        let parts =
            (0..=MOST_PARTS.min(place + 1)).rfind(|&parts| code.digit(place + 1 - parts).leaves(parts));
        Digit { bits: parts.map_or(0, |parts| (2 << parts) - 1), unequal: false }
    };
    let fixed = code.digits.len() + MOST_PARTS;
    Code::new((0..fixed).map(digit).collect(), (fixed..fixed + code.repeating.len()).map(digit).collect())
}

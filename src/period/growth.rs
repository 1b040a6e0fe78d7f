//! Patterns that the growth of a game's values rules out, so that they are not even reported as observed.
//! `docs/proofs.md` has the arguments.

use crate::spec::{Set, Spec};

/// False where the values are known to be unbounded. `None` is a caller's game.
pub(crate) fn may_have_plain_period(spec: Option<&Spec>) -> bool {
    match spec {
        Some(Spec::AllBut(_) | Spec::Nondivisor) => false,
        Some(Spec::Code(code)) if !code.repeating.is_empty() => {
            !code.digit(code.digits.len() * code.repeating.len()).leaves(1)
        }
        _ => true,
    }
}

/// False where the values are known to grow more slowly than the heaps.
pub(crate) fn may_have_saltus(spec: Option<&Spec>) -> bool {
    match spec {
        Some(Spec::Subtraction(Set::Start(..))) => true,
        Some(Spec::Subtraction(_) | Spec::Seeded(_) | Spec::Splits(..) | Spec::Nontotient) => false,
        Some(spec @ Spec::Residues(_)) => spec.most_parts() > 2,
        Some(Spec::Code(code)) => !code.repeating.is_empty() || code.most_parts() > 2,
        _ => true,
    }
}

//! Codes whose splits must meet a caller's condition.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::game::{Game, Moves, Seal};
use crate::games::TakeAndBreak;
use crate::games::take_and_break::moves_of;
use crate::spec::{Closure, Code, Condition, Spec};

/// A finite code that may split a heap in two only where your condition holds. It runs on the sparse-space method.
///
/// The library cannot read a closure, so no period is proved.
///
/// ```
/// use grundy::variants::Splits;
/// use grundy::{GrundyTable, Octal};
///
/// // Grundy's game: split a heap into unequal parts.
/// let game = Splits::new("4.0".parse::<Octal>()?, |small, large| small != large)?;
/// assert_eq!(GrundyTable::new(game, 10_000)?.values().zeros().last(), Some(1_222));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Splits(Code, Condition);

impl Splits {
    /// `allows` is given the two parts, the smaller first. The same parts must always get the same answer, and it is asked
    /// about only some of them.
    ///
    /// # Errors
    /// [`Error::InvalidRule`] unless the code is finite, splits heaps, and leaves at most two.
    pub fn new(
        code: impl Into<TakeAndBreak>,
        allows: impl Fn(u64, u64) -> bool + Send + Sync + 'static,
    ) -> Result<Self> {
        let game = code.into();
        if !game.0.repeating.is_empty() || game.0.most_parts() != 2 {
            return Err(Error::rule(
                &game.to_string(),
                "a condition needs a finite code that splits heaps, and only in two",
            ));
        }
        Ok(Self(game.0, Closure(Arc::new(allows))))
    }
}

impl Game for Splits {
    type Position = u64;

    fn moves(&self, &heap: &u64, moves: &mut impl Moves<u64>) {
        moves_of(&self.0, heap, &mut |parts: &[u64]| match *parts {
            [small, large] if !self.1.0(small, large) => {}
            _ => moves.to_sum(parts),
        });
    }

    fn built_in(&self, _: Seal) -> Option<Spec> {
        Some(Spec::Splits(self.0.clone(), self.1.clone()))
    }
}

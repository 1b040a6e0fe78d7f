//! Rules that read earlier values.

use std::sync::Arc;

use crate::game::{Game, Moves, Seal};
use crate::number::nimber::Nimber;
use crate::spec::earlier::Earlier;
use crate::spec::{Closure, Spec, ValueRule};

/// A game whose rule reads the values of smaller heaps, and gives each move by its value, without listing its parts.
///
/// Use it in a [`GrundyTable`](crate::GrundyTable). Anything else that asks for a heap's moves, such as a map or a winning
/// move, computes all the smaller heaps again, and gets each move [by its value](Moves::to_value).
///
/// ```
/// use grundy::GrundyTable;
/// use grundy::variants::ByValue;
///
/// // The ruler game: turn a block of coins, the last from heads to tails. Coin 0 is the first.
/// let ruler = ByValue::new(|coin, earlier| {
///     for first in 0..=coin {
///         let others = earlier.sum(first..coin);
///         earlier.move_to(others);
///     }
/// });
/// assert_eq!(GrundyTable::new(ruler, 8)?.values().to_vec()?, [1, 2, 1, 4, 1, 2, 1, 8]);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ByValue(ValueRule);

impl ByValue {
    /// `rule` is given a heap, and reports its moves. The same heap must always give the same ones.
    pub fn new(rule: impl Fn(u64, &mut Earlier) + Send + Sync + 'static) -> Self {
        Self(Closure(Arc::new(rule)))
    }
}

impl Game for ByValue {
    type Position = u64;

    fn moves(&self, &heap: &u64, moves: &mut impl Moves<u64>) {
        let (mut earlier, mut largest) = (Earlier::new(), 0);
        for smaller in 0..heap {
            earlier.marks.resize(largest + 1, false);
            self.0.0(smaller, &mut earlier);
            let value = earlier.mex();
            largest = largest.max(value);
            earlier.push(value as u32);
        }
        self.0.0(heap, &mut earlier);
        if earlier.too_large.is_some() {
            // A move to the heap itself makes a map or a table refuse the game too.
            return moves.to(heap);
        }
        earlier.beyond.iter().for_each(|&value| moves.to_value(Nimber(value)));
    }

    fn built_in(&self, _: Seal) -> Option<Spec> {
        Some(Spec::ByValue(self.0.clone()))
    }
}

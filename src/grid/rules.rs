//! Rules made of rays and steps.

use crate::game::{Game, Moves, Seal};
use crate::spec::Lines;

/// A game on pairs whose moves take fixed amounts from both numbers, or any multiple of them.
///
/// In a [`GrundyGrid`](super::GrundyGrid), a ray costs a few words for each cell, however long it is. A ray or a step that takes
/// nothing is refused there.
///
/// ```
/// use grundy::Nimber;
/// use grundy::grid::{GrundyGrid, Rules};
///
/// let wythoff = Rules::new().ray(1, 0).ray(0, 1).ray(1, 1);
/// let maharaja = wythoff.step(1, 2).step(2, 1);
/// assert_eq!(GrundyGrid::new(maharaja, [10, 10])?.get([1, 3]), Some(Nimber::ZERO));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rules(Lines);

impl Rules {
    /// The game without a move.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the moves that take any positive multiple of these amounts.
    #[must_use]
    pub fn ray(mut self, first: u64, second: u64) -> Self {
        self.0.rays.push([first, second]);
        self
    }

    /// Adds the move that takes just these amounts.
    #[must_use]
    pub fn step(mut self, first: u64, second: u64) -> Self {
        self.0.steps.push([first, second]);
        self
    }
}

impl Game for Rules {
    type Position = [u64; 2];

    fn moves(&self, &from: &[u64; 2], moves: &mut impl Moves<[u64; 2]>) {
        let after = |[first, second]: [u64; 2], taken: &[u64; 2]| {
            Some([first.checked_sub(taken[0])?, second.checked_sub(taken[1])?])
        };
        self.0.steps.iter().filter_map(|step| after(from, step)).for_each(|rest| moves.to(rest));
        for ray in &self.0.rays {
            // A ray that takes nothing gives one move, to the pair itself, which a map refuses as a cycle.
            let next = |&rest: &[u64; 2]| after(rest, ray).filter(|&next| next != rest);
            std::iter::successors(after(from, ray), next).for_each(|rest| moves.to(rest));
        }
    }

    fn lines(&self, _: Seal) -> Option<&Lines> {
        Some(&self.0)
    }
}

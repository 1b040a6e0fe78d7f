//! Games on several heaps: the values, the outcomes or the remoteness of all tuples below a size.
//!
//! ```
//! use grundy::Nimber;
//! use grundy::grid::{GrundyGrid, Outcomes, Rules};
//!
//! let grid = GrundyGrid::new(Rules::new().ray(1, 0).ray(0, 1).ray(1, 1), [100, 100])?;
//! assert_eq!(grid.get([3, 5]), Some(Nimber::ZERO));
//! assert_eq!(grid.winning_move(&[[4, 5]])?.unwrap().to, [[3, 5]]);
//!
//! let outcomes = Outcomes::new(Rules::wythoff(3)?, [100; 3])?;
//! assert_eq!(outcomes.distinct_zeros()?.nth(1).unwrap(), [0, 1, 2]);
//! assert_eq!(outcomes.counterexample(|heaps| heaps[0] ^ heaps[1] ^ heaps[2] == 0).unwrap(), [0, 1, 1]);
//! # Ok::<(), grundy::Error>(())
//! ```

mod answers;
mod definition;
mod families;
mod layout;
mod measure;
mod moves;
mod rules;
mod states;
mod store;
mod symmetry;
#[cfg(test)]
mod tests;
mod tuple;

pub use answers::{Grid, GrundyGrid, MisereOutcomes, Outcomes, Remoteness};
pub use rules::{Amounts, Rules};
pub use states::{HeapWithState, ProvedStates};
pub use tuple::Tuple;

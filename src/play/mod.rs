//! Values of sums, and moves in them.

mod any_heap;
pub(crate) mod cycle;
mod heaps;
mod listing;
mod positions;
mod quota;
mod sum;
mod through_automaton;
mod through_course;
pub(crate) mod through_proof;

pub use any_heap::AnyHeap;
pub(crate) use any_heap::{narrowed, widened};
pub(crate) use heaps::Player;
pub(crate) use listing::HeapOptions;
pub(crate) use positions::{position_moves, position_options};
pub(crate) use quota::Quota;
pub use sum::Move;
pub(crate) use sum::moves_to_value;

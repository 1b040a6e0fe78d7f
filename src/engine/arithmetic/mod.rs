//! Engines for games whose moves come from the divisors of the heap.

pub(super) mod nondivisor;
pub(super) mod nontotient;

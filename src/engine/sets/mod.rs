//! Engines for subtraction sets.

pub(crate) mod layers;
pub(super) mod primes;
pub(super) mod runs;
pub(super) mod seeded;
pub(super) mod word;

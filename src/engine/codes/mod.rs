//! Engines for take-and-break codes.
//!
//! `sparse_space` computes the codes that split a heap in two, with `dense` where rare heaps are many. Once those seem to have
//! ended, the `driver` goes on with the `spine`, which proposes values, and the `audit`, which checks them. Tables and
//! streams share those three.
//!
//! | Word | Meaning |
//! |---|---|
//! | Place | The number of tokens that a move takes (`places`) |
//! | Rank | The position of a value among the rare values, or among the common ones (`ranking`) |
//! | Small part, large part | The two heaps that a split leaves |
//! | Horizon | The largest small part that the audit tries |
//! | Depth | The largest small part that a proof needs: K in the sparse-space criterion |
//! | Reach | The number of values that decide all later ones: the last rare heap, plus the last place |

pub(crate) mod audit;
pub(super) mod conditional;
mod dense;
pub(crate) mod driver;
pub(super) mod partitions;
pub(crate) mod places;
pub(crate) mod ranking;
pub(super) mod sparse_space;
pub(crate) mod spine;

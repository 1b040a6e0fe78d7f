//! The cover: the ranks that a list of anchors gives to consecutive sums, in tables and streams alike.
//!
//! ```text
//! for each anchor: load its partners, which are consecutive heaps, and set bit (partner's rank ⊕ key) for each sum
//! ```
//!
//! A rank becomes a bit by a byte shuffle (`shuffles`). Where many anchors read the same partners, the bits are made once
//! and kept (`planes`). That takes a byte a heap for every eight ranks, so it cannot serve anchors that lie far back.

mod anchor;
mod planes;
mod shuffles;

pub(crate) use anchor::{Anchor, LANES, PAGE};
pub(crate) use planes::{PLANE, Partners, Roster, STRIP, Team, holes};
pub(crate) use shuffles::{cover, cover_cycles, cover_packed};

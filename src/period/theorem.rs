//! What a proof consists of.

use std::fmt;

use super::Shape;

/// The argument by which a period is proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Theorem {
    /// Guy and Smith's periodicity theorem, for codes that split heaps or have repeating digits.
    GuySmith,
    /// Without splits a value depends only on a window of earlier ones, and a window has recurred.
    Window,
    /// In an all-but game, both the window and the set of earlier values have recurred, raised by the saltus.
    AllBut,
    /// Flammenkamp's criterion: the rare heaps have ended, and a window of values has recurred.
    SparseSpace,
    /// For an arithmetic period of a code: a finite automaton on the bits of the values finds no counterexample.
    Automaton,
}

impl fmt::Display for Theorem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::GuySmith => "the Guy–Smith theorem",
            Self::Window => "the window argument",
            Self::AllBut => "the all-but argument",
            Self::SparseSpace => "the sparse-space criterion",
            Self::Automaton => "the automaton",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Proof {
    pub(crate) shape: Shape,
    pub(crate) theorem: Theorem,
    /// The values that the argument rests on.
    pub(crate) heaps: usize,
}

//! What a proof consists of.

use super::Shape;

/// The argument by which a period is proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
pub enum Theorem {
    /// Guy and Smith's periodicity theorem, for codes that split heaps or have repeating digits.
    #[display("{}", "the Guy–Smith theorem")]
    GuySmith,
    /// Without splits a value depends only on a window of earlier ones, and a window has recurred.
    #[display("{}", "the window argument")]
    Window,
    /// In an all-but game, both the window and the set of earlier values have recurred, raised by the saltus.
    #[display("{}", "the all-but argument")]
    AllBut,
    /// Flammenkamp's criterion: the rare heaps have ended, and a window of values has recurred.
    #[display("{}", "the sparse-space criterion")]
    SparseSpace,
    /// For an arithmetic period of a code: a finite automaton on the bits of the values finds no counterexample.
    #[display("{}", "the automaton")]
    Automaton,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Proof {
    pub(crate) shape: Shape,
    pub(crate) theorem: Theorem,
    /// The values that the argument rests on.
    pub(crate) heaps: usize,
}

//! Who wins.

/// Who wins a position under misère play. It prints as `P` or `N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[display("{}", if *self == Self::Previous { "P" } else { "N" })]
pub enum Outcome {
    /// The player to move loses.
    #[cfg_attr(feature = "serde", serde(rename = "P"))]
    Previous,
    /// The player to move wins, perhaps by having no move.
    #[cfg_attr(feature = "serde", serde(rename = "N"))]
    Next,
}

impl Outcome {
    pub(super) fn of(is_lost: bool) -> Self {
        if is_lost { Self::Previous } else { Self::Next }
    }
}

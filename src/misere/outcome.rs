//! Who wins.

use std::fmt;

/// Who wins a position under misère play. It prints as `P` or `N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(if *self == Self::Previous { "P" } else { "N" })
    }
}

//! Who wins.

use crate::number::nimber::Nimber;

/// Who wins a position. It prints as `P` or `N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[display("{}", if *self == Self::Previous { "P" } else { "N" })]
pub enum Outcome {
    /// The player to move loses.
    #[cfg_attr(feature = "serde", serde(rename = "P"))]
    Previous,
    /// The player to move wins. Under misère play, that may be by having no move.
    #[cfg_attr(feature = "serde", serde(rename = "N"))]
    Next,
}

impl Outcome {
    pub(crate) fn of(is_lost: bool) -> Self {
        if is_lost { Self::Previous } else { Self::Next }
    }
}

/// Under normal play.
impl From<Nimber> for Outcome {
    fn from(value: Nimber) -> Self {
        Self::of(value == Nimber::ZERO)
    }
}

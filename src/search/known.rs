//! What is known of a position's value, and what may be asked about it.

/// The values that can be ruled out one by one. A larger value is found from the values of all options.
pub(super) const SMALL_VALUES: u32 = 24;

/// The bits that [`Known`] takes. No value needs all of them.
pub(super) const KNOWN_BITS: u32 = 26;
const EXACT: u32 = 1 << (KNOWN_BITS - 1);
pub(super) const LARGEST_VALUE: u32 = EXACT - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Question {
    /// Whether the value is this small one.
    Is(u32),
    Value,
}

impl Question {
    /// Whether the value is this one.
    #[inline]
    pub(super) fn about(value: u32) -> Self {
        if value < SMALL_VALUES { Self::Is(value) } else { Self::Value }
    }
}

/// The value itself, or a bit for each small value that the position does not have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Known(pub(super) u32);

impl Known {
    #[inline]
    pub(super) fn exactly(value: u32) -> Self {
        Self(EXACT | value)
    }

    #[inline]
    pub(super) fn value(self) -> Option<u32> {
        (self.0 & EXACT != 0).then_some(self.0 ^ EXACT)
    }

    /// The position has an option of this value, so its own is another.
    #[inline]
    pub(super) fn without(self, value: u32) -> Self {
        if value < SMALL_VALUES { self.and(Self(1 << value)) } else { self }
    }

    #[inline]
    pub(super) fn and(self, other: Self) -> Self {
        if (self.0 | other.0) & EXACT == 0 { Self(self.0 | other.0) } else { Self(self.0.max(other.0)) }
    }

    /// The least value that is not ruled out, while the value itself is unknown.
    #[inline]
    pub(super) fn floor(self) -> u32 {
        self.0.trailing_ones()
    }

    /// How many values below this small one are not ruled out.
    #[inline]
    pub(super) fn open_below(self, value: u32) -> u32 {
        (!self.0 & ((1 << value) - 1)).count_ones()
    }

    #[inline]
    pub(super) fn answers(self, question: Question) -> bool {
        self.0 & if let Question::Is(value) = question { EXACT | 1 << value } else { EXACT } != 0
    }
}

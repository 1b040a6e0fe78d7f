//! What a grid finds for each tuple. It keeps that as a number, which is 0 for a lost tuple unless it is a remoteness.

use std::fmt::Debug;

use crate::number::nimber::Nimber;
use crate::search::Outcome;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    GrundyGrid,
    Outcomes,
    MisereOutcomes,
    Remoteness,
}

impl Kind {
    #[inline]
    pub(super) fn is_lost(self, number: u32) -> bool {
        if self == Self::Remoteness { number.is_multiple_of(2) } else { number == 0 }
    }
}

pub trait Measure {
    type Answer: Copy + Debug;
    const KIND: Kind;
    /// Larger numbers have the same answer as this.
    const LARGEST: u32 = if let Kind::Outcomes = Self::KIND { 1 } else { u32::MAX };

    fn answer(number: u32) -> Self::Answer;
}

/// The measures that are numbers for the user too.
pub trait Numeric: Measure {}

/// The measures that say nothing about a sum.
pub trait Single: Measure {}

macro_rules! measure {
    ($name:ident: $($mark:ident)+, $kind:ident, $answer:ty, $convert:expr) => {
        #[derive(Clone, Copy, Debug)]
        pub enum $name {}

        $(impl $mark for $name {})+

        impl Measure for $name {
            type Answer = $answer;
            const KIND: Kind = Kind::$kind;

            #[inline]
            fn answer(number: u32) -> $answer {
                $convert(u64::from(number))
            }
        }
    };
}

measure!(Value: Numeric, GrundyGrid, Nimber, Nimber);
measure!(NormalOutcome: Single, Outcomes, Outcome, |number| Outcome::of(number == 0));
measure!(MisereOutcome: Single, MisereOutcomes, Outcome, |number| Outcome::of(number == 0));
measure!(MovesLeft: Numeric Single, Remoteness, u64, |number| number);

//! A quotient as plain data, to print or keep.

use std::path::PathBuf;

use super::limits::Limit;
use crate::error::Result;

/// How far a [`Quotient`](super::Quotient) holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// It is proved for all heaps, whose classes are periodic.
    #[non_exhaustive]
    Solved {
        /// The first heap from which the period holds.
        preperiod: u64,
        /// The least period.
        period: u64,
    },
    /// It is exact for sums of the heaps that were asked for.
    Partial,
    /// It is exact for sums of fewer heaps, and the next met a limit. That does not show that its quotient is infinite.
    Limit(Limit),
}

/// A [`Quotient`](super::Quotient) without its lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Overview {
    /// How far it holds.
    pub status: Status,
    /// As from [`Quotient::heaps`](super::Quotient::heaps).
    pub heaps: u64,
    /// The number of elements.
    pub order: u64,
    /// The number of those in the P-portion.
    pub p_size: u64,
}

/// One rule's result in a misère [sweep](crate::Sweep::run_misere).
#[derive(Debug)]
#[non_exhaustive]
pub struct Record {
    /// The canonical rule, or the text as it was given if it does not parse.
    pub rule: String,
    /// Its quotient, or why there is none.
    pub overview: Result<Overview>,
    /// The file that the rule's set was read from, if it names one.
    pub file: Option<PathBuf>,
}

#[cfg(feature = "serde")]
mod serialized {
    use serde::{Serialize, Serializer};

    use super::{Limit, Overview, Record, Status};

    #[derive(Serialize)]
    struct Fields {
        status: &'static str,
        upto: Option<u64>,
        order: Option<u64>,
        p_size: Option<u64>,
        preperiod: Option<u64>,
        period: Option<u64>,
        limit: Option<Limit>,
    }

    impl Fields {
        fn new(overview: Option<&Overview>) -> Self {
            let (status, period, limit) = match overview.map(|overview| overview.status) {
                Some(Status::Solved { preperiod, period }) => ("solved", Some((preperiod, period)), None),
                Some(Status::Partial) => ("partial", None, None),
                Some(Status::Limit(limit)) => ("limit", None, Some(limit)),
                None => ("error", None, None),
            };
            let (order, p_size) = overview.map(|overview| (overview.order, overview.p_size)).unzip();
            let (upto, (preperiod, period)) =
                (overview.and_then(|overview| overview.heaps.checked_sub(1)), period.unzip());
            Self { status, upto, order, p_size, preperiod, period, limit }
        }
    }

    /// The short fields of `grundy misere quotient --json`, but for `rule`.
    impl Serialize for Overview {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            Fields::new(Some(self)).serialize(serializer)
        }
    }

    /// The fields of `grundy sweep --misere`. Without a quotient, the `status` is `error`, and `error` has the message.
    impl Serialize for Record {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            #[derive(Serialize)]
            struct Whole<'a> {
                rule: &'a str,
                #[serde(flatten)]
                fields: Fields,
                #[serde(skip_serializing_if = "Option::is_none")]
                error: Option<String>,
            }
            let (fields, error) = (
                Fields::new(self.overview.as_ref().ok()),
                self.overview.as_ref().err().map(ToString::to_string),
            );
            Whole { rule: &self.rule, fields, error }.serialize(serializer)
        }
    }
}

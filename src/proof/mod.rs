//! A proved period, its certificate, and the expansion of a set.

#[cfg(feature = "serde")]
mod certificate;
#[cfg(feature = "serde")]
mod check;
pub(crate) mod expansion;
mod period;

#[cfg(feature = "serde")]
pub use certificate::Certificate;
pub use period::ProvedPeriod;

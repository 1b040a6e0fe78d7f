//! Numbers: nimbers, naturals of any size, and the mex.

mod field;
pub(crate) mod mex;
pub(crate) mod natural;
pub(crate) mod nimber;
pub(crate) mod remoteness;

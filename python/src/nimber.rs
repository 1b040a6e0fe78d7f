//! The field of nimbers.

use grundy::Nimber;
use pyo3::prelude::*;

#[pyfunction]
pub fn nim_product(left: u64, right: u64) -> u64 {
    (Nimber(left) * Nimber(right)).0
}

#[pyfunction]
pub fn nim_inverse(number: u64) -> Option<u64> {
    Nimber(number).inverse().map(u64::from)
}

#[pyfunction]
pub fn nim_power(base: u64, exponent: u64) -> u64 {
    Nimber(base).pow(exponent).0
}

#[pyfunction]
pub fn nim_sqrt(number: u64) -> u64 {
    Nimber(number).sqrt().0
}

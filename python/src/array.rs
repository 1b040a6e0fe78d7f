//! Numbers into a NumPy array.

use std::time::Instant;

use grundy::Options;
use numpy::{Element, PyArray1, PyArrayDescr, PyArrayDescrMethods, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::exception;
use crate::run::INTERVAL;

pub type Dtype<'py> = Bound<'py, PyArrayDescr>;

pub fn bytes(len: u64, dtype: &Dtype<'_>) -> u128 {
    u128::from(len) * dtype.itemsize() as u128
}

/// Exactly `len` numbers, as integers of this type. They come in runs, and Ctrl-C is seen between two.
pub fn array<'py>(
    runs: impl Iterator<Item: IntoIterator<Item = u64>> + Send,
    len: u64,
    dtype: &Dtype<'py>,
    limits: Options,
) -> PyResult<Bound<'py, PyAny>> {
    limits.setting_aside(bytes(len, dtype)).map_err(exception)?;
    let array = dtype.py().import("numpy")?.call_method1("empty", (len, dtype))?;
    macro_rules! fill_as {
        ($($integer:ty),*) => {$(
            if let Ok(typed) = array.cast::<PyArray1<$integer>>() {
                return fill(typed, runs).map(|()| array);
            }
        )*};
    }
    fill_as!(i64, u64, i32, u32, i16, u16, i8, u8);
    Err(PyValueError::new_err(format!("{dtype} is no integer type")))
}

fn fill<T: Element + TryFrom<u64>>(
    array: &Bound<'_, PyArray1<T>>,
    mut runs: impl Iterator<Item: IntoIterator<Item = u64>> + Send,
) -> PyResult<()> {
    let mut view = array.readwrite();
    let (slots, mut filled, mut turn_len) = (view.as_slice_mut()?, 0, 1);
    while filled < slots.len() {
        // A run takes from a nanosecond to a replay of a stream, so the turns grow until they are long.
        let turns = || {
            let started = Instant::now();
            while filled < slots.len() && started.elapsed() < INTERVAL {
                let turn = Instant::now();
                filled += copy(runs.by_ref().take(turn_len).flatten(), &mut slots[filled..])?;
                turn_len *= 1 + usize::from(turn.elapsed() < INTERVAL / 16);
            }
            Ok(())
        };
        let too_large = |number: u64| {
            PyValueError::new_err(format!("{number} does not fit the dtype {}", T::get_dtype(array.py())))
        };
        array.py().detach(turns).map_err(too_large)?;
        array.py().check_signals()?;
    }
    Ok(())
}

/// How many numbers there were, or the first that does not fit. A table is quickest through `fold`.
fn copy<T: TryFrom<u64>>(numbers: impl Iterator<Item = u64>, slots: &mut [T]) -> Result<usize, u64> {
    let mut too_large = None;
    let count = numbers.fold(0, |index, number| {
        match number.try_into() {
            Ok(narrow) => slots[index] = narrow,
            Err(_) => too_large = too_large.or(Some(number)),
        }
        index + 1
    });
    assert!(count > 0, "there is a number for each slot");
    too_large.map_or(Ok(count), Err)
}

//! Writing values. Each writer streams through a buffer of its own, and flushes it.

use std::io::{self, BufWriter, Write};

use crate::number::nimber::Nimber;
use crate::values::Values;

const BUFFER_BYTES: usize = 1 << 16;

/// Writes terms as an OEIS b-file: on each line an index, a space and the term. The indices start at `offset`.
///
/// ```
/// use grundy::{GrundyTable, Octal, write_bfile};
///
/// let mut file = Vec::new();
/// write_bfile(&mut file, GrundyTable::new("0.137".parse::<Octal>()?, 4)?.values(), 0)?;
/// assert_eq!(file, b"0 0\n1 1\n2 1\n3 2\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Those of the writer.
pub fn write_bfile(
    writer: impl Write,
    terms: impl IntoIterator<Item: Into<u64>>,
    offset: u64,
) -> io::Result<()> {
    write_pairs(writer, "", b' ', (u128::from(offset)..).zip(terms.into_iter().map(Into::into)))
}

/// Writes values as CSV, under the header `heap,value`.
///
/// # Errors
/// Those of the writer.
pub fn write_csv(writer: impl Write, values: Values<'_>) -> io::Result<()> {
    write_pairs(writer, "heap,value\n", b',', values.with_heaps().map(|(heap, value)| (heap.into(), value.0)))
}

/// Writes values as a one-dimensional NumPy array, of `int64`, so that sums and differences do not wrap.
/// Only values from 2^63 on make it `uint64`.
///
/// # Errors
/// Those of the writer.
pub fn write_npy(writer: impl Write, values: Values<'_>) -> io::Result<()> {
    write_array(writer, &[values.remaining()], values.summary().max.0, values)
}

pub(crate) fn write_array(
    writer: impl Write,
    shape: &[impl ToString],
    largest: u64,
    values: impl Iterator<Item = Nimber>,
) -> io::Result<()> {
    const PREFIX: &[u8] = b"\x93NUMPY\x01\x00";
    let kind = if i64::try_from(largest).is_ok() { 'i' } else { 'u' };
    let lengths = Vec::from_iter(shape.iter().map(ToString::to_string)).join(", ");
    let comma = if shape.len() == 1 { "," } else { "" };
    let header = format!("{{'descr': '<{kind}8', 'fortran_order': False, 'shape': ({lengths}{comma}), }}");
    // The format pads its header so that the data is aligned to 64 bytes.
    let start = PREFIX.len() + size_of::<u16>();
    let header_len = (start + header.len() + 1).next_multiple_of(64) - start;
    let mut writer = BufWriter::with_capacity(BUFFER_BYTES, writer);
    writer.write_all(PREFIX)?;
    writer.write_all(&(header_len as u16).to_le_bytes())?;
    writeln!(writer, "{header:0$}", header_len - 1)?;
    for value in values {
        writer.write_all(&value.0.to_le_bytes())?;
    }
    writer.flush()
}

/// 1, 2, 4 or 8: the bytes that hold every value up to `largest`.
pub(super) fn narrowest_width(largest: u64) -> usize {
    (largest.max(1).ilog2() as usize / 8 + 1).next_power_of_two()
}

fn write_pairs(
    writer: impl Write,
    header: &str,
    separator: u8,
    pairs: impl Iterator<Item = (u128, u64)>,
) -> io::Result<()> {
    let mut writer = BufWriter::with_capacity(BUFFER_BYTES, writer);
    let mut digits = itoa::Buffer::new();
    writer.write_all(header.as_bytes())?;
    for (index, term) in pairs {
        writer.write_all(digits.format(index).as_bytes())?;
        writer.write_all(&[separator])?;
        writer.write_all(digits.format(term).as_bytes())?;
        writer.write_all(b"\n")?;
    }
    writer.flush()
}

//! The cells of a box, in lexicographic order.

use super::tuple::Tuple;
use crate::game::Seal;

/// The number of cells, or `u128::MAX` if that is less.
pub(super) fn count(lengths: &[u64]) -> u128 {
    lengths.iter().fold(1, |count: u128, &len| count.saturating_mul(len.into()))
}

/// The cell of a tuple, if the box has it.
#[inline]
pub(super) fn cell_of(tuple: &impl Tuple, lengths: &[u64]) -> Option<usize> {
    if tuple.axes(Seal) != lengths.len() {
        return None;
    }
    let (mut cell, mut is_inside) = (0_u64, true);
    for (axis, &len) in lengths.iter().enumerate() {
        let heap = tuple.heap(axis, Seal);
        (cell, is_inside) = (cell.wrapping_mul(len).wrapping_add(heap), is_inside & (heap < len));
    }
    is_inside.then_some(cell as usize)
}

/// Sets `heaps` to the tuple of a cell.
pub(super) fn read_cell(cell: usize, lengths: &[u64], heaps: &mut [u64]) {
    let mut rest = cell as u64;
    for (heap, len) in heaps.iter_mut().zip(lengths).rev() {
        (*heap, rest) = (rest % len, rest / len);
    }
}

/// Sets `heaps` to the next tuple. The first follows the last.
#[inline]
pub(super) fn advance(heaps: &mut [u64], lengths: &[u64]) {
    for (heap, &len) in heaps.iter_mut().zip(lengths).rev() {
        *heap += 1;
        if *heap < len {
            return;
        }
        *heap = 0;
    }
}

/// The cell that a tuple has in a larger box, from the one that it has in a smaller.
#[inline]
pub(super) fn widened(cell: usize, smaller: &[u64], larger: &[u64]) -> usize {
    let (mut rest, mut stride, mut wide) = (cell as u64, 1, 0);
    for (small, large) in smaller.iter().zip(larger).rev() {
        (wide, rest, stride) = (wide + rest % small * stride, rest / small, stride * large);
    }
    wide as usize
}

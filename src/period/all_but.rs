//! The all-but argument.

use bitvec::vec::BitVec;

use super::observed;
use super::theorem::{Proof, Theorem};
use crate::cells::Cells;

/// Heap n can reach every heap before n − `most_excluded`, and the allowed ones since. If the values of both groups
/// recur a period later, raised by the saltus and with all the values below it filled in, they do so for ever.
pub(super) fn prove(most_excluded: usize, cells: &Cells) -> Option<Proof> {
    let shape = observed::arithmetic_in(cells)?;
    let values_before = |end: usize, rise: usize| -> Option<BitVec> {
        let mut values = BitVec::repeat(false, cells.len());
        values.get_mut(..rise)?.fill(true);
        for heap in 0..end {
            *values.get_mut(cells.get(heap) as usize + rise)? = true;
        }
        Some(values)
    };
    // Exceptional values may take a while to be filled in, so later and later windows are tried.
    let last_start = cells.len().checked_sub(shape.period.checked_add(most_excluded)?)?;
    let delays = (0..usize::BITS - 1).map(|doublings| (1 << doublings) - 1);
    let starts = delays.map(|delay: usize| shape.preperiod + delay).take_while(|&start| start <= last_start);
    let mut proving = starts.filter(|&start| {
        let raised = values_before(start, shape.saltus as usize);
        raised.is_some() && raised == values_before(start + shape.period, 0)
    });
    let heaps = observed::heaps_to_show(shape).max(proving.next()? + shape.period + most_excluded);
    Some(Proof { shape, theorem: Theorem::AllBut, heaps })
}

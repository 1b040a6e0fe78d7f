//! Games on tuples whose moves are cones.
//!
//! | File | Job |
//! |---|---|
//! | `tree` | The cones as a tree, in which a cell costs one union for each generator |
//! | `numbers`, `sets` | Values and remoteness |
//! | `outcomes`, `reach`, `sieve`, `slab` | Losing positions, many cells to a word |
//!
//! The cells are in lexicographic order, and every move leads to an earlier one.

pub(crate) mod numbers;
pub(crate) mod outcomes;
mod reach;
pub(crate) mod sets;
mod sieve;
pub(crate) mod slab;
mod tree;

use std::collections::BTreeSet;
use std::ops::Range;

use crate::spec::cone::{Cone, Vector, leading_axis};

/// The lengths of a box that holds all that can be reached from the cells below `size`.
///
/// The moves that lead with axis i can take no more from it than it ever holds. That bounds what they add to later axes.
pub(crate) fn extent(cones: &[Cone], size: &[u64]) -> Vec<u64> {
    let mut extent = size.to_vec();
    for lead in 0..size.len() {
        let most = i128::from(extent[lead]) - 1;
        let bases = cones.iter().map(|cone| &cone.base);
        let bases = Vec::from_iter(bases.filter(|base| leading_axis(base) == lead && base[lead] <= most));
        for (axis, len) in extent.iter_mut().enumerate().skip(lead + 1) {
            let added =
                bases.iter().map(|base| most.saturating_mul(-base[axis]) / base[lead]).fold(0, i128::max);
            *len = len.saturating_add(added.try_into().unwrap_or(u64::MAX));
        }
    }
    extent
}

/// A box of at least two axes, and the cones that have a move within it.
pub(crate) struct Lattice {
    extent: Vec<usize>,
    cones: Vec<Cone>,
}

impl Lattice {
    /// The box has a cell. Its axes of length 1 are left out, which keeps the order of the cells.
    pub(crate) fn new(cones: &[Cone], extent: &[usize]) -> Self {
        let fits =
            |vector: &Vector| vector.iter().zip(extent).all(|(amount, &len)| amount.abs() < len as i128);
        let axes = Vec::from_iter((0..extent.len()).filter(|&axis| extent[axis] > 1));
        let padding = 2_usize.saturating_sub(axes.len());
        let pick =
            |vector: &Vector| (0..padding).map(|_| 0).chain(axes.iter().map(|&axis| vector[axis])).collect();
        let within = |cone: &Cone| {
            Cone::new(
                pick(&cone.base),
                cone.generators.iter().filter(|vector| fits(vector)).map(pick).collect(),
            )
        };
        Self {
            extent: (0..padding).map(|_| 1).chain(axes.iter().map(|&axis| extent[axis])).collect(),
            cones: cones.iter().filter(|cone| fits(&cone.base)).map(within).collect(),
        }
    }

    /// The moves whose first change is on one of these axes.
    fn leading_with(&self, axes: Range<usize>) -> Vec<Cone> {
        let combine = |left: &Vector, sign: i128, right: &Vector| -> Vector {
            left.iter().zip(right).map(|(left, right)| left + sign * right).collect()
        };
        let stays = |vector: &&Vector| leading_axis(vector) >= axes.start;
        let leads = |vector: &&Vector| axes.contains(&leading_axis(vector));
        let mut parts = BTreeSet::new();
        for Cone { base, generators } in self.cones.iter().filter(|cone| stays(&&cone.base)) {
            let generators = Vec::from_iter(generators.iter().filter(stays).cloned());
            // If the base leaves these axes alone, a move takes one of the generators that change them.
            let later_bases = generators.iter().filter(leads).map(|leader| combine(base, 1, leader));
            let bases = if leads(&base) { vec![base.clone()] } else { later_bases.collect() };
            parts.extend(bases.into_iter().map(|base| Cone { base, generators: generators.clone() }));
        }
        // A cone lies in the one that starts a generator earlier.
        let is_covered = |cone: &Cone| {
            let earlier =
                |generator: &Vector| Cone { base: combine(&cone.base, -1, generator), ..cone.clone() };
            cone.generators.iter().any(|generator| parts.contains(&earlier(generator)))
        };
        parts
            .iter()
            .filter(|cone| run_length(&cone.base, &self.extent) > 0 && !is_covered(cone))
            .cloned()
            .collect()
    }
}

/// The places on an axis from which this amount can be taken without leaving the axis.
#[inline]
fn sources(amount: isize, len: usize) -> Range<usize> {
    amount.max(0) as usize..len.saturating_add_signed(amount.min(0))
}

/// How many cells earlier a move leads.
fn offset(vector: &[i128], extent: &[usize]) -> isize {
    vector.iter().zip(extent).fold(0, |offset, (&amount, &len)| offset * len as isize + amount as isize)
}

/// How many times a vector can be taken within a box.
fn run_length(vector: &[i128], extent: &[usize]) -> usize {
    let times = |(amount, len): (&i128, &usize)| (len - 1).checked_div(amount.unsigned_abs() as usize);
    vector.iter().zip(extent).filter_map(times).min().unwrap_or(0)
}

//! The orders of the heaps that leave the rules as they are.

use std::collections::BTreeSet;

use super::answers::Grid;
use super::measure::Measure;
use super::rules::Rules;
use super::tuple::Tuple;
use crate::error::{Error, Result};
use crate::limits::HEAP_ORDERS;
use crate::spec::cone::Cone;

impl<T: Tuple, M: Measure> Grid<Rules<T>, M> {
    /// The [zeros](Self::zeros), with heaps that can be permuted listed once.
    ///
    /// Of the tuples that a symmetry maps to each other, it keeps the first. A symmetry is an order of the heaps that has the same
    /// size, and the same steps, rays and cones. So Wythoff's game lists sorted tuples, and Circular Nim one for all rotations
    /// and reflections.
    ///
    /// # Errors
    /// [`Error::LimitExceeded`] if over 100,000 orders have to be tried, besides those that swap two heaps.
    pub fn distinct_zeros(&self) -> Result<impl Iterator<Item = T>> {
        let symmetries = Symmetries::of(&self.game.cones, self.size.as_ref())?;
        Ok(self.zeros_where(move |heaps| symmetries.is_first(heaps)))
    }
}

struct Symmetries {
    /// For each axis, the nearest earlier one that it can be swapped with.
    twins: Vec<Option<usize>>,
    /// The symmetries that keep twins in order. Each other one is among these after some swaps of twins.
    orders: Vec<Vec<usize>>,
}

impl Symmetries {
    fn of(cones: &[Cone], size: &[u64]) -> Result<Self> {
        let all = BTreeSet::from_iter(cones);
        let can_swap = |left: usize, right: usize| {
            size[left] == size[right] && cones.iter().all(|cone| all.contains(&cone.with_swap(left, right)))
        };
        let twins =
            Vec::from_iter((0..size.len()).map(|axis| (0..axis).rfind(|&earlier| can_swap(earlier, axis))));

        // An order is extended for as long as the moves on its axes are those on the first axes.
        let on_axes = |axes: &[usize]| BTreeSet::from_iter(cones.iter().map(|cone| cone.on_axes(axes)));
        let mut orders = vec![Vec::new()];
        for axis in 0..size.len() {
            let wanted = on_axes(&Vec::from_iter(0..=axis));
            for order in std::mem::take(&mut orders) {
                let twin = twins[axis].map(|twin| order[twin]);
                let fits =
                    |&next: &usize| !order.contains(&next) && size[next] == size[axis] && twins[next] == twin;
                let longer = (0..size.len()).filter(fits).map(|next| [&order[..], &[next]].concat());
                orders.extend(longer.filter(|longer| on_axes(longer) == wanted));
                if orders.len() > HEAP_ORDERS {
                    return Err(Error::limit("the number of symmetries", HEAP_ORDERS as u64));
                }
            }
        }
        Ok(Self { twins, orders })
    }

    fn is_first(&self, heaps: &[u64]) -> bool {
        self.twins.iter().zip(heaps).all(|(twin, &heap)| twin.is_none_or(|twin| heaps[twin] <= heap))
            && self.orders.iter().all(|order| order.iter().map(|&axis| &heaps[axis]).ge(heaps))
    }
}

//! The losing positions of a row or of a small box: the first cell that is not marked loses, and marks all that can move to it.

use super::reach::Reach;
use super::slab::Slab;
use crate::error::Result;
use crate::run::budget::Budget;
use crate::spec::cone::Cone;

/// The cells that can move to a cell: words, each with the distance to its first cell.
type Marks = Vec<(usize, u64)>;

pub(super) struct Sieve {
    /// Those of each cell. In a row, those of the first serve for all.
    marks: Vec<Marks>,
    /// Whether a losing position marks all later cells of its row.
    ends_row: bool,
}

impl Sieve {
    /// The cones have one axis more than `extent`, which is the first, and take nothing from it.
    pub(super) fn new(cones: &[Cone], extent: &[usize], budget: &mut Budget) -> Result<Self> {
        let cells: usize = extent.iter().product();
        let (mut reach, mut marks) = (Reach::new(cones, extent, &mut budget.clone())?, Vec::new());
        let mut ends_row = false;
        for cell in 0..if extent.len() == 1 { 1 } else { cells } {
            reach.restart();
            reach.current().0.clear();
            reach.current().1.insert(cell, 1);
            reach.mark();
            let won = reach.current().0;
            ends_row = extent.len() == 1 && won.next_hole(1).is_none();
            let words = won
                .words()
                .map(|(start, word)| (start.saturating_sub(cell), word >> cell.saturating_sub(start)));
            let mut list = Vec::new();
            budget.reserve(&mut list, won.words().count())?;
            list.extend(words);
            marks.push(list);
        }
        Ok(Self { marks, ends_row })
    }

    /// Finds the losing positions, given the cells that win by a move out of the box. `spend` is told of the work.
    #[inline(always)]
    pub(super) fn solve(
        &self,
        won: &mut Slab,
        lost: &mut Slab,
        mut spend: impl FnMut(usize) -> Result<()>,
    ) -> Result<()> {
        let mut start = 0;
        while let Some(cell) = won.next_hole(start) {
            lost.insert(cell, 1);
            if self.ends_row {
                break;
            }
            let marks = self.marks.get(cell).unwrap_or(&self.marks[0]);
            for &(distance, word) in marks {
                if cell + distance >= won.cells() {
                    break;
                }
                won.insert(cell + distance, word);
            }
            spend(4 + 2 * marks.len())?;
            start = cell + 1;
        }
        Ok(())
    }
}

//! Games on pairs whose moves are rays and steps.
//!
//! The cells that a ray reaches are the earlier ones on its *line*, so each line keeps the set of its values so far.
//!
//! ```text
//! for each cell, row by row:
//!     mark the values of its steps
//!     from the first block of values that none of its lines has filled: join their sets and the marks, up to a hole
//!     the hole is its value, and goes into each line's set
//! ```

use crate::cells::Cells;
use crate::engine::job::Job;
use crate::error::Result;
use crate::spec::Lines;

/// A ray that never has more moves than this is taken as steps. A set for each of its lines would take more memory, and
/// save little time.
const SHORT_RAY: usize = 48;

/// The words of a set that are joined at once: a line of the cache.
const WORDS: usize = 8;
const BLOCK: usize = 64 * WORDS;

struct Ray {
    rows: usize,
    columns: usize,
    /// For each block of values, those of each line. The lines of a row lie side by side.
    sets: Vec<Vec<[u64; WORDS]>>,
    /// For each line, how many of its first blocks are full.
    full: Vec<u32>,
    /// The current cell's line, among those that the current row meets.
    line: usize,
    lines: std::ops::Range<usize>,
}

impl Ray {
    /// A line that leaves the grid at the right hands its place to one that starts at the left.
    fn start_row(&mut self, row: usize, width: usize) {
        let Some(turns) = row.checked_div(self.rows) else {
            (self.lines, self.line) = (0..self.columns, 0);
            return;
        };
        let first = row % self.rows * width;
        (self.lines, self.line) =
            (first..first + width, first + (width - turns * self.columns % width) % width);
    }
}

/// Appends the values of a grid of this size, row by row.
pub(crate) fn fill(
    rules: &Lines,
    [height, width]: [usize; 2],
    cells: &mut Cells,
    job: &mut Job<'_>,
) -> Result<()> {
    let within = |&[rows, columns]: &[u64; 2]| {
        (rows < height as u64 && columns < width as u64).then_some([rows as usize, columns as usize])
    };
    let (mut steps, mut rays): (Vec<[usize; 2]>, Vec<Ray>) =
        (rules.steps.iter().filter_map(within).collect(), Vec::new());
    for [rows, columns] in rules.rays.iter().filter_map(within) {
        let moves = |len: usize, step: usize| (len - 1).checked_div(step).unwrap_or(usize::MAX);
        match moves(height, rows).min(moves(width, columns)) {
            moves @ ..=SHORT_RAY => steps.extend((1..=moves).map(|times| [times * rows, times * columns])),
            _ => {
                let mut full = Vec::new();
                job.budget.lengthen(&mut full, if rows == 0 { columns } else { rows * width }, 0)?;
                rays.push(Ray { rows, columns, sets: Vec::new(), full, line: 0, lines: 0..0 });
            }
        }
    }
    let (mut marks, mut marked): (Vec<[u64; WORDS]>, Vec<usize>) = (Vec::new(), Vec::new());
    for row in 0..height {
        rays.iter_mut().for_each(|ray| ray.start_row(row, width));
        for column in 0..width {
            marked.clear();
            let options = steps.iter().filter(|&&[rows, columns]| rows <= row && columns <= column);
            marked.extend(
                options.map(|[rows, columns]| cells.get(cells.len() - rows * width - columns) as usize),
            );
            marked.iter().for_each(|value| marks[value / BLOCK][value / 64 % WORDS] |= 1 << (value % 64));
            for ray in rays.iter_mut().filter(|ray| column < ray.columns) {
                ray.sets.iter_mut().for_each(|sets| sets[ray.line] = [0; WORDS]);
                ray.full[ray.line] = 0;
            }

            let value = first_hole(&rays, &marks);
            cells.push(value, job.budget)?;
            marked.iter().for_each(|value| marks[value / BLOCK][value / 64 % WORDS] = 0);
            if value / BLOCK == marks.len() {
                marks.push([0; WORDS]);
                for ray in &mut rays {
                    let mut sets = Vec::new();
                    job.budget.lengthen(&mut sets, ray.full.len(), [0; WORDS])?;
                    ray.sets.push(sets);
                }
            }
            for Ray { sets, full, line, lines, .. } in &mut rays {
                let word = &mut sets[value / BLOCK][*line][value / 64 % WORDS];
                *word |= 1 << (value % 64);
                if *word == u64::MAX {
                    let later = sets[full[*line] as usize..].iter();
                    full[*line] += later.take_while(|sets| sets[*line] == [u64::MAX; WORDS]).count() as u32;
                }
                *line = if *line + 1 == lines.end { lines.start } else { *line + 1 };
            }
            job.spend(16 + 2 * steps.len() + 8 * rays.len(), cells)?;
        }
    }
    Ok(())
}

#[inline]
fn first_hole(rays: &[Ray], marks: &[[u64; WORDS]]) -> usize {
    let first = rays.iter().map(|ray| ray.full[ray.line] as usize).max().unwrap_or(0);
    for (block, mut words) in marks.iter().copied().enumerate().skip(first) {
        for ray in rays {
            words.iter_mut().zip(&ray.sets[block][ray.line]).for_each(|(word, set)| *word |= set);
        }
        if words.iter().fold(u64::MAX, |all, word| all & word) != u64::MAX {
            let full = words.iter().take_while(|&&word| word == u64::MAX).count();
            return block * BLOCK + 64 * full + words[full].trailing_ones() as usize;
        }
    }
    marks.len() * BLOCK
}

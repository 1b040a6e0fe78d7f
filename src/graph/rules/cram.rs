//! Cram, which is Arc-Kayles on a grid. The board is a bitboard with an empty cell after each column, so a shift moves all
//! cells to a neighbour at once. `docs/proofs.md` has the argument for each reduction.

use fearless_simd::Level;
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::set::Set;
use super::{Board, Parts};
use crate::engine::kernels::with_bit_instructions;

use crate::search::listing::{Listing, Rules};

pub(in crate::graph) struct Cram<S> {
    /// The cells from one column to the next.
    stride: u32,
    /// For each row of the lower half: its cells, and how far above it its mirror image lies.
    lower_rows: Vec<(S, u32)>,
    salt: u128,
    level: Level,
}

impl<S: Set> Cram<S> {
    pub(in crate::graph) fn new(height: u32, level: Level) -> Self {
        let stride = height + 1;
        let row = |row: u32| (S::of((row..S::BITS).step_by(stride as usize)), height - 1 - 2 * row);
        let salt = xxh3_128_with_seed(&stride.to_le_bytes(), u64::MAX / 2);
        Self { stride, lower_rows: (0..height / 2).map(row).collect(), salt, level }
    }

    /// The cells next to these, in each direction.
    #[inline(always)]
    fn shifts(&self, cells: S) -> [S; 4] {
        [cells << 1, cells >> 1, cells << self.stride, cells >> self.stride]
    }

    #[inline(always)]
    fn around(&self, cells: S) -> S {
        let [up, down, right, left] = self.shifts(cells);
        up | down | right | left
    }

    /// Those that have a neighbour, and those that have more than one.
    #[inline(always)]
    fn linked(&self, cells: S) -> (S, S) {
        let [up, down, right, left] = self.shifts(cells);
        (
            cells & (up | down | right | left),
            cells & (up & down | right & left | (up | down) & (right | left)),
        )
    }

    /// The same game with fewer cells. A *hub* is the neighbour of a leaf. It keeps just one leaf, and a cell whose
    /// neighbours are all hubs of other cells goes too.
    #[inline(always)]
    fn reduced(&self, cells: S) -> S {
        let (linked, inner) = self.linked(cells);
        let [up, down, right, left] = self.shifts(linked ^ inner);
        let hubs = (up | down | right | left) & linked;
        let spare_leaves = (down & up & hubs) << 1
            | (right & (up | down) & hubs) >> self.stride
            | (left & (up | down | right) & hubs) << self.stride;
        linked & !(spare_leaves | inner & !hubs & !self.around(linked & !hubs))
    }

    /// Hands on the components. Returns the value of those that are not handed on.
    #[inline(always)]
    fn split(&self, cells: S, parts: &mut impl Parts<S>) -> u32 {
        let (mut rest, mut nimber) = (self.reduced(cells), 0);
        while !rest.is_empty() {
            let mut component = rest ^ rest.without_first();
            loop {
                let mut before = component;
                // Several steps at once, since the end of the loop is hard to predict.
                for _ in 0..4 {
                    (before, component) = (component, (component | self.around(component)) & rest);
                }
                if component == before || component == rest {
                    break;
                }
            }
            rest = rest ^ component;
            nimber ^= self.hand_on(component, parts);
        }
        nimber
    }

    #[inline(always)]
    fn hand_on(&self, component: S, parts: &mut impl Parts<S>) -> u32 {
        if component.len() <= 3 {
            return 1;
        }
        let shifted = |cells: S| cells >> cells.first();
        let (own, turned) = (shifted(component), shifted(component.reversed()));
        if own == turned && self.is_mirrored(own) {
            return 0;
        }
        let mut flipped = component;
        for &(row, distance) in &self.lower_rows {
            let differing = (flipped ^ flipped >> distance) & row;
            flipped = flipped ^ differing ^ differing << distance;
        }
        let least = own.min(turned).min(shifted(flipped).min(shifted(flipped.reversed())));
        parts.add(component, least.key() ^ self.salt);
        0
    }

    /// Whether a shape that starts at cell 0, and looks the same when turned, has no cell and no domino at its centre. Each
    /// move can then be answered by its image, so the value is 0.
    #[inline(always)]
    fn is_mirrored(&self, shape: S) -> bool {
        let has_centre = |length: u32| {
            shape.last().checked_sub(length).is_some_and(|twice| twice % 2 == 0 && shape.has(twice / 2))
        };
        ![0, 1, self.stride].into_iter().any(has_centre)
    }
}

impl<S: Set> Rules<S> for Cram<S> {
    fn list(&self, &from: &S, listing: &mut Listing<'_, '_, S>) {
        with_bit_instructions(
            self.level,
            #[inline(always)]
            || {
                for step in [1, self.stride] {
                    let mut dominoes = from & from >> step;
                    while !dominoes.is_empty() && !listing.has_enough() {
                        let cell = dominoes ^ dominoes.without_first();
                        dominoes = dominoes ^ cell;
                        let nimber = self.split(from ^ cell ^ cell << step, listing);
                        listing.end(nimber);
                    }
                }
            },
        );
    }

    /// The weights were fitted to boards with random holes. The moves count most, and a straight corridor is harder than a block.
    fn difficulty(&self, &cells: &S) -> f32 {
        with_bit_instructions(
            self.level,
            #[inline(always)]
            || {
                let [up, down, right, left] = self.shifts(cells).map(|beside| beside & cells);
                let (moves, squares) = (up.len() + right.len(), (up & up << self.stride).len());
                let (surrounded, corridors) =
                    (up & down & right & left, up & down & !(right | left) | right & left & !(up | down));
                (16 * moves + 3 * surrounded.len() + 6 * corridors.len()) as f32
                    - (10 * squares + 5 * cells.len()) as f32
            },
        )
    }
}

impl<S: Set> Board<S> for Cram<S> {
    fn cell(&self, vertex: u32) -> u32 {
        vertex + vertex / (self.stride - 1)
    }

    fn components(&self, cells: S, parts: &mut Vec<(S, u128)>) -> u32 {
        self.split(cells, parts)
    }
}

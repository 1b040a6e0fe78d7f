//! The grid itself, and what is read from it.

use std::fmt;
use std::io::{self, Write};
use std::marker::PhantomData;

use super::layout::{advance, cell_of, count, read_cell, widened};
use super::measure::{Measure, MisereOutcome, MovesLeft, NormalOutcome, Numeric, Value};
use super::store::{Method, Store};
use super::tuple::{Size, Tuple, TupleConversion, tuple_of};
use super::{definition, rules};
use crate::engine::lattice;
use crate::error::{Error, Result};
use crate::formats::write::write_array;
use crate::game::{Game, Heap, Seal, spec_of};
use crate::limits::AXES;
use crate::map::remoteness::Sums;
use crate::number::nimber::Nimber;
use crate::period::observed::ObservedPeriod;
use crate::run::options::Options;
use crate::table::GrundyTable;

/// The value of each tuple, as a [`Nimber`]. The values take one, two or four bytes each, as they need.
pub type GrundyGrid<G> = Grid<G, Value>;

/// The [`Outcome`](crate::search::Outcome) of each tuple. For [`Rules`](super::Rules), only the losing tuples take memory.
pub type Outcomes<G> = Grid<G, NormalOutcome>;

/// The same where the player who cannot move wins. No move may leave a sum.
pub type MisereOutcomes<G> = Grid<G, MisereOutcome>;

/// The remoteness of each tuple, as a `u64`: how many moves the game lasts if the winner hurries and the loser delays. It is even
/// just if the player to move loses.
pub type Remoteness<G> = Grid<G, MovesLeft>;

/// An answer for each tuple below a size. Use it as [`GrundyGrid`], [`Outcomes`], [`MisereOutcomes`] or [`Remoteness`].
///
/// The tuples are in lexicographic order, and each move must lead to an earlier one: the first heap that it changes must shrink.
/// [`Rules`](super::Rules) run on bitsets, and may leave the grid. Any other game runs on the definition, and must stay in it.
#[derive(Clone)]
pub struct Grid<G: Game<Position: Tuple>, M> {
    pub(super) game: G,
    pub(super) size: Size<G>,
    /// The box that was computed. Where moves add to a heap, it is larger than the size.
    pub(super) extent: Size<G>,
    pub(super) store: Store,
    pub(super) sums: Sums<G::Position>,
    measure: PhantomData<M>,
}

impl<G: Game<Position: Tuple>, M: Measure> Grid<G, M> {
    /// The grid with these lengths, one for each heap, computed with the default [`Options`].
    ///
    /// # Errors
    /// As for [`with_options`](Self::with_options).
    pub fn new(game: G, size: impl Into<Size<G>>) -> Result<Self> {
        Self::with_options(game, size, &Options::new())
    }

    /// The same under a memory limit, and with progress counted in cells. It runs on one thread.
    ///
    /// # Errors
    /// - [`Error::OutOfMemory`], before the work starts if the grid cannot fit even in the narrowest cells.
    /// - [`Error::InvalidRule`] for [`Rules`](super::Rules) with a move to no earlier tuple, or with another number of heaps.
    /// - [`Error::MoveLeavesGrid`] if another game's move leads to a tuple that is not earlier in the grid.
    /// - [`Error::InvalidArgument`] for a move that has no misère outcome or no remoteness here.
    /// - [`Error::LimitExceeded`] past 32 heaps or 10^14 cells, or if a heap does not fit the position type.
    /// - [`Error::Cancelled`] if the progress callback asks for it.
    pub fn with_options(game: G, size: impl Into<Size<G>>, options: &Options) -> Result<Self> {
        let size: Size<G> = size.into();
        let (lengths, mut extent, mut sums) = (size.as_ref(), size.clone(), Sums::default());
        let last =
            lengths.iter().max().ok_or(Error::argument("a grid needs at least one heap"))?.saturating_sub(1);
        if lengths.len() > AXES {
            return Err(Error::limit("the number of heaps in a tuple", AXES as u64));
        }
        if last > G::Position::LARGEST {
            return Err(Error::limit("a number of this position type", G::Position::LARGEST));
        }
        spec_of(&game).map_or(Ok(()), |spec| spec.admit(last))?;
        let method = match game.cones(Seal) {
            Some(cones) => {
                rules::check_for_grid(cones, lengths.len())?;
                extent.as_mut().copy_from_slice(&lattice::extent(cones, lengths));
                Method::Cones(cones)
            }
            None => Method::Definition(&mut |cells, job| {
                definition::fill::<G, M>(&game, &size, (cells, &mut sums), job, options)
            }),
        };
        let store = Store::fill(method, M::KIND, extent.as_ref(), options)?;
        Ok(Self { game, size, extent, store, sums, measure: PhantomData })
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The length for each heap.
    pub fn size(&self) -> Size<G> {
        self.size.clone()
    }

    /// The answer for a tuple, or `None` beyond the grid.
    #[inline]
    pub fn get(&self, tuple: impl Into<G::Position>) -> Option<M::Answer> {
        Some(M::answer(self.store.number(self.cell(&tuple.into())?, &mut 0)))
    }

    /// All the answers, in order: the last heap changes fastest.
    pub fn values(&self) -> impl ExactSizeIterator<Item = M::Answer> + Clone {
        self.numbers().map(M::answer)
    }

    /// The answers as the heap on `axis` runs from 0, while the others stay as in `through`. `None` beyond the grid.
    pub fn line(
        &self,
        axis: usize,
        through: impl Into<G::Position>,
    ) -> Option<impl ExactSizeIterator<Item = M::Answer> + Clone> {
        let (len, number) = self.along(axis, &through.into())?;
        Some((0..len).map(move |heap| M::answer(number(heap))))
    }

    /// The least period that such a line shows, with a saltus or without. It may fail beyond the grid.
    pub fn observed_period(&self, axis: usize, through: impl Into<G::Position>) -> Option<ObservedPeriod> {
        let (len, number) = self.along(axis, &through.into())?;
        let term = |heap: usize| u64::from(number(heap).min(M::LARGEST));
        ObservedPeriod::plain(len, term).or_else(|| ObservedPeriod::arithmetic(len, term))
    }

    /// The tuples that the player to move loses, in order.
    pub fn zeros(&self) -> impl Iterator<Item = G::Position> {
        self.zeros_where(|_| true)
    }

    /// The first tuple for which `is_lost` is wrong, or `None` if it agrees with the whole grid.
    pub fn counterexample(&self, mut is_lost: impl FnMut(&G::Position) -> bool) -> Option<G::Position> {
        self.find(|tuple, number| is_lost(tuple) != M::KIND.is_lost(number))
    }

    /// Writes a NumPy array of `int64`, with an axis for each heap. An outcome is 0 if the player to move loses, and otherwise 1.
    ///
    /// # Errors
    /// Those of the writer.
    pub fn write_npy(&self, writer: impl Write) -> io::Result<()> {
        let numbers = self.numbers().map(|number| Nimber(number.min(M::LARGEST).into()));
        write_array(writer, self.size.as_ref(), M::LARGEST.into(), numbers)
    }

    /// The cell in the store of a tuple within the size.
    #[inline]
    pub(super) fn cell(&self, tuple: &G::Position) -> Option<usize> {
        cell_of(tuple, self.size.as_ref()).and(cell_of(tuple, self.extent.as_ref()))
    }

    pub(super) fn zeros_where(&self, keeps: impl Fn(&[u64]) -> bool) -> impl Iterator<Item = G::Position> {
        let mut heaps = self.size();
        self.store.lost_cells(M::KIND).filter_map(move |cell| {
            read_cell(cell, self.extent.as_ref(), heaps.as_mut());
            let is_inside = heaps.as_ref().iter().zip(self.size.as_ref()).all(|(heap, len)| heap < len);
            (is_inside && keeps(heaps.as_ref())).then(|| tuple_of(heaps.as_ref()))
        })
    }

    fn numbers(&self) -> impl ExactSizeIterator<Item = u32> + Clone {
        let (size, extent, mut place) = (self.size.as_ref(), self.extent.as_ref(), 0);
        let is_extended = size != extent;
        (0..count(size) as usize).map(move |cell| {
            self.store.number(if is_extended { widened(cell, size, extent) } else { cell }, &mut place)
        })
    }

    /// The length of a line, and its numbers.
    fn along(
        &self,
        axis: usize,
        through: &G::Position,
    ) -> Option<(usize, impl Fn(usize) -> u32 + Clone + use<'_, G, M>)> {
        let (&len, axes) = (self.size.as_ref().get(axis)?, through.axes(Seal));
        let start =
            G::Position::build(axes, |other| if other == axis { 0 } else { through.heap(other, Seal) }, Seal);
        let (start, stride) = (self.cell(&start)?, count(&self.extent.as_ref()[axis + 1..]) as usize);
        Some((len as usize, move |heap| self.store.number(start + heap * stride, &mut 0)))
    }

    fn find(&self, mut is_wanted: impl FnMut(&G::Position, u32) -> bool) -> Option<G::Position> {
        let mut heaps = self.size();
        heaps.as_mut().fill(0);
        let mut tuple: G::Position = tuple_of(heaps.as_ref());
        for number in self.numbers() {
            if is_wanted(&tuple, number) {
                return Some(tuple);
            }
            advance(heaps.as_mut(), self.size.as_ref());
            tuple.assign(heaps.as_ref(), Seal);
        }
        None
    }
}

impl<G: Game<Position: Tuple>, M: Numeric> Grid<G, M> {
    /// The first tuple whose value or remoteness is not that of `formula`, or `None` if they agree on the whole grid.
    pub fn value_counterexample(&self, mut formula: impl FnMut(&G::Position) -> u64) -> Option<G::Position> {
        self.find(|tuple, number| formula(tuple) != u64::from(number))
    }
}

impl<G: Game<Position: Tuple<Size = [u64; 2]>>> GrundyGrid<G> {
    /// The values of the pairs whose first heap is `row`, or `None` beyond the grid.
    pub fn row(&self, row: u64) -> Option<impl ExactSizeIterator<Item = Nimber> + Clone> {
        self.line(1, (row < self.size[0]).then(|| tuple_of::<G::Position>(&[row, 0]))?)
    }

    /// The least period with a saltus that a row shows. It may fail beyond the grid. Where its saltus equals its period, as in
    /// Wythoff's game, it is called *additive*.
    pub fn observed_row_period(&self, row: u64) -> Option<ObservedPeriod> {
        let (len, number) = self.along(1, &(row < self.size[0]).then(|| tuple_of(&[row, 0]))?)?;
        ObservedPeriod::arithmetic(len, |heap| number(heap).into())
    }
}

impl<G: Game<Position: Tuple> + fmt::Debug, M: Measure> fmt::Debug for Grid<G, M> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?}({:?}, {:?})", M::KIND, self.game, self.size)
    }
}

impl<G: Game<Position: Heap>> GrundyTable<G> {
    /// The [remoteness](Remoteness) of the table's heaps. It looks at every move, and where a move leaves a sum, at every sum that
    /// can follow.
    ///
    /// # Errors
    /// As for [`Grid::with_options`].
    pub fn remoteness(&self, options: &Options) -> Result<Remoteness<&G>> {
        Remoteness::with_options(self.game(), [self.len()], options)
    }
}

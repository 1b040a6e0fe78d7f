//! The definition, for any game on tuples.

use super::layout::{advance, cell_of, count};
use super::measure::{Kind, Measure};
use super::tuple::{Size, Tuple, TupleConversion, heaps_of, tuple_of};
use crate::cells::{Cells, with_first_cells};
use crate::engine::generic::{Marker, STEPS_PER_POSITION};
use crate::engine::job::Job;
use crate::error::{Error, Result};
use crate::game::{Game, Moves, Seal};
use crate::map::remoteness::{Sums, given_by_value};
use crate::number::nimber::Nimber;
use crate::number::remoteness::{after_best, rank};
use crate::run::options::Options;

/// Appends the numbers of all the cells. Normal outcomes are found as values, which a move to a sum needs.
pub(super) fn fill<G: Game<Position: Tuple>, M: Measure>(
    game: &G,
    size: &Size<G>,
    (cells, sums): (&mut Cells, &mut Sums<G::Position>),
    job: &mut Job<'_>,
    options: &Options,
) -> Result<()> {
    let mut heaps = size.clone();
    heaps.as_mut().fill(0);
    let (mut from, mut reached, mut largest) = (tuple_of::<G::Position>(heaps.as_ref()), Vec::new(), 0_usize);
    for _ in 0..count(size.as_ref()) {
        let leaves_grid =
            |to: G::Position| Error::MoveLeavesGrid { from: heaps_of(&from), to: heaps_of(&to) };
        let (number, moves) = with_first_cells!(&*cells, cells.len(), number_of => {
            // The closure owns the size and clones the part, so that both can stay in registers.
            let size = size.clone();
            let earlier = move |part: &G::Position| {
                cell_of(part, size.as_ref()).and_then(number_of).ok_or_else(|| part.clone())
            };
            if let Kind::GrundyGrid | Kind::Outcomes = M::KIND {
                reached.clear();
                job.budget.lengthen(&mut reached, (largest + 1).next_power_of_two(), false)?;
                Marker::mex(game, &from, earlier, &mut reached).map_err(leaves_grid)?
            } else {
                let (best, moves) = best_option(game, &from, earlier.clone(), &mut |parts| {
                    parts.iter().try_for_each(|part| earlier(part).map(drop)).map_err(leaves_grid)?;
                    if M::KIND == Kind::Remoteness { sums.solve(game, parts, options) } else { misere_number(parts) }
                })?;
                // Under misère play the mover loses just if there is a move, and each leaves the number 1.
                (if M::KIND == Kind::Remoteness { after_best(best) as usize } else { (best != rank(1)).into() }, moves)
            }
        });
        cells.push(number, job.budget)?;
        largest = largest.max(number);
        job.spend(STEPS_PER_POSITION + moves, cells)?;
        advance(heaps.as_mut(), size.as_ref());
        from.assign(heaps.as_ref(), Seal);
    }
    Ok(())
}

/// The highest [`rank`] of an option's number, and the number of moves. `otherwise` takes all but the moves to one earlier tuple.
#[inline]
fn best_option<G: Game>(
    game: &G,
    from: &G::Position,
    earlier: impl Fn(&G::Position) -> Result<u32, G::Position>,
    otherwise: &mut dyn FnMut(&[G::Position]) -> Result<u32>,
) -> Result<(u32, usize)> {
    let mut sink = Best { earlier, otherwise, rank: 0, moves: 0, failure: None };
    game.moves(from, &mut sink);
    sink.failure.map_or(Ok((sink.rank, sink.moves)), Err)
}

struct Best<'a, P, F> {
    earlier: F,
    otherwise: &'a mut dyn FnMut(&[P]) -> Result<u32>,
    rank: u32,
    moves: usize,
    failure: Option<Error>,
}

impl<P, F: Fn(&P) -> Result<u32, P>> Moves<P> for Best<'_, P, F> {
    #[inline(always)]
    fn to_sum(&mut self, parts: &[P]) {
        let [part] = parts else { return self.add_other(parts) };
        match (self.earlier)(part) {
            Ok(number) => (self.rank, self.moves) = (self.rank.max(rank(number)), self.moves + 1),
            Err(part) => self.add_other(&[part]),
        }
    }

    fn to_value(&mut self, _: Nimber) {
        self.failure = Some(given_by_value());
    }
}

impl<P, F> Best<'_, P, F> {
    #[cold]
    fn add_other(&mut self, parts: &[P]) {
        if self.failure.is_none() {
            match (self.otherwise)(parts) {
                Ok(number) => (self.rank, self.moves) = (self.rank.max(rank(number)), self.moves + 1),
                Err(error) => self.failure = Some(error),
            }
        }
    }
}

/// That of a move that leaves no part, or several.
pub(super) fn misere_number<P>(parts: &[P]) -> Result<u32> {
    let reason = "a move leaves a sum, whose misère outcome a grid cannot hold; a search can find it";
    if parts.is_empty() { Ok(1) } else { Err(Error::argument(reason)) }
}

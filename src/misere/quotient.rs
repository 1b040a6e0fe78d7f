//! The misère quotient of a heap game, as far as it was computed.

use num_bigint::BigUint;

use super::limits::{Limit, Limits, Meter, Stop};
use super::monoid::{Class, Element, Monoid};
use super::pretending::{Finished, Pretending};
use super::record::{Overview, Status};
use crate::error::{Error, Result};
use crate::game::{Game, Heap, spec_of};
use crate::period::proof;
use crate::period::theorem::Proof;
use crate::run::options::Options;
use crate::search::outcome::Outcome;

/// A period is sought each time the heaps have grown by one in this many, since that takes a pass over them.
const HEAPS_PER_SEARCH: usize = 32;

/// The misère quotient of a heap game: a monoid, and a *pretending function* that gives each heap an element. A sum is lost
/// just if the product of its heaps' elements is in the *P-portion*.
///
/// ```
/// use grundy::misere::Quotient;
/// use grundy::{Options, Subtraction};
///
/// let quotient = Quotient::solve(Subtraction::new([1, 2])?, 100, &Options::new())?;
/// assert_eq!(quotient.presentation(), "<a,b | a^2=1, b^3=b>");
/// assert_eq!(format!("{:?}", Vec::from_iter(quotient.p_portion())), "[a, b^2]");
/// assert_eq!(quotient.pretend(1_000_001).unwrap().to_string(), "b");
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, derive_more::Debug)]
#[debug("Quotient({game:?}, {:?})", self.overview())]
pub struct Quotient<G> {
    pub(super) game: G,
    pub(super) monoid: Monoid,
    pub(super) classes: Vec<Class>,
    pub(super) proof: Option<Proof>,
    limit: Option<Limit>,
    growth: Vec<(u64, u64)>,
}

impl<G: Game<Position: Heap>> Quotient<G> {
    /// Adds heaps until the game is solved, there are `len`, or one of the default [`Limits`] is met. Only the games that the
    /// Guy–Smith theorem or the window argument covers can be solved, so not your own.
    ///
    /// # Errors
    /// [`Error::Cancelled`], [`Error::MoveDoesNotShrink`], and [`Error::InvalidArgument`] for a move that is known only by its
    /// value, or for limits too low for heap 0. Meeting a limit later, that on memory too, is no error.
    pub fn solve(game: G, len: u64, options: &Options) -> Result<Self> {
        Self::solve_within(game, len, Limits::new(), options)
    }

    /// The same under other limits.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    pub fn solve_within(game: G, len: u64, limits: Limits, options: &Options) -> Result<Self> {
        let failure = |stop: Stop| match stop {
            Stop::Limit(limit) => Error::argument(format!("the limit on {limit} is too low even for heap 0")),
            Stop::Failed(error) => *error,
        };
        let mut pretending = Pretending::new(&game, Meter::new(limits, options, len)).map_err(failure)?;
        let spec = spec_of(&game);
        let prove = |classes: &[Class]| proof::of_terms(spec.as_ref()?, classes);
        let (mut growth, mut limit, mut next_search) = (Vec::new(), None, 0);
        for heap in 0..len {
            let order = pretending.finished.monoid.order();
            match pretending.advance() {
                Ok(()) => {}
                Err(Stop::Limit(met)) if heap > 0 => {
                    limit = Some(met);
                    break;
                }
                Err(stop) => return Err(failure(stop)),
            }
            let Finished { monoid, classes } = &pretending.finished;
            growth.extend((monoid.order() > order).then_some((heap, monoid.order() as u64)));
            if classes.len() >= next_search {
                next_search = classes.len() + classes.len() / HEAPS_PER_SEARCH;
                if prove(classes).is_some() {
                    break;
                }
            }
        }
        let Finished { monoid, mut classes } = pretending.into_finished();
        let proof = prove(&classes);
        classes.truncate(proof.map_or(usize::MAX, |proof| proof.heaps));
        Ok(Self { game, monoid, classes, proof, limit, growth })
    }
}

impl<G> Quotient<G> {
    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// Whether it is solved, partial, or was ended by a limit.
    pub fn status(&self) -> Status {
        match (self.proof, self.limit) {
            (Some(Proof { shape, .. }), _) => {
                Status::Solved { preperiod: shape.preperiod as u64, period: shape.period as u64 }
            }
            (None, Some(limit)) => Status::Limit(limit),
            (None, None) => Status::Partial,
        }
    }

    /// The number of heaps, from 0, whose sums it is exact for or, if it is solved, that the proof rests on.
    pub fn heaps(&self) -> u64 {
        self.classes.len() as u64
    }

    /// The number of elements.
    pub fn order(&self) -> u64 {
        self.monoid.order() as u64
    }

    /// Its status and its numbers, without the lists.
    pub fn overview(&self) -> Overview {
        Overview {
            status: self.status(),
            heaps: self.heaps(),
            order: self.order(),
            p_size: self.p_portion().count() as u64,
        }
    }

    /// All elements, from the identity on.
    pub fn elements(&self) -> impl ExactSizeIterator<Item = Element<'_>> + Clone {
        (0..self.monoid.order() as Class).map(|class| self.monoid.element(class))
    }

    /// The elements whose sums the player to move loses.
    pub fn p_portion(&self) -> impl Iterator<Item = Element<'_>> + Clone {
        self.elements().filter(|element| element.outcome() == Outcome::Previous)
    }

    /// A heap's element. `None` beyond the heaps of a quotient that is not solved.
    pub fn pretend(&self, heap: u64) -> Option<Element<'_>> {
        self.class(&heap.into()).ok().map(|class| self.monoid.element(class))
    }

    /// Generators and relations, as in `<a,b | a^2=1, b^3=b>`. Each generator is the element of the first heap that the earlier
    /// ones do not generate. After `z` come `a_1`, `b_1` and so on.
    pub fn presentation(&self) -> String {
        self.monoid.presentation()
    }

    /// Each heap at which the order changed, with the new order.
    pub fn growth(&self) -> &[(u64, u64)] {
        &self.growth
    }

    pub(super) fn class(&self, heap: &BigUint) -> Result<Class> {
        let index = self.proof.map_or_else(
            || heap.try_into().unwrap_or(usize::MAX),
            |proof| proof.shape.large_counterpart(heap),
        );
        self.classes
            .get(index)
            .copied()
            .ok_or(Error::BeyondTable { heap: heap.try_into().unwrap_or(u64::MAX), len: self.heaps() })
    }
}

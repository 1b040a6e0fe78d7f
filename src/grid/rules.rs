//! Rules made of steps, rays and cones.

use std::collections::BTreeSet;
use std::marker::PhantomData;

use rustc_hash::FxHashSet;

use super::tuple::Tuple;
use crate::error::{Error, Result};
use crate::game::{Game, Moves, Seal};
use crate::limits::{AXES, CONES, GENERATORS};
use crate::spec::cone::{Cone, Vector, leading_axis, spelling};

/// What a move takes from each heap, where a negative amount is added. It is sealed.
///
/// `[i64; N]` makes a game on `[u64; N]`, and `Vec<i64>` a game on `Vec<u64>`.
pub trait Amounts {
    /// The positions of such a game.
    type Position: Tuple;

    #[doc(hidden)]
    fn vector(&self, _: Seal) -> Vector;
}

impl<const N: usize> Amounts for [i64; N] {
    type Position = [u64; N];

    fn vector(&self, _: Seal) -> Vector {
        self.map(i128::from).into()
    }
}

impl Amounts for Vec<i64> {
    type Position = Vec<u64>;

    fn vector(&self, _: Seal) -> Vector {
        self.iter().map(|&amount| amount.into()).collect()
    }
}

/// A game on several heaps whose moves are data.
///
/// A *step* takes fixed amounts from the heaps. A *ray* takes any positive multiple of its amounts. A *cone* takes its base, and
/// any multiples of its generators. In a [`Grid`](super::Grid), a cell costs a few words for each generator, however many moves
/// it has.
///
/// ```
/// use grundy::Nimber;
/// use grundy::grid::{GrundyGrid, Rules};
///
/// let maharaja = Rules::new().ray(1, 0).ray(0, 1).ray(1, 1).step(1, 2).step(2, 1);
/// assert_eq!(GrundyGrid::new(maharaja, [10, 10])?.get([1, 3]), Some(Nimber::ZERO));
///
/// // Take from one of three heaps, or move a token from the first to the second.
/// let rules = Rules::new().rays([[1, 0, 0]])?.symmetric()?.steps([[1, -1, 0]])?;
/// assert_eq!(GrundyGrid::new(rules, [10; 3])?.get([1, 0, 0]), Some(Nimber(2)));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash, derive_more::Debug)]
#[debug("Rules({cones:?})")]
pub struct Rules<T = [u64; 2]> {
    pub(super) cones: Vec<Cone>,
    position: PhantomData<fn(T)>,
}

impl<T: Tuple> Default for Rules<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl Rules {
    /// Adds a ray to a game on pairs.
    #[must_use]
    pub fn ray(mut self, first: u64, second: u64) -> Self {
        self.cones.push(Cone::ray(vec![first.into(), second.into()]));
        self
    }

    /// Adds a step to a game on pairs.
    #[must_use]
    pub fn step(mut self, first: u64, second: u64) -> Self {
        self.cones.push(Cone::step(vec![first.into(), second.into()]));
        self
    }
}

impl<T: Tuple> Rules<T> {
    /// The game without a move.
    pub fn new() -> Self {
        Self { cones: Vec::new(), position: PhantomData }
    }

    /// Adds rays.
    ///
    /// # Errors
    /// [`Error::InvalidRule`] for one that takes nothing or has another number of heaps, and [`Error::LimitExceeded`] past 32 heaps
    /// or 100,000 steps, rays and cones.
    pub fn rays<A: Amounts<Position = T>>(self, rays: impl IntoIterator<Item = A>) -> Result<Self> {
        rays.into_iter().try_fold(self, |rules, ray| rules.with(Cone::ray(ray.vector(Seal))))
    }

    /// Adds steps.
    ///
    /// # Errors
    /// As for [`rays`](Self::rays).
    pub fn steps<A: Amounts<Position = T>>(self, steps: impl IntoIterator<Item = A>) -> Result<Self> {
        steps.into_iter().try_fold(self, |rules, step| rules.with(Cone::step(step.vector(Seal))))
    }

    /// Adds a cone.
    ///
    /// # Errors
    /// As for [`rays`](Self::rays), and also for a negative amount, or for over 64 generators.
    pub fn cone<A: Amounts<Position = T>>(
        self,
        base: A,
        generators: impl IntoIterator<Item = A>,
    ) -> Result<Self> {
        let generators = generators.into_iter().take(GENERATORS + 1).map(|generator| generator.vector(Seal));
        let generators = Vec::from_iter(generators);
        if generators.len() > GENERATORS {
            return Err(Error::limit("the number of generators in a cone", GENERATORS as u64));
        }
        let cone = Cone::new(base.vector(Seal), generators);
        let is_step_or_ray = cone.generators.iter().all(|generator| *generator == cone.base);
        if let Some(vector) =
            cone.vectors().find(|vector| !is_step_or_ray && vector.iter().any(|&amount| amount < 0))
        {
            return Err(Error::rule(&spelling(vector), "only a step or a ray may have a negative amount"));
        }
        self.with(cone)
    }

    /// Adds the moves so far with the heaps in every other order.
    ///
    /// # Errors
    /// [`Error::LimitExceeded`] if that makes over 100,000 steps, rays and cones.
    pub fn symmetric(mut self) -> Result<Self> {
        let (mut seen, mut next) = (BTreeSet::from_iter(self.cones.clone()), 0);
        while let Some(cone) = self.cones.get(next).cloned() {
            for axis in 1..cone.base.len() {
                let swapped = cone.with_swap(axis - 1, axis);
                if seen.insert(swapped.clone()) {
                    self = self.with(swapped)?;
                }
            }
            next += 1;
        }
        Ok(self)
    }

    pub(super) fn with(mut self, cone: Cone) -> Result<Self> {
        let axes = self.cones.first().unwrap_or(&cone).base.len();
        if axes > AXES {
            return Err(Error::limit("the number of heaps in a tuple", AXES as u64));
        }
        if self.cones.len() >= CONES {
            return Err(Error::limit("the number of steps, rays and cones", CONES as u64));
        }
        cone.vectors().try_for_each(|vector| check(vector, axes))?;
        self.cones.push(cone);
        Ok(self)
    }
}

fn check(vector: &[i128], axes: usize) -> Result<()> {
    let reason = if vector.len() != axes {
        format!("it is for {} heap(s), and the game has {axes}", vector.len())
    } else if vector.iter().all(|&amount| amount <= 0) {
        "a step, a ray or a cone must take something, or the game would not shrink".to_owned()
    } else {
        return Ok(());
    };
    Err(Error::rule(&spelling(vector), reason))
}

/// Refuses rules that a grid of so many axes cannot follow.
pub(super) fn check_for_grid(cones: &[Cone], axes: usize) -> Result<()> {
    let reason = "the first heap that a move changes must shrink, or play could cycle; put the heaps in another order, or use a map";
    cones.iter().flat_map(Cone::vectors).try_for_each(|vector| {
        check(vector, axes)?;
        if vector[leading_axis(vector)] < 0 { Err(Error::rule(&spelling(vector), reason)) } else { Ok(()) }
    })
}

/// A `Vec` with too few heaps counts as ending in empty ones.
impl<T: Tuple> Game for Rules<T> {
    type Position = T;

    fn moves(&self, from: &T, moves: &mut impl Moves<T>) {
        for cone in &self.cones {
            // With more generators than heaps, very many combinations can lead to one tuple.
            let mut seen = (cone.generators.len() > cone.base.len()).then(FxHashSet::default);
            let is_listed =
                |rest: T| rest != *from && take_multiples(rest, &cone.generators, &mut seen, moves);
            if !after(from, &cone.base).is_none_or(is_listed) {
                // A move to the tuple itself makes a map or a search refuse the game.
                moves.to(from.clone());
            }
        }
    }

    fn cones(&self, _: Seal) -> Option<&[Cone]> {
        Some(&self.cones)
    }
}

/// Reports `from` less any multiples of the generators, and says whether it could. `seen` has where that was done, with how many
/// generators.
fn take_multiples<T: Tuple>(
    from: T,
    generators: &[Vector],
    seen: &mut Option<FxHashSet<(T, usize)>>,
    moves: &mut impl Moves<T>,
) -> bool {
    let Some((first, others)) = generators.split_first() else {
        moves.to(from);
        return true;
    };
    let mut next = Some(from);
    while let Some(rest) = next {
        if moves.has_enough()
            || seen.as_mut().is_some_and(|seen| !seen.insert((rest.clone(), generators.len())))
        {
            break;
        }
        next = after(&rest, first);
        if next.as_ref() == Some(&rest) || !take_multiples(rest, others, seen, moves) {
            return false;
        }
    }
    true
}

/// What is left, if the heaps have that much. It is `from` itself if a heap would outgrow `u64`.
#[inline]
fn after<T: Tuple>(from: &T, taken: &[i128]) -> Option<T> {
    let held = |axis: usize| if axis < from.axes(Seal) { from.heap(axis, Seal) } else { 0 };
    let left = |axis: usize| i128::from(held(axis)) - taken.get(axis).unwrap_or(&0);
    let axes = from.axes(Seal).max(taken.len());
    let fits = || (0..axes).all(|axis| left(axis) <= u64::MAX.into());
    (0..axes)
        .all(|axis| left(axis) >= 0)
        .then(|| if fits() { T::build(axes, |axis| left(axis) as u64, Seal) } else { from.clone() })
}

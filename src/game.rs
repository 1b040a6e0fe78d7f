//! The traits that describe a game.

use std::fmt::Debug;
use std::hash::Hash;
use std::marker::PhantomData;
use std::rc::Rc;
use std::sync::Arc;

use crate::number::nimber::Nimber;
use crate::spec::Spec;
use crate::spec::cone::Cone;

/// The rules of an impartial game under normal play: who cannot move loses.
///
/// ```
/// use grundy::{Game, GrundyTable, Moves, Nimber};
///
/// /// Take one token, or split an even heap into halves.
/// struct TakeOrHalve;
///
/// impl Game for TakeOrHalve {
///     type Position = u64;
///
///     fn moves(&self, &heap: &u64, moves: &mut impl Moves<u64>) {
///         if heap > 0 {
///             moves.to(heap - 1);
///             if heap % 2 == 0 {
///                 moves.to_sum(&[heap / 2, heap / 2]);
///             }
///         }
///     }
/// }
///
/// assert_eq!(GrundyTable::new(TakeOrHalve, 10)?.get(4), Some(Nimber(1)));
/// # Ok::<(), grundy::Error>(())
/// ```
pub trait Game {
    /// One component of a sum: a heap's size, a board, a graph.
    type Position;

    /// Reports every move from a position, in any order and with repeats allowed. The same position must
    /// always give the same moves.
    fn moves(&self, from: &Self::Position, moves: &mut impl Moves<Self::Position>);

    /// Hands a built-in rule to the tuned engines and the proofs. Other crates can neither call nor override it.
    #[doc(hidden)]
    fn built_in(&self, _: Seal) -> Option<Spec> {
        None
    }

    /// The same for a game on tuples.
    #[doc(hidden)]
    fn cones(&self, _: Seal) -> Option<&[Cone]> {
        None
    }
}

/// The rule of a built-in game as the engines and the proofs want it. A code that is really a set becomes that set.
pub(crate) fn spec_of(game: &impl Game) -> Option<Spec> {
    game.built_in(Seal).map(|rule| if let Spec::Code(code) = &rule { code.spec() } else { rule })
}

/// Unnameable outside the crate, which seals the methods that take it.
#[derive(Clone, Copy, Debug)]
pub struct Seal;

macro_rules! forward_game {
    ($($pointer:ty),*) => {$(
        impl<G: Game + ?Sized> Game for $pointer {
            type Position = G::Position;

            #[inline]
            fn moves(&self, from: &Self::Position, moves: &mut impl Moves<Self::Position>) {
                (**self).moves(from, moves);
            }

            fn built_in(&self, seal: Seal) -> Option<Spec> {
                (**self).built_in(seal)
            }

            fn cones(&self, seal: Seal) -> Option<&[Cone]> {
                (**self).cones(seal)
            }
        }
    )*};
}

forward_game!(&G, &mut G, Box<G>, Rc<G>, Arc<G>);

/// Receives a game's moves one by one, so that no move allocates. Any `FnMut(&[P])` is one.
///
/// ```
/// use grundy::{Game, Octal};
///
/// let mut options = Vec::new();
/// "Kayles".parse::<Octal>()?.moves(&3, &mut |parts: &[u64]| options.push(parts.to_vec()));
/// assert_eq!(options, [vec![2], vec![1, 1], vec![1]]);
/// # Ok::<(), grundy::Error>(())
/// ```
pub trait Moves<P> {
    /// A move that leaves these positions side by side. An empty slice leaves nothing to play.
    fn to_sum(&mut self, parts: &[P]);

    /// A move that leaves one position.
    #[inline]
    fn to(&mut self, position: P) {
        self.to_sum(&[position]);
    }

    /// A move that is known only by the value that it leaves, such as one into a [seed](crate::variants::Seeded).
    ///
    /// Tables, grids and maps count it. A closure, or a sink of yours without this method, takes the value 0 as a move that
    /// leaves nothing.
    ///
    /// # Panics
    /// If such a sink is given any other value, since to drop the move would change the game.
    #[inline]
    fn to_value(&mut self, value: Nimber) {
        assert!(
            value == Nimber::ZERO,
            "a move is known only by its value, {value}, and a closure cannot take that; \
             pass the sink on to the game that you wrap, or implement `Moves::to_value`"
        );
        self.to_sum(&[]);
    }

    /// Whether the move that was sought has been found. A game whose moves are costly to list may then stop.
    #[inline]
    fn has_enough(&self) -> bool {
        false
    }
}

impl<P, F: FnMut(&[P])> Moves<P> for F {
    #[inline]
    fn to_sum(&mut self, parts: &[P]) {
        self(parts);
    }
}

/// Shows `visit` each move, for as long as it returns true: its parts, or else the value that it is known by.
#[inline]
pub(crate) fn each_move<G: Game>(
    game: &G,
    from: &G::Position,
    visit: impl FnMut(&[G::Position], Option<Nimber>) -> bool,
) {
    game.moves(from, &mut Visitor { visit, goes_on: true });
}

struct Visitor<F> {
    visit: F,
    goes_on: bool,
}

impl<P, F: FnMut(&[P], Option<Nimber>) -> bool> Moves<P> for Visitor<F> {
    #[inline]
    fn to_sum(&mut self, parts: &[P]) {
        self.goes_on = self.goes_on && (self.visit)(parts, None);
    }

    fn to_value(&mut self, value: Nimber) {
        self.goes_on = self.goes_on && (self.visit)(&[], Some(value));
    }

    #[inline]
    fn has_enough(&self) -> bool {
        !self.goes_on
    }
}

/// The position types that a [`GrundyTable`](crate::GrundyTable) takes: `u32`, `u64` and `usize`. It is sealed.
pub trait Heap: Copy + Ord + Hash + Debug + HeapConversion {}

/// The private side of [`Heap`].
pub trait HeapConversion: Sized {
    const LARGEST: u64;
    fn narrow(heap: u64, _: Seal) -> Self;
    fn widen(self, _: Seal) -> u64;
}

macro_rules! heap {
    ($($integer:ty),*) => {$(
        impl Heap for $integer {}

        impl HeapConversion for $integer {
            const LARGEST: u64 = <$integer>::MAX as u64;

            #[inline]
            fn narrow(heap: u64, _: Seal) -> Self {
                heap as Self
            }

            #[inline]
            fn widen(self, _: Seal) -> u64 {
                self as u64
            }
        }
    )*};
}

heap!(u32, u64, usize);

/// Makes a game from a closure that returns a position's moves. Each move is the positions that it leaves,
/// as an array or a `Vec`.
///
/// ```
/// use grundy::{GrundyTable, Nimber, from_fn};
///
/// // Take at most half of the heap.
/// let game = from_fn(|heap: u64| (1..=heap / 2).map(move |taken| [heap - taken]));
/// assert_eq!(GrundyTable::new(game, 100)?.get(63), Some(Nimber(0)));
/// # Ok::<(), grundy::Error>(())
/// ```
pub fn from_fn<P, F, I>(moves: F) -> FromFn<P, F>
where
    P: Clone,
    F: Fn(P) -> I,
    I: IntoIterator<Item: AsRef<[P]>>,
{
    FromFn { moves, position: PhantomData }
}

/// A game made by [`from_fn`].
#[derive(Clone, Copy, derive_more::Debug)]
#[debug("FromFn(..)")]
pub struct FromFn<P, F> {
    moves: F,
    position: PhantomData<fn(P)>,
}

impl<P, F, I> Game for FromFn<P, F>
where
    P: Clone,
    F: Fn(P) -> I,
    I: IntoIterator<Item: AsRef<[P]>>,
{
    type Position = P;

    #[inline]
    fn moves(&self, from: &P, moves: &mut impl Moves<P>) {
        (self.moves)(from.clone()).into_iter().any(|parts| {
            moves.to_sum(parts.as_ref());
            moves.has_enough()
        });
    }
}

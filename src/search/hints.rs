//! A caller's game with its hints, as the search sees it.

use std::collections::VecDeque;
use std::hash::Hash;

use xxhash_rust::xxh3::Xxh3Default;

use super::line::Sum;
use super::listing::{Listing, Rules};
use crate::game::{Game, Moves, each_move};
use crate::number::nimber::Nimber;

/// The positions whose moves tie a checkpoint to its game, and the longest play among them.
const SAMPLED_POSITIONS: usize = 1 << 10;
const LONGEST_SAMPLED_PLAY: usize = 1 << 6;

pub(super) type Hint<P, T> = Option<Box<dyn Fn(&P) -> T + Send + Sync>>;

pub(super) struct Hinted<G: Game> {
    pub(super) game: G,
    pub(super) canonical: Hint<G::Position, G::Position>,
    pub(super) difficulty: Hint<G::Position, u32>,
    pub(super) key: Hint<G::Position, u128>,
}

impl<G: Game<Position: Clone + Eq + Hash>> Hinted<G> {
    /// The position that stands in for this one, and its key.
    #[inline]
    fn keyed(&self, position: &G::Position) -> (G::Position, u128) {
        let position =
            self.canonical.as_ref().map_or_else(|| position.clone(), |canonical| canonical(position));
        let key = self.key.as_ref().map_or(0, |key| key(&position));
        (position, key)
    }

    pub(super) fn sum<'a>(
        &self,
        parts: impl IntoIterator<Item = &'a G::Position>,
        nimber: Nimber,
    ) -> Sum<G::Position>
    where
        G::Position: 'a,
    {
        Sum { parts: parts.into_iter().map(|part| self.keyed(part)).collect(), nimber: narrowed(nimber) }
    }

    /// A fingerprint of the rules and the keys, from the moves along some plays from a position. The order of the moves
    /// does not count.
    pub(super) fn fingerprint(&self, start: &G::Position) -> u128 {
        let (mut hasher, mut play, mut moves) = (Xxh3Default::new(), VecDeque::new(), 0);
        for _ in 0..SAMPLED_POSITIONS {
            if play.is_empty() || moves == LONGEST_SAMPLED_PLAY {
                (play, moves) = ([self.keyed(start).0].into(), 0);
            }
            let mut options = Vec::new();
            each_move(&self.game, &play.pop_front().expect("it was just filled"), |parts, value| {
                let mut sum = self.sum(parts, value.unwrap_or_default());
                sum.parts.sort_by_key(|&(_, key)| key);
                options.push(sum);
                true
            });
            let keys = |sum: &Sum<_>| {
                Vec::from_iter(sum.parts.iter().map(|&(_, key)| key).chain([sum.nimber.into()]))
            };
            options.sort_by_cached_key(keys);
            options
                .iter()
                .flat_map(keys)
                .chain([options.len() as u128])
                .for_each(|key| hasher.update(&key.to_le_bytes()));
            if let Some(chosen) = (hasher.digest() as usize).checked_rem(options.len()) {
                play.extend(options.swap_remove(chosen).parts.into_iter().map(|(part, _)| part));
            }
            moves += 1;
        }
        hasher.digest128()
    }
}

/// No position has so many moves that a larger value would count.
fn narrowed(value: Nimber) -> u32 {
    value.0.min(1 << 31) as u32
}

impl<G: Game<Position: Clone + Eq + Hash>> Rules<G::Position> for Hinted<G> {
    fn list(&self, from: &G::Position, listing: &mut Listing<'_, '_, G::Position>) {
        self.game.moves(from, &mut Sink { hints: self, listing });
    }

    fn difficulty(&self, position: &G::Position) -> f32 {
        self.difficulty.as_ref().map_or(1.0, |difficulty| difficulty(position) as f32)
    }
}

struct Sink<'a, 'b, 'c, G: Game> {
    hints: &'a Hinted<G>,
    listing: &'a mut Listing<'b, 'c, G::Position>,
}

impl<G: Game<Position: Clone + Eq + Hash>> Moves<G::Position> for Sink<'_, '_, '_, G> {
    #[inline]
    fn to_sum(&mut self, parts: &[G::Position]) {
        if !self.listing.has_enough() {
            for (position, key) in parts.iter().map(|part| self.hints.keyed(part)) {
                self.listing.part(position, key);
            }
            self.listing.end(0);
        }
    }

    /// It keeps the position, where `to_sum` would have to clone it.
    #[inline]
    fn to(&mut self, position: G::Position) {
        if self.hints.canonical.is_some() {
            self.to_sum(&[position]);
        } else if !self.listing.has_enough() {
            let key = self.hints.key.as_ref().map_or(0, |key| key(&position));
            self.listing.part(position, key);
            self.listing.end(0);
        }
    }

    fn to_value(&mut self, value: Nimber) {
        self.listing.end(narrowed(value));
    }

    #[inline]
    fn has_enough(&self) -> bool {
        self.listing.has_enough()
    }
}

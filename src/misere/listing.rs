//! A position's moves, by their parts. A value alone says too little under misère play.

use crate::error::{Error, Result};
use crate::game::{self, Game, Heap, HeapConversion, Seal, spec_of};

/// Shows `visit` each move, for as long as it returns true.
#[inline]
pub(super) fn each_move<G: Game>(
    game: &G,
    from: &G::Position,
    mut visit: impl FnMut(&[G::Position]) -> bool,
) -> Result<()> {
    let mut has_value = false;
    game::each_move(game, from, |parts, value| {
        has_value = value.is_some();
        !has_value && visit(parts)
    });
    if has_value {
        return Err(Error::argument(
            "misère play needs the parts of every move, but a seed or a rule gives one only by its value",
        ));
    }
    Ok(())
}

/// The same for a heap, whose parts must be smaller.
#[inline]
pub(super) fn each_heap_move<G: Game<Position: Heap>>(
    game: &G,
    heap: usize,
    mut visit: impl FnMut(&[G::Position]) -> bool,
) -> Result<()> {
    if heap as u64 > G::Position::LARGEST {
        return Err(Error::limit("a heap of this position type", G::Position::LARGEST));
    }
    spec_of(&game).iter().try_for_each(|spec| spec.admit(heap as u64))?;
    let mut too_large = None;
    each_move(game, &G::Position::narrow(heap as u64, Seal), |parts| {
        too_large = parts.iter().map(|part| part.widen(Seal)).find(|&part| part >= heap as u64);
        too_large.is_none() && visit(parts)
    })?;
    too_large.map_or(Ok(()), |part| Err(Error::MoveDoesNotShrink { heap: heap as u64, part }))
}

#[inline]
pub(super) fn indices<H: Heap>(parts: &[H]) -> impl Iterator<Item = usize> {
    parts.iter().map(|part| part.widen(Seal) as usize)
}

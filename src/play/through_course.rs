//! Moves from a stream.
//!
//! Past the opening, a short move reaches each smaller value, and each common value that any move reaches. So the values
//! just below the heap, or below its counterpart in the first period, give a winning move.

use std::collections::BTreeSet;

use num_bigint::BigUint;

use super::quota::Quota;
use crate::error::Result;
use crate::period::Shape;
use crate::replay::course::{Course, Start};
use crate::replay::trail::Cursor;

/// The options of value `target`, found in the order of the game's own moves. `None` if other moves must be tried too.
pub(super) fn short_options(
    course: &Course,
    shape: Option<Shape>,
    heap: &BigUint,
    target: &BigUint,
    quota: &mut Quota,
) -> Result<Option<Vec<Vec<BigUint>>>> {
    let (trail, places) = (&course.trail, &course.trail.places);
    let Ok(target) = u16::try_from(target) else { return Ok(Some(Vec::new())) };
    let is_rare = trail.ranking.is_rare(heap.bit(0).into(), target.into());
    if *heap < Start::opening_len(course.depth, places).into() || is_rare && quota.wants_all() {
        return Ok(None);
    }
    let longest = course.depth + places.most_taken;
    let first = heap - longest;
    let first = shape.map_or_else(
        || usize::try_from(&first).expect("it is computed"),
        |shape| shape.large_counterpart(&first),
    );
    let values = |heaps| Cursor::default().values(trail, heaps, &mut || Ok(()));
    let (small, large) = (values(0..course.depth + 1)?, values(first..first + longest)?);

    // A move that leaves one heap has the small part 0.
    let mut moves: Vec<_> = places.singles.iter().map(|&taken| (taken, 0..=0)).collect();
    moves.extend(places.splits.iter().map(|split| (split.taken, 1..=course.depth)));
    moves.sort_by_key(|&(taken, _)| taken);
    let mut found = BTreeSet::new();
    for (taken, part) in moves.into_iter().flat_map(|(taken, parts)| parts.map(move |part| (taken, part))) {
        let small = if part == 0 { 0 } else { small[part] };
        if small ^ large[longest - taken - part] == target && !quota.is_met() {
            let parts = [part.into(), heap - (taken + part)];
            found.insert(parts[usize::from(part == 0)..].to_vec());
            quota.count(parts.len(), heap.bits().div_ceil(8) as usize)?;
        }
    }
    Ok((!is_rare || !found.is_empty()).then(|| found.into_iter().collect()))
}

//! A stream's state in a checkpoint. `docs/formats.md` has the layout.

use super::checkpoint::little_endian;
use super::write::narrowest_width;
use crate::cells::Cells;
use crate::cells::census::{Census, Occurrences};
use crate::cells::rarity::Rarity;
use crate::engine::codes::places::Places;
use crate::engine::codes::ranking::Ranking;
use crate::limits::STREAM_HEAPS;
use crate::replay::course::{Course, Start};
use crate::replay::trail::Waypoint;
use crate::replay::tuning::Tuning;
use crate::spec::Spec;

const NO_PARITY: usize = 2;
const FIRST_SPACING: usize = 1 << 16;

pub(crate) fn to_bytes(course: &Course) -> Vec<u8> {
    let Course { trail, census, horizon, depth, spacing, .. } = course;
    let (mask, parity) = trail.ranking.0.map_or((0, None), |rarity| (rarity.mask as usize, rarity.parity));
    let largest = trail.waypoints.iter().flat_map(|waypoint| &waypoint.ranks).max();
    let width = narrowest_width(largest.copied().unwrap_or(0).into());
    let (entries, waypoints) = (census.iter().count(), trail.waypoints.len());
    let head = [
        trail.opening.len(),
        mask,
        parity.unwrap_or(NO_PARITY),
        *horizon,
        *depth,
        *spacing,
        entries,
        waypoints,
        width,
    ];
    let census = census.iter().flat_map(|each| [each.value.into(), each.count, each.first, each.last]);
    let mut bytes: Vec<u8> =
        head.into_iter().map(|word| word as u64).chain(census).flat_map(u64::to_le_bytes).collect();
    bytes.reserve_exact(waypoints * (8 + width * trail.reach()) + 32);
    for waypoint in &trail.waypoints {
        bytes.extend((waypoint.end as u64).to_le_bytes());
        bytes.extend(waypoint.ranks.iter().flat_map(|rank| rank.to_le_bytes().into_iter().take(width)));
    }
    bytes
}

/// How many of the checkpoint's values the state starts from.
pub(crate) fn opening_len(state: &[u8]) -> u64 {
    little_endian(&state[..state.len().min(8)])
}

/// `None` unless the state has the form of one that a run from this opening writes.
pub(crate) fn from_bytes(state: &[u8], spec: &Spec, opening: Cells) -> Option<Course> {
    let mut reader = Reader(state);
    let [opening_len, mask, parity, horizon, depth, spacing, entries, waypoints, width] = reader.words()?;
    let parity = (parity != NO_PARITY).then_some(parity);
    let (places, ranking) = (
        Places::of(spec)?,
        Ranking(Some(Rarity { mask: mask.try_into().ok()?, parity }).filter(|_| mask > 0)),
    );
    require(
        opening_len == opening.len()
            && Start::is_opening(&places, ranking, &opening, horizon)
            && [1, 2].contains(&width),
    )?;
    let mut course = Course::new(places, ranking, opening, &Tuning { horizon, spacing, ..Tuning::default() });

    let mut entry = |_| {
        let [value, count, first, last] = reader.words()?.map(|word| word as u64);
        Some(Occurrences { value: u16::try_from(value).ok()?.into(), count, first, last })
            .filter(|_| count > 0)
    };
    let entries: Vec<Occurrences> = (0..entries).map(&mut entry).collect::<Option<_>>()?;
    for _ in 0..waypoints {
        let [end] = reader.words()?;
        let ranks = reader.bytes(width * course.trail.reach())?.chunks_exact(width);
        let ranks: Vec<u16> = ranks.map(|bytes| little_endian(bytes) as u16).collect();
        require(end > course.len() && ranks.iter().all(|&rank| rank < 1 << 15))?;
        course.trail.waypoints.push(Waypoint { end, ranks });
    }
    let counted: u128 = entries.iter().map(|each| u128::from(each.count)).sum();
    require(reader.0.is_empty() && counted == course.len() as u128)?;
    // A search for a repeat takes as many steps as the spacing, which doubles only as the run does.
    require((1..=course.len().max(FIRST_SPACING)).contains(&spacing))?;
    require((course.depth..course.len()).contains(&depth))?;
    (course.census, course.depth) = (Census::from_iter(entries), depth);
    Some(course)
}

fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, len: usize) -> Option<&'a [u8]> {
        self.0.split_off(..len)
    }

    /// No number in a state is above the limit on heaps.
    fn words<const COUNT: usize>(&mut self) -> Option<[usize; COUNT]> {
        let bytes = self.bytes(8 * COUNT)?;
        let words: [u64; COUNT] = std::array::from_fn(|index| little_endian(&bytes[8 * index..][..8]));
        words.iter().all(|&word| word <= STREAM_HEAPS).then(|| words.map(|word| word as usize))
    }
}

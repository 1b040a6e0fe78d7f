//! Where the spine starts to repeat, and how often.
//!
//! The waypoints are giant steps, and one spacing's worth of new heaps are baby steps. If the spine has been round
//! its cycle, one of the new windows was at a waypoint before, however long or short the period is.
//!
//! ```text
//! run on from the last waypoint until a window equals a waypoint: their distance is a multiple of the period
//! divide it by each prime, for as long as the window still recurs
//! find the first waypoint that recurs by halving, and the last heap that does not by comparison
//! ```

use std::ops::Range;

use bitvec::bitvec;

use super::trail::{Cursor, Trail, Waypoint, strides};
use crate::error::Result;
use crate::number::natural::prime_factors;
use crate::period::Shape;
use crate::run::progress::Pause;

/// The base of the windows' fingerprints. A match is always confirmed, so any large odd number would do.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// The bits of a fingerprint that index a filter, which spares most heaps the search among the waypoints.
const FILTER_BITS: u32 = 18;

/// The least period and preperiod of the spine's values. It finds them if their sum is at most the heap where the last
/// waypoint starts, and `steps` is at least the distance from heap 0 to the first waypoint and from each to the next.
pub(crate) fn find(trail: &Trail, steps: usize, pause: &mut Pause<'_>) -> Result<Option<Shape>> {
    let Some((waypoint, multiple)) = recurring_waypoint(trail, steps, pause)? else { return Ok(None) };
    let mut period = multiple;
    for prime in prime_factors(multiple as u64).into_iter().map(|prime| prime as usize) {
        if recurs(trail, waypoint, period / prime, pause)? {
            period /= prime;
        }
    }
    // Where the class depends on the heap's parity, a rank has one value at even heaps and another at odd ones.
    if !trail.ranking.keeps_class(period) {
        period *= 2;
    }

    let (mut earlier, mut later) = (&trail.waypoints[..], waypoint);
    let mut differs = 0;
    while let Some(middle) = earlier.get(earlier.len() / 2) {
        if middle.end >= later.end || recurs(trail, middle, period, pause)? {
            later = if middle.end < later.end { middle } else { later };
            earlier = &earlier[..earlier.len() / 2];
        } else {
            (earlier, differs) = (&earlier[earlier.len() / 2 + 1..], middle.heaps().start);
        }
    }
    let preperiod = last_difference(trail, differs..later.end, period, pause)?.map_or(0, |heap| heap + 1);
    Ok(Some(Shape { preperiod, period, saltus: 0 }))
}

/// A waypoint whose window recurs, and after how many heaps.
fn recurring_waypoint<'a>(
    trail: &'a Trail,
    steps: usize,
    pause: &mut Pause<'_>,
) -> Result<Option<(&'a Waypoint, usize)>> {
    let Some(last) = trail.waypoints.last() else { return Ok(None) };
    let mut known: Vec<(u64, &Waypoint)> =
        trail.waypoints.iter().map(|waypoint| (fingerprint(&waypoint.ranks), waypoint)).collect();
    let mut print = known[known.len() - 1].0;
    known.sort_by_key(|&(print, _)| print);
    let slot = |print: u64| (print >> (u64::BITS - FILTER_BITS)) as usize;
    let mut filter = bitvec![0; 1 << FILTER_BITS];
    known.iter().for_each(|&(print, _)| filter.set(slot(print), true));

    let reach = trail.reach();
    let oldest_weight = (0..reach).fold(BASE, |weight, _| weight.wrapping_mul(BASE));
    let mut cursor = Cursor::default();
    for heaps in strides(last.end..last.end + steps) {
        let ranks = cursor.ranks(trail, heaps.start - reach..heaps.end, pause)?;
        for (index, (&oldest, &newest)) in ranks.iter().zip(&ranks[reach..]).enumerate() {
            let change =
                BASE.wrapping_mul(newest.into()).wrapping_sub(oldest_weight.wrapping_mul(oldest.into()));
            print = print.wrapping_mul(BASE).wrapping_add(change);
            if filter[slot(print)] {
                let alike = known[known.partition_point(|&(other, _)| other < print)..].iter();
                let mut alike = alike.take_while(|&&(other, _)| other == print);
                if let Some(&(_, waypoint)) =
                    alike.find(|(_, waypoint)| waypoint.ranks == ranks[index + 1..][..reach])
                {
                    return Ok(Some((waypoint, heaps.start + index + 1 - waypoint.end)));
                }
            }
        }
    }
    Ok(None)
}

/// The sum of each rank times `BASE` to the power of its place from the end, counted from 1.
fn fingerprint(ranks: &[u16]) -> u64 {
    // Eight ranks at a time, so that each step waits for only one product.
    let weights: [u64; 8] = std::array::from_fn(|place| BASE.wrapping_pow(8 - place as u32));
    let weigh = |ranks: &[u16]| {
        let terms = ranks.iter().rev().zip(weights.iter().rev());
        terms.fold(0_u64, |sum, (&rank, weight)| sum.wrapping_add(weight.wrapping_mul(rank.into())))
    };
    let (first, others) = ranks.as_rchunks::<8>();
    others.iter().fold(weigh(first), |print, ranks| print.wrapping_mul(weights[0]).wrapping_add(weigh(ranks)))
}

fn recurs(trail: &Trail, waypoint: &Waypoint, distance: usize, pause: &mut Pause<'_>) -> Result<bool> {
    let heaps = waypoint.heaps();
    Ok(Cursor::default().ranks(trail, heaps.start + distance..heaps.end + distance, pause)? == waypoint.ranks)
}

/// The last of these heaps whose value is not that of the heap `distance` larger.
fn last_difference(
    trail: &Trail,
    heaps: Range<usize>,
    distance: usize,
    pause: &mut Pause<'_>,
) -> Result<Option<usize>> {
    let (mut behind, mut ahead, mut last) = (Cursor::default(), Cursor::default(), None);
    for heaps in strides(heaps) {
        let later = ahead.values(trail, heaps.start + distance..heaps.end + distance, pause)?;
        let values = behind.values(trail, heaps.clone(), pause)?;
        if values != later {
            last = values
                .iter()
                .zip(&later)
                .rposition(|(value, later)| value != later)
                .map(|index| heaps.start + index);
        }
    }
    Ok(last)
}

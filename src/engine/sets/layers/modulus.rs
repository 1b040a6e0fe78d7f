//! The choice of the modulus. The heaps of one value often keep to a few residues (for the squares, modulo 5 and 65), and
//! then a few dense columns hold nearly all of a layer.

use std::collections::BTreeSet;

use super::far::{MARKS_PER_SLICE, ROWS_PER_MARK};
use super::layer::Layer;

/// The layers that are looked at, and the latest heaps of each.
const LAYERS: usize = 8;
const HEAPS: usize = 1 << 12;

/// What a heap costs beside its marks, and more for each residue of its near moves.
const MARKS_PER_HEAP: usize = 128;
const MARKS_PER_CLASS: usize = 12;

/// A new modulus means listing every heap again, so it must cost less than this share of the old one.
const GAIN: f64 = 0.95;

/// The modulus up to `most` for which the next heaps are the cheapest. A larger one has a longer tile, of so many `rows`,
/// and more of the moves are near.
pub(super) fn choose(
    layers: &[Layer],
    moves: &[usize],
    rows: usize,
    (current, most): (usize, usize),
) -> usize {
    let sampled = layers.iter().step_by(layers.len().div_ceil(LAYERS).max(1));
    let samples: Vec<(usize, Vec<u64>)> =
        sampled.map(|layer| (layer.len(), layer.iter().rev().take(HEAPS).collect())).collect();
    let total: usize = samples.iter().map(|(len, _)| len).sum();
    let cost = |modulus: usize| {
        let far: f64 =
            samples.iter().map(|(len, heaps)| *len as f64 * share_of_marks(heaps, modulus, rows)).sum();
        // On average a heap has half a tile after it, and half of that lies in columns that need marks.
        let near = moves.partition_point(|&taken| taken < modulus * rows / 4);
        let classes: BTreeSet<usize> = moves[..near].iter().map(|taken| taken % modulus).collect();
        let settling = near + MARKS_PER_HEAP + MARKS_PER_CLASS * classes.len();
        let cost = far / total as f64 * (moves.len() - near) as f64 + settling as f64;
        if modulus == current { GAIN * cost } else { cost }
    };
    let costs = (1..=most).chain([current]).map(|modulus| (cost(modulus), modulus));
    costs.min_by(|one, other| one.0.total_cmp(&other.0)).map_or(current, |(_, modulus)| modulus)
}

/// What these heaps, which descend, cost in columns, as a share of a mark for each.
fn share_of_marks(heaps: &[u64], modulus: usize, rows: usize) -> f64 {
    let [last, .., first] = heaps else { return 1.0 };
    let mut counts = vec![0_u32; modulus];
    heaps.iter().for_each(|&heap| counts[heap as usize % modulus] += 1);
    let span = (last - first) as f64 / modulus as f64;
    let (bitmap, slices) = (span / ROWS_PER_MARK as f64, span * MARKS_PER_SLICE as f64 / rows as f64);
    // A column that the sample misses is so sparse that its slices are few.
    let costs = counts.iter().filter(|&&count| count > 0).map(|&count| bitmap.min(f64::from(count) + slices));
    costs.sum::<f64>() / (heaps.len() as f64 + slices * modulus as f64)
}

//! From a table to the blocks of a figure.

use grundy::{Options, ProvedPeriod, Result};

use super::figure::{AREA, Axis, Block, Figure, SHADES};
use crate::heaps::{Heaps, Table};
use crate::run::shortened;

const DARKEST: usize = SHADES - 1;

/// An axis for the whole numbers from `least` to `largest`. A short stretch of long numbers is counted from its start.
fn linear(label: &str, least: u64, largest: u64) -> Axis {
    let span = (largest - least).max(1);
    let origin = if least > 1_000_000 && least / 100 > span { least } else { 0 };
    let label = if origin > 0 { format!("{label} − {origin}") } else { label.to_owned() };
    let (start, margin) = ((least - origin) as f64, 0.5 + span as f64 / 100.0);
    Axis { label, origin, range: start - margin..start + span as f64 + margin, is_logarithmic: false }
}

fn logarithmic(label: &str, largest: f64) -> Axis {
    Axis {
        label: label.to_owned(),
        origin: 0,
        range: -0.05..largest.max(10.0).log10() * 1.03,
        is_logarithmic: true,
    }
}

fn figure(what: &str, table: &Table, heaps: Heaps, horizontal: Axis, vertical: Axis) -> Figure {
    let title = format!("{what} of {}, {heaps}", shortened(table.game()));
    Figure { title, horizontal, vertical, marker: None, blocks: Vec::new() }
}

fn marker(proof: Option<&ProvedPeriod>, heaps: Heaps) -> Option<(u64, String)> {
    let proof = proof.filter(|proof| (heaps.from..=heaps.to).contains(&proof.preperiod()))?;
    Some((proof.preperiod(), format!("period {} proved from heap {}", proof.period(), proof.preperiod())))
}

/// A grid of dots, darker where more heaps fall.
pub fn values(table: &Table, heaps: Heaps) -> Result<Figure> {
    let largest = heaps.values(table)?.summary().max.0;
    let (horizontal, vertical) =
        (linear("heap", heaps.from, heaps.to), linear("Sprague–Grundy value", 0, largest));
    let mut figure = figure("Values", table, heaps, horizontal, vertical);
    let proof = table.proof();
    figure.marker = marker(proof.as_ref(), heaps);
    let dot =
        [(300, 5), (3_000, 3)].into_iter().find(|&(most, _)| heaps.count() <= most).map_or(2, |(_, dot)| dot);
    // Few heaps get a pixel's precision; many share a grid as coarse as the dots.
    let pitch = if heaps.count() <= 3_000 { 1 } else { dot };
    let (columns, rows) = (AREA.0 / pitch, AREA.1 / pitch);

    // Rows of dots that nearly touch would make false stripes, so they are widened until they do.
    let spread = if pitch > 1 && 4.0 * largest as f64 > rows as f64 { 0.5 } else { 0.0 };

    let first_heap = |column: usize| {
        let Axis { range, origin, .. } = &figure.horizontal;
        let heap = range.start + (range.end - range.start) * column as f64 / columns as f64;
        (u128::from(*origin) + heap.ceil() as u128).min(u128::from(heaps.to) + 1)
    };
    let mut grid: Vec<Vec<f64>> = vec![vec![0.0; rows]; columns];
    for (column, counts) in grid.iter_mut().enumerate() {
        let (start, end) = (first_heap(column), first_heap(column + 1));
        let Some(heaps) = (start < end).then(|| heaps.within(start as u64..=(end - 1) as u64)).flatten()
        else {
            continue;
        };
        // Within the period, one cycle stands for the whole column.
        let decisive = |proof: &ProvedPeriod| proof.preperiod().saturating_sub(heaps.from) + proof.period();
        let sampled = proof.as_ref().map_or(heaps, |proof| heaps.first(decisive(proof)));
        let weight = heaps.count() as f64 / sampled.count() as f64;
        for value in sampled.values(table)? {
            let [low, high] =
                [-spread, spread].map(|edge| figure.vertical.pixel(value.0 as f64 + edge, rows));
            counts[low..high.max(low + 1)].iter_mut().for_each(|count| *count += weight);
        }
    }

    let fullest = grid.iter().flatten().copied().fold(1.0, f64::max);
    let shade = |count: f64| match fullest {
        ..4.0 => DARKEST,
        _ => ((count.ln() / fullest.ln() * SHADES as f64) as usize).min(DARKEST),
    };
    let span = |first: usize, count: usize| {
        let start = (first * pitch).saturating_sub((dot - pitch) / 2);
        start..start + (count - 1) * pitch + dot
    };
    for (column, counts) in grid.iter().enumerate() {
        let shades: Vec<Option<usize>> =
            counts.iter().map(|&count| (count > 0.0).then(|| shade(count))).collect();
        let mut row = 0;
        for run in shades.chunk_by(PartialEq::eq) {
            figure.blocks.extend(run[0].map(|shade| Block {
                columns: span(column, 1),
                rows: span(row, run.len()),
                shade,
            }));
            row += run.len();
        }
    }
    Ok(figure)
}

pub fn histogram(table: &Table, heaps: Heaps, options: &Options) -> Result<Figure> {
    let counts = heaps.values(table)?.histogram(options)?.counts;
    let bin = counts.len().div_ceil(AREA.0 / 2);
    let bars: Vec<f64> = counts.chunks(bin).map(|counts| counts.iter().sum::<u128>() as f64).collect();
    let label = if bin == 1 { "heaps".to_owned() } else { format!("heaps in each bin of {bin} values") };
    let vertical =
        Axis { range: 0.0..1.04 * bars.iter().copied().fold(1.0, f64::max), ..linear(&label, 0, 0) };
    let mut figure = figure(
        "Histogram",
        table,
        heaps,
        linear("Sprague–Grundy value", 0, counts.len() as u64 - 1),
        vertical,
    );
    for (index, &count) in bars.iter().enumerate().filter(|(_, count)| **count > 0.0) {
        let [left, right] =
            [index, index + 1].map(|edge| figure.horizontal.pixel((edge * bin) as f64 - 0.5, AREA.0));
        let columns = left..(right - (right - left) / 6).max(left + 1);
        figure.blocks.push(Block {
            columns,
            rows: 0..figure.vertical.pixel(count, AREA.1) + 1,
            shade: DARKEST,
        });
    }
    Ok(figure)
}

/// The last record in each column of pixels. Logarithmic axes have no place for heap 0 and value 0.
pub fn records(table: &Table, heaps: Heaps) -> Result<Figure> {
    let last = heaps.to;
    let mut records: Vec<(u64, u64)> = Vec::new();
    let mut done = 0;
    for column in 1..=AREA.0 {
        let end = if column == AREA.0 {
            last
        } else {
            ((last as f64).powf(column as f64 / AREA.0 as f64) as u64).min(last)
        };
        if let Some(heaps) = (end > done).then(|| heaps.within(done + 1..=end)).flatten() {
            let summary = heaps.values(table)?.summary();
            let is_record = summary.max.0 > records.last().map_or(0, |&(_, value)| value);
            records.extend(summary.max_at.filter(|_| is_record).map(|heap| (heap, summary.max.0)));
            done = end;
        }
    }
    let largest = records.last().map_or(1, |&(_, value)| value) as f64;
    let (horizontal, vertical) =
        (logarithmic("heap", last as f64), logarithmic("largest value so far", largest));
    let mut figure = figure("Records", table, heaps, horizontal, vertical);
    figure.marker = marker(table.proof().as_ref(), heaps).map(|(heap, label)| (heap.max(1), label));
    let around = |pixel: usize| pixel.saturating_sub(2)..pixel + 3;
    for (heap, value) in records {
        let (column, row) =
            (figure.horizontal.pixel(heap as f64, AREA.0), figure.vertical.pixel(value as f64, AREA.1));
        figure.blocks.push(Block { columns: around(column), rows: around(row), shade: DARKEST });
    }
    Ok(figure)
}

//! From a table to the blocks of a figure.

use grundy::{Finding, Options, Pattern, Result};

use super::{AREA, Axis, Block, Figure, SHADES};
use crate::run::{Table, shortened};

const DARKEST: usize = SHADES - 1;

/// An axis for the whole numbers up to `largest`.
fn linear(label: &str, largest: f64) -> Axis {
    let margin = 0.5 + largest / 100.0;
    Axis { label: label.to_owned(), range: -margin..largest.max(1.0) + margin, is_logarithmic: false }
}

fn logarithmic(label: &str, largest: f64) -> Axis {
    Axis { label: label.to_owned(), range: -0.05..largest.max(10.0).log10() * 1.03, is_logarithmic: true }
}

fn proved_pattern(table: &Table) -> Option<Pattern> {
    if let Finding::Proved(pattern, _) = table.period_report().finding { Some(pattern) } else { None }
}

fn figure(what: &str, table: &Table, last: u64, horizontal: Axis, vertical: Axis) -> Figure {
    let title = format!("{what} of {}, heaps 0 to {last}", shortened(&table.game().to_string()));
    Figure { title, horizontal, vertical, marker: None, blocks: Vec::new() }
}

fn marker(pattern: Option<Pattern>, last: u64) -> Option<(f64, String)> {
    let pattern = pattern.filter(|pattern| pattern.preperiod() <= last)?;
    Some((
        pattern.preperiod() as f64,
        format!("period {} proved from heap {}", pattern.period(), pattern.preperiod()),
    ))
}

/// A grid of dots, darker where more heaps fall.
pub fn values(table: &Table, last: u64) -> Result<Figure> {
    let largest = table.values_in(..=last)?.summary().max.0 as f64;
    let mut figure =
        figure("Values", table, last, linear("heap", last as f64), linear("Sprague–Grundy value", largest));
    let pattern = proved_pattern(table);
    figure.marker = marker(pattern, last);
    let dot = [(300, 5), (3_000, 3)].into_iter().find(|&(heaps, _)| last < heaps).map_or(2, |(_, dot)| dot);
    // Few heaps get a pixel's precision; many share a grid as coarse as the dots.
    let pitch = if last < 3_000 { 1 } else { dot };
    let (columns, rows) = (AREA.0 / pitch, AREA.1 / pitch);

    // Rows of dots that nearly touch would make false stripes, so they are widened until they do.
    let spread = if pitch > 1 && 4.0 * largest > rows as f64 { 0.5 } else { 0.0 };

    let first_heap = |column: usize| {
        let range = &figure.horizontal.range;
        let heap = range.start + (range.end - range.start) * column as f64 / columns as f64;
        (heap.ceil() as u128).min(u128::from(last) + 1)
    };
    let mut grid: Vec<Vec<f64>> = vec![vec![0.0; rows]; columns];
    for (column, counts) in grid.iter_mut().enumerate() {
        let (start, end) = (first_heap(column), first_heap(column + 1));
        if start == end {
            continue;
        }
        // Within the period, one cycle stands for the whole column.
        let decisive = |pattern: Pattern| pattern.preperiod().saturating_sub(start as u64) + pattern.period();
        let sampled = pattern.map_or(u128::MAX, |pattern| decisive(pattern).into()).min(end - start);
        let weight = (end - start) as f64 / sampled as f64;
        for value in table.values_in(start as u64..=(start + sampled - 1) as u64)? {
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

pub fn histogram(table: &Table, last: u64, options: &Options) -> Result<Figure> {
    let counts = table.values_in(..=last)?.histogram(options)?.counts;
    let bin = counts.len().div_ceil(AREA.0 / 2);
    let bars: Vec<f64> = counts.chunks(bin).map(|counts| counts.iter().sum::<u128>() as f64).collect();
    let label = if bin == 1 { "heaps".to_owned() } else { format!("heaps in each bin of {bin} values") };
    let vertical =
        Axis { range: 0.0..1.04 * bars.iter().copied().fold(1.0, f64::max), ..linear(&label, 0.0) };
    let mut figure =
        figure("Histogram", table, last, linear("Sprague–Grundy value", (counts.len() - 1) as f64), vertical);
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
pub fn records(table: &Table, last: u64) -> Result<Figure> {
    let mut records: Vec<(u64, u64)> = Vec::new();
    let mut done = 0;
    for column in 1..=AREA.0 {
        let end = if column == AREA.0 {
            last
        } else {
            ((last as f64).powf(column as f64 / AREA.0 as f64) as u64).min(last)
        };
        if end > done {
            let summary = table.values_in(done + 1..=end)?.summary();
            let is_record = summary.max.0 > records.last().map_or(0, |&(_, value)| value);
            records.extend(summary.max_at.filter(|_| is_record).map(|heap| (heap, summary.max.0)));
            done = end;
        }
    }
    let largest = records.last().map_or(1, |&(_, value)| value) as f64;
    let (horizontal, vertical) =
        (logarithmic("heap", last as f64), logarithmic("largest value so far", largest));
    let mut figure = figure("Records", table, last, horizontal, vertical);
    figure.marker = marker(proved_pattern(table), last).map(|(heap, label)| (heap.max(1.0), label));
    let around = |pixel: usize| pixel.saturating_sub(2)..pixel + 3;
    for (heap, value) in records {
        let (column, row) =
            (figure.horizontal.pixel(heap as f64, AREA.0), figure.vertical.pixel(value as f64, AREA.1));
        figure.blocks.push(Block { columns: around(column), rows: around(row), shade: DARKEST });
    }
    Ok(figure)
}

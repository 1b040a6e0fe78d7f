//! `grundy stats`

use std::io::{self, Write};
use std::num::NonZero;

use clap::Args;
use grundy::{Histogram, Nimber, RareValues, Ruleset, Summary};
use serde::Serialize;

use crate::failure::Outcome;
use crate::heaps::{Heaps, Stretch};
use crate::output::{Output, write_json};
use crate::run::{Run, shortened};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    stretch: Stretch,
    /// Add each value's count and first heap
    #[arg(long)]
    histogram: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Statistics<'a> {
    rule: &'a Ruleset,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<NonZero<u64>>,
    to: u64,
    sum: u128,
    max: Nimber,
    max_at: Option<u64>,
    zeros: u128,
    last_zero: Option<u64>,
    #[serde(flatten)]
    rare: Option<RareValues>,
    #[serde(flatten)]
    histogram: Option<Histogram>,
}

impl Arguments {
    pub fn run(self, run: &Run) -> Outcome {
        let heaps = self.stretch.heaps()?;
        // A table has the totals of all its heaps at hand, even if it streams.
        let subject = &self.stretch.subject;
        let table = if heaps.is_thinned() {
            run.table(subject, heaps.to)?
        } else {
            run.table_of_just(subject, heaps.to)?
        };
        let values = heaps.values(&table)?;
        let histogram = self
            .histogram
            .then(|| run.with_options(None, |options| values.histogram(options)))
            .transpose()?;
        let Summary { sum, max, max_at, zeros, last_zero, .. } = values.summary();
        let (from, step) = heaps.is_thinned().then_some((heaps.from, heaps.step)).unzip();
        let (rule, to, rare) = (table.game(), heaps.to, values.rare_values());
        let statistics =
            Statistics { rule, from, step, to, sum, max, max_at, zeros, last_zero, rare, histogram };
        Output::Standard.write(|writer| {
            if self.json { write_json(writer, &statistics) } else { statistics.describe(writer, heaps) }
        })
    }
}

impl Statistics<'_> {
    fn describe(&self, writer: &mut dyn Write, heaps: Heaps) -> io::Result<()> {
        let at = |which: &str, heap: Option<u64>| {
            heap.map(|heap| format!(", {which} at heap {heap}")).unwrap_or_default()
        };
        let Self { sum, max, max_at, zeros, last_zero, .. } = *self;
        writeln!(writer, "{}, {heaps}", shortened(self.rule))?;
        writeln!(writer, "sum      {sum}")?;
        writeln!(writer, "largest  {max}{}", at("first", max_at))?;
        writeln!(writer, "zeros    {zeros}{}", at("the last", last_zero))?;
        if let Some(RareValues { mask, parity, count, last, .. }) = self.rare {
            let shift = parity.map(|parity| format!(" + heap + {parity}")).unwrap_or_default();
            writeln!(
                writer,
                "rare     {count}{} (where popcount(value & {mask:#b}){shift} is even)",
                at("the last", last)
            )?;
        }
        if let Some(Histogram { counts, first, .. }) = &self.histogram {
            let width = (u128::from(heaps.to) + 1).to_string().len().max("value".len());
            writeln!(writer, "\n{:>width$}  {:>width$}  {:>width$}", "value", "count", "first")?;
            for (value, (count, first)) in counts.iter().zip(first).enumerate() {
                let first = first.map_or_else(|| "-".to_owned(), |heap| heap.to_string());
                writeln!(writer, "{value:>width$}  {count:>width$}  {first:>width$}")?;
            }
        }
        Ok(())
    }
}

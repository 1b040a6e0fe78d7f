//! `grundy stats`

use std::io::{self, Write};

use clap::Args;
use grundy::{Histogram, RareValues, Summary};

use crate::arguments;
use crate::failure::Outcome;
use crate::output::{Output, json_text, or_null, write_list};
use crate::run::{Run, Subject, shortened};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// The last heap
    #[arg(long, value_name = "N", value_parser = arguments::count)]
    to: u64,
    /// Add each value's count and first heap
    #[arg(long)]
    histogram: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

struct Statistics {
    rule: String,
    to: u64,
    summary: Summary,
    rare: Option<RareValues>,
    histogram: Option<Histogram>,
}

impl Arguments {
    pub fn run(self, run: &Run) -> Outcome {
        let table = run.table(&self.subject, self.to)?;
        let values = table.values_in(..=self.to)?;
        let statistics = Statistics {
            rule: table.game().to_string(),
            to: self.to,
            histogram: self
                .histogram
                .then(|| run.with_options(None, |options| values.histogram(options)))
                .transpose()?,
            summary: values.summary(),
            rare: values.rare_values(),
        };
        Output::Standard.write(|writer| {
            if self.json { statistics.write_json(writer) } else { statistics.describe(writer) }
        })
    }
}

impl Statistics {
    fn write_json(&self, writer: &mut dyn Write) -> io::Result<()> {
        let Summary { sum, max, zeros, .. } = self.summary;
        let (max_at, last_zero) = (or_null(self.summary.max_at), or_null(self.summary.last_zero));
        write!(writer, r#"{{"rule":{},"to":{},"sum":{sum},"max":{max},"#, json_text(&self.rule), self.to)?;
        write!(writer, r#""max_at":{max_at},"zeros":{zeros},"last_zero":{last_zero}"#)?;
        if let Some(RareValues { mask, parity, count, last, .. }) = self.rare {
            let (parity, last) = (or_null(parity), or_null(last));
            write!(
                writer,
                r#","rare_mask":{mask},"rare_parity":{parity},"rare_count":{count},"last_rare":{last}"#
            )?;
        }
        if let Some(histogram) = &self.histogram {
            write!(writer, r#","histogram":["#)?;
            write_list(writer, &histogram.counts, ",")?;
            write!(writer, r#"],"first":["#)?;
            write_list(writer, histogram.first.iter().copied().map(or_null), ",")?;
            write!(writer, "]")?;
        }
        writeln!(writer, "}}")
    }

    fn describe(&self, writer: &mut dyn Write) -> io::Result<()> {
        let at = |which: &str, heap: Option<u64>| {
            heap.map(|heap| format!(", {which} at heap {heap}")).unwrap_or_default()
        };
        let Summary { sum, max, max_at, zeros, last_zero, .. } = self.summary;
        writeln!(writer, "{}, heaps 0 to {}", shortened(&self.rule), self.to)?;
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
            let width = self.summary.heaps.to_string().len().max("value".len());
            writeln!(writer, "\n{:>width$}  {:>width$}  {:>width$}", "value", "count", "first")?;
            for (value, (count, first)) in counts.iter().zip(first).enumerate() {
                let first = first.map_or_else(|| "-".to_owned(), |heap| heap.to_string());
                writeln!(writer, "{value:>width$}  {count:>width$}  {first:>width$}")?;
            }
        }
        Ok(())
    }
}

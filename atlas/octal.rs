//! Makes `octal.csv` and the certificates. The README beside it says how to run it, and why codes may share a search.
//!
//! ```text
//! sweep every code to 2^16
//! put the open ones with few rare heaps into classes that are proved to have one table
//! for each class: search one standard form to its range, and shift the result to each code
//! ```

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use grundy::{GrundyTable, Nimber, Octal, Options, PeriodReport, Sweep, Theorem};
use rayon::prelude::*;
use serde_json::{Value, json};

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

const COLUMNS: &str = "rule,status,preperiod,period,saltus,exception_count,exceptions,heaps,error,\
                       theorem,max,max_at,rare_count,last_rare,standard,shift,computed_as";

const FIRST_HEAPS: u64 = 1 << 16;

/// With fewer rare heaps than this among the first, a game is searched to this heap.
const RANGES: [(u64, u64); 3] = [(50, 10_000_000_000), (150, 1_000_000_000), (2_000, 10_000_000)];

/// Its published period starts beyond its range, so it gets the longest.
const SEARCHED_FURTHER: &str = "4.404";

/// A proof from more heaps than this gets a certificate.
const CERTIFIED_HEAPS: u64 = 1_000_000;

/// The heaps of value 0 up to this stand in for a single heap's move. Larger ones join no further classes.
const LARGEST_ZERO: usize = 12;

/// The heaps that a class is compared on. It must be over the last place plus `LARGEST_ZERO`.
const COMPARED_HEAPS: usize = 32;

/// What decides every value of a standard form.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Class {
    first_values: Vec<u64>,
    splits: Vec<usize>,
    /// The moves that leave one heap, or one heap and a heap of value 0.
    singles: BTreeSet<usize>,
}

impl Class {
    fn of(standard: &Octal) -> Outcome<Self> {
        let digits = standard.digits();
        assert!(digits.len() + LARGEST_ZERO <= COMPARED_HEAPS, "the argument needs more heaps");
        let first_values = GrundyTable::new(standard, COMPARED_HEAPS as u64)?.values().to_vec()?;
        let places =
            |bit: u8| (0..digits.len()).filter(|&place| digits[place] & bit != 0).collect::<Vec<_>>();
        let zeros = (1..=LARGEST_ZERO).filter(|&heap| first_values[heap] == 0);
        let singles = zeros
            .flat_map(|zero| places(4).into_iter().map(move |place| place + zero))
            .chain(places(2))
            .collect();
        Ok(Self { first_values, splits: places(4), singles })
    }
}

fn main() -> Outcome<()> {
    let checkpoints =
        std::env::args_os().nth(1).ok_or("name a folder for the checkpoints, which take about 4 GB")?;
    let (checkpoints, atlas) = (Path::new(&checkpoints), Path::new(env!("CARGO_MANIFEST_DIR")).join("atlas"));
    fs::create_dir_all(checkpoints)?;

    let mut records = Vec::new();
    Sweep::new("?.????".parse()?, FIRST_HEAPS + 1).run(&Options::new(), |record| {
        records.push(json!(record));
        ControlFlow::Continue(())
    })?;
    if let Some(record) = records.iter().find(|record| record["status"] == "error") {
        return Err(record.to_string().into());
    }

    let mut classes: BTreeMap<Class, Vec<&mut Value>> = BTreeMap::new();
    for record in records.iter_mut().filter(|record| range(record).is_some()) {
        classes.entry(Class::of(&text(record, "standard").parse()?)?).or_default().push(record);
    }
    classes
        .into_values()
        .par_bridge()
        .try_for_each(|codes| search(codes, checkpoints, &atlas.join("certificates")))?;

    let rows: Vec<String> = records.iter().map(row).collect();
    Ok(fs::write(atlas.join("octal.csv"), format!("{COLUMNS}\n{}\n", rows.join("\n")))?)
}

fn text<'a>(record: &'a Value, field: &str) -> &'a str {
    record[field].as_str().unwrap_or_default()
}

/// The last heap to search, if the first heaps were not enough.
fn range(record: &Value) -> Option<u64> {
    let rare = record["rare_count"].as_u64().filter(|_| record["status"] != "proved")?;
    let tier = RANGES.into_iter().find(|&(most, _)| rare < most || record["rule"] == SEARCHED_FURTHER);
    tier.map(|(_, last)| last)
}

/// Searches for the codes of one class, and writes the result into their records.
fn search(codes: Vec<&mut Value>, checkpoints: &Path, certificates: &Path) -> Outcome<()> {
    let (rule, options) = (text(codes[0], "standard").to_owned(), Options::new().threads(1));
    let (checkpoint, interval) = (checkpoints.join(format!("{rule}.grundy")), Duration::from_secs(60));
    let mut table = GrundyTable::resume(rule.parse::<Octal>()?, checkpoint, interval, &options)?;
    let len = codes.iter().filter_map(|record| range(record)).max().unwrap_or(0) + 1;
    let report = table.search_period(len, &options)?;
    eprintln!("{rule}: {} from {} heaps", report.finding.status(), report.heaps);

    let file = |rule: &str| certificates.join(format!("{rule}.json"));
    if report.heaps > CERTIFIED_HEAPS
        && !codes.iter().any(|record| file(text(record, "rule")).exists())
        && let Some(proof) = table.proof()
    {
        proof.certificate(&options)?.save(file(&rule))?;
    }
    codes.into_iter().try_for_each(|record| fill(record, &table, &report))
}

/// The code's values are so many zeros, its shift, and then the table's.
fn fill(record: &mut Value, table: &GrundyTable<Octal>, report: &PeriodReport) -> Outcome<()> {
    let shift = record["shift"].as_u64().unwrap_or(0);
    // Past the proof of a long run there is no new value and no rare heap, and its totals are at hand.
    let values = table
        .values_in(..if report.theorem() == Some(Theorem::GuySmith) { report.heaps } else { table.len() })?;
    let (summary, rare) =
        (values.summary(), values.rare_values().ok_or("a code without splits is periodic")?);
    let rare_zeros =
        (1..=shift).filter(|before| rare.parity.is_none_or(|parity| (before + parity) % 2 == 0)).count();

    let (pattern, mut early) = (report.pattern(), Vec::new());
    if let Some(pattern) = pattern {
        assert!(
            pattern.preperiod() > 0 && report.exception_count.is_some(),
            "the shifted preperiod and count must be exact"
        );
        for heap in 0..shift {
            let periods = (pattern.preperiod() + shift - heap).next_multiple_of(pattern.period());
            early.extend((table.value(periods + heap - shift)? != Nimber::ZERO).then_some(heap));
        }
    }
    let exceptions = early.iter().copied().chain(report.exceptions.iter().map(|heap| heap + shift));
    let fields = json!({
        "status": report.finding.status(),
        "preperiod": pattern.map(|pattern| pattern.preperiod() + shift),
        "period": pattern.map(|pattern| pattern.period()),
        "saltus": pattern.map(|pattern| pattern.saltus()),
        "exception_count": report.exception_count.map(|count| count + early.len() as u64),
        "exceptions": exceptions.take(1_000).collect::<Vec<_>>(),
        "heaps": report.heaps + shift,
        "theorem": report.theorem(),
        "max": summary.max,
        "max_at": summary.max_at.map(|heap| heap + shift),
        "rare_count": rare.count + rare_zeros as u128,
        "last_rare": rare.last.map(|heap| heap + shift),
        "computed_as": (text(record, "rule") != table.game().to_string()).then(|| table.game()),
    });
    fields.as_object().into_iter().flatten().for_each(|(field, value)| record[field] = value.clone());
    Ok(())
}

/// With the columns of `grundy sweep`.
fn row(record: &Value) -> String {
    let cell = |column: &str| match &record[column] {
        Value::Null => String::new(),
        Value::Array(heaps) => heaps.iter().map(Value::to_string).collect::<Vec<_>>().join(" "),
        Value::String(word) if ["status", "theorem"].contains(&column) => word.clone(),
        other => other.to_string(),
    };
    COLUMNS.split(',').map(cell).collect::<Vec<_>>().join(",")
}

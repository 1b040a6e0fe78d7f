//! No file makes the reader panic, and no values that it accepts make an engine panic.
//!
//! Random bytes never pass a checksum, so the input gives the values, and then bytes to overwrite in the file.
#![no_main]

use grundy::{GrundyTable, Options, Ruleset};

const RULES: [&str; 10] = [
    "0.6",
    "0.106",
    "4!.0",
    "0.3F",
    "4.[3]",
    "sub:2,5",
    "allbut:2",
    "sub:squares",
    "sub:primes",
    "nondivisor",
];

fn image(rule: &str, values: &[u8], changes: &[(u8, u8)]) -> Vec<u8> {
    let mut body = rule.as_bytes().to_vec();
    body.extend([values.len() as u32, 1].into_iter().flat_map(u32::to_le_bytes));
    body.extend(values);
    let checksum = crc32fast::hash(&body).to_le_bytes();
    let mut file = b"GRUNDYCK".to_vec();
    file.extend(
        [1, 1, rule.len() as u32, crc32fast::hash(rule.as_bytes())].into_iter().flat_map(u32::to_le_bytes),
    );
    file.extend([values.len() as u64, 52 + body.len() as u64].into_iter().flat_map(u64::to_le_bytes));
    file.extend([&checksum[..], &[0; 4], &body, &checksum].concat());
    for &(place, byte) in changes {
        let place = usize::from(place) % file.len();
        file[place] = byte;
    }
    let header_checksum = crc32fast::hash(&file[..44]);
    file[44..48].copy_from_slice(&header_checksum.to_le_bytes());
    file
}

libfuzzer_sys::fuzz_target!(|input: (u8, Vec<(u8, u8)>, &[u8])| {
    let (rule, changes, values) = (RULES[usize::from(input.0) % RULES.len()], input.1, input.2);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, image(rule, values, &changes)).unwrap();
    let options = Options::new().threads(1).memory_limit(1 << 24);
    if let Ok(mut table) = GrundyTable::load(rule.parse::<Ruleset>().unwrap(), &file, &options) {
        table.period_report();
        if table.grow(table.len() + 140, &options).is_ok() {
            let _ = table.search_outcome_period(table.len(), &Options::new());
        }
    }
});

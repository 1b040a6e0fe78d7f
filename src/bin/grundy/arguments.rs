//! Readers for the values of options.

use std::num::NonZero;
use std::time::Duration;

use grundy::Natural;

pub fn count(text: &str) -> Result<u64, String> {
    let number: Natural = text.parse().map_err(|error: grundy::Error| error.to_string())?;
    number.to_u64().ok_or_else(|| format!("it is over the limit of {}", u64::MAX))
}

pub fn positive(text: &str) -> Result<NonZero<u64>, String> {
    NonZero::new(count(text)?).ok_or_else(|| "it must be at least 1".to_owned())
}

/// The number and the unit of `1.5GB` or `30s`.
fn quantity(text: &str) -> (Option<f64>, String) {
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = text[number.len()..].to_lowercase();
    (
        count(number)
            .map(|whole| whole as f64)
            .ok()
            .or(number.trim().parse().ok())
            .filter(|number| *number >= 0.0),
        unit,
    )
}

pub fn size(text: &str) -> Result<u64, String> {
    let (number, unit) = quantity(text);
    let unit = unit.strip_suffix('b').unwrap_or(&unit);
    let (prefix, base) = unit.strip_suffix('i').map_or((unit, 1000_f64), |prefix| (prefix, 1024.0));
    let power = ["", "k", "m", "g", "t"].iter().position(|known| *known == prefix);
    let bytes = number.zip(power).map(|(number, power)| (number * base.powi(power as i32)) as u64);
    bytes.ok_or_else(|| "write a size such as 500MB, 1.5GB or 2GiB".to_owned())
}

pub fn time(text: &str) -> Result<Duration, String> {
    let (number, unit) = quantity(text);
    let units = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("min", 60.0), ("h", 3_600.0), ("d", 86_400.0)];
    let seconds =
        number.zip(units.iter().find(|(known, _)| *known == unit)).map(|(number, (_, each))| number * each);
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or_else(|| "write a time with its unit, such as 30s, 0.5s, 10m or 2h".to_owned())
}

pub fn shard(text: &str) -> Result<(u64, u64), String> {
    let (index, shards) = text.split_once('/').ok_or("write I/K, such as 1/8")?;
    Ok((count(index)?, count(shards)?))
}

//! The number in a cell.

use super::lines::NOT_TEXT;
use crate::error::excerpt;
use crate::number::natural::{is_grouped, parse_u64};

/// A whole number, as a program or a spreadsheet writes it.
pub(crate) fn number(cell: &str) -> Result<u64, String> {
    if let Ok(number) = cell.parse() {
        return Ok(number);
    }
    let shown = excerpt(cell);
    if cell.contains('.') && is_grouped(cell, '.') {
        return Err(format!(
            "{shown:?} could be a fraction or a number in thousands; write it without the point"
        ));
    }
    // NumPy writes 9.900e+02. With too few digits for its exponent, a number may have been rounded.
    if let Some((mantissa, exponent)) = cell.split_once(['e', 'E'])
        && exponent.parse().is_ok_and(|exponent: usize| exponent <= mantissa.len().saturating_sub(2))
        && let Ok(number) = parse_u64(cell)
    {
        return Ok(number);
    }
    // A spreadsheet may add a zero fraction, or group the digits.
    let whole = match cell.rsplit_once(['.', ',']) {
        Some((whole, zeros)) if (1..=2).contains(&zeros.len()) && zeros.bytes().all(|byte| byte == b'0') => {
            whole
        }
        _ => cell,
    };
    let grouping =
        [',', ' ', '\u{A0}', '\u{202F}', '\'', '_'].into_iter().find(|&symbol| is_grouped(whole, symbol));
    let digits = grouping.map_or_else(|| whole.to_owned(), |symbol| whole.replace(symbol, ""));
    digits.parse().map_err(|_| match digits.as_str() {
        "" => "a cell is empty".to_owned(),
        _ if cell.contains(char::REPLACEMENT_CHARACTER) => NOT_TEXT.to_owned(),
        _ if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            format!("{shown} is over the limit of {}", u64::MAX)
        }
        _ => format!("{shown:?} is not a whole number from 0 up"),
    })
}

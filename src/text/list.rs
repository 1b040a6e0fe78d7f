//! Numbers side by side. A rule and a file share this grammar, so that a set reads the same in both.

use crate::number::natural::is_grouped;

const BRACKETS: [(char, char); 3] = [('(', ')'), ('{', '}'), ('[', ']')];

/// Enough for any `u64`.
const GROUPS_SHOWN: usize = 7;

pub(super) fn is_separator(symbol: char) -> bool {
    symbol == ',' || symbol == ';' || symbol.is_whitespace()
}

/// What TeX puts around brackets.
fn is_markup(symbol: char) -> bool {
    symbol == '\\' || symbol == '$' || symbol.is_whitespace()
}

/// The text after its opening brackets, and the brackets that must close it, from the outermost in.
pub(crate) fn open(text: &str) -> (&str, String) {
    let closer = |symbol: char| BRACKETS.iter().find(|pair| pair.0 == symbol).map(|pair| pair.1);
    let body = text.trim_start_matches(|symbol| is_markup(symbol) || closer(symbol).is_some());
    (body, text[..text.len() - body.len()].chars().filter_map(closer).collect())
}

/// The text before those brackets, if they end it or its sentence.
pub(crate) fn close<'a>(text: &'a str, closers: &str) -> Option<&'a str> {
    let text = if closers.is_empty() { text } else { text.trim_end_matches(['.', ',', ';', '$']) };
    let strip = |rest: &'a str, closer: char| rest.trim_end_matches(is_markup).strip_suffix(closer);
    Some(closers.chars().try_fold(text, strip)?.trim_end_matches(is_markup))
}

/// The items of one line. Two commas in a row give an empty one.
pub(crate) fn items(line: &str) -> Result<impl Iterator<Item = &str>, String> {
    refuse_grouping(line)?;
    let parts = line.trim_matches(is_separator).split([',', ';']).filter(|_| !line.is_empty());
    Ok(parts.flat_map(|part| part.split_whitespace().chain(part.trim().is_empty().then_some(""))))
}

/// A comma or a space may part items or group the digits of one. It could be either before a 0 and two more digits, and
/// wherever it makes groups of three while something else parts the other items.
pub(super) fn refuse_grouping(line: &str) -> Result<(), String> {
    // Each doubt is about a group of three digits. Most rules in a sweep have none, and the search below is slow.
    if !line.as_bytes().windows(3).any(|three| three.iter().all(u8::is_ascii_digit)) {
        return Ok(());
    }
    for mark in [',', ' ', '\u{A0}', '\u{202F}'] {
        let runs =
            line.split(|symbol| symbol != mark && is_separator(symbol)).map(|run| run.trim_matches(mark));
        let runs = runs.filter(|run| !run.is_empty());
        let has_others = runs.clone().nth(1).is_some();
        for run in runs.filter(|run| run.contains(mark)) {
            let is_padded = |group: &str| group.len() == 3 && group.starts_with('0');
            let mut pairs = run.split(mark).zip(run.split(mark).skip(1));
            let groups: Vec<&str> = match pairs.find(|&(high, low)| is_grouped(high, mark) && is_padded(low))
            {
                padded if is_grouped(run, mark) && (has_others || padded.is_some()) => {
                    run.split(mark).take(GROUPS_SHOWN).collect()
                }
                Some((high, low)) => vec![high, low],
                None => continue,
            };
            let Some(apart) = groups
                .iter()
                .map(|group| Some(group.parse::<u16>().ok()?.to_string()))
                .collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            let (doubt, whole, apart) = (groups.join(&mark.to_string()), groups.concat(), apart.join(", "));
            return Err(format!("{doubt:?} could be one number or several; write {whole}, or {apart}"));
        }
    }
    Ok(())
}

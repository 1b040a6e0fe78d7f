//! The genus of a position, and its spelling.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, excerpt};
use crate::number::mex::mex;
use crate::number::nimber::Nimber;

/// A position's normal value, and its misère values with 0, 1, 2, … nim-heaps of size 2 added.
///
/// It prints as `3^1431`, where the last two digits alternate for ever, or as `6^(1,9,10,8)` if one exceeds 9.
///
/// ```
/// use grundy::misere::Genus;
///
/// let genus: Genus = "3^1431".parse()?;
/// assert_eq!((genus.normal_value().0, genus.misere_value(), genus.with_twos(100)), (3, 1, 3));
/// assert_eq!("3^143131".parse::<Genus>()?.to_string(), "3^1431");
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Genus {
    normal: Nimber,
    /// As few as will do, and at least two.
    misere: Vec<u64>,
}

impl Genus {
    /// The Sprague–Grundy value.
    pub fn normal_value(&self) -> Nimber {
        self.normal
    }

    /// The misère Grundy value, which is 0 just if the player to move loses. These do not add by nim-sum.
    pub fn misere_value(&self) -> u64 {
        self.misere[0]
    }

    /// The misère value of the position together with so many nim-heaps of size 2.
    pub fn with_twos(&self, twos: u64) -> u64 {
        let cycle = self.misere.len() as u64 - 2;
        self.misere[twos.checked_sub(cycle).map_or(twos, |past| cycle + past % 2) as usize]
    }

    fn new(normal: Nimber, mut misere: Vec<u64>) -> Self {
        while matches!(misere[..], [.., first, _, last] if first == last) {
            misere.pop();
        }
        Self { normal, misere }
    }

    /// That of a position whose options have these.
    pub(super) fn of(options: &[&Self]) -> Self {
        let of_options = |twos: usize| options.iter().map(move |option| option.with_twos(twos as u64));
        let longest = options.iter().map(|option| option.misere.len()).fold(3, usize::max);
        let mut misere = vec![if options.is_empty() { 1 } else { mex(of_options(0)).0 }];
        while misere.len() < longest || misere[misere.len() - 1] != misere[misere.len() - 3] {
            // A heap of 2 can also go to 0, or to 1, which changes the last bit of any misère value.
            let fewer = misere[misere.len() - 1];
            misere.push(mex(of_options(misere.len()).chain([fewer, fewer ^ 1])).0);
        }
        Self::new(mex(options.iter().map(|option| option.normal)), misere)
    }

    /// Whether its first two numbers are those of some position of Nim.
    pub(super) fn is_like_nim(&self) -> bool {
        matches!((self.normal.0, self.misere[0]), (0, 1) | (1, 0)) || self.normal.0 == self.misere[0]
    }
}

impl fmt::Display for Genus {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values: Vec<String> = self.misere.iter().map(u64::to_string).collect();
        let are_digits = values.iter().all(|value| value.len() == 1);
        let values = if are_digits { values.concat() } else { format!("({})", values.join(",")) };
        formatter.pad(&format!("{}^{values}", self.normal))
    }
}

impl FromStr for Genus {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = || {
            let (normal, values) = text.split_once('^')?;
            let inside = |open: char, close: char| values.trim().strip_prefix(open)?.strip_suffix(close);
            let misere: Vec<u64> = match inside('(', ')') {
                Some(list) => {
                    list.split(',').map(|value| value.trim().parse().ok()).collect::<Option<_>>()?
                }
                None => inside('{', '}')
                    .unwrap_or(values.trim())
                    .chars()
                    .map(|digit| digit.to_digit(10).map(u64::from))
                    .collect::<Option<_>>()?,
            };
            let normal = Nimber(normal.trim().parse().ok()?);
            (misere.len() > 1).then(|| Self::new(normal, misere))
        };
        let reason = "it needs a value, ^, and at least two misère values, as in 3^1431 or 6^(1,9,10,8)";
        read().ok_or_else(|| Error::argument(format!("{:?} is not a genus: {reason}", excerpt(text))))
    }
}

#[cfg(feature = "serde")]
crate::formats::serialized::as_text!(Genus);

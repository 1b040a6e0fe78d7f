//! Sums, histograms and rare values. Each visits the head and one cycle of the range, and counts the repeats.

use std::num::NonZero;

use super::range::Values;
use crate::cells::census::{Census, Occurrences};
use crate::cells::rarity::Tally;
use crate::cells::with_cells;
use crate::error::Result;
use crate::limits::RISING_VALUES;
use crate::number::nimber::Nimber;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::spec::{Code, Spec};

/// Totals over a range of heaps. Counts are `u128`, since a range can hold 2^64 heaps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Summary {
    /// The number of heaps.
    pub heaps: u128,
    /// The ordinary sum of their values.
    pub sum: u128,
    /// The largest value, or 0 for an empty range.
    pub max: Nimber,
    /// The first heap that has it.
    pub max_at: Option<u64>,
    /// The number of heaps of value 0.
    pub zeros: u128,
    /// The last of them.
    pub last_zero: Option<u64>,
}

/// How often, and where first, each value up to the largest occurs. Both lists are indexed by the value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Histogram {
    /// The number of heaps that have the value.
    #[cfg_attr(feature = "serde", serde(rename = "histogram"))]
    pub counts: Vec<u128>,
    /// The first heap that has it.
    pub first: Vec<Option<u64>>,
}

/// The sparse space of a game that splits heaps: the division into rare and common that leaves the fewest rare.
///
/// A heap, the empty one included, is rare if `popcount(value & mask)` is even. Where `parity` is `Some(t)`, it is rare if
/// `popcount(value & mask) + heap + t` is even.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RareValues {
    /// The bits of a value that count.
    #[cfg_attr(feature = "serde", serde(rename = "rare_mask"))]
    pub mask: u64,
    /// The parity of the number of tokens that every split takes, if the heap's own parity counts too. For your own
    /// game, both are tried.
    #[cfg_attr(feature = "serde", serde(rename = "rare_parity"))]
    pub parity: Option<u64>,
    /// The number of rare heaps.
    #[cfg_attr(feature = "serde", serde(rename = "rare_count"))]
    pub count: u128,
    /// The last of them.
    #[cfg_attr(feature = "serde", serde(rename = "last_rare"))]
    pub last: Option<u64>,
}

impl RareValues {
    /// `heaps` has the last heap of each value and parity, at least.
    fn best(parities: [Option<usize>; 2], tally: &Tally, heaps: impl Iterator<Item = (u64, u32)>) -> Self {
        let [first, second] = parities.map(|parity| tally.best(parity));
        let rarity = std::cmp::min_by_key(first, second, |&rarity| tally.rare_count(rarity));
        let last =
            heaps.filter(|&(heap, value)| rarity.is_rare(heap as usize, value)).map(|(heap, _)| heap).max();
        let parity = rarity.parity.map(|parity| parity as u64);
        Self { mask: rarity.mask.into(), parity, count: tally.rare_count(rarity), last }
    }
}

/// A heap and its counterparts in the later cycles of a range, or later heaps of the same value.
#[derive(Clone, Copy)]
struct Recurrence {
    heap: u64,
    value: u64,
    count: u128,
    last_heap: u64,
    last_value: u64,
}

impl Values<'_> {
    /// The sum, the maximum and the zeros.
    pub fn summary(&self) -> Summary {
        let mut summary = Summary { heaps: self.remaining, ..Summary::default() };
        let mut peak: Option<(u64, u64)> = None;
        self.each_recurrence(|Recurrence { heap, value, count, last_heap, last_value }| {
            // One of the two factors is even, and halving it first keeps the product in range.
            let ends = u128::from(value) + u128::from(last_value);
            summary.sum += if ends % 2 == 0 { ends / 2 * count } else { count / 2 * ends };
            let rises = last_value > value;
            let at = if rises { last_heap } else { heap };
            if peak.is_none_or(|(max, max_at)| last_value > max || last_value == max && at < max_at) {
                peak = Some((last_value, at));
            }
            if value == 0 {
                summary.zeros += if rises { 1 } else { count };
                summary.last_zero = summary.last_zero.max(Some(if rises { heap } else { last_heap }));
            }
        });
        Summary { max: Nimber(peak.map_or(0, |(max, _)| max)), max_at: peak.map(|(_, at)| at), ..summary }
    }

    /// The count and the first occurrence of each value.
    ///
    /// ```
    /// use grundy::{GrundyTable, Options, Subtraction};
    ///
    /// let histogram = GrundyTable::new(Subtraction::squares(), 26)?.values().histogram(&Options::new())?;
    /// assert_eq!(histogram.counts, [10, 10, 5, 1]);
    /// assert_eq!(histogram.first[3], Some(25));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfMemory`](crate::Error::OutOfMemory) if an entry for each value would not fit.
    pub fn histogram(&self, options: &Options) -> Result<Histogram> {
        let summary = self.summary();
        let len = summary.max_at.map_or(0, |_| u128::from(summary.max.0) + 1);
        let mut budget = Budget::new(options.memory_limit, self.cells.bytes() as u64);
        budget.admit(u128::from(budget.used()) + len * size_of::<(u128, Option<u64>)>() as u128)?;
        let mut histogram = Histogram::default();
        budget.lengthen(&mut histogram.counts, len as usize, 0)?;
        budget.lengthen(&mut histogram.first, len as usize, None)?;
        let mut add = |heap: u64, value: u64, count: u128| {
            histogram.counts[value as usize] += count;
            let first = &mut histogram.first[value as usize];
            *first = Some(first.map_or(heap, |first| first.min(heap)));
        };
        self.each_recurrence(|Recurrence { heap, value, count, last_heap, last_value }| {
            if last_value == value {
                return add(heap, value, count);
            }
            let repeats = (count - 1) as u64;
            let (stride, rise) = ((last_heap - heap) / repeats, (last_value - value) / repeats);
            (0..=repeats).for_each(|repeat| add(heap + repeat * stride, value + repeat * rise, 1));
        });
        Ok(histogram)
    }

    /// The best division of these heaps into rare and common. `None` for a subtraction game or another built-in one that
    /// splits no heap, and if a saltus or your own game has a value of 2^20 or more.
    ///
    /// ```
    /// use grundy::{GrundyTable, Octal};
    ///
    /// let rare = GrundyTable::new("Officers".parse::<Octal>()?, 30_000)?.values().rare_values().unwrap();
    /// assert_eq!((rare.count, rare.last), (1_584, Some(20_627)));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    pub fn rare_values(&self) -> Option<RareValues> {
        let parities = match self.spec {
            None | Some(Spec::ByValue(_)) => [Some(0), Some(1)],
            Some(spec) if spec.most_parts() > 1 => [Code::shared_split_parity(spec.codes()); 2],
            Some(_) => return None,
        };
        if self.spec.is_none_or(|spec| spec.codes().is_empty())
            || self.shape.is_some_and(|shape| shape.saltus > 0)
        {
            return (self.summary().max.0 < RISING_VALUES).then(|| {
                let (heaps, mut tally) =
                    (self.clone().with_heaps().map(|(heap, value)| (heap, value.0 as u32)), Tally::default());
                heaps.clone().for_each(|(heap, value)| tally.add(heap as usize, value, 1));
                RareValues::best(parities, &tally, heaps)
            });
        }
        // Taken in two halves, each heap recurs only at heaps of its own parity.
        let halves =
            [0, 1].map(|skipped| self.clone().skipping(skipped).every(const { NonZero::new(2).unwrap() }));
        let mut census = Census::default();
        for half in &halves {
            half.each_recurrence(|Recurrence { heap, value, count, last_heap, .. }| {
                census.add(Occurrences {
                    value: value as u32,
                    count: count as u64,
                    first: heap,
                    last: last_heap,
                });
            });
        }
        Some(RareValues::best(parities, &census.tally(), census.iter().map(|each| (each.last, each.value))))
    }

    #[inline]
    fn each_recurrence(&self, mut visit: impl FnMut(Recurrence)) {
        let outline = self.outline();
        let once =
            |heap: u64, value: u64| Recurrence { heap, value, count: 1, last_heap: heap, last_value: value };
        if let Some(course) = self.counted_course() {
            for Occurrences { value, count, first, last } in
                course.census.iter().filter(|each| each.first % self.step == self.next)
            {
                visit(Recurrence { count: count.into(), last_heap: last, ..once(first, value.into()) });
            }
        } else if self.replay.is_some() {
            self.clone()
                .truncated(outline.head)
                .with_heaps()
                .for_each(|(heap, value)| visit(once(heap, value.0)));
        } else {
            with_cells!(self.cells, value_of => for index in 0..outline.head as u64 {
                let heap = self.next + index * self.step;
                visit(once(heap, value_of(heap as usize).into()));
            });
        }
        let cycle = self.first_cycle().with_heaps();
        let (full_cycles, extra) = num_integer::div_rem(self.remaining - outline.head, outline.cycle.max(1));
        for (index, (heap, Nimber(value))) in (0..).zip(cycle) {
            let repeats = full_cycles - u128::from(index >= extra);
            let last_heap = heap + (repeats * outline.cycle * u128::from(self.step)) as u64;
            visit(Recurrence {
                heap,
                value,
                count: repeats + 1,
                last_heap,
                last_value: value + (repeats * outline.rise) as u64,
            });
        }
    }
}

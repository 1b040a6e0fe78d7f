//! The three theorems: their hypotheses, the heaps that each needs, and the segments that establish those.

use crate::audit::Audit;
use crate::certificate::{Certificate, Fields, Stretch, Theorem};
use crate::rule::Classes;
use crate::{Error, Pause, spine::Spine, table::table};
use std::{borrow::Cow, iter::once};

/// Where waypoints and the preperiod allow, the spine starts no earlier than this. In the table before it,
/// a witness may be of any depth.
const EARLY_HEAPS: usize = 1 << 12;

/// Moves tried by the spine in one segment: under an hour of work.
const MAX_SEGMENT_STEPS: usize = 1 << 40;

/// The heaps of a code with repeating digits, whose table takes cubic time.
const MAX_REPEATING: usize = 1 << 14;

pub struct Proof<'a> {
    preperiod: usize,
    period: usize,
    /// The theorem rests on the values of the heaps below this.
    end: usize,
    table: Vec<u16>,
    spine: Spine,
    /// Only the sparse-space criterion has one.
    audit: Option<Audit>,
    /// Where the segments start: the table's last window, then the certificate's waypoints.
    waypoints: Vec<Cow<'a, Stretch>>,
    pause: Pause<'a>,
}

impl<'a> Proof<'a> {
    /// Checks that the theorem applies, and computes the table.
    pub fn start(Certificate { fields, rule }: &'a Certificate, pause: Pause<'a>) -> Result<Self, Error> {
        let Fields { theorem, preperiod, period, mask, parity, .. } = *fields;
        let (most_heaps, unequal) = (rule.most_heaps(), !rule.unequal.is_empty());
        let applies = match theorem {
            _ if rule.repeating.is_some() => theorem == Theorem::GuySmith && (most_heaps <= 2 || !unequal),
            Theorem::SparseSpace => most_heaps == 2,
            Theorem::GuySmith => most_heaps == 2 || most_heaps > 2 && !unequal,
            Theorem::Window => most_heaps < 2,
        };
        ensure!(applies, Rejected, "the theorem does not apply to this rule");
        let hint = Classes::new(rule, mask.unwrap_or(0), parity).filter(|_| rule.repeating.is_none());
        let (mut classes, mut depth) = (None, 0);
        if theorem == Theorem::SparseSpace {
            ensure!(hint.is_some(), Rejected, "a digit that splits is at a place of the other parity");
            ensure!(parity.is_none() || period % 2 == 0, Rejected, "a parity needs an even period");
            (classes, depth) = (hint, fields.depth.unwrap_or(0));
        }

        // n0 and L.
        let (onset, window) = (preperiod.max(depth + 1), depth + rule.largest_take());
        let (end, table_len) = if let Some(block) = &rule.repeating {
            let mut multiples = (1..=block.len()).map(|times| times * period.min(MAX_REPEATING));
            let cycle = multiples.find(|cycle| cycle % block.len() == 0).expect("the last is a multiple");
            let cycles = if unequal { 2 * cycle } else { cycle };
            let end = most_heaps.max(2) * (onset + cycle) + block.start - 1 + cycles;
            ensure!(end <= MAX_REPEATING, Unreadable, "repeating digits need over {MAX_REPEATING} heaps");
            (end, end)
        } else if theorem == Theorem::GuySmith {
            let end = most_heaps * (onset + period) + rule.largest_take() + if unequal { period } else { 0 };
            (end, end)
        } else {
            let next = fields.waypoints.first().map_or(onset, |waypoint| waypoint.heap);
            (onset + window + period, EARLY_HEAPS.min(onset).min(next).max(depth + 1) + window)
        };
        let table = table(&rule.unrolled(table_len), hint.unwrap_or(Classes::ALL_RARE), table_len, pause)?;
        for (heap, &value) in table.iter().enumerate().skip(depth + 1) {
            let rare = classes.is_some_and(|classes| classes.is_rare(heap, value.into()));
            ensure!(!rare, Rejected, "heap {heap} is rare, and beyond the depth");
        }

        let audit = classes.map(|classes| Audit::new(rule, classes, &table[..=depth]));
        let spine = Spine::new(rule.clone(), classes, &table[..=depth]);
        let first = Stretch { heap: table_len - window, values: table[table_len - window..].into() };
        let waypoints = once(Cow::Owned(first)).chain(fields.waypoints.iter().map(Cow::Borrowed)).collect();
        let proof = Self { preperiod, period, end, table, spine, audit, waypoints, pause };

        let (state, limit) = (proof.spine.state_len, MAX_SEGMENT_STEPS / proof.spine.steps);
        for (segment, waypoint) in proof.waypoints.iter().enumerate() {
            let Stretch { heap, values } = &**waypoint;
            ensure!(*heap > depth, Rejected, "the waypoint at heap {heap} is not past heap {depth}");
            ensure!(values.len() >= state, Rejected, "the waypoint at heap {heap} needs {state} values");
            ensure!(waypoint.end() <= end, Rejected, "the waypoint at heap {heap} does not end below {end}");
            let len = proof.segment_end(segment).saturating_sub(*heap);
            ensure!(len <= limit, Unreadable, "the segment from heap {heap} has over {limit} heaps");
        }
        Ok(proof)
    }

    /// A segment's audit starts a window past its waypoint, so the one before must run that far.
    fn segment_end(&self, segment: usize) -> usize {
        let next = self.waypoints.get(segment + 1);
        next.map_or(self.end, |next| next.end().max(next.heap + self.spine.window).min(self.end))
    }

    /// Replays the spine from a waypoint, checks that it passes through the next, and audits it.
    pub fn check_segment(&self, segment: usize) -> Result<(), Error> {
        let (mut stretch, end) = (self.state_at(segment), self.segment_end(segment));
        loop {
            (self.pause)()?;
            self.spine.advance(&mut stretch, end)?;
            if let Some(audit) = &self.audit {
                audit.check(&self.spine.rule, &stretch, self.spine.window)?;
            }
            self.waypoints.get(segment + 1).map_or(Ok(()), |next| stretch.check_waypoint(next))?;
            if stretch.end() >= end {
                return Ok(());
            }
        }
    }

    /// No more of a waypoint than the spine needs, so that a segment takes nothing else on trust.
    fn state_at(&self, segment: usize) -> Stretch {
        let Stretch { heap, values } = &*self.waypoints[segment];
        Stretch { heap: *heap, values: values[..self.spine.state_len].into() }
    }

    /// The values of `len` heaps from `first` on, which are right if every segment holds.
    fn values(&self, first: usize, len: usize) -> Result<Vec<u16>, Error> {
        let mut values: Vec<u16> = self.table.iter().skip(first).take(len).copied().collect();
        if values.len() < len {
            let passed = self.waypoints.partition_point(|waypoint| waypoint.heap <= first + values.len());
            let mut stretch = self.state_at(passed - 1);
            while values.len() < len {
                (self.pause)()?;
                self.spine.advance(&mut stretch, first + len)?;
                let new = stretch.values.iter().skip(first + values.len() - stretch.heap);
                values.extend(new.take(len - values.len()));
            }
        }
        Ok(values)
    }

    /// Checks that the values repeat as far as the theorem asks, and neither earlier nor more often.
    pub fn check_period(&self) -> Result<(), Error> {
        let Self { preperiod, period, .. } = *self;
        let first = preperiod.saturating_sub(1);
        let len = self.end - period - first;
        let values = self.values(first, len)?;
        let difference = |shifted: &[u16]| (preperiod - first..len).find(|&at| values[at] != shifted[at]);

        let shifted = self.values(first + period, len)?;
        let fault = |at| format!("heaps {} and {} differ in value", first + at, first + at + period);
        difference(&shifted).map_or(Ok(()), |at| Err(Error::Rejected(fault(at))))?;
        let least = preperiod == 0 || values[0] != shifted[0];
        ensure!(least, Rejected, "the preperiod is not the least: the period holds at heap {first} too");
        for divisor in prime_factors(period).into_iter().map(|prime| period / prime) {
            let least = difference(&self.values(first + divisor, len)?).is_some();
            ensure!(least, Rejected, "the period is not the least: {divisor} holds from heap {preperiod}");
        }
        Ok(())
    }
}

fn prime_factors(mut number: usize) -> Vec<usize> {
    let mut primes = vec![];
    while number > 1 {
        let from = primes.last().copied().unwrap_or(2);
        let prime = (from..=number.isqrt()).find(|&trial| number.is_multiple_of(trial)).unwrap_or(number);
        primes.push(prime);
        number /= prime;
    }
    primes.dedup();
    primes
}

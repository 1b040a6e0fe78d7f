//! A claimed arithmetic period, and the finitely many kinds of move that there are if it is true.
//!
//! A part of a move is *fixed* if it lies before the period. Any other is a heap of the first cycle, plus whole periods.

use std::ops::Range;

use num_integer::Integer;

use super::template::{LARGEST_VALUE, Template, Work, simplified};
use crate::cells::Cells;
use crate::limits::AUTOMATON_TEMPLATES;
use crate::period::Shape;
use crate::spec::{Code, MOST_PARTS};

/// Marking a nim-sum takes this much less than a step.
const MARKS_PER_STEP: usize = 32;

pub(crate) struct Claim<'a> {
    code: &'a Code,
    /// The first heap of the cycle, which is not empty.
    onset: usize,
    /// Multiplied, so that the code's repeating digits have this period too.
    pub(crate) period: usize,
    pub(crate) saltus: u16,
    /// To the end of the first cycle.
    values: Vec<u16>,
    /// For each number of fixed parts and each number of tokens in them, their nim-sums, ascending.
    fixed: Vec<Vec<Vec<u16>>>,
}

/// The moves that differ only by whole periods, and by fixed parts of the same number, tokens and nim-sum.
#[derive(Clone, Copy)]
pub(crate) struct Kind<'a> {
    pub(crate) fixed: Fixed,
    /// The other parts, as heaps of the first cycle, in the template's order.
    pub(crate) periodic: &'a [usize],
    pub(crate) template: Template,
}

#[derive(Clone, Copy)]
pub(crate) struct Fixed {
    parts: usize,
    tokens: usize,
    value: u16,
}

impl<'a> Claim<'a> {
    /// `None` past a limit.
    pub(crate) fn new(code: &'a Code, cells: &Cells, shape: Shape, work: &mut Work) -> Option<Self> {
        let small = |value: u64| u16::try_from(value).ok().filter(|&value| value <= LARGEST_VALUE);
        let (onset, period) = (shape.preperiod.max(1), shape.period.lcm(&code.repeating.len().max(1)));
        let saltus = small(shape.saltus * (period / shape.period) as u64)?;
        work.spend(onset + period)?;
        let values =
            (0..onset + period).map(|heap| small(shape.value(cells, heap as u64)?)).collect::<Option<_>>()?;
        let mut claim = Self { code, onset, period, saltus, values, fixed: vec![vec![vec![0]]] };
        (1..=code.most_parts()).try_for_each(|parts| claim.list_fixed(parts, work))?;
        Some(claim)
    }

    fn list_fixed(&mut self, parts: usize, work: &mut Work) -> Option<()> {
        let largest = self.values[..self.onset].iter().copied().max().unwrap_or(0);
        let mut is_sum = vec![false; (usize::from(largest) + 1).next_power_of_two()];
        let (mut lists, mut held) = (Vec::new(), 0);
        for tokens in 0..=parts * (self.onset - 1) {
            work.spend(1 + is_sum.len() / MARKS_PER_STEP)?;
            is_sum.fill(false);
            for least in 1..self.onset.min(tokens / parts + 1) {
                let others = self.fixed[parts - 1].get(tokens - least).map_or(&[][..], Vec::as_slice);
                work.spend(1 + others.len() / MARKS_PER_STEP)?;
                others.iter().for_each(|other| is_sum[usize::from(other ^ self.values[least])] = true);
            }
            let sums: Vec<u16> =
                (0..).zip(&is_sum).filter(|&(_, &is_sum)| is_sum).map(|(sum, _)| sum).collect();
            held += size_of_val(&sums) + size_of_val(&sums[..]);
            (held <= AUTOMATON_TEMPLATES * size_of::<Template>() / 4).then(|| lists.push(sums))?;
        }
        self.fixed.push(lists);
        Some(())
    }

    pub(crate) fn first_cycle(&self) -> Range<usize> {
        self.onset..self.onset + self.period
    }

    /// Of a heap to the end of the first cycle.
    pub(crate) fn value(&self, heap: usize) -> u16 {
        self.values[heap]
    }

    /// The heap that has this value, whole periods after one of the first cycle.
    pub(super) fn heap_with(&self, first: usize, value: u64) -> Option<u64> {
        let cycles = (value - u64::from(self.values[first])) / u64::from(self.saltus);
        cycles.checked_mul(self.period as u64)?.checked_add(first as u64)
    }

    /// Those of a heap of the first cycle. `None` past a limit.
    pub(crate) fn templates(&self, heap: usize, work: &mut Work) -> Option<Vec<Template>> {
        let mut templates = Vec::new();
        self.each_kind(heap, work, &mut |kind| {
            (templates.len() < AUTOMATON_TEMPLATES / 4).then(|| templates.push(kind.template.sorted()))
        })?;
        Some(simplified(templates))
    }

    /// Shows `visit` the kinds of move from a heap of the first cycle and from those whole periods later, until it or a
    /// limit gives `None`.
    pub(crate) fn each_kind(
        &self,
        heap: usize,
        work: &mut Work,
        visit: &mut dyn FnMut(Kind<'_>) -> Option<()>,
    ) -> Option<()> {
        let (Code { digits, repeating }, period) = (self.code, self.period as i64);
        let shapes =
            (0..=MOST_PARTS).flat_map(|all| (0..=all).map(move |periodic| (all - periodic, periodic)));
        for taken in 0..digits.len() + if repeating.is_empty() { 0 } else { self.period } {
            work.spend(1)?;
            let digit = self.code.digit(taken);
            for (parts, count) in shapes.clone().filter(|(parts, count)| digit.leaves(parts + count)) {
                for (tokens, sums) in self.fixed[parts].iter().enumerate() {
                    let rest = heap as i64 - (taken + tokens) as i64;
                    self.each_share(&mut [0; MOST_PARTS][..count], 0, rest, work, &mut |periodic, work| {
                        work.spend(sums.len())?;
                        let cycles = (rest - periodic.iter().sum::<usize>() as i64) / period;
                        let starts = periodic.iter().map(|&part| self.values[part]);
                        let excess = starts.clone().map(i64::from).sum::<i64>()
                            - i64::from(self.values[heap])
                            + cycles * i64::from(self.saltus);
                        let excess =
                            i32::try_from(excess).ok().filter(|excess| excess.unsigned_abs() < 1 << 30)?;
                        sums.iter().try_for_each(|&value| {
                            let template =
                                Template::new(starts.clone(), value, taken >= digits.len(), excess);
                            visit(Kind { fixed: Fixed { parts, tokens, value }, periodic, template })
                        })
                    })?;
                }
            }
        }
        Some(())
    }

    /// Fills `parts[filled..]` in every way with ascending heaps of the first cycle that have `rest` tokens, modulo the
    /// period.
    fn each_share(
        &self,
        parts: &mut [usize],
        filled: usize,
        rest: i64,
        work: &mut Work,
        visit: &mut impl FnMut(&[usize], &mut Work) -> Option<()>,
    ) -> Option<()> {
        work.spend(1)?;
        let least = filled.checked_sub(1).map_or(self.onset, |previous| parts[previous]);
        let phase = |tokens: i64| tokens.rem_euclid(self.period as i64) as usize;
        match parts.len() - filled {
            0 if phase(rest) == 0 => visit(parts, work),
            0 => Some(()),
            1 => {
                parts[filled] = self.onset + phase(rest - self.onset as i64);
                if parts[filled] >= least { visit(parts, work) } else { Some(()) }
            }
            _ => (least..self.first_cycle().end).try_for_each(|part| {
                parts[filled] = part;
                self.each_share(parts, filled + 1, rest - part as i64, work, visit)
            }),
        }
    }

    /// Each choice of fixed parts, ascending and at least `least`.
    pub(crate) fn fixed_parts(&self, Fixed { parts, tokens, value }: Fixed, least: usize) -> Vec<Vec<usize>> {
        let sums = self.fixed[parts].get(tokens).map_or(&[][..], Vec::as_slice);
        match (sums.binary_search(&value), parts) {
            (Err(_), _) => Vec::new(),
            (Ok(_), 0) => vec![Vec::new()],
            (Ok(_), _) => (least..self.onset.min(tokens / parts + 1))
                .flat_map(|part| {
                    let rest =
                        Fixed { parts: parts - 1, tokens: tokens - part, value: value ^ self.values[part] };
                    self.fixed_parts(rest, part).into_iter().map(move |others| [vec![part], others].concat())
                })
                .collect(),
        }
    }
}

//! Splits in two that depend on the heap's residue or on a caller's condition, by the sparse-space method.
//!
//! Taking moves away keeps the sparse space: a common option still has a rare heap in it. But any split may be barred, so
//! each value needs a witness that is allowed, and the condition is asked about little else.
//!
//! ```text
//! for each heap:
//!     pair it with each anchor, a rare heap or a small one, and note one part for each value
//!     for each value, from 0 up:
//!         if the noted split is allowed, go on
//!         try the other anchors if the value is common, and all pairs if it is rare; without a witness, that is the mex
//! ```
//!
//! Where rare heaps or barred splits are many, that costs more than the definition, which then takes over.

use fearless_simd::Level;

use super::places::{Places, Split};
use crate::cells::rarity::{Rarity, Tally};
use crate::cells::{Cells, with_cells};
use crate::engine::job::{Engine, Job};
use crate::engine::kernels::find_pair;
use crate::error::Result;
use crate::spec::{Code, Condition};

/// The heaps up to this are anchors, common or not. More leave fewer rare values to a scan, and each costs a store.
const SMALL_HEAPS: usize = 1 << 9;

/// Anchors pay while at most one heap in this many is one.
const HEAPS_PER_ANCHOR: usize = 3;

/// A scan that ends in a barred split costs as much as the definition does for this many heaps.
const HEAPS_PER_REFUSAL: usize = 32;

#[derive(Default)]
pub(crate) struct Conditional {
    /// For each residue.
    rules: Vec<(Code, Places)>,
    condition: Option<Condition>,
    /// That of the places of all splits, if they share one.
    parity: Option<usize>,
    /// The cells again, while `largest` fits.
    values: Vec<u16>,
    largest: usize,
    tally: Tally,
    rarity: Rarity,
    next_plan: usize,
    /// Ascending, with their values. Empty while they do not pay.
    anchors: Vec<(usize, u16)>,
    /// For each split of the current heap and each value, an anchor that gives it, or 0.
    noted: Vec<usize>,
    reached: Vec<bool>,
    /// `SMALL_HEAPS`, which the tests make smaller.
    small: usize,
}

impl Conditional {
    pub(crate) fn new(codes: &[Code], condition: Option<Condition>) -> Self {
        assert!(codes.iter().all(|code| code.repeating.is_empty() && code.most_parts() <= 2));
        let rule = |code: &Code| (code.clone(), Places::of_code(code));
        Self {
            rules: codes.iter().map(rule).collect(),
            condition,
            parity: Code::shared_split_parity(codes),
            small: SMALL_HEAPS,
            ..Self::default()
        }
    }

    /// Takes in the next heap's value. Each time the table has grown by an eighth, chooses the classes and the anchors anew.
    fn admit(&mut self, value: u32, job: &mut Job<'_>) -> Result<()> {
        let heap = self.values.len();
        self.values.push(value as u16);
        self.largest = self.largest.max(value as usize);
        if self.largest > u16::MAX.into() || self.rules.iter().all(|(_, places)| places.splits.is_empty()) {
            self.anchors.clear();
            return Ok(());
        }
        self.tally.add(heap, value, 1);
        let mut candidates = if self.anchors.is_empty() { 0..0 } else { heap..heap + 1 };
        if heap >= self.next_plan {
            (self.next_plan, self.rarity) = (heap + heap / 8 + self.small / 8, self.tally.best(self.parity));
            let pays = (self.tally.rare_count(self.rarity) as usize + self.small) * HEAPS_PER_ANCHOR <= heap;
            candidates = if pays { 1..heap + 1 } else { 0..0 };
            self.anchors.clear();
        }
        for part in candidates
            .filter(|&part| part <= self.small || self.rarity.is_rare(part, self.values[part].into()))
        {
            job.budget.reserve_more(&mut self.anchors, 1)?;
            self.anchors.push((part, self.values[part]));
        }
        Ok(())
    }

    /// The next heap's value, and the steps that it took.
    fn settle(&mut self, cells: &Cells, job: &mut Job<'_>) -> Result<(usize, usize)> {
        // A power of two holds every nim-sum of the values so far.
        let (heap, span) = (cells.len(), (self.largest + 1).next_power_of_two());
        let (code, places) = &self.rules[heap % self.rules.len()];
        self.reached.clear();
        job.budget.lengthen(&mut self.reached, span, false)?;
        self.reached[0] = heap > 0 && code.digit(heap).leaves(0);
        for taken in places.singles.iter().take_while(|&&taken| taken < heap) {
            self.reached[cells.get(heap - taken) as usize] = true;
        }
        let splits = &places.splits[..places.splits.partition_point(|split| split.taken + 1 < heap)];
        let allows = |taken: usize, part: usize| {
            let (small, large) = (part.min(heap - taken - part), part.max(heap - taken - part));
            (small != large || !code.digits[taken].unequal)
                && self.condition.as_ref().is_none_or(|condition| condition.0(small as u64, large as u64))
        };
        let mut steps = span + places.singles.len();

        if !self.anchors.is_empty() {
            self.noted.clear();
            job.budget.lengthen(&mut self.noted, span * splits.len(), 0)?;
            let mut search = Search {
                values: &self.values,
                anchors: &self.anchors,
                splits,
                small: self.small,
                level: job.level,
                allows,
                patience: splits.len() * heap / HEAPS_PER_REFUSAL,
            };
            search.note(&mut self.noted, span);
            steps += splits.len() * (self.anchors.len() + 8 * span);
            if let Some(value) = search.mex(&self.reached, &self.noted, self.rarity) {
                return Ok((value, steps));
            }
        }
        with_cells!(cells, value_of => for &Split { taken, .. } in splits {
            for part in 1..(heap - taken) / 2 + 1 {
                let is_reached = &mut self.reached[(value_of(part) ^ value_of(heap - taken - part)) as usize];
                *is_reached = *is_reached || allows(taken, part);
            }
        });
        Ok((self.reached.iter().take_while(|&&is_reached| is_reached).count(), steps + heap * splits.len()))
    }
}

/// The search for witnesses of the heap that follows `values`.
struct Search<'a, F> {
    values: &'a [u16],
    anchors: &'a [(usize, u16)],
    splits: &'a [Split],
    small: usize,
    level: Level,
    /// Is given what a split takes, and either of its parts.
    allows: F,
    /// The barred splits that scans may still end in.
    patience: usize,
}

impl<F: Fn(usize, usize) -> bool> Search<'_, F> {
    /// The values of the heaps below the sum that a split leaves, and the anchors among those.
    fn parts(&self, taken: usize) -> (&[u16], &[(usize, u16)]) {
        let sum = self.values.len() - taken;
        (&self.values[..sum], &self.anchors[..self.anchors.partition_point(|&(part, _)| part < sum)])
    }

    fn note(&self, noted: &mut [usize], span: usize) {
        for (&Split { taken, .. }, noted) in self.splits.iter().zip(noted.chunks_exact_mut(span)) {
            let (values, anchors) = self.parts(taken);
            anchors
                .iter()
                .for_each(|&(part, value)| noted[usize::from(value ^ values[values.len() - part])] = part);
        }
    }

    /// `None` if too many splits are barred.
    fn mex(&mut self, reached: &[bool], noted: &[usize], rarity: Rarity) -> Option<usize> {
        for value in (0..reached.len()).filter(|&value| !reached[value]) {
            let parts = noted.iter().skip(value).step_by(reached.len());
            let mut noted = self.splits.iter().zip(parts).filter(|&(_, &part)| part > 0);
            let is_option = noted.clone().any(|(&Split { taken, .. }, &part)| (self.allows)(taken, part))
                || noted.any(|(&Split { taken, .. }, _)| self.anchor_gives(taken, value as u16))
                || rarity.is_rare(self.values.len(), value as u32) && self.scan(value as u16)?;
            if !is_option {
                return Some(value);
            }
        }
        Some(reached.len())
    }

    fn anchor_gives(&self, taken: usize, wanted: u16) -> bool {
        let (values, anchors) = self.parts(taken);
        anchors
            .iter()
            .any(|&(part, value)| value ^ values[values.len() - part] == wanted && (self.allows)(taken, part))
    }

    /// Whether a split without a small heap gives the value. `None` if too many are barred.
    fn scan(&mut self, wanted: u16) -> Option<bool> {
        for &Split { taken, .. } in self.splits {
            let (sum, mut least) = (self.values.len() - taken, self.small + 1);
            while least <= sum / 2 {
                let (small, large) = (&self.values[least..], &self.values[..=sum - least]);
                let Some(index) = find_pair(self.level, small, large, sum / 2 + 1 - least, wanted) else {
                    break;
                };
                if (self.allows)(taken, least + index) {
                    return Some(true);
                }
                (least, self.patience) = (least + index + 1, self.patience.checked_sub(1)?);
            }
        }
        Some(false)
    }
}

impl Engine for Conditional {
    fn grow(&mut self, cells: &mut Cells, len: usize, job: &mut Job<'_>) -> Result<()> {
        job.budget.reserve(&mut self.values, len)?;
        for heap in self.values.len()..len {
            if heap == cells.len() {
                let (value, steps) = self.settle(cells, job)?;
                cells.push(value, job.budget)?;
                job.owe(steps);
            }
            self.admit(cells.get(heap), job)?;
            job.spend(16, cells)?;
        }
        Ok(())
    }

    fn bits_per_heap(&self, _: u64) -> u32 {
        24
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::engine::generic::Definition;
    use crate::engine::tests::{SPARSE, check, levels};
    use crate::game::{Game, spec_of};
    use crate::games::TakeAndBreak;
    use crate::games::variants::{ByResidue, Splits};
    use crate::run::budget::Budget;
    use crate::run::workers::Workers;
    use crate::spec::Spec;

    const CONDITIONS: [fn(u64, u64) -> bool; 5] = [
        |small, large| large - small > 2,
        |small, large| num_integer::gcd(small, large) == 1,
        |small, large| (small + 3 * large) % 64 > 0,
        |small, large| small < 40 || large % 97 == 0,
        |small, _| small % 5 != 2,
    ];

    fn events(
        game: impl Game<Position = u64>,
        (len, small, level): (usize, usize, Level),
    ) -> Vec<&'static str> {
        let engine = || match spec_of(&game) {
            Some(Spec::Splits(code, condition)) => {
                Conditional { small, ..Conditional::new(&[code], Some(condition)) }
            }
            Some(Spec::Residues(codes)) => Conditional { small, ..Conditional::new(&codes, None) },
            _ => unreachable!(),
        };
        let (mut budget, mut workers, mut watcher) =
            (Budget::default(), Workers::new(1), |_: usize, _: &Cells| Ok(()));
        let job = &mut Job::new(&mut budget, &mut workers, &mut watcher);
        job.level = level;
        let (mut expected, mut cells, mut events) = (Cells::default(), Cells::default(), Vec::new());
        game.grow(&mut expected, len + 1, &mut 0, job).unwrap();
        for end in [len / 2, len] {
            let mut engine = engine();
            engine.grow(&mut cells, end, job).unwrap();
            let (_, steps) = engine.settle(&cells, job).unwrap();
            events.push(match engine.anchors.last() {
                None => "definition",
                Some(_) if steps < end => "anchors",
                Some(_) => "dear",
            });
            events
                .extend(engine.anchors.last().filter(|&&(part, _)| part > end / 2).map(|_| "late rare heap"));
            events.extend(engine.anchors.last().and(engine.rarity.parity).map(|_| "parity"));
        }
        assert_eq!((0..len).find(|&heap| cells.get(heap) != expected.get(heap)), None);
        events
    }

    #[test]
    fn conditions_and_residues_give_the_values_of_the_generic_engine() {
        let codes = vec(prop_oneof![SPARSE, "[04]\\.[0-7]{0,2}[4-7]!?", "4\\.0"], 1..4);
        let sizes = (1..4_000_usize, select(&[1, 7, 100, SMALL_HEAPS][..]), select(levels()));
        let wanted =
            [("definition", 30), ("anchors", 30), ("dear", 10), ("late rare heap", 10), ("parity", 5)];
        check(200, &wanted, (codes, 0..CONDITIONS.len() + 2, sizes), |(codes, condition, sizes)| {
            let mut codes = codes.iter().map(|code| code.parse::<TakeAndBreak>().unwrap());
            match CONDITIONS.get(condition) {
                Some(&condition) => events(Splits::new(codes.next().unwrap(), condition).unwrap(), sizes),
                None => events(ByResidue::new(codes).unwrap(), sizes),
            }
        });
    }
}

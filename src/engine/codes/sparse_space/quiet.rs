//! Once the second half of the table has no rare heap, the spine proposes the values, a batch at a time, and the audit
//! checks them. A heap that the audit cannot pass goes back to the rounds.

use super::tags::{self, RARE, RARE_CLASS};
use super::{PADDING, Quiet, SparseSpace};
use crate::cells::Cells;
use crate::engine::codes::audit::{Findings, NO_PART, Witnesses};
use crate::engine::codes::driver::{Driver, Shares};
use crate::engine::codes::ranking::Ranking;
use crate::engine::codes::spine::Spine;
use crate::engine::job::Job;
use crate::engine::kernels::{Anchor, largest, vectorized};
use crate::error::Result;

// The tags serve as the spine's ranks.
const _: () = assert!(RARE == NO_PART);

/// The heaps that pay for an election, for each square of the width.
const HEAPS_PER_ELECTION: usize = 16;

impl SparseSpace {
    /// The rare heaps with their ranks, ascending, if it is time for the spine.
    fn settled_rare_heaps(&self, start: usize, len: usize, job: &Job<'_>) -> Option<Vec<Anchor>> {
        let rare_heaps = (self.tagged == start).then_some(&self.rare_heaps.list)?;
        let last_rare = rare_heaps.iter().map(|anchor| anchor.heap).max().unwrap_or(0);
        let (Quiet { audit, least, .. }, places) = (&self.quiet, &self.places);
        let is_quiet = start - last_rare > (least * self.width).max(last_rare) + 2 * places.most_taken + 8;
        // Only this stage of the growth counts, not the job's goal: an early election chooses poor anchors for all the rest.
        let pays = len - start >= HEAPS_PER_ELECTION * self.width.pow(2)
            || !audit.is_election_due(start)
            || job.workers.is_eager();
        let fits = places.singles.len() + places.splits.len() * rare_heaps.len() <= Spine::MOST_ANCHORS;
        (is_quiet && pays && fits).then(|| {
            let ranked = |anchor: &Anchor| Anchor::new(anchor.heap, self.tags[PADDING + anchor.heap] & !RARE);
            let mut parts: Vec<Anchor> = rare_heaps.iter().map(ranked).collect();
            parts.sort_unstable_by_key(|part| part.heap);
            parts
        })
    }

    /// Grows the table towards `len` for as long as the spine is right, if it is time for that and there is room.
    pub(super) fn run_spine(&mut self, len: usize, cells: &mut Cells, job: &mut Job<'_>) -> Result<()> {
        let Some(parts) = self.settled_rare_heaps(cells.len(), len, job) else { return Ok(()) };
        let last_rare = parts.last().map_or(0, |part| part.heap);
        let (ranking, reach) = (Ranking(Some(self.tagging.rarity)), last_rare + self.places.most_taken);
        let chain = self.places.chain(job.level, ranking, &parts);
        let (steps, kept) = (chain.steps_per_heap(), reach.max(self.places.history(self.quiet.horizon)));
        self.quiet.audit.goal = len.max(job.goal);
        let (mut driver, mut values) = (None, Vec::new());
        while cells.len() < len {
            // A late rare heap then wastes at most half of what the spine has gained.
            let (start, most, places) = (cells.len(), (cells.len() - last_rare) / 2, &self.places);
            let shares = Shares::new(job.workers.worth(steps * most), most, self.quiet.piece, steps, kept);
            // The two parts of a split must stay apart.
            let horizon = self.quiet.horizon.min((start - places.most_taken) / 2 - 1);
            let bytes = shares.bytes(places, horizon, kept, self.tagging.span as u16)
                + chain.bytes()
                + 6 * shares.batch();
            if job.budget.admit(u128::from(job.budget.used()) + bytes as u128).is_err() {
                return Ok(());
            }
            let driver = driver.get_or_insert_with(|| {
                let first = start.saturating_sub(kept);
                let ranks = self.tags[PADDING + first..PADDING + start].to_vec();
                Driver::new(Spine::new(chain.clone(), reach, first, ranks), kept, len)
            });
            let small = &self.tags[PADDING..=PADDING + horizon];
            let witnesses = Witnesses { places, ranking, small, level: job.level };
            let heaps = start..len.min(start + shares.batch());
            let findings = driver.audit(
                &mut self.quiet.audit,
                witnesses,
                heaps.clone(),
                (shares, job.workers),
                |_, _| (),
            );
            let ranks = self.accept(start, driver.spine().ranks(heaps.clone()), &findings, job);
            values.clear();
            vectorized(
                job.level,
                #[inline(always)]
                || ranking.extend_with_values(&mut values, start, ranks),
            );
            cells.extend(&values, job.budget)?;
            (self.tagged, self.next_plan) = (cells.len(), 0);
            #[cfg(test)]
            {
                self.quiet.counts.0 += ranks.len();
                self.quiet.counts.1 += usize::from(ranks.len() < heaps.len());
            }
            job.spend(steps * heaps.len(), cells)?;
            if ranks.len() < heaps.len() {
                break;
            }
            driver.advance();
        }
        Ok(())
    }

    /// Tags the heaps from `start` on with the `ranks` that stand, and returns those. They end at one that outgrows the
    /// tagging, or at an open heap for which no pair at all is a witness.
    fn accept<'a>(
        &mut self,
        start: usize,
        ranks: &'a [u16],
        findings: &Findings,
        job: &mut Job<'_>,
    ) -> &'a [u16] {
        let mut ranks = &ranks[..findings.stop.map_or(ranks.len(), |stop| stop - start)];
        let fits = |rank: u16| usize::from(rank) < self.tagging.span;
        if !fits(largest(job.level, ranks)) {
            ranks = &ranks[..ranks.iter().take_while(|&&rank| fits(rank)).count()];
        }
        self.tags.truncate(PADDING + start);
        self.tags.extend(ranks);
        let mut open = findings.open.iter().take_while(|&&(heap, _)| heap < start + ranks.len());
        let is_rare = |&&(heap, wanted): &&(usize, u16)| {
            job.owe(heap / 16);
            self.find_witness(job.level, heap, tags::join(RARE_CLASS, wanted.into())).is_none()
        };
        let end = open.find(is_rare).map_or(start + ranks.len(), |&(heap, _)| heap);
        self.tags.truncate(PADDING + end);
        &ranks[..end - start]
    }
}

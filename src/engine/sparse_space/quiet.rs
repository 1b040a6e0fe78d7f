//! Once the second half of the table has no rare heap, the spine proposes the values, a batch at a time, and the audit
//! checks them. A heap that the audit cannot pass goes back to the rounds.

use super::tags::{self, RARE, RARE_CLASS};
use super::{PADDING, SparseSpace};
use crate::cells::Cells;
use crate::engine::Job;
use crate::engine::audit::{Audit, Findings, NO_PART, Shares, Witnesses};
use crate::engine::kernels::{Anchor, STRIP, largest, vectorized};
use crate::engine::moves::{Moves, Ranking};
use crate::engine::spine::Spine;
use crate::error::Result;
use crate::spec::Code;

// The tags serve as the spine's ranks.
const _: () = assert!(RARE == NO_PART);

/// The heaps that pay for an election, for each square of the width.
const HEAPS_PER_ELECTION: usize = 16;

/// The steps of work in a piece, at most, so that a batch of slow heaps still ends in a fraction of a second.
const STEPS_PER_PIECE: usize = 1 << 25;

/// The pieces of a batch for each thread, since at its end a thread may wait for half of one.
const PIECES_PER_THREAD: usize = 4;

/// The tests make the sizes tiny.
pub(super) struct Quiet {
    moves: Moves,
    audit: Audit,
    /// The common heaps in a row, for each rank of the width, before the spine starts. Sooner risks more batches in vain.
    pub(super) least: usize,
    /// The small parts that the audit tries, and the heaps that a thread audits at once, at most.
    pub(super) window: usize,
    pub(super) piece: usize,
    /// The heaps that came from the spine, and how often the audit has stopped it.
    #[cfg(test)]
    pub(super) counts: (usize, usize),
}

impl Quiet {
    pub(super) fn new(code: &Code) -> Self {
        let (moves, audit) = (Moves::of_code(code), Audit::default());
        Self {
            moves,
            audit,
            least: 1 << 8,
            window: 1 << 16,
            piece: 1 << 15,
            #[cfg(test)]
            counts: (0, 0),
        }
    }
}

impl SparseSpace {
    /// The rare heaps with their ranks, ascending, if it is time for the spine.
    fn settled_rare_heaps(&self, start: usize, len: usize, job: &Job<'_>) -> Option<Vec<Anchor>> {
        let rare_heaps = &self.rare_heaps.as_ref().filter(|_| self.tagged == start)?.list;
        let last_rare = rare_heaps.iter().map(|anchor| anchor.heap).max().unwrap_or(0);
        let Quiet { moves, audit, least, .. } = &self.quiet;
        let is_quiet = start - last_rare > (least * self.width).max(last_rare) + 2 * moves.most_taken + 8;
        let pays = len - start >= HEAPS_PER_ELECTION * self.width.pow(2)
            || !audit.is_election_due(start)
            || job.workers.is_eager();
        let fits = moves.singles.len() + moves.splits.len() * rare_heaps.len() <= Spine::MOST_ANCHORS;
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
        let (ranking, reach) = (Ranking(Some(self.tagging.rarity)), last_rare + self.quiet.moves.most_taken);
        let chain = self.quiet.moves.chain(job.level, ranking, &parts);
        let (steps, kept) = (chain.steps_per_heap(), reach.max(self.quiet.moves.history(self.quiet.window)));
        let (mut spines, mut values) = (None, Vec::new());
        while cells.len() < len {
            // A late rare heap then wastes at most half of what the spine has gained.
            let (start, most) = (cells.len(), (cells.len() - last_rare) / 2);
            let threads = job.workers.worth(steps * most);
            let pieces = if threads == 1 { 1 } else { PIECES_PER_THREAD * threads };
            let piece = (most / pieces)
                .min(STEPS_PER_PIECE / steps)
                .max(1)
                .next_multiple_of(STRIP)
                .min(self.quiet.piece);
            let (shares, moves) = (Shares { threads, pieces, piece }, &self.quiet.moves);
            // The two parts of a split must stay apart.
            let window = self.quiet.window.min((start - moves.most_taken) / 2 - 1);
            let bytes = shares.bytes(moves, window, self.tagging.span as u16)
                + chain.bytes()
                + 4 * kept
                + 10 * shares.batch();
            if job.budget.admit(u128::from(job.budget.used()) + bytes as u128).is_err() {
                return Ok(());
            }
            let spines = spines.get_or_insert_with(|| {
                let first = start.saturating_sub(kept);
                [(); 2].map(|()| {
                    Spine::new(
                        chain.clone(),
                        reach,
                        first,
                        self.tags[PADDING + first..PADDING + start].to_vec(),
                    )
                })
            });
            let witnesses =
                Witnesses { moves, ranking, small: &self.tags[PADDING..=PADDING + window], level: job.level };
            let heaps = start..len.min(start + shares.batch());
            let findings = self.quiet.audit.run(
                witnesses,
                (spines, kept),
                (heaps.clone(), len),
                (shares, job.workers),
                |_, _| (),
            );
            let ranks = self.accept(start, spines[0].ranks(heaps.clone()), &findings, job);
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
            spines.reverse();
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
            self.find_witness(job.level, heap, tags::join(RARE_CLASS, wanted.into()), usize::MAX).is_none()
        };
        let end = open.find(is_rare).map_or(start + ranks.len(), |&(heap, _)| heap);
        self.tags.truncate(PADDING + end);
        &ranks[..end - start]
    }
}

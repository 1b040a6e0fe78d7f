//! Certificates to and from their files.

use std::path::Path;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::certificate::{Certificate, Replayed, Source};
use crate::cells::census::Census;
use crate::cells::rarity::Rarity;
use crate::engine::moves::{Moves, Ranking};
use crate::engine::stream::Tuning;
use crate::engine::stream::course::Start;
use crate::engine::stream::trail::{Trail, Waypoint};
use crate::error::{Error, Result};
use crate::formats::certificate::{self, FORMAT, Fields, Stretch, VERSION};
use crate::game::{Game, Seal};
use crate::limits::STREAM_HEAPS;
use crate::period::Shape;
use crate::period::proof::{self, Theorem};
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::table::GrundyTable;

/// The file's fields, as `docs/formats.md` lists them.
impl Serialize for Certificate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (rarity, depth, waypoints) = match &self.source {
            // The mask only tells the checker where to look first.
            Source::Table(proved) => {
                let moves = self
                    .rule
                    .spec(Seal)
                    .as_ref()
                    .and_then(Moves::of)
                    .filter(|moves| !moves.splits.is_empty());
                let census = || Census::of(proved.cells(), self.shape.preperiod + self.shape.period);
                (moves.map(|moves| census().tally().best(moves.split_parity)), None, Vec::new())
            }
            Source::Replay(replayed) => {
                let Trail { ranking, waypoints, .. } = &replayed.trail;
                let stretch = |waypoint: &Waypoint| Stretch {
                    heap: waypoint.heaps().start as u64,
                    values: waypoint.values(*ranking),
                };
                (ranking.0, ranking.0.map(|_| replayed.depth as u64), waypoints.iter().map(stretch).collect())
            }
        };
        Fields {
            format: FORMAT.to_owned(),
            version: VERSION,
            rule: self.rule.clone(),
            theorem: self.theorem,
            preperiod: self.preperiod(),
            period: self.period(),
            mask: rarity.map(|rarity| rarity.mask),
            parity: rarity.and_then(|rarity| rarity.parity),
            depth,
            waypoints,
        }
        .serialize(serializer)
    }
}

impl Certificate {
    /// Reads a certificate. This needs the feature `serde`.
    ///
    /// A period that a table proved is proved again. For a long one, this computes the first values, and sees that the
    /// waypoints close a cycle of that length; each later call sees that those it uses follow from each other. That
    /// catches a damaged file, and is no proof: run `grundy-verify` on a file that you do not trust.
    ///
    /// # Errors
    /// [`Error::InvalidFile`] if it is no certificate or is seen to be false, [`Error::Io`], and those of
    /// [`GrundyTable::grow`].
    pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let (path, fields) = (path.as_ref(), certificate::read(path.as_ref())?);
        let Fields { rule, theorem, preperiod, period, .. } = &fields;
        if *period == 0
            || [*preperiod, *period, fields.depth.unwrap_or(0)].iter().any(|&heaps| heaps >= STREAM_HEAPS)
        {
            return Err(untrue(path, "its period is 0, or a number in it is over the limit on heaps"));
        }
        let shape = Shape { preperiod: *preperiod as usize, period: *period as usize, saltus: 0 };
        let classical = rule.spec(Seal).and_then(|spec| proof::of_shape(&spec, shape));
        let source =
            match (classical, theorem) {
                (Some(proof), _)
                    if proof.theorem == *theorem
                        && (fields.waypoints.is_empty() || *theorem == Theorem::GuySmith) =>
                {
                    let mut table = GrundyTable::empty(rule);
                    table.grow_until_periodic(proof.heaps as u64, options)?;
                    let proved = table.proved_period().filter(|_| table.proof() == Some(proof));
                    Source::Table(proved.ok_or_else(|| {
                        untrue(path, "the values do not have that least period and preperiod")
                    })?)
                }
                (Some(proof), Theorem::Window | Theorem::SparseSpace)
                    if (proof.theorem == Theorem::Window) == (*theorem == Theorem::Window) =>
                {
                    Source::Replay(Arc::new(replayed(path, &fields, shape, options)?))
                }
                _ => return Err(untrue(path, "its theorem does not cover its rule")),
            };
        Ok(Self { rule: fields.rule, theorem: fields.theorem, shape, source })
    }
}

fn untrue(path: &Path, reason: &str) -> Error {
    Error::file(path, None, format!("the certificate is false: {reason}"))
}

fn replayed(path: &Path, fields: &Fields, shape: Shape, options: &Options) -> Result<Replayed> {
    let moves = fields
        .rule
        .spec(Seal)
        .as_ref()
        .and_then(Moves::of)
        .ok_or_else(|| untrue(path, "its theorem does not cover its rule"))?;
    let (ranking, depth) = match (moves.splits.is_empty(), fields.mask, fields.depth) {
        (true, ..) => (Ranking(None), 0),
        (false, Some(mask), Some(depth)) => {
            (Ranking(Some(Rarity { mask, parity: fields.parity })), depth as usize)
        }
        _ => return Err(untrue(path, "it lacks a mask or a depth")),
    };
    let mut table = GrundyTable::empty(&fields.rule);
    table.grow(Start::seed_len(depth, &moves) as u64, options)?;
    if !Start::is_seed(&moves, ranking, &table.cells, depth) {
        return Err(untrue(path, "its mask and parity leave a rare heap beyond its depth"));
    }
    let seed = table
        .cells
        .prefix(table.cells.len(), &mut Budget::new(options.memory_limit, table.cells.bytes() as u64))?;
    let mut trail = Trail::new(moves, ranking, seed, Tuning::default().level);

    let mut previous = trail.seed.len();
    for Stretch { heap, values } in &fields.waypoints {
        let is_common = |(heap, &value): (usize, &u16)| {
            !ranking.is_rare(heap, value.into()) && ranking.rank(value.into()) < 1 << 15
        };
        if *heap >= 2 * STREAM_HEAPS
            || values.len() < trail.reach()
            || !(*heap as usize..).zip(values).all(is_common)
        {
            return Err(untrue(
                path,
                &format!("its waypoint at heap {heap} is too short, or has a value that is not common"),
            ));
        }
        let end = *heap as usize + values.len();
        if end > previous {
            let ranks =
                values[values.len() - trail.reach()..].iter().map(|&value| ranking.rank(value.into()));
            trail.waypoints.push(Waypoint { end, ranks: ranks.collect() });
            previous = end;
        }
    }

    let end = trail.moves.heaps_for_proof(shape, depth) - shape.period;
    let replayed = Replayed { trail, depth, file: Some(path.to_owned()) };
    // The heap before the preperiod is read too, as the one place where the two must differ.
    let first = shape.preperiod.saturating_sub(1);
    let (early, late) =
        (replayed.values(first..end)?, replayed.values(first + shape.period..end + shape.period)?);
    let last_difference = early.iter().zip(&late).rposition(|(early, late)| early != late);
    if last_difference != (shape.preperiod > 0).then_some(0) {
        return Err(untrue(path, "its waypoints do not repeat with that period from just that preperiod"));
    }
    Ok(replayed)
}

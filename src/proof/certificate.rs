//! Writing a certificate.

use std::fs;
use std::path::Path;

use serde::Serialize;

use super::period::ProvedPeriod;
use crate::cells::census::Census;
use crate::engine::codes::places::Places;
use crate::error::{Error, Result};
use crate::formats::certificate::{FORMAT, Fields, Stretch, VERSION};
use crate::games::Ruleset;
use crate::replay::course::{Course, Start};
use crate::replay::trail::Cursor;
use crate::replay::tuning::Tuning;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;

/// The bytes that the waypoints may take in a file, which so stays under 10 MB.
const MOST_BYTES: usize = 9_900_000;

/// The bytes of a waypoint in a file, besides its values.
const BYTES_PER_WAYPOINT: usize = 40;

/// The claim that a game has a period, with the waypoints from which the program `grundy-verify` checks it. It needs the
/// feature `serde`, and serialises as its file.
///
/// Only [`ProvedPeriod::load`] makes a proof of a file again.
///
/// ```
/// use grundy::{Octal, Options, ProvedPeriod};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("0.137.json");
/// let proof = ProvedPeriod::find("0.137".parse::<Octal>()?, 1_000)?.unwrap();
/// proof.certificate(&Options::new())?.save(&path)?;
/// assert_eq!(ProvedPeriod::load(&path, &Options::new())?.period(), 34);
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Certificate(Fields);

impl Certificate {
    fn sealed(fields: Fields) -> Self {
        Self(Fields { digest: Some(fields.digest()), ..fields })
    }

    /// Writes the file.
    ///
    /// # Errors
    /// [`Error::Io`].
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        fs::write(&path, self.0.to_json() + "\n").map_err(|cause| Error::io(path.as_ref(), cause))
    }
}

impl ProvedPeriod {
    /// The certificate. It does not depend on the threads, nor on where the run was stopped and resumed.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] with a saltus or for codes by residue, which the checker cannot read.
    /// Also [`Error::Cancelled`] and [`Error::OutOfMemory`].
    pub fn certificate(&self, options: &Options) -> Result<Certificate> {
        match &self.source {
            Some(fields) => Ok(Certificate::sealed(Fields::clone(fields))),
            None => self.certificate_under(&Tuning::default(), options),
        }
    }

    pub(crate) fn certificate_under(&self, tuning: &Tuning, options: &Options) -> Result<Certificate> {
        if self.saltus() > 0 {
            return Err(Error::argument("only a period without a saltus has a certificate"));
        }
        if matches!(self.rule, Ruleset::ByResidue(_)) {
            return Err(Error::argument("the period is proved, but codes by residue have no certificate"));
        }
        let (rarity, depth, waypoints) = match self.store.course() {
            Some(course) => {
                let rarity = course.trail.ranking.0;
                (rarity, rarity.map(|_| course.depth as u64), self.waypoints(course, tuning, options)?)
            }
            // The mask only tells the checker where to look first.
            None => {
                let census = || Census::of(self.store.cells(), (self.preperiod() + self.period()) as usize);
                let places = Places::of(&self.spec).filter(|places| !places.splits.is_empty());
                (places.map(|places| census().tally().best(places.split_parity)), None, Vec::new())
            }
        };
        Ok(Certificate::sealed(Fields {
            format: FORMAT.to_owned(),
            version: VERSION,
            rule: self.rule.clone(),
            theorem: self.theorem(),
            preperiod: self.preperiod(),
            period: self.period(),
            mask: rarity.map(|rarity| rarity.mask),
            parity: rarity.and_then(|rarity| rarity.parity),
            depth,
            waypoints,
            digest: None,
        }))
    }

    /// About a second's replay apart, or further where the size of the file demands it.
    fn waypoints(&self, course: &Course, tuning: &Tuning, options: &Options) -> Result<Vec<Stretch>> {
        let (trail, reach) = (&course.trail, course.trail.reach());
        let heaps = Start::opening_len(course.depth, &trail.places) + 1
            ..trail.places.heaps_for_criterion(self.proof.shape, course.depth);
        // Each value takes at least a digit and a comma.
        let most = course.most_waypoints(tuning).min(MOST_BYTES / (2 * reach + BYTES_PER_WAYPOINT));
        let mut spacing = (tuning.segment / trail.steps_per_heap()).max(tuning.spacing).next_power_of_two();
        while heaps.end / spacing > most {
            spacing *= 2;
        }
        let (mut waypoints, mut cursor, mut reporter) =
            (Vec::new(), Cursor::default(), Reporter::new(options, None));
        let mut budget = Budget::new(options.memory_limit, (trail.bytes() + trail.cursor_bytes()) as u64);
        for end in (heaps.start.next_multiple_of(spacing)..heaps.end).step_by(spacing) {
            budget.charge(2 * reach as u128)?;
            let values =
                cursor.values(trail, end - reach..end, &mut || reporter.report(course.len() as u64))?;
            waypoints.push(Stretch { heap: (end - reach) as u64, values });
        }
        let digits = |value: &u16| value.max(&1).ilog10() as usize + 2;
        let bytes =
            |waypoint: &Stretch| BYTES_PER_WAYPOINT + waypoint.values.iter().map(digits).sum::<usize>();
        while waypoints.iter().map(bytes).sum::<usize>() > MOST_BYTES {
            spacing *= 2;
            waypoints.retain(|waypoint| (waypoint.heap as usize + reach).is_multiple_of(spacing));
        }
        Ok(waypoints)
    }
}

//! A period with what it takes to check it, and to find any value without the long run.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::Stream;
use crate::engine::stream::course::{Course, Start};
use crate::engine::stream::trail::{Cursor, Trail, Waypoint};
use crate::error::{Error, Result};
use crate::games::Ruleset;
use crate::period::Shape;
use crate::period::proof::{Proof, Theorem};
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;
use crate::table::proved::ProvedPeriod;

/// The bytes that the waypoints may take in a file, which so stays under 10 MB.
const MOST_BYTES: usize = 9_900_000;

/// The bytes of a waypoint in a file, besides its values.
const BYTES_PER_WAYPOINT: usize = 40;

/// The least period and preperiod of a game, with waypoints from which the program `grundy-verify` checks them, and from
/// which any value is found in about a second.
///
/// With the feature `serde` it is written as JSON by `Serialize`, and read by `Certificate::load`. One that a
/// [`Stream`] made is proved. One from a file is that file's claim, until `grundy-verify` has checked it.
///
/// ```
/// use grundy::{Natural, Nimber, Octal, Options, stream};
///
/// let certificate = stream::prove("0.137".parse::<Octal>()?, 1_000, &Options::new())?.unwrap();
/// assert_eq!((certificate.preperiod(), certificate.period()), (52, 34));
/// assert_eq!(certificate.value(14)?, Nimber(0));
///
/// let sum: [Natural; 2] = ["10^100".parse()?, "7".parse()?];
/// let after = certificate.large_winning_move(&sum)?.unwrap().apply(&sum);
/// assert_eq!(certificate.large_value(&after)?, Natural::from(0));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone)]
pub struct Certificate {
    pub(super) rule: Ruleset,
    pub(super) theorem: Theorem,
    pub(super) shape: Shape,
    pub(super) source: Source,
}

/// Where a certificate's values come from.
#[derive(Clone)]
pub(super) enum Source {
    Table(ProvedPeriod),
    Replay(Arc<Replayed>),
}

pub(super) struct Replayed {
    /// Its seed has every small part.
    pub(super) trail: Trail,
    pub(super) depth: usize,
    /// The file that the waypoints were read from, if they were not computed here.
    pub(super) file: Option<PathBuf>,
}

impl Replayed {
    /// The values of a run of heaps. A file's waypoints must lead to each other around it.
    pub(super) fn values(&self, heaps: Range<usize>) -> Result<Vec<u16>> {
        let waypoints = &self.trail.waypoints;
        if let Some(path) = self.file.as_ref().filter(|_| heaps.end > self.trail.seed.len()) {
            let passed = |heap: usize| waypoints.partition_point(|waypoint| waypoint.end <= heap);
            let mut around =
                passed(heaps.start)..waypoints.len().min(passed(heaps.end + self.trail.reach()) + 1);
            if let Some(index) = around.find(|&index| !self.trail.arrives_at(index)) {
                let heap = waypoints[index].heaps().start;
                return Err(Error::file(
                    path,
                    None,
                    format!(
                        "the certificate is false: the rule does not lead to its waypoint at heap {heap}"
                    ),
                ));
            }
        }
        Cursor::default().values(&self.trail, heaps, &mut || Ok(()))
    }
}

impl Certificate {
    /// The game.
    pub fn rule(&self) -> &Ruleset {
        &self.rule
    }

    /// The argument that proves the period.
    pub fn theorem(&self) -> Theorem {
        self.theorem
    }

    /// The first heap from which the period holds.
    pub fn preperiod(&self) -> u64 {
        self.shape.preperiod as u64
    }

    /// The least period.
    pub fn period(&self) -> u64 {
        self.shape.period as u64
    }
}

impl fmt::Debug for Certificate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Certificate");
        fields.field("rule", &self.rule).field("theorem", &self.theorem);
        fields.field("preperiod", &self.preperiod()).field("period", &self.period()).finish_non_exhaustive()
    }
}

impl<G: fmt::Display> Stream<G> {
    /// The certificate of the period, if a plain one is proved. It does not depend on the threads, nor on where the run
    /// was stopped and resumed.
    ///
    /// # Errors
    /// [`Error::Cancelled`], [`Error::OutOfMemory`], and [`Error::InvalidArgument`] for codes by residue, which the checker
    /// cannot read.
    pub fn certificate(&self, options: &Options) -> Result<Option<Certificate>> {
        let Some(proof) = self.proof() else { return Ok(None) };
        // Only a built-in game has a proof. Its spec would not do, since that makes a set of a code such as 0.33.
        let rule = self.game().to_string().parse()?;
        if matches!(rule, Ruleset::ByResidue(_)) {
            return Err(Error::argument("the period is proved, but codes by residue have no certificate"));
        }
        let source = match &self.course {
            Some(course) => Some(Source::Replay(Arc::new(self.replayed(course, proof, options)?))),
            None => self.table.proved_period().map(Source::Table),
        };
        Ok(source.map(|source| Certificate { rule, theorem: proof.theorem, shape: proof.shape, source }))
    }

    fn replayed(&self, course: &Course, proof: Proof, options: &Options) -> Result<Replayed> {
        let (from, reach) = (&course.trail, course.trail.reach());
        let mut reporter = Reporter::new(options, None);
        let pause = &mut || reporter.report(course.len() as u64);
        let mut budget = Budget::new(options.memory_limit, (from.bytes() + from.cursor_bytes()) as u64);
        let seed = from.cells(Start::seed_len(course.depth, &from.moves), &mut budget, pause)?;
        let mut trail = Trail::new(from.moves.clone(), from.ranking, seed, self.tuning.level);

        // Each value takes at least a digit and a comma.
        let most = course.most_waypoints(&self.tuning).min(MOST_BYTES / (2 * reach + BYTES_PER_WAYPOINT));
        let mut spacing =
            (self.tuning.segment / from.steps_per_heap()).max(self.tuning.spacing).next_power_of_two();
        while proof.heaps / spacing > most {
            spacing *= 2;
        }
        let mut cursor = Cursor::default();
        for end in ((trail.seed.len() + 1).next_multiple_of(spacing)..proof.heaps).step_by(spacing) {
            budget.charge(2 * reach as u128)?;
            // These may lie within the course's own seed, where it has values and no ranks.
            let values = cursor.values(from, end - reach..end, pause)?;
            let ranks = values.into_iter().map(|value| from.ranking.rank(value.into())).collect();
            trail.waypoints.push(Waypoint { end, ranks });
        }
        let bytes = |waypoint: &Waypoint| {
            let digits =
                waypoint.values(from.ranking).into_iter().map(|value| value.max(1).ilog10() as usize + 2);
            BYTES_PER_WAYPOINT + digits.sum::<usize>()
        };
        while trail.waypoints.iter().map(bytes).sum::<usize>() > MOST_BYTES {
            spacing *= 2;
            trail.waypoints.retain(|waypoint| waypoint.end % spacing == 0);
        }
        Ok(Replayed { trail, depth: course.depth, file: None })
    }
}

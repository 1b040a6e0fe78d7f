//! From a certificate to a proof.
//!
//! ```text
//! a period that stored values proved: prove it again
//! a period that a stream proved:
//!     compute the opening, and see that the waypoints close a cycle of the claimed length
//!     unless the file still has the digest that we gave it: audit every heap again, and compare every waypoint
//! ```

use std::path::Path;

use super::period::ProvedPeriod;
use crate::cells::census::Census;
use crate::cells::rarity::Rarity;
use crate::engine::codes::places::Places;
use crate::engine::codes::ranking::Ranking;
use crate::error::{Error, Result};
use crate::formats::certificate::{self, Fields, Stretch};
use crate::game::spec_of;
use crate::limits::STREAM_HEAPS;
use crate::period::theorem::Theorem;
use crate::period::{Shape, proof};
use crate::replay::course::{Course, Start};
use crate::replay::store::Store;
use crate::replay::trail::{Cursor, Trail, Waypoint};
use crate::replay::tuning::Tuning;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;
use crate::table::{GrundyTable, stream};

impl ProvedPeriod {
    /// Reads a [`Certificate`](crate::Certificate) and checks it. This needs the feature `serde`.
    ///
    /// A file that still has the digest that this library wrote into it is believed, as a checkpoint is, and opens in about
    /// a second. Any other is checked in full, which takes as long as the proof did. A digest shows that a file was not
    /// damaged or edited. It is no signature, so a referee uses `grundy-verify`.
    ///
    /// # Errors
    /// [`Error::InvalidFile`] if it is no certificate or a false one, [`Error::Io`], and those of [`GrundyTable::grow`].
    pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let (path, mut fields) = (path.as_ref(), certificate::read(path.as_ref(), options)?);
        let is_ours = fields.digest.take().is_some_and(|digest| digest == fields.digest());
        let Fields { preperiod, period, depth, .. } = fields;
        let shape = Shape { preperiod: preperiod as usize, period: period as usize, saltus: 0 };
        let claim = Claim { path, fields, shape, options };
        if period == 0 || [preperiod, period, depth.unwrap_or(0)].iter().any(|&heaps| heaps >= STREAM_HEAPS) {
            return Err(claim.is_false("its period is 0, or a number in it is over the limit on heaps"));
        }
        claim.proved(is_ours)
    }
}

struct Claim<'a> {
    path: &'a Path,
    fields: Fields,
    shape: Shape,
    options: &'a Options,
}

impl Claim<'_> {
    fn is_false(&self, reason: &str) -> Error {
        Error::file(self.path, None, format!("the certificate is false: {reason}"))
    }

    fn proved(&self, is_ours: bool) -> Result<ProvedPeriod> {
        let Fields { rule, theorem, waypoints, .. } = &self.fields;
        let uncovered = || self.is_false("its theorem does not cover its rule");
        let spec = spec_of(rule).ok_or_else(uncovered)?;
        let classical = proof::of_shape(&spec, self.shape).ok_or_else(uncovered)?;
        if classical.theorem == *theorem && (waypoints.is_empty() || *theorem == Theorem::GuySmith) {
            let mut table = GrundyTable::empty(rule);
            table.core.store_until_periodic(rule, classical.heaps as u64, self.options)?;
            let proved = table.proof().filter(|proved| proved.proof == classical);
            return proved
                .ok_or_else(|| self.is_false("the values do not have that least period and preperiod"));
        }
        let places = Places::of(&spec).filter(|places| places.theorem() == *theorem);
        let start = self.start(places.ok_or_else(uncovered)?)?;
        let claimed = self.with_waypoints(start.clone())?;
        self.check_cycle(&claimed)?;
        let course = if is_ours { claimed } else { self.audited(start)? };
        Ok(ProvedPeriod {
            rule: rule.clone(),
            spec,
            proof: course.proof(self.shape),
            store: Store::streamed(course),
            source: Some(self.fields.clone().into()),
        })
    }

    /// A course with only the opening, under the file's mask and depth.
    fn start(&self, places: Places) -> Result<Course> {
        let (ranking, depth) = match (places.splits.is_empty(), self.fields.mask, self.fields.depth) {
            (true, ..) => (Ranking(None), 0),
            (false, Some(mask), Some(depth)) => {
                (Ranking(Some(Rarity { mask, parity: self.fields.parity })), depth as usize)
            }
            _ => return Err(self.is_false("it lacks a mask or a depth")),
        };
        let mut table = GrundyTable::empty(&self.fields.rule);
        table.grow(Start::opening_len(depth, &places) as u64, self.options)?;
        let cells = table.core.store.cells();
        if !Start::is_opening(&places, ranking, cells, depth) {
            return Err(self.is_false("its mask and parity leave a rare heap beyond its depth"));
        }
        let opening =
            cells.prefix(cells.len(), &mut Budget::new(self.options.memory_limit, cells.bytes() as u64))?;
        let tuning = Tuning { horizon: Tuning::default().horizon.min(depth), ..Tuning::default() };
        Ok(Course { depth, ..Course::new(places, ranking, opening, &tuning) })
    }

    fn with_waypoints(&self, mut course: Course) -> Result<Course> {
        let (ranking, reach) = (course.trail.ranking, course.trail.reach());
        let is_common = |(heap, &value): (usize, &u16)| {
            !ranking.is_rare(heap, value.into()) && ranking.rank(value.into()) < 1 << 15
        };
        for Stretch { heap, values } in &self.fields.waypoints {
            let is_inside =
                heap.saturating_add(values.len() as u64) <= course.heaps_to_prove(self.shape) as u64;
            if !is_inside || values.len() < reach || !(*heap as usize..).zip(values).all(is_common) {
                let fault = "is too short, lies past the proof, or has a value that is not common";
                return Err(self.is_false(&format!("its waypoint at heap {heap} {fault}")));
            }
            let end = *heap as usize + values.len();
            if end > course.len() {
                let ranks = values[values.len() - reach..].iter().map(|&value| ranking.rank(value.into()));
                course.trail.waypoints.push(Waypoint { end, ranks: ranks.collect() });
            }
        }
        Ok(Course { census: Census::default(), repeat: Some(self.shape), ..course })
    }

    /// This refuses most false claims in a second.
    fn check_cycle(&self, course: &Course) -> Result<()> {
        let Shape { preperiod, period, .. } = self.shape;
        // The heap before the preperiod is read too, as the one place where the two stretches must differ.
        let (first, end) = (
            preperiod.saturating_sub(1),
            course.trail.places.heaps_for_criterion(self.shape, course.depth) - period,
        );
        let (mut cursor, mut reporter) = (Cursor::default(), Reporter::new(self.options, None));
        let mut values = |shift: usize| {
            cursor.values(&course.trail, first + shift..end + shift, &mut || reporter.report(0))
        };
        let (early, late) = (values(0)?, values(period)?);
        if early.iter().zip(&late).rposition(|(early, late)| early != late) != (preperiod > 0).then_some(0) {
            return Err(
                self.is_false("its waypoints do not repeat with that period from just that preperiod")
            );
        }
        Ok(())
    }

    /// The whole run again, which must need no other mask and no greater depth.
    fn audited(&self, mut course: Course) -> Result<Course> {
        let (len, ranking, depth) = (course.heaps_to_prove(self.shape), course.trail.ranking, course.depth);
        let mut reporter = Reporter::new(self.options, Some(len as u64));
        let mut watcher = |course: &Course| match (course.trail.ranking, course.depth) == (ranking, depth) {
            true => reporter.report(course.len() as u64),
            false => Err(self.is_false("a heap is rare, or has no witness within its depth")),
        };
        stream::extend(&mut course, len, Tuning::default(), self.options, &mut watcher)?;
        if course.proved() != Some(self.shape) {
            return Err(self.is_false("the values do not prove that least period and preperiod"));
        }
        self.check_waypoints(&course.trail).map(|()| course)
    }

    fn check_waypoints(&self, trail: &Trail) -> Result<()> {
        let (mut cursor, mut reporter) = (Cursor::default(), Reporter::new(self.options, None));
        for Stretch { heap, values } in &self.fields.waypoints {
            let heaps = *heap as usize..*heap as usize + values.len();
            if cursor.values(trail, heaps, &mut || reporter.report(*heap))? != *values {
                return Err(self.is_false(&format!("the rule does not lead to its waypoint at heap {heap}")));
            }
        }
        Ok(())
    }
}

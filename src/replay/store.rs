//! Where the values of a heap game are: stored, or made again from waypoints.

use std::sync::{Arc, Mutex};

use super::course::Course;
use super::trail::{Cursor, Trail};
use crate::cells::Cells;
use crate::error::Result;
use crate::period::Shape;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;
use crate::run::workers::lock;

/// A period up to this long is held whole, since each return to its start would cost a replay.
const LONGEST_HELD: usize = 1 << 22;

/// Heaps that are further apart than this are read singly.
const LONGEST_STEP: u64 = 1 << 10;

/// A clone shares the values.
#[derive(Clone)]
pub(crate) enum Store {
    Stored(Arc<Cells>),
    /// With the values that were made last, so that a loop over single heaps does not replay for each.
    Streamed(Arc<Course>, Arc<Mutex<Replay>>),
}

impl Store {
    pub(crate) fn streamed(course: Course) -> Self {
        Self::Streamed(Arc::new(course), Arc::default())
    }

    pub(crate) fn course(&self) -> Option<&Course> {
        if let Self::Streamed(course, _) = self { Some(course) } else { None }
    }

    /// The values that are stored: all, or the opening.
    #[inline]
    pub(crate) fn cells(&self) -> &Cells {
        match self {
            Self::Stored(cells) => cells,
            Self::Streamed(course, _) => &course.trail.opening,
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.course().map_or(self.cells().len(), Course::len)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.course().map_or(self.cells().bytes(), |course| course.trail.bytes())
    }

    /// The value of a heap that is computed or, in a stream, that a proof reaches.
    #[inline]
    pub(crate) fn get(&self, heap: usize) -> u32 {
        match self {
            Self::Streamed(course, replay) if heap >= self.cells().len() => {
                lock(replay).value(&course.trail, None, heap as u64, 1).into()
            }
            _ => self.cells().get(heap),
        }
    }

    /// Cells with at least the first `len` values.
    pub(crate) fn stored(&self, len: usize, options: &Options) -> Result<Arc<Cells>> {
        match self {
            Self::Stored(cells) => Ok(cells.clone()),
            Self::Streamed(course, _) => {
                let mut budget =
                    Budget::new(options.memory_limit, (self.bytes() + course.trail.cursor_bytes()) as u64);
                let mut reporter = Reporter::new(options, None);
                course
                    .trail
                    .cells(len, &mut budget, &mut || reporter.report(course.len() as u64))
                    .map(Arc::new)
            }
        }
    }
}

/// A stretch of a trail's values, and the cursor that made it.
#[derive(Clone, Default)]
pub(crate) struct Replay {
    cursor: Box<Cursor>,
    first: usize,
    values: Vec<u16>,
}

impl Replay {
    /// The value of a heap that is audited, or that the proved `shape` reaches. The next to be asked for is `step` further.
    #[inline]
    pub(crate) fn value(&mut self, trail: &Trail, shape: Option<Shape>, heap: u64, step: u64) -> u16 {
        let heap = shape.map_or(heap as usize, |shape| shape.counterpart(heap));
        if heap.wrapping_sub(self.first) >= self.values.len() {
            self.read(trail, shape, heap, step);
        }
        self.values[heap - self.first]
    }

    #[cold]
    fn read(&mut self, trail: &Trail, shape: Option<Shape>, heap: usize, step: u64) {
        let heaps = match shape.filter(|shape| shape.period <= LONGEST_HELD && heap >= shape.preperiod) {
            Some(Shape { preperiod, period, .. }) => preperiod..preperiod + period,
            None => heap..heap + if step > LONGEST_STEP { 1 } else { Cursor::STRIDE },
        };
        self.first = heaps.start;
        self.values.clear();
        self.cursor
            .read(trail, heaps, &mut self.values, &mut || Ok(()))
            .expect("only a pause fails a replay");
    }
}

//! A stream's values one by one, made again from its waypoints.

use crate::engine::stream::course::Course;
use crate::engine::stream::trail::Cursor;
use crate::period::Shape;

/// A period up to this long is held whole, since each return to its start would cost a replay.
const LONGEST_HELD: usize = 1 << 22;

/// Heaps that are further apart than this are read singly.
const LONGEST_STEP: u64 = 1 << 10;

#[derive(Clone)]
pub(super) struct Replay<'a> {
    pub(super) course: &'a Course,
    cursor: Box<Cursor>,
    /// The values at hand, from heap `first` on.
    first: usize,
    values: Vec<u16>,
}

impl<'a> Replay<'a> {
    pub(super) fn new(course: &'a Course) -> Self {
        Self { course, cursor: Box::default(), first: 0, values: Vec::new() }
    }

    /// The value of a heap that is audited, or that the proved `shape` reaches. The next is `step` further.
    #[inline]
    pub(super) fn value(&mut self, shape: Option<Shape>, heap: u64, step: u64) -> u16 {
        let heap = shape.map_or(heap as usize, |shape| shape.counterpart(heap));
        if heap.wrapping_sub(self.first) >= self.values.len() {
            self.read(shape, heap, step);
        }
        self.values[heap - self.first]
    }

    #[cold]
    fn read(&mut self, shape: Option<Shape>, heap: usize, step: u64) {
        let heaps = match shape.filter(|shape| shape.period <= LONGEST_HELD && heap >= shape.preperiod) {
            Some(Shape { preperiod, period, .. }) => preperiod..preperiod + period,
            None => heap..heap + if step > LONGEST_STEP { 1 } else { Cursor::STRIDE },
        };
        self.first = heaps.start;
        self.values.clear();
        self.cursor
            .read(&self.course.trail, heaps, &mut self.values, &mut || Ok(()))
            .expect("only a pause fails a replay");
    }
}

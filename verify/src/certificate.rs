//! The file: its fields and their ranges. Nothing in it is believed yet.

use crate::{Error, rule::Rule};
use serde::Deserialize;

const MAX_DEPTH: usize = 1 << 26;

/// Each takes far more memory than its text. The library writes at most 4,096.
const MAX_WAYPOINTS: usize = 1 << 16;

/// A claim that is well formed, but not yet checked.
#[derive(Debug)]
pub struct Certificate {
    pub(crate) fields: Fields,
    pub(crate) rule: Rule,
}

#[derive(Debug, Deserialize)]
#[serde(expecting = "a certificate")]
pub struct Fields {
    format: String,
    version: u64,
    rule: String,
    pub theorem: Theorem,
    pub preperiod: usize,
    pub period: usize,
    pub mask: Option<usize>,
    pub parity: Option<usize>,
    pub depth: Option<usize>,
    pub waypoints: Vec<Stretch>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Theorem {
    SparseSpace,
    GuySmith,
    Window,
}

/// The values of the heaps from `heap` on.
#[derive(Clone, Debug, Deserialize)]
#[serde(expecting = "a waypoint")]
pub struct Stretch {
    pub heap: usize,
    pub values: Vec<u16>,
}

impl Stretch {
    pub fn end(&self) -> usize {
        self.heap + self.values.len()
    }

    /// Compares the heaps that both have.
    pub fn check_waypoint(&self, waypoint: &Self) -> Result<(), Error> {
        for heap in self.heap.max(waypoint.heap)..self.end().min(waypoint.end()) {
            let (found, given) = (self.values[heap - self.heap], waypoint.values[heap - waypoint.heap]);
            ensure!(found == given, Rejected, "heap {heap} replays to {found}; a waypoint says {given}");
        }
        Ok(())
    }
}

impl Certificate {
    /// The length of the longest file that is read.
    pub const MAX_BYTES: usize = 1 << 26;

    /// Reads the contents of a file.
    ///
    /// # Errors
    ///
    /// [`Error::Unreadable`], with the cause.
    pub fn read(file: impl AsRef<[u8]>) -> Result<Self, Error> {
        let file = file.as_ref();
        ensure!(file.len() <= Self::MAX_BYTES, Unreadable, "the file is over {} bytes", Self::MAX_BYTES);
        let lists = file.iter().filter(|&&byte| byte == b'[').count();
        ensure!(lists <= MAX_WAYPOINTS + 2, Unreadable, "there are over {MAX_WAYPOINTS} waypoints");
        // The values take up to twice their text, and a failed allocation would abort.
        let has_room = Vec::<u8>::new().try_reserve(2 * file.len()).is_ok();
        ensure!(has_room, Unreadable, "there is too little memory for a file of {} bytes", file.len());
        let fields = serde_json::from_str(&encoding_rs::UTF_8.decode(file).0);
        let fields: Fields = fields.map_err(|error| Error::Unreadable(format!("in the JSON: {error}")))?;
        let Fields { version, theorem, preperiod, period, mask, parity, depth, .. } = fields;
        ensure!(fields.format == "grundy-certificate", Unreadable, "the format is not grundy-certificate");
        ensure!(version == 1, Unreadable, "the version is {version}, not 1");

        let heaps = || fields.waypoints.iter().map(|waypoint| waypoint.heap);
        let small = heaps().chain([preperiod, period]).all(|number| number < 1 << 53);
        ensure!(small, Unreadable, "the preperiod, the period or a waypoint's heap is not below 2^53");
        ensure!(heaps().is_sorted_by(|a, b| a < b), Unreadable, "the waypoints do not ascend");
        ensure!(period > 0, Unreadable, "the period is 0");
        ensure!(parity <= Some(1), Unreadable, "the parity is not null, 0 or 1");
        if theorem == Theorem::SparseSpace {
            ensure!(mask.and(depth).is_some(), Unreadable, "sparse-space needs a mask and a depth");
            ensure!(depth <= Some(MAX_DEPTH), Unreadable, "the depth is over {MAX_DEPTH}");
        } else if theorem == Theorem::GuySmith {
            ensure!(fields.waypoints.is_empty(), Unreadable, "guy-smith takes no waypoints");
        }
        Ok(Self { rule: Rule::parse(&fields.rule)?, fields })
    }

    /// The number of segments: one from the table's end, and one from each waypoint.
    pub fn segments(&self) -> usize {
        1 + self.fields.waypoints.len()
    }

    /// The claim, in words.
    pub fn claim(&self) -> String {
        let Fields { rule, preperiod, period, .. } = &self.fields;
        format!("{rule} has least period {period} and least preperiod {preperiod}")
    }
}

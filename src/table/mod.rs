//! The table of a heap game's values. Its children add growth, periods, moves and files.

pub(crate) mod check;
pub(crate) mod expansion;
pub(crate) mod grow;
mod moves;
mod periods;
pub(crate) mod proved;
mod storage;

use std::fmt;
use std::ops::RangeBounds;
use std::sync::{Arc, OnceLock};

use crate::cells::Cells;
use crate::engine;
use crate::error::{Error, Result};
use crate::game::{Game, Heap, Seal};
use crate::games::Nondivisor;
use crate::number::natural::Natural;
use crate::number::nimber::Nimber;
use crate::period::automaton::Memo;
use crate::period::proof::Proof;
use crate::run::options::Options;
use crate::spec::Spec;
use crate::values::{Values, bounds};

const VALUE_TOO_LARGE: Error = Error::LimitExceeded { what: "the value of a heap", limit: u64::MAX };

/// The values of heaps 0, 1, 2, … of a game whose every move leaves smaller heaps.
///
/// A built-in game runs on its tuned engine, and any other on the generic one. The values take one, two or four
/// bytes each, as they need. After an error, a cancellation or a panic in your game, the table holds a correct
/// prefix and can grow on.
///
/// ```
/// use grundy::{GrundyTable, Nimber, Octal, Options};
///
/// let mut table = GrundyTable::new("Kayles".parse::<Octal>()?, 20)?;
/// assert_eq!(table.get(11), Some(Nimber(6)));
/// assert_eq!(table.winning_move(&[1, 11])?.unwrap().to, [3, 7]);
///
/// assert!(table.grow_until_periodic(1_000_000, &Options::new())?);
/// assert_eq!(table.proved_period().unwrap().period(), 12);
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct GrundyTable<G> {
    game: G,
    pub(crate) spec: Option<Spec>,
    /// Shared with the proofs that were handed out.
    pub(crate) cells: Arc<Cells>,
    /// Taken out during growth, so that a failure or a panic drops it.
    engine: Option<grow::EngineState>,
    /// The search for a proof at the present length.
    proof: OnceLock<Option<Proof>>,
    verdict: Memo,
    pub(crate) autosave: Option<storage::Autosave>,
}

impl<G: Game<Position: Heap>> GrundyTable<G> {
    /// The values of heaps `0..len`, computed with the default [`Options`].
    ///
    /// # Errors
    /// As for [`grow`](Self::grow).
    pub fn new(game: G, len: u64) -> Result<Self> {
        let mut table = Self::empty(game);
        table.grow(len, &Options::new())?;
        Ok(table)
    }

    /// A table with no values yet.
    pub fn empty(game: G) -> Self {
        let spec = game.spec(Seal);
        let cells = engine::cells_for(spec.as_ref());
        Self::from_parts(game, spec, Arc::new(cells))
    }
}

impl<G> GrundyTable<G> {
    fn from_parts(game: G, spec: Option<Spec>, cells: Arc<Cells>) -> Self {
        Self {
            game,
            spec,
            cells,
            engine: None,
            proof: OnceLock::new(),
            verdict: Memo::default(),
            autosave: None,
        }
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The number of heaps whose values are held.
    pub fn len(&self) -> u64 {
        self.cells.len() as u64
    }

    /// Whether no value is held.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value of a heap, or `None` beyond the table.
    #[inline]
    pub fn get(&self, heap: u64) -> Option<Nimber> {
        (heap < self.len()).then(|| Nimber(self.cells.get(heap as usize).into()))
    }

    /// The value of any heap that the table can vouch for: one that it holds, any through a proved period, and one
    /// with a closed form. For [`Nondivisor`] those are the odd heaps and the powers of two.
    ///
    /// ```
    /// use grundy::{GrundyTable, Nimber, Nondivisor, Octal};
    ///
    /// assert_eq!(GrundyTable::new("Kayles".parse::<Octal>()?, 200)?.value(1_000_000_000_000)?, Nimber(1));
    /// assert_eq!(GrundyTable::empty(Nondivisor).value(1_000_001)?, Nimber(500_000));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::BeyondTable`] for any other heap, and [`Error::LimitExceeded`] for a value beyond `u64`.
    pub fn value(&self, heap: u64) -> Result<Nimber> {
        match self.get(heap).or_else(|| self.proof()?.shape.value(&self.cells, heap).map(Nimber)) {
            Some(value) => Ok(value),
            None => self.value_of_any(&heap.into())?.to_u64().map(Nimber).ok_or(VALUE_TOO_LARGE),
        }
    }

    /// All the values held, from heap 0.
    pub fn values(&self) -> Values<'_> {
        Values::new(&self.cells, None, self.spec.as_ref(), (0, self.len().into()))
    }

    /// The values of a range of heaps. It may go beyond the table if the table proves a period. An open range ends
    /// with the table.
    ///
    /// # Errors
    /// [`Error::BeyondTable`] if the range goes beyond the table and no period is proved, and
    /// [`Error::LimitExceeded`] if it reaches a heap whose value is beyond `u64`.
    pub fn values_in(&self, heaps: impl RangeBounds<u64>) -> Result<Values<'_>> {
        let (start, end) = bounds(heaps, self.len().into());
        let proof = if start < end { self.proof_to_reach((end - 1) as u64)? } else { None };
        if proof.is_some_and(|proof| end > proof.shape.first_overflow(&self.cells)) {
            return Err(VALUE_TOO_LARGE);
        }
        Ok(Values::new(&self.cells, proof.map(|proof| proof.shape), self.spec.as_ref(), (start, end)))
    }

    /// The heap, if it is in the table.
    fn held(&self, heap: &Natural) -> Option<u64> {
        heap.to_u64().filter(|&heap| heap < self.len())
    }

    fn value_of_any(&self, heap: &Natural) -> Result<Natural> {
        let closed_form = || match self.spec {
            Some(Spec::Nondivisor) => Nondivisor::closed_form(&heap.0).map(Natural),
            _ => None,
        };
        let held = self.held(heap).map(|heap| u64::from(self.cells.get(heap as usize)).into());
        held.or_else(|| Some(self.proved()?.value(heap)))
            .or_else(closed_form)
            .ok_or_else(|| self.beyond(heap))
    }

    fn beyond(&self, heap: &Natural) -> Error {
        let heap = heap.to_u64().unwrap_or(u64::MAX);
        let beyond_set = self.spec.as_ref().and_then(|spec| spec.admit(heap).err());
        beyond_set.unwrap_or(Error::BeyondTable { heap, len: self.len() })
    }

    /// The memory that the values and the engine hold.
    fn bytes(&self) -> u64 {
        self.cells.bytes() as u64 + self.engine.as_ref().map_or(0, |state| state.bytes)
    }

    /// `None` if the heap is in the table.
    fn proof_to_reach(&self, heap: u64) -> Result<Option<Proof>> {
        if heap < self.len() {
            return Ok(None);
        }
        self.proof().map(Some).ok_or_else(|| self.beyond(&heap.into()))
    }
}

/// A clone shares the values until either table grows. It does not save to the original's checkpoint.
impl<G: Clone> Clone for GrundyTable<G> {
    fn clone(&self) -> Self {
        Self::from_parts(self.game.clone(), self.spec.clone(), self.cells.clone())
    }
}

impl<G: fmt::Debug> fmt::Debug for GrundyTable<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("GrundyTable")
            .field("game", &self.game)
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}

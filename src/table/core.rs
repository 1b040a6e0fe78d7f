//! A table without its game. It is not generic, so it is compiled once.

use std::sync::OnceLock;

use super::autosave::Autosave;
use crate::engine::state::EngineState;
use crate::period::automaton::Memo;
use crate::period::theorem::Proof;
use crate::replay::store::Store;
use crate::replay::tuning::Tuning;
use crate::spec::Spec;

pub(crate) struct Core {
    /// `None` for a caller's game.
    pub(super) spec: Option<Spec>,
    /// Shared with the proofs that were handed out.
    pub(crate) store: Store,
    /// Taken out during growth, so that a failure or a panic drops it.
    pub(super) engine: Option<EngineState>,
    /// The search for a proof at the present length.
    pub(super) proof: OnceLock<Option<Proof>>,
    pub(super) verdict: Memo,
    pub(super) autosave: Option<Autosave>,
    pub(super) tuning: Tuning,
}

impl Core {
    pub(super) fn new(spec: Option<Spec>, store: Store) -> Self {
        let (proof, verdict, tuning) = (OnceLock::new(), Memo::default(), Tuning::default());
        Self { spec, store, engine: None, proof, verdict, autosave: None, tuning }
    }

    pub(super) fn len(&self) -> u64 {
        self.store.len() as u64
    }

    /// The memory that the values and the engine hold.
    pub(super) fn bytes(&self) -> u64 {
        self.store.bytes() as u64 + self.engine.as_ref().map_or(0, |state| state.bytes)
    }

    /// Takes other values, or the same ones in another form.
    pub(super) fn replace_store(&mut self, store: Store) {
        (self.store, self.engine, self.proof) = (store, None, OnceLock::new());
    }
}

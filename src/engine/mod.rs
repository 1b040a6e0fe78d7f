//! The engines, and the choice among them. `docs/algorithms.md` has each one's idea, proof and cost.
//!
//! An engine appends values to the cells and stores none that it has not verified. All its state can be rebuilt
//! from the cells, so it may be dropped at any time.

mod arithmetic;
mod by_value;
pub(crate) mod codes;
pub(crate) mod generic;
pub(crate) mod job;
pub(crate) mod kernels;
pub(crate) mod lattice;
pub(crate) mod sets;
pub(crate) mod state;
#[cfg(test)]
pub(crate) mod tests;

use std::sync::Arc;

use crate::cells::Cells;
use crate::spec::{Set, Spec};
use arithmetic::{nondivisor, nontotient};
use codes::{conditional, partitions, sparse_space};
use job::Engine;
use sets::{layers, primes, runs, seeded, word};

/// The best engine for a rule.
pub(crate) fn select(spec: &Spec) -> Box<dyn Engine> {
    let finite = |members: &Arc<[u64]>| select(&Spec::Subtraction(Set::Finite(members.clone())));
    match spec {
        Spec::Code(code) if sparse_space::suits(code) => Box::new(sparse_space::SparseSpace::new(code)),
        Spec::Code(code) => Box::new(partitions::Partitions::new(code)),
        Spec::Subtraction(Set::Finite(members)) if word::suits(members) => Box::new(word::Word::new(members)),
        Spec::Subtraction(Set::Finite(members)) if runs::suits(members) => {
            Box::new(runs::Runs::of(members, &[]))
        }
        Spec::Subtraction(Set::Start(members, _)) => finite(members),
        Spec::Subtraction(Set::Primes) => Box::new(primes::Primes::new()),
        Spec::Subtraction(set) => Box::new(layers::Layers::new(set.members())),
        Spec::Seeded(set) if !word::suits(&set.members) && runs::suits(&set.members) => {
            Box::new(runs::Runs::of(&set.members, &set.seed))
        }
        Spec::Seeded(set) => Box::new(seeded::Seeded::new(set, finite(&set.members))),
        Spec::Residues(codes) if spec.most_parts() > 2 => Box::new(partitions::Partitions::by_residue(codes)),
        Spec::Residues(codes) => Box::new(conditional::Conditional::new(codes, None)),
        Spec::Splits(_, condition) => {
            Box::new(conditional::Conditional::new(spec.codes(), Some(condition.clone())))
        }
        Spec::ByValue(rule) => Box::new(by_value::ByValue::new(rule)),
        Spec::Sequence(sequence) => Box::new(layers::Layers::new(sequence.0())),
        Spec::AllBut(excluded) => Box::new(runs::Runs::all_but(excluded)),
        Spec::Nondivisor => Box::new(nondivisor::Nondivisor::default()),
        Spec::Nontotient => Box::new(nontotient::Nontotient),
    }
}

/// Empty cells in the layout that suits a rule.
pub(crate) fn cells_for(spec: Option<&Spec>) -> Cells {
    if matches!(spec, Some(Spec::Nondivisor)) { Cells::even() } else { Cells::default() }
}

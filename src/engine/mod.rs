//! The engines, and the choice among them. `docs/algorithms.md` has each one's idea, proof and cost.
//!
//! An engine appends values to the cells and stores none that it has not verified. All its state can be rebuilt
//! from the cells, so it may be dropped at any time.

mod audit;
mod by_value;
mod conditional;
pub(crate) mod generic;
mod job;
mod kernels;
pub(crate) mod layers;
pub(crate) mod lines;
pub(crate) mod moves;
mod nondivisor;
mod nontotient;
mod partitions;
mod primes;
mod runs;
mod seeded;
mod sparse_space;
mod spine;
pub(crate) mod stream;
#[cfg(test)]
pub(crate) mod tests;
mod window;

use crate::cells::Cells;
use crate::error::Result;
use crate::spec::{Set, Spec};
pub(crate) use job::Job;

pub(crate) trait Engine: Send + Sync {
    /// Appends values until there are `len`. The cells have room for them.
    fn grow(&mut self, cells: &mut Cells, len: usize, job: &mut Job<'_>) -> Result<()>;

    /// A lower bound on the bits that each heap of a table of `len` heaps takes, its cell included.
    fn bits_per_heap(&self, _len: u64) -> u32 {
        8
    }

    #[cfg(test)]
    fn name(&self) -> &'static str {
        std::any::type_name::<Self>()
    }
}

/// The best engine for a rule.
pub(crate) fn select(spec: &Spec) -> Box<dyn Engine> {
    match spec {
        Spec::Code(code) if sparse_space::suits(code) => Box::new(sparse_space::SparseSpace::new(code)),
        Spec::Code(code) => Box::new(partitions::Partitions::new(code)),
        Spec::Subtraction(Set::Finite(members)) if window::suits(members) => {
            Box::new(window::Window::new(members))
        }
        Spec::Subtraction(Set::Finite(members)) if runs::suits(members) => {
            Box::new(runs::Runs::of(members, &[]))
        }
        Spec::Subtraction(Set::Start(members, _)) => select(&Spec::Subtraction(Set::Finite(members.clone()))),
        Spec::Subtraction(Set::Primes) => Box::new(primes::Primes::new()),
        Spec::Subtraction(set) => Box::new(layers::Layers::new(set.members())),
        Spec::Seeded(set) if !window::suits(&set.members) && runs::suits(&set.members) => {
            Box::new(runs::Runs::of(&set.members, &set.seed))
        }
        Spec::Seeded(set) => Box::new(seeded::Seeded::new(set)),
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

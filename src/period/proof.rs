//! The choice of a theorem that turns finitely many values into a period for ever.
//! `docs/proofs.md` has the arguments.

use super::automaton::{self, Memo, Verdict};
use super::guy_smith::Hypotheses;
use super::search::repeating_end;
use super::theorem::{Proof, Theorem};
use super::{Shape, all_but, growth, observed};
use crate::cells::{Cells, with_cells};
use crate::spec::{Code, Spec};

/// Whether some theorem covers the game.
pub(crate) fn is_provable(spec: &Spec) -> bool {
    theorems(spec).next().is_some()
}

/// Those that cover the game.
pub(crate) fn theorems(spec: &Spec) -> impl Iterator<Item = Theorem> {
    let plain = Hypotheses::of(spec).map(Hypotheses::theorem);
    let is_sparse = matches!(spec, Spec::Code(code) if code.repeating.is_empty() && code.most_parts() == 2);
    let others = [
        (is_sparse, Theorem::SparseSpace),
        (matches!(spec, Spec::AllBut(_)), Theorem::AllBut),
        (rising_code(spec).is_some(), Theorem::Automaton),
    ];
    plain.into_iter().chain(others.into_iter().filter_map(|(applies, theorem)| applies.then_some(theorem)))
}

/// The code, if it may have a saltus that the automaton can decide.
fn rising_code(spec: &Spec) -> Option<&Code> {
    let Spec::Code(code) = spec else { return None };
    (automaton::applies(code) && growth::may_have_saltus(Some(spec))).then_some(code)
}

/// The arithmetic period that the values show, and what the automaton makes of it.
pub(crate) fn judged(spec: &Spec, cells: &Cells, memo: &Memo) -> Option<(Shape, Verdict)> {
    let code = rising_code(spec)?;
    let shape = observed::arithmetic_in(cells)?;
    Some((shape, memo.verdict(code, cells, shape)))
}

/// The proof that a table would have of a plain period, once it was long enough.
pub(crate) fn of_shape(spec: &Spec, shape: Shape) -> Option<Proof> {
    Some(Hypotheses::of(spec)?.proof(shape))
}

/// The period of any terms that the options' terms decide, such as the classes of a misère quotient.
pub(crate) fn of_terms(spec: &Spec, terms: &[u32]) -> Option<Proof> {
    Hypotheses::of(spec)?.prove(terms.len(), |heap| terms[heap])
}

/// The period of the values.
pub(crate) fn of_values(spec: &Spec, cells: &Cells, memo: &Memo) -> Option<Proof> {
    match spec {
        Spec::AllBut(excluded) => {
            all_but::prove(excluded.last().copied().unwrap_or(0).try_into().ok()?, cells)
        }
        _ => {
            let plain = |hypotheses: Hypotheses| with_cells!(cells, value_of => hypotheses.prove(cells.len(), value_of));
            Hypotheses::of(spec).and_then(plain).or_else(|| {
                let (shape, verdict) = judged(spec, cells, memo)?;
                let heaps = observed::heaps_to_show(shape);
                (verdict == Verdict::Holds).then_some(Proof { shape, theorem: Theorem::Automaton, heaps })
            })
        }
    }
}

/// The period of wins and losses. `values` gives the proof for the values, if there is one.
pub(crate) fn of_outcomes(
    spec: &Spec,
    cells: &Cells,
    values: &mut dyn FnMut() -> Option<Proof>,
) -> Option<Proof> {
    // Without splits, outcomes follow from outcomes alone, and may repeat long before the values do.
    if let Some(hypotheses) = Hypotheses::of(spec).filter(|hypotheses| hypotheses.most_parts == 1) {
        return with_cells!(cells, value_of => hypotheses.prove(cells.len(), |heap| value_of(heap) == 0));
    }
    let (proof, loses) = (values()?, |heap: usize| cells.get(heap) == 0);
    let Shape { preperiod, period, saltus } = proof.shape;
    // With a saltus, no value after the first cycle is 0.
    let (start, cycle) = if saltus > 0 { (preperiod + period, 1) } else { (preperiod, period) };
    let outcome = |heap: usize| {
        if heap < start { loses(heap) } else { saltus == 0 && loses(start + (heap - start) % cycle) }
    };
    repeating_end(start + 2 * cycle, cycle, outcome).map(|shape| Proof { shape, ..proof })
}

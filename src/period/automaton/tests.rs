//! The automaton against long tables, on guesses from short ones.

use std::cell::RefCell;

use super::*;
use crate::engine::job::Job;
use crate::engine::select;
use crate::engine::tests::check;
use crate::game::spec_of;
use crate::games::Ruleset;
use crate::period::observed;
use crate::run::budget::Budget;
use crate::run::workers::Workers;
use crate::spec::Spec;

/// Straight from the engine, which knows no period.
fn table(code: &Code, len: usize) -> Cells {
    let (mut cells, mut budget, mut workers) = (Cells::default(), Budget::default(), Workers::new(1));
    let mut watcher = |_: usize, _: &Cells| Ok(());
    let job = &mut Job::new(&mut budget, &mut workers, &mut watcher);
    select(&Spec::Code(code.clone())).grow(&mut cells, len, job).unwrap();
    cells
}

fn code(rule: &str) -> Option<Code> {
    match spec_of(&rule.parse::<Ruleset>().unwrap()) {
        Some(Spec::Code(code)) => Some(code),
        _ => None,
    }
}

/// What tables of up to 120 heaps show, and for each period the rise at the end of the shortest ones.
fn guesses(cells: &Cells) -> FxHashSet<Shape> {
    let term = |heap: usize| u64::from(cells.get(heap));
    let rash = [(0, 1), (1, 2), (2, 3), (3, 4)].into_iter().filter_map(|(preperiod, period)| {
        let saltus = term(preperiod + period).checked_sub(term(preperiod)).filter(|&saltus| saltus > 0)?;
        Some(Shape { preperiod, period, saltus })
    });
    (3..=120).filter_map(|len| observed::arithmetic(len, term)).chain(rash).collect()
}

#[test]
fn what_it_proves_holds_in_a_long_table_and_what_it_refutes_fails_there() {
    const LONG: usize = 700;
    let rules = "[04]\\.[0-9A-F]{0,2}[89A-F][0-9A-F]?|[048]\\.[0-7]{0,2}\\[[0-7]{1,3}\\]|0\\.[0-9A-F]?\\[[0-9A-F]{1,2}\\]|0\\.[1-7][G-V]";
    let wanted = [
        ("odd saltus", 100),
        ("repeating", 100),
        ("three parts", 100),
        ("four parts", 10),
        ("fails late", 20),
    ];
    let (counts, tried) = (RefCell::new([0; 3]), RefCell::new(FxHashSet::default()));
    check(2_500, &wanted, rules, |rule| {
        let Some(code) = code(&rule).filter(|code| tried.borrow_mut().insert(code.clone())) else {
            return Vec::new();
        };
        let (short, long) = (table(&code, 120), std::cell::LazyCell::new(|| table(&code, LONG)));
        let mut events = Vec::new();
        for shape in guesses(&short) {
            let failure = |cells: &Cells| {
                (0..cells.len()).find(|&heap| shape.value(cells, heap as u64) != Some(cells.get(heap).into()))
            };
            let first = shape.preperiod + shape.period;
            let (known, failure) = (
                short.prefix(first, &mut Budget::default()).unwrap(),
                failure(&short).or_else(|| failure(&long)),
            );
            match decide(&code, &known, shape, Work(AUTOMATON_STEPS / 128)) {
                Verdict::Holds => {
                    assert_eq!(failure, None, "{rule} {shape:?}");
                    counts.borrow_mut()[0] += 1;
                    events.extend((shape.saltus % 2 == 1 && shape.saltus > 1).then_some("odd saltus"));
                    events.extend((!code.repeating.is_empty()).then_some("repeating"));
                    events.push(["", "", "", "three parts", "four parts"][code.most_parts()]);
                }
                Verdict::FailsBy(heap) => {
                    assert!(failure.is_some_and(|failure| failure as u64 <= heap), "{rule} {shape:?} {heap}");
                    counts.borrow_mut()[1] += 1;
                    events.extend((failure > Some(2 * first.max(8))).then_some("fails late"));
                }
                Verdict::GaveUp => counts.borrow_mut()[2] += 1,
            }
        }
        events
    });
    let [proved, refuted, open] = counts.into_inner();
    assert!(
        proved > 2_000 && refuted > 3_000 && open < proved / 10,
        "{proved} proved, {refuted} refuted, {open} open"
    );
}

#[test]
fn with_less_work_it_gives_up_and_never_changes_its_verdict() {
    for (rule, preperiod, period, saltus, holds) in
        [("0.209", 1, 9, 3, true), ("0.3F", 0, 3, 1, false), ("4.[3]", 1, 4, 4, true)]
    {
        let (code, shape) = (code(rule).unwrap(), Shape { preperiod, period, saltus });
        let verdict = |steps: usize| decide(&code, &table(&code, 10), shape, Work(steps));
        let mut verdicts: Vec<Verdict> = (0..26).map(|doublings| verdict(1 << doublings)).collect();
        verdicts.dedup();
        assert_eq!(
            (verdicts.len(), verdicts[0], verdicts[1] == Verdict::Holds),
            (2, Verdict::GaveUp, holds),
            "{rule}"
        );
    }
}

#[test]
fn values_beyond_its_templates_make_it_give_up() {
    let code = code("4.[3]").unwrap();
    let shape = Shape { preperiod: 1, period: 4, saltus: 1 << 15 };
    assert_eq!(decide(&code, &table(&code, 5), shape, Work(AUTOMATON_STEPS)), Verdict::GaveUp);
}

//! The search itself, on an explicit stack. `docs/proofs.md` has the argument.
//!
//! A position has the value k just if no option has it, and the position has no smaller one. So each question is answered
//! by looking for options of one *target* value after another.
//!
//! ```text
//! to ask whether a position has the value k, or what its value is:
//!     list its options, and look each up                                              (enter)
//!     for each target: k if it is given, and then each value from 0 that is not ruled out:
//!         order the options that may still have it, the cheapest first                (plan)
//!         ask each of them in turn, until one has it                                  (advance)
//!         if none has it, no larger value is possible
//! ```

use std::hash::Hash;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::known::{Known, LARGEST_VALUE, Question, SMALL_VALUES};
use super::listing::{Choice, Choices, Listing, Rules};
use super::memory::{Memory, Part};
use crate::error::{Error, Result};
use crate::number::mex::mex;
use crate::play::cycle::CycleCheck;
use crate::run::budget::Budget;

/// The positions that are listed in one turn. Between turns, a line looks at the clock and at the other threads' results.
const POSITIONS_PER_TURN: u64 = 64;

/// The first positions of a line, which it looks up between turns. More would make each turn of a very long line slow.
const WATCHED: usize = 64;

/// Some positions, each with its key, and a nim-heap.
#[derive(Clone)]
pub(crate) struct Sum<P> {
    pub(crate) parts: Vec<(P, u128)>,
    pub(crate) nimber: u32,
}

/// What a line works with during a turn.
pub(super) struct Context<'a, P> {
    pub(super) rules: &'a dyn Rules<P>,
    pub(super) memory: Memory<'a, P>,
    /// Marks of the positions that some thread is searching. Empty on one thread.
    pub(super) busy: &'a [AtomicU64],
}

impl<P> Context<'_, P> {
    /// The place for a part's mark, and the mark.
    #[inline]
    fn mark(&self, part: &Part<P>) -> Option<(&AtomicU64, u64)> {
        let mark = (part.key as u64 ^ (part.key >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Some((self.busy.get((mark >> 48) as usize & self.busy.len().wrapping_sub(1))?, mark))
    }
}

/// A position on the line of play.
struct Frame<P> {
    part: Part<P>,
    /// Where the position before it holds this part.
    place: usize,
    class: Option<u128>,
    question: Question,
    /// What each option is asked now. It is `Value` once all small values are ruled out.
    target: Question,
    /// A value that no option has, or `u32::MAX`.
    ceiling: u32,
    /// Its options start at `first`. Those from `next` to `open` may still have the target.
    first: usize,
    next: usize,
    open: usize,
    first_part: usize,
    searched_before: u64,
}

/// One thread's search for the answer to a question about a sum.
pub(super) struct Line<P> {
    root: Choice,
    question: Question,
    frames: Vec<Frame<P>>,
    choices: Choices<P>,
    budget: Budget,
    /// The positions that were listed.
    pub(super) searched: u64,
    cycles: CycleCheck,
}

impl<P: Clone + Eq + Hash> Line<P> {
    pub(super) fn new(sum: Sum<P>, question: Question, rules: &dyn Rules<P>, mut budget: Budget) -> Self {
        let part = |(position, key)| Part { position, key, known: Known::default(), difficulty: f32::NAN };
        let mut parts: Vec<Part<P>> = sum.parts.into_iter().map(part).collect();
        let mut root = Choice { first: 0, len: parts.len() as u32, nimber: sum.nimber, cost: 0.0 };
        root.arrange(&mut parts, rules);
        budget.count(parts.capacity() * size_of::<Part<P>>());
        let choices = Choices { options: Vec::new(), parts };
        Self {
            root,
            question,
            frames: Vec::new(),
            choices,
            budget,
            searched: 0,
            cycles: CycleCheck::default(),
        }
    }

    /// The answer, if it needs no more search: the sum's value, or `None` if it was only found not to be the one asked about.
    pub(super) fn answer(&mut self, context: &Context<'_, P>) -> Option<Option<u32>> {
        self.root.recall(&mut self.choices.parts, &context.memory);
        match self.root.next(self.question) {
            None => Some(Some(self.root.nimber)),
            Some((place, question)) => self.choices.parts[place].known.answers(question).then_some(None),
        }
    }

    /// Searches for a while. Returns the answer, as above, once there is one.
    pub(super) fn turn(&mut self, context: &mut Context<'_, P>) -> Result<Option<Option<u32>>> {
        if !context.busy.is_empty() {
            self.drop_answered(context)?;
        }
        let end = self.searched + POSITIONS_PER_TURN;
        while self.searched < end {
            if !self.frames.is_empty() {
                self.advance(context)?;
            } else if let Some(answer) = self.answer(context) {
                return Ok(Some(answer));
            } else if let Some((place, question)) = self.root.next(self.question) {
                self.enter(place, question, context)?;
            }
        }
        Ok(None)
    }

    /// The budget, without the line's own memory.
    pub(super) fn into_budget(mut self) -> Budget {
        let Choices { options, parts } = &self.choices;
        self.budget.release(
            self.frames.capacity() * size_of::<Frame<P>>() + options.capacity() * size_of::<Choice>(),
        );
        self.budget.release(parts.capacity() * size_of::<Part<P>>());
        self.budget
    }

    /// Gives up the positions whose questions another thread has answered, and all that was searched for their sake.
    fn drop_answered(&mut self, context: &mut Context<'_, P>) -> Result<()> {
        let is_answered = |frame: &mut Frame<P>| {
            let known = context.memory.recall(&mut frame.part.clone());
            known.answers(frame.question).then(|| frame.part.known = known).is_some()
        };
        let depth = self.frames.iter_mut().take(WATCHED).position(is_answered);
        while self.frames.len() > depth.unwrap_or(usize::MAX) {
            self.pop(context)?;
        }
        Ok(())
    }

    /// Asks about a part: by its options as far as they are known, then by its class, and else by putting it on the line.
    fn enter(&mut self, place: usize, question: Question, context: &mut Context<'_, P>) -> Result<()> {
        let (first, first_part) = (self.choices.options.len(), self.choices.parts.len());
        let (mut part, mut class) = (self.choices.parts[place].clone(), None);
        let Context { rules, memory, .. } = context;
        part.known = Listing::run(*rules, (&part, question), &mut self.choices, memory, &mut self.budget)?;
        if !part.known.answers(question) {
            class = rules.class(&part.position);
            part.known = part.known.and(class.map(|class| memory.recall_class(class)).unwrap_or_default());
        }
        let (target, ceiling, next, open, searched_before) =
            (question, u32::MAX, first, first, self.searched);
        let frame = Frame {
            part,
            place,
            class,
            question,
            target,
            ceiling,
            first,
            next,
            open,
            first_part,
            searched_before,
        };
        self.searched += 1;
        if frame.part.known.answers(question) {
            return self.leave(frame, context);
        }
        context.mark(&frame.part).inspect(|(slot, mark)| slot.store(*mark, Relaxed));
        self.budget.reserve_more(&mut self.frames, 1)?;
        self.frames.push(frame);
        self.plan(context, false);
        self.cycles.check(self.frames.iter().map(|frame| &frame.part.position))
    }

    /// Takes the last position off the line.
    fn pop(&mut self, context: &mut Context<'_, P>) -> Result<()> {
        let frame = self.frames.pop().expect("the line has a position");
        context.mark(&frame.part).inspect(|(slot, _)| slot.store(0, Relaxed));
        self.leave(frame, context)
    }

    /// Keeps what is known of a position, and hands it to the one before.
    #[inline]
    fn leave(&mut self, frame: Frame<P>, context: &mut Context<'_, P>) -> Result<()> {
        self.choices.options.truncate(frame.first);
        self.choices.parts.truncate(frame.first_part);
        self.choices.parts[frame.place].known = frame.part.known;
        context.memory.record(
            frame.part,
            frame.class,
            self.searched - frame.searched_before,
            &mut self.budget,
        )
    }

    /// Chooses the last position's next target, and puts the options that may have it first, in the order of their cost.
    fn plan(&mut self, context: &Context<'_, P>, is_stale: bool) {
        let (frame, parts) =
            (self.frames.last_mut().expect("the line has a position"), &mut self.choices.parts);
        let options = &mut self.choices.options[frame.first..];
        frame.target = match frame.question {
            Question::Is(_) if frame.ceiling == u32::MAX => frame.question,
            _ => Question::about(frame.part.known.floor()),
        };
        let mut open = 0;
        for index in 0..options.len() {
            let choice = &mut options[index];
            if is_stale {
                choice.recall(parts, &context.memory);
            }
            if choice
                .next(frame.target)
                .is_some_and(|(place, question)| !parts[place].known.answers(question))
            {
                choice.arrange(parts, context.rules);
                choice.cost *= choice.handicap(frame.target, parts);
                options.swap(open, index);
                open += 1;
            } else if choice.len == 0 {
                frame.part.known = frame.part.known.without(choice.nimber);
                if frame.part.known.answers(frame.target) {
                    break;
                }
            }
        }
        options[..open]
            .sort_unstable_by_key(|choice| u64::from(choice.cost.to_bits()) << 32 | u64::from(choice.first));
        (frame.next, frame.open) = (frame.first, frame.first + open);
    }

    /// Works on the last position until it is answered, or until one of its options must be searched.
    fn advance(&mut self, context: &mut Context<'_, P>) -> Result<()> {
        loop {
            let (frame, parts) =
                (self.frames.last_mut().expect("the line has a position"), &mut self.choices.parts);
            if frame.next == frame.open || frame.part.known.answers(frame.target) {
                frame.conclude_target(&self.choices.options[frame.first..])?;
                if frame.part.known.answers(frame.question) {
                    return self.pop(context);
                }
                self.plan(context, true);
                continue;
            }
            let choice = &mut self.choices.options[frame.next];
            let Some((place, question)) = choice.next(frame.target) else {
                frame.part.known = frame.part.known.without(choice.nimber);
                frame.next += 1;
                continue;
            };
            let part = &mut parts[place];
            if part.known.answers(question) || context.memory.recall(part).answers(question) {
                match part.known.value() {
                    Some(value) => (choice.nimber, choice.len) = (choice.nimber ^ value, choice.len - 1),
                    None => frame.next += 1,
                }
            } else if choice.cost.is_finite()
                && context.mark(part).is_some_and(|(slot, mark)| slot.load(Relaxed) == mark)
            {
                choice.cost = f32::INFINITY;
                self.choices.options[frame.next..frame.open].rotate_left(1);
            } else {
                return self.enter(place, question, context);
            }
        }
    }
}

impl<P> Frame<P> {
    /// Draws the conclusion, once an option has the target or none can.
    fn conclude_target(&mut self, options: &[Choice]) -> Result<()> {
        let known = self.part.known;
        match self.target {
            _ if known.answers(self.target) => {}
            Question::Is(value) => self.ceiling = value,
            Question::Value => {
                let values = (0..SMALL_VALUES).chain(options.iter().map(|choice| choice.nimber));
                self.ceiling = mex(values.map(u64::from)).0 as u32;
                if self.ceiling > LARGEST_VALUE {
                    return Err(Error::limit("a value in a search", LARGEST_VALUE.into()));
                }
            }
        }
        if known.value().is_none() && (self.target == Question::Value || known.floor() == self.ceiling) {
            self.part.known = Known::exactly(self.ceiling);
        }
        Ok(())
    }
}

//! The genera of heaps, through canonical forms. The genera of its parts do not decide that of a sum, but their forms do.
//!
//! A form is a set of forms, its options, and is numbered after all of them.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::genus::Genus;
use super::limits::ENTRY_BYTES;
use super::listing::{each_heap_move, indices};
use crate::error::{Error, Result};
use crate::game::{Game, Heap};
use crate::limits::FORM_SUMS;
use crate::run::budget::Budget;
use crate::run::options::Options;
use crate::run::progress::Reporter;

const SUMS_PER_LOOK: usize = 1 << 10;

type Form = u32;

/// The game without a move.
const EMPTY: Form = 0;

/// The genus of each heap below some length, and whether it is tame.
///
/// ```
/// use grundy::misere::Genera;
/// use grundy::{Octal, Options};
///
/// let genera = Genera::new("Dawson's Kayles".parse::<Octal>()?, 20, &Options::new())?;
/// assert_eq!((genera.get(10).unwrap().to_string(), genera.is_tame(10)), ("3^1431".to_owned(), Some(false)));
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Genera {
    /// Each genus that occurs, with each tameness; and for each heap, its place among those.
    kinds: Vec<(Genus, bool)>,
    heaps: Vec<u32>,
}

impl Genera {
    /// Those of heaps `0..len`. For a wild game, the work grows about exponentially with the heap.
    ///
    /// # Errors
    /// - [`Error::LimitExceeded`] if it takes over 2^23 sums of forms, [`Error::OutOfMemory`] and [`Error::Cancelled`].
    /// - [`Error::MoveDoesNotShrink`], and [`Error::InvalidArgument`] for a move that is known only by its value.
    pub fn new<G: Game<Position: Heap>>(game: G, len: u64, options: &Options) -> Result<Self> {
        let (genera, ending) = Self::as_far_as_possible(game, len, options);
        ending.map(|()| genera)
    }

    /// The same, but the genera that were found are kept whatever error ends the work.
    pub fn as_far_as_possible<G: Game<Position: Heap>>(
        game: G,
        len: u64,
        options: &Options,
    ) -> (Self, Result<()>) {
        let (budget, reporter) = (Budget::new(options.memory_limit, 0), Reporter::new(options, Some(len)));
        let mut forms = Forms {
            budget,
            reporter,
            heaps: Vec::new(),
            known: Known::default(),
            sums: FxHashMap::default(),
        };
        let ending = forms.add_heaps(&game, len);
        let Forms { mut heaps, known, .. } = forms;
        heaps.iter_mut().for_each(|heap| *heap = known.forms[*heap as usize].1);
        (Self { kinds: known.kinds, heaps }, ending)
    }

    /// The genus of a heap, or `None` beyond the length.
    pub fn get(&self, heap: u64) -> Option<&Genus> {
        self.kind(heap).map(|(genus, _)| genus)
    }

    /// Whether a heap is tame: every position of its canonical form has the normal and the misère value of some position of
    /// Nim. Any other is wild.
    pub fn is_tame(&self, heap: u64) -> Option<bool> {
        self.kind(heap).map(|&(_, is_tame)| is_tame)
    }

    /// Each heap's genus, and whether it is tame.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Genus, bool)> + Clone {
        self.heaps.iter().map(|&kind| &self.kinds[kind as usize]).map(|(genus, is_tame)| (genus, *is_tame))
    }

    fn kind(&self, heap: u64) -> Option<&(Genus, bool)> {
        Some(&self.kinds[*self.heaps.get(usize::try_from(heap).ok()?)? as usize])
    }
}

#[derive(Default)]
struct Known {
    /// Each form's options, ascending, and its place in `kinds`.
    forms: Vec<(Rc<[Form]>, u32)>,
    numbers: FxHashMap<Rc<[Form]>, Form>,
    kinds: Vec<(Genus, bool)>,
    places: FxHashMap<(Genus, bool), u32>,
}

impl Known {
    fn options(&self, form: Form) -> &[Form] {
        &self.forms[form as usize].0
    }

    /// The form that these options reverse to, if any: it has some of them, and each of the others can move to it.
    fn simpler(&self, options: &[Form]) -> Option<Form> {
        let is_lost =
            |&option: &Form| self.kinds[self.forms[option as usize].1 as usize].0.misere_value() == 0;
        self.options(*options.last()?).iter().copied().find(|&form| {
            let own = self.options(form);
            options.strip_prefix(own).is_some_and(|others| {
                others.iter().all(|&other| self.options(other).binary_search(&form).is_ok())
                    && (form != EMPTY || options.iter().any(is_lost))
            })
        })
    }

    fn add(&mut self, options: Rc<[Form]>) -> Form {
        let mut kinds: Vec<u32> = options.iter().map(|&option| self.forms[option as usize].1).collect();
        kinds.sort_unstable();
        kinds.dedup();
        let (genera, tame): (Vec<&Genus>, Vec<bool>) = kinds
            .iter()
            .map(|&kind| &self.kinds[kind as usize])
            .map(|(genus, is_tame)| (genus, *is_tame))
            .unzip();
        let genus = Genus::of(&genera);
        let is_tame = genus.is_like_nim() && !tame.contains(&false);
        let place = *self.places.entry((genus, is_tame)).or_insert_with_key(|kind| {
            self.kinds.push(kind.clone());
            self.kinds.len() as u32 - 1
        });
        self.numbers.insert(options.clone(), self.forms.len() as Form);
        self.forms.push((options, place));
        self.forms.len() as Form - 1
    }
}

struct Forms<'a> {
    budget: Budget,
    reporter: Reporter<'a>,
    /// The form of each heap so far.
    heaps: Vec<Form>,
    known: Known,
    sums: FxHashMap<(Form, Form), Form>,
}

impl Forms<'_> {
    fn add_heaps<G: Game<Position: Heap>>(&mut self, game: &G, len: u64) -> Result<()> {
        self.budget.reserve(&mut self.heaps, len.try_into().unwrap_or(usize::MAX))?;
        self.form(Vec::new())?;
        for heap in 0..len as usize {
            let (mut options, mut outcome) = (Vec::new(), self.reporter.report(heap as u64));
            each_heap_move(game, heap, |parts| {
                outcome.is_ok() && {
                    let sum = indices(parts).try_fold(EMPTY, |sum, part| self.sum(sum, self.heaps[part]));
                    outcome = sum.map(|sum| options.push(sum));
                    outcome.is_ok()
                }
            })?;
            let form = outcome.and_then(|()| self.form(options))?;
            self.heaps.push(form);
        }
        Ok(())
    }

    /// The canonical form with these options.
    fn form(&mut self, mut options: Vec<Form>) -> Result<Form> {
        options.sort_unstable();
        options.dedup();
        if let Some(form) =
            self.known.simpler(&options).or_else(|| self.known.numbers.get(&options[..]).copied())
        {
            return Ok(form);
        }
        self.budget.charge((3 * ENTRY_BYTES + size_of_val(&options[..])) as u128)?;
        Ok(self.known.add(options.into()))
    }

    /// The sum if it is known, and else the pair to work it out for.
    #[inline]
    fn known_sum(&self, left: Form, right: Form) -> Result<Form, (Form, Form)> {
        match (left.min(right), left.max(right)) {
            (EMPTY, other) => Ok(other),
            pair => self.sums.get(&pair).copied().ok_or(pair),
        }
    }

    /// On an explicit stack, since a form is as deep as its heap is large. Each frame has the sum's options so far.
    fn sum(&mut self, left: Form, right: Form) -> Result<Form> {
        let mut stack = match self.known_sum(left, right) {
            Ok(sum) => return Ok(sum),
            Err(pair) => vec![(pair, Vec::new())],
        };
        loop {
            let ((left, right), options) = stack.last_mut().expect("the first frame returns");
            let (lefts, rights) = (self.known.options(*left), self.known.options(*right));
            let pairs =
                lefts.iter().map(|&left| (left, *right)).chain(rights.iter().map(|&right| (*left, right)));
            options.reserve_exact(lefts.len() + rights.len() - options.len());
            let mut later = pairs.skip(options.len());
            if let Err(pair) =
                later.try_for_each(|(left, right)| self.known_sum(left, right).map(|sum| options.push(sum)))
            {
                stack.push((pair, Vec::new()));
                continue;
            }
            let (pair, options) = stack.pop().expect("it was just read");
            let sum = self.form(options)?;
            self.keep(pair, sum)?;
            if stack.is_empty() {
                return Ok(sum);
            }
        }
    }

    fn keep(&mut self, pair: (Form, Form), sum: Form) -> Result<()> {
        if self.sums.len() == FORM_SUMS {
            return Err(Error::limit("the number of sums of canonical forms", FORM_SUMS as u64));
        }
        self.budget.charge(ENTRY_BYTES as u128)?;
        self.sums.insert(pair, sum);
        if self.sums.len().is_multiple_of(SUMS_PER_LOOK) {
            self.reporter.report(self.heaps.len() as u64)
        } else {
            Ok(())
        }
    }
}

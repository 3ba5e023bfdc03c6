//! From a problem to the tasks that would answer it, or straight to an answer that needs no work.

use std::sync::{Arc, OnceLock};

use num_bigint::{BigInt, BigUint};
use num_traits::{CheckedSub, One, ToPrimitive, Zero};

use super::Detour;
use super::valuation::Valuation;
use crate::arith::{Fraction, primes};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::machine::rates;
use crate::method::{Cost, Job};
use crate::model::{Coverage, Evident, Grade, Puzzle, Tally, Task};
use crate::problem::{Pieces, Problem};
use crate::weight::Weight;

#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub problem: Problem,
    /// The problem as it stands, with no identity applied.
    pub task: Task,
    valuation: Option<Valuation>,
    /// The answer goes on from the problem's number of pieces to the most that fit.
    reaches_the_most: bool,
    /// The most pieces that do fit, once a plan has found them.
    found_most: Arc<OnceLock<BigUint>>,
}

impl Question {
    pub fn new(problem: &Problem) -> Result<Self> {
        problem.validate()?;
        let mut task = Task::new(problem);
        // If the most pieces that fit are only known afterwards, zero residues would hide them.
        let is_modulo_one = task.modulus.as_ref().is_some_and(One::is_one);
        match task.grade {
            _ if problem.pieces == Pieces::Each && !task.knows_most_pieces() => task.modulus = None,
            Grade::Leading { .. } if is_modulo_one && !task.knows_most_pieces() => {
                task.modulus = Some(primes::SPARE.into())
            }
            _ => {}
        }
        let valuation =
            (!problem.weights.is_empty()).then(|| Valuation::new(&problem.weights, &mut task)).transpose()?;
        Ok(Self { problem: problem.clone(), task, valuation, reaches_the_most: false, found_most: Arc::default() })
    }

    /// Asks for every number of pieces from `low` up to the problem's own.
    pub fn starting_from(mut self, low: &BigUint) -> Result<Self> {
        match (self.task.grade, low.to_u64()) {
            // A task's number of pieces saturates, so the largest word may stand for any number.
            (Grade::Coefficients { high, .. }, Some(low)) if high < u64::MAX => {
                self.task.grade = Grade::Coefficients { low, high };
                Ok(self)
            }
            _ => Err(Error::Limit(
                "a range of so many pieces is out of reach. What would help: a smaller k; one k at a time".into(),
            )),
        }
    }

    /// Asks for every number of pieces from the problem's own, which is `max-J`, up to the most.
    pub fn up_to_the_most(self) -> Self {
        Self { reaches_the_most: true, ..self }
    }

    /// The same question modulo another number.
    pub fn modulo(&self, modulus: u64) -> Self {
        let task = self.task.with_modulus((!self.needs_lines()).then(|| modulus.into()));
        Self { problem: self.problem.clone().modulo(modulus), task, ..self.clone() }
    }

    /// The bits of one coefficient, if the task's number holds those of a polynomial in x.
    pub fn digit_bits(&self) -> Option<u64> {
        self.valuation.as_ref()?.digit_bits
    }

    /// Whether the task's exact numbers must be seen before the answer's lines are known.
    pub fn needs_lines(&self) -> bool {
        let may_end_in_zeros = self.problem.pieces == Pieces::Each && !self.task.knows_most_pieces();
        self.digit_bits().is_some() || may_end_in_zeros && self.task.may_cancel()
    }

    /// Where sums may cancel, the same question with every number among the weights made 1. Its answer has as
    /// many lines.
    pub(super) fn twin(&self) -> Option<Self> {
        let harmless = |weight: &Weight| if weight.is_variable { weight.clone() } else { 1.into() };
        let weights = self.problem.weights.iter().map(harmless).collect();
        Self::new(&Problem { weights, modulus: None, ..self.problem.clone() }).ok().filter(|_| self.task.may_cancel())
    }

    /// No number of the answer has more bits. Those of a fraction's two parts are taken together.
    pub fn answer_bits(&self) -> f64 {
        let valuation = self.valuation.as_ref().filter(|_| self.problem.modulus.is_none());
        self.simplest().answer_bits() + valuation.map_or(0.0, |valuation| valuation.added_bits(&self.task))
    }

    /// The time from one of the task's numbers to a sum of this length.
    pub fn valuing_seconds(&self, bits: f64) -> f64 {
        self.valuation.as_ref().map_or(0.0, |valuation| valuation.seconds(bits))
    }

    /// The number of pieces that one of an answer's numbers is for.
    pub fn pieces_at(&self, answer: &Tally, index: usize) -> BigUint {
        &answer.first + if self.digit_bits().is_some() { 0 } else { index }
    }

    /// The sum that one of an answer's numbers stands for.
    pub fn sum(&self, number: BigInt, pieces: &BigUint) -> Fraction {
        match &self.valuation {
            Some(valuation) => valuation.sum(&number, pieces, self.problem.modulus.as_ref()),
            None => number.into(),
        }
    }

    /// Those of all its numbers.
    pub fn sums(&self, mut answer: Tally) -> Vec<Fraction> {
        let numbers = std::mem::take(&mut answer.counts).into_iter().enumerate();
        numbers.map(|(index, number)| self.sum(number, &self.pieces_at(&answer, index))).collect()
    }

    /// The number of pieces, if the question names exactly one.
    fn single_k(&self) -> Option<&BigUint> {
        match &self.problem.pieces {
            Pieces::Exactly(k) if self.task.answer_length() == 1.0 => Some(k),
            _ => None,
        }
    }

    /// The least number of pieces that is asked for, if the question names it.
    fn least_k(&self) -> Option<BigUint> {
        let Grade::Coefficients { low, .. } = self.task.grade else { return None };
        Some(self.single_k().cloned().unwrap_or(low.into()))
    }

    /// Whether it is still open how many pieces fit, and those asked for might be nearly as many.
    pub fn may_be_near_the_most(&self) -> bool {
        /// A bound is seldom too high by more than this factor.
        const LOOSENESS: u32 = 4;
        let is_open = self.found_most.get().is_none() && !self.task.knows_most_pieces();
        is_open && self.least_k().is_some_and(|k| k * LOOSENESS > self.task.most_pieces())
    }

    /// Whether that is news: fewer fit than the bound allows.
    pub fn learn_most_pieces(&self, most: BigUint) -> bool {
        *self.found_most.get_or_init(|| most) < self.task.most_pieces()
    }

    /// A simpler task with the same count: a full board is a tiling, and a leading term is cheaper
    /// than a coefficient.
    pub fn simplified(&self) -> Option<Task> {
        let task = &self.task;
        let is_max = task.grade == Grade::MOST && task.knows_most_pieces();
        if !is_max && self.single_k().is_none() {
            return None;
        }
        let most = task.most_pieces();
        let fills_board = || {
            task.puzzle.rule.is_tiles()
                && task.puzzle.rule.areas().iter().all(|&area| &most * area == task.free_cells())
        };
        if !is_max && self.single_k() != Some(&most) {
            None
        } else if fills_board() {
            Some(Task {
                puzzle: Puzzle { coverage: Coverage::Full, ..task.puzzle.clone() },
                grade: Grade::Total,
                ..task.clone()
            })
        } else {
            (!is_max && task.knows_most_pieces()).then(|| Task { grade: Grade::MOST, ..task.clone() })
        }
    }

    pub fn simplest(&self) -> Task {
        self.simplified().unwrap_or_else(|| self.task.clone())
    }

    /// Every task that gives the answer. Those that are likely to be cheap come first, which spares the others
    /// their planning.
    pub fn detours(&self) -> Vec<Detour> {
        let (task, simplified) = (&self.task, self.simplified());
        let by_blocks = Detour::by_blocks(simplified.as_ref().unwrap_or(task));
        let from_the_top = simplified.as_ref().map(Detour::none).or_else(|| {
            let first = self.least_k()?;
            let bound = self.found_most.get().cloned().unwrap_or_else(|| task.most_pieces());
            Detour::by_highest_terms(task, &first, &bound)
        });
        [by_blocks, from_the_top, Some(Detour::none(task)), Detour::by_coefficients(task)]
            .into_iter()
            .flatten()
            .collect()
    }

    /// The answer, if it needs no work.
    pub fn shortcut(&self) -> Option<Known> {
        if self.problem.pieces.below_max().is_some_and(|fewer| fewer > self.task.most_pieces()) {
            return Some(Known { first: BigUint::ZERO, count: 0, length: 1.0, reason: "that many pieces do not fit" });
        }
        let task = self.simplest();
        let (count, reason) = if self.single_k().is_some_and(|k| *k > task.most_pieces()) {
            (0, "that many pieces do not fit")
        } else if task.free_cells().is_zero() {
            (1, "a board with no free cell has one arrangement, the empty one")
        } else if task.modulus.as_ref().is_some_and(One::is_one) {
            (0, "everything is 0 modulo 1")
        } else if self.single_k().is_some_and(Zero::is_zero) {
            (1, "there is one way to place nothing")
        } else if task.puzzle.coverage == Coverage::Full && !task.area_works_out() {
            (0, "no number of these tiles has the area of the free cells")
        } else {
            let Evident { count, reason } = task.puzzle.facts.evident(&task)?;
            (count, reason)
        };
        let first = match task.grade {
            Grade::Total => BigUint::ZERO,
            Grade::Coefficients { .. } => self.least_k().unwrap_or_default(),
            Grade::Leading { terms } => task.most_pieces().checked_sub(&(terms - 1).into()).unwrap_or_default(),
        };
        Some(Known { first, count, length: task.answer_length(), reason })
    }

    /// Turns the tally of any of this question's tasks into its answer.
    pub fn finish(&self, tally: Tally) -> Tally {
        let settled = if self.needs_lines() { tally } else { self.settle(tally) };
        settled.reduced(self.problem.modulus.as_ref())
    }

    /// Leaves just the counts that were asked for, under their numbers of pieces.
    pub(super) fn settle(&self, mut tally: Tally) -> Tally {
        match &self.problem.pieces {
            Pieces::Each if self.task.modulus.is_none() && !self.task.may_cancel() => {
                while tally.counts.pop_if(|count| count.is_zero()).is_some() {}
            }
            Pieces::BelowMax(_) if self.reaches_the_most => {}
            Pieces::BelowMax(fewer) if *fewer >= tally.counts.len().into() => tally = Tally::total(BigUint::ZERO),
            Pieces::BelowMax(_) => tally.counts.truncate(1),
            // A task's number of pieces saturates.
            Pieces::Exactly(k) if k.to_u64().is_none() && tally.first.to_u64() == Some(u64::MAX) => {
                tally.first = k.clone();
            }
            Pieces::Exactly(_) | Pieces::Max
                if tally.last().is_zero()
                    && self.simplified().is_some_and(|task| task.puzzle.coverage == Coverage::Full) =>
            {
                tally.first = self.task.most_pieces();
            }
            _ => {}
        }
        tally
    }
}

impl Problem {
    /// Whether this answer to `max-J` is for no number of pieces, since not even J fit. There is one way to
    /// place nothing, so only a modulus of 1 could leave a true count of 0 there.
    pub(crate) fn is_below_zero(&self, answer: &Tally) -> bool {
        matches!(self.pieces, Pieces::BelowMax(_))
            && *answer == Tally::total(BigUint::ZERO)
            && !self.modulus.as_ref().is_some_and(One::is_one)
    }
}

/// An answer that needs no work: the same count, `length` times.
pub(crate) struct Known {
    first: BigUint,
    count: u32,
    length: f64,
    reason: &'static str,
}

impl Known {
    pub fn is_zero(&self) -> bool {
        self.count == 0
    }
}

impl Job for Known {
    fn cost(&self) -> Cost {
        Cost { seconds: self.length * rates::KNOWN_COUNT, bytes: self.length * 32.0 }
    }

    fn describe(&self) -> String {
        self.reason.into()
    }

    fn states(&self) -> Option<f64> {
        None
    }

    fn passes_through_exact(&self) -> bool {
        true
    }

    fn run(&self, _: Context) -> Result<Tally> {
        Ok(Tally::starting_at(self.first.clone(), vec![self.count.into(); self.length as usize]))
    }
}

//! From a problem to the tasks that would answer it, or straight to an answer that needs no work.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};

use crate::arith::primes;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::machine::rates;
use crate::method::{Cost, Job};
use crate::model::{Coverage, Evident, Grade, Puzzle, Tally, Task};
use crate::problem::{Pieces, Problem};

#[derive(Clone, Debug)]
pub(crate) struct Question {
    pub problem: Problem,
    /// The problem as it stands, with no identity applied.
    pub task: Task,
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
        Ok(Self { problem: problem.clone(), task })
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

    /// The same question modulo another number.
    pub fn modulo(&self, modulus: u64) -> Self {
        Self { problem: self.problem.clone().modulo(modulus), task: self.task.with_modulus(Some(modulus.into())) }
    }

    /// The number of pieces, if the question names exactly one.
    fn single_k(&self) -> Option<&BigUint> {
        match &self.problem.pieces {
            Pieces::Exactly(k) if self.task.answer_length() == 1.0 => Some(k),
            _ => None,
        }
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
            Grade::Coefficients { low, .. } => self.single_k().cloned().unwrap_or(low.into()),
            Grade::Leading { .. } => task.most_pieces() + 1u32 - task.answer_length() as u64,
        };
        Some(Known { first, count, length: task.answer_length(), reason })
    }

    /// Turns the tally of any of this question's tasks into its answer.
    pub fn finish(&self, mut tally: Tally) -> Tally {
        match &self.problem.pieces {
            Pieces::Each if self.task.modulus.is_none() => {
                while tally.counts.pop_if(|count| count.is_zero()).is_some() {}
            }
            Pieces::BelowMax(fewer) if *fewer >= tally.counts.len().into() => tally = Tally::total(BigUint::ZERO),
            Pieces::BelowMax(_) => tally.counts.truncate(1),
            // A task's number of pieces saturates.
            Pieces::Exactly(k) if k.to_u64().is_none() && tally.first.to_u64() == Some(u64::MAX) => {
                tally.first = k.clone();
            }
            Pieces::Exactly(_) | Pieces::Max
                if tally.first.is_zero()
                    && self.simplified().is_some_and(|task| task.puzzle.coverage == Coverage::Full) =>
            {
                tally.first = self.task.most_pieces();
            }
            _ => {}
        }
        tally.reduced(self.problem.modulus.as_ref())
    }
}

/// An answer that needs no work: the same count, `length` times.
pub(crate) struct Known {
    first: BigUint,
    count: u32,
    length: f64,
    reason: &'static str,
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

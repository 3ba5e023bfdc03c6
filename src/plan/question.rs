//! From a problem to the tasks that would answer it, or straight to an answer that needs no work.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive, Zero};

use crate::arith::primes;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::machine::rates;
use crate::method::{Cost, Job};
use crate::model::{Grade, Puzzle, Tally, Task};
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
        // With holes the most pieces that fit are only known afterwards, and zero residues hide them.
        if !task.holes.is_empty() {
            match problem.pieces {
                Pieces::Each => task.modulus = None,
                Pieces::Max if task.modulus.as_ref().is_some_and(One::is_one) => {
                    task.modulus = Some(primes::SPARE.into())
                }
                _ => {}
            }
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
        let is_max = task.grade == Grade::Leading && task.holes.is_empty();
        let most = task.most_pieces();
        if !is_max && self.single_k() != Some(&most) {
            None
        } else if task.puzzle == Puzzle::Matchings && most << 1 == task.free_cells() {
            Some(Task { puzzle: Puzzle::Tilings, grade: Grade::Total, ..task.clone() })
        } else {
            (!is_max && task.holes.is_empty()).then(|| Task { grade: Grade::Leading, ..task.clone() })
        }
    }

    pub fn simplest(&self) -> Task {
        self.simplified().unwrap_or_else(|| self.task.clone())
    }

    /// The answer, if it needs no work.
    pub fn shortcut(&self) -> Option<Known> {
        let task = self.simplest();
        let most = task.most_pieces();
        let is_plain = task.holes.is_empty() && !task.width.wrapped && !task.height.wrapped;
        let (count, reason) = if self.single_k().is_some_and(|k| *k > most) {
            (0, "that many pieces do not fit")
        } else if task.free_cells().is_zero() {
            (1, "a board with no free cell has one arrangement, the empty one")
        } else if task.modulus.as_ref().is_some_and(One::is_one) {
            (0, "everything is 0 modulo 1")
        } else if self.single_k().is_some_and(Zero::is_zero) {
            (1, "there is one way to place nothing")
        } else if task.puzzle == Puzzle::Tilings && task.free_cells().bit(0) {
            (0, "dominoes cannot cover an odd number of cells")
        } else if task.puzzle == Puzzle::Tilings && colours_differ(&task) {
            (0, "each domino covers one cell of each colour, and the colours differ in size")
        } else if (task.puzzle, task.grade) == (Puzzle::Kings, Grade::Leading)
            && is_plain
            && task.width.is_odd()
            && task.height.is_odd()
        {
            (1, "the most kings fit only on the crossings of odd rows and odd columns")
        } else {
            return None;
        };
        let first = match task.grade {
            Grade::Total => BigUint::ZERO,
            Grade::Coefficients { low, .. } => self.single_k().cloned().unwrap_or(low.into()),
            Grade::Leading => most,
        };
        Some(Known { first, count, length: task.answer_length(), reason })
    }

    /// Turns the tally of any of this question's tasks into its answer.
    pub fn finish(&self, mut tally: Tally) -> Tally {
        match &self.problem.pieces {
            Pieces::Each if self.task.modulus.is_none() => {
                while tally.counts.pop_if(|count| count.is_zero()).is_some() {}
            }
            // A task's number of pieces saturates.
            Pieces::Exactly(k) if k.to_u64().is_none() && tally.first.to_u64() == Some(u64::MAX) => {
                tally.first = k.clone();
            }
            Pieces::Exactly(_) | Pieces::Max
                if tally.first.is_zero() && self.simplified().is_some_and(|task| task.puzzle == Puzzle::Tilings) =>
            {
                tally.first = self.task.most_pieces();
            }
            _ => {}
        }
        tally.reduced(self.problem.modulus.as_ref())
    }
}

/// Whether the board has a chessboard colouring that leaves more free cells of one colour.
fn colours_differ(task: &Task) -> bool {
    let sides = [&task.width, &task.height];
    let corner_coloured = task.holes.iter().filter(|(x, y)| x.bit(0) == y.bit(0)).count();
    let excess = usize::from(sides.iter().all(|side| side.is_odd()));
    !sides.iter().any(|side| side.wrapped && side.is_odd()) && 2 * corner_coloured != task.holes.len() + excess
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

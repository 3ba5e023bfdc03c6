//! Comparing results: methods with each other, and with published values.

#[cfg(feature = "cli")]
mod confirm;
mod policy;
#[cfg(feature = "cli")]
pub(crate) mod suite;

pub(crate) use policy::Effort;

use std::fmt;
use std::sync::OnceLock;
use std::time::Instant;

use crate::arith::primes::SPARE;
use crate::error::Result;
use crate::plan::{Question, units};
use crate::problem::{Method, Problem, method_name};
use crate::solver::{Count, Outcome, Solver, Sum};
use policy::{Panel, Witness};

/// What several ways of counting one problem gave. It prints as a line for each.
#[derive(Clone, Debug)]
pub struct Verification {
    /// The others are compared with the first.
    pub(crate) checks: Vec<Check>,
    /// The methods that apply but were too slow or too large.
    pub(crate) skipped: Vec<Method>,
    count: OnceLock<Count>,
}

#[derive(Clone, Debug)]
pub(crate) struct Check {
    question: Question,
    outcome: Outcome,
    /// Only the remainders modulo the spare prime were computed.
    pub is_spare: bool,
    pub seconds: f64,
    pub agrees: bool,
}

impl Verification {
    /// Whether all agreed. At least two were compared.
    pub fn agrees(&self) -> bool {
        self.checks.iter().all(|check| check.agrees)
    }

    /// The count that the others were compared with: the profile DP's, where that is within reach.
    pub fn count(&self) -> &Count {
        self.count.get_or_init(|| Count::new(self.checks[0].sum()))
    }
}

impl Check {
    /// A count that has been compared with nothing yet.
    fn timed(question: &Question, is_spare: bool, count: impl FnOnce() -> Result<Outcome>) -> Result<Self> {
        let start = Instant::now();
        let outcome = count()?;
        Ok(Self { question: question.clone(), outcome, is_spare, seconds: start.elapsed().as_secs_f64(), agrees: true })
    }

    pub fn method(&self) -> Option<Method> {
        self.outcome.method
    }

    pub fn sum(&self) -> Sum {
        self.outcome.sum(&self.question)
    }

    pub fn name(&self) -> String {
        let modulus = if self.is_spare { format!(" modulo the spare prime {SPARE}") } else { String::new() };
        method_name(self.method()) + &modulus
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        for (index, check) in self.checks.iter().enumerate() {
            let verdict = match (index, check.agrees) {
                (0, _) => abbreviate(&check.sum().to_string()),
                (_, true) => "agrees".into(),
                (_, false) => format!("DISAGREES: {}", abbreviate(&check.sum().to_string())),
            };
            lines.push(format!("{:12}{:>9}  {verdict}", check.name(), units::time(check.seconds)));
        }
        lines.extend(self.skipped.iter().map(|method| format!("{method:12}{:>9}  skipped: too slow or too large", "")));
        f.write_str(&lines.join("\n"))
    }
}

/// Long ASCII text by its two ends.
pub(crate) fn abbreviate(text: &str) -> String {
    match text.len() {
        ..=100 => text.into(),
        length => format!("{}…{} ({length} characters)", &text[..30], &text[length - 30..]),
    }
}

impl Solver {
    /// Compares the direct profile DP with every other method that applies and is not much slower,
    /// or with the one that is forced. Past the DP's reach it compares the methods with each other,
    /// or with a spare prime. If nothing can be compared, the error is [`Error::Limit`](crate::Error::Limit).
    ///
    /// As for [`Self::count`], weights that are negative or not whole need a modulus.
    pub fn verify(&self, problem: &Problem) -> Result<Verification> {
        problem.require_natural()?;
        self.verify_question(Question::new(problem)?)
    }

    pub(crate) fn verify_question(&self, question: Question) -> Result<Verification> {
        let solver = self.for_one_query();
        let answer = solver.planner.choose(&question)?;
        let panel = Panel::choose(&solver.planner, &question, answer.method, answer.cost, Effort::THOROUGH);
        panel.require_a_witness(&solver.planner, &question)?;
        // It is what `count` would give, so it comes from the work folder if there is one.
        let own = Check::timed(&question, false, || match solver.work_dir {
            Some(_) => solver.stored_answer(&question),
            None => solver.run(&question, &answer),
        })?;
        let mut checks = vec![own];
        for witness in &panel.witnesses {
            let mut check = solver.hear(witness, &checks[0].outcome)?;
            if witness.is_direct() {
                // The profile DP takes the first place, and the count is judged by it.
                std::mem::swap(&mut checks[0], &mut check);
                std::mem::swap(&mut checks[0].agrees, &mut check.agrees);
            }
            checks.push(check);
        }
        Ok(Verification { checks, skipped: panel.skipped, count: OnceLock::new() })
    }

    fn hear(&self, witness: &Witness, expected: &Outcome) -> Result<Check> {
        self.planner.evicts_cache_for(witness.candidate.cost);
        let mut check =
            Check::timed(&witness.question, witness.is_spare, || self.run(&witness.question, &witness.candidate))?;
        check.agrees = policy::agree(&expected.tally, &check.outcome.tally, witness.question.problem.modulus.as_ref());
        Ok(check)
    }
}

//! Comparing results: methods with each other, with published values, and with a user's numbers.

pub(crate) mod mistakes;
pub(crate) mod suite;

use std::fmt;
use std::time::Instant;

use crate::arith::primes::SPARE;
use crate::error::{Error, Result};
use crate::method::{self, Cache, Unfit};
use crate::model::Tally;
use crate::plan::{Candidate, Planner, Question, units};
use crate::problem::{Method, Problem, method_name};
use crate::solver::{Count, Solver};

/// What several ways of counting one problem gave. It prints as a line for each.
#[derive(Clone, Debug)]
pub struct Verification {
    /// The others are compared with the first.
    pub(crate) checks: Vec<Check>,
    /// The methods that apply but were too slow or too large.
    pub(crate) skipped: Vec<Method>,
}

#[derive(Clone, Debug)]
pub(crate) struct Check {
    pub method: Option<Method>,
    /// Only the remainders modulo the spare prime were computed.
    pub is_spare: bool,
    pub seconds: f64,
    pub count: Count,
    pub agrees: bool,
}

impl Verification {
    /// Whether all agreed. At least two were compared.
    pub fn agrees(&self) -> bool {
        self.checks.iter().all(|check| check.agrees)
    }

    /// The count that the others were compared with: the profile DP's, where that is within reach.
    pub fn count(&self) -> &Count {
        &self.checks[0].count
    }
}

impl Check {
    pub fn name(&self) -> String {
        let modulus = if self.is_spare { format!(" modulo the spare prime {SPARE}") } else { String::new() };
        method_name(self.method) + &modulus
    }
}

impl fmt::Display for Verification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        for (index, check) in self.checks.iter().enumerate() {
            let verdict = match (index, check.agrees) {
                (0, _) => abbreviate(&check.count.to_string()),
                (_, true) => "agrees".into(),
                (_, false) => format!("DISAGREES: {}", abbreviate(&check.count.to_string())),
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

/// A way to count that has not been used yet.
struct Witness {
    question: Question,
    candidate: Candidate,
    role: Role,
}

#[derive(PartialEq, Eq)]
enum Role {
    /// What `count` would do, so it comes from the work folder if there is one.
    Answer,
    OtherMethod,
    Spare,
}

impl Solver {
    /// Compares the direct profile DP with every other method that applies and is not much slower,
    /// or with the one that is forced. Past the DP's reach it compares the methods with each other,
    /// or with a spare prime. If nothing can be compared, the error is [`Error::Limit`].
    pub fn verify(&self, problem: &Problem) -> Result<Verification> {
        self.verify_question(Question::new(problem)?)
    }

    pub(crate) fn verify_question(&self, question: Question) -> Result<Verification> {
        const PATIENCE: f64 = 5.0;
        let planner = self.planner.settled();
        let answer = planner.choose(&question)?;
        let (mut witnesses, mut skipped) = witnesses(&planner, &question, answer.method);
        let is_direct = |witness: &Witness| witness.candidate.method == Some(Method::ProfileDp);
        let direct = witnesses.iter().position(is_direct).map(|index| witnesses.remove(index));
        let budget = direct
            .as_ref()
            .map_or(0.0, |direct| direct.candidate.cost.seconds)
            .max(PATIENCE)
            .max(3.0 * answer.cost.seconds);

        let spare = witnesses.pop_if(|witness| witness.role == Role::Spare);
        if direct.is_some() && self.planner.method != Method::Auto && self.planner.method != Method::ProfileDp {
            (witnesses, skipped) = Default::default();
        }
        let keep = witnesses.partition_point(|witness| witness.candidate.cost.seconds <= budget);
        let keep = keep.max((direct.is_none() && spare.is_none()).into()).min(witnesses.len());
        skipped.extend(witnesses.drain(keep..).filter_map(|witness| witness.candidate.method));
        let spare = spare.filter(|_| direct.is_none() && witnesses.is_empty());

        let answer = Witness { question, candidate: answer, role: Role::Answer };
        let all: Vec<_> = direct.into_iter().chain([answer]).chain(witnesses).chain(spare).collect();
        if all.len() < 2 {
            return Err(Error::Limit(
                "nothing independent can check this count within the limits. What would help: a smaller board; a higher --max-time".into(),
            ));
        }
        let mut checks: Vec<Check> = Vec::new();
        for witness in &all {
            checks.push(self.hear(witness, checks.first().map(|first| &first.count.tally))?);
        }
        Ok(Verification { checks, skipped })
    }

    /// Checks a finished count by the most independent way that is not much slower, if there is one.
    pub(crate) fn confirm(&self, question: &Question, count: &Count) -> Result<Option<Check>> {
        let planner = self.planner.settled();
        let own = planner.best(question).map_or(0.0, |best| best.cost.seconds);
        let (witnesses, _) = witnesses(&planner, question, count.method());
        let is_quick = |witness: &&Witness| witness.candidate.cost.seconds <= (10.0 * own).max(2.0);
        let direct =
            witnesses.iter().filter(is_quick).find(|witness| witness.candidate.method == Some(Method::ProfileDp));
        let bearable = || witnesses.first().filter(|witness| witness.candidate.cost.seconds <= (30.0 * own).max(60.0));
        let witness = direct.or_else(|| witnesses.iter().find(is_quick)).or_else(bearable);
        witness.map(|witness| self.hear(witness, Some(&count.tally))).transpose()
    }

    fn hear(&self, Witness { question, candidate, role }: &Witness, expected: Option<&Tally>) -> Result<Check> {
        let start = Instant::now();
        let count = match (role, &self.work_dir) {
            (Role::Answer, Some(_)) => self.count(&question.problem)?,
            _ => self.run(question, candidate)?,
        };
        let agrees =
            expected.is_none_or(|expected| expected.clone().reduced(question.problem.modulus.as_ref()) == count.tally);
        Ok(Check {
            method: count.method(),
            is_spare: *role == Role::Spare,
            seconds: start.elapsed().as_secs_f64(),
            count,
            agrees,
        })
    }
}

/// The other methods within the limits, fastest first, then the spare prime if it would be a new
/// computation; and the methods that are past the limits.
fn witnesses(planner: &Planner, question: &Question, used: Option<Method>) -> (Vec<Witness>, Vec<Method>) {
    // A remembered result would only repeat a mistake.
    let planner = Planner { method: Method::Auto, cache: Cache::default(), ..planner.clone() };
    let (mut witnesses, mut skipped) = (Vec::new(), Vec::new());
    // The methods leave trivial cases to the shortcuts.
    for method in
        method::ALL.into_iter().filter(|&method| used.map_or(method == Method::ProfileDp, |used| used != method))
    {
        match planner.offer(method, question) {
            Ok(candidate) if planner.fits(candidate.cost) => {
                witnesses.push(Witness { question: question.clone(), candidate, role: Role::OtherMethod })
            }
            Err(Unfit::Only(_)) => {}
            _ => skipped.push(method),
        }
    }
    witnesses.sort_by(|a, b| a.candidate.cost.seconds.total_cmp(&b.candidate.cost.seconds));
    let spare = question.modulo(SPARE);
    if used.is_some() && question.problem.modulus.is_none() {
        let offers = method::ALL.into_iter().filter_map(|method| planner.offer(method, &spare).ok());
        let fresh = offers.filter(|offer| planner.fits(offer.cost) && !offer.job.passes_through_exact());
        let best = planner.resources().best(fresh, |offer| offer.cost);
        witnesses.extend(best.map(|candidate| Witness { question: spare, candidate, role: Role::Spare }));
    }
    (witnesses, skipped)
}

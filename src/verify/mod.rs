//! Comparing results: methods with each other, and with published values.

pub(crate) mod against;
mod confirm;
mod policy;
pub(crate) mod suite;
#[cfg(test)]
mod tests;

pub(crate) use policy::Effort;

use std::fmt;
use std::sync::OnceLock;
use std::time::Instant;

use crate::arith::primes::SPARE;
use crate::plan::{Candidate, Query};
use crate::problem::{Method, Problem, Result, method_name, units};
use crate::solver::{Count, Outcome, Solver, Sum};
use policy::{CheckList, CountOrigin, CrossCheck};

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
    query: Query,
    outcome: Outcome,
    /// Whether only the remainders modulo the *spare prime* were computed. No exact count uses that prime.
    pub is_spare: bool,
    /// The words for this check's engine, if the count was found by the same method.
    engine: Option<&'static str>,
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
    fn timed(query: &Query, is_spare: bool, count: impl FnOnce() -> Result<Outcome>) -> Result<Self> {
        let start = Instant::now();
        let outcome = count()?;
        Ok(Self {
            query: query.clone(),
            outcome,
            is_spare,
            engine: None,
            seconds: start.elapsed().as_secs_f64(),
            agrees: true,
        })
    }

    pub fn method(&self) -> Option<Method> {
        self.outcome.method
    }

    pub fn sum(&self) -> Sum {
        self.outcome.sum(&self.query)
    }

    pub fn name(&self) -> String {
        let method = method_name(self.method());
        match self.engine {
            _ if self.is_spare => format!("{method} modulo the spare prime {SPARE}"),
            Some(engine) => format!("{method} {engine}"),
            None => method,
        }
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

/// Shortens long ASCII text to its two ends and its length.
pub(crate) fn abbreviate(text: &str) -> String {
    const LONGEST_WHOLE: usize = 100;
    const END: usize = 30;
    match text.len() {
        ..=LONGEST_WHOLE => text.into(),
        length => format!("{}…{} ({length} characters)", &text[..END], &text[length - END..]),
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
        self.verify_query(Query::new(problem)?)
    }

    pub(crate) fn verify_query(&self, query: Query) -> Result<Verification> {
        let solver = self.for_one_query();
        let answer = solver.planner.choose(&query)?;
        let check_list = solver.check_list(&query, &answer, Effort::THOROUGH)?;
        let own = Check::timed(&query, false, || solver.run_or_resume(&query, &answer))?;
        let mut checks = vec![own];
        for cross_check in &check_list.cross_checks {
            let mut check = solver.compare_with(cross_check, &checks[0].outcome)?;
            if cross_check.is_direct() {
                // The profile DP takes the first place, and the count is judged by it.
                std::mem::swap(&mut checks[0], &mut check);
                std::mem::swap(&mut checks[0].agrees, &mut check.agrees);
            }
            checks.push(check);
        }
        Ok(Verification { checks, skipped: check_list.skipped, count: OnceLock::new() })
    }

    /// Chooses the checks of a count, and fails if there is none. The count comes from the work folder's parts if there
    /// is a work folder, and otherwise from `best`.
    fn check_list(&self, query: &Query, best: &Candidate, effort: Effort) -> Result<CheckList> {
        let mut own = CountOrigin::from(best);
        if let Some(path) = &self.work_dir {
            (own.method, own.engines) = self.method_of_parts(query, path)?;
        }
        let check_list = CheckList::choose(&self.planner, query, own, effort);
        self.planner.monitor.check()?;
        check_list.required(query, effort)
    }

    /// What `count` would give, so it comes from the work folder if there is one.
    fn run_or_resume(&self, query: &Query, best: &Candidate) -> Result<Outcome> {
        if self.work_dir.is_some() { self.stored_answer(query) } else { self.run(query, best) }
    }

    fn compare_with(&self, cross_check: &CrossCheck, expected: &Outcome) -> Result<Check> {
        self.planner.make_room_for(cross_check.candidate.cost);
        let mut check = Check::timed(&cross_check.query, cross_check.is_spare, || {
            self.run(&cross_check.query, &cross_check.candidate)
        })?;
        check.engine = check.outcome.engines.distinction().filter(|_| check.method() == expected.method);
        check.agrees =
            policy::agree(&expected.window, &check.outcome.window, cross_check.query.problem.modulus.as_ref());
        Ok(check)
    }
}

//! Counts whose parts the caller sends to other processes.

use super::Solver;
use crate::error::{Error, Result};
use crate::model::Tally;
use crate::plan::Question;
use crate::problem::Problem;

impl Solver {
    /// How many parts there are, unless one is past the limits.
    pub(crate) fn admitted_parts(&self, problem: &Problem) -> Result<usize> {
        let (parts, planner) = (self.parts(&Question::new(problem)?)?, self.planner.settled());
        for part in &parts.list {
            planner.admit("one part of this count", parts.work(part, &planner)?.cost, "a smaller board")?;
        }
        Ok(parts.list.len())
    }

    pub(crate) fn run_part(&self, problem: &Problem, index: usize) -> Result<Tally> {
        let (parts, planner) = (self.parts(&Question::new(problem)?)?, self.planner.settled());
        let work = parts.work(parts.list.get(index).ok_or_else(mismatch)?, &planner)?;
        planner.admit("one part of this count", work.cost, "a smaller board")?;
        self.within(work.cost, |context| (work.run)(context))
    }

    pub(crate) fn combine_parts(&self, problem: &Problem, results: &[Tally]) -> Result<Tally> {
        let parts = self.parts(&Question::new(problem)?)?;
        if results.len() != parts.list.len() {
            return Err(mismatch());
        }
        self.within(parts.combining(&self.planner), |context| parts.combine(results, &self.planner, context))
    }
}

fn mismatch() -> Error {
    Error::invalid("the parts are not this count's; every worker needs the same release of transmat")
}

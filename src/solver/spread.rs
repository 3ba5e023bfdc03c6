//! Counts whose parts the caller sends to other processes.

use super::Solver;
use super::division::Division;
use super::parts::Parts;
use super::resume::admit_combining;
use crate::arith::Fraction;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::machine::memory;
use crate::machine::threads;
use crate::model::Tally;
use crate::plan::{Planner, Question};
use crate::problem::Problem;

impl Solver {
    /// The split as text, for the workers, and how many parts it has. It fails if one is past the limits.
    pub(crate) fn admitted_split(&self, problem: &Problem) -> Result<(String, usize)> {
        let planner = self.planner.settled();
        let split = Division::choose(&Question::new(problem)?, &planner).to_string();
        let parts = recorded(problem, &split)?;
        for index in 0..parts.count() {
            planner.admit("one part of this count", parts.work(index, &planner)?.cost, "a smaller board")?;
        }
        Ok((split, parts.count()))
    }

    pub(crate) fn run_part(&self, problem: &Problem, split: &str, index: usize) -> Result<Tally> {
        let (parts, planner) = (recorded(problem, split)?, self.planner.settled());
        if index >= parts.count() {
            return Err(mismatch());
        }
        let frugal = parts.work(index, &self.workers_share(&planner))?;
        let work = if planner.fits(frugal.cost) { frugal } else { parts.work(index, &planner)? };
        planner.admit("one part of this count", work.cost, "a smaller board")?;
        self.within(work.cost, |context| (work.run)(context))
    }

    /// Other workers have the other cores. Unless the caller set a limit, this one plans for the
    /// same share of the memory as it has of the cores, or for as little as it can.
    fn workers_share(&self, settled: &Planner) -> Planner {
        let share = settled.resources().bytes * settled.threads as f64 / threads::cores() as f64 + memory::BASELINE;
        Planner { max_bytes: self.planner.max_bytes.or(Some(share)), ..settled.clone() }
    }

    pub(crate) fn combine_parts(&self, problem: &Problem, split: &str, results: Vec<Tally>) -> Result<Vec<Fraction>> {
        let parts = recorded(problem, split)?;
        if results.len() != parts.count() {
            return Err(mismatch());
        }
        let combining = parts.combining(&self.planner);
        let question = Question::new(problem)?;
        admit_combining(&self.planner, &question, combining)?;
        let combine = |context: Context| context.exempt(|context| parts.combine(results, &self.planner, context));
        Ok(question.sums(self.within(combining, combine)?))
    }
}

fn recorded(problem: &Problem, split: &str) -> Result<Parts> {
    Parts::recorded(&Question::new(problem)?, split).ok_or_else(mismatch)
}

fn mismatch() -> Error {
    Error::invalid("the parts are not this count's; every worker needs the same release of transmat")
}

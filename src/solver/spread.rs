//! Counts whose parts the caller sends to other processes.

use super::Solver;
use super::division::Division;
use super::parts::{PartJob, Parts};
use super::resume::admit_combining;
use crate::arith::Fraction;
use crate::model::CoefficientWindow;
use crate::plan::{Planner, Query};
use crate::problem::{Advice, Error, Problem, Result};
use crate::runtime::Context;

impl Solver {
    /// The split as text, for the workers, and how many parts it has. It fails if one is past the limits.
    pub(crate) fn admitted_split(&self, problem: &Problem) -> Result<(String, usize)> {
        let planner = self.planner.settled();
        let split = Division::choose(&Query::new(problem)?, &planner)?.to_string();
        let parts = recorded(problem, &split)?;
        for index in 0..parts.count() {
            admit_part(&planner, &parts.job(index, &planner)?)?;
        }
        Ok((split, parts.count()))
    }

    pub(crate) fn run_part(&self, problem: &Problem, split: &str, index: usize) -> Result<CoefficientWindow> {
        let parts = recorded(problem, split)?;
        let planner = self.planner.settled();
        if index >= parts.count() {
            return Err(mismatch());
        }
        let job = self.part_beside_others(&parts, index, &planner)?;
        admit_part(&planner, &job)?;
        self.within(job.cost, |context| (job.run)(context))
    }

    pub(crate) fn combine_parts(
        &self,
        problem: &Problem,
        split: &str,
        results: Vec<CoefficientWindow>,
    ) -> Result<Vec<Fraction>> {
        let parts = recorded(problem, split)?;
        if results.len() != parts.count() {
            return Err(mismatch());
        }
        let combining = parts.combining(&self.planner);
        let query = Query::new(problem)?;
        admit_combining(&self.planner, &query, combining)?;
        let combine = |context: Context| context.exempt(|context| parts.combine(results, &self.planner, context));
        Ok(query.sums(self.within(combining, combine)?))
    }
}

fn admit_part(planner: &Planner, job: &PartJob) -> Result<()> {
    planner.admit("one part of this count", job.cost, &[Advice::SmallerBoard])
}

fn recorded(problem: &Problem, split: &str) -> Result<Parts> {
    Parts::recorded(&Query::new(problem)?, split).ok_or_else(mismatch)
}

fn mismatch() -> Error {
    Error::invalid("the parts are not this count's; every worker needs the same release of transmat")
}
